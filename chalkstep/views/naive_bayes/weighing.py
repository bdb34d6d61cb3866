"""What the two ways of showing the evidence share: by products, and by log-odds."""

from abc import ABC, abstractmethod

import numpy as np

from chalkstep.algorithms.naive_bayes import (
    Began,
    Decided,
    Scored,
    Weighed,
)
from chalkstep.models.bayes.wording import short
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import listed

from . import bars
from .arithmetic import Likelihoods
from .setup import Setup


class Weighing(ABC):
    """`steps` run from the priors to the decision. The `pair` are the classes that end highest."""

    def __init__(self, setup: Setup, steps: list[Scored]) -> None:
        self.setup, self.steps, self.tags = setup, steps, setup.problem.tags
        self.pair = sorted(np.argsort(-steps[-1].scores, kind="stable")[:2].tolist())
        # From this step on, the classes' shares are the posteriors, which Predict asks for.
        self.settled = max((s.place + 1 for s in steps if isinstance(s, Weighed)), default=0)
        length = bars.LONGEST_NAME if setup.is_text else 22
        self.names = ["prior", *(short(clue, length) for clue in setup.case_labels)]

    @abstractmethod
    def panels(self) -> list[Panel]:
        """Returns the panel that follows the running totals, unless the stage does that."""

    def waiting(self, frame: Frame) -> Frame:
        """Adds what the panel shows during training."""
        return frame

    @abstractmethod
    def pictured(self, frame: Frame, step: Scored) -> Frame:
        """Adds the running totals to the panel or the stage."""

    @abstractmethod
    def began(self, step: Began) -> Frame:
        """Returns the frame that starts from the priors."""

    @abstractmethod
    def standing(self, step: Scored) -> list[Block]:
        """Returns the working that shows where the classes stand after this step."""

    def with_standing(self, likelihoods: Likelihoods, step: Weighed) -> list[Block]:
        """Returns a clue's likelihoods, and then where they leave the classes."""
        return [*likelihoods.blocks(), *self.standing(step)]

    @abstractmethod
    def effect(self, lean: float, towards: str) -> str:
        """Returns a sentence on what a clue does. `lean` is ln of its ratio of likelihoods."""

    @abstractmethod
    def normalised(self, step: Decided, winner: int) -> list[Block]:
        """Returns the working that turns the totals into posteriors."""

    @abstractmethod
    def last_question(self, step: Decided, winners: list[int]) -> Question:
        """Returns what Predict asks before the decision."""

    @abstractmethod
    def cell(self, step: Scored, c: int) -> str:
        """Returns class c's arithmetic at this step, for the key's table."""

    def _for_each(self, texts: list[str]) -> str:
        return listed([f"{text} for {tag}" for text, tag in zip(texts, self.tags, strict=True)])
