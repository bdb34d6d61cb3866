"""A table as LaTeX that stays on the paper: smaller, then wrapped, then in several parts."""

from collections.abc import Iterator, Sequence

from chalkstep.vocabulary.blocks import Table
from chalkstep.vocabulary.latex import NARROWEST, escape, width

# In ems: the line on A4 at two sizes of type, and the space between columns.
LINE, SMALL_LINE, GAP = 48, 56, 0.8
# Ordinary type, as a share of bold.
UPRIGHT = 0.88


def typeset(table: Table) -> str:
    widths = _widths(table)
    size = "" if _span(widths, SMALL_LINE) <= LINE else r"\footnotesize"
    fitting = (cap for cap in range(SMALL_LINE, NARROWEST, -1) if _span(widths, cap) <= SMALL_LINE)
    cap = next(fitting, NARROWEST)
    parts = []
    for columns in _groups(widths, cap):
        shape = "".join("l" if widths[c] <= cap else f"W{{{cap}em}}" for c in columns)
        parts += [
            rf"{{{size}\setlength{{\tabcolsep}}{{{GAP / 2}em}}\begin{{longtable}}[l]{{{shape}}}",
            _line(table.head, columns) + r" \hline",
            *(_line(row, columns, place in table.lit) for place, row in enumerate(table.rows)),
            r"\end{longtable}}",
        ]
    return "\n".join(parts)


def span(table: Table) -> float:
    """Returns the table's width in ems, at full size."""
    return _span(_widths(table), SMALL_LINE)


def _widths(table: Table) -> list[float]:
    weight, columns_of_text = 1 if table.lit else UPRIGHT, zip(table.head, *table.rows, strict=True)
    return [weight * max(map(width, cells)) for cells in columns_of_text]


def _span(widths: Sequence[float], cap: float) -> float:
    return sum(min(one, cap) + GAP for one in widths)


def _groups(widths: Sequence[float], cap: float) -> Iterator[list[int]]:
    """Yields the columns of each part of a wide table. All begin with the first, which names the
    rows."""
    columns = [0]
    for column in range(1, len(widths)):
        if _span([widths[c] for c in [*columns, column]], cap) > SMALL_LINE:
            yield columns
            columns = [0]
        columns.append(column)
    yield columns


def _line(row: Sequence[str], columns: Sequence[int], is_lit: bool = False) -> str:
    cells = (escape(row[column]) for column in columns)
    return " & ".join(rf"\textbf{{{c}}}" if is_lit else f"{{}}{c}" for c in cells) + r" \\"
