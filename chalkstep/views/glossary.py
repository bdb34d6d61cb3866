"""The course's terms, each with a sentence and a scene that shows it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str
    link: str


@cache
def terms() -> list[Term]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Term(name, *entries[name]) for name in sorted(entries, key=str.casefold)]


def matching(search: str) -> list[Term]:
    """Terms that have every word of the search, those with it in their name first."""
    words = _folded(search).split()
    found = [
        term
        for term in terms()
        if all(word in _folded(f"{term.name} {term.meaning}") for word in words)
    ]
    return sorted(found, key=lambda term: not all(word in _folded(term.name) for word in words))


def _folded(text: str) -> str:
    """So that "generalization" and "Occam’s" are found too."""
    return (
        text.casefold().replace("iz", "is").replace("our", "or").replace("’", "'").replace("-", " ")
    )
