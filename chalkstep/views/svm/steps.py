"""Tells the start, each of SMO's pairs, and how several machines are combined."""

import numpy as np

from chalkstep.algorithms.svm.machine import BinaryProblem
from chalkstep.algorithms.svm.multiclass import Combined
from chalkstep.algorithms.svm.smo import FLATTEST, Chosen, Started, Updated
from chalkstep.contract import Facts, ask, tells
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Note, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Quantity, Selection
from chalkstep.vocabulary.text import apart, as_shown, as_side, count, in_full, num

from . import pair_working
from .facts import facts_of_pair
from .history import History
from .rules import CONSTRAINT, PLAIN, PRIMAL, SCORE, notation_of
from .wording import leeway, point_of, points_of, sides, versus

PAIRS_ASKED = 3
SOLVER = Note(
    "The solver gives each point a weight α, its Lagrange multiplier, and builds w from them. "
    "Every α starts at 0, so there is no boundary yet."
)
CHOICE = Note(
    "SMO picks as i the point whose score most needs raising, and as j its most useful partner."
)


class SolverSteps:
    def __init__(self, problem: Problem, history: History) -> None:
        self.problem, self.history = problem, history

    @tells
    def started(self, step: Started) -> Frame:
        binary, binaries = step.model.problem, list(self.history.finals)
        (plus, minus), notation = sides(self.problem, binary), notation_of(binary)
        lead = "The goal"
        if len(binaries) > 1:
            lead = f"SVM {binaries.index(binary) + 1} of {len(binaries)}"
        sentence = (
            f"{lead}: find the boundary with the widest margin, the empty band between "
            f"{as_side(plus, '+1')} and {as_side(minus, '−1')}."
        )
        if np.isinf(binary.C):
            remark = "A smaller ‖w‖ is a wider margin. A hard margin lets no point inside."
        else:
            cost = in_full(binary.C)
            remark = f"A soft margin lets points inside: each unit of slack ξ costs C = {cost}."
        working = [
            notation.formula(rf"{SCORE}, \quad \text{{margin width}} = $width"),
            notation.formula(rf"\text{{minimise }} {PRIMAL}, \quad {CONSTRAINT}"),
            Note(remark),
            SOLVER,
        ]
        return Frame(sentence, working)

    @tells
    def chosen(self, step: Chosen) -> Frame:
        machine, binary, (i, j, eta) = step.model, step.model.problem, step.pair
        facts = facts_of_pair(self.problem, step)
        low, high = apart(facts["E_i"].value, facts["E_j"].value)
        hope = "New weights α can bring them closer."
        if eta == FLATTEST:
            hope = "The kernel cannot tell the two apart, so no α can even them out."
        sentence = say(
            f"Pair {machine.pairs + 1:,}: the solver, SMO, picks ",
            points_of(self.problem, binary, [i, j]),
            f". Their errors E (score − label) are {low} and {high}. {hope}",
        )
        asks = machine.pairs == 0 and self.history.finals[binary].is_optimal
        questions = [self._which_support(binary)] if asks else []
        working = [*pair_working.choice(step, facts), CHOICE]
        return Frame(sentence, working, questions=questions)

    def _which_support(self, binary: BinaryProblem) -> Selection:
        """A point on the margin with α = 0 looks like a support vector, so it is optional."""
        final, places = self.history.finals[binary], self.problem.train[binary.rows]
        touching = (final.weights == 0) & (final.margins < 1 + leeway(final))
        return Selection(
            "Which points will be support vectors?",
            places[final.support].tolist(),
            places[touching].tolist(),
            answered_at=self.history.final_steps[binary],
        )

    @tells
    def updated(self, step: Updated) -> Frame:
        after, binary, (i, j, _) = step.model, step.model.problem, step.pair
        how = "until their errors are equal"
        if step.move.is_cut_short:
            k = j if abs(after.weights[j]) in (0, binary.C) else i
            limit = "C" if after.weights[k] else "0"
            how = say(
                "but stop when that of ", point_of(self.problem, binary, k), f" reaches {limit}"
            )
        sentence = say(
            f"Pair {after.pairs:,}: the α of ",
            points_of(self.problem, binary, [i, j]),
            " change, ",
            how,
            f". The dual objective D, which SMO maximises, rises {_rise_in_dual(step)}.",
        )
        facts = facts_of_pair(self.problem, step)
        questions = [self._new_alphas(step, facts)] if after.pairs <= PAIRS_ASKED else []
        return Frame(sentence, pair_working.update(step, facts), questions=questions)

    def _new_alphas(self, step: Updated, facts: Facts) -> Quantity:
        """Asks for the new α. An answer worked from the rounded numbers shown is right too."""
        before, (i, j, eta), y = step.before, step.pair, step.before.problem.y
        E_i, E_j = as_shown([facts["E_i"].value, facts["E_j"].value])
        L, H = facts["L"].value, facts["H"].value
        alpha_i, alpha_j = as_shown(before.alpha[[i, j]])
        new_j = np.clip(alpha_j + y[j] * (E_i - E_j) / as_shown(eta), as_shown(L), as_shown(H))
        worked = [float(new_j), float(alpha_i + y[i] * y[j] * (alpha_j - new_j))]
        prompt = (
            f"αⱼ becomes {PLAIN.text('$best_alpha')}, kept between L = {num(L)} and H = {num(H)}. "
            "Then αᵢ changes so that yᵢαᵢ + yⱼαⱼ stays the same. What are the new α?"
        )
        return ask(prompt, facts["alpha_j"], facts["alpha_i"], worked=worked)

    @tells
    def combined(self, step: Combined) -> Frame:
        machines = count(len(step.model.machines), "SVM")
        if step.model.votes:
            sentence = (
                f"One-vs-one: each of {machines} was trained on two of the classes. "
                "They vote on a new point, and the class with most votes wins."
            )
        else:
            sentence = (
                f"One-vs-all: each of {machines} was trained on one class against the rest. "
                "A new point goes to the class whose SVM scores it highest."
            )
        rows = [
            [
                versus(self.problem, machine.problem),
                num(machine.width) if np.isfinite(machine.width) else "none",
                f"{len(machine.support):,}",
                num(machine.b),
            ]
            for machine in step.model.machines
        ]
        return Frame(sentence, [Table(["SVM", "margin width", "support vectors", "b"], rows)])


def _rise_in_dual(step: Updated) -> str:
    """Says how the dual rises. Where both values would look the same, it gives the difference."""
    before, after, move = num(step.before.dual), num(step.model.dual), step.move
    if before != after:
        return f"from {before} to {after}"
    gain = move.change * step.pair.eta * (move.wanted - move.change / 2)
    return f"by {num(gain)}, to {after}"
