"""How a model's error is named and written: as a share of the rows, or as the MSE of amounts."""

from chalkstep.algorithms.evaluation.judging import Results, Tried
from chalkstep.contract import Fact, Facts
from chalkstep.vocabulary.blocks import Formula
from chalkstep.vocabulary.text import num, percent

from ..rules import numbers


class Measure:
    def __init__(self, has_classes: bool) -> None:
        self.has_classes = has_classes
        self.name = "error" if has_classes else "MSE"
        self.score_name = "accuracy" if has_classes else "MSE"

    def write(self, error: float) -> str:
        return percent(error) if self.has_classes else num(error)

    def with_counts(self, results: Results) -> str:
        """Returns "10% (3 wrong of 30)", or the MSE."""
        if not self.has_classes:
            return num(results.error)
        wrong, rows = len(results.missed), len(results.predicted)
        return f"{percent(results.error)} ({wrong:,} wrong of {rows:,})"

    def fact(self, results: Results) -> Fact:
        """Returns the error, which a table writes with its counts."""
        return Fact(results.error, write=lambda _: self.with_counts(results))

    def errors_of(self, step: Tried) -> Facts:
        return {
            "training_error": self.fact(step.training),
            "validation_error": self.fact(step.validation),
        }

    def score_formula(self, results: Results, lead: str = "") -> Formula:
        rows = len(results.examples)
        total = rows - len(results.missed) if self.has_classes else results.error * rows
        return _mean(f"{lead}{self.score_name}", total, rows, results.score)

    def error_formula(self, part: str, results: Results) -> Formula:
        rows = len(results.examples)
        total = len(results.missed) if self.has_classes else results.error * rows
        return _mean(f"{part} {self.name}", total, rows, results.error)


def _mean(name: str, total: float, rows: int, mean: float) -> Formula:
    return numbers(rf"\text{{{name}}} = \frac{{@}}{{@}} = @", total, rows, mean)
