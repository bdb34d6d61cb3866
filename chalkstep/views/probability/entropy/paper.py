"""Entropy, Gini impurity and cross-entropy on paper."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.probability.entropy import (
    Costed,
    Totalled,
)
from chalkstep.algorithms.probability.weights import Normalised, sums_to_one
from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import (
    in_full,
    num,
)

from ..topic_paper import TopicPaper
from .rules import CROSS_ENTROPY, DIVERGENCE, ENTROPY, GINI, NOTATION
from .settings import EntropySettings
from .view import EntropyView


class EntropyPaper(TopicPaper[EntropyView, EntropySettings]):
    tabulated = (Totalled,)

    def statement(self) -> Iterator[Block]:
        given = self.view.given
        model = "a model expects q" if "q" in given else "a model's q gives each the same chance"
        yield Note(
            f"Outcomes follow the distribution p, and {model}. Find the entropy H(p), the Gini "
            "impurity G(p), the cross-entropy H(p, q) and the KL divergence. Logarithms are to "
            "base 2, and a term with p = 0 is 0."
        )
        yield NOTATION.formula(rf"{ENTROPY}, \quad {GINI}")
        yield NOTATION.formula(rf"{CROSS_ENTROPY}, \quad {DIVERGENCE}")
        rows = [[name, *map(in_full, weights)] for name, weights in given.items()]
        yield Table(["", *self.view.names], rows)
        for name, weights in given.items():
            if not sums_to_one(weights):
                yield Note(f"The row for {name} holds weights: first divide each by their sum.")

    def columns(self) -> Mapping[str, str]:
        return {"form": "term", **{name: name for name in self.view.names}, "sum": "sum"}

    def in_full(self) -> Sequence[Recorded]:
        """Returns any normalising, each term of the first outcome that happens, and the sums."""
        *steps, last = self.run.trace.kept
        first = np.flatnonzero(self.known.p)[0]

        def is_shown(step: Step[Any]) -> bool:
            return (
                step.outcome == first if isinstance(step, Costed) else isinstance(step, Normalised)
            )

        return [*(kept for kept in steps if is_shown(kept.step)), last]

    def answer(self) -> Iterator[Block]:
        yield Note(f"The KL divergence is {num(self.known.divergence)}.")

    def questions(self) -> Sequence[Question]:
        return [
            ask("Find the entropy, in bits.", self.facts["entropy"]),
            ask("Find the Gini impurity.", self.facts["gini"]),
            ask("Find the cross-entropy, in bits.", self.facts["cross_entropy"]),
            ask("Find the KL divergence, in bits.", self.facts["divergence"]),
        ]

    def flaw(self) -> str | None:
        if not self.known.totals["entropy"]:
            return "Only one outcome ever happens."
        if math.isinf(self.known.totals["cross_entropy"]):
            return "q rules out an outcome that happens, so the cross-entropy is infinite."
        if self.known.divergence < 0.02:
            return "p and q are the same, or nearly."
        return None
