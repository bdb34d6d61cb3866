"""What a worksheet asks of an ensemble, and when that would be unfair."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.methods import Corrected, Finished, Reweighted, Voted
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.text import count, subscript

from ..decision_tree.summary import leaves_of
from .telling import Telling

MOST_SPLITS, MOST_CELLS, MOST_ROUNDS = 6, 40, 5
Kind = TypeVar("Kind")


class Worksheet:
    def __init__(self, telling: Telling, steps: Sequence[Step[Any]], last: Finished) -> None:
        self.telling, self.steps, self.last = telling, steps, last
        self.problem, self.kind, self.noun = telling.problem, telling.kind, telling.noun
        self.trees: list[Node] = [member.tree for member in last.model.members]
        self.splits = sum(bool(node.test) for tree in self.trees for node in tree.walk())

    def _all(self, kind: type[Kind]) -> list[Kind]:
        return [step for step in self.steps if isinstance(step, kind)]

    def _wrong(self, answers: Array) -> list[int]:
        return [*np.flatnonzero(answers != self.problem.y).tolist()]

    def questions(self) -> Iterator[Question]:
        if len(self.trees) < 2 or self.last.ending != "rounds":
            return iter(())
        if self.last.model.averages:
            return self._bagging()
        return self._adaboost() if self.problem.classes else self._boosting()

    def _thresholds(self) -> Iterator[Question]:
        """Only where every variant has them."""
        tests = [tree.test for tree in self.trees if tree.test]
        if not any(self.problem.words) and len(tests) == len(self.trees):
            names = [f"{self.kind} {m}" for m in range(1, len(tests) + 1)]
            asked = (
                f"At what threshold does each {self.kind} {'first ' * (self.kind == 'tree')}split?"
            )
            yield Quantity(asked, names, [test.values[0] for test in tests])

    def _bagging(self) -> Iterator[Question]:
        problem, model, kind, noun = self.problem, self.last.model, self.kind, self.noun
        out = np.flatnonzero(self._all(Voted)[0].voters).tolist()
        yield Selection(f"Which {noun}s are out of bag for {kind} 1?", out)
        yield from self._thresholds()
        first, answers = self.telling.point(0), model.predict(problem.X)
        if problem.classes:
            yield Selection(
                f"Which {noun}s does the vote of them all get wrong?", self._wrong(answers)
            )
        else:
            yield Quantity(f"What do they predict together for {first}?", ["ŷ"], [answers[0]])
        measure = "error, as a share from 0 to 1" if problem.classes else "mean squared error"
        asked = f"Over the {noun}s that some sample misses, what is the out-of-bag {measure}?"
        yield Quantity(asked, ["error"], [self.telling.history.rounds[-1].out_of_bag or 0.0])

    def _adaboost(self) -> Iterator[Question]:
        rounds, kind, noun = self._all(Reweighted), self.kind, self.noun
        first, last = rounds[0], rounds[-1]
        wrong = np.flatnonzero(first.is_wrong).tolist()
        yield Selection(f"Which {noun}s does {kind} 1 get wrong?", wrong)
        yield Quantity(
            "Give its weighted error and its say.", ["e₁", "α₁"], [first.error, first.alpha]
        )
        yield Quantity(
            f"What is the new weight of a {noun} that it got wrong, and of one that it got right?",
            ["wrong", "right"],
            [first.weights.max(), first.weights.min()],
        )
        m = subscript(last.round)
        asked = f"Give the weighted error and the say of {kind} {last.round}."
        yield Quantity(asked, [f"e{m}", f"α{m}"], [last.error, last.alpha])
        yield from self._thresholds()

    def _boosting(self) -> Iterator[Question]:
        rounds, kind, point = self._all(Corrected), self.kind, self.telling.point(0)
        first, last, y = rounds[0], rounds[-1], self.problem.y
        yield Quantity(f"What is the first residual of {point}?", ["r"], [y[0] - first.before[0]])
        yield Quantity(
            f"What does {kind} 1 say for {point}, and what does F become there?",
            ["h", "F"],
            [first.corrections[0], first.predictions[0]],
        )
        yield from self._thresholds()
        yield Quantity(
            f"After {count(last.round, 'round')}, give F for {point}, and the sum of all the "
            "squared residuals.",
            ["F", "sum"],
            [last.predictions[0], self.telling.history.rounds[-1].training * len(y)],
        )

    def flaw(self) -> str | None:
        model, recipe, X = self.last.model, self.telling.recipe, self.problem.X
        if recipe.rounds < 2:
            return "One tree makes no ensemble. Use two or three."
        if recipe.rounds > MOST_ROUNDS or self.splits > MOST_SPLITS or X.size > MOST_CELLS:
            return "There is too much to work by hand. Use fewer rows, and two or three stumps."
        if self.kind != "stump" and any(member.offers for member in model.members):
            return "A paper can list the features on offer only for stumps. Use a depth of 1."
        if self.last.ending != "rounds":
            return "The run ends early, on a tree that is perfect or no better than chance."
        if any(len({leaf.answer for leaf in leaves_of(tree)}) < 2 for tree in self.trees):
            return "A tree says the same everywhere."
        if len({tree.predict(X).tobytes() for tree in self.trees}) < 2:
            return "The trees all agree."
        if any(member.is_tied for member in model.members):
            return "Two splits are equally good."
        leaves = (leaf for tree in self.trees for leaf in leaves_of(tree) if len(leaf.rows))
        if model.classes and any(_is_tied(leaf.counts) for leaf in leaves):
            return "A leaf's classes tie."
        if model.averages and not self._all(Voted)[0].voters.any():
            return "The first sample leaves nothing out."
        return None


def _is_tied(counts: Array) -> bool:
    return bool(np.isclose(counts, counts.max()).sum() > 1)
