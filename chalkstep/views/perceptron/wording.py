"""How a run's weights are named and written, wherever they appear."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.perceptron import Line, PerceptronStep
from chalkstep.contract import Fact
from chalkstep.models.perceptron import Perceptron
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table, formula
from chalkstep.vocabulary.digits import Digits, digits_for
from chalkstep.vocabulary.sums import MOST_TERMS, all_terms, products, repeated, sum_of_products
from chalkstep.vocabulary.text import (
    count,
    factor,
    listed,
    monomial,
    num,
    subscript,
    vec,
    vec_factor,
)

from .rules import SCORE, notation_for
from .settings import PerceptronSettings


class Wording:
    def __init__(self, problem: Problem, settings: PerceptronSettings, is_drawn: bool) -> None:
        self.problem, self.settings, self.is_drawn = problem, settings, is_drawn
        self.learner = Perceptron(problem.examples, settings)
        self.notation = notation_for(settings, self.learner.is_binary)
        # Whether every weight is written out, so that a student can work with them.
        self.is_brief = len(self.learner.powers) <= MOST_TERMS

    @cached_property
    def features(self) -> list[str]:
        return [monomial(row, self.problem.names) for row in self.learner.powers]

    @cached_property
    def _weight_names(self) -> tuple[list[str], list[str]]:
        w, b = self.notation.text("$w"), self.notation.text("$b")
        numbered = [w + subscript(n) for n, _ in enumerate(self.features, 1)]
        return numbered, [b] if self.settings.intercept else []

    def weight_facts(self, line: Line) -> tuple[Fact, Fact]:
        """Returns w and b. A question does not ask for the bias of a model that has none."""
        return Fact(line.w, self._weight_names[0]), Fact(line.b, self._weight_names[1])

    def as_vector(self, line: Line) -> Array:
        """Returns the weights with any bias last. Several classes have a row each."""
        return (
            np.concatenate([line.w, line.b[..., None]], -1) if self.settings.intercept else line.w
        )

    def digits(self, line: Line) -> Digits:
        return digits_for(line.w, float(line.b), self.learner.X)

    def equations(self, line: Line, more_digits: int = 0) -> str:
        """Returns "w = (3, 2), b = −4"."""
        full, spelt = Digits(more_digits), self.notation.text
        bias = f", {spelt('$b')} = {full(num(float(line.b)))}" if self.settings.intercept else ""
        return f"{spelt('$w')} = {full(vec(line.w, MOST_TERMS))}{bias}"

    def score(self, line: Line, x: Array, score: float, point: int = 0, lead: str = "") -> Formula:
        if self.settings.intercept:
            terms = sum_of_products(line.w, x, float(line.b), point)
        else:
            terms = products(line.w, x, point=point)
        return self.notation.worked(SCORE, num(score), lead, terms=terms)

    def weights(self, step: PerceptronStep) -> list[Block]:
        """Returns the working that shows where the weights stand."""
        if not self.learner.is_binary:
            return [self.class_table(step.line), *self.answer_note(step)]
        line, full = step.line, self.digits(step.line)
        which = "weights" if self.settings.variant == "plain" else "latest weights"
        template, values = rf"\text{{{which} }} $w = @", [full(brief(line.w))]
        if self.settings.intercept:
            template += r", \quad \text{bias term } $b = @"
            values.append(full(num(float(line.b))))
        side = "0 or more" if self.learner.zero == "positive" else "above 0"
        plus = self.problem.tags[self.problem.plus]
        rule = f"A point whose score {self.notation.text('$score')} is {side} is predicted {plus}."
        if self.problem.plan.standardise:
            rule += " The features are standardised."
        stated = self.notation.formula(template, *values)
        return [stated, self._by_feature(line, full), Note(rule), *self.answer_note(step)]

    def _by_feature(self, line: Line, full: Digits) -> Block:
        names = self.features
        if not self.is_brief:
            head = ["feature", self.notation.text("$w")]
            return all_terms(len(names), head, lambda n: [names[n], num(line.w[n])], "weights")
        if self.settings.variant != "plain" or not line.w.any():
            return Note(f"The features are {listed(names)}.")
        terms = repeated(r"@ \cdot @", len(names))
        values = [one for w, x in zip(line.w, names, strict=True) for one in (full(factor(w)), x)]
        if self.settings.intercept:
            terms += " + @"
            values.append(full(factor(float(line.b))))
        return formula(rf"\text{{decision boundary: }} {terms} = 0", *values)

    def answer_note(self, step: PerceptronStep) -> list[Block]:
        """Says what a variant answers with, which is not the line that is being updated."""
        if self.settings.variant == "plain":
            return []
        is_pocket = self.settings.variant == "pocket"
        what = "The pocket algorithm keeps" if is_pocket else "The averaged perceptron has"
        weights = "weights"
        if self.learner.is_binary:
            weights = self.equations(step.model, self.digits(step.model).more)
        errors = count(self.learner.training_errors(step.model), "training error")
        notes: list[Block] = [Note(f"{what} {weights}, with {errors}.")]
        if self.is_drawn:
            notes.append(Note("The shading shows that answer.", screen_only=True))
        return notes

    def class_table(self, line: Line, x: Array | None = None, lit: Sequence[int] = ()) -> Table:
        spelt = self.notation.text
        columns = {"class": self.problem.tags, spelt("$w"): tuple(map(brief, line.w))}
        if self.settings.intercept:
            columns[spelt("$b")] = tuple(map(num, line.b))
        if x is not None:
            columns[spelt("s = $score")] = tuple(map(num, line.scores(x)))
        return Table(list(columns), list(zip(*columns.values(), strict=True)), lit)


def brief(values: Iterable[float]) -> str:
    return vec_factor(values, MOST_TERMS)
