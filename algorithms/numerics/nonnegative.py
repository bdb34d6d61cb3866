"""Non-negative least squares (Lawson and Hanson, 1974), within a budget of work."""

from typing import NamedTuple

import numpy as np

from ..core.steps import Array

# A row that leans less than this towards the residual is at right angles to it.
RIGHT_ANGLE = 1e-12
# A residual this small, for each unit of the mixture, is rounding error.
NOTHING_LEFT = 1e-11
# Each round has this fixed cost, counted in multiplications.
OVERHEAD = 100_000


class Mixture(NamedTuple):
    amounts: Array
    residual: Array


def nearest_mixture(rows: Array, target: Array, most_work: float) -> Mixture | None:
    """Returns the amounts ≥ 0 that bring amounts @ rows nearest to the target, or None if the work
    runs out. The rows must be about 1 long. The residual is exactly 0 if the target is reached."""
    amounts, span, work = np.zeros(len(rows)), _Span(rows), 0
    while work < most_work:
        residual = span.split(target)[1]
        distance = np.linalg.norm(residual)
        if distance <= NOTHING_LEFT * (1 + amounts.sum()):
            return Mixture(amounts, np.zeros_like(residual))
        leaning = rows @ residual
        best = int(leaning.argmax())
        if leaning[best] <= RIGHT_ANGLE * distance:
            return Mixture(amounts, residual)
        span.add(best)
        work += rows.size + OVERHEAD
        while True:
            work += 8 * span.basis.size
            now, wanted = amounts[span.members], span.amounts_for(target)
            negative = np.flatnonzero(wanted < 0)
            if not len(negative):
                break
            # Go as far towards the unconstrained answer as keeps every amount at 0 or above.
            shares = now[negative] / (now - wanted)[negative]
            amounts[span.members] = np.maximum(now + shares.min() * (wanted - now), 0)
            amounts[span.remove(negative[shares.argmin()])] = 0
        amounts[span.members] = wanted
    return None


class _Span:
    """An orthonormal basis for some of the rows: basis = recipes @ rows[members]."""

    def __init__(self, rows: Array) -> None:
        self.rows = rows
        self.members: list[int] = []
        self.basis, self.recipes = np.zeros((0, rows.shape[1])), np.zeros((0, 0))

    def split(self, vector: Array) -> tuple[Array, Array]:
        """Returns the vector's coordinates and its remainder. A second pass corrects rounding."""
        along = self.basis @ vector
        rest = vector - along @ self.basis
        missed = self.basis @ rest
        return along + missed, rest - missed @ self.basis

    def amounts_for(self, target: Array) -> Array:
        return np.asarray(self.basis @ target @ self.recipes)

    def add(self, row: int) -> None:
        along, rest = self.split(self.rows[row])
        length, recipe = np.linalg.norm(rest), np.append(-along @ self.recipes, 1)
        self.basis = np.vstack([self.basis, rest / length])
        self.recipes = np.vstack([np.pad(self.recipes, ((0, 0), (0, 1))), recipe / length])
        self.members.append(row)

    def remove(self, place: int) -> int:
        """Reflects the basis so that just one vector uses this member, and drops that vector."""
        mirror = self.recipes[:, place] / np.linalg.norm(self.recipes[:, place])
        lost = abs(mirror).argmax()
        mirror[lost] += np.sign(mirror[lost])
        self.basis, recipes = (
            np.delete(matrix - np.outer(mirror / abs(mirror[lost]), mirror @ matrix), lost, axis=0)
            for matrix in (self.basis, self.recipes)
        )
        self.recipes = np.delete(recipes, place, axis=1)
        return self.members.pop(place)
