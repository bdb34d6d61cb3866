"""What the player can draw, on the stage or over a chart. Coordinates are in the axes' units.

A `style` says what a mark means, and the player gives each meaning one look on every page.
A `colour` is a class's colour, by number, or NEUTRAL. A `depth` of 1 is the deepest shade for a
region under points; SOLID is for bars.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Literal

from chalkstep.algorithms.core.steps import Array, Record

from .text import GLYPHS

Style = Literal["model", "margin", "ghost", "focus", "change", "target", "guide"]
NEUTRAL = len(GLYPHS)
SOLID, PALE = 3.0, 1.0
Point = Sequence[float] | Array


class Part(Record):
    """Anything sent to the player. An object that many frames share is sent only once."""


class Score(Part):
    """A function that the player evaluates over the plane, at u = (point − shift) / scale."""

    shift: Point
    scale: Point


class Polynomial(Score):
    """b + Σ w · u₁^p · u₂^q, with one (p, q) in `powers` for each weight."""

    powers: Sequence[Sequence[int]]
    w: Array
    b: float


class KernelSum(Score):
    """b + Σ w · K(centre, u): exp(−γ‖c − u‖²) if `degree` is 0, else (γ c·u + coef0)^degree."""

    centres: Array
    w: Array
    b: float
    gamma: float
    degree: int
    coef0: float


class Network(Part):
    """Dense layers of these `widths` on the features u₁^p · u₂^q; the last layer is linear.

    `weights` runs layer by layer and unit by unit: a unit's bias, then a weight for each input.
    """

    powers: Sequence[Sequence[int]]
    widths: Sequence[int]
    weights: Array
    activation: Literal["sigmoid", "tanh", "relu"]


class Dense(Score):
    """b + one unit's output. Layer 0 is the features."""

    network: Network
    layer: int
    unit: int
    b: float = 0.0


class Mark(Part):
    pass


class Regions(Mark):
    """Shading by class. Each place takes the colour of the highest score, as deep as
    softmax(steepness · scores).

    A single score stands for the second colour, against a constant `level` for the first. Borders
    are drawn only between several scores; a single score's is a `Contour`.
    """

    scores: Sequence[Score]
    colours: Sequence[int]
    steepness: float = 1.0
    level: float = 0.0
    depth: float = 1.0


class Raster(Mark):
    """Regions worked out in Python: a colour and a depth (0 to 255) for each node of a square
    grid over the stage, row by row from the bottom left."""

    colours: Array
    depths: Array


class Contour(Mark):
    score: Score
    style: Style = "model"
    level: float = 0.0


class Curve(Mark):
    """The curve y = score(x), or its sigmoid. With `residuals`, it has a stick from each training
    point."""

    score: Score
    style: Style = "model"
    residuals: bool = False
    sigmoid: bool = False


class Path(Mark):
    """A line through `points` (n × 2), or through the first `upto` of them. With a `pace`, it goes
    on to another point once in that many steps."""

    points: Array
    style: Style = "model"
    upto: int | None = None
    filled: bool = False
    colour: int | None = None
    weight: float = 1.0
    pace: int = 0


class Arrow(Mark):
    start: Point
    end: Point
    style: Style = "model"
    label: str = ""


class Spokes(Mark):
    """A line from `hub` to each of these points."""

    hub: Point
    rows: Array | Sequence[int]
    style: Style = "guide"


class Box(Mark):
    """A rectangle with these `edges`: left, right, bottom and top. It is shaded in a colour to a
    depth from 0 to 1, or outlined."""

    edges: Sequence[float]
    colour: int | None = None
    depth: float = 0.0
    style: Style | None = None


class AxisLine(Mark):
    """A line across the whole plot, at x or at y."""

    x: float | None = None
    y: float | None = None
    style: Style = "focus"


class Rings(Mark):
    """Rings round some of the data's points. Their `role` is shown with the details of each of
    these points."""

    rows: Array | Sequence[int]
    style: Style = "focus"
    role: str = ""


class Dot(Mark):
    at: Point
    style: Style = "focus"
    colour: int | None = None


class Label(Mark):
    """Text beside a place, on whichever side covers least."""

    at: Point
    text: str
    style: Style = "model"


class Caption(Mark):
    """A remark on the whole picture, along whichever edge is clear of points. One that is
    `screen_only` speaks of dragging, or says what a printed figure's legend does."""

    text: str
    style: Style = "guide"
    screen_only: bool = False


class Described(Mark):
    """Says in whole sentences what the step shows in this picture, for those who cannot see it. It
    draws nothing. If it gives an answer away, it belongs in a `Group` that is a spoiler."""

    text: str


class Pull(Part):
    """How a handle moves if its place is not among its setting's values, as with a point on a line
    that is set by its weights. It stands `at` a place. For each axis, `rates` has the change in
    every value for a move of one unit, or nothing if the handle cannot move that way. Each value
    is then rounded to a multiple of its grain."""

    at: Point
    rates: Sequence[Sequence[float]]
    grains: Sequence[float]


class Handle(Mark):
    """A point to drag. Dragging it changes a setting that is a list: x goes to `values[slots[0]]`,
    and y to `values[slots[1]]`. On an axis whose slot is absent or −1, it stays at `height`. `also`
    is what else must change for that to take effect. One with a `pull` has no use for slots.

    Its `label` is a letter written on it, and a screen reader calls it by its `name`. While it can
    be moved, its `prompt` is written beside it, once for all the handles that share that prompt.
    One that `rewinds` sets where a run starts, so moving it takes the player to step 0.
    """

    setting: str
    values: Sequence[float | str]
    slots: Sequence[int] = (0, 1)
    label: str = ""
    colour: int | None = None
    height: float = 0.0
    also: Mapping[str, str] | None = None
    name: str = field(default="Handle", kw_only=True)
    prompt: str = field(default="Drag this", kw_only=True)
    pull: Pull | None = field(default=None, kw_only=True)
    rewinds: bool = field(default=False, kw_only=True)


class Stepper(Mark):
    """Buttons for − and + on a board, which work the counter called `control`. They are named
    `fewer` and `more`. The `text` between them starts with the count, and is shortened to fit the
    `width`. Figures leave them out."""

    at: Point
    width: float
    control: str
    text: str
    fewer: str
    more: str
    at_least: bool
    at_most: bool


class Group(Mark):
    """Marks that travel together. A `spoiler` is hidden while the student is asked to predict."""

    marks: Sequence[Mark]
    spoiler: bool = False


def described_as_spoiler(text: str) -> Group:
    """Returns a description that is hidden while Predict may ask for its numbers."""
    return Group([Described(text)], spoiler=True)


class Scatter(Mark):
    """Points (n × 2) besides the data's own, each in a class's shape and colour."""

    points: Array
    colours: Array | None = None
    look: Literal["solid", "hollow", "dotted"] = "solid"
    size: float = 4.0


class Text(Mark):
    """Plain text, centred on a point or beside it. It is shortened to fit any `room` across."""

    at: Point
    text: str
    align: Literal["left", "center", "right"] = "center"
    style: Style = "model"
    room: float = 0.0


class Pixels(Mark):
    """An image, as large as fits within the `edges`, with `width` of its `levels` to a row. They
    run from 0 for paper to 255 for ink. With two `colours`, 128 is paper, and the ends are
    those."""

    edges: Sequence[float]
    width: int
    levels: Array
    colours: Sequence[int] = ()
    style: Style = "guide"


class Pad(Mark):
    """A square within the `edges` to write on. Its `strokes` are the text of a `setting`, as
    preparing/handwriting.py reads it, and the pointer adds to them."""

    edges: Sequence[float]
    setting: str
    strokes: str


class Inset(Mark):
    """A small framed picture in a box (left, right, bottom, top), with a `window` of its own. On a
    board that grows, it may use a tall place to become as much as `widest` across."""

    edges: Sequence[float]
    window: Sequence[Sequence[float]]
    marks: Sequence[Mark]
    style: Style = "guide"
    widest: float = 0.0
