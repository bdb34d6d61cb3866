"""An ensemble's problem, as a textbook would set it."""

from collections.abc import Iterator

from chalkstep.algorithms.decision_tree.id3 import DEEPEST
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.text import count, in_full

from .adaboost import AdaBoost
from .bagging import Bagging
from .telling import Telling

MOST_DRAWS, MOST_SAMPLES = 20, 10
LOWERED = {
    "error": "error",
    "gini": "Gini impurity",
    "entropy": "entropy",
    "variance": "sum of squared errors",
}


def statement(telling: Telling, model: Ensemble) -> Iterator[Block]:
    recipe, kind, noun = telling.recipe, telling.kind, telling.noun
    trees = count(recipe.rounds, kind)
    if isinstance(telling, Bagging):
        what = "a random forest of" if recipe.method == "forest" else "a bagged ensemble of"
        is_alone = recipe.rounds == 1
        each = "on a" if is_alone else "each on its own"
        together = "" if is_alone else f"They predict by their {telling.whole}. "
        yield Note(
            f"Grow {what} {trees}, {each} bootstrap sample, in which a {noun} counts as often as "
            f"it was drawn. {together}A {noun}'s out-of-bag prediction uses only the {kind}s "
            "whose samples miss it."
        )
        yield from _samples(telling, model)
    elif isinstance(telling, AdaBoost):
        letters = [f"K = {model.classes} classes"] * (model.classes > 2)
        letters += [f"η = {in_full(recipe.rate)}"] * (recipe.rate != 1)
        yield Note(
            f"Run AdaBoost for {count(recipe.rounds, 'round')}, from weights of 1/{telling.n}"
            f"{''.join(f', with {one}' for one in letters)}. In a round, fit a {kind} to the "
            f"weighted {noun}s. Its error e is the total weight of those that it gets wrong. Then:"
        )
        say = telling.say_template("e", r"\eta", "K")
        yield formula(rf"\alpha = {say}, \quad w_i \leftarrow w_i \exp(\pm\alpha) / Z")
        yield Note(
            "The sign is + for a mistake, and Z makes the weights add up to 1. The prediction is "
            f"the class with the largest total α. Stop early if a {kind} is perfect, or no better "
            "than chance."
        )
        for m, member in enumerate(model.members, 1):
            if member.choice:
                gist = telling.gist(member.tree)
                yield Note(f"Stumps tie in round {m}. There, take the one that {gist}.")
    else:
        start = "the mean of y" if recipe.start == "mean" else "0"
        yield Note(
            f"Fit {trees} by gradient boosting, with learning rate η = {in_full(recipe.rate)}. "
            f"The prediction F starts at {start}. Fit each {kind} h to the residuals r, and add it:"
        )
        yield formula(r"r = y - F(x), \quad F(x) \leftarrow F(x) + \eta h(x)")
    yield Note(_growing(telling))


def _growing(telling: Telling) -> str:
    recipe, problem = telling.recipe, telling.problem
    weighted = "weighted " * (recipe.method == "adaboost")
    said = [f"Each split is the one that leaves the least {weighted}{LOWERED[recipe.criterion]}."]
    if recipe.max_depth == 1:
        said.insert(0, "A stump is a tree with one split.")
    else:
        limit = f", to a depth of {recipe.max_depth} at most" * (recipe.max_depth < DEEPEST)
        said.append(f"Split until each leaf is pure or cannot be split{limit}.")
    if None in problem.words:
        among = "that were drawn" if isinstance(telling, Bagging) else "in the node"
        said.append(f"A split asks x ≤ t, with t halfway between neighbouring values {among}.")
    if any(problem.words):
        said.append("A column of words has a branch for each; an empty one answers as its parent.")
    said.append(f"A leaf predicts its {weighted + 'majority' if problem.classes else 'mean'}.")
    said.append("Of splits that tie, take the leftmost column and then the lowest threshold.")
    if problem.classes:
        said.append("Of classes that tie, take the one that comes first in the table.")
    return " ".join(said)


def _samples(telling: Bagging, model: Ensemble) -> Iterator[Block]:
    problem, members = telling.problem, model.members
    has_offers = any(member.offers for member in members)
    is_given = telling.n <= MOST_DRAWS and len(members) <= MOST_SAMPLES
    lists_offers = is_given and has_offers and telling.kind == "stump"
    if has_offers and not lists_offers:
        features = count(telling.recipe.offered, "feature")
        yield Note(f"Each split may use only {features}, drawn at random.")
    if not is_given:
        yield Note(f"The samples are drawn at random, with seed {problem.plan.seed}.")
        return
    rows = []
    for m, member in enumerate(members, 1):
        offered = telling.features(member.offers.get((), ())) or "any"
        rows.append([str(m), telling.sample(member.tree.rows), *[offered] * lists_offers])
    yield Table([telling.kind, f"{telling.noun}s drawn", *["may use only"] * lists_offers], rows)
