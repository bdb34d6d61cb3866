"""A challenge, as a page's challenges.toml declares it. docs/challenges.md is the reference."""

import math
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import msgspec

from chalkstep.settings.typed import Settings

ViewT = TypeVar("ViewT")


class Bounded(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One of a run's facts, and the values that it may have. A truth counts as 1 or 0."""

    fact: str
    at_least: float = -math.inf
    at_most: float = math.inf

    def allows(self, value: float) -> bool:
        return self.at_least <= value <= self.at_most


class Need(Bounded, frozen=True, kw_only=True):
    """What must hold before an attempt has a score. `otherwise` tells the student what is amiss,
    and may have {} for the fact's value."""

    otherwise: str


class Score(Bounded, frozen=True, kw_only=True):
    """What an attempt is ranked by. It wins if it is within the bound, once it has been rounded to
    the `decimals` that are shown. `reads` has {} for the number, and `reads_one` is for 1."""

    reads: str
    reads_one: str = ""
    decimals: int = 0

    @property
    def lower_is_better(self) -> bool:
        return self.at_most < math.inf


class Challenge(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A goal on a starting `scene`, which is a link's query. `status` has {} for the score.

    The student may change the `settings`, and do to the `points` what that word says. Settings that
    are `overlooked` may change too, but have no bearing on the goal. The `pen` is the class
    that is in hand at the start, counted from 0.
    """

    goal: str
    hint: str
    scene: str
    settings: tuple[str, ...] = ()
    overlooked: tuple[str, ...] = ()
    points: Literal["keep", "add", "erase", "draw"] = "keep"
    pen: int = 0
    needs: tuple[Need, ...] = ()
    score: Score
    status: str
    explanation: str


@dataclass(frozen=True)
class Trial(Generic[ViewT]):
    """A finished run's `view`, for a function in a page's measures.py. Its `settings` include those
    that do not refit. `start` is the view of the challenge's starting scene."""

    view: ViewT
    settings: Settings
    start: ViewT
