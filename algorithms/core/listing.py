"""Pseudocode is written on the real statements, after `#:`, so the two cannot drift apart."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

MARKER = "  #: "


@dataclass(frozen=True)
class Listing:
    pseudocode: tuple[str, ...]
    python: tuple[str, ...]
    # From a line of source to the pseudocode line above it, and that line's place in `python`.
    lit: dict[tuple[CodeType, int], tuple[int, int]]


@cache
def listing_of(*functions: Callable[..., Any]) -> Listing:
    """A function with no pseudocode adds only its Python: a rule that the others call."""
    pseudocode: list[str] = []
    python: list[str] = []
    lit = {}
    for function in functions:
        lines, first = inspect.getsourcelines(function)
        latest = None
        for number, line in enumerate(textwrap.dedent("".join(lines)).splitlines(), first):
            statement, _, words = line.rstrip().partition(MARKER)
            if words:
                depth = (len(statement) - len(statement.lstrip())) // 4
                latest = len(pseudocode), len(python)
                pseudocode.append("  " * max(0, depth - 1) + words)
            python.append(statement)
            if latest:
                lit[inspect.unwrap(function).__code__, number] = latest
        python.append("")
    return Listing(tuple(pseudocode), tuple(python[:-1]), lit)
