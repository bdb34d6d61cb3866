"""The mixture that a run starts from: what the user gave, and the rest from the data."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Mixture
from chalkstep.algorithms.numerics.covariances import (
    constrained,
    is_singular,
    least_variances,
    variances_of,
)
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.inputs.link import by_position
from chalkstep.models.gaussian_mixture.spread import left_to_right
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import SHARES, Entry, EntryList
from chalkstep.vocabulary.blocks import Note, Offer
from chalkstep.vocabulary.text import count, num, some_of

from .components import Components
from .settings import MixtureSettings
from .variances import NO_VARIANCES, given_matrices, variance_fields

# A float cannot hold the square of a distance of many more standard deviations than this.
FURTHEST = 1e100
FROM_DATA = Offer("Take them from the data", NO_VARIANCES)
RESHAPED = {
    "diagonal": "Diagonal components start from your variances, without the covariances.",
    "spherical": "Each spherical component starts from the mean of your variances for it.",
}


def drawn_means(components: Components, settings: MixtureSettings) -> Array:
    """Returns k means from k-means or at random points, in the data's units, from left to right."""
    problem, spread, random = components.problem, components.spread, settings.random()
    if settings.start_in_use == "k_means":
        return left_to_right(problem.to_data(spread.centres(settings.k, random)))
    return left_to_right(problem.points[random.permutation(spread.distinct)[: settings.k]])


def floor_offer(components: Components, floor: float) -> Offer:
    label = f"Keep every variance at least {components.written_floor(floor)}"
    return Offer(label, {"floor": write_number(floor)})


class Start:
    """Builds the starting `model`, or refuses what was typed. What was typed for more components
    than k is kept, and is used again when k grows."""

    def __init__(self, components: Components) -> None:
        self.components, self.spread = components, components.spread
        self.problem, self.settings = components.problem, components.settings
        self.k, self.width = components.k, components.width
        self.given = given_matrices(self.settings, self.k, self.width)
        self.model = Mixture(
            self._weights(), self.problem.to_model(self.means), self._covariances()
        )
        self._check_distances()

    def _check_distances(self) -> None:
        gaps = abs(self.model.means - self.problem.X[0])
        spreads = np.sqrt(variances_of(self.model.covariances))
        if ((gaps / FURTHEST > spreads) & (spreads > 0)).any():
            raise Refusal(
                "A starting mean is too many standard deviations from the points to work with.",
                Offer("Start from the data", {"means": "", **NO_VARIANCES}),
            )

    @cached_property
    def means(self) -> Array:
        """The user's means and then drawn ones, in the data's units."""
        drawn = drawn_means(self.components, self.settings.changed(k=self.k))
        return self.components.starting_places(drawn)

    @cached_property
    def shares(self) -> list[float]:
        """The weights before they are scaled. One that was not given is the others' mean."""
        given = self.settings.weights[: self.k]
        rest = sum(given) / len(given) if given else 1 / self.k
        return [*given, *[rest] * (self.k - len(given))]

    def _weights(self) -> Array:
        weights = np.array(self.shares)
        if weights.min() <= 0 or weights.min() / weights.sum() == 0:
            raise Refusal(
                "Every starting weight must be above 0.",
                Offer("Use equal weights", {"weights": ""}),
            )
        return np.asarray(weights / weights.sum())

    def _covariances(self) -> Array:
        matrices = self.given[: self.k]
        if len(matrices) < self.k:
            self._check_columns()
        with np.errstate(over="ignore"):
            scaled = matrices / self.problem.scale / self.problem.scale[:, None]
        if abs(scaled).max(initial=0) > FURTHEST:
            raise Refusal("The starting variances are far too large for these points.", FROM_DATA)
        least = least_variances(self.problem.X, "full", is_free=False)
        if (matrices != matrices.mT).any() or is_singular(scaled, least).any():
            whole = ""
            if (matrices * (1 - np.eye(self.width))).any():
                whole = " A whole matrix must be symmetric and positive definite."
            raise Refusal(
                f"Every starting variance must be clearly above 0.{whole}",
                FROM_DATA,
            )
        return np.concatenate([scaled, self.spread.covariances(self.k)[len(scaled) :]])

    def _check_columns(self) -> None:
        """Refuses a column that is constant, as no starting variance can be taken from it."""
        problem, data = self.problem, self.problem.data
        is_flat = self.spread.variances / self.k <= least_variances(problem.X, "full", False)
        is_pooled = self.settings.covariance == "spherical" and not is_flat.all()
        if not is_flat.any() or self.settings.floor or is_pooled:
            return
        flat = [problem.plan.inputs[n] for n in np.flatnonzero(is_flat)]
        offers = [floor_offer(self.components, self.spread.floor)]
        columns = {one.column for one in flat}
        if columns < {*data.features}:
            others = by_position(data.names, (n for n in data.features if n not in columns))
            offers.insert(
                0, Offer(f"Leave {'them' if flat[1:] else 'it'} out", {"features": others})
            )
        example = "" if problem.plan.staged else f" such as floor={self.spread.floor:g}"
        raise Refusal(
            f"{some_of([one.name for one in flat])} {'have' if flat[1:] else 'has'} no spread to "
            "measure, and a Gaussian needs a variance above 0. Leave such columns out, or set a "
            f"variance floor{example}.",
            *offers,
        )

    @cached_property
    def used(self) -> Array:
        """The covariances once they have the chosen shape and floor, in the data's units."""
        shape, floor = self.settings.covariance, self.settings.floor
        shaped = replace(self.model, covariances=constrained(self.model.covariances, shape, floor))
        return self.components.in_data_units(shaped).covariances

    def notes(self) -> Iterator[Note]:
        return map(Note, [*self._notes_on_weights(), *self._notes_on_variances()])

    def _notes_on_weights(self) -> Iterator[str]:
        if (given := len(self.settings.weights)) not in (0, self.k):
            fate = "the rest get their average" if given < self.k else "the rest are unused"
            yield f"You gave {count(given, 'weight')}, and k = {self.k}: {fate}."
        if abs((total := sum(self.shares)) - 1) > TIE_TOLERANCE:
            yield f"The starting weights add up to {num(total)}, so each is divided by that."

    def _notes_on_variances(self) -> Iterator[str]:
        numbers, given, shape = self.settings.variances, self.given, self.settings.covariance
        if numbers and not len(given):
            yield (
                f"You gave {count(len(numbers), 'variance')}, which does not fit k = {self.k}: "
                "they start from the data's own."
            )
        elif numbers and len(given) != self.k:
            fate = "start from the data's own" if len(given) < self.k else "are unused"
            whose = count(len(given), "component")
            yield f"You gave variances for {whose}, and k = {self.k}: the rest {fate}."
        typed = self.model.covariances[: len(given)]
        if not np.allclose(constrained(typed, shape, 0), typed, rtol=TIE_TOLERANCE, atol=0):
            yield RESHAPED[shape]

    def entry_lists(self) -> Iterator[EntryList]:
        if not self.components.has_fields:
            return
        yield self.components.entry_list(self.means)
        shares = [Entry(f"Weight {j}", w, SHARES[1:]) for j, w in enumerate(self.shares, 1)]
        yield EntryList("weights", shares, spare=self.settings.weights[self.k :])
        shape, spreads = self.settings.covariance, self.spread.deviations * self.problem.scale
        yield variance_fields(self.problem, shape, self.given, self.used, spreads)
