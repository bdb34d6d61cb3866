"""Splits that the user has forced, as a link writes them.

"1_0.3" forces attribute 1 at the root, and attribute 3 at the root's branch 0. All count from 0.
"""

from collections.abc import Mapping
from typing import Annotated

from chalkstep.algorithms.core.settings import Pattern
from chalkstep.algorithms.decision_tree.id3 import Path

ForcedSplits = Annotated[
    str, Pattern(r"([0-9]{1,4}([._][0-9]{1,4})*)?", "a list of splits such as 1_0.3")
]


def read_forced(text: str) -> dict[Path, int]:
    entries = [tuple(map(int, entry.split("."))) for entry in text.split("_") if entry]
    return {entry[:-1]: entry[-1] for entry in entries}


def write_forced(forced: Mapping[Path, int]) -> str:
    return "_".join(
        ".".join(map(str, (*path, feature))) for path, feature in sorted(forced.items())
    )
