"""A typed function, and all that is known of its descent before it starts."""

from functools import lru_cache
from typing import NoReturn

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.functions.landscape import Landscape
from chalkstep.algorithms.functions.minimising import minimise, suggested_rate
from chalkstep.algorithms.gradient_descent.optimisers import SELF_SCALING, at_rest
from chalkstep.models.descent.rules import descent_notation
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.mathml import symbol_name
from chalkstep.vocabulary.text import in_full, num

from ..optimisers import DIRECTIONS
from ..rules import TIPS
from ..settings import DescentSettings
from .writing import in_words, symbol

USUAL_START, USUAL_UPDATES, CAREFUL_UPDATES = 1.0, 1000, 100
OWN_TIPS = {
    "f": "the function that is being minimised",
    "g": "the gradient: the slope of f along each variable",
    "t": "the step that the line search finds: it makes f lowest along −g",
    "sin": "the sine, of an angle in radians",
    "cos": "the cosine, of an angle in radians",
    "tan": "the tangent, of an angle in radians",
}

# A drag of the start asks for the same function many times a second.
landscape_of = lru_cache(maxsize=16)(Landscape)


class FunctionSetup:
    """`names` and `symbols` spell the variables for a sentence and for a formula. `point` is the
    LaTeX for all of them together."""

    def __init__(self, settings: DescentSettings) -> None:
        self.settings, self.f = settings, landscape_of(settings.function)
        if settings.optimiser == "exact":
            raise Refusal(
                "No formula gives the minimum of every function. Newton's method or a line search "
                "can find one.",
                Offer("Use Newton's method", {"optimiser": "newton", "rate": "auto"}),
                Offer("Use an exact line search", {"optimiser": "line_search", "rate": "auto"}),
            )
        self.names, self.symbols = [*map(in_words, self.f.names)], [*map(symbol, self.f.names)]
        self.start = np.array(
            [*settings.start, *[USUAL_START] * len(self.names)][: len(self.names)]
        )
        if not self._is_defined_at(self.start):
            self._refuse_the_start()
        self.auto_rate = suggested_rate(self.f, self.start, settings.optimiser)
        self.rate = settings.rate or self.auto_rate
        usual = CAREFUL_UPDATES if settings.optimiser in SELF_SCALING else USUAL_UPDATES
        self.most_updates = settings.epochs or usual
        self.point = _together(self.symbols)
        variables = {symbol_name(one): "a variable of the function" for one in self.symbols}
        spellings = {"point": _together(self.names), "direction": DIRECTIONS[settings.optimiser]}
        tips = {name: TIPS[name] for name in ("β", "m", "v", "sign", "H")} | OWN_TIPS
        self.notation = descent_notation(settings.notation, tips, variables, spellings)

    def steps(self, rate: float | None = None) -> Steps:
        settings, f = self.settings, self.f
        optimiser = at_rest(settings.optimiser, len(f.names), settings.beta, f.hessian, f.best_step)
        return minimise(f, self.start, rate or self.rate, optimiser, self.most_updates)

    @property
    def stated_rate(self) -> str:
        return f"{self.notation.text('$rate')} = {in_full(self.rate)}"

    def place(self, point: Array) -> dict[str, float]:
        return dict(zip(self.f.names, point.tolist(), strict=True))

    def named(self, point: Array) -> str:
        """Writes "x = 1, y = 2"."""
        return ", ".join(f"{name} = {num(x)}" for name, x in zip(self.names, point, strict=True))

    def _is_defined_at(self, point: Array) -> bool:
        return bool((abs(np.array([self.f.height(point), *self.f.gradient(point)])) < 1e100).all())

    def _refuse_the_start(self) -> NoReturn:
        tried = (np.full(len(self.names), x) for x in (1, 0.5, 2, -1, 0, 5, -5, 20))
        offers = [
            Offer(f"Start from {self.named(point)}", {"start": ",".join(map(str, point))})
            for point in filter(self._is_defined_at, tried)
        ]
        raise Refusal(
            f"At the start, {self.named(self.start)}, f or its slope is undefined or too large.",
            *offers[:1],
        )


def _together(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"({', '.join(names)})"
