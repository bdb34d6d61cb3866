"""Which format a text is in."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from ...dataset import BadInput, spell
from ..grid import Declared, Grid, Row, bounded

SEPARATORS = (",", ";", "\t", "|", " ")
DIALECT_SAMPLE = 30_000
ONE_COLUMN = re.compile(r"[^,;|\t\n]+(\n-?[0-9]+(,[0-9]+)?)+")
# Put after the last line: an open quote would swallow it, along with the rows before it.
END = "\x03"


def read_text(text: str, suffix: str, is_one_column: Callable[[str], bool]) -> Grid:
    return _read_arff(text) if suffix == ".arff" else _read_delimited(text, is_one_column)


def _read_delimited(text: str, is_one_column: Callable[[str], bool]) -> Grid:
    import clevercsv

    if not text.strip():
        return Grid([])
    sample = text[:DIALECT_SAMPLE]
    if len(text) > DIALECT_SAMPLE:
        sample = sample.rpartition("\n")[0] or sample
    dialect: clevercsv.dialect.SimpleDialect | None = clevercsv.dialect.SimpleDialect("", '"', "")
    # One name over "1,5" and "2,5" is one column with decimal commas.
    if not (
        ONE_COLUMN.fullmatch(sample.strip()) or is_one_column(sample.strip().partition("\n")[0])
    ):
        dialect = clevercsv.Detector().detect(sample, SEPARATORS)
    if dialect is None:
        raise BadInput("It is unclear what separates the cells. Save the file again as CSV.")
    reader = csv.reader(
        io.StringIO(f"{text}\n{END}"),
        # No cell holds a NUL by now, so a file of one column is never split.
        delimiter=dialect.delimiter or "\0",
        # The sample may end before the first quoted cell.
        quotechar=dialect.quotechar or (None if '"' in sample else '"'),
        escapechar=dialect.escapechar or None,
        skipinitialspace=True,
    )

    def rows() -> Iterator[Row]:
        line = 1
        with suppress(csv.Error):
            for cells in reader:
                if cells == [END]:
                    return
                yield Row(line, cells)
                line = line if cells and END in cells[-1] else reader.line_num + 1
        raise BadInput(f"Line {line} has a cell that never ends. Is a quote left open?")

    return Grid(bounded(rows()), dialect.delimiter or "")


def _read_arff(text: str) -> Grid:
    import arff

    def written(cell: object) -> str:
        return "" if cell is None else spell(cell) if isinstance(cell, float) else str(cell)

    try:
        table = arff.loads(text, return_type=arff.DENSE_GEN)
        names, kinds = zip(*table["attributes"], strict=True)
        cells = ([written(cell) for cell in row] for row in table["data"])
        rows = bounded(Row(line, row) for line, row in enumerate(cells, 2))
    except BadInput:
        raise
    except (arff.ArffException, ValueError, OverflowError) as error:
        raise BadInput(f"This is not valid ARFF. {' '.join(str(error).split())[:200]}") from error
    declared = [
        Declared("number" if k in ("NUMERIC", "REAL", "INTEGER") else "words") for k in kinds
    ]
    return Grid([Row(1, list(names)), *rows], declared=declared)
