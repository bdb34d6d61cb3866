"""The table reader that the app and the command line share. docs/data.md lists its guesses."""

from .choices import Choices
from .files import MOST_BYTES, read_grid
from .grid import Grid
from .table import Reading, interpret, read_table

__all__ = [
    "MOST_BYTES",
    "Choices",
    "Grid",
    "Reading",
    "interpret",
    "read_grid",
    "read_table",
]
