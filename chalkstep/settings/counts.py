"""A setting whose text is a short list of counts, such as the units in each layer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """Up to `most` of `noun`, each with `low` to `high` of `unit`. A new one starts at `new`.
    The list with none is written as `empty`."""

    noun: str
    unit: str
    most: int
    low: int
    high: int
    new: int
    empty: str

    def read(self, text: str) -> tuple[int, ...]:
        """Reads the counts from text that the setting has accepted. A 0 stands for none."""
        return tuple(filter(None, map(int, re.findall(r"\d+", text))))

    def button_names(self, place: int | None = None) -> tuple[str, str]:
        """Returns the names of − and +, for the list's length or for the count at one place."""
        if place is None:
            return f"Remove a {self.noun}", f"Add a {self.noun}"
        which = f"{self.noun} {place + 1}"
        return f"Remove a {self.unit} from {which}", f"Add a {self.unit} to {which}"

    def write(self, counts: Sequence[int]) -> str:
        return ",".join(map(str, counts)) or self.empty
