"""A coin: Bernoulli flips, the binomial, and the likelihood under a beta prior."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from math import comb
from random import Random
from typing import Annotated, Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import declare
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.numerics.special import times_log
from chalkstep.algorithms.probability.draws import Drawn, Tally, draw, estimate
from chalkstep.algorithms.probability.weights import Chance
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.controls import Control
from chalkstep.settings.shared import SEED
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import SOLID, Box, Group, Label, Mark, Path, Scatter, Style, Text
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count, num

from .bars import segment
from .draws import DRAWS, DRAWS_CONTROL, Draws, Imagined, typed_as, typed_draws

Flips = Annotated[str, typed_as("HTht", "letters H and T")]
THETAS = np.linspace(0, 1, 201)
# The flips are laid out in rows, above the curves.
TOP, ROW_LENGTH, ROW_HEIGHT = 1.76, 40, 0.045
LETTERED = 20
FINENESS = 4096


def _drawn(across: Array, up: Array) -> Array:
    """Points of a unit square, to well within a pixel. Further digits would only swell the film."""
    return np.asarray(np.round(np.column_stack([across, up]) * FINENESS) / FINENESS, np.float32)


def _curve(heads: float, tails: float, style: Style) -> Path:
    """θ^heads (1 − θ)^tails, scaled to peak at 1."""
    logs = times_log(heads, THETAS) + times_log(tails, 1 - THETAS)
    return Path(_drawn(THETAS, np.exp(logs - logs.max())), style)


class Coin(Draws):
    name = "coin"
    title = "Coin flips"
    single, many, noun, typed = "Bernoulli", "binomial", "flip", "flips"
    declared = (
        declare("bias", Chance, 0.7),
        DRAWS,
        declare("prior_heads", Imagined, 2.0),
        declare("prior_tails", Imagined, 2.0),
        declare("flips", Flips, ""),
        SEED,
    )
    controls: ClassVar = {
        "bias": Control("Chance of heads θ", main=True),
        DRAWS.name: DRAWS_CONTROL,
        **{
            f"prior_{side}": Control(
                f"Prior: imagined {side}",
                "Imagining h heads and t tails is the prior Beta(h + 1, t + 1).",
                main=True,
                names={"0": "None"},
            )
            for side in ("heads", "tails")
        },
        "flips": Control("Your own flips", "Such as H H T H. They replace the random ones."),
    }
    code = (estimate,)

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.names = ("heads", "tails")
        self.chances = np.array([settings["bias"], 1 - settings["bias"]])
        self.imagined = np.array([settings["prior_heads"], settings["prior_tails"]])
        if typed := typed_draws(settings["flips"]):
            self.outcomes = np.array(["HT".index(letter) for letter in typed])
        else:
            self.outcomes = draw(self.chances, settings[DRAWS.name], settings["seed"])
        # A flip and the estimates that follow it share their scenery, which is sent once.
        self._scenery = cache(self._scenery_of)
        self._binomial = cache(self._binomial_of)

    @staticmethod
    def exercise(random: Random) -> str:
        bias, flips = random.choice((0.3, 0.4, 0.6, 0.7)), "".join(random.choices("HT", k=6))
        prior_heads, prior_tails = random.choices(range(1, 6), k=2)
        return f"{bias=}&flips={flips}&{prior_heads=}&{prior_tails=}"

    def steps(self) -> Steps:
        return estimate(self.chances, self.outcomes, self.imagined)

    def followed(self, outcome: int) -> int:
        return 0

    def summary(self, tally: Tally) -> str:
        assert tally.mle is not None and tally.map is not None
        return (
            f"After {count(tally.counts[0], 'head')} in {count(tally.draws, 'flip')}, the "
            f"likelihood peaks at {num(tally.mle[0])}: the MLE. The posterior, prior × likelihood, "
            f"peaks at {num(tally.map[0])}: the MAP estimate."
        )

    def stage(self) -> Board:
        bias = self.chances[0]
        marks: list[Mark] = [
            _curve(self.imagined[0], self.imagined[1], "ghost"),
            segment((bias, 0), (bias, 1), "target"),
            segment((0, 0), (1, 0), "guide"),
            *(Text((tick, -0.07), num(tick), style="guide") for tick in np.linspace(0, 1, 6)),
            Text((0.5, -0.18), "chance of heads (curves scaled to peak at 1)", style="guide"),
        ]
        keys: list[tuple[float, str, Style]] = [
            (0, "prior", "ghost"),
            (0.19, "likelihood", "change"),
            (0.49, "posterior", "model"),
            (0.78, f"{self.standing} θ", "target"),
        ]
        for x, name, style in keys:
            marks += [
                segment((x, 1.4), (x + 0.06, 1.4), style),
                Text((x + 0.07, 1.4), name, "left"),
            ]
        return Board("stage", self.title, ((-0.04, 1.04), (-0.25, TOP)), marks)

    def picture(self, step: Step[Tally]) -> Iterator[Mark]:
        tally = step.model
        yield self._scenery(*tally.counts.tolist())
        if tally.mle is not None and tally.map is not None:
            # A flip moves the curves, and the estimates catch up in the next step.
            tense = " was" if isinstance(step, Drawn) else ""
            yield from self._peak(f"MLE{tense}", tally.mle[0], 1.14, "change")
            yield from self._peak(f"MAP{tense}", tally.map[0], 1.01, "model")

    def _peak(self, name: str, theta: float, top: float, style: Style) -> Iterator[Mark]:
        yield segment((theta, 0), (theta, top), style, 0.4)
        yield Label((theta, top), f"{name} {num(theta)}", style)

    def _scenery_of(self, heads: int, tails: int) -> Mark:
        marks = list(self._flips(self.outcomes[: heads + tails]))
        if heads + tails:
            marks.append(_curve(heads, tails, "change"))
            marks.append(_curve(heads + self.imagined[0], tails + self.imagined[1], "model"))
        return Group(marks)

    def _flips(self, seen: Array) -> Iterator[Mark]:
        places = np.arange(len(seen))
        if len(self.outcomes) <= LETTERED:
            lefts = 0.5 + (places - len(self.outcomes) / 2) / LETTERED
            for left, side in zip(lefts.tolist(), seen.tolist(), strict=True):
                yield Box((left + 0.003, left + 0.047, TOP - 0.2, TOP - 0.07), side, 1.5)
                yield Text((left + 0.025, TOP - 0.137), "HT"[side])
        elif len(seen):
            rows, columns = np.divmod(places, ROW_LENGTH)
            points = np.column_stack([(columns + 0.5) / ROW_LENGTH, TOP - ROW_HEIGHT * (rows + 1)])
            yield Scatter(points.astype(np.float32), seen)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        binomial = self._binomial(*step.model.counts.tolist())
        return replace(super().frame(number, step), over={"binomial": [binomial]})

    def _binomial_of(self, heads: int, tails: int) -> Mark:
        """The bars are one outline, as there can be hundreds."""
        flips = heads + tails
        ks = np.arange(flips + 1)
        bias = self.chances[0]
        logs = times_log(ks, bias) + times_log(flips - ks, 1 - bias)
        chances = np.array([float(comb(flips, k)) for k in range(flips + 1)]) * np.exp(logs)
        heights, edges = chances / chances.max(), np.arange(flips + 2) / (flips + 1)
        outline = _drawn(edges.repeat(2), np.pad(heights.repeat(2), 1))
        middle = (edges[heads] + edges[heads + 1]) / 2
        labelled = ks[:: 1 + flips // 11]
        answer = Label((middle, heights[heads]), num(chances[heads]))
        return Group(
            [
                Path(outline, "guide", filled=True),
                Box((edges[heads], edges[heads + 1], 0, heights[heads]), 0, SOLID),
                *(Text(((k + 0.5) / (flips + 1), -0.09), str(k), style="guide") for k in labelled),
                Text((0.5, -0.25), f"heads in {count(flips, 'flip')}", style="guide"),
                Group([answer], spoiler=True),
            ]
        )

    def panels(self) -> Iterator[Panel]:
        yield Board("binomial", "Binomial", ((-0.03, 1.03), (-0.34, 1.22)))
        yield self.estimates_chart(0)

    def outcome(self) -> str:
        tally = self.last.model
        assert tally.mle is not None and tally.map is not None
        seen = f"{count(tally.counts[0], 'head')} in {count(tally.draws, 'flip')}"
        return f"{seen}: MLE {num(tally.mle[0])}, MAP {num(tally.map[0])}."
