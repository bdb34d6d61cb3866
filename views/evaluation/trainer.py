"""Fits classifiers, with their encoding, to whatever rows it is handed, and counts the work."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.steps import Array, Record
from algorithms.examples import Encoding, Examples, learn_encoding

from ..core.progress import report_progress
from ..core.view import Refusal, Settings
from ..core.working import Offer
from .budget import Budget
from .classifiers import CLASSIFIERS

# Five fits that use all their steps must fit in a run, as 5-fold is the usual way on.
WORK_OF_A_FIT = 650_000
WORK_OF_A_RUN = 4_000_000
# Encoding, marking and drawing, which even a model that only stores its rows must pay for.
OVERHEAD = 3000


class Unanimous(Record):
    """What any classifier learns from rows of a single class."""

    def predict(self, X: Array) -> Array:
        return np.zeros(len(X), int)

    def probabilities(self, X: Array) -> Array:
        return np.ones((len(X), 1))


class Fitted(Record):
    """Takes rows in the data's units. The model knows only the classes `seen` in training."""

    encoding: Encoding
    model: Any
    seen: Array
    classes: int

    @property
    def gives_probabilities(self) -> bool:
        return bool(self.classes) and hasattr(self.model, "probabilities")

    def predict(self, X: Array) -> Array:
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


class Trainer:
    """Serves one run of `planned` fits, each to be asked about `queries` rows. It gives up, with
    `way_on`, as soon as it is plain that they will not all be afforded."""

    def __init__(
        self, settings: Settings, planned: int, queries: int, patience: int, way_on: Offer
    ) -> None:
        self.settings, self.planned, self.queries = settings, planned, queries
        self.patience, self.way_on = patience, way_on
        self.costs: list[float] = []
        self.unfinished: Counter[str] = Counter()

    def fit(self, training: Examples, name: str = "", **changes: float) -> Fitted:
        self._check_work(len(training))
        done, classifier = len(self.costs), CLASSIFIERS[name or self.settings["classifier"]]
        report_progress(done / self.planned, f"Fitting model {done + 1:,} of {self.planned:,}")
        standardise = self.settings["scale"] == "standardise"
        encoding = learn_encoding(training, standardise, keep_codes=classifier.takes_words)
        X = encoding(training.X)
        is_word = training.is_word if classifier.takes_words else (False,) * X.shape[1]
        rows = replace(training, X=X, is_word=is_word)
        seen, codes = np.unique(training.groups, return_inverse=True)
        if training.classes:
            rows = replace(rows, y=codes, classes=len(seen))
        budget = Budget(WORK_OF_A_FIT * self.patience, self.queries)
        settings = {**self.settings, **changes}
        model = Unanimous() if rows.classes == 1 else classifier.fit(rows, settings, budget)
        self.costs.append(OVERHEAD + budget.spent)
        self.unfinished.update([classifier.title] * budget.ran_out)
        return Fitted(encoding, model, seen, training.classes)

    def fit_at(self, training: Examples, level: float) -> Fitted:
        """With the classifier's main setting at this level."""
        dial = CLASSIFIERS[self.settings["classifier"]].dial
        return self.fit(training, "", **{dial: level})

    def _check_work(self, rows: int) -> None:
        to_come = (self.planned - len(self.costs)) * min(self.costs, default=0)
        if sum(self.costs) + to_come > WORK_OF_A_RUN * self.patience:
            raise Refusal(
                f"This needs {self.planned:,} fits to about {rows:,} rows each, which is more "
                "work than one run is allowed.",
                self.way_on,
            )
