"""Softmax on paper."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.probability.scores import Shared
from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import in_full

from ..topic_paper import TopicPaper, extreme
from .rules import NOTATION, SHARE, TOTAL, WEIGHT
from .settings import SoftmaxSettings
from .view import SoftmaxView


class SoftmaxPaper(TopicPaper[SoftmaxView, SoftmaxSettings]):
    tabulated = (Shared,)

    def statement(self) -> Iterator[Block]:
        yield Note(
            "A model gives each class a score z. Turn the scores into probabilities by softmax, "
            "first taking the highest score off them all."
        )
        yield NOTATION.formula(rf"{WEIGHT}, \quad {TOTAL}, \quad {SHARE}")
        yield Table(["class", *self.view.names], [["z", *map(in_full, self.view.z)]])

    def columns(self) -> Mapping[str, str]:
        return {
            "name": "class",
            "its_z": "z",
            "its_lowered": "z − max z",
            "its_weight": "w",
            "its_p": "p",
        }

    def questions(self) -> Sequence[Question]:
        return [
            ask("Find each class's weight.", self.facts["powers"]),
            ask("Find the sum of the weights.", self.facts["total"]),
            ask("Find each class's probability.", self.facts["p"]),
        ]

    def flaw(self) -> str | None:
        if not np.ptp(self.known.z):
            return "Every score is the same."
        return extreme("The highest probability", max(self.known.p))
