"""Tells the steps of softmax."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.probability.scores import (
    Lowered,
    Raised,
    Scored,
    Scores,
    Shared,
    Summed,
    share_out,
)
from chalkstep.contract import Fact, Facts, Moment, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import EntryList
from chalkstep.vocabulary.blocks import Block, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.notation import with_slots
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.text import as_shown, factor, fixed, in_full, num, vec

from .. import weights
from ..bars import HEADROOM, Bars, round_up
from ..topic import TopicView, facts_so_far
from .rules import NOTATION, SHARE, SOFTMAX, WEIGHT
from .settings import SoftmaxSettings

USUAL_REACH = 5


class SoftmaxView(TopicView[SoftmaxSettings]):
    notation = NOTATION
    last: Shared

    def __init__(self, problem: Problem, settings: SoftmaxSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.z = weights.numbers_of(settings, "scores")
        self.names = list("ABCDEF"[: len(self.z)])
        self.bars = Bars(self.names, "score", *self._scale())

    def _scale(self) -> tuple[float, float]:
        """Returns the scale's ends. They stay put while they hold every score, as during a drag."""
        low, high = self.z.min(), self.z.max()
        if low >= -USUAL_REACH and high <= USUAL_REACH * (2 * HEADROOM - 1):
            return -USUAL_REACH, USUAL_REACH
        reach = round_up(max(USUAL_REACH, high - low))
        middle = round((low + high) / reach) * reach / 2
        return middle - reach, middle + reach

    def steps(self) -> Steps:
        return share_out(self.z)

    def facts(self, step: Step[Scores]) -> Facts:
        known = step.model
        found = facts_so_far(
            z=known.z,
            lowered=known.lowered,
            powers=Fact(known.powers, [f"w({name})" for name in self.names]),
            total=Fact(known.total, ["S"]),
            p=Fact(known.p, [f"p({name})" for name in self.names]),
        )
        if isinstance(step, Raised | Shared):
            found |= facts_from(index=step.index + 1)
        if isinstance(step, Shared):
            found |= unexported(
                name=self.names[step.index],
                its_z=Fact(known.z[step.index], write=in_full),
                its_lowered=known.lowered[step.index],
                its_weight=known.powers[step.index],
                its_p=Fact(known.p[step.index], ["p"]),
            )
        return found

    @tells
    def scored(self, step: Scored) -> Frame:
        return Frame(
            "Scores can be any numbers. Softmax turns them into probabilities, in the same order.",
            [NOTATION.formula(SOFTMAX)],
        )

    @tells
    def lowered(self, step: Lowered) -> Frame:
        known = step.model
        return Frame(
            f"Take the highest score, {num(self.z.max())}, off them all. Only differences "
            "matter, and now exp cannot overflow.",
            [formula(r"z - @ = @", factor(self.z.max()), vec(known.lowered))],
        )

    @tells
    def raised(self, step: Raised) -> Frame:
        known = step.model
        name, power = self.names[step.index], num(known.powers[-1])
        return Frame(
            f"exp turns what is left of {name}'s score into a positive weight, {power}.",
            [formula(f"w = {with_slots(WEIGHT.right)} = @", num(known.lowered[step.index]), power)],
        )

    @tells
    def summed(self, step: Summed) -> Frame:
        total = self.facts(step)["total"]
        return Frame(
            f"The weights sum to {total.text}. Dividing by that will make them sum to 1.",
            [weights.added("S", step.model.powers, total.value)],
        )

    @tells
    def shared(self, step: Shared) -> Frame:
        facts, name = self.facts(step), self.names[step.index]
        weight, total, share = facts["its_weight"], facts["total"], facts["its_p"]
        sentence = f"{name}'s probability is its share of the weights, {share.text}."
        if step.index == len(self.z) - 1:
            sentence = (
                "Softmax has turned the scores (handles) into probabilities (bars) that sum to 1. "
                f"The highest score, {num(self.z.max())}, gets {num(max(step.model.p))}."
            )
        template = rf"p(@) = \frac{{w}}{{S}} = {with_slots(SHARE.right)} = @"
        working = [formula(template, name, weight.text, total.text, share.text)]
        prompt = (
            f"{name} has weight {weight.text}, of {total.text} in all. What is its probability?"
        )
        worked = as_shown(weight.value) / as_shown(total.value)
        return Frame(sentence, working, questions=[ask(prompt, share, worked=[worked])])

    def complete(self, frame: Frame, moment: Moment[SoftmaxSettings, Step[Scores]]) -> Frame:
        step, known = moment.step, moment.step.model
        lit = [step.index] if isinstance(step, Raised | Shared) else []
        marks = [
            *map(self.bars.spotlight, lit),
            *self.bars.bars(known.p, -0.12, 0.36),
            *self.bars.captions("z", [num(z) for z in self.z]),
            *self.bars.captions("p", [fixed(p) for p in known.p], 1),
            *self.bars.handles("scores", self.z, -0.28, "z"),
        ]
        return replace(frame, working=[*frame.working, self._table(known, lit)], marks=marks)

    def _table(self, known: Scores, lit: list[int]) -> Block:
        columns = [tuple(known.z), known.lowered, known.powers, known.p]
        rows = [
            [name, *(num(column[i]) if i < len(column) else "" for column in columns)]
            for i, name in enumerate(self.names)
        ]
        return Table(["class", "z", "z − max z", "w", "p"], rows, lit, known.p)

    def stage(self) -> Board:
        return self.bars.board(self.title, "Handles: scores z. Bars: probabilities p.", ["z", "p"])

    def entry_lists(self) -> Iterator[EntryList]:
        labels, lists = [f"Score of {name}" for name in self.names], {"scores": self.z}
        yield weights.outcomes_list("scores", labels, self.bars.stops, lists, self.bars.height(0.5))

    def outcome(self) -> str:
        return f"Softmax gives {vec(self.last.model.p)}."

    def answer(self) -> dict[str, Any]:
        return {"scores": self.z.tolist(), "probabilities": self.last.model.p}
