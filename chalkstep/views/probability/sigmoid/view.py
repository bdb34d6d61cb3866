"""Tells the steps of the sigmoid."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.algorithms.probability.scores import Matched, Raised, Scored, Scores, Shared, squash
from chalkstep.contract import Fact, Facts, Moment, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings import Extent
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import stops_over
from chalkstep.vocabulary.blocks import Formula, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Dot, Handle, Label, Mark, Path
from chalkstep.vocabulary.notation import filled_in
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.text import as_shown, factor, num, vec

from .. import weights
from ..bars import segment
from ..topic import TopicView, facts_so_far
from .rules import NOTATION, SIGMOID
from .settings import SigmoidSettings

# exp(−z) overflows a little beyond this.
LARGEST_SCORE = 700


class SigmoidView(TopicView[SigmoidSettings]):
    notation = NOTATION
    last: Matched

    def __init__(self, problem: Problem, settings: SigmoidSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.z = weights.numbers_of(settings, "score", 1, 1)
        if abs(self.z[0]) > LARGEST_SCORE:
            nearest = np.sign(self.z) * LARGEST_SCORE
            raise Refusal(
                (
                    f"A score further than {LARGEST_SCORE} from 0 takes exp(−z) out of a "
                    "computer's range."
                ),
                weights.setting_to(f"Use {vec(nearest)}", "score", nearest),
            )
        self.reach = 8 if abs(self.z[0]) <= 8 else 1.1 * abs(self.z[0])

    def steps(self) -> Steps:
        return squash(self.z)

    def facts(self, step: Step[Scores]) -> Facts:
        known = step.model
        found = facts_so_far(
            z=known.z, powers=Fact(known.powers, ["exp(−z)"]), p=Fact(known.p, ["σ(z)"])
        )
        if isinstance(step, Raised | Shared):
            found |= facts_from(index=step.index + 1)
        elif isinstance(step, Matched):
            found |= facts_from(by_softmax=step.by_softmax)
            found |= unexported(other_class=Fact(step.by_softmax[1], ["probability"]))
        return found

    @tells
    def scored(self, step: Scored) -> Frame:
        z = num(self.z[0])
        return Frame(
            f"The sigmoid squashes any score into a probability. Here the score is {z}.",
            [NOTATION.formula(SIGMOID), Note("Drag the score to change it.", screen_only=True)],
        )

    @tells
    def raised(self, step: Raised) -> Frame:
        z, odds = self.z[0], num(step.model.powers[0])
        prompt = f"The score is {num(z)}. Where will its probability lie?"
        side = int(np.sign(z)) + 1
        return Frame(
            f"exp(−z) is the odds against: {odds} to 1.",
            [formula(r"\text{odds against} = \exp(-@) = @", factor(z), odds)],
            questions=[Choice(prompt, ["Below 0.5", "At 0.5", "Above 0.5"], [side])],
        )

    @tells
    def shared(self, step: Shared) -> Frame:
        known = step.model
        odds, worked = num(known.powers[0]), 1 / (1 + as_shown(known.powers))
        question = ask(f"exp(−z) is {odds}. What is σ(z)?", self.facts(step)["p"], worked=worked)
        return Frame(
            f"Odds of {odds} to 1 against are a probability of {num(known.p[0])}.",
            [_worked(known)],
            questions=[question],
        )

    @tells
    def matched(self, step: Matched) -> Frame:
        z, p = num(self.z[0]), num(step.model.p[0])
        return Frame(
            f"The sigmoid curve turns the score {z} into the probability {p}. It is softmax for "
            "two classes, with the second score held at 0.",
            [_worked(step.model), formula(r"\text{softmax}(@, 0) = @", z, vec(step.by_softmax))],
        )

    def complete(self, frame: Frame, moment: Moment[SigmoidSettings, Step[Scores]]) -> Frame:
        return replace(frame, marks=list(self._picture(moment.step.model)))

    def _picture(self, known: Scores) -> Iterator[Mark]:
        z = float(self.z[0])
        for p in known.p:
            yield segment((z, 0), (z, p), "focus", 0.6)
            yield segment((-self.reach, p), (z, p), "focus", 0.6)
            yield Dot((z, p))
            yield Label((z - 0.2 * self.reach, p), f"σ = {num(p)}", "focus")
        yield Handle("score", [z], [0], "z", name="The score z", prompt="Drag the score")

    def stage(self) -> Board:
        zs = np.unique([-self.reach, self.reach, *np.linspace(-10, 10, 201)])
        curve = Path(np.column_stack([zs, sigmoid(zs)]))
        window = ((-self.reach, self.reach), (-0.05, 1.08))
        axes = ("score z", "probability σ(z)")
        words = "An S-shaped curve rises from 0 to 1 as the score z grows."
        return Board("stage", self.title, window, [curve], axes=axes, describes=words)

    def entry_lists(self) -> Iterator[EntryList]:
        yield EntryList("score", [Entry("Score z", float(self.z[0]), stops_over(Extent(-8, 8)))])

    def outcome(self) -> str:
        return f"σ({num(self.z[0])}) = {num(self.last.model.p[0])}."

    def answer(self) -> dict[str, Any]:
        return {"score": float(self.z[0]), "probability": self.last.model.p[0]}


def _worked(known: Scores) -> Formula:
    return filled_in(SIGMOID, num(known.z[0]), num(known.powers[0]), gives=num(known.p[0]))
