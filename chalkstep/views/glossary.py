"""The course's terms, each with a sentence and a scene that shows it."""

from functools import cache

from .catalogue import PAGES
from .core.page import Term


@cache
def terms() -> list[Term]:
    every = (term for page in PAGES.values() for term in page.terms)
    return sorted(every, key=lambda term: term.name.casefold())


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
