"""Chooses among a worksheet's variants so that copying a neighbour's answers does not pay."""

from collections import Counter
from typing import NamedTuple

from chalkstep.exports.answers import in_words
from chalkstep.paper.paper import AnyPaper
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.questions import Quantity

# An answer, with the place of the part that it is for.
Answer = tuple[int, str]


class Exercise(NamedTuple):
    scene: Scene
    paper: AnyPaper


class Spread:
    """Holds the exercises that have been drawn, and gives out first those with rare answers."""

    def __init__(self) -> None:
        self.waiting: list[tuple[Exercise, frozenset[Answer]]] = []
        self.given = 0
        self._uses = Counter[Answer]()
        self._keys_given = set[frozenset[Answer]]()

    def add(self, exercise: Exercise) -> None:
        self.waiting.append((exercise, _rough_answers(exercise.paper)))

    @property
    def has_a_fresh_one(self) -> bool:
        return any(self._staleness(answers) == (False, 0) for _, answers in self.waiting)

    def take(self) -> Exercise:
        freshest = min(self.waiting, key=lambda pair: self._staleness(pair[1]))
        self.waiting.remove(freshest)
        exercise, answers = freshest
        self.given += 1
        self._uses.update(answers)
        self._keys_given.add(answers)
        return exercise

    def _staleness(self, answers: frozenset[Answer]) -> tuple[bool, int]:
        """Returns whether another variant has all these answers, and how many of them are right
        on more than half of the variants so far."""
        common = [answer for answer in answers if 2 * self._uses[answer] > self.given]
        return answers in self._keys_given, len(common)


def _rough_answers(paper: AnyPaper) -> frozenset[Answer]:
    """Returns the paper's answers. Numbers are rounded, since two that are close would be marked
    alike."""
    answers = (
        " ".join(f"{value + 0:.2g}" for value in question.values)
        if isinstance(question, Quantity)
        else in_words(question, paper)
        for question in paper.questions()
    )
    return frozenset(enumerate(answers))
