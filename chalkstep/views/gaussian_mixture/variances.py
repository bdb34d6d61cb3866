"""The list of starting variances: what its numbers mean, and the fields that change them."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import cast

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.core.typed import join_list
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import Extent, stops_over
from chalkstep.vocabulary.blocks import Patch

from .settings import MixtureSettings

NO_VARIANCES = {"variances": "", "variances_for": "auto"}


def given_matrices(settings: MixtureSettings, k: int, width: int) -> Array:
    """Returns a matrix for each component that the list was written for, which may be more or
    fewer than k. A list that fits none of the documented forms gives no matrices."""
    given = settings.variances
    if len(given) == 1:
        return np.tile(given[0] * np.eye(width), (k, 1, 1))
    for components in filter(None, (settings.variances_for, k, settings.k)):
        if len(given) in (components, components * width):
            return np.asarray(np.reshape(given, (components, 1, -1)) * np.eye(width))
        if len(given) == components * width**2:
            return np.reshape(given, (components, width, width))
    return np.zeros((0, width, width))


@dataclass(frozen=True)
class VarianceFields(EntryList):
    """The fields of the starting variances. An entry's key is its component, row and column among
    the `matrices`, which hold all that was typed. A spherical component has one entry, which
    multiplies the matrix `sphere`."""

    matrices: Array = field(kw_only=True)
    sphere: Array | None = field(kw_only=True)

    def changed(self, place: int, typed: str) -> Patch:
        entry, matrices = self.entries[place], self.matrices.copy()
        (j, row, column), value = cast(tuple[int, int, int], entry.key), float(entry.read(typed))
        if self.sphere is None:
            matrices[j, row, column] = matrices[j, column, row] = value
        else:
            matrices[j] = value * self.sphere
        numbers = matrices if np.triu(matrices, 1).any() else variances_of(matrices)
        return {"variances": join_list(numbers.ravel()), "variances_for": str(len(matrices))}


def variance_fields(
    problem: Problem, shape: str, given: Array, used: Array, spreads: Array
) -> VarianceFields:
    """Returns fields for the matrices that are `used`, which the shape or a floor may have changed
    from those `given`. Both are in the data's units, as the columns' `spreads` are."""
    names, matrices = problem.names, np.concatenate([given, used[len(given) :]])
    labels = {(n, n): name for n, name in enumerate(names)}
    sphere = None
    if shape == "spherical" and len(names) > 1:
        # A sphere in standardised units has another variance along each of the data's columns.
        sphere = np.diag((problem.scale / problem.scale[0]) ** 2)
        labels = {(0, 0): names[0] if problem.plan.standardise else "every input"}
    elif shape == "full" and np.triu(matrices, 1).any():
        pairs = combinations(range(len(names)), 2)
        labels |= {(a, b): f"covariance of {names[a]} and {names[b]}" for a, b in pairs}
    # Standardising and its inverse must not alter the last digit of what was typed.
    own = matrices[: len(used)]
    shown = np.where(np.isclose(used, own, rtol=1e-12, atol=0), own, used)

    def entry(j: int, row: int, column: int) -> Entry:
        size = max(float(spreads[row] * spreads[column]), 1e-200)
        stops = stops_over(Extent(size / 100, 2 * size) if row == column else Extent(-size, size))
        value, group = float(shown[j, row, column]), f"Variance {j + 1}"
        return Entry(labels[row, column], value, stops, group, key=(j, row, column))

    entries = [entry(j, *place) for j in range(len(used)) for place in labels]
    return VarianceFields("variances", entries, matrices=matrices, sphere=sphere)
