"""Surveys the sheets of an .xlsx file. Patterns are several times faster than an XML parser."""

import re
from functools import lru_cache
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from .workbook_survey import Merge, Survey

TAG = rb"<(?:\w+:)?"
ROW_OR_CELL = re.compile(
    TAG + rb"""(?:c|(row))(?=[\s/>])(?:[^>]*?\sr\s*=\s*["']([A-Za-z]*)(\d+))?[^>]*>"""
    rb"(?:\s*" + TAG + rb"(v|is|f)\b)?"
)
RESULT = re.compile(rb"[^>]*(?:/>|>[^<]*</[^>]*>)\s*" + TAG + rb"(?:is>|v\b[^>/]*>([^<]?))")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*""" + TAG + rb"v>(\d+)")
COLUMNS = re.compile(TAG + rb"col(\s[^>]*)>")
MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")


def survey_xlsx(archive: ZipFile) -> list[Survey]:
    members = {name.lower(): name for name in archive.namelist()}

    def read(path: str) -> bytes:
        return archive.read(members["xl/" + path.lower().removeprefix("/").removeprefix("xl/")])

    shared = read("sharedStrings.xml") if "xl/sharedstrings.xml" in members else b""
    lengths = [len(text[0]) for text in re.finditer(rb"(?s)si(?:\s*/>|>.*?[/:]si>)", shared)]
    paths = {
        link.get("Id"): link.get("Target") for link in fromstring(read("_rels/workbook.xml.rels"))
    }
    return [
        _survey(read(paths[link] or ""), lengths)
        for sheet in fromstring(read("workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    ]


def _survey(xml: bytes, lengths: list[int]) -> Survey:
    sheet, filled_rows = Survey(), set()
    row = column = -1
    for tag in ROW_OR_CELL.finditer(xml):
        is_row, name, number, content = tag.groups()
        # A row or cell that does not give its place follows the one before it.
        if is_row:
            row, column = int(number) - 1 if number else row + 1, -1
            if HIDDEN.search(tag[0]):
                sheet.hidden_rows.append(range(row, row + 1))
            continue
        column = _column(name) if name else column + 1
        if content:
            cell_row = int(number) - 1 if number else row
            filled_rows.add(cell_row)
            sheet.filled_columns.add(column)
            if content == b"f":
                result = RESULT.match(xml, tag.end())
                # Only a formula that gives text can have an empty result.
                if not (result and result[1] != b"") and b'"str"' not in tag[0]:
                    sheet.uncalculated.setdefault(column, cell_row)
    sheet.filled_rows, sheet.height = len(filled_rows), max(filled_rows, default=-1) + 1
    sheet.width = max(sheet.filled_columns, default=-1) + 1
    sheet.text = sum(lengths[int(cell[1])] for cell in SHARED_TEXT.finditer(xml))
    for attributes in filter(HIDDEN.search, COLUMNS.findall(xml, 0, xml.find(b"sheetData"))):
        span = dict(re.findall(rb"""(min|max)=["'](\d+)""", attributes))
        sheet.hidden_columns.append(range(int(span[b"min"]) - 1, int(span[b"max"])))
    sheet.merges = [
        Merge(range(int(top) - 1, int(bottom)), range(_column(left), _column(right) + 1))
        for left, top, right, bottom in MERGE.findall(xml)
    ]
    return sheet


@lru_cache(2**14)
def _column(name: bytes) -> int:
    """Columns are named in base 26, with A for 1."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(name.upper()[::-1])) - 1
