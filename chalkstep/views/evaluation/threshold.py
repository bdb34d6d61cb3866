"""The threshold in force: the user's own, or else the one of least expected loss."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array, Record
from chalkstep.algorithms.evaluation.metrics import DECIMALS, least_loss_threshold, regrets
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings import Extent
from chalkstep.settings.entries import SHARES, Entry, EntryList
from chalkstep.settings.sliders import stops_over
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.text import in_full, num

from .settings import EvaluationSettings

OUTCOMES = ("True negative", "False alarm", "Miss", "True positive")
LOSSES = (0.0, *stops_over(Extent(0.1, 100)))
EVEN_LOSSES = Offer("Make each mistake cost 1", {"losses": "0,1,1,0"})
CHEAPEST = Offer("Let the losses set the threshold", {"threshold": ""})
AUTOMATIC = Offer("Let the scores set the threshold", CHEAPEST.patch)
OWN_RULE = Offer("Count the model's own answers", {**EVEN_LOSSES.patch, **CHEAPEST.patch})


def span_of(scores: Array) -> Extent | None:
    """Returns the scores' range, or None if they can be probabilities."""
    low, high = float(scores.min()), float(scores.max())
    if 0 <= low <= high <= 1:
        return None
    return Extent(low, high) if low < high else Extent(min(low, 0.0), max(high, 0.0))


class Threshold(Record):
    """The user's `own` threshold, if any, and the losses that set it otherwise. Scores that are
    not probabilities have a `span`, and the losses cannot set their threshold."""

    losses: Array
    own: float | None
    span: Extent | None = None

    @classmethod
    def read(cls, settings: EvaluationSettings, span: Extent | None = None) -> "Threshold":
        if len(settings.threshold) > 1:
            if span:
                raise Refusal("The threshold is a single number.", AUTOMATIC)
            raise Refusal("The threshold is a single number, from 0 to 1.", CHEAPEST)
        if len(settings.losses) != 4:
            raise Refusal("The loss matrix needs four numbers, row by row.", EVEN_LOSSES)
        losses = np.reshape(settings.losses, (2, 2))
        if min(regrets(losses)) < 0 or not any(regrets(losses)):
            raise Refusal(
                "No mistake may cost less than the right answer, and one must cost more.",
                EVEN_LOSSES,
            )
        return cls(losses, next(iter(settings.threshold), None), span)

    @property
    def value(self) -> float:
        if self.own is not None:
            return self.own
        if self.span is None:
            return least_loss_threshold(self.losses)
        return 0.0 if self._has_both_signs else (self.span.low + self.span.high) / 2

    @property
    def _has_both_signs(self) -> bool:
        return self.span is not None and self.span.low < 0 < self.span.high

    @property
    def undo(self) -> Offer:
        return AUTOMATIC if self.span else CHEAPEST

    @property
    def text(self) -> str:
        return num(self.value) if self.own is None else in_full(self.own)

    @property
    def source(self) -> str:
        if self.own is not None:
            return "the threshold that you chose"
        if self.span is None:
            return "the threshold of least expected loss"
        return (
            "where the scores change sign"
            if self._has_both_signs
            else "the middle of the scores' range"
        )

    def entry_lists(self) -> Iterator[EntryList]:
        stops = stops_over(self.span) if self.span else SHARES
        yield EntryList("threshold", [Entry("Threshold", float(self.value), stops)])
        losses = zip(OUTCOMES, self.losses.ravel().tolist(), strict=True)
        yield EntryList("losses", [Entry(outcome, loss, LOSSES) for outcome, loss in losses])

    def remarks(self, positive: str) -> Iterator[Block]:
        """Yields notes on an unusual threshold. One beyond 0 or 1 is used, and not refused, because
        its handle can be dragged there."""
        if self.span and self.own is None:
            yield Note(
                "These scores are not probabilities, so the losses cannot set the threshold. "
                f"Until you set it, it is {self.text}: {self.source}."
            )
        if self.span or 0 <= self.value <= 1:
            return
        rows = "every" if self.value < 0 else "no"
        yield Note(f"p lies from 0 to 1, so at {self.text} {rows} row is predicted {positive}.")
        if 2 <= self.value <= 100:
            share = write_number(round(self.value / 100, DECIMALS))
            yield Offer(f"Use {self.text}%, which is {share}", {"threshold": share})
