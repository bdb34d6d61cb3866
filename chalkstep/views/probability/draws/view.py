"""Tells the steps that the coin and the die share."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.probability.draws import (
    Counted,
    Drawn,
    Estimated,
    Readied,
    Tally,
    draw,
)
from chalkstep.contract import Fact, Facts, ask, facts_from, tells, unexported
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.notation import Notation, with_slots
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import (
    as_shown,
    count,
    from_log,
    in_full,
    num,
    vec,
)

from ..topic import TopicView, facts_so_far
from .rules import IN_ANY_ORDER, MAP, MLE, NOTATION
from .settings import DrawsSettings

# Later draws would only repeat the question.
ASKED_DRAWS = 6

SettingsT = TypeVar("SettingsT", bound=DrawsSettings)


class DrawsView(TopicView[SettingsT]):
    """`single` names one draw's distribution, and `many` that of the counts. The outcomes have
    `names`, and one of the `letters` each. `typed` has the user's own draws, if there are any."""

    single: ClassVar[str]
    many: ClassVar[str]
    noun: ClassVar[str]
    letters: ClassVar[str]
    notation = NOTATION
    last: Counted
    names: Sequence[str]
    typed: Sequence[str]
    outcomes: Array
    imagined: Array

    @abstractmethod
    def followed(self, outcome: int) -> int:
        """Returns the outcome whose estimates are worked out after this one is drawn."""

    @abstractmethod
    def summary(self, tally: Tally) -> str:
        """Says what the finished picture shows."""

    @property
    def adjective(self) -> str:
        """The word for the chances θ. Nobody knows the true ones behind the user's own draws."""
        return "assumed" if self.typed else "true"

    def typed_or_drawn(self, chances: Array) -> Array:
        if self.typed:
            return np.array([self.letters.index(letter) for letter in self.typed])
        return draw(chances, self.settings.draws, self.settings.seed)

    def facts(self, step: Step[Tally]) -> Facts:
        tally = step.model
        found = facts_so_far(
            chances=tally.chances,
            counts=tally.counts,
            log_likelihood=Fact(tally.log_likelihood, ["ln L"], write=from_log),
            mle=Fact(tally.mle, [f"MLE({name})" for name in self.names]),
            map=Fact(tally.map, [f"MAP({name})" for name in self.names]),
        )
        match step:
            case Drawn():
                found |= facts_from(outcome=step.outcome + 1, log_before=step.log_before)
            case Estimated():
                i = self.followed(step.outcome)
                found |= facts_from(outcome=step.outcome + 1) | unexported(
                    draws=tally.draws,
                    shows=self.letters[step.outcome],
                    followed_mle=Fact(tally.mle[i], ["MLE"]),
                    followed_map=Fact(tally.map[i], ["MAP"]),
                )
            case Counted():
                orders = Fact(step.orders, ["sequences"])
                probability = Fact(math.exp(step.log_probability), ["P(counts)"])
                found |= facts_from(orders=orders, log_probability=step.log_probability)
                found |= unexported(probability=probability)
        return found

    @tells
    def readied(self, step: Readied) -> Frame:
        return Frame(
            f"Each {self.noun} follows a {self.single} distribution, with the chances θ. Can the "
            f"{self.noun}s reveal θ? The prior acts like m imagined {self.noun}s of each kind.",
            [formula(r"\text{with no data yet, } L = 1"), self._table(step.model)],
        )

    @tells
    def drawn(self, step: Drawn) -> Frame:
        tally, name = step.model, self.names[step.outcome]
        chance = tally.chances[step.outcome]
        product = from_log(step.log_before), num(chance), from_log(tally.log_likelihood)
        return Frame(
            f"{self.noun.capitalize()} {tally.draws} shows {name}. Its chance, {num(chance)}, "
            "multiplies the likelihood L of the sequence so far.",
            [formula(r"L \leftarrow @ \cdot @ = @", *product), self._table(tally, step.outcome)],
        )

    @tells
    def estimated(self, step: Estimated) -> Frame:
        tally, i = step.model, self.followed(step.outcome)
        return Frame(
            f"For {self.names[i]}, the maximum likelihood estimate is its share of the "
            f"{self.noun}s, {num(tally.mle[i])}. The maximum a posteriori estimate also counts the "
            f"imagined ones: {num(tally.map[i])}.",
            [self._estimates(tally, i), self._table(tally, i)],
            questions=[self._estimate_question(step, i)] if tally.draws <= ASKED_DRAWS else [],
        )

    def _estimate_question(self, step: Estimated, i: int) -> Quantity:
        tally, name, facts = step.model, self.names[i], self.facts(step)
        prompt = (
            f"The count of {name} is {tally.counts[i]} in {count(tally.draws, self.noun)}, and the "
            f"prior imagines {in_full(self.imagined[i])} in {in_full(self.imagined.sum())}. "
            f"Estimate the chance of {name}."
        )
        return ask(prompt, facts["followed_mle"], facts["followed_map"])

    def _estimates(self, tally: Tally, i: int) -> Formula:
        n, total = str(tally.counts[i]), str(tally.draws)
        m, imagined = in_full(self.imagined[i]), in_full(self.imagined.sum())
        return formula(
            with_slots(rf"\text{{MLE}}(@) = {MLE.right} = @ \quad {MAP} = @"),
            *(self.names[i], n, total, num(tally.mle[i]), n, m, total, imagined, num(tally.map[i])),
        )

    @tells
    def counted(self, step: Counted) -> Frame:
        tally, answer = step.model, from_log(step.log_probability)
        counts = [str(n) for n in tally.counts]
        slots = Notation(N="@", factorials=repeated("@!", len(counts), r" \, "))
        product = num(step.orders), from_log(tally.log_likelihood), answer
        prompt = (
            f"This one sequence has likelihood {product[1]}. What is the probability of the same "
            "counts, in any order?"
        )
        chances = f"θ = {num(tally.chances[0])}" if self.noun == "flip" else "chances θ"
        worked = step.orders * as_shown(math.exp(tally.log_likelihood))
        question = ask(prompt, self.facts(step)["probability"], worked=[worked])
        orders = "orders" if step.orders > 1 else "order"
        return Frame(
            self.summary(tally),
            [
                self._estimates(tally, self.followed(int(tally.counts.argmax()))),
                Note(
                    f"The counts {vec(tally.counts)} can come in {product[0]} "
                    f"{orders}. At the {self.adjective} {chances}, each has "
                    f"likelihood L, so the {self.many} probability is:"
                ),
                slots.formula(
                    rf"P = {IN_ANY_ORDER.right} = @ \cdot @ = @",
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
        # Every step is kept, since these runs are short.
        found = {n: step.model for n, step, *_ in self.trace.kept if isinstance(step, Estimated)}
        numbers, tallies = np.array(list(found)), found.values()
        traces = [
            panels.line(numbers, np.array([one.mle[i] for one in tallies]), "MLE", "change"),
            panels.line(numbers, np.array([one.map[i] for one in tallies]), "MAP", "model"),
            panels.line(numbers, np.array([one.chances[i] for one in tallies]), "θ", "target"),
        ]
        return panels.progress("estimates", "Estimates", f"chance of {self.names[i]}", traces)

    def answer(self) -> dict[str, Any]:
        tally = self.last.model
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
