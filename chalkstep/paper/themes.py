"""Things for an exercise's table of words to be about."""

from collections.abc import Mapping, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

LENGTHS = ("long", "short")


class Theme(NamedTuple):
    """Three attributes, with three, three and two values. Common sense links none of them to the
    `target`, which is yes or no, or to the `amount`."""

    attributes: Mapping[str, Sequence[str]]
    target: str
    amount: str


THEMES = (
    Theme(
        {"cap": ("brown", "red", "white"), "site": ("field", "hedge", "wood"), "stem": LENGTHS},
        "edible",
        "weight",
    ),
    Theme(
        {
            "genre": ("comedy", "drama", "horror"),
            "era": ("1980s", "1990s", "2000s"),
            "length": LENGTHS,
        },
        "liked",
        "rating",
    ),
    Theme(
        {"coat": ("black", "ginger", "grey"), "home": ("farm", "flat", "house"), "fur": LENGTHS},
        "friendly",
        "naps",
    ),
    Theme(
        {"flower": ("blue", "pink", "yellow"), "soil": ("chalk", "clay", "sand"), "stalk": LENGTHS},
        "scented",
        "buds",
    ),
)


def drawn_cases(theme: Theme, number: int, random: Random) -> tuple[list[str], list[Sequence[str]]]:
    """Returns the attributes' names, in a random order, and some different combinations of their
    values."""
    names = random.sample([*theme.attributes], len(theme.attributes))
    return names, random.sample([*product(*(theme.attributes[name] for name in names))], number)
