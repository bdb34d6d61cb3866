"""Bias and variance, from models refitted on resamples."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging, resampling
from chalkstep.algorithms.evaluation.judging import Decomposed, Validated
from chalkstep.algorithms.evaluation.metrics import bias_and_variance
from chalkstep.contract import Explanation, Fact, Facts, tells
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.text import count, num, percent

from .. import charts
from ..fitting.fitted import as_fitted
from ..fitting.reasons import explained, polled
from ..fitting.trainer import Trainer, Workload
from ..rules import numbers
from ..scripts import programs
from .study import Study

REFITS = 12


class BiasAndVariance(Study[Validated | Decomposed]):
    code = (judging.refit, bias_and_variance)
    last: Decomposed

    @cached_property
    def rounds(self) -> list[Validated]:
        return []

    @property
    def workload(self) -> Workload:
        return super().workload._replace(fits=REFITS, queries=len(self.held))

    def run(self, trainer: Trainer) -> Steps:
        samples = resampling.bootstrap(len(self.training), REFITS, self.settings.seed)
        return judging.refit(trainer.fit, self.training, samples, self.held)

    def explain_case(self, model: Any, point: Array) -> Explanation:
        if model is None:
            return polled([as_fitted(one.model) for one in self.rounds], point, self.problem)
        return explained(model, point, self.problem, lead=f"Model {model.number + 1}")

    def watch(self, number: int, step: Validated | Decomposed) -> None:
        if isinstance(step, Validated):
            self.rounds.append(step)

    def facts(self, step: Validated | Decomposed) -> Facts:
        if isinstance(step, Validated):
            return {"place": Fact(step.place + 1), "error": self.measure.fact(step.results)}
        return super().facts(step)

    @tells
    def validated(self, step: Validated) -> Frame:
        earlier = [self.picture.ghost(one.model) for one in self.rounds[: step.place]]
        drawn = self.training.rows[step.split.training]
        repeats = f"Its {len(drawn):,} draws hit {count(len(np.unique(drawn)), 'different row')}."
        return Frame(
            f"Model {step.place + 1} of {REFITS} learns from a resample of the training rows. The "
            "more the models differ, the higher the variance.",
            [self.measure.error_formula("validation", step.results), Note(repeats)],
            [*earlier, self.picture.model(step.model)],
            charts.cursor(step.place + 1),
            focus=np.union1d(drawn, self.held.rows),
            sizes=self.picture.sizes(drawn),
            roles=self.roles,
            hollow=self.held.rows,
        )

    @tells
    def decomposed(self, step: Decomposed) -> Frame:
        bias, variance = step.bias, step.variance
        working: list[Block]
        if self.examples.classes:
            sentence = (
                f"{REFITS} models learnt from resamples. Their majority vote is wrong on "
                f"{percent(bias)} of the validation rows: bias and noise. One model strays from "
                f"it on {percent(variance)}: variance."
            )
            rows = len(self.held)
            working = [
                numbers(r"\text{bias and noise} = \frac{@}{@} = @", round(bias * rows), rows, bias),
                numbers(
                    r"\text{variance} = \frac{@}{@ \cdot @} = @",
                    *(round(variance * rows * REFITS), REFITS, rows, variance),
                ),
            ]
        else:
            sentence = (
                f"{REFITS} models learnt from resamples. Their mean squared error is that of their "
                "average prediction (bias² and noise), plus their spread about it (variance)."
            )
            parts = r"\text{MSE} = (\text{bias}^2 + \text{noise}) + \text{variance} = @ + @ = @"
            working = [numbers(parts, bias, variance, bias + variance)]
        working.append(
            Note(
                "The bias-variance trade-off: simple models have more statistical bias, and "
                "complex ones more variance."
            )
        )
        marks = self.picture.overlay([one.model for one in self.rounds])
        if marks:
            marks += self.picture.caption("thin: each model  ·  bold: all together")
        return Frame(sentence, working, marks, hollow=self.held.rows, roles=self.roles)

    def own_panels(self) -> Iterator[Panel]:
        errors = np.array([one.results.error for one in self.rounds])
        yield charts.score_chart(errors, "model", f"validation {self.measure.name}")

    def outcome(self) -> str:
        bias, rows = "bias" if self.examples.classes else "bias²", len(self.held)
        vote = f" The vote gets {round(self.last.bias * rows):,} wrong of {rows:,}."
        return (
            f"{as_fitted(self.rounds[0].model).title}: {bias} and noise {num(self.last.bias)}, "
            f"variance {num(self.last.variance)}.{vote if self.examples.classes else ''}"
        )

    def findings(self) -> dict[str, Any]:
        return {"bias_and_noise": self.last.bias, "variance": self.last.variance}

    def program(self) -> programs.Program:
        return programs.bias_and_variance(self.rounds, self.held)
