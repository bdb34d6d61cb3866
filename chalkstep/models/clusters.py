"""What the pages that find k groups share: their colours, their handles and the true labels."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.labels import Labels
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import Entry, EntryList, stops_among
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table
from chalkstep.vocabulary.marks import NEUTRAL, Handle, Mark
from chalkstep.vocabulary.text import GLYPHS, count, percent, vec

MOST_COORDINATES = 4
# Each frame's handles hold every coordinate, and a drag puts them all in the link.
MOST_DRAGGED_COORDINATES = 200
# The user's own places are used unless another start is chosen.
OWN_START = {"start": "auto"}


def brief(values: Array) -> str:
    return vec(values, MOST_COORDINATES)


class Clusters:
    """k groups, each called a `noun`. A setting lists the `place` of each, such as its centre."""

    noun, place = "cluster", "centre"

    def __init__(self, problem: Problem, k: int, labels: Labels | None) -> None:
        if problem.plan.staged and k > len(GLYPHS):
            raise Refusal(
                "The stage has six colours, so k is at most 6 here. The command line allows more.",
                Offer("Use k = 6", {"k": "6"}),
            )
        self.problem, self.k, self.labels = problem, k, labels
        self.setting = f"{self.place}s"
        self.can_drag = k * len(problem.names) <= MOST_DRAGGED_COORDINATES

    def colour(self, j: int) -> int:
        """While the true labels show, the colours are theirs."""
        return NEUTRAL if self.labels or self.k > len(GLYPHS) else int(j)

    def tag(self, j: int) -> str:
        return f"{j + 1}" if self.colour(j) == NEUTRAL else f"{GLYPHS[j]}\N{NO-BREAK SPACE}{j + 1}"

    @property
    def colour_names(self) -> dict[int, str]:
        if self.labels:
            return self.labels.legend
        return {j: f"{self.noun} {j + 1}" for j in range(self.k)}

    def given(self, coordinates: Sequence[float]) -> Array:
        """The user's places, a row for each."""
        if len(coordinates) % (width := len(self.problem.names)):
            raise Refusal(
                f"Each {self.place} needs {width} coordinates; "
                f"there are {len(coordinates)} in all.",
                Offer("Start at random points", {self.setting: ""}),
            )
        return np.reshape(coordinates, (-1, width))

    def remarks(self, asked: int, given: int, reveal: bool) -> list[Block]:
        """Where k, the places given or the labels are not what was `asked` for."""
        notes = []
        if self.k < asked:
            only = f"{'is' if self.k == 1 else 'are'} only {count(self.k, 'distinct point')}"
            notes.append(f"k = {asked} is capped at {self.k}: there {only}.")
        if given not in (0, self.k):
            fate = "the rest start at random" if given < self.k else "the rest are unused"
            notes.append(f"You gave {count(given, self.place)}, and k = {self.k}: {fate}.")
        if reveal and not self.labels:
            notes.append("This data has no class labels to show.")
        return [*map(Note, notes)]

    def entry_list(self, places: Array) -> EntryList:
        stops = [stops_among(column) for column in self.problem.points.T]
        entries = [
            Entry(name, x, along, f"{self.place.capitalize()} {j}")
            for j, place in enumerate(places.tolist(), 1)
            for name, x, along in zip(self.problem.names, place, stops, strict=True)
        ]
        return EntryList(self.setting, entries, also=OWN_START)

    def handles(self, places: Array, plane: Plane, heights: Sequence[float]) -> list[Mark]:
        """`places` are in the data's units. With one input, they stand at these `heights`."""
        values = places.ravel().tolist()
        slots = np.arange(len(values)).reshape(len(places), -1)[:, plane.axes].tolist()
        return [
            Handle(self.setting, values, slots[j], str(j + 1), self.colour(j), height, OWN_START)
            for j, height in enumerate(heights)
        ]

    def agreement(self, members: Array, labels: Labels) -> list[Block]:
        """`members` has each point's group."""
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
