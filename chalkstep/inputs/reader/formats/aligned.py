"""Columns lined up with spaces and tabs, as R prints them and older collections keep them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from ..grid import Grid, Row, bounded
from ..numerals import is_number
from .delimited import SAMPLE_LENGTH, SAMPLE_ROWS, sample
from .quotes import without_bare_na

Split = Callable[[str], list[str]]

QUOTED = r'"(?:[^"\\]++|\\.|"")*+"'
WORD = re.compile(rf"{QUOTED}(?![^ \t])|[^ \t]+")
PHRASE = re.compile(rf"{QUOTED}(?![^ \t])|[^ \t]+(?: [^ \t]+)*")
NUMBERS_APART = re.compile(r"[0-9.] {2,}[-+.]?[0-9]")


def read_aligned(text: str, rival: str, named_csv: bool) -> Grid | None:
    """Reads columns that are aligned with spaces. It returns None unless that explains the text
    better than `rival`, a separator or none, does."""
    if rival and _is_settled(sample(text, rival), rival):
        return None
    lines = list(islice(filter(str.strip, text[:SAMPLE_LENGTH].split("\n")), SAMPLE_ROWS))
    if named_csv and not rival and re.fullmatch(QUOTED, "".join(lines[:1])):
        return None
    even = (split for split in _splits(lines) if _is_even(list(map(split, lines))))
    split = next(even, None)
    rows = list(map(split or WORD.findall, lines))
    if rival:
        fits = split and (rival == "\t" or (_has_numbers(rows) and not _holds(rows, rival)))
    elif split and (not named_csv or any("  " in line or '" "' in line for line in lines)):
        fits = True
    else:
        fits = _has_numbers(rows) and not _is_one_column(rows)
    if not fits:
        return None
    every, cells = enumerate(without_bare_na(text).split("\n"), 1), split or WORD.findall
    return Grid(bounded(Row(n, list(map(_unquoted, cells(line)))) for n, line in every), " ")


def _is_settled(rows: list[list[str]], separator: str) -> bool:
    """Says whether the separator gives even rows. A tab may be just one of the gaps between
    numbers."""
    if separator != "\t":
        return len(set(map(len, rows))) == 1
    crowded = sum(any(map(NUMBERS_APART.search, cells)) for cells in rows)
    return 2 * crowded <= len(rows) and _is_even([cells for cells in rows if len(cells) > 1])


def _splits(lines: list[str]) -> Iterator[Split]:
    """Yields the ways to split the lines: at every gap or, for cells that hold spaces, at wide gaps
    or where all lines have one."""
    yield WORD.findall
    yield PHRASE.findall
    block = "\n".join(lines)
    # Cutting by position is safe only where every line has been seen.
    is_whole = len(lines) < SAMPLE_ROWS and len(block) < SAMPLE_LENGTH / 2
    if is_whole and len(lines) > 2 and "  " in block and "\t" not in block:
        inked = {place for line in lines for place, mark in enumerate(line) if mark != " "}
        starts = sorted(place for place in inked if place - 1 not in inked)[1:]
        # A piece with no name above it belongs to the piece before.
        cuts = [0, *(a for a, b in pairwise([*starts, None]) if lines[0][a:b].strip()), None]
        yield lambda line: [line[start:end].strip() for start, end in pairwise(cuts)]


def _is_even(rows: list[list[str]]) -> bool:
    """Says whether the rows are equally wide. R names every column but the first, so the first row
    may be one short."""
    top, *widths = map(len, rows)
    return top > 1 and set(widths) in (set(), {top}, {top + 1})


def _has_numbers(rows: list[list[str]]) -> bool:
    """Says whether most rows are equally wide, and some column of theirs is mostly numbers."""
    [(width, _)] = Counter(map(len, rows)).most_common(1) or [(0, 0)]
    columns = zip(*(cells for cells in rows if len(cells) == width), strict=True)
    return width > 1 and any(2 * sum(map(is_number, cells)) >= len(rows) for cells in columns)


def _holds(rows: list[list[str]], separator: str) -> bool:
    bare = (cell for cells in rows for cell in cells if not re.fullmatch(QUOTED, cell))
    return any(
        separator in cell and (cell.endswith(separator) or not is_number(cell)) for cell in bare
    )


def _is_one_column(rows: list[list[str]]) -> bool:
    """Says whether this is one name over cells such as "5 kg" and "Room 12"."""
    return len(rows[0]) == 1 and len(set(map(is_number, rows[1]))) == 2


def _unquoted(cell: str) -> str:
    if cell.startswith('"') and re.fullmatch(QUOTED, cell):
        return re.sub(r'[\\"]"', '"', cell[1:-1])
    return "" if cell == "<NA>" else cell
