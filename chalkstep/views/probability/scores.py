"""Scores into probabilities: softmax for several, and the sigmoid for one."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import Numbers, declare
from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.algorithms.probability.scores import (
    Lowered,
    Matched,
    Raised,
    Scores,
    Shared,
    Summed,
    share_out,
    squash,
)
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.controls import Control
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import Extent, stops_over
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Dot, Handle, Label, Mark, Path
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.text import as_shown, factor, fixed, num, vec

from . import weights
from .bars import HEADROOM, Bars, round_up, segment
from .topic import Topic

SCORES = declare("scores", Numbers, (2.0, 1.0, -1.0))
SCORE = declare("score", Numbers, (1.5,))
USUAL_REACH = 5
# exp(−z) overflows a little beyond this.
LARGEST_SCORE = 700


class Softmax(Topic):
    name = "softmax"
    title = "Softmax"
    declared = (SCORES,)
    controls: ClassVar = {
        SCORES.name: Control("Scores", "Two to six, typed or dragged.", main=True)
    }
    code = (share_out,)
    last: Shared

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.z = weights.numbers_of(
            settings, SCORES, weights.FEWEST_OUTCOMES, weights.MOST_OUTCOMES
        )
        self.names = list("ABCDEF"[: len(self.z)])
        self.bars = Bars(self.names, "score", *self._scale())

    def _scale(self) -> tuple[float, float]:
        """The usual one for as long as it holds every score, so that dragging never moves it."""
        low, high = self.z.min(), self.z.max()
        if low >= -USUAL_REACH and high <= USUAL_REACH * (2 * HEADROOM - 1):
            return -USUAL_REACH, USUAL_REACH
        reach = round_up(max(USUAL_REACH, high - low))
        middle = round((low + high) / reach) * reach / 2
        return middle - reach, middle + reach

    @staticmethod
    def exercise(random: Random) -> str:
        return "scores={},{},{},{}".format(*random.sample(range(-2, 4), 4))

    def steps(self) -> Steps:
        return share_out(self.z)

    def stage(self) -> Board:
        return self.bars.board(self.title, "Handles: scores z. Bars: probabilities p.", ["z", "p"])

    def frame(self, number: int, step: Step[Any]) -> Frame:
        known, frame = step.model, self._told(step)
        lit = [step.index] if isinstance(step, Raised | Shared) else []
        marks = [
            *map(self.bars.spotlight, lit),
            *self.bars.bars(known.p, -0.12, 0.36),
            *self.bars.captions([num(z) for z in self.z]),
            *self.bars.captions([fixed(p) for p in known.p], 1),
            *self.bars.handles(SCORES.name, self.z, -0.28, "z"),
        ]
        return replace(frame, working=[*frame.working, self._table(known, lit)], marks=marks)

    def _told(self, step: Step[Any]) -> Frame:
        known = step.model
        match step:
            case Lowered():
                return Frame(
                    f"Take the highest score, {num(self.z.max())}, off them all. Only differences "
                    "matter, and now exp cannot overflow.",
                    [formula(r"z - @ = @", factor(self.z.max()), vec(known.lowered))],
                )
            case Raised():
                name, power = self.names[step.index], num(known.powers[-1])
                return Frame(
                    f"exp turns what is left of {name}'s score into a positive weight, {power}.",
                    [formula(r"w = \exp(@) = @", num(known.lowered[step.index]), power)],
                )
            case Summed():
                return Frame(
                    f"The weights sum to {num(known.total)}. Dividing by that will make "
                    "them sum to 1.",
                    [weights.added("S", known.powers, known.total)],
                )
            case Shared():
                name, power = self.names[step.index], num(known.powers[step.index])
                total, share = num(known.total), known.p[-1]
                worked = as_shown(known.powers[step.index]) / as_shown(known.total)
                prompt = f"{name} has weight {power}, of {total} in all. What is its probability?"
                sentence = f"{name}'s probability is its share of the weights, {num(share)}."
                if len(known.p) == len(self.z):
                    sentence = (
                        "Softmax has turned the scores (handles) into probabilities (bars) that "
                        f"sum to 1. The highest score, {num(self.z.max())}, gets "
                        f"{num(max(known.p))}."
                    )
                return Frame(
                    sentence,
                    [
                        formula(
                            r"p(@) = \frac{w}{S} = \frac{@}{@} = @", name, power, total, num(share)
                        )
                    ],
                    questions=[Quantity(prompt, ["p"], [share], [worked])],
                )
        return Frame(
            "Scores can be any numbers. Softmax turns them into probabilities, in the same order.",
            [formula(r"p_i = \frac{\exp(z_i)}{\sum_j \exp(z_j)}")],
        )

    def _table(self, known: Scores, lit: list[int]) -> Block:
        columns = [tuple(known.z), known.lowered, known.powers, known.p]
        rows = [
            [name, *(num(column[i]) if i < len(column) else "" for column in columns)]
            for i, name in enumerate(self.names)
        ]
        return Table(["class", "z", "z − max z", "w", "p"], rows, lit, known.p)

    def entry_lists(self) -> Iterator[EntryList]:
        labels, lists = [f"Score of {name}" for name in self.names], {SCORES.name: self.z}
        yield weights.outcomes_list(
            SCORES.name, labels, self.bars.stops, lists, self.bars.height(0.5)
        )

    def outcome(self) -> str:
        return f"Softmax gives {vec(self.last.model.p)}."

    def figures(self) -> dict[str, Any]:
        return {"scores": self.z.tolist(), "probabilities": self.last.model.p}


class Sigmoid(Topic):
    name = "sigmoid"
    title = "Sigmoid"
    declared = (SCORE,)
    controls: ClassVar = {SCORE.name: Control("Score z", "Typed or dragged.", main=True)}
    code = (squash,)
    last: Matched

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.z = weights.numbers_of(settings, SCORE, 1, 1)
        if abs(self.z[0]) > LARGEST_SCORE:
            nearest = np.sign(self.z) * LARGEST_SCORE
            raise Refusal(
                (
                    f"A score further than {LARGEST_SCORE} from 0 takes exp(−z) out of a "
                    "computer's range."
                ),
                weights.setting_to(f"Use {vec(nearest)}", SCORE.name, nearest),
            )
        self.reach = 8 if abs(self.z[0]) <= 8 else 1.1 * abs(self.z[0])

    @staticmethod
    def exercise(random: Random) -> str:
        return f"score={random.randint(-150, 150) / 50}"

    def steps(self) -> Steps:
        return squash(self.z)

    def stage(self) -> Board:
        zs = np.unique([-self.reach, self.reach, *np.linspace(-10, 10, 201)])
        curve = Path(np.column_stack([zs, sigmoid(zs)]))
        window = ((-self.reach, self.reach), (-0.05, 1.08))
        return Board("stage", self.title, window, [curve], axes=("score z", "probability σ(z)"))

    def frame(self, number: int, step: Step[Any]) -> Frame:
        return replace(self._told(step), marks=list(self._picture(step.model)))

    def _told(self, step: Step[Any]) -> Frame:
        known, z = step.model, num(self.z[0])
        match step:
            case Raised():
                prompt = f"The score is {z}. Where will its probability lie?"
                side = int(np.sign(self.z[0])) + 1
                return Frame(
                    f"exp(−z) is the odds against: {num(known.powers[0])} to 1.",
                    [
                        formula(
                            r"\text{odds against} = \exp(-@) = @",
                            factor(self.z[0]),
                            num(known.powers[0]),
                        )
                    ],
                    questions=[Choice(prompt, ["Below 0.5", "At 0.5", "Above 0.5"], [side])],
                )
            case Shared():
                odds, p = num(known.powers[0]), num(known.p[0])
                prompt = f"exp(−z) is {odds}. What is σ(z)?"
                return Frame(
                    f"Odds of {odds} to 1 against are a probability of {p}.",
                    [formula(r"\sigma(@) = \frac{1}{1 + @} = @", z, odds, p)],
                    questions=[
                        Quantity(prompt, ["σ(z)"], known.p, 1 / (1 + as_shown(known.powers[:1])))
                    ],
                )
            case Matched():
                return Frame(
                    f"The sigmoid curve turns the score {z} into the probability "
                    f"{num(known.p[0])}. It is softmax for two classes, with the second score "
                    "held at 0.",
                    [
                        formula(
                            r"\sigma(@) = \frac{1}{1 + @} = @", z, *map(num, known.powers + known.p)
                        ),
                        formula(r"\text{softmax}(@, 0) = @", z, vec(step.by_softmax)),
                    ],
                )
        return Frame(
            f"The sigmoid squashes any score into a probability. Here the score is {z}.",
            [
                formula(r"\sigma(z) = \frac{1}{1 + \exp(-z)}"),
                Note("Drag the score to change it.", screen_only=True),
            ],
        )

    def _picture(self, known: Scores) -> Iterator[Mark]:
        z = float(self.z[0])
        for p in known.p:
            yield segment((z, 0), (z, p), "focus", 0.6)
            yield segment((-self.reach, p), (z, p), "focus", 0.6)
            yield Dot((z, p))
            yield Label((z - 0.2 * self.reach, p), f"σ = {num(p)}", "focus")
        yield Handle(SCORE.name, [z], [0], "z")

    def entry_lists(self) -> Iterator[EntryList]:
        yield EntryList(SCORE.name, [Entry("Score z", float(self.z[0]), stops_over(Extent(-8, 8)))])

    def outcome(self) -> str:
        return f"σ({num(self.z[0])}) = {num(self.last.model.p[0])}."

    def figures(self) -> dict[str, Any]:
        return {"score": float(self.z[0]), "probability": self.last.model.p[0]}
