"""Small files that would take gigabytes or minutes to read, if nothing stopped them."""

import io
from collections.abc import Callable, Mapping
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from chalkstep.inputs.dataset import Column, Dataset
from chalkstep.inputs.packing import pack
from chalkstep.inputs.scene_file import write_scene_file

ROWS = "".join(f"<row><c><v>{n}</v></c><c><v>{n % 2}</v></c></row>" for n in range(8))
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def _link(kind: str, path: str) -> str:
    link = f'<Relationship Id="a" Type="{RELATIONS}/{kind}" Target="{path}"/>'
    return f"<Relationships>{link}</Relationships>"


def zipped(parts: Mapping[str, str]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def xlsx(rows: str = ROWS, sheets: int = 1, texts: str = "<sst/>") -> bytes:
    listed = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="a"/>' for n in range(sheets))
    book = f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>'
    return zipped(
        {
            "xl/workbook.xml": book,
            "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": _link("worksheet", "worksheets/one.xml"),
            "xl/sharedStrings.xml": texts,
            "xl/worksheets/one.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def ods(inside: str) -> bytes:
    content = f'<office:document-content><table:table table:name="S">{inside}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"{content}</office:document-content>",
        }
    )


def long_names(length: int) -> bytes:
    """Returns a scene file whose columns' names and classes have this many characters."""
    random = np.random.RandomState(0)
    features = [Column(letter * length, random.rand(200).round(2)) for letter in "ab"]
    labels = Column.of_words(
        "class", [letter * length for letter in random.choice(["y", "n"], 200)]
    )
    data = Dataset("Long", (*features, labels), "class", tuple(one.name for one in features))
    return write_scene_file("decision_tree", f"points={pack(data)}").encode()


FILES: dict[str, Callable[[], bytes]] = {
    "unclosed.xlsx": lambda: xlsx(texts="<sst>" + "<si>" * 100_000 + "</sst>"),
    "hidden.xlsx": lambda: xlsx(ROWS + '<row hidden="1"/>' * 5_000_000),
    "sheets.xlsx": lambda: xlsx(ROWS * 4000, sheets=4000),
    "nest.ods": lambda: ods("<a>" * 13_000_000 + "</a>" * 13_000_000),
    "tables.ods": lambda: ods("<table:table/>" * 6_000_000),
    "long_names.chalkstep": lambda: long_names(400_000),
}
