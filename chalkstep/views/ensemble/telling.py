"""What the telling of every method has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble, Grower
from chalkstep.algorithms.ensemble.methods import Finished, Recipe
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.frame import Extra, Frame, Role, rows_listed
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.text import count, listed, num

from ..decision_tree.summary import leaves_of
from ..decision_tree.wording import Wording
from .history import History
from .picture import MOST_LABELLED, Picture

MOST_RULES, MOST_NAMED, MOST_WITH_ROLES = 12, 6, 300
# Of a point whose size says nothing, and how its radius follows from its size.
USUAL_SIZE, SMALLEST_RADIUS, RADIUS_RANGE = 32, 0.7, 0.85
# By heading, a number for each training row, or None while they are not worked out.
ByRow = dict[str, Array | None]


class Telling(ABC):
    def __init__(
        self,
        recipe: Recipe,
        grower: Grower,
        wording: Wording,
        history: History,
        picture: Picture | None,
    ) -> None:
        self.recipe, self.wording, self.history, self.picture = recipe, wording, history, picture
        self.grower = grower
        self.problem, self.noun = wording.problem, wording.noun
        self.n = len(self.problem.y)
        self.kind = "stump" if recipe.max_depth == 1 else "tree"
        self.rules = cache(self._rules)

    @property
    def whole(self) -> str:
        """What the members make together."""
        return "vote"

    @abstractmethod
    def frame(self, step: Step[Ensemble]) -> Frame: ...

    @abstractmethod
    def outcome(self, last: Finished) -> str: ...

    @abstractmethod
    def by_row(self, step: Step[Ensemble]) -> ByRow:
        """What a picture shows by sizes and sticks, and a table must write out."""

    def extras(self, step: Step[Ensemble], frame: Frame) -> list[Extra]:
        if self.picture:
            return []
        train = self.problem.train
        places = np.flatnonzero(np.isin(train, rows_listed(frame, len(self.problem.rows))))
        return [
            Extra(name, places[:0], [])
            if values is None
            else Extra(name, train[places], [*map(num, values[places].tolist())])
            for name, values in self.by_row(step).items()
        ]

    def said(self, answer: float) -> str:
        return self.problem.tags[int(answer)] if self.problem.classes else num(answer)

    def point(self, i: int) -> str:
        return f"{self.noun} {self.problem.number(i)}"

    def points(self, rows: Array) -> str:
        """By number, if they are few."""
        if not 0 < len(rows) <= MOST_NAMED:
            return count(len(rows), self.noun)
        numbers = [str(self.problem.number(i)) for i in rows]
        return f"{self.noun}{'s' * (len(rows) > 1)} {listed(numbers)}"

    def gist(self, tree: Node) -> str:
        """What a tree does, to follow its name."""
        w, leaves = self.wording, leaves_of(tree)
        if not tree.test or len({leaf.answer for leaf in leaves}) == 1:
            return f"says {w.answer(leaves[0])} everywhere"
        if len(leaves) > 2:
            return f"has {len(leaves):,} leaves, and first asks about {self.asked(tree)}"
        yes, no = map(w.answer, leaves)
        return f"says {yes} if {w.condition(tree.test, 0)}, and otherwise {no}"

    def asked(self, tree: Node) -> str:
        return self.wording.title(tree.test) if tree.test else "nothing"

    def premise(self, tree: Node, node: Node) -> str:
        return " and ".join(self.wording.conditions(tree, node.path)) or "always"

    def _rules(self, m: int, tree: Node) -> list[Block]:
        leaves = leaves_of(tree)
        largest = sorted(leaves, key=lambda leaf: -len(leaf.rows))[:MOST_RULES]
        rows = [
            [self.premise(tree, leaf), self.wording.answer(leaf), f"{len(leaf.rows):,}"]
            for leaf in sorted(largest, key=lambda leaf: leaf.path)
        ]
        table = Table([f"{self.kind} {m}: if", "then", f"{self.noun}s"], rows)
        rest = Note(f"These are the {MOST_RULES} largest of its {len(leaves):,} leaves.")
        return [table, *[rest] * (len(leaves) > MOST_RULES)]

    @property
    def could_go_deeper(self) -> bool:
        """Whether the limit of depth stopped the latest tree."""
        tree = self.history.latest_tree
        return tree is not None and any(node.reason == "depth" for node in tree.walk())

    def over(
        self, m: int, tree: Node | None, model: Ensemble, left: Callable[[Picture], list[Mark]]
    ) -> dict[str, Any]:
        """The newest tree's rules, and its picture beside that of the `model`."""
        over: dict[str, Any] = {"rules": self.rules(m, tree)} if tree else {}
        if self.picture:
            title = self._title(len(model.members))
            over["pair"] = [*left(self.picture), *self.picture.right(title, model)]
        return over

    def _title(self, members: int) -> str:
        if members > 1:
            return f"{self.whole} of {count(members, self.kind)}"
        return f"with 1 {self.kind}" if members else f"no {self.kind}s so far"

    def over_tree(self, m: int, tree: Node, model: Ensemble) -> dict[str, Any]:
        def alone(picture: Picture) -> list[Mark]:
            rows = np.unique(tree.rows) if model.averages else None
            return picture.left(
                f"{self.kind} {m} alone", [picture.tree(tree), picture.points(rows)]
            )

        return self.over(m, tree, model, alone)

    def over_data(self, model: Ensemble) -> dict[str, Any]:
        return self.over(
            0, None, model, lambda picture: picture.left("the data", [picture.points()])
        )

    def drawn(self, what: Ensemble | Node) -> list[Mark]:
        if not self.picture:
            return []
        return [self.picture.tree(what) if isinstance(what, Node) else self.picture.whole(what)]

    def labels(self, texts: Iterable[str]) -> list[Mark]:
        return self.picture.labels([*texts]) if self.picture and self.n <= MOST_LABELLED else []

    def roles(self, texts: Iterable[str]) -> Sequence[Role]:
        """One for each training point, unless they are too many to point at."""
        return [Role(self.problem.train, [*texts])] if self.n <= MOST_WITH_ROLES else []

    def sizes(self, times_usual: Array) -> Array | None:
        """Larger for each training point that counts for more than usual."""
        if not self.picture:
            return None
        shares = np.clip((times_usual**0.35 - SMALLEST_RADIUS) / RADIUS_RANGE, 0, 1)
        sizes = np.full(len(self.problem.points), USUAL_SIZE, np.uint8)
        sizes[self.problem.train] = np.round(255 * shares**2)
        return sizes

    def first_and_last(self) -> list[Block]:
        """The errors of the first tree alone, and of them all."""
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
        """Where boosting's test error was least, if it has risen clearly since."""
        tests = [one.test for one in self.history.rounds if one.test is not None]
        has_risen = self.history.has_test_error_risen and tests[-1] > 1.15 * min(tests)
        if "boost" not in self.recipe.method or not has_risen:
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
