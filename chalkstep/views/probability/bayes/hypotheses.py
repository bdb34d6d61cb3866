"""Tells the steps of Bayes' rule for any number of hypotheses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.probability.bayes import (
    Added,
    Beliefs,
    Multiplied,
    Supposed,
    Updated,
    update_beliefs,
)
from chalkstep.algorithms.probability.weights import sums_to_one
from chalkstep.contract import Fact, Facts, Moment, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.panels import Board, Sheet
from chalkstep.vocabulary.text import GLYPHS, as_shown, count, fixed, listed, num, subscript, vec

from .. import weights
from ..bars import Bars
from ..topic import TopicView, facts_so_far
from .rules import IN_GENERAL, TIPS
from .settings import BayesSettings

MOST_HYPOTHESES = 100
# Bars have no room for the numbers of more hypotheses than this.
MOST_BARS = min(8, len(GLYPHS))
TO_THE_TEST = Offer(
    "Go back to the test for an illness", {"priors": "", "likelihoods": ""}, screen_only=True
)


class HypothesesView(TopicView[BayesSettings]):
    notation = Notation(tips=TIPS | {"H": "a hypothesis", "E": "the evidence that has been seen"})
    last: Updated

    def __init__(self, problem: Problem, settings: BayesSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.given, self.likelihoods = _checked(settings)
        self.priors = self.given if sums_to_one(self.given) else self.given / self.given.sum()
        if not self.priors @ self.likelihoods:
            raise Refusal(
                "The evidence is impossible under every possible hypothesis.", TO_THE_TEST
            )
        self.names = [f"H{subscript(i + 1)}" for i in range(len(self.priors))]
        self.bars = Bars(self.names, "prior", 0, 1) if len(self.names) <= MOST_BARS else None

    def steps(self) -> Steps:
        return update_beliefs(self.priors, self.likelihoods)

    def facts(self, step: Step[Beliefs]) -> Facts:
        known = step.model
        found = facts_so_far(
            joints=Fact(known.joints, [f"P({name}, E)" for name in self.names]),
            evidence=Fact(known.evidence, ["P(E)"]),
            posteriors=Fact(known.posteriors, [f"P({name} | E)" for name in self.names]),
        )
        if isinstance(step, Multiplied | Updated):
            i = step.index
            found |= facts_from(index=i + 1) | unexported(
                name=self.names[i],
                prior=known.priors[i],
                likelihood=known.likelihoods[i],
                joint=Fact(known.joints[i], [f"P({self.names[i]}, E)"]),
            )
        if isinstance(step, Updated):
            found |= unexported(posterior=Fact(known.posteriors[-1], [f"P({self.names[i]} | E)"]))
        return found

    @tells
    def supposed(self, step: Supposed) -> Frame:
        return Frame(
            f"Exactly one of {len(self.names):,} hypotheses is true. Each has a prior, and a "
            "likelihood: how probable it makes the evidence E.",
            [formula(IN_GENERAL)],
        )

    @tells
    def multiplied(self, step: Multiplied) -> Frame:
        facts, name = self.facts(step), self.names[step.index]
        prior, likelihood, joint = (facts[one] for one in ("prior", "likelihood", "joint"))
        prompt = f"{name} has prior {prior.text} and likelihood {likelihood.text}. Find the joint."
        worked = as_shown(prior.value) * as_shown(likelihood.value)
        return Frame(
            f"The chance that {name} is true and E is seen is its prior times its likelihood.",
            [formula(r"P(@, E) = @ \cdot @ = @", name, prior.text, likelihood.text, joint.text)],
            questions=[ask(prompt, joint, worked=[worked])],
        )

    @tells
    def added(self, step: Added) -> Frame:
        joints, evidence = step.model.joints, self.facts(step)["evidence"]
        total = formula(r"P(E) = \sum_{i} P(H_i, E) = @", evidence.text)
        return Frame(
            f"E comes about in one of those ways, so P(E) is their sum, {evidence.text}.",
            [weights.added("P(E)", joints, evidence.value) if self.bars else total],
        )

    @tells
    def updated(self, step: Updated) -> Frame:
        facts, name = self.facts(step), self.names[step.index]
        joint, evidence, posterior = (facts[one] for one in ("joint", "evidence", "posterior"))
        sentence = f"The evidence takes {name} from {facts['prior'].text} to {posterior.text}."
        if step.index == len(self.names) - 1:
            sentence = f"{self._most_probable} {sentence}"
        texts = name, joint.text, evidence.text, posterior.text
        prompt = f"P({name}, E) = {joint.text} and P(E) = {evidence.text}. Find the posterior."
        worked = as_shown(joint.value) / as_shown(evidence.value)
        return Frame(
            sentence,
            [formula(r"P(@ \mid E) = \frac{@}{@} = @", *texts)],
            questions=[ask(prompt, posterior, worked=[worked])],
        )

    @property
    def _most_probable(self) -> str:
        posteriors = np.array(self.last.model.posteriors)
        best = [self.names[i] for i in np.flatnonzero(np.isclose(posteriors, posteriors.max()))]
        if len(best) > 3:
            return f"{len(best):,} hypotheses tie as the most probable."
        return f"{listed(best)} {'tie as' if best[1:] else 'is'} the most probable."

    def complete(self, frame: Frame, moment: Moment[BayesSettings, Step[Beliefs]]) -> Frame:
        step, known, bars = moment.step, moment.step.model, self.bars
        lit = [step.index] if isinstance(step, Multiplied | Updated) else []
        columns = [(*known.priors,), (*known.likelihoods,), known.joints, known.posteriors]
        rows = [
            [name, *(num(column[i]) if i < len(column) else "" for column in columns)]
            for i, name in enumerate(self.names)
        ]
        table = Table(["", "prior", "likelihood", "joint", "posterior"], rows, lit)
        if not bars:
            return replace(frame, over={"stage": [table]})
        marks = [
            *map(bars.spotlight, lit),
            *bars.bars(known.priors, -0.38, -0.02, depth=0.5),
            *bars.bars(known.posteriors, 0.02, 0.38),
            *bars.captions("prior", [*map(fixed, known.priors)]),
            *bars.captions("posterior", [*map(fixed, known.posteriors)], 1),
            *bars.handles("priors", known.priors, -0.2),
        ]
        return replace(frame, working=[*frame.working, table], marks=marks)

    def stage(self) -> Board | Sheet:
        if not self.bars:
            return Sheet("stage", self.title)
        return self.bars.board(self.title, "Pale: priors. Solid: posteriors.", ["prior", "after"])

    def notes(self) -> Iterator[Block]:
        if not self.settings.priors:
            yield Note("No priors are given, so they are equal.")
        elif not sums_to_one(self.given):
            total = weights.total_text(self.given.sum())
            yield Note(f"The priors sum to {total}, so each is divided by that.")
        if self.likelihoods.max() > 1:
            yield Note(
                "A likelihood above 1 is no probability, so these are taken as densities, and so "
                "are the joints and P(E). The posteriors are probabilities all the same."
            )
        yield TO_THE_TEST

    def outcome(self) -> str:
        return f"The posteriors are {vec(self.last.model.posteriors, MOST_BARS)}."

    def answer(self) -> dict[str, Any]:
        known = self.last.model
        return {
            "priors": known.priors.tolist(),
            "likelihoods": known.likelihoods.tolist(),
            "joints": known.joints,
            "evidence": known.evidence,
            "posteriors": known.posteriors,
        }


def _checked(settings: BayesSettings) -> tuple[Array, Array]:
    likelihoods = np.array(settings.likelihoods, float)
    priors = np.array(settings.priors or np.ones(len(likelihoods)), float)
    if not 2 <= len(priors) <= MOST_HYPOTHESES:
        raise Refusal(f"There must be 2 to {MOST_HYPOTHESES} hypotheses.", TO_THE_TEST)
    if len(priors) != len(likelihoods):
        filled = [*likelihoods, *[0.5] * len(priors)][: len(priors)]
        raise Refusal(
            f"There are {len(priors)} priors and {count(len(likelihoods), 'likelihood')}. Each "
            "hypothesis needs one of each.",
            weights.setting_to(f"Start from {len(priors)} likelihoods", "likelihoods", filled),
        )
    weights.check_weights(priors, "priors")
    weights.check_weights(likelihoods, "likelihoods")
    return priors, likelihoods
