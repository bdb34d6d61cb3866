"""A setting that is a list, as a labelled field for each entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from chalkstep.algorithms.core.settings import LARGEST_COORDINATE, LONGEST_TEXT
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.core.typed import Ambiguous, join_list, read_number
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.vocabulary.blocks import Patch

from .sliders import Extent, Stops, stops_over

# A longer list is left to one text field.
MOST_ENTRIES = 48
# A setting's text has no room for more numbers than this, so none could follow a change of shape.
MOST_CARRIED = LONGEST_TEXT // 2
SHARES = stops_over(Extent(0, 1))
AROUND_ZERO = stops_over(Extent(-5, 5))


@dataclass(frozen=True)
class Entry:
    """One entry of a list setting. `value` is the one in use, whether it was given or filled in. A
    number with `stops` gets a slider. Text gets a choice among its `words` or, with none, a field.
    Its `key` stays the same when the list grows or shrinks around it."""

    label: str
    value: float | str
    stops: Stops = ()
    group: str = ""
    words: Sequence[str] = ()
    key: object = None

    def read(self, typed: str) -> float | str:
        if isinstance(self.value, str):
            return typed.strip()
        try:
            if abs(number := read_number(typed)) <= LARGEST_COORDINATE:
                return number
        except Ambiguous as error:
            raise BadInput(f"{self.label}: {error}") from None
        except ValueError:
            raise BadInput(f"{self.label} must be a number, not {excerpt(typed)}.") from None
        raise BadInput(f"{self.label} must be a number of at most 15 digits, not {excerpt(typed)}.")


@dataclass(frozen=True)
class EntryList:
    """The entries of a list setting. `also` is what else must change for a change of an entry to
    take effect. `spare` holds typed values that come after the entries, and are not in use at
    present.

    A list whose length the user chooses has its least and most `lengths`. The patches `longer` and
    `shorter` add and remove a last entry, and are None at those limits.
    """

    setting: str
    entries: Sequence[Entry]
    also: Patch = field(default_factory=dict)
    lengths: tuple[int, int] | None = None
    longer: Patch | None = None
    shorter: Patch | None = None
    spare: Sequence[float] = ()

    def changed(self, place: int, typed: str) -> Patch:
        """Returns the patch that changes one entry, and keeps the others exactly. Raises
        BadInput."""
        values = [entry.value for entry in self.entries]
        values[place] = self.entries[place].read(typed)
        return {**self.also, self.setting: join_list([*values, *self.spare])}

    def taking_over(self, known: Mapping[object, float | str]) -> str:
        """Returns the list's text, in which each entry has the value that is `known` by its key.
        A long list ends at the last of those, to save room, and the run fills in the rest."""
        entries = list(self.entries)
        while len(entries) > MOST_ENTRIES and entries[-1].key not in known:
            entries.pop()
        return join_list(known.get(entry.key, entry.value) for entry in entries)


def stops_among(values: Array) -> Stops:
    """Returns the stops of a slider that moves along a column."""
    return stops_over(Extent(float(values.min()), float(values.max())))
