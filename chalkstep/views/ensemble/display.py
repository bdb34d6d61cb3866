"""What every method shows beside its words: marks on the stage, and the panels' contents."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.frame import Extra, Frame, Role, rows_listed
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.text import count, num

from .picture import MOST_LABELLED, EnsemblePicture
from .wording import Wording

MOST_RULES, MOST_WITH_ROLES = 12, 300
# A point that is not weighted has the usual size. The others give the range of points' radii.
USUAL_SIZE, SMALLEST_RADIUS, RADIUS_RANGE = 32, 0.7, 0.85
# Each heading has a number for every training row, or None until those are worked out.
ByRow = dict[str, Array | None]


class Display:
    """There is no `picture` where the stage shows a table."""

    def __init__(self, wording: Wording, picture: EnsemblePicture | None) -> None:
        self.wording, self.picture, self.problem = wording, picture, wording.problem
        self.n, self.kind, self.noun = len(self.problem.y), wording.kind, wording.noun
        self.rules = cache(self._rules)

    def panel_contents(
        self,
        m: int,
        tree: Node | None,
        model: Ensemble,
        left: Callable[[EnsemblePicture], list[Mark]],
    ) -> dict[str, Any]:
        """Returns the panels' contents: the newest tree's rules, and the `left` picture beside that
        of the `model`, above its latest members."""
        over: dict[str, Any] = {"rules": self.rules(m, tree)} if tree else {}
        if self.picture:
            title = self._title(len(model.members))
            latest = self.picture.latest(len(model.members), self.kind)
            over["pair"] = [*left(self.picture), *self.picture.right(title, model), latest]
        return over

    def _title(self, members: int) -> str:
        if members > 1:
            return f"{self.wording.combination} of {count(members, self.kind)}"
        return f"with 1 {self.kind}" if members else f"no {self.kind}s so far"

    def panels_of_tree(self, m: int, tree: Node, model: Ensemble) -> dict[str, Any]:
        """Returns the panels' contents, with tree m alone on the left."""

        def alone(picture: EnsemblePicture) -> list[Mark]:
            rows = np.unique(tree.rows) if model.averages else None
            return picture.left(
                f"{self.kind} {m} alone", [picture.tree(tree), picture.points(rows)]
            )

        return self.panel_contents(m, tree, model, alone)

    def panels_of_data(self, model: Ensemble) -> dict[str, Any]:
        """Returns the panels' contents, with only the data on the left."""
        return self.panel_contents(
            0, None, model, lambda picture: picture.left("the data", [picture.points()])
        )

    def _rules(self, m: int, tree: Node) -> list[Block]:
        leaves = tree.leaves()
        largest = sorted(leaves, key=lambda leaf: -len(leaf.rows))[:MOST_RULES]
        rows = [
            [self.wording.premise(tree, leaf), self.wording.answer(leaf), f"{len(leaf.rows):,}"]
            for leaf in sorted(largest, key=lambda leaf: leaf.path)
        ]
        table = Table([f"{self.kind} {m}: if", "then", f"{self.noun}s"], rows)
        rest = Note(f"These are the {MOST_RULES} largest of its {len(leaves):,} leaves.")
        return [table, rest] if len(leaves) > MOST_RULES else [table]

    def marks_of(self, what: Ensemble | Node) -> list[Mark]:
        """Returns the marks that draw a tree or the ensemble, if the stage has a picture."""
        if not self.picture:
            return []
        return [self.picture.tree(what) if isinstance(what, Node) else self.picture.whole(what)]

    def labels(self, texts: Iterable[str]) -> list[Mark]:
        """Returns a label for each training point, if they are few."""
        return self.picture.labels([*texts]) if self.picture and self.n <= MOST_LABELLED else []

    def roles(self, texts: Iterable[str]) -> list[Role]:
        """Returns a role for each training point, unless they are too many to point at."""
        return [Role(self.problem.train, [*texts])] if self.n <= MOST_WITH_ROLES else []

    def sizes(self, times_usual: Array) -> Array | None:
        """Returns the points' sizes. One that counts for more than usual is larger."""
        if not self.picture:
            return None
        shares = np.clip((times_usual**0.35 - SMALLEST_RADIUS) / RADIUS_RANGE, 0, 1)
        sizes = np.full(len(self.problem.points), USUAL_SIZE, np.uint8)
        sizes[self.problem.train] = np.round(255 * shares**2)
        return sizes

    def extras(self, by_row: ByRow, frame: Frame) -> list[Extra]:
        """Returns the columns that a step adds to a table on the stage."""
        train = self.problem.train
        places = np.flatnonzero(np.isin(train, rows_listed(frame, len(self.problem.rows))))
        return [
            Extra(name, places[:0], [])
            if values is None
            else Extra(name, train[places], [*map(num, values[places].tolist())])
            for name, values in by_row.items()
        ]
