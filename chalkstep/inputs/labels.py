"""Which of two labels means +1."""

import re
from collections.abc import Sequence

YES = (
    "+ +1 +ve yes true pos positive ja oui sí si sim tak да 是 はい 예 "
    "accept accepted admit admitted approve approved pass passed present success win won"
)
NO = (
    "- − – -1 −1 –1 -ve no false neg negative none nein non não nie нет 否 いいえ 아니오 "
    "declined denied deny reject rejected"
)
LEANINGS = dict.fromkeys(YES.split(), 1) | dict.fromkeys(NO.split(), -1)
NEGATED = re.compile(r"(?:not|non|no|un)[ _-]?(.+)")


def positive_of(labels: Sequence[str]) -> int:
    """Returns the place of the label that says yes, or that the other label denies. Failing that,
    it is the last."""
    first, last = (label.strip().casefold() for label in (labels[0], labels[-1]))
    if len(labels) != 2:
        return len(labels) - 1
    return int(_leaning(last, first) >= _leaning(first, last))


def _leaning(label: str, other: str) -> int:
    negated = NEGATED.fullmatch(label)
    return -1 if negated and negated[1] == other else LEANINGS.get(label, 0)
