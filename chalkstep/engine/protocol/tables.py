"""Bringing a table in, and working on its cells."""

from .message import Request
from .state import Table, TableFacts


class Describe(Request, frozen=True):
    """For a table that the browser holds but knows nothing about."""

    reply = TableFacts
    table: Table
