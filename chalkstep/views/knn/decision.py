"""Tells the last step: the neighbours' vote, or their mean."""

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.knn import Decided
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.contract import tells
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import listed, num

from .picture import QueryPicture
from .working import Working

HELD_OUT = Note("The test points were not stored, so their error measures generalisation.")


class DecisionStep:
    def __init__(self, working: Working, picture: QueryPicture) -> None:
        self.working, self.picture = working, picture
        self.query, self.problem, self.model = working.query, working.problem, working.model

    @tells
    def decided(self, step: Decided) -> Frame:
        picture, query = self.picture, self.query
        marks = picture.neighbourhood(query.size - 1)
        if self.model.classes:
            sentence, arithmetic = self._vote(int(step.answer)), self.working.shares()
            marks += picture.spokes(self.problem.train[query.nearest])
            marks += picture.handle(self.problem.colours[int(step.answer)])
        else:
            sentence, arithmetic = self._mean(), self.working.mean()
            marks += [*picture.prediction(), *picture.handle()]
        working: list[Block] = [arithmetic, *self.working.neighbours()]
        working += self.working.tie_for_last()
        if len(self.problem.X_test):
            working.append(HELD_OUT)
        return Frame(sentence, working, marks)

    def _mean(self) -> str:
        k, mean = self.query.size, "weighted mean" if self.model.weighted else "mean"
        whose = f"the {mean} of its {k} nearest points" if k > 1 else "that of its nearest point"
        value = self.query.prediction.text
        sentence = f"At {self.picture.name}, kNN predicts the value {value}: {whose}."
        if self.picture.shows_every_input:
            sentence += " The curve is its prediction for every other query."
        return sentence

    def _vote(self, winner: int) -> str:
        k, votes, tags = self.query.size, self.query.votes, self.problem.tags
        tied, won = np.flatnonzero(knn.leaders(votes)), num(votes[winner])
        if len(tied) > 1:
            return (
                f"The {k} neighbours vote, and {listed([tags[c] for c in tied])} tie, with {won} "
                f"each. {self._tie_break(tied)}: {tags[winner]}."
            )
        if k == 1:
            why = "the class of its nearest point"
        elif self.model.weighted:
            why = f"the {k} neighbours give it {won} of {num(votes.sum())} weighted votes"
        else:
            share = "all" if votes[winner] == k else f"{won} of"
            why = f"the class of {share} its {k} nearest points"
        sentence = f"At {self.picture.name}, kNN predicts {tags[winner]}: {why}."
        if self.picture.shows_every_input:
            sentence += " The shading is its prediction everywhere else."
        return sentence

    def _tie_break(self, tied: Array) -> str:
        nearest = self.query.nearest
        first, second, *_ = sorted(int(np.argmax(self.model.y[nearest] == c)) for c in tied)
        near, far = self.query.distances[nearest[[first, second]]]
        if far - near > TIE_TOLERANCE * far:
            return "A tied vote goes to the class with the nearest member"
        return "Their nearest members are equally near, so row order breaks the tie"
