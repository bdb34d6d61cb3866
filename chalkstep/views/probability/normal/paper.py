"""An interval under a normal density, on paper."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.numerics.special import normal_below
from chalkstep.algorithms.probability.normal import Accumulated
from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import fixed, in_full, num

from ..topic_paper import TopicPaper, extreme
from .rules import AREA_BELOW, NOTATION, Z_SCORE
from .settings import NormalSettings
from .view import NormalView

Z_IN_TABLE = np.arange(1, 11) / 4


class NormalPaper(TopicPaper[NormalView, NormalSettings]):
    tabulated = (Accumulated,)

    def statement(self) -> Iterator[Block]:
        a, b = map(in_full, self.known.ends)
        yield Note(
            f"X is normal, with mean μ = {in_full(self.settings.mean)} and standard deviation "
            f"σ = {in_full(self.settings.sd)}. Find the probability that it lies between "
            f"a = {a} and b = {b}. Φ(z) is the area to the left of z under the standard normal "
            "density."
        )
        yield NOTATION.formula(rf"{Z_SCORE}, \quad {AREA_BELOW}, \quad \Phi(-z) = 1 - \Phi(z)")
        if np.isin(np.abs(self.known.z).round(9), [0, *Z_IN_TABLE]).all():
            areas = (fixed(normal_below(z), 4) for z in Z_IN_TABLE)
            yield Table(["z", *map(num, Z_IN_TABLE)], [["Φ(z)", *areas]])
        else:
            yield Note("Take Φ from a table or a calculator.")

    def columns(self) -> Mapping[str, str]:
        return {"letter": "end", "x": "x", "its_z": "z", "its_area": "Φ(z)"}

    def questions(self) -> Sequence[Question]:
        between = self.facts["probability"]._replace(names=["P(a ≤ X ≤ b)"])
        return [
            ask("Find the z-score of each end.", self.facts["z"]),
            ask("Find the area to the left of each.", self.facts["below"]),
            ask("Find the area between them.", between),
        ]

    def flaw(self) -> str | None:
        if not all(self.known.z):
            return "One end is the mean, which leaves nothing to look up."
        return extreme("The interval's probability", self.known.probability)
