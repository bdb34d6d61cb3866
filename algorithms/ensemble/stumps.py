"""The stumps that are as good as the one that a tree's rules for ties would pick."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ..core.steps import Array
from ..decision_tree.id3 import Node, Training
from ..decision_tree.splitting import Candidate, Test, as_written, sums_by, tied_for_best, winners
from ..numerics.rounding import TIE_TOLERANCE

# A column of words whose branches all tie would give millions of stumps.
MOST_TIED = 20


class Stumps:
    """Every split of the weighted training rows, which hold classes."""

    def __init__(self, training: Training) -> None:
        self.training, self.root = training, training.node((), np.arange(len(training.y)))
        splits = () if training.reason_to_stop(self.root) else training.best_splits(self.root)
        self.candidates = [split.with_gain(split.before - split.remainder) for split in splits]

    def gains(self) -> Iterator[tuple[Test, float]]:
        """Yields every split, by column and then by threshold, with its gain."""
        for candidate in self.candidates:
            gains = candidate.tried_gains
            tests = self._tests(candidate, np.arange(len(gains)))
            yield from zip(tests, gains.tolist(), strict=True)

    def best(self) -> Iterator[Node]:
        """Yields the stumps that tie for the most gain, in the order of the rules for ties.

        A leaf whose classes tie may answer with any of them. Stumps that say one class everywhere
        count as one.
        """
        said_everywhere: set[int] = set()
        for test in self._best_tests():
            stump = self.training.divide(self.root, test)
            for answers in product(*map(self._best_classes, stump.children)):
                if len(set(answers)) == 1:
                    if answers[0] in said_everywhere:
                        continue
                    said_everywhere.add(answers[0])
                leaves = map(self._leaf, stump.children, answers)
                yield replace(stump, children=tuple(leaves))

    def _best_tests(self) -> Iterator[Test]:
        if not self.candidates:
            return
        for winner in winners(self.candidates, "all", self.root.impurity):
            candidate = self.candidates[winner]
            places = tied_for_best(candidate.tried_gains, self.root.impurity)
            if candidate.test.kind == "threshold":
                # Thousands of stumps may predict one class everywhere, so only the first is kept.
                is_constant = self._is_constant(candidate)[places]
                places = places[~is_constant | (is_constant.cumsum() == 1)]
            yield from self._tests(candidate, places)

    def _tests(self, candidate: Candidate, places: Array) -> Iterator[Test]:
        test, tried = candidate.test, candidate.tried
        if test.kind != "threshold":
            yield test
            return
        values = np.unique(self.training.X[:, test.feature])
        for place in places:
            yield replace(test, values=(as_written(tried[place], *values[place : place + 2]),))

    def _is_constant(self, candidate: Candidate) -> Array:
        """Says for each threshold whether one class alone is best on both of its sides."""
        training = self.training
        values, groups = np.unique(training.X[:, candidate.test.feature], return_inverse=True)
        counts = sums_by(groups, len(values), training.y, training.classes, training.weights)
        below, above = counts.cumsum(axis=0)[:-1], counts[::-1].cumsum(axis=0)[-2::-1]
        return np.asarray((_is_best(below) | _is_best(above)).sum(axis=1) == 1)

    def _best_classes(self, leaf: Node) -> list[int]:
        order = self.training.class_order
        return [*order[_is_best(leaf.counts[order])].tolist()]

    def _leaf(self, node: Node, answer: int) -> Node:
        return replace(node, answer=answer, reason=self.training.reason_to_stop(node))


def _is_best(counts: Array) -> Array:
    most, total = counts.max(axis=-1, keepdims=True), counts.sum(axis=-1, keepdims=True)
    return np.asarray(counts >= most - TIE_TOLERANCE * total)
