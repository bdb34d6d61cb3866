"""Surveys the sheets of an .ods file, where one tag may stand for many rows or cells."""

from zipfile import ZipFile

from .workbook_survey import Merge, Survey, check_sheet_count
from .workbook_xml import Scanner


def survey_ods(archive: ZipFile) -> list[Survey]:
    surveyor = _Surveyor()
    Scanner(archive).scan(
        "content.xml", surveyor.enter, lambda text: surveyor.count_text(len(text))
    )
    return surveyor.sheets


class _Surveyor:
    def __init__(self) -> None:
        self.sheets: list[Survey] = []
        self.sheet = Survey()
        self.rows = self.columns = range(0)

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        def following(last: range, what: str) -> range:
            repeats = int(attributes.get(f"table:number-{what}-repeated", 1))
            return range(last.stop, last.stop + max(1, repeats))

        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        match tag:
            case "table:table":
                self.sheet = Survey()
                self.sheets.append(self.sheet)
                check_sheet_count(len(self.sheets))
                self.rows = self.columns = range(0)
            case "table:table-column":
                self.columns = following(self.columns, "columns")
                if is_hidden:
                    self.sheet.hide_columns(self.columns)
            case "table:table-row":
                self.rows, self.columns = following(self.rows, "rows"), range(0)
                if is_hidden:
                    self.sheet.hide_rows(self.rows)
            case "table:table-cell" | "table:covered-table-cell":
                self.columns = following(self.columns, "columns")
                if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                    self.fill(attributes)
            case "text:s":
                self.count_text(int(attributes.get("text:c", 1)))
            case "text:p" if self.sheet.uncalculated.get(self.columns.start) == self.rows.start:
                # A formula that gives empty text has a paragraph, but no type.
                del self.sheet.uncalculated[self.columns.start]

    def fill(self, attributes: dict[str, str]) -> None:
        sheet, top, left = self.sheet, self.rows.start, self.columns.start
        if sheet.height < self.rows.stop:
            sheet.height = self.rows.stop
            sheet.filled_rows += len(self.rows)
        sheet.width = max(sheet.width, self.columns.stop)
        sheet.filled_columns.update((left, self.columns[-1]))
        self.count_text(len(attributes.get("office:string-value", "")))
        if "table:formula" in attributes and "office:value-type" not in attributes:
            sheet.uncalculated.setdefault(left, top)
        down = int(attributes.get("table:number-rows-spanned", 1))
        across = int(attributes.get("table:number-columns-spanned", 1))
        if down * across > 1:
            sheet.merge(Merge(range(top, top + down), range(left, left + across)))

    def count_text(self, length: int) -> None:
        self.sheet.text += length * len(self.rows) * len(self.columns)
