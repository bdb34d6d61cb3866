"""Tells the steps that choose k on the validation rows, and then test it."""

import numpy as np

from chalkstep.algorithms.naive_bayes import (
    CANDIDATES,
    Tested,
    Tried,
)
from chalkstep.contract import tells
from chalkstep.vocabulary.blocks import Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import NEUTRAL, Dot, Mark
from chalkstep.vocabulary.text import count, listed, num, percent

from . import bars
from .setup import Setup


class ChoosingSteps:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @tells
    def tried(self, step: Tried) -> Frame:
        size, wrong, k = len(self.setup.parts[1]), step.errors[-1], step.model.smoothing
        noun = "message" if self.setup.is_text else "example"
        sentence = (
            f"With k = {num(k)}, the model gets {wrong:,} of the "
            f"{count(size, f'validation {noun}')} wrong. None of them was counted in training."
        )
        rate = formula(
            r"\text{validation error} = \frac{@}{@} = @",
            f"{wrong:,}",
            f"{size:,}",
            percent(wrong / size),
        )
        uses = zip(
            self.setup.parts, ("for training", "for validation", "for the test"), strict=True
        )
        sizes = listed([f"{len(part):,} {use}" for part, use in uses])
        over = {"validation": [Dot([np.log10(k), wrong])]}
        return Frame(
            sentence,
            [rate, Note(f"Rows: {sizes}.")],
            self._error_bars(step.errors),
            over,
            focus=self.setup.places(self.setup.parts[1]),
        )

    @tells
    def tested(self, step: Tested) -> Frame:
        size, tags, k = len(self.setup.parts[2]), self.setup.problem.tags, step.model.smoothing
        wrong = size - int(np.trace(step.matrix))
        best = (
            "is the smallest that does best"
            if step.errors.count(min(step.errors)) > 1
            else "does best"
        )
        sentence = (
            f"k = {num(k)} {best} in validation. Only now are the test rows used, once: "
            f"{wrong:,} wrong of {size:,}, or {percent(wrong / size)}."
        )
        rows = [
            [f"true {tag}", *(f"{n:,}" for n in row)]
            for tag, row in zip(tags, step.matrix, strict=True)
        ]
        matrix = Table(["test rows", *(f"predicted {tag}" for tag in tags)], rows)
        over = {"validation": [Dot([np.log10(k), min(step.errors)])]}
        return Frame(
            sentence,
            [matrix],
            self._error_bars(step.errors),
            over,
            focus=self.setup.places(self.setup.parts[2]),
        )

    def _error_bars(self, errors: tuple[int, ...]) -> list[Mark]:
        if not self.setup.is_text:
            return []
        names, head = (
            [f"k = {num(k)}" for k in CANDIDATES],
            f"wrong, of {len(self.setup.parts[1]):,}",
        )
        return bars.tallies(
            "Errors on the validation messages", [(head, NEUTRAL)], names, np.array([errors]), [0]
        )
