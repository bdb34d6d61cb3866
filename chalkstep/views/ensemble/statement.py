"""An ensemble's problem, as a textbook would set it."""

from collections.abc import Iterator

from chalkstep.algorithms.decision_tree.id3 import DEEPEST
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.models.trees.ties import COMES_FIRST
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.text import count, in_full

from .rules import CORRECTION, RESIDUAL, REWEIGHTING, alpha_rule
from .wording import MOST_DRAWS, Wording

MOST_SAMPLES = 10
LOWERED = {
    "error": "error",
    "gini": "Gini impurity",
    "entropy": "entropy",
    "variance": "sum of squared errors",
}


def statement(wording: Wording, model: Ensemble) -> Iterator[Block]:
    if model.averages:
        yield from _bagging(wording, model)
    elif model.classes:
        yield from _adaboost(wording, model)
    else:
        yield from _boosting(wording)
    yield Note(_growing(wording, model))


def _bagging(wording: Wording, model: Ensemble) -> Iterator[Block]:
    recipe, kind, noun = wording.recipe, wording.kind, wording.noun
    what = "a random forest of" if recipe.method == "forest" else "a bagged ensemble of"
    is_alone = recipe.rounds == 1
    each = "on a" if is_alone else "each on its own"
    together = "" if is_alone else f"They predict by their {wording.combination}. "
    yield Note(
        f"Grow {what} {count(recipe.rounds, kind)}, {each} bootstrap sample, in which a {noun} "
        f"counts as often as it was drawn. {together}A {noun}'s out-of-bag prediction uses only "
        f"the {kind}s whose samples miss it."
    )
    yield from _samples(wording, model)


def _adaboost(wording: Wording, model: Ensemble) -> Iterator[Block]:
    recipe, kind, n = wording.recipe, wording.kind, len(wording.problem.y)
    with_classes = f", with K = {model.classes} classes" if model.classes > 2 else ""
    with_rate = f", with η = {in_full(recipe.rate)}" if recipe.rate != 1 else ""
    yield Note(
        f"Run AdaBoost for {count(recipe.rounds, 'round')}, from weights of 1/{n}{with_classes}"
        f"{with_rate}. In a round, fit a {kind} to the weighted {wording.noun}s. Its error e is "
        "the total weight of those that it gets wrong. Then:"
    )
    yield wording.notation.formula(
        rf"{alpha_rule(recipe.rate, model.classes)}, \quad {REWEIGHTING}"
    )
    yield Note(
        "The sign is + for a mistake, and Z makes the weights add up to 1. The prediction is "
        f"the class with the largest total α. Stop early if a {kind} is perfect, or no better "
        "than chance."
    )
    for m, member in enumerate(model.members, 1):
        if member.choice:
            gist = wording.gist(member.tree)
            yield Note(f"Stumps tie in round {m}. There, take the one that {gist}.")


def _boosting(wording: Wording) -> Iterator[Block]:
    recipe, kind, notation = wording.recipe, wording.kind, wording.notation
    yield Note(
        f"Fit {count(recipe.rounds, kind)} by gradient boosting, with learning rate "
        f"η = {in_full(recipe.rate)}. The prediction F starts at {notation.text('$first_guess')}. "
        f"Fit each {kind} h to the residuals r, and add it:"
    )
    yield notation.formula(rf"{RESIDUAL}, \quad {CORRECTION}")


def _growing(wording: Wording, model: Ensemble) -> str:
    recipe, problem = wording.recipe, wording.problem
    weighted = "weighted " if recipe.method == "adaboost" else ""
    said = [f"Each split is the one that leaves the least {weighted}{LOWERED[recipe.criterion]}."]
    if recipe.max_depth == 1:
        said.insert(0, "A stump is a tree with one split.")
    else:
        limit = f", to a depth of {recipe.max_depth} at most" if recipe.max_depth < DEEPEST else ""
        said.append(f"Split until each leaf is pure or cannot be split{limit}.")
    if None in problem.words:
        among = "that were drawn" if model.averages else "in the node"
        said.append(f"A split asks x ≤ t, with t halfway between neighbouring values {among}.")
    if any(problem.words):
        said.append("A column of words has a branch for each; an empty one answers as its parent.")
    said.append(f"A leaf predicts its {weighted + 'majority' if problem.classes else 'mean'}.")
    said.append("Of splits that tie, take the leftmost column and then the lowest threshold.")
    if problem.classes:
        said.append(f"Of classes that tie, take the one that {COMES_FIRST}.")
    return " ".join(said)


def _samples(wording: Wording, model: Ensemble) -> Iterator[Block]:
    problem, members = wording.problem, model.members
    has_offers = any(member.offers for member in members)
    is_given = len(problem.y) <= MOST_DRAWS and len(members) <= MOST_SAMPLES
    lists_offers = is_given and has_offers and wording.kind == "stump"
    if has_offers and not lists_offers:
        features = count(wording.recipe.offered, "feature")
        yield Note(f"Each split may use only {features}, drawn at random.")
    if not is_given:
        yield Note(f"The samples are drawn at random, with seed {problem.plan.seed}.")
        return
    head = [wording.kind, f"{wording.noun}s drawn"]
    rows = [[str(m), wording.sample(member.tree.rows)] for m, member in enumerate(members, 1)]
    if lists_offers:
        head.append("may use only")
        for row, member in zip(rows, members, strict=True):
            row.append(wording.features(member.offers.get((), ())) or "any")
    yield Table(head, rows)
