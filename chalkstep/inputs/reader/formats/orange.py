"""Orange's headers, which give each column's type and role: on two lines below the names, or as
prefixes such as cD#name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...dataset import excerpt
from ..grid import Declared, Grid, Row

TYPES = {
    **dict.fromkeys(("c", "continuous"), Declared("number")),
    **dict.fromkeys(("d", "discrete", "s", "string", "text"), Declared("words")),
    **dict.fromkeys(("t", "time"), Declared("words", "date")),
    "basket": Declared("words", "aside"),
    "": Declared(),
}
TARGET = {"c", "class", "multiclass"}
WEIGHT = {"w", "weight"}
ASIDE = {"m", "meta", "i", "ignore"} | WEIGHT
PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(\S.*)", re.S)
MISSING = ("?", "~")


def with_declarations(grid: Grid, named_tab: bool) -> Grid:
    """Reads one of Orange's headers, if the grid has one."""
    if not grid.rows:
        return grid
    return _three_lines(grid, named_tab) or _prefixed(grid, named_tab) or grid


def _three_lines(grid: Grid, named_tab: bool) -> Grid | None:
    header = grid.rows[0]
    # A blank line of types or flags is not among the rows.
    below = {line - header.line: cells for line, cells in grid.rows[1:3]}
    width = len(header.cells)
    types, flags = ((below.get(place, []) + [""] * width)[:width] for place in (1, 2))
    marks = [{word for word in re.split(r"(?<!\\) +", cell) if word} for cell in flags]
    given = {word for words in marks for word in words if "=" not in word}
    # In place of a type, a column may list its values.
    if given - TARGET - ASIDE or not all(kind in TYPES or " " in kind for kind in types):
        return None
    keywords = {kind for kind in types if kind and kind in TYPES} | given
    sure = keywords & {"continuous", "discrete"} or given & {"class", "meta", "ignore"}
    body = [row for row in grid.rows if row.line > header.line + 2]
    if not (keywords and (body or given) if named_tab else sure and body and 1 in below):
        return None
    columns = zip(types, marks, strict=True)
    declared = [_flagged(TYPES.get(kind, Declared("words")), words) for kind, words in columns]
    notes = [
        f"{excerpt(name)} holds row weights, which are not used."
        for name, words in zip(header.cells, marks, strict=True)
        if words & WEIGHT
    ]
    rows = [header, *_with_gaps(body, width)]
    return replace(grid, rows=rows, declared=declared, notes=[*grid.notes, *notes])


def _prefixed(grid: Grid, named_tab: bool) -> Grid | None:
    """Reads a header whose names have prefixes. Outside a .tab file every name needs a prefix,
    since C#1 can be an ordinary name."""
    header, *body = grid.rows
    matches = [PREFIXED.fullmatch(cell) for cell in header.cells]
    if not (any if named_tab else all)(matches):
        return None
    names, declared = [], []
    for cell, match in zip(header.cells, matches, strict=True):
        prefix, name = match.groups() if match else ("", cell)
        column = TYPES[prefix.strip("cmi").lower()]
        if prefix in ("C", "D"):
            column = column._replace(role="feature")
        names.append(name)
        declared.append(_flagged(column, set(prefix)))
    rows = [Row(header.line, names), *(_with_gaps(body, len(names)) if named_tab else body)]
    return replace(grid, rows=rows, declared=declared)


def _flagged(column: Declared, flags: set[str]) -> Declared:
    if flags & ASIDE:
        return Declared(column.kind, "aside")
    return Declared(column.kind, "target") if flags & TARGET else column


def _with_gaps(rows: list[Row], width: int) -> Iterator[Row]:
    """Yields the rows with Orange's gaps as empty cells. A row may also stop short of its last
    cells."""
    for line, cells in rows:
        given = ["" if cell in MISSING else cell for cell in cells]
        yield Row(line, given + [""] * (width - len(cells)))
