"""A typed function's curve or contours, with the ball's path."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.functions.minimising import Moved, Sloped, Standing
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.marks import Arrow, AxisLine, Described, Dot, Handle, Mark, Path, Style

from .. import relief
from .setup import FunctionSetup

# The picture leaves out any of the path that is this many times as far as the start is from 0.
WILD = 50
# A curve that starts this near to 0 is shown on both sides of it, where other valleys may lie.
NEAR_ZERO = 5
NODES_OF_A_CURVE, NODES_OF_A_MAP = 301, 81


class FunctionPicture:
    """`path` has the point at the start and after each update, and `values` has f there."""

    def __init__(self, setup: FunctionSetup, path: Array, values: Array) -> None:
        self.setup, self.f = setup, setup.f
        self.path, self.values = relief.within_reach(path), relief.within_reach(values)
        self.style: Style = "guide" if self.values[-1] > self.values[0] else "model"
        self.trail = self.places.astype(np.float32)

    @property
    def places(self) -> Array:
        """Where the path is drawn."""
        raise NotImplementedError

    @cached_property
    def window(self) -> Array:
        """Each variable's range. That is the same for all, and holds the path until it blows up."""
        start, rise = self.path[0], 10 * (1 + abs(self.values[0]))
        is_tame = abs(self.path).max(axis=1) <= WILD * (1 + abs(start).max())
        is_tame &= abs(self.values - self.values[0]) <= WILD * rise
        tame = self.path[: max(2, int(np.append(is_tame, False).argmin()))]
        tame = np.vstack([start, tame[abs(tame).max(axis=1) <= WILD * (1 + abs(start).max())]])
        low, high = np.minimum(tame.min(axis=0), 2 * tame[-1] - start), tame.max(axis=0)
        high = np.maximum(high, 2 * tame[-1] - start)
        if len(start) == 1 and abs(start[0]) <= NEAR_ZERO:
            low, high = np.minimum(low, -abs(start)), np.maximum(high, abs(start))
        reach = max(0.62 * (high - low).max(), 1.5)
        return np.asarray((low + high)[:, None] / 2 + [-reach, reach])

    def marks(self, step: Standing) -> list[Mark]:
        here = self.places[step.updates]
        marks: list[Mark] = [Path(self.trail, self.style, step.updates + 1), self.handle]
        if isinstance(step, Moved):
            marks.append(Arrow(self.places[step.updates - 1], here, "change"))
        elif isinstance(step, Sloped):
            marks.append(self.slope(step))
        return [
            *marks,
            Dot(here, "model"),
            Described(f"The ball is at {self.setup.named(step.model)}."),
        ]

    @cached_property
    def handle(self) -> Handle:
        start, slots = self.setup.start.tolist(), (0, 1 if len(self.setup.start) > 1 else -1)
        height = float(self.values[0])
        return Handle(
            "start", start, slots, height=height, name="The start", prompt="Drag the start"
        )

    @property
    def in_words(self) -> str:
        first, last = map(self.setup.named, self.path[[0, -1]])
        return f"Over the whole run, the ball goes from {first} to {last}."

    def slope(self, step: Sloped) -> Mark:
        raise NotImplementedError

    def stage(self) -> panels.Chart:
        raise NotImplementedError

    def model_pictures(self) -> Iterator[panels.Panel]:
        raise NotImplementedError

    def over(self, step: Standing) -> dict[str, list[Mark]]:
        raise NotImplementedError


class OneVariablePicture(FunctionPicture):
    """A function of one variable, beside its slope."""

    @cached_property
    def places(self) -> Array:
        return np.column_stack([self.path, self.values])

    @cached_property
    def _xs(self) -> Array:
        return np.asarray(np.linspace(self.window[0, 0], self.window[0, 1], NODES_OF_A_CURVE))

    def slope(self, step: Sloped) -> Mark:
        runs = np.ptp(self.window[0]) * np.array([-0.12, 0.12])
        tangent = self.places[step.updates] + np.outer(runs, [1, *step.gradient])
        return Path(relief.within_reach(tangent), "focus")

    def stage(self) -> panels.Chart:
        return self._chart(
            "stage", "The function", "f", self.f.heights(self._xs[None]), self.in_words
        )

    def model_pictures(self) -> Iterator[panels.Panel]:
        slopes = np.array([self.f.gradient(x)[0] for x in self._xs[:, None]])
        slopes[np.isnan(self.f.heights(self._xs[None]))] = np.nan
        name = f"df/d{self.setup.names[0]}"
        yield self._chart("slope", "Its slope", name, slopes, "At a minimum, the slope is 0.")

    def over(self, step: Standing) -> dict[str, list[Mark]]:
        place = relief.within_reach(np.array([*step.model, *step.gradient]))
        return {"slope": [AxisLine(y=0, style="margin"), Dot(place, "model")]}

    def _chart(self, name: str, tab: str, upright: str, ys: Array, words: str) -> panels.Chart:
        # A pole would flatten all the rest.
        known = np.append(ys[np.isfinite(ys)], self.values[0] if name == "stage" else 0)
        low, high = np.quantile(known, [0.1, 0.9])
        kept = known.clip(low - 2 * (high - low), high + 2 * (high - low))
        extent = panels.padded(relief.within_reach(np.append(kept, known[-1])), 0.08)
        layout = {
            "xaxis": panels.axis(self.setup.names[0], tuple(self.window[0])),
            "yaxis": panels.axis(upright, extent),
        }
        is_far_off = abs(ys - np.mean(extent)) > 3 * np.ptp(extent)
        curve = panels.line(self._xs, np.where(is_far_off, np.nan, ys), style="focus")
        return panels.Chart(name, tab, [curve], layout, describes=words)


class TwoVariablePicture(FunctionPicture):
    """A function of two variables, from above and in 3D."""

    @property
    def places(self) -> Array:
        return self.path

    @cached_property
    def _grid(self) -> relief.Grid:
        us, vs = np.linspace(self.window[:, 0], self.window[:, 1], NODES_OF_A_MAP).T
        return relief.Grid(self.setup.names, us, vs, self.f.heights(np.array(np.meshgrid(us, vs))))

    def slope(self, step: Sloped) -> Mark:
        downhill = relief.within_reach(step.model - self.setup.rate * step.gradient)
        return Arrow(self.path[step.updates], downhill, "focus")

    def stage(self) -> panels.Chart:
        heights = self._grid.heights
        known = np.sort(np.append(heights[np.isfinite(heights)], self.values[0]))
        # Each band has the same area, so a narrow valley shows as well as a gentle bowl.
        ranks = np.sqrt(np.searchsorted(known, heights) / len(known))
        rings = np.where(np.isnan(heights), np.nan, ranks)
        words = f"Contours join places of equal height. {self.in_words}"
        traces = [self._grid.contours(rings)]
        return panels.Chart(
            "stage", "The function", traces, self._grid.axes, equal=True, describes=words
        )

    def model_pictures(self) -> Iterator[panels.Panel]:
        route = np.column_stack([self.path, self.values])[self._is_in_view]
        yield self._grid.surface(route, "f", self.in_words)

    def over(self, step: Standing) -> dict[str, list[Mark]]:
        place = [*self.path[step.updates].tolist(), float(self.values[step.updates])]
        return {"surface": [Dot(place, "model")] if self._is_in_view[step.updates] else []}

    @cached_property
    def _is_in_view(self) -> Array:
        return np.asarray(
            ((self.window[:, 0] <= self.path) & (self.path <= self.window[:, 1])).all(axis=1)
        )
