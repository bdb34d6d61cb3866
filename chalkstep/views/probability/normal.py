"""The probability of an interval, as an area under a normal density."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from random import Random
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import Numbers, declare, settings_of
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.numerics.special import normal_below
from chalkstep.algorithms.probability.normal import (
    Accumulated,
    Interval,
    Standardised,
    Subtracted,
    measure_interval,
)
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.controls import Control
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import Extent, stops_over
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Dot, Handle, Label, Mark, Path
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.text import as_shown, factor, in_full, num

from . import weights
from .bars import segment
from .topic import Topic

ENDS = declare("interval", Numbers, (-1.0, 1.0))
# In standard deviations: how far the window reaches, and where the curve is worked out.
REACH = 4
ZS = np.linspace(-6, 6, 241)
# Ends closer than this share of the window have one label between them.
CLOSE = 0.22


class NormalInterval(Topic):
    name = "normal"
    title = "Normal interval"
    declared = (*settings_of(measure_interval), ENDS)
    controls: ClassVar = {
        "mean": Control("Mean μ", main=True, extent=Extent(-10, 10)),
        "sd": Control("Standard deviation σ", main=True, extent=Extent(0.1, 100)),
        ENDS.name: Control("Interval a, b", "Its two ends, typed or dragged.", main=True),
    }
    code = (measure_interval,)
    last: Step[Any]

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.mean, self.sd = settings["mean"], settings["sd"]
        self.ends = tuple(weights.numbers_of(settings, ENDS, 2, 2).tolist())
        left, right = self.mean - REACH * self.sd, self.mean + REACH * self.sd
        low, high = min(left, *self.ends), max(right, *self.ends)
        margin = 0.05 * (high - low)
        self.across = (low - margin * (low < left), high + margin * (high > right))
        self.xs = np.unique([*self.across, *(self.mean + self.sd * ZS)])
        self.peak = float(self._density(np.array(self.mean)))

    @staticmethod
    def exercise(random: Random) -> str:
        mean, sd = random.randrange(50, 110, 10), random.choice((4, 8, 12, 20))
        low, high = sorted(
            mean + sd * quarters // 4 for quarters in random.sample(range(-9, 10), 2)
        )
        return f"{mean=}&{sd=}&interval={low},{high}"

    def steps(self) -> Steps:
        return measure_interval(self.ends, mean=self.mean, sd=self.sd)

    def _density(self, x: Array) -> Array:
        z = (x - self.mean) / self.sd
        return np.asarray(np.exp(-(z**2) / 2) / (self.sd * np.sqrt(2 * np.pi)))

    def stage(self) -> Board:
        curve = Path(np.column_stack([self.xs, self._density(self.xs)]))
        window = (self.across, (-0.05 * self.peak, 1.3 * self.peak))
        return Board("stage", self.title, window, [curve], axes=("x", "density"))

    def panels(self) -> Iterator[Panel]:
        below = [normal_below(z) for z in (self.xs - self.mean) / self.sd]
        curve = Path(np.column_stack([self.xs, below]))
        window = (self.across, (-0.1, 1.15))
        yield Board("below", "Area to the left", window, [curve], axes=("x", "P(X ≤ x)"))

    def frame(self, number: int, step: Step[Any]) -> Frame:
        known = step.model
        dots: list[Mark] = []
        for x, below in zip(known.ends, known.below, strict=False):
            dots += [segment((self.across[0], below), (x, below), "focus", 0.5), Dot((x, below))]
        frame = self._told(step)
        rows = zip_longest(
            "ab", *(map(num, column) for column in (known.ends, known.z, known.below)), fillvalue=""
        )
        working = [*frame.working, Table(["end", "x", "z", "Φ(z)"], list(rows))]
        return replace(
            frame, working=working, marks=list(self._picture(step)), over={"below": dots}
        )

    def _told(self, step: Step[Any]) -> Frame:
        known = step.model
        a, b = map(num, known.ends)
        if isinstance(step, Subtracted):
            return self._subtracted(known)
        if not isinstance(step, Standardised | Accumulated):
            density = r"f(x) = \frac{1}{\sigma \sqrt{2 \pi}} \, e^{-(x - \mu)^2 / (2 \sigma^2)}"
            return Frame(
                f"The probability that X lies between {a} and {b} is the area under the density "
                "there. The whole area is 1.",
                [
                    formula(density),
                    formula(r"\mu = @ \quad \sigma = @", num(self.mean), num(self.sd)),
                ],
            )
        name, x, z = "ab"[step.end], in_full(known.ends[step.end]), known.z[-1]
        if isinstance(step, Accumulated):
            return Frame(
                "The cumulative distribution function Φ, from a table or a computer, gives the "
                f"area to the left of {name}: {num(known.below[-1])}.",
                [formula(r"P(X \le @) = \Phi(@) = @", x, num(z), num(known.below[-1]))],
            )
        prompt = (
            f"With μ = {in_full(self.mean)} and σ = {in_full(self.sd)}, what is z at {name} = {x}?"
        )
        deviations = f"{num(abs(z))} standard deviation{'s' * (abs(z) != 1)}"
        place = f"{deviations} {'below' if z < 0 else 'above'}" if z else "at"
        return Frame(
            f"{name} = {x} lies {place} the mean. That makes its z-score {num(z)}.",
            [formula(r"z = \frac{@ - @}{@} = @", x, factor(self.mean), num(self.sd), num(z))],
            questions=[Quantity(prompt, ["z"], [z])],
        )

    def _subtracted(self, known: Interval) -> Frame:
        assert known.probability is not None
        (a, b), (below_a, below_b) = map(in_full, known.ends), map(num, known.below)
        inside = num(known.probability)
        working: list[Block] = [
            formula(r"P(@ \le X \le @) = @ - @ = @", a, b, below_b, below_a, inside)
        ]
        if known.ends[0] == known.ends[1]:
            working.append(Note("A single point has no width, so its probability is 0."))
        prompt = f"Φ is {below_a} at a and {below_b} at b. What is P(a ≤ X ≤ b)?"
        return Frame(
            f"Under a normal distribution, the probability of a value from {a} to {b} is the "
            f"shaded area, {inside}: the area left of b, minus the area left of a.",
            working,
            questions=[
                Quantity(
                    prompt, ["probability"], [known.probability], np.diff(as_shown(known.below))
                )
            ],
        )

    def _picture(self, step: Step[Any]) -> Iterator[Mark]:
        known = step.model
        a, b = known.ends
        if isinstance(step, Accumulated):
            yield from self._area(self.across[0], known.ends[step.end], 1)
        else:
            yield from self._area(a, b, 0)
        labels = [(x, f"z = {num(z)}") for x, z in zip(known.ends, known.z, strict=False)]
        if len(labels) == 2 and b - a < CLOSE * (self.across[1] - self.across[0]):
            labels = [((a + b) / 2, f"z = {num(known.z[0])} to {num(known.z[1])}")]
        for x, text in labels:
            yield Label((x, float(self._density(np.array(x))) + 0.02 * self.peak), text)
        if known.probability is not None:
            yield Label(((a + b) / 2, 1.13 * self.peak), f"area {num(known.probability)}")
        lower = self.ends.index(a)
        for slot in range(2):
            yield Handle(ENDS.name, self.ends, [slot], "a" if slot == lower else "b")

    def _area(self, low: float, high: float, colour: int) -> Iterator[Mark]:
        xs = np.array([low, *self.xs[(low < self.xs) & (self.xs < high)], high])
        outline = np.vstack([(low, 0), np.column_stack([xs, self._density(xs)]), (high, 0)])
        # One coat of a path's filling is too faint for a projector.
        yield from [Path(outline, filled=True, colour=colour)] * 3

    def entry_lists(self) -> Iterator[EntryList]:
        stops = stops_over(Extent(self.mean - REACH * self.sd, self.mean + REACH * self.sd))
        entries = [Entry(label, end, stops) for label, end in zip("ab", self.ends, strict=True)]
        yield EntryList(ENDS.name, entries)

    def outcome(self) -> str:
        a, b = map(num, self.last.model.ends)
        return f"P({a} ≤ X ≤ {b}) = {num(self.last.model.probability)}."

    def figures(self) -> dict[str, Any]:
        known = self.last.model
        return {
            "interval": known.ends,
            "z": known.z,
            "below": known.below,
            "probability": known.probability,
        }
