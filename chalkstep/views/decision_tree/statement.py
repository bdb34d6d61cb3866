"""The rules by which a tree is grown, as an exercise would set them."""

from collections.abc import Iterator, Mapping

from chalkstep.algorithms.decision_tree.id3 import DEEPEST, Node, Path
from chalkstep.models.trees.ties import COMES_FIRST
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.text import in_full, listed

from .rules import GAIN, GAIN_RATIO, IMPURITIES, SPLIT_INFORMATION
from .wording import Wording


def statement(w: Wording, tree: Node, forced: Mapping[Path, int]) -> Iterator[Block]:
    problem = w.problem
    held_out = ", from the training rows alone" if len(problem.train) < len(problem.rows) else ""
    among = ", of those with at least average information gain" if w.contenders != "all" else ""
    yield Note(
        f"Grow a decision tree that predicts “{problem.plan.target}”{held_out}. At each node, "
        f"split on the attribute with the highest {w.merit}{among}:"
    )
    yield w.notation.formula(rf"{IMPURITIES[w.symbol]}, \quad {GAIN}")
    if w.criterion == "gain_ratio":
        yield Notation(divisor=SPLIT_INFORMATION).formula(GAIN_RATIO)
    share = "c is a class, p its share of the node's n rows"
    letters = share if problem.classes else "ȳ is the mean target of the node's n rows"
    yield Note(" ".join([f"Here {letters}, and b a branch.", *_branches(w), *_leaves(w)]))
    for node in tree.walk():
        if node.test and forced.get(node.path) == node.test.feature:
            name = problem.names[node.test.feature]
            yield Note(f"At {w.place(tree, node)}, split on {name}, whatever its {w.merit}.")
    if problem.is_validation.any():
        yield Note(
            "Then prune, from the bottom up: replace a subtree with a leaf whenever the leaf does "
            "no worse on the validation rows that reach it."
        )


def _branches(w: Wording) -> Iterator[str]:
    has_words = [words is not None for words in w.problem.words]
    if any(has_words) and w.settings.branching == "binary":
        yield (
            f"Split words in two: the value with the highest {w.decrease} (the first in the "
            "alphabet, if they tie) against the rest."
        )
    elif any(has_words):
        yield "Each of an attribute's words gets a branch."
    if not all(has_words):
        yield (
            "Split numbers in two, by ≤, halfway between neighbouring values: take the threshold "
            f"with the highest {w.decrease} (the lowest, if they tie)."
        )
    if w.contenders != "all":
        yield "The average leaves out any attribute that has only one value at the node."
    yield "Of attributes that tie, the leftmost wins."


def _leaves(w: Wording) -> Iterator[str]:
    settings, classes = w.settings, w.problem.classes
    rules = {
        f"its rows have one {'class' if classes else 'target value'}": True,
        "no attribute tells them apart": True,
        f"it is at depth {settings.max_depth} (the root is at 0)": settings.max_depth < DEEPEST,
        f"it has fewer than {settings.min_rows} rows": settings.min_rows > 2,
        f"its {w.measure} is below {in_full(settings.min_impurity)}": settings.min_impurity,
        f"its split's {w.merit} is below {in_full(settings.min_gain)}": settings.min_gain,
        f"Pearson's χ² test of its split gives p > {in_full(settings.significance)}": (
            classes and settings.significance < 1
        ),
    }
    yield f"A node is a leaf if {listed([rule for rule in rules if rules[rule]], 'or')}."
    commonest = f"its commonest class (in a tie, the one that {COMES_FIRST})"
    yield f"It predicts {commonest if classes else 'its mean'}, or if it is empty, its parent's."
