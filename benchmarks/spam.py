"""Training a spam filter, beside scikit-learn's CountVectorizer and MultinomialNB."""

import statistics
import timeit
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.preparation.tokens import WORD, tokens_of

from .table import heading, row

SMS = Path(__file__).parents[2] / "shared" / "data" / "sms_spam.tsv"
MESSAGES = 5574
REPEATS = 7


def inbox() -> tuple[str, list[str], Array]:
    """The SMS collection or, without it, as many messages of words that follow Zipf's law."""
    if SMS.exists():
        lines = [
            line.split("\t", 1) for line in SMS.read_text(encoding="utf-8").strip().split("\n")
        ]
        return (
            SMS.name,
            [text for _, text in lines],
            np.array([label == "spam" for label, _ in lines], int),
        )
    random = np.random.RandomState(0)
    ranks = random.zipf(1.25, (MESSAGES, 16)) % 10_000
    texts = [" ".join(f"w{rank}" for rank in message) for message in ranks]
    return "synthetic (no SMS file)", texts, (random.random_sample(MESSAGES) < 0.13).astype(int)


def spam() -> None:
    name, texts, y = inbox()

    def chalkstep() -> None:
        final_model(naive_bayes.read([tokens_of(text) for text in texts], y, 2))

    def scikit_learn() -> None:
        MultinomialNB().fit(CountVectorizer(token_pattern=WORD.pattern).fit_transform(texts), y)

    ours, theirs = (
        statistics.median(timeit.repeat(train, number=1, repeat=REPEATS))
        for train in (chalkstep, scikit_learn)
    )
    heading(
        "Training a spam filter from raw text",
        "Inbox",
        "Messages",
        "Chalkstep",
        "CountVectorizer and MultinomialNB",
        "Ratio",
    )
    row(
        name,
        f"{len(texts):,}",
        f"{1000 * ours:.0f} ms",
        f"{1000 * theirs:.0f} ms",
        f"{ours / theirs:.2f}×",
    )
