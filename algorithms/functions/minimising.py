"""Gradient descent on a typed function."""

import math
from enum import StrEnum

import numpy as np

from ..core.steps import Array, Step, Steps, Stop
from ..gradient_descent.descent import BLOWN_UP, FLAT, length
from ..gradient_descent.optimisers import SELF_SCALING, Adam, Momentum, Newton, Optimiser, Solver
from ..numerics.rounding import ROUNDING_ERROR, zero_if_tiny
from .landscape import Landscape, Terrain

# Ground is flat where the gradient is shorter than this, whatever the first one was.
DEAD_FLAT = 1e-12
RATES = [float(f"{digit}e-{power}") for power in range(1, 19) for digit in (5, 2, 1)][2:]
LARGE_RATES = [float(f"{digit}e{power}") for power in range(-1, 6) for digit in (1, 2, 5)][1:]
UPDATES_TRIED = 25
FAIR_SHARE = 0.1


class Failure(StrEnum):
    """Why a run ended, if it did not come to rest."""

    DIVERGED = "diverged"
    UNBOUNDED = "unbounded"
    UNDEFINED = "left_the_domain"
    CYCLING = "cycling"
    SINGULAR = "singular_hessian"
    UNFINISHED = "unfinished"


class Standing(Step[Array]):
    """The model is the point, at which f has this `value` and this `gradient`."""

    value: float
    gradient: Array
    updates: int


class Placed(Standing):
    pass


class Sloped(Standing):
    pass


class Moved(Standing):
    before: Sloped
    previous: Optimiser
    optimiser: Optimiser


class Ended(Standing):
    """If the run has come to rest, the model is the exact point at which f is level."""

    ending: Terrain | Failure

    @property
    def stop(self) -> Stop:
        if self.ending in (Terrain.PLATEAU, Failure.UNFINISHED, Failure.SINGULAR):
            return Stop.OUT_OF_BUDGET
        if isinstance(self.ending, Terrain):
            return Stop.CONVERGED
        return Stop.CYCLING if self.ending is Failure.CYCLING else Stop.DIVERGED


def minimise(f: Landscape, start: Array, rate: float, optimiser: Optimiser, most: int) -> Steps:
    x, g = start, f.gradient(start)  #: $point ← the starting point
    step: Standing = Placed(x, f.height(x), g, 0)
    stopping = _StoppingRule(f, step)
    yield step
    for update in range(1, most + 1):  #: repeat
        sloped = Sloped(x, step.value, g, update - 1)  #: g ← ∇f, the gradient at $point
        yield sloped
        previous, optimiser = optimiser, optimiser.after(g, x)  #: d ← $direction
        x = zero_if_tiny(x - rate * optimiser.direction, abs(x))  #: $point ← $point − ${rate}d
        g = f.gradient(x)
        step = Moved(x, f.height(x), g, update, sloped, previous, optimiser)
        yield step
        if end := stopping.check(step, is_last=update == most):  #: stop if it settles or fails
            yield end
            return end.stop
    return Stop.OUT_OF_BUDGET


def is_defined(step: Standing) -> bool:
    return math.isfinite(step.value) and bool(np.isfinite(step.gradient).all())


def suggested_rate(f: Landscape, start: Array, method: Solver) -> float:
    """Returns the largest round rate, up to 0.1, at which some plain updates all go well downhill.
    In a bowl so shallow that 0.1 would crawl, it returns a larger one."""
    if method in SELF_SCALING:
        return 1.0
    if method == "adam":
        return RATES[0]
    # At a corner or an edge, every rate overshoots sooner or later.
    safe = next((rate for rate in RATES if _Trial(f, start, rate).descends), RATES[0])
    if safe < RATES[0] or not _Trial(f, start, safe).crawls or not f.is_a_bowl_at(start):
        return safe
    for rate in LARGE_RATES:
        if not (trial := _Trial(f, start, rate)).descends:
            break
        safe = rate
        if not trial.crawls:
            break
    return safe


class _Trial:
    """A few plain updates at one rate. It `descends` if each lowers f by a fair share of what the
    slope promised (Armijo's condition), and `crawls` if they leave over half of the slope."""

    def __init__(self, f: Landscape, start: Array, rate: float) -> None:
        points, slopes = [start], []
        with np.errstate(all="ignore"):
            for _ in range(UPDATES_TRIED):
                g = f.gradient(points[-1])
                points.append(points[-1] - rate * g)
                slopes.append(math.hypot(*g))
            heights = f.heights(np.transpose(points))
            falls, promised = -np.diff(heights), rate * np.square(slopes)
            rounding = ROUNDING_ERROR * np.maximum(abs(heights[:-1]), abs(heights[0]))
            self.descends = bool((falls >= FAIR_SHARE * promised - rounding).all())
        self.crawls = slopes[-1] > slopes[0] / 2


class _StoppingRule:
    def __init__(self, f: Landscape, first: Standing) -> None:
        self.f, self.first, steepness = f, first, math.hypot(*first.gradient)
        self.flat, self.dead_flat = FLAT * steepness, DEAD_FLAT * min(1, steepness)
        self.earlier: Standing | None = None

    def check(self, step: Moved, is_last: bool) -> Ended | None:
        def ended(ending: Terrain | Failure) -> Ended:
            return Ended(step.model, step.value, step.gradient, step.updates, ending)

        earlier, self.earlier = self.earlier, step.before
        if failure := self._failure(step):
            return ended(failure)
        if end := self._at_a_level_point(step):
            return end
        if earlier and _repeats(earlier, step):
            return ended(Failure.CYCLING)
        is_dead_flat = math.hypot(*step.gradient) < self.dead_flat
        if (is_last or is_dead_flat) and self._is_on_a_plateau(step):
            return ended(Terrain.PLATEAU)
        return ended(Failure.UNFINISHED) if is_last else None

    def _at_a_level_point(self, step: Moved) -> Ended | None:
        steepness = math.hypot(*step.gradient)
        if steepness > self.flat or not self._has_come_to_rest(step):
            return None
        if (point := self.f.level_point_near(step.model)) is None:
            # Far from any level point, ask again only when the run has got further.
            self.flat = steepness / 10
            return None
        value, terrain = self.f.height(point), self.f.terrain_at(point)
        return Ended(point, value, np.zeros(len(point)), step.updates, terrain)

    @staticmethod
    def _has_come_to_rest(step: Moved) -> bool:
        """A ball with momentum rolls on through a level point."""
        is_slow = length(step.model - step.before.model) <= 1e-3 * (1 + length(step.model))
        return is_slow or not isinstance(step.optimiser, Momentum | Adam)

    def _failure(self, step: Moved) -> Failure | None:
        first, is_falling = self.first, step.before.value < self.first.value
        if isinstance(step.optimiser, Newton) and step.optimiser.is_stuck:
            return Failure.SINGULAR
        if not is_defined(step):
            if np.isfinite(step.model).all() and not self.f.overflows(step.model):
                return Failure.UNDEFINED
            return Failure.UNBOUNDED if is_falling and not step.value > 0 else Failure.DIVERGED
        is_far = abs(step.model).max() > BLOWN_UP**2 * (1 + abs(first.model).max())
        scale = 1 + abs(first.value) + math.hypot(*first.gradient) * (1 + length(first.model))
        if step.value > BLOWN_UP * scale or (is_far and step.value > first.value):
            return Failure.DIVERGED
        # A deep valley is not bottomless, so the slope must be steepening too.
        steepens = math.hypot(*step.gradient) > math.hypot(*step.before.gradient)
        return (
            Failure.UNBOUNDED if is_far or (step.value < -BLOWN_UP * scale and steepens) else None
        )

    def _is_on_a_plateau(self, step: Standing) -> bool:
        """Says whether the ground is nearly level, and yet no level point is near."""
        is_gentle = math.hypot(*step.gradient) * (1 + length(step.model)) < 0.01
        if not is_gentle or self.f.is_a_bowl_at(step.model):
            return False
        return self.f.level_point_near(step.model, within=0.25) is None


def _repeats(earlier: Standing, step: Moved) -> bool:
    """Says whether the point is back where it was two updates ago, and will hop for ever."""
    hop, size = length(step.model - step.before.model), length(step.model)
    is_back = length(step.model - earlier.model) < ROUNDING_ERROR * hop
    return type(step.optimiser) in (Optimiser, Newton) and is_back and hop > ROUNDING_ERROR * size
