"""Small pictures of the shapes, for their buttons."""

from urllib.parse import quote

from chalkstep.sample_data import catalogue

COLOURS = ("#2b86c5", "#e69f00", "#009e73")
THUMBNAILS = (
    "blobs",
    "three",
    "moons",
    "circles",
    "xor",
    "spiral",
    "outlier",
    "line",
    "wave",
    "blank",
)


def thumbnail(name: str) -> str:
    """Returns the picture for a shape's button as a data URL, if the shape has a button."""
    if name not in THUMBNAILS:
        return ""
    return f"data:image/svg+xml,{quote(_picture(name), safe=' =/:')}"


def _picture(name: str) -> str:
    first, second, *target = (column.values for column in catalogue.load(name, 48, 0.1).columns)
    dots = dict.fromkeys(COLOURS, "")
    for row, (x, y) in enumerate(zip(first, second, strict=True)):
        dots[COLOURS[int(target[0][row]) if target else 0]] += f"M{10 * x:.0f} {-10 * y:.0f}h0"
    paths = "".join(f"<path stroke='{colour}' d='{dot}'/>" for colour, dot in dots.items() if dot)
    paths = paths or "<path stroke='gray' stroke-width='5' d='M-20 0h40M0 -20v40'/>"
    style = "stroke-width='10' stroke-linecap='round'"
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='-52 -52 104 104' {style}>{paths}</svg>"
    )
