"""A message as the tokens that naive Bayes counts."""

import re

WORD = re.compile(r"[^\W_]+")
LINK = re.compile(r"https?://|\bwww\.|\w\.(com|net|org)\b", re.IGNORECASE)
LONG_NUMBER = re.compile(r"\d{5}")
SHORTEST_SHOUT = 3


def tokens_of(message: str, *, clues: bool = False) -> list[str]:
    """Lower-cased runs of letters and digits, then one token for each clue that is present."""
    words = WORD.findall(message.lower())
    return words + _clues_in(message) if clues else words


def _clues_in(message: str) -> list[str]:
    """No word holds a bracket, so a clue is never mistaken for one."""
    shouts = any(
        len(word) >= SHORTEST_SHOUT and _is_capitals(word) for word in WORD.findall(message)
    )
    found = {
        "[capitals]": shouts,
        "[link]": LINK.search(message),
        "[long number]": LONG_NUMBER.search(message),
    }
    return [clue for clue, present in found.items() if present]


def _is_capitals(word: str) -> bool:
    return word.isalpha() and word.isupper()
