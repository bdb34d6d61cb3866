"""The written side of a step: formulas, tables, notes and questions. All text is plain text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from typing import Literal, NamedTuple

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.rounding import zero_if_tiny

from .calculator import checkable
from .marks import Part
from .text import factor, listed, num

# Link parameters to change, such as {"k": "3"}: what a preset, an offer or a click asks for.
Patch = Mapping[str, str]
MOST_TERMS, TERMS_OF_A_LONG_SUM = 6, 3
MOST_OPENED = 2000


class Block(Part):
    pass


class Formula(Block):
    """LaTeX with an @ for each value. Values are text, and never pass through LaTeX.
    `points` has the number of the point that each came from, or 0."""

    template: str
    values: Sequence[str] = ()
    points: Sequence[int] = ()


class FromPoint(NamedTuple):
    """A formula's value that lights its point, which is numbered as in the sentences."""

    text: str
    number: int


Value = str | FromPoint


class AllTerms(Block):
    """A button that opens a long sum. Its `blocks` are made only then, or for an export.
    It stays open from step to step while its `label` is the same."""

    label: str
    blocks: Callable[[], Sequence[Block]] = field(repr=False)


class Cell(Part):
    """A table's cell that is lit, applies a `patch` when clicked, or can be typed in: what is
    typed, or chosen from its `options`, goes to `values[slot]` of a `setting` that is a list."""

    row: int
    column: int
    label: str = ""
    lit: bool = False
    patch: Patch | None = None
    setting: str = ""
    values: Sequence[float | str] = ()
    slot: int = 0
    options: Sequence[str] = ()


class Table(Block):
    """`lit` rows are highlighted, `bars` (0 to 1) lie behind the last column, and clicking a row
    applies its patch."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    lit: Sequence[int] = ()
    bars: Sequence[float] = ()
    patches: Sequence[Patch] = ()
    cells: Sequence[Cell] = ()


class Note(Block):
    """One that is `screen_only` speaks of clicking, so exports leave it out."""

    text: str
    screen_only: bool = False


class Offer(Block):
    """A button: a one-click way on. It applies a `patch`, or takes the data to another `page`,
    or makes a table to `keep`: the "sample" in use, or one "derived" by the run."""

    label: str
    patch: Patch = field(default_factory=dict)
    screen_only: bool = False
    page: str = ""
    keep: Literal["", "sample", "derived"] = ""


class Slip(Part):
    """A likely wrong answer, and a sentence on what leads to it: a common mistake, or another
    book's convention. Its `values` are a quantity's, or else the place of an option."""

    values: Sequence[float] | Array
    remark: str


class Question(Part):
    """Asked, in predict mode, before the frame that holds it is shown. Its answer is worked out
    in that frame, or else at the later step `answered_at`."""

    prompt: str
    answered_at: int | None = field(default=None, kw_only=True)
    slips: Sequence[Slip] = field(default=(), kw_only=True)


class Choice(Question):
    """Any of the `right` options counts, so ties are fair."""

    options: Sequence[str]
    right: Sequence[int]

    @property
    def answer(self) -> str:
        return listed([self.options[place] for place in self.right], "or")


class Quantity(Question):
    """`worked` is what the rounded numbers on the page lead to, which is as right as `values`."""

    names: Sequence[str]
    values: Sequence[float]
    worked: Sequence[float] | Array = ()

    @property
    def answer(self) -> str:
        pairs = zip(self.names, self.values, strict=True)
        return ", ".join(f"{name} = {num(value)}" for name, value in pairs)


class Selection(Question):
    """Click the points: all of `rows`, and any or none of those `allowed` besides."""

    rows: Sequence[int]
    allowed: Sequence[int] = ()


def formula(template: str, *values: Value) -> Formula:
    """Operands straight from `num` and its kin get as many digits as a calculator needs."""
    texts = tuple(one if isinstance(one, str) else one.text for one in values)
    points = [0 if isinstance(one, str) else one.number for one in values]
    return Formula(template, checkable(template, texts), points if any(points) else ())


def rough_height(blocks: Iterable[Block]) -> float:
    """In lines of text: near enough to tell which of two workings is the taller."""
    height = 0.0
    for block in blocks:
        if isinstance(block, Table):
            height += 1.2 * (1 + len(block.rows))
        elif isinstance(block, Formula):
            width = len(block.template) / 2 + sum(map(len, block.values))
            height += (2 if r"\frac" in block.template else 1.3) * (1 + width / 60)
        else:
            height += 1 + len(block.text) / 75 if isinstance(block, Note) else 1.5
    return height


def repeated(term: str, times: int, between: str = " + ") -> str:
    return between.join([term] * times)


def products(w: Array, x: Array, most: int = MOST_TERMS, point: int = 0) -> tuple[str, list[Value]]:
    """The template and values of w₁·x₁ + w₂·x₂ + …, where x may be that of a numbered `point`.
    A long one needs `gathered_products` after it."""
    shown = terms_shown(len(w), most)
    values = [one for n in range(shown) for one in (factor(w[n]), FromPoint(factor(x[n]), point))]
    template, rest = repeated(r"@ \cdot @", shown), w[shown:] * x[shown:]
    if not len(rest):
        return template, [*values]
    return f"{template} + @", [*values, factor(float(zero_if_tiny(rest.sum(), abs(rest).sum())))]


def sum_of_products(w: Array, x: Array, b: float, point: int = 0) -> tuple[str, list[Value]]:
    template, values = products(w, x, point=point)
    return f"{template} + @", [*values, factor(b)]


def terms_shown(terms: int, most: int = MOST_TERMS) -> int:
    """How many of a sum's terms are written out. One number stands for all the rest."""
    return terms if terms <= most else TERMS_OF_A_LONG_SUM


def gathered(terms: int, most: int = MOST_TERMS, what: str = "products") -> list[Note]:
    shown = terms_shown(terms, most)
    remark = f"After the first {shown}, one number stands for the other {terms - shown:,} {what}."
    return [Note(remark)] * (shown < terms)


def gathered_products(
    w: Array, x: Array, names: Sequence[str] = (), most: int = MOST_TERMS
) -> list[Block]:
    """What follows `products`, if it left some out. `names` are those of the inputs."""
    if len(w) <= most:
        return []

    def row(n: int) -> list[str]:
        return [names[n] if names else str(n + 1), num(w[n]), num(x[n]), num(w[n] * x[n])]

    head = ["input", "weight", "value", "product"]
    return [*gathered(len(w), most), all_terms(len(w), head, row, "products")]


def all_terms(
    terms: int, head: Sequence[str], row: Callable[[int], Sequence[str]], what: str = "terms"
) -> AllTerms:
    """A table with a `row` for each term."""

    def blocks() -> list[Block]:
        rest = Note(f"These are the first {MOST_OPENED:,} of {terms:,}.")
        table = Table(head, [row(n) for n in range(min(terms, MOST_OPENED))])
        return [*[rest] * (terms > MOST_OPENED), table]

    return AllTerms(f"All {terms:,} {what}", blocks)
