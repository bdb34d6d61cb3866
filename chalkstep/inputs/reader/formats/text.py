"""Which format a text is in. A paste has no suffix, so the content decides too."""

import re
from collections.abc import Callable

from ...dataset import BadInput
from ..grid import Grid
from .aligned import read_aligned
from .arff import is_arff, read_arff
from .delimited import likeliest_separator, read_delimited
from .libsvm import is_libsvm, read_libsvm
from .orange import with_declarations

EXCELS_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t]*$', re.I | re.M)
# One name over 1,5 and 2,5 is one column with decimal commas.
DECIMAL_COMMAS = re.compile(r"\s*+[^,;|\t\n]++(\n++-?[0-9]++(,[0-9]++)?)++\s*")
# A line that only rules a table, as in Markdown and the output of SQL programs.
RULE = re.compile(r"^(?=[^\n]*(?:---|===))[-=+|: ]++$", re.M)
# Markdown's may be shorter, but anywhere else that would be a row of minus signs.
UNDER_THE_HEADER = re.compile(r"\A(\s*+\|[^\n]*+\n) *+\|[-|: ]++$", re.M)
# Programs such as polars and DuckDB rule their tables with box-drawing characters.
BOX_DRAWING = dict.fromkeys(range(0x2500, 0x2580), "-") | dict.fromkeys(map(ord, "│┃┆║"), "|")
JSON = re.compile(r'\s*+(\[\s*+)?\{\s*+"[^"\n]*+"\s*+:|\s*+\[(\s*+\[| *+\n)')


def read_text(text: str, suffix: str, is_one_column: Callable[[str], bool]) -> Grid:
    if not text.strip():
        return Grid([])
    if JSON.match(text):
        raise BadInput("The file is JSON, which is not read. Bring CSV, TSV, ARFF or a workbook.")
    if suffix == ".arff" or is_arff(text):
        return read_arff(text)
    if is_libsvm(text):
        return read_libsvm(text)
    return with_declarations(_read_plain(text, suffix, is_one_column), suffix == ".tab")


def _read_plain(text: str, suffix: str, is_one_column: Callable[[str], bool]) -> Grid:
    if hint := EXCELS_HINT.match(text):
        return read_delimited(text[hint.end() :], hint[1])
    if not (text := _without_rules(text)).strip():
        return Grid([])
    if DECIMAL_COMMAS.fullmatch(text) or is_one_column(text.strip().partition("\n")[0]):
        return read_delimited(text, "")
    separator = likeliest_separator(text)
    return read_aligned(text, separator, suffix == ".csv") or read_delimited(text, separator)


def _without_rules(text: str) -> str:
    """Returns the text without the lines that rule a table, which stay as blank ones."""
    if "─┬─" in text:
        text = text.translate(BOX_DRAWING)
    bare = RULE.sub("", UNDER_THE_HEADER.sub(r"\1", text))
    rows = [line for line in bare.split("\n") if "|" in line] if bare != text else []
    if rows and all(line.startswith("|") for line in rows):
        # The outer edges would add an empty column on each side.
        return re.sub(r"(?m)^\||\| *+$", "", bare)
    return bare
