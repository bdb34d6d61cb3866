"""What is said of the way that a descent on a typed function ended, and what is offered."""

from collections.abc import Iterator

from chalkstep.algorithms.core.typed import join_list
from chalkstep.algorithms.functions.landscape import Terrain
from chalkstep.algorithms.functions.minimising import Ended, Failure
from chalkstep.models.descent.remedies import last_step, rate_offer
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import count, num

from .setup import FunctionSetup

NUDGE = 0.1
# Each ending has its name in the outcome, and its sentence.
ENDINGS: dict[Terrain | Failure, tuple[str, str]] = {
    Terrain.MINIMUM: (
        "A local minimum",
        "The ball has settled in a local minimum: nothing nearby is lower. Another start may find "
        "a lower one.",
    ),
    Terrain.MAXIMUM: (
        "A local maximum",
        "The gradient is zero, but this is a local maximum: every way leads down.",
    ),
    Terrain.SADDLE: (
        "A saddle point",
        "The gradient is zero, but this is a saddle point and no minimum: f rises one way and "
        "falls another.",
    ),
    Terrain.PLATEAU: (
        "Stalled on a plateau",
        "The ball has stalled on a plateau. The ground is so flat that the gradient hardly moves "
        "it, though it has reached no minimum.",
    ),
    Failure.DIVERGED: (
        "Diverged",
        "Descent has diverged: each step overshoots by more than the last, so f grows without end.",
    ),
    Failure.UNBOUNDED: (
        "No bottom in sight",
        "The ball has run far downhill, and f is still falling. It may have no minimum this way.",
    ),
    Failure.UNDEFINED: (
        "Left the domain",
        "The last update took the ball out of the function's domain, to where f or its slope has "
        "no value.",
    ),
    Failure.CYCLING: (
        "Cycling",
        "Descent never settles: each update jumps across the valley, and the next jumps back.",
    ),
    Failure.SINGULAR: (
        "Newton's method is stuck",
        "Newton's method has no step here: f slopes in a direction along which it does not curve.",
    ),
    Failure.UNFINISHED: ("Not converged", "The updates have run out before the ball has settled."),
}


def sentence(setup: FunctionSetup, step: Ended) -> str:
    if step.ending is Terrain.SADDLE and len(setup.names) == 1:
        return "The slope is zero, but this is a saddle point: f levels off, and then goes on."
    if _has_climbed(setup, step):
        return "The updates have run out with f higher than it began: the steps overshoot."
    return ENDINGS[step.ending][1]


def _has_climbed(setup: FunctionSetup, step: Ended) -> bool:
    is_plain = setup.settings.optimiser == "plain"
    return (
        is_plain and step.ending is Failure.UNFINISHED and step.value > setup.f.height(setup.start)
    )


def outcome(setup: FunctionSetup, step: Ended) -> str:
    said = f"{ENDINGS[step.ending][0]} after {count(step.updates, 'update')}"
    if step.ending is Failure.DIVERGED:
        return f"{said}, at {setup.stated_rate}."
    height = "" if step.ending is Failure.UNDEFINED else f", f = {num(step.value)}"
    return f"{said}: {setup.named(step.model)}{height}."


def offers(setup: FunctionSetup, last: Ended) -> Iterator[Offer]:
    method = setup.settings.optimiser
    if last.ending in (Terrain.SADDLE, Terrain.MAXIMUM) and method != "newton":
        start = join_list(round(x + NUDGE, 12) for x in setup.start.tolist())
        yield Offer("Start a little to one side", {"start": start})
    elif last.ending is not Terrain.MINIMUM and method == "newton":
        yield Offer("Use plain descent", {"optimiser": "plain", "rate": "auto"})
    elif last.ending in (Failure.DIVERGED, Failure.UNDEFINED, Failure.CYCLING) or _has_climbed(
        setup, last
    ):
        rate = min(setup.auto_rate, setup.rate / 5)
        if last_step(setup.steps(rate)).ending in (Terrain.MINIMUM, Failure.UNFINISHED):
            yield rate_offer(setup.notation, rate)
    elif last.ending is Failure.UNFINISHED:
        newton = FunctionSetup(setup.settings.changed(optimiser="newton", rate=None, epochs=None))
        if last_step(newton.steps()).ending is Terrain.MINIMUM:
            patch = {"optimiser": "newton", "rate": "auto", "epochs": "auto"}
            yield Offer("Use Newton's method", patch)
    elif last.ending is Terrain.PLATEAU and method != "adam":
        yield Offer("Use Adam, whose steps do not shrink", {"optimiser": "adam", "rate": "auto"})
