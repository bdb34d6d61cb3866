"""How much work a run may do, and the progress bar that shows how much it has done."""

from chalkstep.algorithms.svm.finishing import WorkLimit
from chalkstep.algorithms.svm.multiclass import LONG_WORK
from chalkstep.models.svm import Svm
from chalkstep.progress import report_progress

from .history import History

# Work is counted in multiplications, and the machines share it.
SMO_WORK = {"page": LONG_WORK / 16, "command line": LONG_WORK}
LAST_STEP_WORK = {"page": 1.2e10, "command line": 3e10}
LEAST_LAST_STEP_WORK = 1e8
# SMO fills this share of a machine's progress bar, and the last step fills the rest.
SMO_SHARE = 0.75


class Budget:
    """Each machine may adjust `pairs` pairs, and then has the `last_step` limit."""

    def __init__(self, learner: Svm, history: History, is_staged: bool) -> None:
        self._history, self._machines = history, len(learner.problems)
        where = "page" if is_staged else "command line"
        self.pairs = learner.most_pairs(SMO_WORK[where])
        work = max(LAST_STEP_WORK[where] / self._machines, LEAST_LAST_STEP_WORK)
        self.last_step = WorkLimit(work, self._report_last_step)

    def report_pairs(self, pairs: int) -> None:
        self._report(SMO_SHARE * pairs / self.pairs, "Optimising pairs")

    def _report_last_step(self, share: float) -> None:
        self._report(SMO_SHARE + (1 - SMO_SHARE) * share, "Solving exactly")

    def _report(self, share_of_machine: float, doing: str) -> None:
        done = len(self._history.finals) + share_of_machine
        report_progress(min(1, done / self._machines), doing)
