"""Streams the XML inside a workbook, and stops as soon as there is more than a real one has."""

from collections.abc import Callable
from xml.parsers import expat
from zipfile import ZipFile

from chalkstep.progress import report_progress

from ...dataset import BadInput

OnTag = Callable[[str, dict[str, str]], None]
OnText = Callable[[str], None]

PIECE = 2**20
MOST_TAGS, DEEPEST = 10_000_000, 100


class Scanner:
    """Reads the parts of one workbook. The limit on tags holds for all of them together."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive, self.tags = archive, 0

    def scan(self, name: str, on_tag: OnTag, on_text: OnText | None = None) -> None:
        parser, closed, depth = expat.ParserCreate(), list[str](), 0
        opened = 0

        def open_tag(tag: str, attributes: dict[str, str]) -> None:
            nonlocal opened
            opened += 1
            on_tag(tag, attributes)

        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = open_tag, closed.append
        parser.CharacterDataHandler = on_text
        parser.StartDoctypeDeclHandler = _refuse_doctype
        with self.archive.open(name) as part:
            while piece := part.read(PIECE):
                parser.Parse(piece)
                self.tags, depth = self.tags + opened, depth + opened - len(closed)
                opened = 0
                closed.clear()
                self._check(depth)
        parser.Parse(b"", True)

    def _check(self, depth: int) -> None:
        report_progress()
        if depth > DEEPEST:
            raise BadInput(f"The workbook's XML is nested deeper than the limit of {DEEPEST}.")
        if self.tags > MOST_TAGS:
            raise BadInput(
                f"The workbook has more XML tags than the limit of {MOST_TAGS:,}. "
                "Save the sheet as CSV."
            )


def _refuse_doctype(*details: object) -> None:
    """Refuses a DOCTYPE. No spreadsheet program writes one, and its entities could unpack without
    limit."""
    raise ValueError("A workbook has no document type.")
