"""A case to predict, given in the table's own values: `query=sunny,cool,high,true`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.settings import LARGEST_COORDINATE, Values
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.core.typed import Ambiguous, join_list, read_number, write_number
from chalkstep.algorithms.numerics.rounding import mean_of
from chalkstep.algorithms.preparation.tokens import tokens_of
from chalkstep.inputs.dataset import Column, excerpt
from chalkstep.inputs.encoding import Input
from chalkstep.settings.entries import MOST_ENTRIES, Entry, EntryList, stops_among
from chalkstep.vocabulary.blocks import Block, Cell, Note, Offer, Table
from chalkstep.vocabulary.marks import Handle
from chalkstep.vocabulary.panels import Sheet
from chalkstep.vocabulary.prose import point, say
from chalkstep.vocabulary.text import count, first_few, in_full, listed, some_of

from .handwriting import drawing_in, pixels_of, strokes_of
from .problem import Problem
from .refusal import Refusal

# A column with more words than this gets a field to type in.
MOST_OPTIONS = 200
MOST_TOLD = 6
FORGET = Offer("Start again", {"query": ""})


@dataclass(frozen=True, eq=False)
class Case:
    """A value for each of `names`, and the `point` that they make, in the data's units.

    The names are the problem's columns. Only a place between one-hot axes, which no row could
    hold, goes by the inputs. A word that training never saw has the code −1, and no one-hot input.
    The columns that were left `blank` are filled as the table's gaps are.
    """

    problem: Problem
    names: tuple[str, ...]
    values: Values
    point: Array
    blank: tuple[str, ...] = ()
    # The strokes from which the pixels were made, if the case was drawn.
    drawing: str = ""
    # A name says more than the values, where the case has one.
    title: str = ""

    @classmethod
    def read(cls, problem: Problem, query: Values) -> "Case":
        inputs, columns = problem.plan.inputs, problem.columns
        if problem.images and (drawing := drawing_in(query)):
            if not (strokes := strokes_of(drawing)):
                return cls.typical(problem)
            return replace(cls.at(problem, pixels_of(strokes, problem.images)), drawing=drawing)
        if problem.plan.counts_words:
            # A message's own commas are no separators.
            parts = (one if isinstance(one, str) else write_number(one) for one in query)
            return cls._of_message(problem, ", ".join(parts))
        if len(query) == len(inputs) != len(columns):
            with suppress(Refusal):
                return cls.at(problem, [number_in_case(value, "") for value in query])
        if len(query) != len(columns):
            raise Refusal(
                f"The case to predict needs {count(len(columns), 'value')}, for "
                f"{some_of(list(columns))}; it has {len(query)}.",
                FORGET,
            )
        given = dict(zip(columns, query, strict=True))
        blank = tuple(name for name, value in given.items() if value == "")
        values = {
            name: problem.stand_in(name) if name in blank else _own_value(problem, name, value)
            for name, value in given.items()
        }
        return replace(cls._of(problem, values), blank=blank)

    @classmethod
    def at(cls, problem: Problem, point: Array | Sequence[float]) -> "Case":
        values: dict[str, float | str] = {}
        for one, words, x in zip(problem.plan.inputs, problem.words, point, strict=True):
            if one.word is None:
                values[one.column] = words[int(x)] if words else float(x)
            elif x == 1:
                values[one.column] = one.word
            elif one.column not in values:
                values[one.column] = _word_without_input(problem, one.column)
        if (
            np.array_equal((case := cls._of(problem, values)).point, point)
            and "" not in case.values
        ):
            return case
        return cls(problem, problem.names, tuple(map(float, point)), np.array(point, float))

    @classmethod
    def typical(cls, problem: Problem) -> "Case":
        """Returns the middle of the points or, where there are words, the first row. Of images, it
        is the first that was held out, if any was."""
        if problem.images:
            return cls.at(problem, problem.points[problem.is_test.argmax()])
        if problem.plan.counts_words:
            return cls._of_message(problem, problem.cells(problem.columns[0], problem.rows[:1])[0])
        if any(problem.data[name].words is not None for name in problem.columns):
            return cls.at(problem, problem.points[0])
        return cls.at(problem, middle_of(problem))

    @classmethod
    def blended(cls, problem: Problem) -> "Case":
        """Returns a new case that is made of the table's own cells: half of the first row, and half
        of another. If every such case is a row already, it returns the first row."""
        points, columns = problem.points, problem.columns
        first_half = set(columns[: len(columns) // 2])
        is_kept = [one.column in first_half for one in problem.plan.inputs]
        rows = {row.tobytes() for row in points}
        blends = (np.where(is_kept, points[0], row) for row in points)
        return cls.at(problem, next((x for x in blends if x.tobytes() not in rows), points[0]))

    @classmethod
    def _of_message(cls, problem: Problem, message: str) -> "Case":
        counts = Counter(tokens_of(message))
        point = np.array([counts[word] for word in problem.names], float)
        return cls(problem, problem.columns, (message,), point)

    @classmethod
    def _of(cls, problem: Problem, values: dict[str, float | str]) -> "Case":
        point = [_coordinate(problem, one, values[one.column]) for one in problem.plan.inputs]
        return cls(problem, tuple(values), tuple(values.values()), np.array(point, float))

    @cached_property
    def x(self) -> Array:
        """The point in the model's units."""
        return self.problem.to_model(self.point)

    @cached_property
    def texts(self) -> list[str]:
        return [
            one if isinstance(one, str) else "" if name in self.blank else write_number(one)
            for name, one in zip(self.names, self.values, strict=True)
        ]

    @cached_property
    def _written(self) -> list[str]:
        return [one if isinstance(one, str) else in_full(one) for one in self.values]

    @property
    def brief(self) -> str:
        if self.title or self.problem.images or self.problem.plan.counts_words:
            return self.in_words
        told = first_few(self._written, MOST_TOLD)
        return f"({told})" if len(self.values) > 1 else told

    @cached_property
    def named_values(self) -> list[str]:
        return [" = ".join(pair) for pair in zip(self.names, self._written, strict=True)]

    @cached_property
    def in_words(self) -> str:
        named = self.named_values
        rows = self.problem.rows[(self.problem.points == self.point).all(axis=1)]
        if self.title or self.drawing:
            return self.title or "your drawing"
        if self.problem.plan.counts_words:
            return excerpt(self.texts[0], 60)
        if self.problem.images:
            return point(rows[0] + 1, "row") if len(rows) else "your image"
        return first_few(named, MOST_TOLD) + (
            say(" (", point(rows[0] + 1, "row"), ")") if len(rows) else ""
        )

    @cached_property
    def warnings(self) -> list[Note]:
        if self.problem.plan.counts_words:
            known = set(self.problem.names)
            skipped = [w for w in dict.fromkeys(tokens_of(self.texts[0])) if w not in known]
            return (
                [Note(f"Not among the inputs, so skipped: {some_of(skipped)}.")] if skipped else []
            )
        given = zip(self.names, self._written, strict=True)
        filled = [f"{name} with {text}" for name, text in given if name in self.blank]
        said = (
            [Note(f"Gaps in the case are filled as in training: {listed(filled)}.")]
            if filled
            else []
        )
        return said + [
            Note(f"{excerpt(value)} never occurs in {excerpt(name)}.")
            for name, value in zip(self.names, self.values, strict=True)
            if isinstance(value, str) and value not in (self.problem.data[name].words or ())
        ]

    def handle(self, colour: int | None = None, height: float = 0.0) -> Handle:
        values, slots = self.draggable
        return Handle(
            "query", values, slots, "?", colour, height, name="The query", prompt="Drag the query"
        )

    @cached_property
    def draggable(self) -> tuple[Values, Sequence[int]]:
        """The setting's values, and those among them that the stage's axes set."""
        plan = self.problem.plan
        if any(plan.inputs[axis].word for axis in plan.axes):
            return tuple(self.point.tolist()), plan.axes
        return self.values, [self.names.index(plan.inputs[axis].column) for axis in plan.axes]

    def form(self, *after: Block, leads: bool = False) -> Sheet:
        """Returns a panel with a field or a choice for each column."""
        cells = []
        for slot, name in enumerate(self.names):
            options = self._options(name, self.texts[slot])
            cells.append(Cell(slot, 1, name, False, None, "query", self.texts, slot, options))
        rows = list(zip(self.names, self.texts, strict=True))
        table = Table(["column", "your case"], rows, cells=cells)
        return Sheet("case", "Prediction", [table, *after], leads=leads)

    def entry_lists(self) -> Iterator[EntryList]:
        if len(self.names) <= MOST_ENTRIES:
            yield EntryList("query", list(map(self._entry, self.names, self.values)))

    def _entry(self, name: str, value: float | str) -> Entry:
        if isinstance(value, str):
            return Entry(name, value, words=self._options(name, value))
        inputs = self.problem.names
        stops = stops_among(self.problem.points[:, inputs.index(name)]) if name in inputs else ()
        return Entry(name, value, stops)

    def _options(self, name: str, text: str) -> list[str]:
        is_choice = name in self.problem.columns and not self.problem.plan.counts_words
        words = self.problem.data[name].words or () if is_choice else ()
        return list(dict.fromkeys([*words, text])) if 0 < len(words) <= MOST_OPTIONS else []

    @property
    def patch(self) -> dict[str, str]:
        return {"query": join_list(self.values)}


def _own_value(problem: Problem, name: str, value: float | str) -> float | str:
    words = problem.data[name].words
    if words is None:
        return _amount(problem.data[name], value)
    text = value if isinstance(value, str) else write_number(value)
    if alike := [word for word in words if word.casefold() == text.casefold()]:
        return text if text in alike else alike[0]
    inputs = [one for one in problem.plan.inputs if one.column == name]
    if isinstance(value, str) or len(inputs) > 1:
        return text
    if inputs[0].word:
        return {1.0: inputs[0].word, 0.0: _word_without_input(problem, name) or 0.0}.get(
            value, value
        )
    is_position = value in range(len(words)) and not any(word[0].isdigit() for word in words)
    return words[int(value)] if is_position else text


def _word_without_input(problem: Problem, name: str) -> str:
    """Returns the word that is 0 in every one of the column's inputs."""
    column, encoded = (
        problem.data[name],
        {one.word for one in problem.plan.inputs if one.column == name},
    )
    return next((word for word in map(column.text, column.distinct) if word not in encoded), "")


def _coordinate(problem: Problem, one: Input, value: float | str) -> float:
    if not isinstance(value, str):
        return value
    words = problem.data[one.column].words or ()
    return float(value == one.word) if one.word else words.index(value) if value in words else -1


def _amount(column: Column, value: float | str) -> float:
    typed = column.without_unit(value) if isinstance(value, str) else value
    if str(typed).endswith("%") and abs(column.distinct).max() > 1:
        raise Refusal(
            f"{excerpt(column.name)} does not hold shares of 1, so type {excerpt(str(typed))} as a "
            "plain number.",
            FORGET,
        )
    return number_in_case(typed, column.name)


def number_in_case(value: float | str, name: str) -> float:
    try:
        number = read_number(value) if isinstance(value, str) else value
    except Ambiguous as error:
        raise Refusal(f"{excerpt(name)} in the case to predict: {error}", FORGET) from None
    except ValueError:
        number = np.nan
    if not abs(number) <= LARGEST_COORDINATE:
        wrong = excerpt(str(value))
        raise Refusal(
            f"The case to predict needs a number for {excerpt(name)}, not {wrong}.", FORGET
        )
    return number


def middle_of(problem: Problem) -> list[float]:
    return [float(f"{mean:.3g}") for mean in mean_of(problem.points)]
