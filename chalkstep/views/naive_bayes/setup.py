"""What a run is given: the examples, their split, and the case to classify."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.naive_bayes import Message, Model
from chalkstep.algorithms.preparation.tokens import tokens_of
from chalkstep.inputs.dataset import excerpt
from chalkstep.preparing.case import Case
from chalkstep.preparing.problem import Problem
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.text import num

from .data_kind import kind_of
from .splitting import parts_of, refilled
from .zero_one import counted_inputs


class Setup:
    """`parts` are the training rows and then, with a split, the validation and test rows."""

    def __init__(self, problem: Problem, settings: Settings, is_text: bool) -> None:
        # The axes of a plane are amounts, whatever values they hold.
        is_on_a_plane = kind_of(problem.data, settings) == "plane"
        counted = [] if is_on_a_plane else counted_inputs(problem, settings)
        self.coded = [j for j, is_counted in enumerate(counted) if is_counted]
        self.parts = parts_of(problem, settings, bool(self.coded))
        self.problem, self.settings, self.is_text = refilled(problem, self.parts), settings, is_text
        self.noun = "message" if is_text else "example"
        self.is_split = len(self.parts) > 1
        self.examples = [(self.cases(self.problem.X[part]), problem.y[part]) for part in self.parts]
        self.case: Sequence[Any] = (
            self._tokens(self.message) if is_text else self.query.point.tolist()
        )

    def steps(self) -> Steps:
        yield from self.training()
        if self.is_split:
            yield from self._choosing()
        return (yield from naive_bayes.classify(self.model, self.case))

    @cached_property
    def model(self) -> Model:
        """The finished model, which classifies the case."""
        model: Model = final_model(self._choosing()) if self.is_split else self._trained
        return model

    @cached_property
    def _trained(self) -> Model:
        model: Model = final_model(self.training())
        return model

    def _choosing(self) -> Steps:
        return naive_bayes.choose_smoothing(self._trained, *self.examples[1:])

    def training(self) -> Steps:
        (cases, y), classes = self.examples[0], len(self.problem.classes)
        if self.is_text:
            return naive_bayes.read(cases, y, classes, smoothing=self.settings["smoothing"])
        smoothing, divisor = self.settings["smoothing"], self.settings["divisor"]
        return naive_bayes.train(
            cases, y, classes, self.coded, smoothing=smoothing, divisor=divisor
        )

    def cases(self, X: Array) -> Any:
        """Rows as the model takes them. A message comes as its text, or as its code in the data."""
        if not self.is_text:
            return X
        cells = X[:, 0].tolist()
        return [self._tokens(cell if isinstance(cell, str) else self.text(cell)) for cell in cells]

    def text(self, code: float) -> str:
        return (self.problem.words[0] or ())[int(code)]

    @cached_property
    def message(self) -> str:
        """The one that was typed, or picked from the data, or else the first held out."""
        picked = [code for code in self.settings["query"][:1] if code in self.problem.X]
        code = picked[0] if picked else self.problem.X[self.parts[-1][0], 0]
        return str(self.settings["message"].strip() or self.text(code))

    @cached_property
    def case_labels(self) -> list[str]:
        """Each word or value of the case, as the page names it."""
        if self.is_text:
            return self.case_values
        names = map(short, self.problem.names)
        return [f"{name} = {value}" for name, value in zip(names, self.case_values, strict=True)]

    @cached_property
    def case_values(self) -> list[str]:
        own = self.query.values if self.coded and not self.is_text else self.case
        return [short(one) if isinstance(one, str) else num(one) for one in own]

    def category(self, column: int, code: int) -> str:
        words = self.problem.words[column]
        return str(code) if words is None else words[code]

    @property
    def subject(self) -> str:
        if self.is_text:
            return excerpt(self.message, 48)
        return f"({', '.join(self.case_values[:5])}{', …' * (len(self.case) > 5)})"

    def _tokens(self, message: str) -> Message:
        return tokens_of(message, clues=self.settings["clues"])

    @cached_property
    def query(self) -> Case:
        """The one that was given, or else the first held out, or else a typical one."""
        if query := self.settings["query"]:
            return Case.read(self.problem, query)
        if self.coded:
            return Case.at(self.problem, self.problem.X[self.parts[-1][0]])
        return Case.typical(self.problem)

    def places(self, part: Array) -> Array:
        """Where the rows of a part stand on the stage."""
        return np.asarray(self.problem.train[part])


def short(text: str, length: int = 20) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
