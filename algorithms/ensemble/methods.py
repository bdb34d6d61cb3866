"""Bagging (Breiman, 1996), random forests (Breiman, 2001), AdaBoost (Freund and Schapire, 1997;
for several classes, SAMME) and gradient boosting of squared error (Friedman, 2001).

Ties within a tree are broken as in ID3, and a tied vote goes to the class that comes first among
the training rows. Classes are 0, 1, 2, …; with `classes` = 0 the target is an amount.
"""

import math
from collections.abc import Mapping
from typing import Annotated, Literal

import numpy as np
from numpy.random import RandomState

from ..core.arguments import Answers, Table, checked
from ..core.settings import Range
from ..core.steps import Array, Record, Step, Steps, Unsuitable
from ..decision_tree.id3 import DEEPEST, Depth, Training
from ..numerics.rounding import TIE_TOLERANCE, mean_of
from .members import Ensemble, Fit, Grower, Member

Method = Literal["bagging", "forest", "adaboost", "gradient_boosting"]
Criterion = Literal["gini", "entropy", "error", "variance"]
Start = Literal["mean", "zero"]
Rounds = Annotated[int, Range(1, 500, log=True)]
Rate = Annotated[float, Range(0.001, 1, log=True)]
Offered = Annotated[int, Range(1, 2000, log=True)]
Ending = Literal["rounds", "perfect", "chance"]

# These are the usual learning rate and depth of each boosting method.
BOOSTERS = {"adaboost": (1.0, 1), "gradient_boosting": (0.3, 2)}
# With more rows × features on offer than this, trees of any depth would take minutes.
MOST_WITHOUT_LIMIT, DEPTH_WHEN_LARGE = 10_000, 8


class Started(Step[Ensemble]):
    pass


class InRound(Step[Ensemble]):
    round: int


class Sampled(InRound):
    rows: Array


class Grown(InRound):
    member: Member


class Added(Grown):
    pass


class Voted(Added):
    """`voters` counts, for each row, the trees that never drew it. `totals` is what they say."""

    totals: Array
    voters: Array

    @property
    def judged(self) -> Array:
        """The rows that some tree never drew."""
        return np.flatnonzero(self.voters)

    @property
    def answers(self) -> Array:
        """The out-of-bag answer for each of the `judged` rows."""
        judged = self.judged
        return self.model.decide(self.totals[judged], self.voters[judged])


class Tested(Grown):
    weights: Array
    is_wrong: Array
    error: float


class Weighed(Added):
    weights: Array
    error: float
    alpha: float


class Reweighted(Tested):
    alpha: float
    normaliser: float
    before: Array


class Measured(InRound):
    predictions: Array
    residuals: Array


class Fitted(Grown):
    residuals: Array
    corrections: Array


class Corrected(Added):
    """`residuals` are those that the tree was fitted to, when the sum stood at `before`."""

    before: Array
    residuals: Array
    corrections: Array
    predictions: Array


class Finished(Step[Ensemble]):
    ending: Ending = "rounds"


def bag(trees: Grower, rounds: int, random: RandomState) -> Steps:
    X, n = trees.X, len(trees.y)
    model = trees.empty_ensemble(averages=True)  #: start with no trees
    totals, voters = model.no_ballots(n), np.zeros(n, np.int32)
    yield Started(model)
    for m in trees.rounds(rounds):  #: for m = 1 … M
        rows = random.randint(n, size=n, dtype=np.int32)  #: draw n rows, with replacement
        yield Sampled(model, m, rows)
        member = trees.grow(rows)  #: grow a tree on them$with_offers
        yield Grown(model, m, member)
        model = model.joined_by(member)  #: add it to the $whole
        is_out = np.bincount(rows, minlength=n) == 0
        said, voters = model.ballots(member.tree.predict(X)), voters + is_out
        totals = totals + (said.T * is_out).T  #: count its answers for the rows left out
        yield Voted(model, m, member, totals, voters)
    yield Finished(model)  #: predict by the trees' $whole
    return trees.stop


def adaboost(trees: Grower, rounds: int, rate: float) -> Steps:
    X, y, K = trees.X, trees.y, trees.training.classes
    model, w = trees.empty_ensemble(), np.full(len(y), 1 / len(y))  #: w ← 1/n for every point
    ending: Ending = "rounds"
    yield Started(model)
    for m in trees.rounds(rounds):  #: for m = 1 … M
        member = trees.fit(w, m)  #: fit a tree to the weighted points
        is_wrong = member.tree.predict(X) != y
        e = float(w[is_wrong].sum())  #: e ← the weight of its mistakes
        yield Tested(model, m, member, w, is_wrong, e)
        if _is_at_chance(e, K):  #: stop if it is no better than chance
            ending = "chance"
            break
        alpha = rate * say(e, K) if e else _outvoting(model)  #: α ← $half_log_odds, its say
        model = model.joined_by(member, alpha, is_perfect=e == 0)
        yield Weighed(model, m, member, w, e, alpha)
        if e == 0:  #: stop if it made no mistake
            ending = "perfect"
            break
        signed_alpha = np.where(is_wrong, alpha, -alpha)
        Z = float((w * np.exp(signed_alpha)).sum())
        new = w * np.exp(signed_alpha) / Z  #: w ← w·exp(±α)/Z, + if wrong
        before, w = w, trees.usable_weights(new)
        yield Reweighted(model, m, member, w, is_wrong, e, alpha, Z, before)
    yield Finished(model, ending)  #: predict by the vote, weighted by α
    return trees.stop


def say(e: float, K: int) -> float:
    """Returns α for a weighted error e among K classes. The second term is 0 for two."""
    return (math.log((1 - e) / e) + math.log(K - 1)) / 2


def _is_at_chance(e: float, K: int) -> bool:
    """Says whether an error is as large as that of guessing among K classes."""
    return e > 0 and e >= (1 - 1 / K) * (1 - TIE_TOLERANCE)


def _outvoting(model: Ensemble) -> float:
    """Returns the α of a perfect tree. It would be infinite, but any that outvotes the other trees
    gives the same answers."""
    return 1.0 + sum(member.weight for member in model.members)


def boost(trees: Grower, rounds: int, rate: float, start: Start) -> Steps:
    X, y = trees.X, trees.y
    F = np.full(len(y), mean_of(y) if start == "mean" else 0.0)  #: F ← $first_guess
    model, fit = trees.empty_ensemble(start=float(F[0])), Fit(y, F)
    ending: Ending = "rounds"
    yield Started(model)
    for m in trees.rounds(rounds):  #: for m = 1 … M
        r = fit.residuals()  #: r ← y − F(x), the residuals
        yield Measured(model, m, fit.F, r)
        if not r.any():  #: stop if they are all 0
            ending = "perfect"
            break
        member = trees.grow(y=r)  #: fit a tree h to the residuals
        h = member.tree.predict(X)
        yield Fitted(model, m, member, r, h)
        F = fit.F + rate * h  #: F ← F + ηh
        before, fit = fit, fit.replaced_by(F)
        model = model.joined_by(member, rate)
        yield Corrected(model, m, member, before.F, r, h, fit.F)
    yield Finished(model, ending)  #: predict by the sum F
    return trees.stop


class Recipe(Record):
    """The settings in use: those that were left open follow the method."""

    method: Method
    rounds: int
    rate: float
    max_depth: int
    criterion: Criterion
    offered: int
    start: Start


def recipe_for(
    classes: int,
    shape: tuple[int, ...],
    *,
    method: Method = "forest",
    rounds: Rounds = 15,
    rate: Rate | None = None,
    max_depth: Depth | None = None,
    criterion: Criterion | None = None,
    offered: Offered | None = None,
    start: Start = "mean",
) -> Recipe:
    rows, features = shape
    some = offered or (math.isqrt(features) if classes else max(1, features // 3))
    offered = min(some, features) if method == "forest" else features
    depth = DEEPEST if rows * offered <= MOST_WITHOUT_LIMIT else DEPTH_WHEN_LARGE
    usual_rate, depth = BOOSTERS.get(method, (1.0, depth))
    rate = (rate or usual_rate) if method in BOOSTERS else 1.0
    usual: Criterion = "error" if method == "adaboost" else "gini" if classes else "variance"
    return Recipe(method, rounds, rate, max_depth or depth, criterion or usual, offered, start)


@checked
def grower_for(
    X: Table,
    y: Answers,
    classes: int,
    recipe: Recipe,
    is_word: tuple[bool, ...] = (),
    seed: int = 0,
    work: float = np.inf,
    choices: Mapping[int, int] | None = None,
) -> Grower:
    if recipe.method == ("gradient_boosting" if classes else "adaboost"):
        wanted = "a numeric target" if classes else "classes"
        raise Unsuitable(f"The method “{recipe.method}” needs {wanted}.")
    training = Training.of(X, y, classes, is_word, work, recipe.criterion, recipe.max_depth)
    return Grower(training, seed, recipe.offered if recipe.offered < X.shape[1] else None, choices)


def train(trees: Grower, recipe: Recipe) -> Steps:
    if recipe.method == "adaboost":
        return adaboost(trees, recipe.rounds, recipe.rate)
    if recipe.method == "gradient_boosting":
        return boost(trees, recipe.rounds, recipe.rate, recipe.start)
    return bag(trees, recipe.rounds, RandomState(trees.seed))
