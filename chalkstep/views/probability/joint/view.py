"""Tells the steps that read a joint table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.probability.joint import (
    Compared,
    Conditioned,
    Joint,
    Marginalised,
    Skipped,
    read_table,
)
from chalkstep.algorithms.probability.weights import Normalised, Weighed
from chalkstep.contract import Fact, Facts, ask, facts_from, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Text
from chalkstep.vocabulary.notation import filled_in
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import as_shown, num, vec

from .. import weights
from ..topic import TopicView, facts_so_far
from .editor import editor_panels, heading, table_offer
from .picture import Places, places_in, square
from .rules import CONDITIONAL, notation_for
from .settings import EXAMPLE, MOST_VALUES, JointSettings

LINES = {"x": "row", "y": "column"}


class JointView(TopicView[JointSettings]):
    last: Compared

    def __init__(self, problem: Problem, settings: JointSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        cells, columns = settings.joint, settings.columns
        if len(cells) % columns or not 2 <= len(cells) // columns <= MOST_VALUES:
            raise Refusal(
                f"“joint” must fill 2 to {MOST_VALUES} rows of {columns}, and its length is "
                f"{len(cells):,}.",
                table_offer("Use the example's table", np.reshape(EXAMPLE, (2, 2))),
            )
        self.weights = np.reshape(cells, (-1, columns))
        weights.check_weights(self.weights, "joint")
        self.given, self.other = settings.given, "y" if settings.given == "x" else "x"
        self.notation = notation_for(self.given, self.other)

    def steps(self) -> Steps:
        return read_table(self.weights, given=self.given)

    def facts(self, step: Step[Any]) -> Facts:
        if isinstance(step, Weighed | Normalised):
            return weights.facts_of(step)
        known = step.model
        found = facts_so_far(
            table=known.table, x=_marginal("x", known.x), y=_marginal("y", known.y)
        )
        match step:
            case Marginalised():
                name = found[step.variable].names[-1]
                found |= facts_from(value=step.value + 1)
                found |= unexported(
                    name=name, probability=Fact(found[step.variable].value[-1], [name])
                )
            case Conditioned():
                name = f"P({self.other} = {step.value} | {self.given} = {step.given})"
                found |= facts_from(given=step.given + 1, value=step.value + 1)
                found |= unexported(name=name, probability=Fact(known.conditionals[-1][-1], [name]))
            case Skipped():
                found |= facts_from(given=step.given + 1)
            case Compared():
                found |= facts_from(cell=np.add(step.cell, 1), independent=step.independent)
        return found

    @tells
    def weighed(self, step: Weighed) -> Frame:
        sentence = "Each cell is the joint probability of one x with one y. They must sum to 1."
        total = weights.added(r"\text{sum}", step.model.ravel(), step.model.sum())
        return self._shown(sentence, total, Joint(step.model))

    @tells
    def normalised(self, step: Normalised) -> Frame:
        sentence = weights.normalising_sentence(step, "The cells")
        frame = self._shown(sentence, weights.normalising_formula(step), Joint(step.model))
        return replace(frame, questions=[weights.normalising_question(step)])

    @tells
    def marginalised(self, step: Marginalised) -> Frame:
        known, event = step.model, f"{step.variable} = {step.value}"
        places = places_in(known.table, step.variable, step.value)
        other, total = "y" if step.variable == "x" else "x", self.facts(step)["probability"]
        terms = [num(known.table[place]) for place in places]
        frame = self._shown(
            f"Whatever {other} is, {event} has the marginal probability {total.text}: the sum of "
            f"its {LINES[step.variable]}.",
            formula(f"P(@) = {repeated('@', len(terms))} = @", event, *terms, total.text),
            known,
            places,
        )
        worked = sum(as_shown(known.table[place]) for place in places)
        question = ask(f"From the table, what is P({event})?", total, worked=[worked])
        return replace(frame, questions=[question])

    @tells
    def conditioned(self, step: Conditioned) -> Frame:
        known, share = step.model, self.facts(step)["probability"]
        place = places_in(known.table, self.given, step.given)[step.value]
        event, condition = f"{self.other} = {step.value}", f"{self.given} = {step.given}"
        joint, marginal = known.table[place], known.marginals(self.given)[step.given]
        frame = self._shown(
            f"Given {condition}, only its {LINES[self.given]} of the table counts. {event} takes "
            f"up {share.text} of that: its conditional probability.",
            filled_in(CONDITIONAL, event, condition, num(joint), num(marginal), gives=share.text),
            known,
            [place],
        )
        worked = as_shown(joint) / as_shown(marginal)
        return replace(frame, questions=[ask(f"What is {share.names[0]}?", share, worked=[worked])])

    @tells
    def skipped(self, step: Skipped) -> Frame:
        condition = f"{self.given} = {step.given}"
        sentence = f"{condition} never happens, so no probability given it is defined."
        places = places_in(step.model.table, self.given, step.given)
        return self._shown(sentence, formula("P(@) = 0", condition), step.model, places)

    @tells
    def compared(self, step: Compared) -> Frame:
        known, (x, y) = step.model, step.cell
        sentence = (
            f"Every strip is cut in the same shares: knowing {self.given} says nothing about "
            f"{self.other}. They are independent, and each cell is the product of its marginals."
            if step.independent
            else f"The strips are cut in different shares: knowing {self.given} changes the "
            f"chances of {self.other}. They are dependent, and the lit cell is not the product of "
            "its marginals."
        )
        sides = [known.x[x] * known.y[y], known.table[x, y]]
        texts = [*map(num, sides)]
        if not step.independent and texts[0] == texts[1]:
            texts = [f"{side:.12g}" for side in sides]
        relation = "=" if step.independent else r"\ne"
        product = formula(
            rf"P(@) \, P(@) = @ \cdot @ = @ {relation} @",
            *(f"x = {x}", f"y = {y}", num(known.x[x]), num(known.y[y]), *texts),
        )
        question = Choice("Are x and y independent?", ["Yes", "No"], [int(not step.independent)])
        return replace(self._shown(sentence, product, known, [step.cell]), questions=[question])

    def _shown(self, sentence: str, arithmetic: Formula, known: Joint, lit: Places = ()) -> Frame:
        """Returns a frame with the table and the square, in which some cells may be `lit`."""
        rows = [
            [f"x = {x}", *map(num, row), num(known.x[x]) if x < len(known.x) else ""]
            for x, row in enumerate(known.table)
        ]
        blanks = [""] * (known.table.shape[1] + 1 - len(known.y))
        rows.append(["P(y)", *map(num, known.y), *blanks])
        cells = [Cell(x, y + 1, lit=True) for x, y in lit]
        table = Table([*heading(known.table), "P(x)"], rows, cells=cells)
        return Frame(
            sentence, [arithmetic, table], list(square(known, self.given, self.other, lit))
        )

    def stage(self) -> Board:
        legend = "Each piece's area is its joint probability."
        marks = [Text((0.5, 1.05), legend, style="guide")]
        words = f"A square has a strip for each {self.given}, cut by {self.other}. {legend}"
        return Board("stage", self.title, ((-0.19, 1.01), (-0.01, 1.1)), marks, describes=words)

    def panels(self) -> Iterator[Panel]:
        return editor_panels(self.weights)

    def notes(self) -> Iterator[Block]:
        return weights.normalising_note(self.weights, "The cells")

    def outcome(self) -> str:
        verdict = "Independent" if self.last.independent else "Dependent"
        return f"{verdict}: P(x) = {vec(self.last.model.x)}, P(y) = {vec(self.last.model.y)}."

    def answer(self) -> dict[str, Any]:
        known = self.last.model
        return {
            "joint": known.table.tolist(),
            "p_x": known.x,
            "p_y": known.y,
            "given": self.given,
            "conditionals": [row or None for row in known.conditionals],
            "independent": self.last.independent,
        }


def _marginal(variable: str, shares: Numbers) -> Fact:
    return Fact(shares, [f"P({variable} = {value})" for value in range(len(shares))])
