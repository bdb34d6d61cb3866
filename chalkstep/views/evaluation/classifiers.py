"""The models that can be evaluated. Each is fitted by the generator that its own page shows.

To add one, write a function that fits it, and give it an entry in CLASSIFIERS.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from chalkstep.algorithms import knn, naive_bayes, perceptron
from chalkstep.algorithms.core.settings import Range, Setting, declare
from chalkstep.algorithms.core.steps import Array, Record
from chalkstep.algorithms.decision_tree import id3
from chalkstep.algorithms.gradient_descent import descent
from chalkstep.algorithms.gradient_descent.losses import sigmoid, softmax
from chalkstep.algorithms.gradient_descent.objective import Model, objective_for
from chalkstep.algorithms.gradient_descent.penalties import Strength
from chalkstep.algorithms.neural_network import backpropagation
from chalkstep.algorithms.neural_network.layers import Architecture, training_for
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.preparation.polynomials import Basis, Degree, basis_for, feature_count
from chalkstep.algorithms.svm import kernels, multiclass
from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.controls import OFF, Control
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import in_full

from ..naive_bayes.sizes import WORD_ROOM
from ..svm.refusals import FARTHEST
from .budget import Budget
from .ensembles import ENSEMBLE_SETTINGS, fit_ensemble, is_boosted

MOST_FIT_FEATURES = 500
NETWORK_EPOCHS = 200
# What a sentence calls a setting, where its name in a link would not do.
SYMBOLS = {"max_depth": "depth", "strength": "λ", "member_depth": "depth", "rounds": "trees"}


@dataclass(frozen=True)
class Classifier:
    """`fit` gets encoded training rows (or, if it `takes_words`, their codes) with the classes
    numbered from 0. Its model has `predict`, and `probabilities` or else `scores`, by class.
    One whose probabilities can be too small for a float has their `logits` too.

    The first of its `settings` is the one to tune. `levels` gives that one's values, simplest
    model first, for so many rows and columns. `scaling` says when its inputs are standardised.
    A comparison fits one that is not `in_league` only as A or B.
    """

    title: str
    fit: Callable[[Examples, Settings, Budget], Any]
    settings: Mapping[Setting, Control]
    levels: Callable[[int, int], Sequence[float]]
    regresses: bool = False
    takes_words: bool = False
    # Whether a column of 0s and 1s is handed to it as the codes of two words.
    counts_zero_one: bool = False
    scaling: Literal["never", "if asked", "always"] = "if asked"
    in_league: bool = True
    # Whether too high a level can overfit: more trees in a forest cannot.
    overfits: Callable[[Settings], bool] = lambda settings: True

    @property
    def main_setting(self) -> str:
        return next(iter(self.settings)).name

    @property
    def main_symbol(self) -> str:
        return SYMBOLS.get(self.main_setting, self.main_setting)

    def standardises(self, settings: Settings) -> bool:
        is_asked = settings["scale"] == "standardise"
        return self.scaling == "always" or (self.scaling == "if asked" and is_asked)

    def named(self, settings: Settings) -> str:
        values = {SYMBOLS.get(one.name, one.name): settings[one.name] for one in self.settings}
        shown = [
            value.replace("_", " ") if isinstance(value, str) else f"{name} = {in_full(value)}"
            for name, value in values.items()
            if value is not None
        ]
        return f"{self.title} ({', '.join(shown)})"


def _neighbours(rows: Examples, settings: Settings, budget: Budget) -> knn.Neighbours:
    # The search is quick in few columns; with more, every row is measured.
    scan = 70 + 0.012 * len(rows) + 0.00012 * rows.X.size
    per_query = min(scan, 2 ** min(rows.X.shape[1], 30))
    budget.spent += 3 * len(rows) + budget.queries * per_query
    budget.kept += rows.X.size
    return knn.store(rows.X, rows.y, rows.classes, k=settings["k"])


def _tree(rows: Examples, settings: Settings, budget: Budget) -> Any:
    depth = settings["max_depth"]
    steps = id3.train(rows.X, rows.y, rows.classes, rows.is_word, max_depth=depth)
    return budget.drain(steps, price=80 + 0.02 * len(rows))


class Machines(Record):
    svm: SvmClassifier

    def predict(self, X: Array) -> Array:
        return self.svm.predict(X)

    def scores(self, X: Array) -> Array:
        f = self.svm.scores(X)
        if self.svm.classes == 2:
            return np.hstack([0 * f, f])
        # Votes alone are too coarse for a curve. As in scikit-learn, each class's summed f adds
        # up to a third of a vote.
        sides = np.eye(self.svm.classes)
        binary_problems = [machine.problem for machine in self.svm.machines]
        sums = f @ np.array(
            [sides[binary.plus] - sides[binary.minus] for binary in binary_problems]
        )
        return np.asarray(self.svm.tally(f) + sums / (3 * (1 + abs(sums))))


def _machines(rows: Examples, settings: Settings, budget: Budget) -> Machines:
    kernel = kernels.choose(rows.X, kernel=settings["kernel"])
    is_far = 0 < FARTHEST * np.ptp(rows.X, axis=0).max() < abs(rows.X).max()
    if is_far and isinstance(kernel, kernels.Power):
        raise Refusal(
            "The points are too far from the origin for the SVM's kernel. Standardise them.",
            Offer("Standardise", {"scale": "standardise"}),
        )
    binary_problems = multiclass.arrange(rows.X, rows.y, kernel, C=settings["C"])
    price = 30 + 0.015 * len(rows) + 0.001 * rows.X.size
    # Each machine has its own share, so that a hard one cannot starve the others.
    pairs = max(10, budget.steps_at(price) // (2 * len(binary_problems)))
    steps = multiclass.train(binary_problems, rows.classes, pairs)
    model = budget.drain(steps, price, most=len(binary_problems) * (2 * pairs + 2) + 2)
    budget.spent += 0.005 * budget.queries * len(rows)
    budget.kept += rows.X.size + 4 * len(rows) * rows.classes
    return Machines(model if rows.classes > 2 else SvmClassifier((model,), 2))


class Separator(Record):
    line: perceptron.Line

    def predict(self, X: Array) -> Array:
        return np.asarray(np.maximum(self.line.predict(X), 0))

    def scores(self, X: Array) -> Array:
        f = self.line.scores(X) / (np.linalg.norm(self.line.w) or 1)
        return f if f.ndim == 2 else np.column_stack([0 * f, f])


def _perceptron(rows: Examples, settings: Settings, budget: Budget) -> Separator:
    train, y = (
        (perceptron.train, 2 * rows.y - 1)
        if rows.classes == 2
        else (perceptron.train_classes, rows.y)
    )
    epochs, seed = settings["epochs"], settings["seed"]
    steps = train(rows.X, y, epochs=epochs, order="shuffled", variant="pocket", seed=seed)
    line = budget.drain(steps, price=12 + 0.002 * rows.X.size)
    # Making all the passes that were asked for is no failure.
    budget.ran_out &= budget.is_used_up
    return Separator(line)


class Weights(Record):
    basis: Basis
    theta: Array
    classes: int

    def _outputs(self, X: Array) -> Array:
        weights = self.theta.reshape(-1, len(self.basis.powers) + 1)
        return np.asarray(weights[:, 0] + self.basis.features(X) @ weights[:, 1:].T)

    def predict(self, X: Array) -> Array:
        return self.probabilities(X).argmax(axis=1) if self.classes else self._outputs(X)[:, 0]

    def probabilities(self, X: Array) -> Array:
        return _shares(self._outputs(X))

    def logits(self, X: Array) -> Array:
        z = self._outputs(X)
        return z if z.shape[1] > 1 else np.hstack([np.zeros_like(z), z])


def _shares(z: Array) -> Array:
    """Probabilities from a score for each class or, for two classes, a single score."""
    return softmax(z, axis=1) if z.shape[1] > 1 else sigmoid(z * [-1, 1])


def _descent(rows: Examples, settings: Settings, budget: Budget) -> Weights:
    degree = settings["degree"]
    if (highest := max(_degrees(rows.X.shape[1], range(1, degree + 1)))) < degree:
        raise Refusal(
            f"Descent at degree {degree} makes more than {MOST_FIT_FEATURES} features. Lower it.",
            Offer(f"Use degree {highest}", {"degree": str(highest)}),
        )
    basis = basis_for(rows.X, degree, standardise=True)
    model: Model = "softmax" if rows.classes > 2 else "logistic" if rows.classes else "linear"
    features = basis.features(rows.X)
    objective = objective_for(features, rows.y, model, penalty="l2", strength=settings["strength"])
    price = 30 + 0.001 * objective.targets.size * (features.shape[1] + 25)
    steps = descent.train(objective, optimiser="momentum", epochs=budget.steps_at(price))
    budget.spent += 0.05 * budget.queries * features.shape[1]
    return Weights(basis, budget.drain(steps, price), rows.classes)


def _degrees(columns: int, wanted: Sequence[int]) -> list[int]:
    return [d for d in wanted if d == 1 or feature_count(columns, d) <= MOST_FIT_FEATURES]


def _bayes(rows: Examples, settings: Settings, budget: Budget) -> Any:
    coded, smoothing = np.flatnonzero(rows.is_word).tolist(), settings["smoothing"]
    steps = naive_bayes.train(
        rows.X, rows.y, rows.classes, coded, smoothing=smoothing, divisor=settings["divisor"]
    )
    return budget.drain(steps, price=100 + 0.05 * len(rows))


class Filter(Record):
    bag: naive_bayes.Bag

    def predict(self, X: Array) -> Array:
        return self.bag.predict(X[:, 0].tolist())

    def probabilities(self, X: Array) -> Array:
        return self.bag.probabilities(X[:, 0].tolist())

    def logits(self, X: Array) -> Array:
        return self.bag.logits(X[:, 0].tolist())


def _filter(rows: Examples, settings: Settings, budget: Budget) -> Filter:
    messages = rows.X[:, 0].tolist()
    steps = naive_bayes.read(messages, rows.y, rows.classes, smoothing=settings["smoothing"])
    bag = budget.drain(steps, price=50)
    budget.spent += sum(map(len, messages)) * (0.5 + 0.3 * budget.queries / len(rows))
    budget.kept += len(bag.dictionary) * (rows.classes + WORD_ROOM)
    return Filter(bag)


class Layers(Record):
    network: Architecture
    theta: Array

    def predict(self, X: Array) -> Array:
        return np.asarray(self.probabilities(X).argmax(axis=1))

    def probabilities(self, X: Array) -> Array:
        return _shares(backpropagation.outputs_of(self.network, self.theta, X.T)[-1].T)


def _network(rows: Examples, settings: Settings, budget: Budget) -> Layers:
    training = training_for(
        rows.X, rows.y, rows.classes, hidden="{units},{units}".format(**settings)
    )
    price = 150 + 0.002 * len(rows) * (training.network.size + 60)
    epochs = min(NETWORK_EPOCHS, budget.steps_at(price))
    steps = backpropagation.train(training, epochs=epochs, seed=settings["seed"])
    theta = budget.drain(steps, price, most=2 * NETWORK_EPOCHS)
    # A network has no test of convergence, so only having fewer epochs than usual is news.
    budget.ran_out = epochs < NETWORK_EPOCHS
    return Layers(training.network, theta)


CLASSIFIERS = {
    "knn": Classifier(
        "kNN",
        _neighbours,
        {declare("k", knn.K, 5): Control("Neighbours k", main=True)},
        lambda rows, columns: [k for k in (49, 35, 25, 15, 9, 5, 3, 1) if k <= rows],
        regresses=True,
    ),
    "decision_tree": Classifier(
        "Tree",
        _tree,
        {
            declare("max_depth", id3.Depth, 4): Control(
                "Greatest depth",
                main=True,
                extent=Extent(1, 20),
                names={str(id3.DEEPEST): "No limit"},
            )
        },
        lambda rows, columns: (1, 2, 3, 4, 6, 8, 12),
        regresses=True,
        takes_words=True,
        scaling="never",
    ),
    "gradient_descent": Classifier(
        "Descent",
        _descent,
        {
            declare("degree", Degree, 1): Control(
                "Polynomial degree",
                "Logistic, softmax or linear regression, always on standardised features.",
                main=True,
            ),
            declare("strength", Strength, 0.01): Control(
                "L2 penalty λ", extent=Extent(0.0001, 100), names=OFF
            ),
        },
        lambda rows, columns: _degrees(columns, (1, 2, 3, 4, 5, 7)),
        regresses=True,
        scaling="always",
    ),
    "perceptron": Classifier(
        "Perceptron",
        _perceptron,
        {
            declare("epochs", Annotated[int, Range(1, 100)], 10): Control(
                "Most passes", "The rows are shuffled, and the best line so far is kept.", main=True
            )
        },
        lambda rows, columns: (1, 2, 3, 5, 10, 20),
    ),
    "svm": Classifier(
        "SVM",
        _machines,
        {
            declare("C", multiclass.Cost, 1.0): Control(
                "Cost C", main=True, extent=Extent(0.001, 10_000)
            ),
            declare("kernel", kernels.Name, "rbf"): Control(
                "Kernel", main=True, names={"poly": "Cubic", "rbf": "RBF"}
            ),
        },
        lambda rows, columns: (0.01, 0.1, 1, 10, 100, 1000),
    ),
    "naive_bayes": Classifier(
        "Bayes",
        _bayes,
        {
            declare("smoothing", naive_bayes.Smoothing, 1.0): Control(
                "Smoothing k",
                (
                    "Added to each count of a word, or of a 0 or 1. Other numbers take a normal "
                    "curve, and ignore it."
                ),
                main=True,
                extent=Extent(0.01, 100),
                names=OFF,
            )
        },
        lambda rows, columns: naive_bayes.CANDIDATES[::-1],
        takes_words=True,
        counts_zero_one=True,
    ),
    "neural_network": Classifier(
        "Network",
        _network,
        {
            declare("units", Annotated[int, Range(1, 8)], 4): Control(
                "Units in each layer",
                f"Two hidden layers of tanh units, trained by Adam for {NETWORK_EPOCHS} epochs.",
                main=True,
            )
        },
        lambda rows, columns: (1, 2, 3, 4, 6, 8),
    ),
    "ensemble": Classifier(
        "Ensemble",
        fit_ensemble,
        ENSEMBLE_SETTINGS,
        lambda rows, columns: (1, 2, 3, 5, 10, 20, 40),
        regresses=True,
        takes_words=True,
        scaling="never",
        in_league=False,
        overfits=is_boosted,
    ),
}
MESSAGE_FILTER = replace(CLASSIFIERS["naive_bayes"], fit=_filter, scaling="never")


def classifier_for(name: str, rows: Examples) -> Classifier:
    return MESSAGE_FILTER if rows.holds_messages else CLASSIFIERS[name]
