"""One prediction, member by member."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE, zero_if_tiny
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.sums import all_terms, gathered, repeated, terms_shown
from chalkstep.vocabulary.text import factor, in_full, num

from ..trees.ties import COMES_FIRST
from ..trees.wording import TreeWording

MOST_TREES_SHOWN = 6


def leaves_for(model: Ensemble, x: Array) -> list[Node]:
    """Returns the node where a case stops in each member."""
    return [next(one.tree.route(x[None], np.arange(1)))[0] for one in model.members]


def answer_from(model: Ensemble, leaves: Sequence[Node]) -> float:
    return float(model.decide(_totals(model, leaves)[None])[0])


def _totals(model: Ensemble, leaves: Sequence[Node]) -> Array:
    answers = np.array([leaf.answer for leaf in leaves], int if model.classes else float)
    return np.asarray(np.array([one.weight for one in model.members]) @ model.ballots(answers))


def member_by_member(
    model: Ensemble, leaves: Sequence[Node], wording: TreeWording, tags: Sequence[str]
) -> Iterator[Block]:
    """Yields the working of a prediction. `tags` name the model's classes."""
    if not leaves:
        is_boosted_sum = not (model.classes or model.averages)
        first_guess = formula(r"\hat{y} = F_0 = @", num(model.start))
        yield first_guess if is_boosted_sum else Note("There are no trees to ask.")
        return
    has_alphas = bool(model.classes) and not model.averages

    def row(m: int) -> list[str]:
        member, leaf = model.members[m], leaves[m]
        said = tags[int(leaf.answer)] if model.classes else num(leaf.answer)
        cells = [str(m + 1), wording.premise(member.tree, leaf), said]
        return [*cells, num(member.weight)] if has_alphas else cells

    yield from _vote(model, leaves, tags) if model.classes else _sum(model, leaves)
    head = ["tree", "because", "it says"]
    yield from _listed(len(leaves), [*head, "α"] if has_alphas else head, row)


def _listed(trees: int, head: list[str], row: Callable[[int], list[str]]) -> Iterator[Block]:
    first = Table(head, [row(m) for m in range(min(trees, MOST_TREES_SHOWN))])
    yield first
    if trees > MOST_TREES_SHOWN:
        yield all_terms(trees, head, row, "trees", excerpt=first)


def _terms(values: Sequence[float]) -> list[str]:
    """Returns a sum's terms. In a long sum, the last stands for all the rest."""
    shown = terms_shown(len(values))
    rest = float(zero_if_tiny(np.sum(values[shown:]), np.abs(values).sum()))
    return [*map(factor, [*values[:shown], rest] if shown < len(values) else values)]


def _vote(model: Ensemble, leaves: Sequence[Node], tags: Sequence[str]) -> Iterator[Block]:
    totals, winner = _totals(model, leaves), int(answer_from(model, leaves))
    if model.averages:
        rows = [[tag, num(total)] for tag, total in zip(tags, totals, strict=True)]
        yield Table(["class", "votes"], rows, [winner], (totals / len(leaves)).tolist())
    else:
        yield Note("Each class gets the α of every tree that votes for it:")
        pairs = list(zip(model.members, leaves, strict=True))
        says = [[one.weight for one, leaf in pairs if leaf.answer == c] for c in range(len(tags))]
        for tag, own, total in zip(tags, says, totals, strict=True):
            terms = _terms(own) if len(own) > 1 else []
            added = f"{repeated('@', len(terms))} = " if terms else ""
            yield formula(rf"@ \text{{ gets }} {added}@", tag, *terms, num(total))
        if terms_shown(most := max(map(len, says))) < most:
            yield Note("In a long sum, the last number stands for all the other trees.")
    if (totals >= totals.max() * (1 - TIE_TOLERANCE)).sum() > 1:
        yield Note(f"The tie goes to {tags[winner]}, which {COMES_FIRST}.")


def _sum(model: Ensemble, leaves: Sequence[Node]) -> Iterator[Block]:
    said, answer = [leaf.answer for leaf in leaves], num(answer_from(model, leaves))
    total = float(zero_if_tiny(np.sum(said), np.abs(said).sum()))
    if len(terms := _terms(said)) > 1:
        yield formula(rf"\sum_{{m}} h_m = {repeated('@', len(terms))} = @", *terms, num(total))
    if model.averages:
        yield formula(r"\hat{y} = @ / @ = @", num(total), str(len(leaves)), answer)
    else:
        values = num(model.start), in_full(model.members[0].weight), factor(total), answer
        yield formula(r"\hat{y} = F_0 + \eta \sum_{m} h_m = @ + @ \cdot @ = @", *values)
    yield from gathered(len(leaves), what="trees")
