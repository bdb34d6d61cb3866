"""The frames that classify one case, clue by clue."""

import math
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

from ..core.frame import Frame
from ..core.text import count, from_log, listed, num
from ..core.working import Block, Choice, Note, Offer, Quantity, Question, formula
from . import arithmetic
from .bars import OddsBars
from .setup import Setup, short


class Weighing:
    """`steps` run from the priors to the decision. The log-odds are between the `pair` of classes
    that end highest."""

    def __init__(self, setup: Setup, steps: list[Scored]) -> None:
        self.setup, self.steps, self.tags = setup, steps, setup.problem.tags
        self.pair = sorted(np.argsort(-steps[-1].scores, kind="stable")[:2].tolist())
        self.skipped = sum(isinstance(step, Skipped) for step in steps)
        self.asked = [step.place for step in steps if isinstance(step, Weighed)][:2]
        odds = [
            None if isinstance(step, Skipped) else arithmetic.odds(step.scores, self.pair)
            for step in steps[:-1]
        ]
        sides = [(short(self.tags[c], 16), setup.problem.colours[c]) for c in self.pair]
        title = setup.subject if setup.is_text else ""
        self.bars = OddsBars(
            ["the prior", *(short(clue, 26) for clue in setup.case_labels)], odds, sides, title
        )

    def frame(self, step: Scored) -> Frame:
        match step:
            case Began():
                frame = self._began(step)
            case Weighed():
                frame = self._weighed(step)
            case Decided():
                frame = self._decided(step)
            case _:
                frame = self._skipped(step)
        marks = self.bars.at(step.place + 1)
        if self.setup.is_text:
            return replace(frame, marks=marks)
        columns = [step.place] if isinstance(step, Weighed | Skipped) else []
        return replace(frame, over={"odds": marks}, columns=columns)

    def verdict(self, step: Decided) -> str:
        winners = np.flatnonzero(leaders(step.posteriors))
        tag, chance = self.tags[winners[0]], arithmetic.chance
        if all_zero(step.scores):
            return f"Every class gets zero, so Bayes' rule gives 0/0. The priors alone say {tag}."
        if len(winners) > 1:
            tied = listed([self.tags[c] for c in winners])
            return f"{tied} tie at {chance(step, winners[0])}; a tie goes to the first."
        return f"{self.setup.subject} is {tag}, with probability {chance(step, winners[0])}."

    def _began(self, step: Began) -> Frame:
        below, above = (f"{step.model.sizes[c]:,}" for c in self.pair)
        start = formula(
            r"\text{log-odds} = \ln\,\frac{@}{@} = @",
            above,
            below,
            num(arithmetic.odds(step.scores, self.pair)),
        )
        against, towards = (self.tags[c] for c in self.pair)
        sentence = (
            f"Now classify {self.setup.subject}. The log-odds of {towards} against {against} "
            "start from the priors."
        )
        return Frame(sentence, [arithmetic.priors(step.model, self.tags), start])

    def _skipped(self, step: Scored) -> Frame:
        why = "is not in the dictionary" if self.setup.is_text else "never occurs in training"
        sentence = f"{self._named(step)} {why}, so it says nothing about any class and is skipped."
        odds = num(arithmetic.odds(step.scores, self.pair))
        return Frame(sentence, [formula(r"\text{log-odds stay at } @", odds)])

    def _weighed(self, step: Weighed) -> Frame:
        distribution, (x,) = step.model.distribution_for(step.place, self.setup.case[step.place])
        clue, k = self.setup.case_labels[step.place], step.model.smoothing
        questions: list[Question] = []
        if isinstance(distribution, Counts):
            working = arithmetic.fractions(
                distribution, int(x), k, clue, self.tags, step.log_likelihood
            )
            questions += (
                [self._question(step, distribution, int(x))] if step.place in self.asked else []
            )
        else:
            working = arithmetic.densities(distribution, x, self.tags, step.log_likelihood)
        before = self.steps[step.place].scores
        working.append(arithmetic.running_odds(before, step.log_likelihood, self.pair))
        return Frame(self._lean(step), working, questions=questions)

    def _lean(self, step: Weighed) -> str:
        if unseen := [self.tags[c] for c in np.flatnonzero(np.isneginf(step.log_likelihood))]:
            return (
                f"{self._named(step)} was never seen with {listed(unseen, 'or')}, so that whole "
                "product is zero, whatever else is there. This is overfitting: smoothing mends it."
            )
        lean = arithmetic.odds(step.log_likelihood, self.pair)
        less, more = (self.tags[c] for c in (self.pair if lean > 0 else self.pair[::-1]))
        if (ratio := from_log(abs(lean))) == "1":
            return (
                f"{self._named(step)} is as likely for {more} as for {less}, so it moves nothing."
            )
        stuck = not math.isfinite(arithmetic.odds(step.scores, self.pair))
        effect = (
            "but a product that is zero stays zero"
            if stuck
            else f"so the log-odds move {num(abs(lean))} towards {more}"
        )
        return f"{self._named(step)} is {ratio} times as likely for {more} as for {less}, {effect}."

    def _question(self, step: Weighed, counts: Counts, code: int) -> Quantity:
        c, (unit, kinds) = (
            self.pair[1],
            ("word", "word") if self.setup.is_text else ("row", "value"),
        )
        prompt = (
            f"{self._named(step)} is {counts.counts[c, code]:,} of the "
            f"{count(int(counts.totals[c]), unit)} of {self.tags[c]}. With "
            f"{count(len(counts.seen), f'different {kinds}')} in all and k = "
            f"{num(step.model.smoothing)}, what is its likelihood for {self.tags[c]}?"
        )
        return Quantity(prompt, ["P"], [math.exp(step.log_likelihood[c])])

    def _decided(self, step: Decided) -> Frame:
        winners = np.flatnonzero(leaders(step.posteriors)).tolist()
        working: list[Block] = arithmetic.bayes_rule(step, winners[0], self.tags)
        if self.skipped:
            unit = "word" if self.setup.is_text else "value"
            working.append(Note(f"Skipped: {count(self.skipped, unit)} that training never saw."))
        if step.model.smoothing == 0 and np.isneginf(step.scores).any():
            working.append(Offer("Mend the zero with Laplace smoothing", {"smoothing": "1"}))
        if all_zero(step.scores):
            return Frame(self.verdict(step), working)
        scores = listed(
            [f"{num(s)} for {tag}" for s, tag in zip(step.scores, self.tags, strict=True)]
        )
        question = Choice(f"The scores are {scores}. Which class wins?", self.tags, winners)
        return Frame(
            f"Bayes' rule divides each product by their sum. {self.verdict(step)}",
            working,
            questions=[question],
        )

    def _named(self, step: Scored) -> str:
        clue = self.setup.case_labels[step.place]
        return f"“{clue}”" if self.setup.is_text else clue
