"""A coin: Bernoulli flips, the binomial, and the likelihood under a beta prior."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.probability.draws import Tally, estimate
from chalkstep.contract import Moment
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count, num

from .coin_picture import CoinPicture
from .settings import CoinSettings, typed_draws
from .view import DrawsView


class CoinView(DrawsView[CoinSettings]):
    single, many, noun, letters = "Bernoulli", "binomial", "flip", "HT"

    def __init__(self, problem: Problem, settings: CoinSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.names, self.typed = ("heads", "tails"), typed_draws(settings.flips)
        self.chances = np.array([settings.bias, 1 - settings.bias])
        self.imagined = np.array([settings.prior_heads, settings.prior_tails])
        self.outcomes = self.typed_or_drawn(self.chances)
        self.picture = CoinPicture(settings.bias, self.imagined, self.outcomes)

    def steps(self) -> Steps:
        return estimate(self.chances, self.outcomes, self.imagined)

    def followed(self, outcome: int) -> int:
        return 0

    def summary(self, tally: Tally) -> str:
        return (
            f"After {count(tally.counts[0], 'head')} in {count(tally.draws, 'flip')}, the "
            f"likelihood peaks at {num(tally.mle[0])}: the MLE. The posterior, prior × likelihood, "
            f"peaks at {num(tally.map[0])}: the MAP estimate."
        )

    def complete(self, frame: Frame, moment: Moment[CoinSettings, Step[Tally]]) -> Frame:
        binomial = self.picture.binomial(*moment.step.model.counts.tolist())
        return replace(
            frame, marks=list(self.picture.of(moment.step)), over={"binomial": [binomial]}
        )

    def stage(self) -> Board:
        return self.picture.board(self.title, self.adjective)

    def panels(self) -> Iterator[Panel]:
        words = "Bars show the chance of each number of heads."
        yield Board("binomial", "Binomial", ((-0.03, 1.03), (-0.34, 1.22)), describes=words)
        yield self.estimates_chart(0)

    def outcome(self) -> str:
        tally = self.last.model
        seen = f"{count(tally.counts[0], 'head')} in {count(tally.draws, 'flip')}"
        return f"{seen}: MLE {num(tally.mle[0])}, MAP {num(tally.map[0])}."
