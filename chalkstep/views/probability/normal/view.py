"""Tells the steps that measure an interval under a normal density."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.probability.normal import (
    Accumulated,
    Interval,
    Marked,
    Standardised,
    Subtracted,
    measure_interval,
)
from chalkstep.contract import Fact, Facts, Moment, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings import Extent
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import stops_over
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.notation import filled_in
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import as_shown, factor, in_full, num

from .. import weights
from ..topic import TopicView, facts_so_far
from .picture import REACH, NormalPicture
from .rules import AREA_BELOW, DENSITY, NOTATION, Z_SCORE
from .settings import NormalSettings


class NormalView(TopicView[NormalSettings]):
    notation = NOTATION

    def __init__(self, problem: Problem, settings: NormalSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.mean, self.sd = settings.mean, settings.sd
        self.ends = tuple(weights.numbers_of(settings, "interval", 2, 2).tolist())
        self.picture = NormalPicture(self.mean, self.sd, self.ends)

    def steps(self) -> Steps:
        return measure_interval(self.ends, mean=self.mean, sd=self.sd)

    def facts(self, step: Step[Interval]) -> Facts:
        known = step.model
        found = facts_so_far(
            ends=known.ends,
            z=Fact(known.z, ["z at a", "z at b"]),
            below=Fact(known.below, ["P(X ≤ a)", "P(X ≤ b)"]),
            probability=Fact(known.probability, ["probability"]),
        )
        if isinstance(step, Standardised | Accumulated):
            x, z = Fact(known.ends[step.end], write=in_full), Fact(known.z[step.end], ["z"])
            found |= facts_from(end=step.end + 1) | unexported(letter="ab"[step.end], x=x, its_z=z)
        if isinstance(step, Accumulated):
            found |= unexported(its_area=known.below[step.end])
        return found

    @tells
    def marked(self, step: Marked) -> Frame:
        a, b = map(num, step.model.ends)
        return Frame(
            f"The probability that X lies between {a} and {b} is the area under the density "
            "there. The whole area is 1.",
            [
                NOTATION.formula(DENSITY),
                formula(r"\mu = @ \quad \sigma = @", num(self.mean), num(self.sd)),
            ],
        )

    @tells
    def standardised(self, step: Standardised) -> Frame:
        facts = self.facts(step)
        name, x, z = facts["letter"].text, facts["x"].text, facts["its_z"]
        prompt = (
            f"With μ = {in_full(self.mean)} and σ = {in_full(self.sd)}, what is z at {name} = {x}?"
        )
        unit = "standard deviation" if abs(z.value) == 1 else "standard deviations"
        side = "below" if z.value < 0 else "above"
        place = f"{num(abs(z.value))} {unit} {side}" if z.value else "at"
        return Frame(
            f"{name} = {x} lies {place} the mean. That makes its z-score {z.text}.",
            [filled_in(Z_SCORE, x, factor(self.mean), num(self.sd), gives=z.text)],
            questions=[ask(prompt, z)],
        )

    @tells
    def accumulated(self, step: Accumulated) -> Frame:
        facts = self.facts(step)
        name, x, z, area = (facts[one].text for one in ("letter", "x", "its_z", "its_area"))
        return Frame(
            "The cumulative distribution function Φ, from a table or a computer, gives the "
            f"area to the left of {name}: {area}.",
            [filled_in(AREA_BELOW, x, z, gives=area)],
        )

    @tells
    def subtracted(self, step: Subtracted) -> Frame:
        known, probability = step.model, self.facts(step)["probability"]
        (a, b), (below_a, below_b) = map(in_full, known.ends), map(num, known.below)
        inside = probability.text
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
            questions=[ask(prompt, probability, worked=np.diff(as_shown(known.below)))],
        )

    def complete(self, frame: Frame, moment: Moment[NormalSettings, Step[Interval]]) -> Frame:
        known = moment.step.model
        columns = (map(num, column) for column in (known.ends, known.z, known.below))
        table = Table(["end", "x", "z", "Φ(z)"], list(zip_longest("ab", *columns, fillvalue="")))
        marks, readings = list(self.picture.of(moment.step)), list(self.picture.readings(known))
        return replace(
            frame, working=[*frame.working, table], marks=marks, over={"below": readings}
        )

    def stage(self) -> Board:
        return self.picture.board(self.title)

    def panels(self) -> Iterator[Panel]:
        yield self.picture.cumulative_board()

    def entry_lists(self) -> Iterator[EntryList]:
        stops = stops_over(Extent(self.mean - REACH * self.sd, self.mean + REACH * self.sd))
        entries = [Entry(label, end, stops) for label, end in zip("ab", self.ends, strict=True)]
        yield EntryList("interval", entries)

    def outcome(self) -> str:
        a, b = map(num, self.last.model.ends)
        return f"P({a} ≤ X ≤ {b}) = {num(self.last.model.probability)}."

    def answer(self) -> dict[str, Any]:
        known = self.last.model
        return {
            "interval": known.ends,
            "z": known.z,
            "below": known.below,
            "probability": known.probability,
        }
