"""Pseudocode is written on the real statements, after `#:`, so the two cannot drift apart."""

import inspect
import linecache
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from .recorder import Recorded

MARKER = "#: "
MARKED = re.compile(r"\s+#:")


@dataclass(frozen=True)
class Listing:
    pseudocode: tuple[str, ...]
    python: tuple[str, ...]
    # From a line of source to the pseudocode line above it, and that line's place in `python`.
    lit: dict[tuple[CodeType, int], tuple[int, int]]

    def lit_by(self, recorded: Recorded) -> tuple[int, int]:
        if (lines := self.lit.get((recorded.code, recorded.line))) is None:
            raise LookupError(
                f"{recorded.code.co_name} yields {type(recorded.step).__name__} at line "
                f"{recorded.line} with no pseudocode. Write some after `#: `, there or above."
            )
        return lines


def listing_of(*functions: Callable[..., Any] | CodeType, plain: bool = False) -> Listing:
    """Reads the functions' pseudocode and Python. A function with no pseudocode adds only its
    Python: it is a rule that the others call. In a `plain` listing, the Python stands for both."""
    codes = [
        one if isinstance(one, CodeType) else inspect.unwrap(one).__code__ for one in functions
    ]
    # Code objects that differ only in their comments are equal, so the key has their ids too.
    return _listing(tuple((code, id(code)) for code in codes), plain)


@lru_cache(maxsize=256)
def _listing(sources: tuple[tuple[CodeType, int], ...], plain: bool) -> Listing:
    pseudocode: list[str] = []
    python: list[str] = []
    lit = {}
    for code, _ in sources:
        # inspect.getsourcelines would first look up the real path of every module that is loaded.
        linecache.checkcache(file := code.co_filename)
        first, latest = code.co_firstlineno, None
        if not (lines := inspect.getblock(linecache.getlines(file)[first - 1 :])):
            raise OSError(f"The source of {code.co_name} cannot be found.")
        for number, line in enumerate(textwrap.dedent("".join(lines)).splitlines(), first):
            statement, *words = MARKED.split(line, maxsplit=1)
            if words or plain:
                depth = (len(line) - len(line.lstrip())) // 4
                latest = len(pseudocode), len(python)
                pseudocode.append(
                    statement if plain else "  " * max(0, depth - 1) + words[0].strip()
                )
            python.append(statement)
            if latest:
                lit[code, number] = latest
        python.append("")
    return Listing(tuple(pseudocode), tuple(python[:-1]), lit)
