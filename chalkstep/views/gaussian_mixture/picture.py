"""The components on the plane: ellipses or, with one input, density curves."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Mixture
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Caption, Mark, Path, described_as_spoiler
from chalkstep.vocabulary.panels import Range
from chalkstep.vocabulary.precision import Precision
from chalkstep.vocabulary.text import num, vec

from .components import Components

TURNS = np.linspace(0, 2 * np.pi, 57)
CIRCLE = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
# A bell curve is worked out at these numbers of standard deviations from its mean.
ALONG_A_BELL = np.linspace(-4, 4, 65)
# A bell curve has no height this many standard deviations from its mean.
OUT_OF_REACH = 40
# The sum of the curves is also worked out at this many places across the stage.
ACROSS_THE_STAGE = 60
# The axis reaches at most this many times as high as the last curve, or the first if it collapses.
TALLEST = 2.5


class MixturePicture:
    def __init__(
        self, plane: Plane, components: Components, models: Sequence[Mixture], has_collapsed: bool
    ) -> None:
        """With one input, the `upright` axis is fitted to the curves of all the run's `models`."""
        self.plane, self.components = plane, components
        self.upright = None if plane.has_two_inputs else self._density_axis(models, has_collapsed)
        self.shapes = lru_cache(maxsize=2)(self._ellipses if plane.has_two_inputs else self._curves)
        self.precision = Precision(plane.window)

    def _density_axis(self, models: Sequence[Mixture], has_collapsed: bool) -> tuple[str, Range]:
        peaks = [
            self._bells(model, self._on_the_plane(model)[0][:, 0]).sum(axis=0).max()
            for model in models
        ]
        top = 1.15 * float(min(max(peaks), TALLEST * peaks[0 if has_collapsed else -1]))
        return "density", (-0.06 * top, top)

    def of(self, model: Mixture, means: Array) -> list[Mark]:
        """Returns a step's marks. `means` are in the data's units."""
        components, marks = self.components, [*self.shapes(model)]
        key = "ellipses: 1 and 2 standard deviations"
        places = (
            means[:, self.plane.axes]
            if self.plane.draws_columns
            else self.plane.project(model.means)
        )
        if self.upright:
            key = "thick line: the sum of the curves"
            peaks = self._bells(model, places[:, 0]).diagonal()
            places = np.column_stack([places, np.minimum(peaks, 0.9 * self.upright[1][1])])
        marks.append(Caption(key, screen_only=True))
        if components.can_drag:
            return [*marks, *components.handles(means, self.plane, places[:, 1].tolist())]
        return [*marks, *components.labelled_dots(places)]

    def _on_the_plane(self, model: Mixture) -> tuple[Array, Array]:
        """Returns the means and the covariances' triangular roots, for the inputs that are drawn,
        in the data's units. Such a root changes smoothly, so an ellipse moves without spinning."""
        return self.plane.project(model.means), self.plane.roots_of(model.covariances)

    def _ellipses(self, model: Mixture) -> list[Mark]:
        marks: list[Mark] = []
        for j, (mean, root) in enumerate(zip(*self._on_the_plane(model), strict=True)):
            ring, colour = CIRCLE @ root.T, self.components.colour(j)
            inner, outer = (self.precision.compact(mean + reach * ring) for reach in (1, 2))
            marks.append(Path(outer, "margin", colour=colour, weight=1.3))
            marks.append(Path(inner, filled=True, colour=colour, weight=0.9))
        return [*marks, self._in_words(model)]

    def _bells(self, model: Mixture, xs: Array) -> Array:
        """Returns π·N for each component, at each x."""
        means, roots = self._on_the_plane(model)
        spreads = roots[:, 0]
        away = np.minimum(abs(xs - means), OUT_OF_REACH * spreads) / spreads
        heights = model.weights[:, None] / (spreads * np.sqrt(2 * np.pi))
        return np.asarray(heights * np.exp(-(away**2) / 2))

    def _curves(self, model: Mixture) -> list[Mark]:
        assert self.upright
        means, roots = self._on_the_plane(model)
        own, ceiling = means + roots[:, 0] * ALONG_A_BELL, 100 * self.upright[1][1]

        def line(xs: Array, ys: Array) -> Array:
            return self.precision.compact(np.column_stack([xs, np.minimum(ys, ceiling)]))

        left, right = self.plane.window[0]
        everywhere = np.sort([*own.ravel(), *np.linspace(left, right, ACROSS_THE_STAGE)])
        marks: list[Mark] = [
            Path(line(everywhere, self._bells(model, everywhere).sum(axis=0)), weight=1.3)
        ]
        for j, xs in enumerate(own):
            bell = line(xs, self._bells(model, xs)[j])
            marks.append(Path(bell, filled=True, colour=self.components.colour(j), weight=0.7))
        return [*marks, self._in_words(model)]

    def _in_words(self, model: Mixture) -> Mark:
        """Says how heavy and how wide each component is. Its handle says where it is."""
        spreads = np.hypot.reduce(self.plane.roots_of(model.covariances), axis=2)
        sentences = [
            f"Component {j + 1} has weight {num(weight)} and standard deviation {vec(spreads[j])}."
            for j, weight in enumerate(model.weights.tolist())
        ]
        # These have more digits than the picture shows.
        return described_as_spoiler(" ".join(sentences))
