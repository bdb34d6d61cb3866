"""The course's terms, each with a sentence and a scene that shows it."""

from functools import cache

from chalkstep.contract.texts import Term

from .catalogue import PAGES


@cache
def terms() -> list[Term]:
    every = (term for page in PAGES.values() for term in page.texts.terms)
    return sorted(every, key=lambda term: term.name.casefold())
