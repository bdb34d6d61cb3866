"""What is said of a whole run: its errors, and whether other settings would do better."""

import numpy as np

from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import BOOSTERS
from chalkstep.vocabulary.blocks import Block, Table
from chalkstep.vocabulary.text import count, num

from .history import History
from .wording import Wording

# The test error must end this many times its least to count as overfitting.
OVERFIT_RATIO = 1.15


class Summary:
    def __init__(self, wording: Wording, history: History) -> None:
        self.wording, self.history = wording, history
        self.recipe, self.kind, self.noun = wording.recipe, wording.kind, wording.noun

    def first_and_last(self) -> list[Block]:
        """Returns the errors after the first round, the last, and any `best_round`."""
        history = self.history
        if not (curves := history.curves()):
            return []
        head = [name if name == "bound" else f"{name} {history.measure}" for name in curves]
        rows = [
            [f"{m:,}", *(history.written(curve[m - 1]) for curve in curves.values())]
            for m in sorted({1, self.best_round or 1, len(history.rounds)})
        ]
        return [Table([f"{self.kind}s", *head], rows)]

    @property
    def best_round(self) -> int | None:
        """The round in which boosting's test error was least, if it has risen clearly since."""
        tests = [one.test for one in self.history.rounds if one.test is not None]
        has_risen = self.history.has_test_error_risen and tests[-1] > OVERFIT_RATIO * min(tests)
        if self.recipe.method not in BOOSTERS or not has_risen:
            return None
        best = int(np.argmin(tests))
        has_learnt_more = self.history.rounds[-1].training < self.history.rounds[best].training
        return best + 1 if has_learnt_more else None

    def overfitting(self) -> str:
        if not (m := self.best_round):
            return ""
        history = self.history
        least, last = (history.written(history.rounds[n].test) for n in (m - 1, -1))
        return (
            f"The test {history.measure} is least, {least}, with {count(m, self.kind)}. More of "
            f"them fit the training {self.noun}s better, but raise it to {last}: overfitting."
        )

    @property
    def could_go_deeper(self) -> bool:
        """Says whether the limit of depth stopped the latest tree."""
        tree = self.history.latest_tree
        return tree is not None and any(node.reason == "depth" for node in tree.walk())

    def members(self, model: Ensemble) -> Table:
        """Returns a row for each member, which leads to its step when clicked."""
        history, rows = self.history, []
        has_alphas = self.recipe.method == "adaboost"
        for m, (member, done) in enumerate(zip(model.members, history.rounds, strict=True), 1):
            weighing = [num(done.error or 0), num(member.weight)] if has_alphas else []
            loss = history.written(done.out_of_bag if model.averages else done.training)
            rows.append([str(m), self.wording.first_question(member.tree), *weighing, loss])
        head = ["tree", "first asks", "e", "α"] if has_alphas else ["tree", "first asks"]
        head.append(f"{'out-of-bag' if model.averages else 'training'} {history.measure} so far")
        return Table(head, rows, patches=[{"step": str(done.step)} for done in history.rounds])
