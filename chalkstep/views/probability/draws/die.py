"""A die: categorical rolls, the multinomial, and estimates under a Dirichlet prior."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.probability.draws import (
    Drawn,
    Estimated,
    Tally,
    roll,
)
from chalkstep.algorithms.probability.weights import Normalised, Weighed
from chalkstep.contract import Facts, Moment, tells
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import EntryList
from chalkstep.vocabulary.blocks import Block, Offer, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import PALE, Group, Mark
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count, fixed, num, vec

from .. import weights
from ..bars import Bars, segment
from .settings import DieSettings, typed_draws
from .view import DrawsView


class DieView(DrawsView[DieSettings]):
    single, many, noun, letters = "categorical", "multinomial", "roll", "123456"

    def __init__(self, problem: Problem, settings: DieSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.weights = weights.numbers_of(settings, "faces")
        weights.check_weights(self.weights, "faces")
        faces = len(self.weights)
        self.names = [f"face {face + 1}" for face in range(faces)]
        self.imagined, self.typed = np.full(faces, settings.prior_each), typed_draws(settings.rolls)
        self.outcomes = self.typed_or_drawn(self.weights)
        if self.outcomes.max() >= faces:
            raise Refusal(
                f"Your rolls include a {max(self.typed)}, but the die has only {faces} faces.",
                Offer("Roll at random", {"rolls": ""}),
            )
        self.bars = Bars.for_weights(self.names, self.weights.max())
        self.handles = Group(list(self.bars.handles("faces", self.weights, 0)))

    def steps(self) -> Steps:
        return roll(self.weights, self.outcomes, self.imagined)

    def followed(self, outcome: int) -> int:
        return outcome

    def summary(self, tally: Tally) -> str:
        return (
            f"The bars estimate each face's chance from {count(tally.draws, 'roll')}. The MLE is "
            "its share of the rolls. The MAP estimate also counts the rolls that the prior "
            "imagines."
        )

    def stage(self) -> Board:
        legend = f"Solid: MLE. Pale: MAP. Dotted: {self.adjective} chance θ."
        return self.bars.board(self.title, legend, ["MLE", "MAP"])

    def facts(self, step: Step[Any]) -> Facts:
        return (
            weights.facts_of(step)
            if isinstance(step, Weighed | Normalised)
            else super().facts(step)
        )

    @tells
    def weighed(self, step: Weighed) -> Frame:
        total = weights.added(r"\text{sum}", step.model, step.total)
        sentence = "Each face has a weight. To be chances, the weights must sum to 1."
        return Frame(sentence, [total, Table(self.names, [[*map(num, step.model)]])])

    @tells
    def normalised(self, step: Normalised) -> Frame:
        return Frame(
            weights.normalising_sentence(step, "The weights"),
            [weights.normalising_formula(step), Table(self.names, [[*map(num, step.model)]])],
            list(self._chances(step.model)),
            questions=[weights.normalising_question(step)],
        )

    def complete(self, frame: Frame, moment: Moment[DieSettings, Step[Any]]) -> Frame:
        bars = self._tallies(moment.step) if isinstance(moment.step.model, Tally) else ()
        return replace(frame, marks=[*frame.marks, *bars, self.handles])

    def _tallies(self, step: Step[Tally]) -> Iterator[Mark]:
        tally = step.model
        if isinstance(step, Drawn | Estimated):
            yield self.bars.spotlight(step.outcome)
        if tally.mle.size:
            yield from self.bars.bars(tally.mle, -0.38, -0.02)
            yield from self.bars.bars(tally.map, 0.02, 0.38, PALE)
            yield from self.bars.captions("MLE", [fixed(share, 2) for share in tally.mle])
            yield from self.bars.captions("MAP", [fixed(share, 2) for share in tally.map], 1)
        yield from self._chances(tally.chances)

    def _chances(self, chances: Array) -> Iterator[Mark]:
        for i, y in enumerate(map(self.bars.height, chances)):
            yield segment((i - 0.44, y), (i + 0.44, y), "target")

    def panels(self) -> Iterator[Panel]:
        yield self.estimates_chart(int(self.weights.argmax()))

    def notes(self) -> Iterator[Block]:
        return weights.normalising_note(self.weights, "The weights")

    def entry_lists(self) -> Iterator[EntryList]:
        labels, lists = [name.capitalize() for name in self.names], {"faces": self.weights}
        yield weights.outcomes_list("faces", labels, self.bars.stops, lists, self.bars.height(0.1))

    def outcome(self) -> str:
        return f"{count(self.last.model.draws, 'roll')}: counts {vec(self.last.model.counts)}."
