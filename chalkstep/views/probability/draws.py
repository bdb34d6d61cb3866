"""What a coin and a die share: draws one by one, their likelihood, and two estimates."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import Pattern, Range, declare
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.probability.draws import Counted, Drawn, Estimated, Tally
from chalkstep.settings.controls import Control
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import as_shown, count, from_log, in_full, num, vec

from .topic import Topic

MOST_DRAWS = 200
# Later draws only repeat the question.
ASKED_DRAWS = 6
SEPARATORS = " ,;"
Imagined = Annotated[float, Range(0, 100)]
DRAWS = declare("draws", Annotated[int, Range(1, MOST_DRAWS)], 12)
DRAWS_CONTROL = Control(
    "Draws",
    "How many are drawn at random, unless you type your own.",
    main=True,
)


def typed_as(symbols: str, meaning: str) -> Pattern:
    """One of the symbols for each draw, with or without anything between."""
    between = f"[{SEPARATORS}]*"
    return Pattern(
        f"{between}([{symbols}]{between}){{0,{MOST_DRAWS}}}", f"up to {MOST_DRAWS} {meaning}"
    )


def typed_draws(text: str) -> list[str]:
    return [symbol for symbol in text.upper() if symbol not in SEPARATORS]


class Draws(Topic):
    """`single` names one draw's distribution, and `many` that of the counts. `typed` is the
    setting that holds the user's own draws."""

    single: ClassVar[str]
    many: ClassVar[str]
    noun: ClassVar[str]
    typed: ClassVar[str]
    last: Counted
    names: Sequence[str]
    outcomes: Array
    imagined: Array

    @property
    def standing(self) -> str:
        """What the chances θ are. Nobody knows the true ones behind the user's own draws."""
        return "assumed" if typed_draws(self.settings[self.typed]) else "true"

    @abstractmethod
    def picture(self, step: Step[Tally]) -> Iterator[Mark]: ...

    @abstractmethod
    def followed(self, outcome: int) -> int:
        """The outcome whose estimates are worked out after this one is drawn."""

    @abstractmethod
    def summary(self, tally: Tally) -> str:
        """What the finished picture shows."""

    def frame(self, number: int, step: Step[Any]) -> Frame:
        return replace(self._told(step), marks=list(self.picture(step)))

    def _told(self, step: Step[Any]) -> Frame:
        match step:
            case Drawn():
                return self._drawn(step)
            case Estimated():
                return self._estimated(step)
            case Counted():
                return self._counted(step)
        return Frame(
            f"Each {self.noun} follows a {self.single} distribution, with the chances θ. Can the "
            f"{self.noun}s reveal θ? The prior acts like m imagined {self.noun}s of each kind.",
            [formula(r"\text{with no data yet, } L = 1"), self._table(step.model)],
        )

    def _drawn(self, step: Drawn) -> Frame:
        tally, name = step.model, self.names[step.outcome]
        chance = tally.chances[step.outcome]
        product = from_log(step.log_before), num(chance), from_log(tally.log_likelihood)
        return Frame(
            f"{self.noun.capitalize()} {tally.draws} shows {name}. Its chance, {num(chance)}, "
            "multiplies the likelihood L of the sequence so far.",
            [formula(r"L \leftarrow @ \cdot @ = @", *product), self._table(tally, step.outcome)],
        )

    def _estimated(self, step: Estimated) -> Frame:
        tally, i = step.model, self.followed(step.outcome)
        assert tally.mle is not None and tally.map is not None
        name, n = self.names[i], tally.counts[i]
        m, imagined, mle, mode = (
            in_full(self.imagined[i]),
            in_full(self.imagined.sum()),
            tally.mle,
            tally.map,
        )
        prompt = (
            f"The count of {name} is {n} in {count(tally.draws, self.noun)}, "
            "and the prior imagines "
            f"{m} in {imagined}. Estimate the chance of {name}."
        )
        question = Quantity(prompt, ["MLE", "MAP"], [mle[i], mode[i]])
        return Frame(
            f"For {name}, the maximum likelihood estimate is its share of the {self.noun}s, "
            f"{num(mle[i])}. The maximum a posteriori estimate also counts the imagined ones: "
            f"{num(mode[i])}.",
            [self._estimates(tally, i), self._table(tally, i)],
            questions=[question] if tally.draws <= ASKED_DRAWS else [],
        )

    def _estimates(self, tally: Tally, i: int) -> Formula:
        assert tally.mle is not None and tally.map is not None
        n, total = str(tally.counts[i]), str(tally.draws)
        m, imagined = in_full(self.imagined[i]), in_full(self.imagined.sum())
        return formula(
            r"\text{MLE}(@) = \frac{@}{@} = @ \quad \text{MAP} = \frac{@ + @}{@ + @} = @",
            *(self.names[i], n, total, num(tally.mle[i]), n, m, total, imagined, num(tally.map[i])),
        )

    def _counted(self, step: Counted) -> Frame:
        tally, answer = step.model, from_log(step.log_probability)
        counts = [str(n) for n in tally.counts]
        factorials = repeated("@!", len(counts), r" \, ")
        product = num(step.orders), from_log(tally.log_likelihood), answer
        prompt = (
            f"This one sequence has likelihood {product[1]}. What is the probability of the same "
            "counts, in any order?"
        )
        chances = f"θ = {num(tally.chances[0])}" if self.noun == "flip" else "chances θ"
        worked = step.orders * as_shown(math.exp(tally.log_likelihood))
        question = Quantity(prompt, ["P(counts)"], [math.exp(step.log_probability)], [worked])
        return Frame(
            self.summary(tally),
            [
                self._estimates(tally, self.followed(int(tally.counts.argmax()))),
                Note(
                    f"The counts {vec(tally.counts)} can come in {product[0]} "
                    f"order{'s' * (step.orders > 1)}. At the {self.standing} {chances}, each has "
                    f"likelihood L, so the {self.many} probability is:"
                ),
                formula(
                    rf"P = \frac{{@!}}{{{factorials}}} \, L = @ \cdot @ = @",
                    *(str(tally.draws), *counts, *product),
                ),
            ],
            questions=[question] if tally.draws <= ASKED_DRAWS else [],
        )

    def _table(self, tally: Tally, lit: int | None = None) -> Block:
        rows = {"chance θ": tally.chances, "count n": tally.counts, "imagined m": self.imagined}
        cells = [] if lit is None else [Cell(1, lit + 1, lit=True)]
        lines = [[title, *map(num, values)] for title, values in rows.items()]
        return Table(["", *self.names], lines, cells=cells)

    def estimates_chart(self, i: int) -> Panel:
        # No topic has more steps than are kept.
        found = {n: step.model for n, step, *_ in self.trace.kept if isinstance(step, Estimated)}
        numbers = np.array(list(found))
        lines = [("MLE", "mle", "change"), ("MAP", "map", "model"), ("θ", "chances", "target")]
        traces = [
            panels.line(
                numbers, np.array([getattr(t, field)[i] for t in found.values()]), name, style
            )
            for name, field, style in lines
        ]
        return panels.progress("estimates", "Estimates", f"chance of {self.names[i]}", traces)

    def figures(self) -> dict[str, Any]:
        tally = self.last.model
        assert tally.mle is not None and tally.map is not None
        possible = math.isfinite(tally.log_likelihood)
        return {
            "outcomes": list(self.names),
            "chances": tally.chances.tolist(),
            "draws": [self.names[outcome] for outcome in self.outcomes],
            "counts": tally.counts.tolist(),
            "log_likelihood": tally.log_likelihood if possible else None,
            "probability_of_counts": math.exp(self.last.log_probability),
            "mle": tally.mle.tolist(),
            "map": tally.map.tolist(),
        }
