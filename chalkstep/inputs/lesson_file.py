"""A lesson: scenes with captions, in a plain text file. docs/links.md describes the format."""

import re
from dataclasses import dataclass

from .dataset import BadInput, excerpt
from .link import VERSION, VERSIONS, with_version

FIRST_LINE = f"chalkstep lesson {VERSION}"
# A link that gives no version has its lesson's.
VERSION_OF = {f"chalkstep lesson {version}": version for version in VERSIONS}
MOST_SCENES = 100
MOST_CLICKS = 1000
MOST_LINES = 10_000
LONGEST_CAPTION = 100_000
# A caption names points as "point 3", "row 3" or "points 2, 4 and 5". "Point 0.5" names none.
NAMING = re.compile(
    r"\b((?:point|row) \d{1,9}|(?:points|rows) \d{1,9}(?:(?:, | and | or )\d{1,9})+)(?![.,]?\d)",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Slide:
    """One scene of a lesson. `link` is a page and its query. The clicker steps `clicks` times
    before it moves on."""

    link: str
    caption: str
    clicks: int = 0


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]


def split_caption(caption: str) -> list[tuple[str, int | None]]:
    """Cuts a caption into pieces, each with the number of the point that it names, or None."""
    pieces: list[tuple[str, int | None]] = []
    start = 0
    for phrase in NAMING.finditer(caption):
        for place, number in enumerate(re.finditer("[0-9]+", phrase[0])):
            # The noun goes with the first number.
            begins = phrase.start() + (number.start() if place else 0)
            ends = phrase.start() + number.end()
            pieces += [(caption[start:begins], None), (caption[begins:ends], int(number[0]))]
            start = ends
    pieces.append((caption[start:], None))
    return [(text, point) for text, point in pieces if text]


def write_lesson(lesson: Lesson) -> str:
    lines = [FIRST_LINE, f"title: {' '.join(lesson.title.split())}"]
    for slide in lesson.slides:
        lines += ["", f"scene: {slide.link}"]
        if slide.clicks:
            lines.append(f"clicks: {slide.clicks}")
        # Indented, so that no caption can pass for a scene.
        lines += [f"  {line.strip()}" for line in slide.caption.splitlines() if line.strip()]
    return "\n".join(lines) + "\n"


def read_lesson(text: str) -> Lesson:
    if text.count("\n") > MOST_LINES:
        raise BadInput(f"The lesson has more lines than the limit of {MOST_LINES:,}.")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    first = lines[0][1].strip().casefold() if lines else ""
    if first not in VERSION_OF:
        raise BadInput(
            f"A lesson's first line is “{FIRST_LINE}”. This release reads no later version."
        )
    title, slides = "", list[Slide]()
    for number, line in lines[1:]:
        field = re.fullmatch(r"(title|scene|clicks) ?:(.*)", line.rstrip(), re.IGNORECASE)
        name, value = (
            (field[1].casefold(), field[2].strip()) if field else ("caption", line.strip())
        )
        if name == "title":
            title = value
        elif name == "scene":
            # A link pasted from Share has a host, which a lesson does not need.
            path, mark, query = value.replace("/#", "/?", 1).partition("?")
            address = path.rstrip("/").rpartition("/")[2] + mark + query
            slides.append(Slide(with_version(address, VERSION_OF[first]), ""))
        elif not slides:
            raise BadInput(f"Line {number} comes before any “scene:” line: {excerpt(line)}.")
        elif name == "caption":
            if len(slides[-1].caption) + len(value) > LONGEST_CAPTION:
                raise BadInput(
                    f"Line {number}: a caption has {LONGEST_CAPTION:,} characters at most."
                )
            slides[-1] = Slide(
                slides[-1].link, f"{slides[-1].caption} {value}".strip(), slides[-1].clicks
            )
        elif re.fullmatch("[0-9]{1,4}", value) and int(value) <= MOST_CLICKS:
            slides[-1] = Slide(slides[-1].link, slides[-1].caption, int(value))
        else:
            raise BadInput(f"Line {number}: clicks must be a whole number up to {MOST_CLICKS:,}.")
    if not 0 < len(slides) <= MOST_SCENES:
        raise BadInput(f"A lesson needs from 1 to {MOST_SCENES} scenes; this has {len(slides)}.")
    return Lesson(title, tuple(slides))
