"""The frames that classify one case, clue by clue: by products or, for a long one, by log-odds."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.naive_bayes import (
    Began,
    Counts,
    Decided,
    Scored,
    Skipped,
    Weighed,
    all_zero,
    leaders,
)
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.panels import Board, Panel, Sheet
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import as_shown, count, from_log, listed, num

from . import arithmetic, bars, slips
from .products import MOST_CLASSES, Products, why_logarithms
from .setup import Setup, short


def weighing_of(setup: Setup, steps: list[Scored]) -> "Weighing":
    return (ByLogOdds if why_logarithms(steps) else ByProducts)(setup, steps)


class Weighing(ABC):
    """`steps` run from the priors to the decision. The `pair` are the classes that end highest."""

    def __init__(self, setup: Setup, steps: list[Scored]) -> None:
        self.setup, self.steps, self.tags = setup, steps, setup.problem.tags
        self.pair = sorted(np.argsort(-steps[-1].scores, kind="stable")[:2].tolist())
        self.skipped = sum(isinstance(step, Skipped) for step in steps)
        self.asked = [step.place for step in steps if isinstance(step, Weighed)][:2]
        length = bars.LONGEST_NAME if setup.is_text else 22
        self.names = ["prior", *(short(clue, length) for clue in setup.case_labels)]

    @abstractmethod
    def panels(self) -> list[Panel]: ...

    @abstractmethod
    def pictured(self, frame: Frame, step: Scored) -> Frame: ...

    @abstractmethod
    def began(self, step: Began) -> Frame: ...

    @abstractmethod
    def running(self, step: Scored) -> list[Block]:
        """Where the classes stand after this step."""

    def followed_up(self, likelihoods: list[Block], step: Weighed) -> list[Block]:
        return [*likelihoods, *self.running(step)]

    @abstractmethod
    def effect(self, lean: float, towards: str) -> str:
        """What a clue does, as the end of a sentence."""

    @abstractmethod
    def normalised(self, step: Decided, winner: int) -> list[Block]: ...

    @abstractmethod
    def last_question(self, step: Decided, winners: list[int]) -> Question: ...

    def frame(self, step: Scored) -> Frame:
        match step:
            case Began():
                frame = self.began(step)
            case Weighed():
                frame = self._weighed(step)
            case Decided():
                frame = self._decided(step)
            case _:
                frame = self._skipped(step)
        if isinstance(step, Weighed | Skipped) and not self.setup.is_text:
            frame = replace(frame, columns=[step.place])
        return self.pictured(frame, step)

    def verdict(self, step: Decided) -> str:
        winners = np.flatnonzero(leaders(step.posteriors))
        tag, chance = self.tags[winners[0]], arithmetic.chance
        if all_zero(step.scores):
            return f"Every class gets zero, so Bayes' rule gives 0/0. The priors alone say {tag}."
        if len(winners) > 1:
            tied = listed([self.tags[c] for c in winners])
            return f"{tied} tie at {chance(step, winners[0])}; a tie goes to the first."
        return f"{self.setup.subject} is {tag}, with probability {chance(step, winners[0])}."

    def _skipped(self, step: Scored) -> Frame:
        why = "is not in the dictionary" if self.setup.is_text else "never occurs in training"
        sentence = f"{self._named(step)} {why}, so it says nothing about any class and is skipped."
        return Frame(sentence, self.running(step))

    def _weighed(self, step: Weighed) -> Frame:
        setup, logs = self.setup, step.log_likelihood
        fit, (x,) = step.model.distribution_for(step.place, setup.case[step.place])
        if not isinstance(fit, Counts):
            working = arithmetic.densities(fit, x, self.tags, logs)
            return Frame(self._lean(step), self.followed_up(working, step))
        code, k, clue = int(x), step.model.smoothing, setup.case_values[step.place]
        sentence = self._lean(step)
        if unseen := [self.tags[c] for c in np.flatnonzero(fit.counts[:, code] == 0)]:
            sentence = f"{self._named(step)} was never seen with {listed(unseen, 'or')}. " + (
                f"Laplace smoothing adds k = {num(k)} to every count, so no product becomes zero."
                if k
                else "That whole product becomes zero, whatever else is there. This is "
                "overfitting: smoothing mends it."
            )
        frame = Frame(
            sentence,
            self.followed_up(arithmetic.fractions(fit, code, k, clue, self.tags, logs), step),
            questions=[self._question(step, fit, code)] * (step.place in self.asked),
        )
        if setup.is_text:
            return frame
        rows = setup.places(setup.parts[0][setup.examples[0][0][:, step.place] == code])
        return replace(frame, focus=rows, roles=[Role(rows, [f"counted for {self._named(step)}"])])

    def _lean(self, step: Weighed) -> str:
        lean = arithmetic.odds(step.log_likelihood, self.pair)
        less, more = (self.tags[c] for c in (self.pair if lean > 0 else self.pair[::-1]))
        if (ratio := from_log(abs(lean))) == "1":
            return f"{self._named(step)} is as likely for {more} as for {less}: it favours neither."
        is_stuck = not math.isfinite(arithmetic.odds(step.scores, self.pair))
        effect = "A product that is zero stays zero." if is_stuck else self.effect(lean, more)
        return f"{self._named(step)} is {ratio} times as likely for {more} as for {less}. {effect}"

    def _question(self, step: Weighed, counts: Counts, code: int) -> Quantity:
        c, k = self.pair[1], step.model.smoothing
        unit, kind = ("word", "word") if self.setup.is_text else ("row", "value")
        different = count(len(counts.seen), f"different {kind}")
        lead = f"With {different} in all and smoothing k = {num(k)}, what" if k else "What"
        prompt = (
            f"{self._named(step)} is {counts.counts[c, code]:,} of the "
            f"{count(int(counts.totals[c]), unit)} of {self.tags[c]}. "
            f"{lead} is its likelihood for {self.tags[c]}?"
        )
        answer = math.exp(step.log_likelihood[c])
        return Quantity(
            prompt, ["P"], [answer], slips=slips.of_likelihood(counts, c, code, k, answer)
        )

    def _decided(self, step: Decided) -> Frame:
        winners = np.flatnonzero(leaders(step.posteriors)).tolist()
        working = self.normalised(step, winners[0])
        if self.skipped:
            unit = "word" if self.setup.is_text else "value"
            working.append(Note(f"Skipped: {count(self.skipped, unit)} that training never saw."))
        if step.model.smoothing == 0 and np.isneginf(step.scores).any():
            working.append(Offer("Mend the zero with Laplace smoothing", {"smoothing": "1"}))
        if all_zero(step.scores):
            return Frame(self.verdict(step), working)
        why = "Naive Bayes picks the class with the largest product of prior and likelihoods."
        if np.isfinite(step.scores).sum() == 1:
            why = "It is certain only because a count of zero wiped out every other product."
        question = self.last_question(step, winners)
        return Frame(f"{self.verdict(step)} {why}", working, questions=[question])

    def _named(self, step: Scored) -> str:
        clue = self.setup.case_labels[step.place]
        return f"“{clue}”" if self.setup.is_text else clue

    def _for_each(self, texts: list[str]) -> str:
        return listed([f"{text} for {tag}" for text, tag in zip(texts, self.tags, strict=True)])


class ByProducts(Weighing):
    def __init__(self, setup: Setup, steps: list[Scored]) -> None:
        super().__init__(setup, steps)
        self.products = Products(setup, steps)

    def panels(self) -> list[Panel]:
        return [Sheet("products", "Running product", [self.products.table(None)])]

    def pictured(self, frame: Frame, step: Scored) -> Frame:
        frame = replace(frame, over={"products": [self.products.table(step)]})
        if not self.setup.is_text:
            return frame
        shares = [
            "skipped"
            if isinstance(one, Skipped)
            else "every product is zero"
            if all_zero(one.scores)
            else one.model.posteriors(one.scores)
            for one in self.steps[: step.place + 2]
        ]
        colours = self.setup.problem.colours
        return replace(frame, marks=bars.shares(self.names, shares, self.tags, colours))

    def began(self, step: Began) -> Frame:
        sentence = f"Now classify {self.setup.subject}. Each class's product starts as its prior."
        rule = formula(r"\text{product}(c) = P(c) \prod_{j} P(x_j \mid c)")
        return Frame(sentence, [rule, arithmetic.priors(step.model, self.tags)])

    def running(self, step: Scored) -> list[Block]:
        return self.products.so_far(step)

    def followed_up(self, likelihoods: list[Block], step: Weighed) -> list[Block]:
        """A table of likelihoods takes the products as one more column."""
        *before, table = likelihoods
        if not isinstance(table, Table):
            return super().followed_up(likelihoods, step)
        rows = [[*row, from_log(log)] for row, log in zip(table.rows, step.scores, strict=True)]
        return [*before, Table([*table.head, "product"], rows)]

    def effect(self, lean: float, towards: str) -> str:
        return "Multiply each class's product by its own likelihood."

    def normalised(self, step: Decided, winner: int) -> list[Block]:
        rule = arithmetic.bayes_rule(step, winner, self.tags)
        if len(self.tags) > MOST_CLASSES:
            return [rule, arithmetic.posteriors(step, self.tags)]
        return [*self.products.so_far(step), rule]

    def last_question(self, step: Decided, winners: list[int]) -> Question:
        c, shown = winners[0], as_shown(np.exp(step.scores))
        prompt = (
            f"The products are {self._for_each([*map(from_log, step.scores)])}. "
            f"What is the posterior probability of {self.tags[c]}?"
        )
        worked, likely = [shown[c] / shown.sum()], slips.of_posterior(step, c)
        return Quantity(prompt, ["P"], [step.posteriors[c]], worked, slips=likely)


class ByLogOdds(Weighing):
    def __init__(self, setup: Setup, steps: list[Scored]) -> None:
        super().__init__(setup, steps)
        odds = [
            None if isinstance(step, Skipped) else arithmetic.odds(step.scores, self.pair)
            for step in steps[:-1]
        ]
        sides = [(short(self.tags[c], 9), setup.problem.colours[c]) for c in self.pair]
        title = short(setup.subject, bars.LONGEST_TITLE) if setup.is_text else ""
        self.bars = bars.OddsBars(self.names, odds, sides, title)

    def panels(self) -> list[Panel]:
        return [] if self.setup.is_text else [Board("odds", "Running log-odds", bars.WINDOW)]

    def pictured(self, frame: Frame, step: Scored) -> Frame:
        marks = self.bars.at(step.place + 1)
        if self.setup.is_text:
            return replace(frame, marks=marks)
        return replace(frame, over={"odds": marks})

    def began(self, step: Began) -> Frame:
        below, above = (f"{step.model.sizes[c]:,}" for c in self.pair)
        against, towards = (self.tags[c] for c in self.pair)
        start = formula(
            r"\text{log-odds} = \ln\,\frac{\text{product}(@)}{\text{product}(@)}"
            r" = \ln\,\frac{@}{@} = @",
            *(towards, against, above, below, num(arithmetic.odds(step.scores, self.pair))),
        )
        sentence = (
            f"{why_logarithms(self.steps)}, so add logarithms instead. The log-odds of {towards} "
            f"against {against} start from the priors."
        )
        return Frame(sentence, [arithmetic.priors(step.model, self.tags), start])

    def running(self, step: Scored) -> list[Block]:
        if isinstance(step, Weighed):
            before = self.steps[step.place].scores
            return [arithmetic.running_odds(before, step.log_likelihood, self.pair)]
        return [
            formula(r"\text{log-odds stay at } @", num(arithmetic.odds(step.scores, self.pair)))
        ]

    def effect(self, lean: float, towards: str) -> str:
        return f"The log-odds move {num(abs(lean))} towards {towards}."

    def normalised(self, step: Decided, winner: int) -> list[Block]:
        return [
            arithmetic.bayes_rule(step, winner, self.tags),
            arithmetic.posteriors(step, self.tags, with_logs=True),
            Note(f"{why_logarithms(self.steps)}, so logarithms were added instead."),
        ]

    def last_question(self, step: Decided, winners: list[int]) -> Question:
        logs = self._for_each([*map(num, step.scores)])
        prompt = f"The products have the logarithms {logs}. Which class wins?"
        return Choice(prompt, self.tags, winners)
