"""The formulas that are read off a confusion matrix."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Averaged, Discounted, Singled
from chalkstep.algorithms.evaluation.metrics import Confusion, mean_of_defined
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Note, Table
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import num

from ..rules import F1, KAPPA, PRECISION, RECALL, numbers, worked

MOST_TERMS = 4
CORNER = "true ↓  predicted →"


def table(matrix: Confusion, tags: Sequence[str], corner: str, cells: Sequence[Cell] = ()) -> Table:
    rows = [
        [tag, *map(str, counts), str(sum(counts))]
        for tag, counts in zip(tags, matrix.counts.tolist(), strict=True)
    ]
    totals = ["total", *map(str, matrix.called), str(matrix.total)]
    return Table([corner, *tags, "total"], [*rows, totals], cells=cells)


def two_by_two(matrix: Confusion, tags: Sequence[str]) -> Table:
    """Returns a matrix that names its four outcomes. The second class is the positive one."""
    (tn, fp), (fn, tp) = matrix.counts.tolist()
    rows = [[tags[0], f"TN = {tn:,}", f"FP = {fp:,}"], [tags[1], f"FN = {fn:,}", f"TP = {tp:,}"]]
    return Table([CORNER, *tags], rows)


def share_right(matrix: Confusion, name: str) -> Formula:
    """Works out the share on the diagonal, under a `name` that is LaTeX."""
    terms = matrix.tp if len(matrix.tp) <= 6 else [matrix.right]
    template = rf"{name} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
    return numbers(template, *terms, matrix.total, matrix.accuracy)


def accuracy(matrix: Confusion, name: str) -> list[Block]:
    wrong = r"\text{error rate} \text{ (zero-one loss)} = \frac{@}{@} = @"
    return [
        share_right(matrix, rf"\text{{{name}}}"),
        numbers(wrong, matrix.wrong, matrix.total, matrix.error),
    ]


def one_class(step: Singled) -> list[Block]:
    matrix, c = step.matrix, step.positive
    counts = {"TP": matrix.tp[c], "FP": matrix.fp[c], "FN": matrix.fn[c]}
    return [
        worked(PRECISION, step.precision, **counts),
        worked(RECALL, step.recall, **counts),
        worked(F1, step.f1, **counts),
        Note(
            f"F1 balances the two. Sensitivity is recall; specificity, TN / (TN + FP), is "
            f"{num(1 - matrix.type_one[c])}. Type I error rate {num(matrix.type_one[c])}, "
            f"type II error rate {num(matrix.type_two[c])}."
        ),
    ]


def averages(step: Averaged) -> list[Block]:
    matrix = step.matrix
    measures = {"precision": matrix.precision, "recall": matrix.recall, "F1": matrix.f1}
    blocks: list[Block] = list(map(_macro, measures, measures.values(), step.macro))
    micro = r"\text{micro (all three)} = \text{accuracy} = \frac{@}{@} = @"
    blocks.append(numbers(micro, matrix.right, matrix.total, matrix.accuracy))
    if np.isnan(list(measures.values())).any():
        blocks.append(Note("A class whose value is undefined (0/0) is left out of that mean."))
    return blocks


def _macro(name: str, values: Array, mean: float) -> Formula:
    defined = values[~np.isnan(values)]
    terms = defined if len(defined) <= MOST_TERMS else [defined.sum()]
    template = rf"\text{{macro {name}}} = ({repeated('@', len(terms))}) / @ = @"
    return numbers(template, *terms, len(defined), mean)


def kappa(step: Discounted, tags: Sequence[str]) -> list[Block]:
    matrix = step.matrix
    pairs = np.column_stack([matrix.actual, matrix.called])
    top, terms, opened = repeated(r"@ \cdot @", len(pairs)), pairs.ravel(), list[Block]()
    if len(pairs) > MOST_TERMS:
        top, terms = "@", np.array([matrix.actual @ matrix.called])
        head = ["class", "true", "predicted", "product"]
        opened.append(
            all_terms(
                len(pairs), head, lambda c: [tags[c], *map(num, [*pairs[c], pairs[c].prod()])]
            )
        )
    chance = rf"\text{{by chance }} p_e = \frac{{{top}}}{{{{@}}^2}} = @"
    return [
        numbers(chance, *terms, matrix.total, matrix.chance),
        *opened,
        worked(KAPPA, step.kappa, "kappa", p_o=step.accuracy, p_e=matrix.chance),
    ]


def by_class(matrix: Confusion, tags: Sequence[str]) -> Table:
    measures = np.column_stack([matrix.precision, matrix.recall, matrix.f1])
    rows = [[tag, *map(num, values)] for tag, values in zip(tags, measures, strict=True)]
    macro = ["macro", *(num(mean_of_defined(values)) for values in measures.T)]
    micro = ["micro", *[num(matrix.accuracy)] * 3]
    return Table(["class", "precision", "recall", "F1"], [*rows, macro, micro])
