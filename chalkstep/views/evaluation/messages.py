"""A table of messages, which only naive Bayes can read."""

from collections.abc import Iterable

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.preparation.tokens import tokens_of
from chalkstep.inputs.dataset import Dataset, excerpt
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer

from ..naive_bayes.data_kind import counts_rows, features_of, holds_messages
from ..naive_bayes.sizes import checked_sizes
from .classifiers import CLASSIFIERS

BAYES = {"classifier": "naive_bayes"}


def message_column(data: Dataset) -> str | None:
    """The column of messages, if there is nothing else to learn from."""
    features = features_of(data)
    is_alone = all(name in features or counts_rows(data[name]) for name in data.features)
    return (
        features[0]
        if len(features) == 1 and is_alone and holds_messages(data[features[0]])
        else None
    )


def as_cases(texts: Iterable[str]) -> Array:
    """One column, whose cells hold each message's tokens."""
    return np.fromiter((tuple(tokens_of(text)) for text in texts), object)[:, None]


def texts_at(problem: Problem, points: Array) -> list[str]:
    return [(problem.words[0] or ())[int(code)] for code in points[:, 0]]


def check_messages(problem: Problem, settings: Settings) -> None:
    holds = f"{excerpt(problem.names[0])} holds messages"
    if not problem.classes:
        raise Refusal(
            f"{holds}, which Bayes sorts into classes, and the target is an amount.",
            Offer("Take each number as a class", {"task": "classification", **BAYES}),
        )
    if settings["question"] == "comparison":
        raise Refusal(
            f"{holds}. Only Bayes can read them, so it has no rival here.",
            Offer("Cross-validate Bayes", {"question": "validation", "method": "kfold", **BAYES}),
        )
    if settings["classifier"] != "naive_bayes":
        raise Refusal(
            f"{holds}, which {CLASSIFIERS[settings['classifier']].title} cannot read. Bayes can.",
            Offer("Use Bayes", BAYES),
        )
    if settings["question"] == "complexity" and settings["vary"] == "sample":
        raise Refusal(
            f"{holds}, which have no high end for a sample to miss.",
            Offer("Vary the amount of data instead", {"vary": "size"}),
        )
    checked_sizes(problem, is_text=True)
