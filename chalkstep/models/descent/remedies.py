"""Remedies for a descent that fell short. One is offered only if it has been tried, and helped."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from chalkstep.algorithms.core.settings import write_number
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.vocabulary.blocks import Offer, Patch
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.text import in_full

from .base import SettingsT


class Remedies(ABC):
    """Tries a page's candidates in turn. It offers the one that gains most, if that is more than
    `worthwhile`, and looks no further once a gain is `ample`."""

    worthwhile: float
    ample: float

    @abstractmethod
    def candidates(self) -> Iterator[Offer]:
        """Yields the changes that suit the verdict, the smallest first."""

    @abstractmethod
    def tried(self, offer: Offer) -> tuple[Offer, float]:
        """Returns the offer as it was tried, which may be for fewer epochs, and what it gained.
        It raises a Refusal if the page would refuse the offer's settings."""

    def best(self) -> list[Offer]:
        best, most = [], self.worthwhile
        for candidate in self.candidates():
            try:
                offer, gain = self.tried(candidate)
            except Refusal:
                continue
            if gain > most:
                best, most = [offer], gain
            if best and most >= self.ample:
                break
        return best


def patched(problem: Problem, settings: SettingsT, patch: Patch) -> tuple[Problem, SettingsT]:
    """Returns the problem and the settings that taking an offer would lead to."""
    changes = {name: settings.fields[name].read(text) for name, text in patch.items()}
    if "scale" in patch:
        problem = replace(problem, plan=replace(problem.plan, standardise=True))
    return problem, settings.changed(**changes)


def rate_offer(notation: Notation, rate: float) -> Offer:
    """Offers this rate, rounded and brought within the setting's range."""
    rate = min(max(float(f"{rate:.3g}"), 1e-30), 1e6)
    return Offer(f"Try {notation.text('$rate')} = {in_full(rate)}", {"rate": write_number(rate)})


def only_adds_epochs(offer: Offer) -> bool:
    return set(offer.patch) == {"epochs"}


def with_epochs(offer: Offer, epochs: int, remark: str = "") -> Offer:
    return Offer(offer.label + remark, {**offer.patch, "epochs": str(epochs)})


def last_step(steps: Iterable[Any], is_enough: Callable[[Any], bool] = lambda step: False) -> Any:
    """Runs a trial to its end, or to the first step that `is_enough`, and returns that step."""
    for step in steps:
        report_progress()
        if is_enough(step):
            break
    return step
