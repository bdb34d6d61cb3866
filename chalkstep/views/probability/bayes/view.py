"""Tells the steps of Bayes' rule."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.probability.bayes import (
    Divided,
    Examined,
    Inverted,
    Pooled,
    Screening,
    diagnose,
)
from chalkstep.contract import Fact, Facts, Moment, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Offer, formula
from chalkstep.vocabulary.boards import UNIT_SQUARE
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import as_shown, in_full, num

from ..topic import TopicView, facts_so_far
from .crowd import Crowd, as_percent
from .rules import POSTERIOR, notation_for
from .settings import BayesSettings


class BayesView(TopicView[BayesSettings]):
    def __init__(self, problem: Problem, settings: BayesSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.crowd, self.notation = Crowd(settings), notation_for(settings.result)
        crowd, opposite = self.crowd, self.crowd.opposite
        if not any(crowd.priors[group] * rate for group, rate in crowd.rates.items()):
            raise Refusal(
                f"With these settings nobody tests {crowd.result}, so nothing can follow from it.",
                Offer(f"Ask about a {opposite} result", {"result": opposite}),
            )

    def steps(self) -> Steps:
        return diagnose(**self.settings.arguments(diagnose))

    def facts(self, step: Step[Screening]) -> Facts:
        known, crowd = step.model, self.crowd
        found = facts_so_far(
            ill=known.ill,
            ill_with=known.ill_with,
            well_with=known.well_with,
            evidence=Fact(known.evidence, [f"P({crowd.result})"]),
            posterior=Fact(known.posterior, [f"P(ill | {crowd.result})"]),
        )
        if isinstance(step, Examined):
            joint = found[f"{step.group}_with"]
            people = Fact(joint.value * crowd.size, ["people"])
            found |= facts_from(likelihood=step.likelihood) | unexported(joint=joint, people=people)
        elif isinstance(step, Inverted):
            with_result, without = crowd.counts.T
            found |= unexported(with_result=Fact(with_result, ["ill", "well"]))
            if without.any():
                other = Fact(without[0] / without.sum(), [f"P(ill | {crowd.opposite})"])
                found |= unexported(other_posterior=other)
        return found

    @tells
    def divided(self, step: Divided) -> Frame:
        known, people = step.model, self.crowd.people
        return Frame(
            f"The block is {people(1)} people. Before any test, expect {people(known.ill)} to be "
            f"ill and {people(1 - known.ill)} well. That share, the prevalence, is the prior.",
            [
                formula(r"\text{prior } P(\text{ill}) = @", in_full(known.ill)),
                formula(r"P(\text{well}) = 1 - @ = @", num(known.ill), num(1 - known.ill)),
            ],
        )

    @tells
    def examined(self, step: Examined) -> Frame:
        group, result, people = step.group, self.settings.result, self.crowd.people
        facts = self.facts(step)
        prior, expected = self.crowd.priors[group], facts["people"]
        rate = "sensitivity" if group == "ill" else "specificity"
        given = self.settings.sensitivity if group == "ill" else self.settings.specificity
        is_right = (group == "ill") == (result == "positive")
        source = rf"\text{{{rate}}}" if is_right else rf"1 - \text{{{rate}}}"
        prompt = (
            f"The {group} group is {people(prior)} people, and the {rate} is "
            f"{in_full(given)}. How many of them do you expect to test {result}?"
        )
        worked = as_shown(prior * self.crowd.size) * step.likelihood
        return Frame(
            f"Of the {people(prior)} {group}, {as_percent(step.likelihood)} test "
            f"{result}: {expected.text} {'true' if is_right else 'false'} {result}s.",
            [
                formula(
                    rf"\text{{likelihood }} P(@ \mid @) = {source} = @",
                    result,
                    group,
                    num(step.likelihood),
                ),
                formula(
                    r"\text{joint } P(@, @) = @ \cdot @ = @",
                    *(group, result, num(prior), num(step.likelihood), facts["joint"].text),
                ),
                formula(
                    r"\text{people} = @ \cdot @ = @",
                    *(people(prior), num(step.likelihood), expected.text),
                ),
            ],
            questions=[ask(prompt, expected, worked=[worked])],
        )

    @tells
    def pooled(self, step: Pooled) -> Frame:
        facts, result = self.facts(step), self.settings.result
        people = self.crowd.people(facts["evidence"].value)
        terms = (facts[name].text for name in ("ill_with", "well_with", "evidence"))
        return Frame(
            f"Altogether {people} test {result}. Their share of "
            "everyone is the evidence. The strip at the bottom shows them alone.",
            [
                formula(
                    r"P(@) = P(\text{ill}, @) + P(\text{well}, @) = @ + @ = @",
                    *(result, result, result, *terms),
                )
            ],
        )

    @tells
    def inverted(self, step: Inverted) -> Frame:
        facts, result, people = self.facts(step), self.settings.result, self.crowd.people
        prior, evidence, posterior = step.model.ill, facts["evidence"], facts["posterior"]
        shares = np.array([step.model.ill_with, step.model.well_with])
        ill, well = map(people, shares)
        prompt = (
            f"{ill} ill and {well} well people test {result}. You test {result}. What is the "
            "probability that you are ill?"
        )
        counts = as_shown(shares * self.crowd.size)
        rule = self.notation.worked(
            POSTERIOR,
            posterior.text,
            prior=num(prior),
            likelihood=num(self.crowd.rates["ill"]),
            evidence=evidence.text,
        )
        return Frame(
            f"The block is {people(1)} people. The {people(evidence.value)} in full colour test "
            f"{result}, and {ill} of those are ill. So Bayes' rule turns the prior, "
            f"{as_percent(prior)}, into the posterior, {as_percent(posterior.value)}.",
            [
                rule,
                formula(r"\text{by counts: } \frac{@}{@ + @} = @", ill, ill, well, posterior.text),
            ],
            questions=[ask(prompt, posterior, worked=[counts[0] / counts.sum()])],
        )

    def complete(self, frame: Frame, moment: Moment[BayesSettings, Step[Screening]]) -> Frame:
        known = moment.step.model
        areas, tree = list(self.crowd.areas(known)), list(self.crowd.tree(known))
        return replace(frame, marks=areas, over={"counts": tree})

    def stage(self) -> Board:
        words = "A square of everyone is cut into the ill and the well, and then by test result."
        return Board("stage", self.title, ((-0.01, 1.01), (-0.43, 1.11)), describes=words)

    def panels(self) -> Iterator[Panel]:
        words = "A tree splits everyone into the ill and the well, and then by test result."
        yield Board("counts", "Expected counts", UNIT_SQUARE, describes=words)

    def notes(self) -> Iterator[Block]:
        three = {"priors": "0.5,0.3,0.2", "likelihoods": "0.1,0.4,0.9"}
        yield Offer("Use more hypotheses", three, screen_only=True)

    def outcome(self) -> str:
        return f"P(ill | {self.settings.result}) = {num(self.last.model.posterior)}."

    def answer(self) -> dict[str, Any]:
        known = self.last.model
        return {
            "result": self.settings.result,
            "prior": known.ill,
            "ill_and_result": known.ill_with,
            "well_and_result": known.well_with,
            "evidence": known.evidence,
            "posterior": known.posterior,
        }
