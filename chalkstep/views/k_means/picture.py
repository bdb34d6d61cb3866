"""The centres, their cells and their trails, on the plane."""

from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.k_means import Grouped
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import (
    Caption,
    Described,
    Mark,
    Path,
    Polynomial,
    Regions,
    Scatter,
    Spokes,
)
from chalkstep.vocabulary.text import listed

from .clustering import Clustering

MOST_SPOKES = 400


@lru_cache(maxsize=1)
def _sizes_in_words(sizes: tuple[int, ...]) -> Described:
    return Described(f"The clusters have {listed([f'{size:,}' for size in sizes])} points.")


class CentresPicture:
    def __init__(self, plane: Plane, clustering: Clustering) -> None:
        self.plane, self.clustering, self.X = plane, clustering, plane.problem.X
        self.colours: list[int] = [clustering.colour(j) for j in range(clustering.k)]
        self._cells = cache(self._cells_of_round)

    def of(self, number: int, step: Step[Any], handles: Array | None) -> list[Mark]:
        """Returns a step's marks. `handles` are any draggable centres, in the data's units."""
        places = np.array([self.plane.place(centre) for centre in step.model])
        marks: list[Mark] = []
        if isinstance(step, Grouped):
            # Until the points are assigned again, the cells that they were assigned by remain.
            marks += self._cells(step.round)
            if len(self.X) <= MOST_SPOKES and self.plane.has_two_inputs:
                clusters = zip(places, self.clustering.roles(step), strict=True)
                marks += [Spokes(place, cluster.rows) for place, cluster in clusters]
            so_far = number - min(self.clustering.costs) + 1
            marks += [Path(trail, "focus", upto=so_far) for trail in self._trails]
            if (step.model != self.clustering.history[0]).any():
                marks.append(Caption("purple: a centre's path", screen_only=True))
            sizes = np.bincount(step.clusters, minlength=self.clustering.k).tolist()
            marks.append(_sizes_in_words(tuple(sizes)))
        if handles is not None:
            heights = places[:, 1].tolist()
            return [*marks, *self.clustering.handles(handles, self.plane, heights)]
        marks.append(Scatter(places, np.array(self.colours[: len(places)]), "hollow", size=12))
        return [*marks, *self.clustering.labelled_dots(places)]

    def _cells_of_round(self, t: int) -> list[Mark]:
        if self.clustering.k == 1 or not self.plane.shows_every_input:
            return []
        powers, minus = [(2, 0), (0, 2)], np.array([-1.0, -1.0])
        scores = [
            Polynomial(self.plane.place(centre), self.plane.units[1], powers, minus, 0.0)
            for centre in self.clustering.assigning_centres[t]
        ]
        sharpness = 1e4 / max(float(self.X.var(axis=0).sum()), 1e-200)
        return [Regions(scores, self.colours, sharpness, depth=0.2)]

    @cached_property
    def _trails(self) -> list[Array]:
        trails = np.stack(self.clustering.history, axis=1)
        return [np.array([*map(self.plane.place, trail)]) for trail in trails]
