"""A joint table, its marginals and its conditionals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from random import Random
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from chalkstep.algorithms.core.settings import Numbers, Range, declare, settings_of, write_number
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.core.typed import join_list
from chalkstep.algorithms.probability.joint import (
    Compared,
    Conditioned,
    Joint,
    Marginalised,
    Skipped,
    read_table,
)
from chalkstep.algorithms.probability.weights import Normalised, normalise
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.controls import Control
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Box, Mark, Text
from chalkstep.vocabulary.panels import Board, Panel, Sheet
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import as_shown, num, percent, vec

from . import weights
from .topic import Topic

MOST_VALUES = 4
CELLS = declare("joint", Numbers, (0.4, 0.2, 0.3, 0.1))
COLUMNS = declare("columns", Annotated[int, Range(2, MOST_VALUES)], 2)
# The room that a letter and a line of text need in the square, on a phone or a projector.
LETTER, LINE = 0.023, 0.06
Places = Sequence[tuple[int, int]]


def _table_offer(label: str, table: Array) -> Offer:
    cells = weights.setting_to(label, CELLS.name, table.flat).patch
    return Offer(label, {**cells, COLUMNS.name: str(table.shape[1])})


def _lines(
    lines: Sequence[str],
    at: tuple[float, float],
    width: float,
    height: float,
    align: Literal["right", "center"],
) -> Iterator[Mark]:
    """As many of the first lines as there is room for."""
    fitting = list(takewhile(lambda line: len(line) * LETTER <= width, lines[: int(height / LINE)]))
    for place, line in enumerate(fitting):
        yield Text((at[0], at[1] + LINE * ((len(fitting) - 1) / 2 - place)), line, align)


class JointTable(Topic):
    name = "joint"
    title = "Joint table"
    declared = (CELLS, COLUMNS, *settings_of(read_table))
    controls: ClassVar = {
        "given": Control(
            "Condition on",
            "The variable whose value is known.",
            main=True,
            names={"x": "x, the row: P(y | x)", "y": "y, the column: P(x | y)"},
        ),
        CELLS.name: Control(),
        COLUMNS.name: Control(),
    }
    code = (normalise, read_table)
    last: Compared

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        cells, columns = settings[CELLS.name], settings[COLUMNS.name]
        if len(cells) % columns or not 2 <= len(cells) // columns <= MOST_VALUES:
            raise Refusal(
                f"“joint” must fill 2 to {MOST_VALUES} rows of {columns}, and its length is "
                f"{len(cells):,}.",
                _table_offer("Use the example's table", np.reshape(CELLS.default, (2, 2))),
            )
        self.weights = np.reshape(cells, (-1, columns))
        weights.check_weights(self.weights, CELLS.name)
        self.given, self.other = "xy" if settings["given"] == "x" else "yx"
        self.line = "row" if self.given == "x" else "column"

    @staticmethod
    def exercise(random: Random) -> str:
        """Independent, in hundredths; then, as often as not, four cells move and no marginal."""
        cells = np.outer(weights.shared_out(random, 10, 2), weights.shared_out(random, 10, 3))
        if random.random() < 0.5:
            shift = random.randint(1, min(6, cells.min())) * np.array(random.sample((-1, 0, 1), 3))
            cells += [shift, -shift]
        return f"joint={join_list((cells.ravel() / 100).tolist())}&columns=3"

    def steps(self) -> Steps:
        return read_table(self.weights, given=self.settings["given"])

    def stage(self) -> Board:
        legend = "Each piece's area is its joint probability."
        marks = [Text((0.5, 1.05), legend, style="guide")]
        return Board("stage", self.title, ((-0.19, 1.01), (-0.01, 1.1)), marks)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Marginalised():
                return self._marginalised(step)
            case Conditioned():
                return self._conditioned(step)
            case Skipped():
                sentence = (
                    f"{self.given} = {step.given} never happens, so no probability given it is "
                    "defined."
                )
                zero = formula("P(@) = 0", f"{self.given} = {step.given}")
                return self._shown(sentence, zero, step.model, self._line(self.given, step.given))
            case Compared():
                return self._compared(step)
            case Normalised():
                sentence = weights.normalising_sentence(step, "The cells")
                frame = self._shown(sentence, weights.normalising_formula(step), Joint(step.model))
                return replace(frame, questions=[weights.normalising_question(step)])
        sentence = "Each cell is the joint probability of one x with one y. They must sum to 1."
        total = weights.added(r"\text{sum}", step.model.ravel(), step.model.sum())
        return self._shown(sentence, total, Joint(step.model))

    def _marginalised(self, step: Marginalised) -> Frame:
        known, event = step.model, f"{step.variable} = {step.value}"
        places = self._line(step.variable, step.value)
        line, other = ("row", "y") if step.variable == "x" else ("column", "x")
        total = (known.x if step.variable == "x" else known.y)[-1]
        terms = [num(known.table[place]) for place in places]
        frame = self._shown(
            f"Whatever {other} is, {event} has the marginal probability {num(total)}: the sum of "
            f"its {line}.",
            formula(f"P(@) = {repeated('@', len(terms))} = @", event, *terms, num(total)),
            known,
            places,
        )
        worked = sum(as_shown(known.table[place]) for place in places)
        question = Quantity(
            f"From the table, what is P({event})?", [f"P({event})"], [total], [worked]
        )
        return replace(frame, questions=[question])

    def _conditioned(self, step: Conditioned) -> Frame:
        known, place = step.model, self._line(self.given, step.given)[step.value]
        event, condition = f"{self.other} = {step.value}", f"{self.given} = {step.given}"
        share, name = known.conditionals[-1][-1], f"P({event} | {condition})"
        parts = num(known.table[place]), num(self._marginals(known)[step.given])
        frame = self._shown(
            f"Given {condition}, only its {self.line} of the table counts. {event} takes up "
            f"{num(share)} of that: its conditional probability.",
            formula(r"P(@ \mid @) = \frac{@}{@} = @", event, condition, *parts, num(share)),
            known,
            [place],
        )
        worked = as_shown(known.table[place]) / as_shown(self._marginals(known)[step.given])
        return replace(frame, questions=[Quantity(f"What is {name}?", [name], [share], [worked])])

    def _compared(self, step: Compared) -> Frame:
        known, (x, y) = step.model, step.cell
        sentence = (
            f"Every strip is cut in the same shares: knowing {self.given} says nothing about "
            f"{self.other}. They are independent, and each cell is the product of its marginals."
            if step.independent
            else f"The strips are cut in different shares: knowing {self.given} changes the "
            f"chances of {self.other}. They are dependent, and the lit cell is not the product of "
            "its marginals."
        )
        sides = [known.x[x] * known.y[y], known.table[x, y]]
        texts = [*map(num, sides)]
        if not step.independent and texts[0] == texts[1]:
            texts = [f"{side:.12g}" for side in sides]
        relation = "=" if step.independent else r"\ne"
        product = formula(
            rf"P(@) \, P(@) = @ \cdot @ = @ {relation} @",
            *(f"x = {x}", f"y = {y}", num(known.x[x]), num(known.y[y]), *texts),
        )
        question = Choice("Are x and y independent?", ["Yes", "No"], [int(not step.independent)])
        return replace(self._shown(sentence, product, known, [step.cell]), questions=[question])

    def _line(self, variable: str, value: int) -> Places:
        axis = "xy".index(variable)
        return [(x, y) for x, y in np.ndindex(self.weights.shape) if (x, y)[axis] == value]

    def _marginals(self, known: Joint) -> Numbers:
        return known.x if self.given == "x" else known.y

    def _shown(self, sentence: str, arithmetic: Formula, known: Joint, lit: Places = ()) -> Frame:
        rows = [
            [f"x = {x}", *map(num, row), num(known.x[x]) if x < len(known.x) else ""]
            for x, row in enumerate(known.table)
        ]
        blanks = [""] * (known.table.shape[1] + 1 - len(known.y))
        rows.append(["P(y)", *map(num, known.y), *blanks])
        cells = [Cell(x, y + 1, lit=True) for x, y in lit]
        table = Table([*self.head, "P(x)"], rows, cells=cells)
        return Frame(sentence, [arithmetic, table], list(self._square(known, lit)))

    @property
    def head(self) -> list[str]:
        return ["", *(f"y = {y}" for y in range(self.weights.shape[1]))]

    def _square(self, known: Joint, lit: Places) -> Iterator[Mark]:
        """A strip for each given value, as high as its marginal and cut as its conditionals."""
        areas, top = known.table / known.table.sum(), 1.0
        outlines = []
        for band in range(areas.shape["xy".index(self.given)]):
            places = self._line(self.given, band)
            if not (height := sum(areas[place] for place in places)):
                continue
            left, middle = 0.0, top - height / 2
            marginal = self._marginals(known)[band : band + 1]
            name = f"{self.given} = {band}"
            heading = [name, *map(num, marginal)]
            yield from _lines(heading, (-0.015, middle), 0.175, height, "right")
            shares = known.conditionals[band] if band < len(known.conditionals) else ()
            for value, place in enumerate(places):
                width = areas[place] / height
                edges = (left, left + width, top - height, top)
                if width:
                    yield Box(edges, value, 1.7 if place in lit else 0.9, "guide")
                    outlines += [Box(edges, style="focus")] * (place in lit)
                lines = [f"{self.other} = {value}", num(known.table[place])]
                lines += [f"{percent(share)} of strip" for share in shares[value : value + 1]]
                yield from _lines(lines, (left + width / 2, middle), width, height, "center")
                left += width
            top -= height
        yield from outlines

    def panels(self) -> Iterator[Panel]:
        typed = self.settings[CELLS.name]
        rows = [[f"x = {x}", *map(write_number, row)] for x, row in enumerate(self.weights)]
        cells = [
            Cell(x, y + 1, f"x = {x}, y = {y}", setting=CELLS.name, values=typed, slot=slot)
            for slot, (x, y) in enumerate(np.ndindex(self.weights.shape))
        ]
        yield Sheet("cells", "Type your own table", [Table(self.head, rows, cells=cells)])
        yield Sheet("size", "Rows and columns", list(self._resizings()))

    def _resizings(self) -> Iterator[Block]:
        for axis, line in enumerate(["row", "column"]):
            size = self.weights.shape[axis]
            if size < MOST_VALUES:
                yield _table_offer(f"Add a {line}", np.insert(self.weights, size, 0, axis))
            if size > 2:
                yield _table_offer(f"Remove the last {line}", np.delete(self.weights, -1, axis))

    def notes(self) -> Iterator[Block]:
        return weights.normalising_note(self.weights, "The cells")

    def outcome(self) -> str:
        verdict = "Independent" if self.last.independent else "Dependent"
        return f"{verdict}: P(x) = {vec(self.last.model.x)}, P(y) = {vec(self.last.model.y)}."

    def figures(self) -> dict[str, Any]:
        known = self.last.model
        return {
            "joint": known.table.tolist(),
            "p_x": known.x,
            "p_y": known.y,
            "given": self.given,
            "conditionals": [row or None for row in known.conditionals],
            "independent": self.last.independent,
        }
