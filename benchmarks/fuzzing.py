"""Feeds our own parsers with damaged inputs, and with inputs in which one piece is repeated.

A parser must return or refuse plainly, and in a time that grows no faster than its input.
"""

import base64
import re
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.typed import read_number, split_numbers
from chalkstep.engine.lessons import scene_at
from chalkstep.inputs.dataset import BadInput, Column
from chalkstep.inputs.lesson_file import read_lesson
from chalkstep.inputs.packing import pack, unpack
from chalkstep.inputs.reader import read_table
from chalkstep.inputs.scene_file import read_scene_file, write_scene_file
from chalkstep.inputs.typed_cells import read_edits
from chalkstep.running.catalogue import PAGES
from chalkstep.sample_data import catalogue

from . import costly
from .table import heading, row

TOKEN = re.compile(r"\w+|\s|\W", re.DOTALL)
ODD = [
    *"\"'\\{}[]()<>,;|:=&%@#?/.-+ \t\n\0é０²",
    *("", "0", "-1", "1e999", "nan", "9" * 30, "null", "true", "auto", "none", "%00", "\\ud800"),
]
FEW, MANY = 2000, 16_000
# A time that grows with the input is 8 times as long for MANY. Shorter times are mostly noise.
WORST_GROWTH, SHORTEST_TIMED = 24, 0.05

CELLS = (
    '<cols><col min="3" max="3" hidden="1"/></cols><row r="1" hidden="0"><c r="A1" t="s"><v>0</v>'
    '</c><c r="B1" t="inlineStr"><is><t>y</t></is></c></row><row><c><f>1+1</f><v>2</v></c><c><v>3'
    '</v></c></row><mergeCell ref="A2:A3"/>'
)
ODS_CELLS = (
    '<table:table-column table:visibility="collapse" table:number-columns-repeated="1"/>'
    '<table:table-row table:number-rows-repeated="2"><table:table-cell office:value-type="string" '
    'table:number-rows-spanned="1"><text:p>a<text:s text:c="2"/></text:p></table:table-cell>'
    '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
)
ARFF = (
    "% note\n@relation r\n@attribute 'a b' numeric\n@attribute d date \"yyyy\"\n"
    "@attribute c {x, 'y\\'z'}\n@data\n1.5,2020,x\n{0 2, 2 'y\\'z'}\n?,?,x\n"
)
TEXT_TABLES = [
    'Title\n\n"a";b;c\n1,5;"x ""y""";yes\n2 kg;NA;Yes\nTotal;3,5;\n',
    "| a | b |\n| --- | :-: |\n| 1/2 | $1,200 |\n| 3 | (4) |\n",
    "a   b  c\n1  2.5  'x y'\n3  4  z\n",
    "+1 1:0.5 3:1 # note\n-1 2:1e3\n",
]


class Parser(NamedTuple):
    read: Callable[[str], object]
    samples: list[str]


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _read_points(header: str) -> object:
    packed = zlib.compress(_bytes(header) + b"\n" + _unpacked_sample()[1])
    return unpack(base64.urlsafe_b64encode(packed).decode().rstrip("="), 2_000_000)


def _unpacked_sample() -> list[bytes]:
    packed = base64.urlsafe_b64decode(pack(catalogue.load("and")) + "==")
    return zlib.decompress(packed).split(b"\n", 1)


def _read_typed(text: str) -> None:
    read_edits(Column("x", np.zeros(1), unit="%"), [text], is_target=False, merges_slips=True)
    # A setting turns these errors into its own message.
    with suppress(ValueError):
        for entry in split_numbers(text):
            read_number(entry)


def parsers() -> dict[str, Parser]:
    links = [
        f"{name}?{query}" for name, page in PAGES.items() for query in page.texts.presets.values()
    ]
    links.append("knn?v=1&data=iris&target=@5&features=@1,@2&classes=setosa&vs=svm&zoom=0,1,0,1")
    lesson = "chalkstep lesson 2\ntitle: T\n\nscene: knn?k=1\nclicks: 2\n  A caption\n"
    return {
        "Links": Parser(scene_at, links),
        "A link's points": Parser(_read_points, [_unpacked_sample()[0].decode()]),
        "Scene files": Parser(
            lambda text: scene_at("?".join(read_scene_file(_bytes(text)))),
            [write_scene_file("knn", "v=3&data=moons&k=3")],
        ),
        "Lessons": Parser(read_lesson, [lesson]),
        "xlsx sheets": Parser(
            lambda text: read_table(
                costly.xlsx(text, texts="<sst><si><t>x</t></si></sst>"), "t.xlsx"
            ),
            [CELLS],
        ),
        "xlsx texts": Parser(
            lambda text: read_table(costly.xlsx(CELLS, texts=text), "t.xlsx"),
            ['<sst uniqueCount="2"><si><t>x</t></si><si><r><t>y</t></r></si><si/></sst>'],
        ),
        "ods": Parser(lambda text: read_table(costly.ods(text), "t.ods"), [ODS_CELLS]),
        "ARFF": Parser(lambda text: read_table(_bytes(text), "t.arff"), [ARFF]),
        "Text tables": Parser(lambda text: read_table(_bytes(text), "t.txt"), TEXT_TABLES),
        "Typed numbers": Parser(_read_typed, ["(1,234.5; -2/3, 4e-2%)", "1 000 000,5", "$12-"]),
    }


def damaged(text: str, random: Random) -> str:
    tokens = TOKEN.findall(text)
    for _ in range(random.randint(1, 3)):
        place = random.randrange(len(tokens) + 1)
        tokens[place : place + random.randint(0, 2)] = [
            random.choice(random.choice([ODD, tokens or ODD]))
        ]
    return "".join(tokens)


def swollen(text: str, random: Random) -> Callable[[int], str]:
    """Returns a function that gives the text with one piece repeated that many times."""
    tokens = TOKEN.findall(text)
    start = random.randrange(len(tokens))
    end = start + random.choice([1, 1, 2, 3, 4, 6, 10])
    before, piece, after = (
        "".join(part) for part in (tokens[:start], tokens[start:end], tokens[end:])
    )
    # A piece that is followed by something unexpected makes a pattern try again and again.
    after = random.choice(["", random.choice(ODD)]) + after
    return lambda times: before + piece * times + after


def attempt(parser: Parser, text: str) -> bool:
    """Returns whether the text was read. Any error but a plain refusal is raised."""
    try:
        parser.read(text)
    except BadInput:
        return False
    return True


def _seconds(parser: Parser, text: str) -> float:
    start = time.process_time()
    attempt(parser, text)
    return time.process_time() - start


def _faults(parser: Parser, random: Random, cases: int) -> Iterator[str]:
    for _ in range(cases):
        text = damaged(random.choice(parser.samples), random)
        try:
            attempt(parser, text)
        except Exception as error:
            yield f"{error!r} on {text!r}"


def _slow_growths(parser: Parser, random: Random, cases: int) -> Iterator[str]:
    for _ in range(cases):
        grown = swollen(random.choice(parser.samples), random)
        if (long := _seconds(parser, grown(MANY))) > SHORTEST_TIMED:
            short = min(_seconds(parser, grown(FEW)) for _ in range(2))
            if min(long, _seconds(parser, grown(MANY))) > WORST_GROWTH * short:
                yield f"{short:.3f} s, then {long:.2f} s, on {grown(3)!r}"


def fuzzing(damaged_cases: int = 10_000, swollen_cases: int = 400) -> None:
    title = f"Each parser on {damaged_cases:,} damaged inputs and {swollen_cases:,} swollen ones"
    heading(title, "Parser", "Crashes", "Times that grew faster than the input")
    found = []
    for name, parser in parsers().items():
        faults = list(_faults(parser, Random(name), damaged_cases))
        growths = list(_slow_growths(parser, Random(name), swollen_cases))
        row(name, str(len(faults)), str(len(growths)))
        found += [f"{name}: {one}" for one in [*faults[:5], *growths[:8]]]
    print("", *found, sep="\n")
