"""The sigmoid on paper."""

from collections.abc import Iterator, Sequence

from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import in_full

from ..softmax.rules import SOFTMAX
from ..topic_paper import TopicPaper, extreme
from .rules import NOTATION, SIGMOID
from .settings import SigmoidSettings
from .view import SigmoidView


class SigmoidPaper(TopicPaper[SigmoidView, SigmoidSettings]):
    def statement(self) -> Iterator[Block]:
        yield Note(
            f"A model gives the positive class the score z = {in_full(self.view.z[0])}. Turn it "
            "into a probability by the sigmoid, and compare with softmax of the scores z and 0."
        )
        yield NOTATION.formula(rf"{SIGMOID}, \quad \text{{softmax}}(z)_i = {SOFTMAX.right}")

    def questions(self) -> Sequence[Question]:
        return [
            ask("Find the odds against the positive class.", self.facts["powers"]),
            ask("Find its probability.", self.facts["p"]),
            ask(
                "What probability does softmax give to the other class, whose score is 0?",
                self.facts["other_class"],
            ),
        ]

    def flaw(self) -> str | None:
        if not self.view.z[0]:
            return "A score of 0 leaves nothing to work out."
        return extreme("The probability", self.known.p[0])
