"""Entropy, Gini impurity and cross-entropy on paper."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.probability.entropy import Costed, Totalled
from chalkstep.algorithms.probability.weights import Normalised, sums_to_one
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import in_full, num

from ..entropy import SYMBOLS, TERMS, Uncertainty, divergence
from .topic import TopicPaper


class EntropyPaper(TopicPaper[Uncertainty]):
    def statement(self) -> Iterator[Block]:
        given = {name: one for name, one in self.topic.weights.items() if self.settings[name]}
        model = "a model expects q" if "q" in given else "a model's q gives each the same chance"
        yield Note(
            f"Outcomes follow the distribution p, and {model}. Find the entropy H(p), the Gini "
            "impurity G(p), the cross-entropy H(p, q) and the KL divergence. Logarithms are to "
            "base 2, and a term with p = 0 is 0."
        )
        yield formula(r"H(p) = -\sum_{i} p_i \log_2 p_i, \quad G(p) = \sum_{i} p_i (1 - p_i)")
        yield formula(r"H(p, q) = -\sum_{i} p_i \log_2 q_i, \quad \text{KL} = H(p, q) - H(p)")
        rows = [[name, *map(in_full, weights)] for name, weights in given.items()]
        yield Table(["", *self.topic.names], rows)
        for name, weights in given.items():
            if not sums_to_one(weights):
                yield Note(f"The row for {name} holds weights: first divide each by their sum.")

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Totalled)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Totalled)
        known, measure = step.model, step.measure
        terms = zip(self.topic.names, map(num, known.terms[measure]), strict=True)
        total = f"{SYMBOLS[measure]} = {num(known.totals[measure])}"
        return {"term": TERMS[measure], **dict(terms), "sum": total}

    def in_full(self) -> Sequence[Recorded]:
        """Any normalising, each measure's term for the first outcome that happens, and the sums."""
        *steps, last = self.run.trace.kept
        first = np.flatnonzero(self.known.p)[0]

        def is_shown(step: Step[Any]) -> bool:
            return (
                step.outcome == first if isinstance(step, Costed) else isinstance(step, Normalised)
            )

        return [*(kept for kept in steps if is_shown(kept.step)), last]

    def answer(self) -> Iterator[Block]:
        yield Note(f"The KL divergence is {num(divergence(self.known))}.")

    def questions(self) -> Sequence[Question]:
        totals = self.known.totals
        return [
            Quantity("Find the entropy, in bits.", ["H(p)"], [totals["entropy"]]),
            Quantity("Find the Gini impurity.", ["G(p)"], [totals["gini"]]),
            Quantity("Find the cross-entropy, in bits.", ["H(p, q)"], [totals["cross_entropy"]]),
            Quantity("Find the KL divergence, in bits.", ["KL"], [divergence(self.known)]),
        ]

    def flaw(self) -> str | None:
        if not self.known.totals["entropy"]:
            return "Only one outcome ever happens."
        if math.isinf(self.known.totals["cross_entropy"]):
            return "q rules out an outcome that happens, so the cross-entropy is infinite."
        if divergence(self.known) < 0.02:
            return "p and q are the same, or nearly."
        return None
