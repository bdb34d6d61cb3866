"""One case to predict, and the pieces of working that several models share."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.examples import MADE_UP
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.sums import gathered_products, sum_of_products
from chalkstep.vocabulary.text import num

from .fitted import Fitted

MOST_LINES = 9


class Case:
    """`point` is in the data's units. `x` is the same point as the model takes it, and the
    classes' `tags` are in the model's order."""

    def __init__(self, fitted: Fitted, point: Array, problem: Problem) -> None:
        self.fitted, self.point, self.problem = fitted, point, problem
        self.x = np.asarray(fitted.encoding(point[None])[0])
        self.tags = [problem.tags[c] for c in fitted.seen] if fitted.classes else []

    def point_name(self, row: int) -> str:
        return "a copy" if row == MADE_UP else self.problem.point(row, "")

    def by_class(self, columns: dict[str, Array]) -> Table:
        """Returns a row for each class, with these columns and any probability."""
        if self.fitted.gives_probabilities:
            shares = self.fitted.confidences(self.point[None])[0, self.fitted.seen]
            columns = columns | {"probability": shares}
        rows = zip(self.tags, *(map(num, column) for column in columns.values()), strict=True)
        answer = self.fitted.seen == self.fitted.predict(self.point[None])[0]
        bars = columns.get("probability", np.zeros(0)).tolist()
        return Table(["class", *columns], list(rows), np.flatnonzero(answer).tolist(), bars)

    def linear(self, W: Array, b: Array, x: Array) -> Iterator[Block]:
        """Works out the score that wins, term by term, and what follows from it."""
        scores = zero_if_tiny(W @ x + b, abs(W) @ abs(x) + abs(b))
        best = int(scores.argmax())
        template, values = sum_of_products(W[best], x, b[best])
        name = "z" if self.tags else r"\hat{y}"
        yield formula(rf"{name} = w \cdot x + b = {template} = @", *values, num(scores[best]))
        yield from gathered_products(W[best], x)
        if len(scores) > 1:
            yield self.by_class({"z": scores})
        elif self.fitted.gives_probabilities:
            z = scores[0]
            yield formula(r"P(@) = \sigma(@) = @", self.tags[1], num(z), num(sigmoid(scores)[0]))
        elif self.tags:
            yield Note(f"A score above 0 means {self.tags[1]}.")
