"""Surveys the sheets of an .xlsx file."""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from string import digits
from zipfile import ZipFile

from .workbook_survey import Merge, Survey, check_count, check_sheet_count
from .workbook_xml import Scanner

YES = ("1", "true")
# The format itself allows no more.
MOST_ROW_TAGS = 2**20


def survey_xlsx(archive: ZipFile) -> list[Survey]:
    scanner, members = Scanner(archive), {name.lower(): name for name in archive.namelist()}

    def member(path: str) -> str:
        return members["xl/" + path.lower().removeprefix("/").removeprefix("xl/")]

    @cache
    def survey(name: str) -> Survey:
        surveyor = _Surveyor(lengths)
        scanner.scan(name, surveyor.enter, surveyor.read)
        return surveyor.finished()

    links = _sheet_links(scanner, member("workbook.xml"))
    paths = _paths(scanner, member("_rels/workbook.xml.rels"), set(links))
    shared = members.get("xl/sharedstrings.xml")
    lengths = _text_lengths(scanner, shared) if shared else []
    return [survey(member(paths[link])) for link in links]


def _sheet_links(scanner: Scanner, name: str) -> list[str]:
    links: list[str] = []

    def enter(tag: str, attributes: dict[str, str]) -> None:
        if _bare(tag) == "sheet":
            links.extend(link for key, link in attributes.items() if key.endswith(":id"))
            check_sheet_count(len(links))

    scanner.scan(name, enter)
    return links


def _paths(scanner: Scanner, name: str, links: set[str]) -> dict[str, str]:
    paths = {}

    def enter(tag: str, attributes: dict[str, str]) -> None:
        if attributes.get("Id") in links:
            paths[attributes["Id"]] = attributes["Target"]

    scanner.scan(name, enter)
    return paths


def _text_lengths(scanner: Scanner, name: str) -> Sequence[int]:
    """Returns the length of each text that cells share."""
    lengths = array("L")

    def enter(tag: str, attributes: dict[str, str]) -> None:
        if _bare(tag) == "si":
            lengths.append(0)

    def read(text: str) -> None:
        if lengths:
            lengths[-1] += len(text)

    scanner.scan(name, enter, read)
    return lengths


class _Surveyor:
    def __init__(self, text_lengths: Sequence[int]) -> None:
        self.sheet, self.text_lengths = Survey(), text_lengths
        self.filled_rows: set[int] = set()
        self.row_tags, self.row, self.column = 0, -1, -1
        # The latest tag, and the row and type of the cell that it is in, if any.
        self.tag, self.cell_row, self.cell_type = "", -1, ""

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        self.tag = tag = _bare(tag) if ":" in tag else tag
        if tag == "c":
            self._enter_cell(attributes)
        elif tag in ("v", "f", "is") and self.cell_type:
            self._fill(tag)
        else:
            self.cell_type = ""
            self._enter_other(tag, attributes)

    def _enter_cell(self, attributes: dict[str, str]) -> None:
        """Notes a cell's place. A cell that does not give its place follows the one before it."""
        if place := attributes.get("r"):
            self.cell_row, self.column = _place(place)
        else:
            self.cell_row, self.column = self.row, self.column + 1
        self.cell_type = attributes.get("t") or "n"

    def _fill(self, tag: str) -> None:
        self.filled_rows.add(self.cell_row)
        self.sheet.filled_columns.add(self.column)
        # Only a formula that gives text can have an empty result.
        if tag == "f" and self.cell_type != "str":
            self.sheet.uncalculated.setdefault(self.column, self.cell_row)
        elif tag == "is":
            self._note_result()

    def _enter_other(self, tag: str, attributes: dict[str, str]) -> None:
        sheet, is_hidden = self.sheet, attributes.get("hidden") in YES
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            self.row_tags += 1
            check_count(self.row_tags, MOST_ROW_TAGS, "rows")
            if is_hidden:
                sheet.hide_rows(range(self.row, self.row + 1))
        elif tag == "col" and is_hidden:
            sheet.hide_columns(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif tag == "mergeCell" and ":" in attributes["ref"]:
            (top, left), (bottom, right) = map(_place, attributes["ref"].split(":"))
            sheet.merge(Merge(range(top, bottom + 1), range(left, right + 1)))

    def read(self, text: str) -> None:
        if self.tag != "v" or not self.cell_type or text.isspace():
            return
        if self.sheet.uncalculated:
            self._note_result()
        if self.cell_type == "s":
            self.sheet.text += self.text_lengths[int(text)]

    def _note_result(self) -> None:
        if self.sheet.uncalculated.get(self.column) == self.cell_row:
            del self.sheet.uncalculated[self.column]

    def finished(self) -> Survey:
        sheet = self.sheet
        sheet.filled_rows = len(self.filled_rows)
        sheet.height = max(self.filled_rows, default=-1) + 1
        sheet.width = max(sheet.filled_columns, default=-1) + 1
        return sheet


def _bare(tag: str) -> str:
    return tag.rpartition(":")[2]


def _place(reference: str) -> tuple[int, int]:
    """Returns the row and the column of a reference such as B7, both from 0."""
    letters = reference.rstrip(digits)
    return int(reference[len(letters) :]) - 1, _column(letters)


@lru_cache(2**14)
def _column(letters: str) -> int:
    """Columns are named in base 26, with A for 1."""
    if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
        raise ValueError(letters)
    return sum((ord(one) - 64) * 26**place for place, one in enumerate(letters.upper()[::-1])) - 1
