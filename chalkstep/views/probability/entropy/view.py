"""Tells the steps that work out entropy, Gini impurity and cross-entropy."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.probability.entropy import (
    Costed,
    Measure,
    Measures,
    Totalled,
    measure_uncertainty,
)
from chalkstep.algorithms.probability.weights import Normalised, Weighed, sums_to_one
from chalkstep.contract import Fact, Facts, Moment, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import EntryList
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import (
    Text,
)
from chalkstep.vocabulary.notation import filled_in
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import (
    as_shown,
    num,
)

from .. import weights
from ..bars import Bars
from ..topic import TopicView
from .picture import areas, distributions
from .rules import DIVERGENCE, NOTATION, SYMBOLS, TERMS
from .settings import EntropySettings

WAITING = Text((0.5, 0.5), "Each term will be a rectangle.", style="guide")


class EntropyView(TopicView[EntropySettings]):
    notation = NOTATION
    last: Totalled

    def __init__(self, problem: Problem, settings: EntropySettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        p = weights.numbers_of(settings, "p")
        q = np.array(settings.q or [1 / len(p)] * len(p))
        if len(q) != len(p):
            raise Refusal(
                f"p has {len(p)} outcomes and q has {len(q):,}. They need the same outcomes.",
                Offer("Make q uniform", {"q": ""}),
            )
        self.weights = {"p": p, "q": q}
        # A q that is left empty is uniform, and follows p when that gains or loses an outcome.
        self.given = self.weights if settings.q else {"p": p}
        for name, values in self.weights.items():
            weights.check_weights(values, name)
        self.names = list("ABCDEF"[: len(p)])
        self.bars = Bars.for_weights(self.names, max(p.max(), q.max()))

    def steps(self) -> Steps:
        return measure_uncertainty(*self.weights.values())

    def facts(self, step: Step[Any]) -> Facts:
        if isinstance(step, Weighed | Normalised):
            return weights.facts_of(step)
        known = step.model
        # A measure is given as its terms so far, until it has a total.
        totals = {name: Fact(total, [SYMBOLS[name]]) for name, total in known.totals.items()}
        found = facts_from(p=known.p, q=known.q, **(known.terms | totals))
        if isinstance(step, Costed):
            found |= facts_from(outcome=step.outcome + 1, costs=step.costs)
            found |= unexported(term=Fact(known.terms[step.measure][-1], ["term"]))
        elif isinstance(step, Totalled):
            terms = dict(zip(self.names, known.terms[step.measure], strict=True))
            total = f"{SYMBOLS[step.measure]} = {found[step.measure].text}"
            found |= facts_from(costs=step.costs)
            found |= unexported(form=TERMS[step.measure], sum=total, **terms)
        if "cross_entropy" in totals:
            found |= unexported(divergence=Fact(known.divergence, ["KL"]))
        return found

    @tells
    def weighed(self, step: Weighed) -> Frame:
        role = "how often each outcome happens" if step.name == "p" else "what a model expects"
        total = weights.added(r"\text{sum}", step.model, step.total)
        return Frame(f"{step.name} says {role}. It must sum to 1.", [total, self._row(step)])

    @tells
    def normalised(self, step: Normalised) -> Frame:
        return Frame(
            weights.normalising_sentence(step, f"The weights of {step.name}"),
            [weights.normalising_formula(step), self._row(step)],
            questions=[weights.normalising_question(step)],
        )

    def _row(self, step: Weighed | Normalised) -> Table:
        return Table(["", *self.names], [[step.name, *map(num, step.model)]])

    @tells
    def costed(self, step: Costed) -> Frame:
        frame, lit = self._term(step), self.bars.spotlight(step.outcome)
        return replace(frame, working=[*frame.working, self._table(step)], marks=[lit])

    def _term(self, step: Costed) -> Frame:
        known, i, name = step.model, step.outcome, self.names[step.outcome]
        p, q, cost = num(known.p[i]), num(known.q[i]), num(step.costs[i])
        term = self.facts(step)["term"]
        by_model = step.measure == "cross_entropy"
        bits = "1 bit" if cost == "1" else f"{cost} bits"
        if not known.p[i]:
            zero = formula(r"p = 0 \text{, so the term is } 0")
            return Frame(f"{name} never happens, so it adds nothing.", [zero])
        if step.measure == "gini":
            sentence = (
                f"{name} is drawn with chance {p}, and a second draw differs with chance {cost}."
            )
            arithmetic = formula(r"@ \cdot (1 - @) = @", p, p, term.text)
        else:
            lead = f"The model gives {name} {q}" if by_model else f"{name} has chance {p}"
            sentence = f"{lead}, so seeing it is {bits} of surprise. Multiply that by p = {p}."
            template = r"-@ \cdot \log_2 @ = @ \cdot @ = @"
            arithmetic = formula(template, p, q if by_model else p, p, cost, term.text)
        if math.isinf(term.value):
            return Frame(
                f"The model rules {name} out, yet it happens: infinite surprise.", [arithmetic]
            )
        prompt = f"{name} has p = {p} and q = {q}. What is its term {TERMS[step.measure]}?"
        weight, chance = as_shown([known.p[i], (known.q if by_model else known.p)[i]])
        worked = weight * (1 - weight if step.measure == "gini" else -math.log2(chance))
        question = ask(prompt, term, worked=[worked])
        return Frame(sentence, [arithmetic], questions=[question])

    @tells
    def totalled(self, step: Totalled) -> Frame:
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
        return Frame(sentence, [_sum(known, step.measure), self._table(step)])

    def _table(self, step: Costed | Totalled) -> Table:
        known = step.model
        terms = [*map(num, known.terms[step.measure])]
        rows = [["p", *map(num, known.p)]]
        if step.measure == "cross_entropy":
            rows.append(["q", *map(num, known.q)])
        rows.append([TERMS[step.measure], *terms, *[""] * (len(known.p) - len(terms))])
        lit = [Cell(len(rows) - 1, len(terms), lit=True)] if isinstance(step, Costed) else []
        return Table(["", *self.names], rows, cells=lit)

    def complete(self, frame: Frame, moment: Moment[EntropySettings, Any]) -> Frame:
        step = moment.step
        marks = [*frame.marks, *distributions(self.bars, self.weights, self._shares(step))]
        terms = list(areas(step)) if isinstance(step, Costed | Totalled) else [WAITING]
        return replace(frame, marks=marks, over={"areas": terms})

    def _shares(self, step: Step[Any]) -> dict[str, Array]:
        """Returns those of p and q that have become probabilities by this step."""
        if not isinstance(step, Weighed | Normalised):
            return {"p": step.model.p, "q": step.model.q}
        p = self.weights["p"]
        shares = {"p": p / p.sum()} if step.name == "q" else {}
        return shares | {step.name: step.model} if sums_to_one(step.model) else shares

    def stage(self) -> Board:
        return self.bars.board(self.title, "Solid: the truth p. Pale: the model q.", ["p", "q"])

    def panels(self) -> Iterator[Panel]:
        words = "Each outcome's term is a rectangle, labelled with its height."
        yield Board("areas", "The terms as areas", ((-0.02, 1.02), (-0.22, 1.22)), describes=words)

    def notes(self) -> Iterator[Block]:
        for name, values in self.weights.items():
            yield from weights.normalising_note(values, f"The weights of {name}")

    def entry_lists(self) -> Iterator[EntryList]:
        for name, values in self.weights.items():
            labels, lists = [f"{name}({one})" for one in self.names], self.given | {name: values}
            yield weights.outcomes_list(name, labels, self.bars.stops, lists, self.bars.height(0.1))

    def outcome(self) -> str:
        facts = self.facts(self.last)
        entropy, gini, cross = (facts[name].text for name in ("entropy", "gini", "cross_entropy"))
        return f"Entropy {entropy}, Gini {gini}, cross-entropy {cross}."

    def answer(self) -> dict[str, Any]:
        known = self.last.model
        totals = [*known.totals.items(), ("kl_divergence", known.divergence)]
        finite = {name: total if math.isfinite(total) else None for name, total in totals}
        return {"p": known.p.tolist(), "q": known.q.tolist(), **finite}


def _compared(known: Measures) -> Frame:
    entropy, cross, excess = (
        known.totals["entropy"],
        known.totals["cross_entropy"],
        known.divergence,
    )
    sentence = (
        f"The entropy of p, its mean surprise in bits, is {num(entropy)}. A model that expects q "
        f"has the cross-entropy {num(cross)}. The extra {num(excess)} is the KL divergence."
    )
    gap = filled_in(DIVERGENCE, num(cross), num(entropy), gives=num(excess))
    return Frame(sentence, [*(_sum(known, measure) for measure in TERMS), gap])


def _sum(known: Measures, measure: Measure) -> Formula:
    terms, total = known.terms[measure], known.totals[measure]
    template = f"{SYMBOLS[measure]} = {repeated('@', len(terms))} = @"
    return formula(template, *map(num, terms), num(total))
