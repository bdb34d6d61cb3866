"""How the run ended, and what theory promised."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from algorithms import separability
from algorithms.core.steps import Stop
from algorithms.perceptron import PerceptronStep

from ..core.text import count, num
from ..core.working import Block, Note, formula
from .setup import Setup, weights_text


@dataclass(frozen=True)
class Verdict:
    setup: Setup
    stop: Stop
    last: PerceptronStep

    @cached_property
    def separable(self) -> bool | None:
        """None where the data is too large to tell."""
        if self.stop is Stop.CONVERGED:
            return True
        return separability.is_separable(self.setup.X, self.setup.y)

    def outcome(self) -> str:
        setup, last = self.setup, self.last
        work = f"{count(last.epoch, 'pass', 'passes')} and {count(last.updates, 'update')}"
        if self.stop is Stop.CONVERGED:
            if setup.settings["variant"] == "averaged":
                errors = count(setup.errors(last.model), "error")
                return f"Converged after {work}; the averaged weights make {errors}."
            return (
                f"Converged after {work}{f': {weights_text(last.model)}' if setup.binary else ''}."
            )
        if self.separable is False:
            ending = "Cycling" if self.stop is Stop.CYCLING else "Not converged"
            divider = "line" if setup.settings["extra"] == "none" else "boundary in these features"
            return f"{ending} after {work}. No {divider} separates this data."
        if self.stop is Stop.CYCLING:
            return f"Cycling after {work}."
        promise = " The data is separable, so more passes would end it." if self.separable else ""
        return f"Not converged yet after {work}.{promise}"

    def guarantee(self) -> Iterator[Block]:
        if self.separable is None:
            yield Note("The data is too large to test for separability.")
            return
        if not self.separable:
            yield Note(
                "No weights put every point on its own side: the data is not separable, and no "
                "number of passes will end the run."
            )
            return
        yield Note("The data is separable, so the perceptron must converge.")
        bound, made = separability.mistake_bound(self.setup.X, self.setup.y), self.last.updates
        if bound and not any(self.setup.settings["start"]):
            template = r"\left(\frac{R}{\gamma}\right)^2 = \left(\frac{@}{@}\right)^2 = @"
            yield formula(template, num(bound.radius), num(bound.margin), num(bound.mistakes))
            yield Note(f"That is the most mistakes it can make. It made {made:,}.")
        else:
            why = "holds only from a zero start" if bound else "is too large to compute reliably"
            yield Note(f"The mistake bound (R/γ)² {why}. It made {count(made, 'mistake')}.")
