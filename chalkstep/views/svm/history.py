"""What is gathered while the run goes by: the finished machines, and the two objectives."""

from array import array

import numpy as np

from chalkstep.algorithms.svm.machine import BinaryProblem, Machine
from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.algorithms.svm.smo import Finished
from chalkstep.vocabulary import panels


class History:
    """`finals` has each problem's finished machine, and `final_steps` the step that finished it."""

    def __init__(self) -> None:
        self.finals: dict[BinaryProblem, Machine] = {}
        self.final_steps: dict[BinaryProblem, int] = {}
        self.smo_fell_short = False
        self.largest_alpha = 0.0
        self._objectives = array("d")

    def note_objectives(self, number: int, machine: Machine) -> None:
        self._objectives.extend((number, machine.primal, machine.dual))
        self.largest_alpha = max(self.largest_alpha, float(machine.alpha.max()))

    def note_finish(self, number: int, step: Finished) -> None:
        self.finals[step.model.problem], self.final_steps[step.model.problem] = step.model, number
        self.smo_fell_short |= not step.before.is_optimal

    @property
    def machines(self) -> list[Machine]:
        return list(self.finals.values())

    @property
    def first(self) -> Machine:
        return next(iter(self.finals.values()))

    def with_earlier(self, machine: Machine, classes: int) -> SvmClassifier:
        """Returns a machine in training together with those that were finished before it."""
        earlier = self.machines[: list(self.finals).index(machine.problem)]
        return SvmClassifier((*earlier, machine), classes)

    def chart(self, tab: str) -> panels.Chart:
        steps, primal, dual = np.array(self._objectives).reshape(-1, 3).T
        known = np.isfinite(primal)
        # A legend of single letters fits the narrowest panel.
        traces = [
            panels.line(steps[known], primal[known], "P", "change"),
            panels.line(steps, dual, "D"),
        ]
        # The primal can start thousands of times higher than the two will end.
        far_apart = primal[known].max(initial=0) > 12 * dual.max()
        return panels.progress("objectives", tab, "primal P, dual D", traces, log=bool(far_apart))
