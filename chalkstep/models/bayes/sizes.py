"""Measures how much there is to count, and refuses too much before any counts are stored."""

from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.preparation.tokens import tokens_of
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal

# Beside its count in each class, a word takes the room of this many numbers.
WORD_ROOM = 4
MOST_COUNTS = 2_500_000
MOST_TOKENS = 4_000_000
MOST_TOKENS_ON_A_PAGE = 1_000_000
# This limits the number of tokens times the number of classes.
MOST_LIKELIHOODS = 80_000_000


@dataclass(frozen=True)
class Sizes:
    """`counts` is how many numbers a model holds. `longest_case` is in words or values."""

    counts: int
    longest_case: int


def checked_sizes(problem: Problem, is_text: bool) -> Sizes:
    classes = len(problem.classes)
    most_words = MOST_COUNTS // (classes + WORD_ROOM)
    if is_text:
        words, longest_case = _dictionary(problem, most_words)
    else:
        words, longest_case = sum(len(words or ()) for words in problem.words), len(problem.names)
    if words > most_words:
        raise Refusal(
            f"There are too many different words to count: with {classes:,} classes, the limit is "
            f"{most_words:,}."
        )
    return Sizes(words * (classes + WORD_ROOM), longest_case)


def _dictionary(problem: Problem, enough: int) -> tuple[int, int]:
    """Returns the number of different words, and the length of the longest message. It stops
    counting once there are more than `enough` words."""
    most = MOST_TOKENS_ON_A_PAGE if problem.plan.staged else MOST_TOKENS
    most = min(most, MOST_LIKELIHOODS // len(problem.classes))
    texts, seen, total, longest = problem.words[0] or (), set[str](), 0, 1
    for code in problem.points[:, 0].astype(np.intp).tolist():
        tokens = tokens_of(texts[code])
        seen.update(tokens)
        total, longest = total + len(tokens), max(longest, len(tokens))
        if total > most:
            raise Refusal(f"The messages hold too many words in all: the limit here is {most:,}.")
        if len(seen) > enough:
            break
    return len(seen), longest
