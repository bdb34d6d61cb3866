"""Cuts a message into the tokens that naive Bayes counts."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")
LINK = re.compile(r"https?://|\bwww\.|\w\.(com|net|org)\b", re.IGNORECASE)
LONG_NUMBER = re.compile(r"\d{5}")
SHORTEST_SHOUT = 3
# This matches the Unicode names of letters whose scripts put no spaces between words.
UNSPACED = re.compile(r"(HALFWIDTH )?(CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|THAI|LAO|KHMER|MYANMAR)\b")
JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"


def tokens_of(message: str, *, clues: bool = False) -> list[str]:
    """Returns the lower-cased words, then one token for each clue that is present."""
    words = words_of(message.lower())
    return words + _clues_in(message) if clues else words


def words_of(text: str) -> list[str]:
    """Returns the runs of letters and digits, with their accents and vowel signs. In a script
    without spaces, each pair of neighbouring letters stands in for a word."""
    if text.isascii():
        return WORD.findall(text)
    return list(_words_in_any_script(unicodedata.normalize("NFC", text)))


def _words_in_any_script(text: str) -> Iterator[str]:
    kinds = "".join(map(_kind, text))
    for run in re.finditer("s[sm]*|u[um]*", kinds):
        start, stop = run.span()
        if run[0].count("u") <= 2:
            yield text[start:stop]
        else:
            edges = [*(place for place in range(start, stop) if kinds[place] == "u"), stop]
            yield from (text[left:right] for left, right in zip(edges, edges[2:], strict=False))


@lru_cache(maxsize=2**14)
def _kind(character: str) -> str:
    """Returns m for a mark, u for a letter of an unspaced script, and s for any other letter or
    a digit."""
    if unicodedata.category(character).startswith("M") or character in JOINERS:
        return "m"
    if not character.isalnum():
        return " "
    is_unspaced = UNSPACED.match(unicodedata.name(character, "")) and not character.isdecimal()
    return "u" if is_unspaced else "s"


def _clues_in(message: str) -> list[str]:
    """Returns a token for each clue. It is in brackets, so it cannot be mistaken for a word."""
    shouts = any(len(word) >= SHORTEST_SHOUT and _is_capitals(word) for word in words_of(message))
    found = {
        "[capitals]": shouts,
        "[link]": LINK.search(message),
        "[long number]": LONG_NUMBER.search(message),
    }
    return [clue for clue, present in found.items() if present]


def _is_capitals(word: str) -> bool:
    return word.isalpha() and word.isupper()
