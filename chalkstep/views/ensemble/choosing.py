"""The user's choices among AdaBoost's tied stumps, as a link writes them.

"1.2_4.3" takes the second of the tied stumps in round 1, and the third in round 4.
"""

from collections.abc import Mapping
from typing import Annotated

from chalkstep.algorithms.core.settings import Pattern

CHOICE = r"[1-9][0-9]{0,2}\.[1-9][0-9]?"
StumpChoices = Annotated[
    str, Pattern(rf"({CHOICE}(_{CHOICE})*)?", "a list of choices such as 1.2_4.3")
]


def read_choices(text: str) -> dict[int, int]:
    """Returns each round's place among its tied stumps, counted from 0."""
    pairs = (entry.split(".") for entry in text.split("_") if entry)
    return {int(m): int(place) - 1 for m, place in pairs}


def write_choices(choices: Mapping[int, int]) -> str:
    return "_".join(f"{m}.{place + 1}" for m, place in sorted(choices.items()) if place)
