"""The stage: regions, the boundary and its margins, and support vectors sized by α."""

from functools import cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.kernels import LINEAR, Gaussian, Power
from chalkstep.algorithms.svm import Duel, Machine, Pair
from chalkstep.algorithms.svm_committee import Committee

from ..core.marks import NEUTRAL, Contour, Group, KernelSum, Label, Mark, Regions, Rings, Score
from ..core.plane import Plane
from ..core.problem import Problem
from ..core.text import GLYPHS
from .wording import violators

STEEPNESS = 1.2
CROWDED = 120


class Highlights:
    """The marks that only name rows, which a projection or a table can show too."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.focus = cache(self._focus)

    def machine(self, machine: Machine) -> Group:
        places, inside = self._places(machine.duel), violators(machine)
        on_margin = np.setdiff1d(machine.support, inside)
        return Group([Rings(places[on_margin], "margin"), Rings(places[inside], "change")])

    def pair(self, duel: Duel, pair: Pair) -> list[Mark]:
        return [Rings(self._places(duel)[[pair.i, pair.j]])]

    def committee(self, committee: Committee) -> Mark:
        return Group([])

    def sizes(self, *machines: Machine) -> Array:
        """Each point's α, as a share of the largest."""
        alpha = np.zeros(len(self.problem.points))
        for machine in machines:
            places = self._places(machine.duel)
            alpha[places] = np.maximum(alpha[places], machine.alpha)
        largest = 255 if len(alpha) <= CROWDED else 110
        return np.asarray(np.ceil(largest * (alpha / (alpha.max() or 1))), np.uint8)

    def _places(self, duel: Duel) -> Array:
        return np.asarray(self.problem.train[duel.rows])

    def _focus(self, duel: Duel) -> Array | None:
        """In one-vs-one, the other classes stand back."""
        if len(duel.rows) == len(duel.X):
            return None
        return np.flatnonzero(np.isin(self.problem.answers, [duel.plus, duel.minus or 0]))


class Picture(Highlights):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane.problem)
        self.plane = plane
        self._centres = cache(self._padded_points)

    def machine(self, machine: Machine) -> Group:
        if not len(machine.support):
            return Group([])
        duel, score = machine.duel, self.score(machine)
        return Group(
            [
                self._shading(duel, score),
                *(Contour(score, "margin", level) for level in (-1, 1)),
                Contour(score),
                *super().machine(machine).marks,
                self.plane.caption(_legend(machine, bool(len(violators(machine))))),
                *self._contestants(duel),
            ]
        )

    def pair(self, duel: Duel, pair: Pair) -> list[Mark]:
        places = self._places(duel)[[pair.i, pair.j]]
        above = self.plane.places[places] + np.ptp(self.plane.window, axis=1) * (0, 0.025)
        labels = (Label(at, name, "focus") for at, name in zip(above, "ij", strict=True))
        return [*super().pair(duel, pair), *labels]

    def committee(self, committee: Committee) -> Mark:
        if not committee.votes:
            scores = [self.score(machine) for machine in committee.machines]
            return Regions(scores, self.problem.colours, STEEPNESS)
        votes = committee.tally(committee.scores(self.plane.grid))
        is_tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
        raster = self.plane.raster(votes.argmax(axis=1), np.where(is_tied, 0, 0.6))
        caption = [self.plane.caption("pale: a tied vote")] if is_tied.any() else []
        return Group([raster, *caption])

    def score(self, machine: Machine) -> Score:
        kernel, centres = machine.duel.kernel, self._centres(machine.duel)
        if kernel is LINEAR:
            return self.plane.polynomial(machine.w, machine.b)
        if isinstance(kernel, Power) and machine.lifted_w is not None:
            powers, factors = kernel.features(machine.duel.X.shape[1])
            return self.plane.polynomial(machine.lifted_w * factors, machine.b, powers)
        shift, scale = self.plane.units
        degree, coef0 = (0, 0.0) if isinstance(kernel, Gaussian) else (kernel.degree, kernel.coef0)
        weights = machine.weights
        return KernelSum(shift, scale, centres, weights, machine.b, kernel.gamma, degree, coef0)

    def _shading(self, duel: Duel, score: Score) -> Mark:
        colours = self.problem.colours
        if duel.minus is not None:
            return Regions([score], [colours[duel.minus], colours[duel.plus]], STEEPNESS)
        return Regions([score], [NEUTRAL, colours[duel.plus]], STEEPNESS)

    def _contestants(self, duel: Duel) -> list[Mark]:
        if len(self.problem.classes) == 2:
            return []
        shapes = [GLYPHS[colour] for colour in self.problem.colours]
        minus = "the rest" if duel.minus is None else shapes[duel.minus]
        return [self.plane.caption(f"this machine: {shapes[duel.plus]} against {minus}", line=1)]

    def _padded_points(self, duel: Duel) -> Array:
        return np.column_stack([duel.X[duel.rows], np.zeros(len(duel.rows))])[:, :2]


def _legend(machine: Machine, has_violators: bool) -> str:
    dashed, solid = ("on the margin", "violator") if machine.is_optimal else ("free", "α = C")
    return f"size: α  ·  dashed ring: {dashed}" + f"  ·  red ring: {solid}" * has_violators
