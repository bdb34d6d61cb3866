"""What the pages that find k groups share: their colours, their handles and the true labels."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.contract import Profile, Profiles
from chalkstep.preparing.labels import Labels, true_labels
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import MOST_ENTRIES, Entry, EntryList, stops_among
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table
from chalkstep.vocabulary.marks import NEUTRAL, Dot, Handle, Label, Mark
from chalkstep.vocabulary.panels import Sheet
from chalkstep.vocabulary.text import GLYPHS, count, percent, subscript, vec

MOST_COORDINATES = 4
# Each frame's handles hold every coordinate, and a drag puts them all in the link.
MOST_DRAGGED_COORDINATES = 200
# Moving a place by hand also sets this, as "auto" starts from the user's own places.
OWN_START = {"start": "auto"}


def brief(values: Array) -> str:
    return vec(values, MOST_COORDINATES)


def mu(j: int) -> str:
    return f"μ{subscript(j + 1)}"


class Clusters:
    """One run's k groups, each called a `noun`, and the `place` of each, such as its centre.

    The user's `own` starting places are in the data's units. Any that were typed for a larger k
    are `spare`: every change keeps them, so they return when k grows.
    """

    noun, place = "cluster", "centre"

    def __init__(
        self, problem: Problem, k: int, distinct: int, reveal: bool, typed: Sequence[float]
    ) -> None:
        """k is capped at the number of `distinct` points. `typed` has the user's coordinates."""
        self.problem, self.X, self.width = problem, problem.X, len(problem.names)
        self.k, self._asked_k, self._reveal = min(k, distinct), k, reveal
        if problem.plan.staged and self.k > len(GLYPHS):
            raise Refusal(
                f"The stage has {len(GLYPHS)} shapes, so that is the most for k here. The command "
                "line allows more.",
                Offer(f"Use k = {len(GLYPHS)}", {"k": str(len(GLYPHS))}),
            )
        self.labels = true_labels(problem) if reveal else None
        self.setting = f"{self.place}s"
        self.own = self._in_rows(typed)
        self.spare = self.own[self.k :]
        is_small = self.k * self.width <= MOST_DRAGGED_COORDINATES
        self.can_drag = is_small and problem.plan.picture == "columns"
        self.has_fields = self.k * self.width <= MOST_ENTRIES

    def _in_rows(self, coordinates: Sequence[float]) -> Array:
        if len(coordinates) % self.width:
            raise Refusal(
                f"Each {self.place} needs {self.width} coordinates; "
                f"there are {len(coordinates)} in all.",
                Offer("Start at random points", {self.setting: ""}),
            )
        return np.reshape(coordinates, (-1, self.width))

    def starting_places(self, drawn: Array) -> Array:
        """Returns k places: the user's own, and then those `drawn` for the other groups."""
        return np.vstack([self.own, drawn[len(self.own) :]])[: self.k]

    def point_at(self, i: int) -> str:
        """Returns "point 3 at (1, 2)", which lights that point."""
        return self.problem.point(i) + f" at {brief(self.X[i])}"

    def colour(self, j: int) -> int:
        """Returns group j's colour. It has none while the colours show the true labels."""
        return NEUTRAL if self.labels or self.k > len(GLYPHS) else int(j)

    def tag(self, j: int) -> str:
        return f"{j + 1}" if self.colour(j) == NEUTRAL else f"{GLYPHS[j]}\N{NO-BREAK SPACE}{j + 1}"

    @property
    def colour_names(self) -> dict[int, str]:
        if self.labels:
            return self.labels.legend
        return {j: f"{self.noun} {j + 1}" for j in range(self.k)}

    def notes(self) -> list[Block]:
        """Returns a note wherever k, the places or the labels are not what the user asked for."""
        notes = []
        if self.k < self._asked_k:
            only = f"{'is' if self.k == 1 else 'are'} only {count(self.k, 'distinct point')}"
            notes.append(f"k = {self._asked_k} is capped at {self.k}: there {only}.")
        if (given := len(self.own)) not in (0, self.k):
            fate = "the rest start at random" if given < self.k else "the rest are unused"
            notes.append(f"You gave {count(given, self.place)}, and k = {self.k}: {fate}.")
        if self._reveal and not self.labels:
            notes.append("This data has no class labels to show.")
        return [*map(Note, notes)]

    def notes_on_units(self) -> list[Block]:
        """Returns what ends each step's working, if the run is not in the data's units."""
        return [Note("Coordinates are standardised.")] if self.problem.plan.standardise else []

    def notes_on_query(self, x: Array) -> list[Block]:
        """Returns a note of a query's coordinates, if the run is not in the data's units."""
        return [Note(f"Standardised, it is {brief(x)}.")] if self.problem.plan.standardise else []

    def entry_list(self, places: Array) -> EntryList:
        """Returns a field for each coordinate of the starting places."""
        stops = [stops_among(column) for column in self.problem.points.T]
        entries = [
            Entry(name, x, along, f"{self.place.capitalize()} {j}")
            for j, place in enumerate(places.tolist(), 1)
            for name, x, along in zip(self.problem.names, place, stops, strict=True)
        ]
        return EntryList(self.setting, entries, also=OWN_START, spare=self.spare.ravel().tolist())

    def handles(self, places: Array, plane: Plane, heights: Sequence[float]) -> list[Mark]:
        """Returns a handle for each of the `places`, which are in the data's units. With one
        input, they stand at these `heights`."""
        values = np.vstack([places, self.spare]).ravel().tolist()
        slots = np.arange(places.size).reshape(places.shape)[:, plane.axes].tolist()
        return [
            Handle(
                *(self.setting, values, slots[j], str(j + 1), self.colour(j), height, OWN_START),
                name=f"{self.place.capitalize()} {j + 1}",
                prompt=f"Drag a {self.place}",
                rewinds=True,
            )
            for j, height in enumerate(heights)
        ]

    @staticmethod
    def labelled_dots(positions: Array) -> list[Mark]:
        """Returns the marks that stand in for handles, where the places cannot be dragged."""
        return [
            mark
            for j, position in enumerate(positions)
            for mark in (Dot(position, "model"), Label(position, mu(j)))
        ]

    def profiles(self, places_of: Callable[[Any], Array]) -> Profiles:
        """Returns the profile of each group's place. `places_of` a model are in its own units."""

        def each(model: Any) -> list[Profile]:
            places = self.problem.to_data(places_of(model))
            return [
                Profile(self.tag(j), place, is_a_row=True, colour=j)
                for j, place in enumerate(places)
            ]

        return Profiles(self.setting.capitalize(), each)

    def label_sheets(self, at_first: str) -> list[Sheet]:
        """Returns the panel for `agreement`, if the true labels are shown."""
        return [Sheet("labels", "True labels", [Note(at_first)], leads=True)] if self.labels else []

    def agreement(self, members: Array, labels: Labels) -> list[Block]:
        """Returns a table of the true labels in each group. `members` has each point's group."""
        counts = np.zeros((self.k, NEUTRAL + 1), int)
        np.add.at(counts, (members, labels.colours), 1)
        rows = [[self.tag(j), *(str(counts[j, c]) for c in labels.legend)] for j in range(self.k)]
        table, labelled = Table([self.noun, *labels.legend.values()], rows), counts[:, :NEUTRAL]
        if not labelled.any():
            return [table]
        agree, total = labelled.max(axis=1).sum(), labelled.sum()
        return [
            table,
            Note(
                f"{agree:,} of {total:,} ({percent(agree / total)}) have their {self.noun}'s "
                "commonest label."
            ),
        ]
