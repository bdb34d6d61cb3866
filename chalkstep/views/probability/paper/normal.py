"""An interval under a normal density, on paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.numerics.special import normal_below
from chalkstep.algorithms.probability.normal import Accumulated
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import fixed, in_full, num

from ..normal import NormalInterval
from .topic import TopicPaper, extreme

TABULATED = np.arange(1, 11) / 4


class NormalPaper(TopicPaper[NormalInterval]):
    def statement(self) -> Iterator[Block]:
        a, b = map(in_full, self.known.ends)
        yield Note(
            f"X is normal, with mean μ = {in_full(self.topic.mean)} and standard deviation "
            f"σ = {in_full(self.topic.sd)}. Find the probability that it lies between a = {a} and "
            f"b = {b}. Φ(z) is the area to the left of z under the standard normal density."
        )
        yield formula(
            r"z = \frac{x - \mu}{\sigma}, \quad P(X \le x) = \Phi(z), \quad \Phi(-z) = 1 - \Phi(z)"
        )
        if np.isin(np.abs(self.known.z).round(9), [0, *TABULATED]).all():
            areas = (fixed(normal_below(z), 4) for z in TABULATED)
            yield Table(["z", *map(num, TABULATED)], [["Φ(z)", *areas]])
        else:
            yield Note("Take Φ from a table or a calculator.")

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Accumulated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Accumulated)
        known, end = step.model, step.end
        x, z, below = in_full(known.ends[end]), num(known.z[end]), num(known.below[end])
        return {"end": "ab"[end], "x": x, "z": z, "Φ(z)": below}

    def questions(self) -> Sequence[Question]:
        known = self.known
        return [
            Quantity("Find the z-score of each end.", ["z at a", "z at b"], known.z),
            Quantity("Find the area to the left of each.", ["P(X ≤ a)", "P(X ≤ b)"], known.below),
            Quantity("Find the area between them.", ["P(a ≤ X ≤ b)"], [known.probability]),
        ]

    def flaw(self) -> str | None:
        if not all(self.known.z):
            return "One end is the mean, which leaves nothing to look up."
        return extreme("The interval's probability", self.known.probability)
