"""Entropy, Gini impurity and cross-entropy, term by term."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import Numbers, declare
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.core.typed import join_list
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.probability.entropy import (
    Costed,
    Measure,
    Measures,
    Totalled,
    measure_uncertainty,
)
from chalkstep.algorithms.probability.weights import Normalised, Weighed, normalise, sums_to_one
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.controls import Control
from chalkstep.settings.entries import EntryList
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import PALE, SOLID, Box, Mark, Text
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import as_shown, num

from . import weights
from .bars import Bars, segment
from .topic import Topic

P = declare("p", Numbers, (0.5, 0.25, 0.125, 0.125))
Q = declare("q", Numbers, ())
TERMS: dict[Measure, str] = {
    "entropy": "−p log₂ p",
    "gini": "p (1 − p)",
    "cross_entropy": "−p log₂ q",
}
HEIGHTS = {"entropy": "−log₂ p", "gini": "1 − p", "cross_entropy": "−log₂ q"}
SYMBOLS = {"entropy": "H(p)", "gini": "G(p)", "cross_entropy": "H(p, q)"}


class Uncertainty(Topic):
    name = "entropy"
    title = "Entropy and Gini"
    declared = (P, Q)
    controls: ClassVar = {
        P.name: Control("True distribution p", "Two to six weights, typed or dragged.", main=True),
        Q.name: Control(
            "Model q", "A weight for each outcome. Left empty, all are equal.", main=True
        ),
    }
    code = (normalise, measure_uncertainty)
    last: Totalled

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        p = weights.numbers_of(settings, P, weights.FEWEST_OUTCOMES, weights.MOST_OUTCOMES)
        q = np.array(settings[Q.name] or [1 / len(p)] * len(p))
        if len(q) != len(p):
            raise Refusal(
                f"p has {len(p)} outcomes and q has {len(q):,}. They need the same outcomes.",
                Offer("Make q uniform", {Q.name: ""}),
            )
        self.weights = {P.name: p, Q.name: q}
        for name, values in self.weights.items():
            weights.check_weights(values, name)
        self.names = list("ABCDEF"[: len(p)])
        self.bars = Bars.for_weights(self.names, max(p.max(), q.max()))

    @staticmethod
    def exercise(random: Random) -> str:
        return f"p={weights.dealt(random, 8, 4)}&q={join_list(random.sample(P.default, 4))}"

    def steps(self) -> Steps:
        return measure_uncertainty(*self.weights.values())

    def stage(self) -> Board:
        return self.bars.board(self.title, "Solid: the truth p. Pale: the model q.", ["p", "q"])

    def panels(self) -> Iterator[Panel]:
        yield Board("areas", "The terms as areas", ((-0.02, 1.02), (-0.22, 1.22)))

    def frame(self, number: int, step: Step[Any]) -> Frame:
        if isinstance(step, Weighed | Normalised):
            return self._weighed(step)
        assert isinstance(step, Costed | Totalled)
        known = step.model
        frame = self._costed(step) if isinstance(step, Costed) else self._totalled(step)
        marks = [self.bars.spotlight(step.outcome)] if isinstance(step, Costed) else []
        return replace(
            frame,
            working=[*frame.working, *[self._table(step)] * (number < self.trace.count - 1)],
            marks=[*marks, *self._picture({P.name: known.p, Q.name: known.q})],
            over={"areas": list(self._areas(step))},
        )

    def _weighed(self, step: Weighed | Normalised) -> Frame:
        table = Table(["", *self.names], [[step.name, *map(num, step.model)]])
        p = self.weights[P.name]
        shares = {P.name: p / p.sum()} if step.name == Q.name else {}
        if sums_to_one(step.model):
            shares[step.name] = step.model
        marks = list(self._picture(shares))
        over = {"areas": [Text((0.5, 0.5), "Each term will be a rectangle.", style="guide")]}
        if isinstance(step, Normalised):
            return Frame(
                weights.normalising_sentence(step, f"The weights of {step.name}"),
                [weights.normalising_formula(step), table],
                marks,
                over,
                questions=[weights.normalising_question(step)],
            )
        role = "how often each outcome happens" if step.name == P.name else "what a model expects"
        total = weights.added(r"\text{sum}", step.model, step.total)
        return Frame(f"{step.name} says {role}. It must sum to 1.", [total, table], marks, over)

    def _costed(self, step: Costed) -> Frame:
        known, i, name = step.model, step.outcome, self.names[step.outcome]
        p, q, cost = num(known.p[i]), num(known.q[i]), num(step.costs[i])
        term = known.terms[step.measure][-1]
        by_model = step.measure == "cross_entropy"
        bits = f"{cost} bit{'s' * (cost != '1')}"
        if not known.p[i]:
            zero = formula(r"p = 0 \text{, so the term is } 0")
            return Frame(f"{name} never happens, so it adds nothing.", [zero])
        if step.measure == "gini":
            sentence = (
                f"{name} is drawn with chance {p}, and a second draw differs with chance {cost}."
            )
            arithmetic = formula(r"@ \cdot (1 - @) = @", p, p, num(term))
        else:
            lead = f"The model gives {name} {q}" if by_model else f"{name} has chance {p}"
            sentence = f"{lead}, so seeing it is {bits} of surprise. Multiply that by p = {p}."
            template = r"-@ \cdot \log_2 @ = @ \cdot @ = @"
            arithmetic = formula(template, p, q if by_model else p, p, cost, num(term))
        if math.isinf(term):
            return Frame(
                f"The model rules {name} out, yet it happens: infinite surprise.", [arithmetic]
            )
        prompt = f"{name} has p = {p} and q = {q}. What is its term {TERMS[step.measure]}?"
        weight, chance = as_shown([known.p[i], (known.q if by_model else known.p)[i]])
        worked = weight * (1 - weight if step.measure == "gini" else -math.log2(chance))
        question = Quantity(prompt, ["term"], [term], [worked])
        return Frame(sentence, [arithmetic], questions=[question])

    def _totalled(self, step: Totalled) -> Frame:
        known, total = step.model, step.model.totals[step.measure]
        if step.measure == "entropy":
            sentence = (
                f"The entropy, the mean surprise in bits, is {num(total)}. With {len(known.p)} "
                f"equal chances it would reach its most, {num(math.log2(len(known.p)))}."
            )
        elif step.measure == "gini":
            sentence = f"The Gini impurity, the chance that two draws differ, is {num(total)}."
        else:
            return _compared(known)
        return Frame(sentence, [_sum(known, step.measure)])

    def _table(self, step: Costed | Totalled) -> Block:
        known = step.model
        terms = [*map(num, known.terms[step.measure])]
        rows = [["p", *map(num, known.p)]]
        rows += [["q", *map(num, known.q)]] * (step.measure == "cross_entropy")
        rows.append([TERMS[step.measure], *terms, *[""] * (len(known.p) - len(terms))])
        lit = [Cell(len(rows) - 1, len(terms), lit=True)] * isinstance(step, Costed)
        return Table(["", *self.names], rows, cells=lit)

    def _picture(self, shares: Mapping[str, Array]) -> Iterator[Mark]:
        """A bar appears once its weights are probabilities."""
        for line, (name, at, depth) in enumerate([(P.name, -0.2, SOLID), (Q.name, 0.2, PALE)]):
            if name in shares:
                yield from self.bars.bars(shares[name], at - 0.18, at + 0.18, depth)
                yield from self.bars.captions([num(round(s, 4)) for s in shares[name]], line)
            yield from self.bars.handles(name, self.weights[name], at, name)

    def _areas(self, step: Costed | Totalled) -> Iterator[Mark]:
        """A rectangle for each term, as wide as p and as high as the outcome's cost."""
        p, costs = step.model.p, step.costs
        tallest = max([1.0, *costs[(p > 0) & np.isfinite(costs)]])
        edges = np.append(0, np.cumsum(p))
        yield segment((0, 0), (1, 0), "guide")
        legend = f"width p, height {HEIGHTS[step.measure]}, total area {SYMBOLS[step.measure]}"
        yield Text((0.5, -0.13), legend, style="guide")
        for i in np.flatnonzero(p[: len(step.model.terms[step.measure])]).tolist():
            height = min(costs[i] / tallest, 1.05)
            yield Box((edges[i], edges[i + 1], 0, height), i, 2)
            if p[i] > 0.02 * (len(cost := num(costs[i])) + 1):
                yield Text((edges[i] + p[i] / 2, height + 0.09), cost)

    def notes(self) -> Iterator[Block]:
        for name, values in self.weights.items():
            yield from weights.normalising_note(values, f"The weights of {name}")

    def entry_lists(self) -> Iterator[EntryList]:
        # A q that is left empty has as many outcomes as p already.
        given = {name: one for name, one in self.weights.items() if self.settings[name]}
        for name, values in self.weights.items():
            labels, lists = [f"{name}({one})" for one in self.names], given | {name: values}
            yield weights.outcomes_list(name, labels, self.bars.stops, lists, self.bars.height(0.1))

    def outcome(self) -> str:
        entropy, gini, cross = map(num, self.last.model.totals.values())
        return f"Entropy {entropy}, Gini {gini}, cross-entropy {cross}."

    def figures(self) -> dict[str, Any]:
        known = self.last.model
        totals = [*known.totals.items(), ("kl_divergence", divergence(known))]
        finite = {name: total if math.isfinite(total) else None for name, total in totals}
        return {"p": known.p.tolist(), "q": known.q.tolist(), **finite}


def _compared(known: Measures) -> Frame:
    entropy, cross, excess = (
        known.totals["entropy"],
        known.totals["cross_entropy"],
        divergence(known),
    )
    sentence = (
        f"The entropy of p, its mean surprise in bits, is {num(entropy)}. A model that expects q "
        f"has the cross-entropy {num(cross)}. The extra {num(excess)} is the KL divergence."
    )
    gap = formula(r"\text{KL} = @ - @ = @", num(cross), num(entropy), num(excess))
    return Frame(sentence, [*(_sum(known, measure) for measure in TERMS), gap])


def _sum(known: Measures, measure: Measure) -> Formula:
    terms, total = known.terms[measure], known.totals[measure]
    template = f"{SYMBOLS[measure]} = {repeated('@', len(terms))} = @"
    return formula(template, *map(num, terms), num(total))


def divergence(known: Measures) -> float:
    excess = known.totals["cross_entropy"] - known.totals["entropy"]
    return excess if excess > ROUNDING_ERROR else 0.0
