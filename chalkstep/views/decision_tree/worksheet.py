"""What a worksheet asks about a tree, and which trees are fair to ask about."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from chalkstep.algorithms.core.settings import Values
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Compared, Node, loss
from chalkstep.algorithms.decision_tree.splitting import ruled_out
from chalkstep.contract import Fact, ask
from chalkstep.models.trees.ties import tied_classes
from chalkstep.preparing.case import Case
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import listed

from .facts import MOST_ROWS_BY_HAND, facts_of
from .wording import Wording

MOST_ATTRIBUTES, MOST_SPLITS = 5, 4
MOST_CASES_TRIED = 200
# Scores that are closer than this could change places when they are rounded.
CLOSE = 0.01
LEAST_GAIN = 0.002


class Worksheet:
    def __init__(
        self, wording: Wording, tree: Node, contests: Sequence[Compared], query: Values
    ) -> None:
        self.wording, self.problem, self.query = wording, wording.problem, query
        self.tree, self.contests = tree, contests

    def questions(self) -> Iterator[Question]:
        if not self.tree.test:
            return
        w, names = self.wording, self.problem.names
        root = facts_of(w, self.contests[0])
        yield ask(f"Find the {w.measure} at the root.", root["impurity"]._replace(names=[w.symbol]))
        yield ask(f"Find each attribute's {w.merit} at the root.", root["scores"])
        yield Choice("Which attribute does the root split on?", names, [self.tree.test.feature])
        yield self._finishing()
        yield self._predicting()

    def _finishing(self) -> Quantity:
        w, problem = self.wording, self.problem
        asked = "Draw the whole tree. Count its leaves, and find"
        leaves = Fact(len(self.tree.leaves()), ["leaves"])
        if len(self.contests) > 1:
            below = self.contests[1]
            where = "in the root's child that holds " + problem.point(below.node.rows[0], "row")
            prompt = say(f"{asked} the winning {w.merit} ", where, ".")
            return ask(prompt, leaves, facts_of(w, below)["score"])
        total = loss(self.tree, problem.X, problem.y)
        if problem.classes:
            wrong = Fact(int(total), ["rows wrong"])
            return ask(f"{asked} the number of rows wrong in training.", leaves, wrong)
        squares = Fact(total, ["sum of squared errors"])
        return ask(f"{asked} the sum of squared errors in training.", leaves, squares)

    def _predicting(self) -> Question:
        problem = self.problem
        case = Case.read(problem, self.query) if self.query else Case.at(problem, self._new_case())
        prompt = f"What does the tree predict for {listed(case.named_values)}?"
        answer = self.tree.predict(case.x[None])[0]
        if problem.classes:
            return Choice(prompt, problem.tags, [int(answer)])
        return Quantity(prompt, ["prediction"], [float(answer)])

    def _new_case(self) -> Array:
        """Returns a mixture of the table's values that is not one of its rows, and that goes far
        down the tree."""
        X = self.problem.X
        mixtures = product(*(dict.fromkeys(column) for column in X.T.tolist()))
        cases, rows = np.array([*islice(mixtures, MOST_CASES_TRIED)]), X.tolist()
        ends = self.tree.route(cases, np.arange(len(cases)))
        depths = {int(i): len(node.path) for node, reached in ends for i in reached}
        best = max(sorted(depths), key=lambda i: (cases[i].tolist() not in rows, depths[i]))
        return np.asarray(cases[best])

    def flaw(self) -> str | None:
        settings, leaves = self.wording.settings, self.tree.leaves()
        if settings.prune:
            return "Pruning needs more rows than can be worked by hand. Hold none out for it."
        if self.problem.classes and settings.significance < 1:
            return "The χ² test needs more rows than can be worked by hand. Switch it off."
        if len(self.problem.X) > MOST_ROWS_BY_HAND or len(self.problem.names) > MOST_ATTRIBUTES:
            return "There is too much to count by hand. Use fewer rows or columns."
        if len(self.contests) > MOST_SPLITS:
            return "The tree has too many splits to work by hand. Limit its depth."
        if max(len(leaf.path) for leaf in leaves) < min(2, settings.max_depth):
            return "The tree stops too soon to be worth setting."
        if any(map(self._is_close, self.contests)):
            return "The choice of a split turns on a tie. Other columns may tie less often."
        if any(0 < one.gain < LEAST_GAIN for one in self.contests[0].candidates):
            return "A gain is so small that rounding would lose it."
        if not all(len(leaf.rows) for leaf in leaves):
            return "A branch has no rows."
        if any(map(tied_classes, leaves)):
            return "A leaf's commonest classes tie."
        if any(_is_near(node.impurity, settings.min_impurity) for node in self.tree.walk()):
            return "A node's impurity is too near the limit."
        return None

    def _is_close(self, contest: Compared) -> bool:
        """Says whether rounding by hand could change the choice at this node."""
        w, rivals, chosen = self.wording, contest.candidates, contest.chosen
        is_out = ruled_out(rivals, w.contenders)
        scores = [one.score for one, out in zip(rivals, is_out, strict=True) if not out]
        gains = np.array([one.gain for one in rivals])
        # Two tests with one gain can have different ratios.
        telling = rivals if w.criterion == "gain_ratio" else [chosen]
        is_guarded = w.contenders != "all" and len(rivals) > 1
        return (
            sum(score > chosen.score - CLOSE for score in scores) > 1
            or any((one.tried_gains > one.gain - CLOSE).sum() > 1 for one in telling)
            or _is_near(chosen.score, w.settings.min_gain)
            or (is_guarded and bool(abs(gains - gains.mean()).min() < CLOSE))
        )


def _is_near(amount: float, limit: float) -> bool:
    return limit > 0 and abs(amount - limit) < min(CLOSE, limit)
