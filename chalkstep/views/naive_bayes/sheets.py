"""The panels: the most telling words, the messages, and the validation curve."""

import numpy as np

from chalkstep.algorithms.naive_bayes import CANDIDATES, Bag, Tested
from chalkstep.models.bayes.wording import short
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Note, Table
from chalkstep.vocabulary.panels import Chart, Sheet
from chalkstep.vocabulary.text import from_log, num

from .setup import Setup

TELLING_WORDS = 12
MOST_MESSAGES = 60


def telling_words(setup: Setup, bag: Bag) -> Sheet:
    """Lists the words that most favour each class over the next best class."""
    evidence = bag.words.log_likelihoods(np.arange(len(bag.dictionary)), bag.smoothing)
    columns = []
    for c in range(len(bag.sizes)):
        leans = evidence[:, c] - np.delete(evidence, c, axis=1).max(axis=1)
        best = np.lexsort([-bag.words.counts[c], -leans])[:TELLING_WORDS]
        columns.append([_telling(bag.dictionary[word], leans[word]) for word in best])
    rows = [row for row in zip(*columns, strict=True) if any(row)]
    note = Note(
        "How many times as likely each word is in this class as in any other, "
        f"with k = {num(bag.smoothing)}."
    )
    return Sheet("words", "Telling words", [note, Table(setup.problem.tags, rows)])


def _telling(word: str, lean: float) -> str:
    strength = "(only here)" if lean == np.inf else f"×{from_log(lean)}"
    return f"{short(word)} {strength}" if lean > 0 else ""


def messages(setup: Setup) -> Sheet:
    problem = setup.problem
    codes, labels = problem.X[:MOST_MESSAGES, 0], problem.y[:MOST_MESSAGES]
    rows = [
        (short(setup.text(code), 60), problem.tags[c])
        for code, c in zip(codes, labels, strict=True)
    ]
    patches = [{"query": str(int(code)), "message": ""} for code in codes]
    which = f"the first {len(rows)}" if len(rows) < len(problem.X) else "these"
    note = Note(f"Click one of {which} to classify it.", screen_only=True)
    return Sheet("messages", "Messages", [note, Table(["message", "class"], rows, patches=patches)])


def validation_curve(tested: Tested) -> Chart:
    errors = np.array(tested.errors)
    layout = {
        "xaxis": panels.axis("smoothing k", (CANDIDATES[0] / 1.5, CANDIDATES[-1] * 1.5), log=True),
        "yaxis": panels.axis("errors", panels.padded(errors, 0.12, floor=0), whole=True),
    }
    curve = panels.line(np.array(CANDIDATES), errors, dots=True)
    return Chart("validation", "Validation curve", [curve], layout, leads=True)
