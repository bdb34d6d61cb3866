"""Fits classifiers, with their encoding, to whatever rows it is handed, and counts the work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record
from chalkstep.algorithms.evaluation.metrics import log_odds_of, reaches
from chalkstep.algorithms.naive_bayes import log
from chalkstep.algorithms.preparation.examples import Encoding, Examples, learn_encoding
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import count

from ..naive_bayes.zero_one import counted_inputs
from .budget import Budget
from .classifiers import CLASSIFIERS, classifier_for

# Five fits that use all their steps must fit in a run, as 5-fold is the usual way on.
WORK_OF_A_FIT = 650_000
WORK_OF_A_RUN = 4_000_000
# Encoding, marking and drawing, which even a model that only stores its rows must pay for.
OVERHEAD, PER_NUMBER = 2500, 0.05
# Every step keeps its model and its rows, on the command line too.
MOST_KEPT = 16_000_000

# Each way on, with the number of fits that it needs.
CheaperRuns = Sequence[tuple[int, Offer]]


class Unanimous(Record):
    """What any classifier learns from rows of a single class."""

    def predict(self, X: Array) -> Array:
        return np.zeros(len(X), int)

    def probabilities(self, X: Array) -> Array:
        return np.ones((len(X), 1))


class Fitted(Record):
    """A run's fit `number`, to these `rows`. It takes rows in the data's units.

    The `model` numbers the classes by their places in `seen`. With a `threshold`, the answer is
    the `positive` one of two classes wherever its confidence reaches that.
    """

    title: str
    number: int
    rows: Array
    encoding: Encoding
    model: Any
    seen: Array
    classes: int
    positive: int
    ran_out: bool
    threshold: float | None = None

    @property
    def gives_probabilities(self) -> bool:
        return bool(self.classes) and hasattr(self.model, "probabilities")

    def predict(self, X: Array) -> Array:
        if self.threshold is not None:
            is_called = reaches(self.confidences(X)[:, self.positive], self.threshold)
            return np.where(is_called, self.positive, 1 - self.positive)
        answers = self.model.predict(self.encoding(X))
        return np.asarray(self.seen[answers] if self.classes else answers)

    def confidences(self, X: Array) -> Array:
        """Probabilities or, failing those, each class's lead s squashed to ½ + ½·s/(1 + |s|)."""
        confidences = np.zeros((len(X), self.classes))
        if self.gives_probabilities:
            confidences[:, self.seen] = self.model.probabilities(self.encoding(X))
        else:
            scores = self.model.scores(self.encoding(X))
            second, best = np.split(np.sort(scores)[:, -2:], 2, axis=1)
            lead = scores - np.where(scores == best, second, best)
            confidences[:, self.seen] = (1 + lead / (1 + abs(lead))) / 2
        return confidences

    def log_odds(self, X: Array) -> Array:
        if not self.gives_probabilities:
            p = self.confidences(X)[:, self.positive]
            return np.asarray(log(p) - log(1 - p))
        if not hasattr(self.model, "logits"):
            return log_odds_of(log(self.confidences(X)), self.positive)
        logits = np.full((len(X), self.classes), -np.inf)
        logits[:, self.seen] = self.model.logits(self.encoding(X))
        return log_odds_of(logits, self.positive)


class Trainer:
    """Serves one run of `planned` fits, each to be asked about `queries` rows and a picture's
    `nodes`. It gives up, with a way on, as soon as it is plain that they cannot all be afforded.
    The fits go round so many `kinds` of classifier in turn."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        planned: int = 1,
        queries: int = 0,
        nodes: int = 0,
        cheaper_runs: CheaperRuns = (),
        kinds: int = 1,
    ) -> None:
        self.problem, self.settings, self.cheaper_runs = problem, settings, cheaper_runs
        self.planned, self.kinds, self.queries, self.nodes = planned, kinds, queries, nodes
        self.patience = 1 if problem.plan.staged else COMMAND_LINE_PATIENCE
        self.is_category = tuple(counted_inputs(problem, settings))
        self.costs: list[float] = []
        self.sizes: list[int] = []
        self.fewest_rows = len(problem.rows)
        self.unfinished: Counter[str] = Counter()

    def fit(self, training: Examples, name: str = "", **changes: float) -> Fitted:
        done = len(self.costs)
        classifier = classifier_for(name or self.settings["classifier"], training)
        report_progress(done / self.planned, f"Fitting model {done + 1:,} of {self.planned:,}")
        settings = {**self.settings, **changes}
        settings["k"] = min(settings["k"], len(training))
        if classifier.counts_zero_one:
            training = replace(training, is_word=self.is_category)
        standardise = classifier.standardises(settings)
        encoding = learn_encoding(training, standardise, keep_codes=classifier.takes_words)
        X = encoding(training.X)
        is_word = training.is_word if classifier.takes_words else (False,) * X.shape[1]
        rows, seen = replace(training, X=X, is_word=is_word), np.unique(training.groups)
        if len(seen) == 2 and seen[0] == self.problem.plus and not classifier.takes_words:
            # A model with one score gives it to its second class.
            seen = seen[::-1]
        if training.classes:
            places = np.argsort(seen)[np.searchsorted(np.sort(seen), training.y)]
            rows = replace(rows, y=places, classes=len(seen))
        budget = Budget(WORK_OF_A_FIT * self.patience, self.queries + self.nodes)
        model = Unanimous() if rows.classes == 1 else classifier.fit(rows, settings, budget)
        self.costs.append(OVERHEAD + PER_NUMBER * X.size + budget.spent)
        self.sizes.append(budget.kept + 2 * len(training) + self.queries * training.X.shape[1])
        self.fewest_rows = min(self.fewest_rows, len(training))
        self._check_work(len(training))
        self.unfinished.update([classifier.title] * budget.ran_out)
        about = classifier.named(settings), done, training.rows
        answers = seen, training.classes, self.problem.plus
        return Fitted(*about, encoding, model, *answers, budget.ran_out)

    def fit_at(self, training: Examples, level: float) -> Fitted:
        """With the classifier's main setting at this level."""
        main_setting = CLASSIFIERS[self.settings["classifier"]].main_setting
        return self.fit(training, "", **{main_setting: level})

    def _share(self, work: float, numbers: float) -> float:
        """Of what one run is allowed."""
        return max(work / (WORK_OF_A_RUN * self.patience), numbers / MOST_KEPT)

    def _least_total(self, so_far: Sequence[float]) -> float:
        """If each fit to come is as cheap as the cheapest of its kind."""
        a_round = sum(min(so_far[kind :: self.kinds], default=0) for kind in range(self.kinds))
        return sum(so_far) + a_round * ((self.planned - len(so_far)) // self.kinds)

    def _check_work(self, rows: int) -> None:
        if 1 < self.planned == len(self.costs):
            return
        work, kept = self._least_total(self.costs), self._least_total(self.sizes)
        if self._share(work, kept) <= 1:
            return
        # A way on may fit other models than these, which may use all their steps.
        dearest = self._share(max(WORK_OF_A_FIT * self.patience, *self.costs), max(self.sizes))
        offers = [offer for fits, offer in self.cheaper_runs if fits * dearest <= 1][:1]
        # One fit is too much only if every query is measured against every row.
        excess = self._share(work, kept) ** (0.5 if self.planned == 1 else 1)
        fewer = fewer_rows(int(len(self.problem.rows) / (1.5 * excess)))
        raise Refusal(
            f"This needs {count(self.planned, 'fit')} to about {rows:,} rows, which is more than "
            f"one run is allowed. {(offers or [fewer])[0].label}.",
            *offers or [fewer],
        )


def fewer_rows(most: int) -> Offer:
    rows = max(2, int(str(most)[0].ljust(len(str(most)), "0")))
    return Offer(f"Use a sample, with rows = {rows}", {"rows": str(rows)})
