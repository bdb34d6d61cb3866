"""The working: priors, likelihoods, log-odds and Bayes' rule, with this run's numbers."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.naive_bayes import (
    Counts,
    Decided,
    Divisor,
    Model,
    Normals,
    all_zero,
    divisor_for,
)
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR, zero_if_tiny
from chalkstep.vocabulary.blocks import Block, Formula, Table, formula
from chalkstep.vocabulary.notation import filled_in
from chalkstep.vocabulary.prose import FromPoint, point
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import LARGEST_LOG, factor, from_log, num

from .rules import DENSITY, SHARE, SMOOTHED_SHARE

MOST_FORMULAS, MOST_TERMS = 2, 4


class Likelihoods(NamedTuple):
    """The working of one clue's likelihoods: `formulas`, and the `columns` of a table with a row
    for each class. Either may be empty."""

    formulas: Sequence[Formula]
    columns: Mapping[str, Sequence[str]]

    def blocks(self) -> list[Block]:
        if not self.columns:
            return [*self.formulas]
        rows = [*zip(*self.columns.values(), strict=True)]
        return [*self.formulas, Table([*self.columns], rows)]


def chance(step: Decided, c: int) -> str:
    """Writes class c's posterior. It is written as 1 only if it is exactly 1."""
    if all_zero(step.scores):
        return "undefined"
    written = from_log(step.scores[c] - np.logaddexp.reduce(step.scores))
    return "over 0.9999" if written == "1" and np.isfinite(step.scores).sum() > 1 else written


def odds(scores: Array, pair: Sequence[int]) -> float:
    """Returns the log-odds of the second class against the first, or NaN if both have zero."""
    below, above = (float(scores[c]) for c in pair)
    is_tied = math.isclose(above, below, rel_tol=ROUNDING_ERROR) and below > -math.inf
    return 0.0 if is_tied else above - below


def priors(model: Model, tags: Sequence[str]) -> Block:
    total = f"{model.sizes.sum():,}"
    rows = [
        (tag, f"{size:,}", total, num(prior))
        for tag, size, prior in zip(tags, model.sizes, model.priors, strict=True)
    ]
    if len(tags) > MOST_FORMULAS:
        return Table(
            ["class", "examples", "prior"], [(t, f"{n} of {of}", p) for t, n, of, p in rows]
        )
    template = repeated(r"P(@) = \frac{@}{@} = @", len(tags), r", \quad ")
    return formula(template, *(text for row in rows for text in row))


def fractions(
    counts: Counts, code: int, k: float, clue: str, tags: Sequence[str], logs: Array
) -> Likelihoods:
    size, rows = f"{len(counts.seen):,}", []
    for c, tag in enumerate(tags):
        seen, total = f"{counts.counts[c, code]:,}", f"{counts.totals[c]:,}"
        parts = (seen, num(k), total, num(k), size) if k else (seen, total)
        rows.append((tag, *parts, from_log(logs[c])))
    if len(tags) <= MOST_FORMULAS:
        stated = SMOOTHED_SHARE if k else SHARE
        return Likelihoods([filled_in(stated, clue, *row[:-1], gives=row[-1]) for row in rows], {})
    share, rule = "{} / {}", "count / total"
    if k:
        share, rule = "({} + {}) / ({} + {}·{})", "(count + k) / (total + k·|V|)"
    columns = {
        "class": tags,
        rule: [share.format(*parts) for _, *parts, _ in rows],
        f"P({clue} | class)": [*map(from_log, logs)],
    }
    return Likelihoods([], columns)


def densities(normals: Normals, x: float, tags: Sequence[str], logs: Array) -> Likelihoods:
    columns = {
        "class c": tags,
        "μ": [*map(num, normals.means)],
        "σ²": [*map(num, normals.variances)],
        "likelihood": [*map(from_log, logs)],
    }
    return Likelihoods([filled_in(DENSITY, num(x), num(x))], columns)


def running_odds(before: Array, logs: Array, pair: Sequence[int]) -> Formula:
    below, above = (from_log(logs[c]) for c in pair)
    start, end = odds(before, pair), odds(before + logs, pair)
    if not all(abs(log) < LARGEST_LOG or log == -math.inf for log in logs[pair]):
        # No calculator holds such a likelihood, so its logarithm is given.
        terms = (factor(logs[c]) for c in pair[::-1])
        return formula(r"\text{log-odds} = @ + @ - @ = @", num(start), *terms, num(end))
    return formula(
        r"\text{log-odds} = @ + \ln\,\frac{@}{@} = @", num(start), above, below, num(end)
    )


def bayes_rule(step: Decided, winner: int, tags: Sequence[str]) -> Formula:
    products = [from_log(score) for score in step.scores]
    terms, rule = products, ""
    if len(products) > 2 and sum(len(product) + 2 for product in products) > 36:
        # One total would hide the others where they are tiny, and read as x / x.
        terms = [products[winner], from_log(np.logaddexp.reduce(np.delete(step.scores, winner)))]
        rule = r"\frac{\text{its product}}{\text{its product} + \text{the rest}} = "
    return formula(
        rf"\text{{posterior }} P(@ \mid x) = {rule}\frac{{@}}{{{repeated('@', len(terms))}}} = @",
        *(tags[winner], products[winner], *terms),
        chance(step, winner),
    )


def posteriors(step: Decided, tags: Sequence[str], with_logs: bool = False) -> Table:
    columns = {"class": list(tags)}
    if with_logs:
        columns["ln product"] = [num(log) for log in step.scores]
    columns["product"] = [from_log(log) for log in step.scores]
    columns["posterior"] = [chance(step, c) for c in range(len(tags))]
    bars = [] if all_zero(step.scores) else step.posteriors.tolist()
    return Table(
        list(columns), [list(row) for row in zip(*columns.values(), strict=True)], bars=bars
    )


def mean_and_variance(
    tag: str, x: Array, number: Callable[[int], int], mean: float, variance: float, divisor: Divisor
) -> list[Block]:
    """Returns one class's sums, written out if they are short. `number` gives each x's point."""
    if not len(x):
        return []
    size, gaps = str(len(x)), zero_if_tiny(x - mean, abs(x))

    def row(i: int) -> list[str]:
        return [point(number(i), ""), num(x[i]), num(gaps[i] ** 2)]

    if len(x) > MOST_TERMS:
        template = (
            r"\mu(@) = \frac{1}{n}\sum_{i} x_i = @, \quad "
            rf"\sigma^2 = \frac{{1}}{{{divisor}}}\sum_{{i}} (x_i - \mu)^2 = @"
        )
        terms = all_terms(len(x), ["point", "x", "(x − μ)²"], row)
        return [formula(template, tag, num(mean), num(variance)), terms]
    template = (
        rf"\mu(@) = \frac{{{repeated('@', len(x))}}}{{@}} = @, \quad "
        rf"\sigma^2 = \frac{{{repeated('@^2', len(x))}}}{{@}} = @"
    )
    values, squared = (
        [FromPoint(factor(value), number(i)) for i, value in enumerate(part)] for part in (x, gaps)
    )
    below = str(divisor_for(len(x), divisor))
    return [formula(template, tag, *values, size, num(mean), *squared, below, num(variance))]
