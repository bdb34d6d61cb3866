"""What the challenges measure, beyond the facts of the last step."""

from collections import Counter

from chalkstep.algorithms.preparation.tokens import tokens_of
from chalkstep.contract import Trial

from .view import NaiveBayesView


def words_added(trial: Trial[NaiveBayesView]) -> int:
    return (_words(trial.view) - _words(trial.start)).total()


def words_lost(trial: Trial[NaiveBayesView]) -> int:
    return (_words(trial.start) - _words(trial.view)).total()


def is_spam(trial: Trial[NaiveBayesView]) -> bool:
    posteriors = trial.view.facts(trial.view.last)["posteriors"].value
    return trial.view.problem.classes[int(posteriors.argmax())] == "spam"


def _words(view: NaiveBayesView) -> Counter[str]:
    return Counter(tokens_of(view.settings.message))
