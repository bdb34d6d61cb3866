"""What each step of SMO says, works out and asks."""

import numpy as np

from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.algorithms.svm.smo import FLATTEST, Chosen, Machine, Updated, bounds
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity, Selection
from chalkstep.vocabulary.text import (
    apart,
    as_shown,
    as_side,
    count,
    factor,
    in_full,
    num,
    signed,
    vec,
)

from . import pair_working
from .wording import (
    MOST_COORDINATES,
    kernel_values,
    leeway,
    lifted,
    row_number,
    settled,
    sides,
    versus,
)

PAIRS_ASKED = 3
CHOICE = Note(
    "SMO picks as i the point whose score most needs raising, and as j its most useful partner."
)


def started(problem: Problem, machine: Machine, lead: str) -> Frame:
    (plus, minus), C = sides(problem, machine.problem), machine.problem.C
    sentence = (
        f"{lead or 'The goal: '}find the boundary with the widest margin, the empty band between "
        f"{as_side(plus, '+1')} and {as_side(minus, '−1')}."
    )
    score = rf"f(x) = w \cdot {lifted(machine, 'x')} + b"
    working: list[Block] = [formula(rf"{score}, \quad \text{{margin width}} = 2 / \|w\|")]
    if np.isinf(C):
        working += [
            formula(r"\text{minimise } P = \tfrac{1}{2}\|w\|^2, \quad y_i\,f(x_i) \ge 1"),
            Note("A smaller ‖w‖ is a wider margin. A hard margin lets no point inside."),
        ]
    else:
        working += [
            formula(
                r"\text{minimise } P = \tfrac{1}{2}\|w\|^2 + C \sum_{i} \xi_i, "
                r"\quad y_i\,f(x_i) \ge 1 - \xi_i"
            ),
            Note(f"A soft margin lets points inside: each unit of slack ξ costs C = {in_full(C)}."),
        ]
    solver = (
        "The solver gives each point a weight α, its Lagrange multiplier, and builds w from them. "
        "Every α starts at 0, so there is no boundary yet."
    )
    return Frame(sentence, [*working, Note(solver)])


def chosen(problem: Problem, step: Chosen, final: Machine, final_step: int) -> Frame:
    machine, binary, (i, j, eta) = step.model, step.model.problem, step.pair
    numbers, errors = (
        [row_number(problem, binary, k) for k in (i, j)],
        pair_working.errors(machine, step.pair),
    )
    low, high = apart(*errors)
    sentence = (
        f"Pair {machine.pairs + 1:,}: the solver, SMO, picks points {numbers[0]} and {numbers[1]}. "
        f"Their errors E (score − label) are {low} and {high}. "
    )
    if eta == FLATTEST:
        sentence += "The kernel cannot tell the two apart, so no α can even them out."
    else:
        sentence += "New weights α can bring them closer."
    rows, worked = [], []
    for name, k, number, E in zip("ij", (i, j), numbers, errors, strict=True):
        x, y = vec(binary.X[binary.rows[k]], MOST_COORDINATES - 1), binary.y[k]
        rows.append([str(number), name, x, signed(y), num(abs(machine.weights[k]))])
        values = (FromPoint(text, number) for text in (num(settled(E + y)), factor(y), num(E)))
        worked.append(formula(rf"E_{name} = f(x_{name}) - y_{name} = @ - @ = @", *values))
    K = kernel_values(binary, np.array([i, j]), np.array([i, j]))
    relation = r"= 0 \to" if eta == FLATTEST else "="
    curvature = formula(
        rf"\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}} = @ + @ - 2 \cdot @ {relation} @",
        *(FromPoint(num(K[0, 0]), numbers[0]), FromPoint(num(K[1, 1]), numbers[1])),
        *(factor(K[0, 1]), num(eta)),
    )
    working = [Table(["point", "called", "x", "y", "α"], rows), *worked, curvature, CHOICE]
    asks = machine.pairs == 0 and final.is_optimal
    questions = [_which_support(problem, final, final_step)] if asks else []
    return Frame(sentence, working, questions=questions)


def _which_support(problem: Problem, final: Machine, final_step: int) -> Selection:
    """A point can lie on the margin and have α = 0; the eye cannot tell, so it is optional."""
    places = problem.train[final.problem.rows]
    touching = (final.weights == 0) & (final.margins < 1 + leeway(final))
    return Selection(
        "Which points will be support vectors?",
        places[final.support].tolist(),
        places[touching].tolist(),
        answered_at=final_step,
    )


def updated(problem: Problem, step: Updated) -> Frame:
    before, after, (i, j, eta), move = step.before, step.model, step.pair, step.move
    binary = after.problem
    first, second = (row_number(problem, binary, k) for k in (i, j))
    rise = f"from {num(before.dual)} to {num(after.dual)}"
    if num(before.dual) == num(after.dual):
        gain = move.change * eta * (move.wanted - move.change / 2)
        rise = f"by {num(gain)}, to {num(after.dual)}"
    if move.is_cut_short:
        k, number = (j, second) if abs(after.weights[j]) in (0, binary.C) else (i, first)
        how = f"but stop when that of point {number} reaches {'C' if after.weights[k] else '0'}"
    else:
        how = "until their errors are equal"
    sentence = (
        f"Pair {after.pairs:,}: the α of points {first} and {second} change, {how}. "
        f"The dual objective D, which SMO maximises, rises {rise}."
    )
    questions = [_new_alphas(step)] if after.pairs <= PAIRS_ASKED else []
    return Frame(sentence, pair_working.update(step, first, second), questions=questions)


def _new_alphas(step: Updated) -> Quantity:
    """It is worked from the rounded numbers of the step before."""
    before, (i, j, eta) = step.before, step.pair
    (E_i, E_j), y = as_shown(pair_working.errors(before, step.pair)), before.problem.y
    (alpha_i, alpha_j), limits = as_shown(before.alpha[[i, j]]), bounds(before, step.pair)
    L, H = (pair_working.tidy(limit, step) for limit in limits)
    new_j = np.clip(alpha_j + y[j] * (E_i - E_j) / as_shown(eta), as_shown(L), as_shown(H))
    prompt = (
        f"αⱼ becomes αⱼ + yⱼ(Eᵢ − Eⱼ)/η, kept between L = {num(L)} and H = {num(H)}. "
        "Then αᵢ changes so that yᵢαᵢ + yⱼαⱼ stays the same. What are the new α?"
    )
    worked = [float(new_j), float(alpha_i + y[i] * y[j] * (alpha_j - new_j))]
    return Quantity(prompt, ["αⱼ", "αᵢ"], step.model.alpha[[j, i]].tolist(), worked)


def combined(problem: Problem, classifier: SvmClassifier) -> Frame:
    machines = count(len(classifier.machines), "SVM")
    if classifier.votes:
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
            versus(problem, m.problem),
            num(m.width) if np.isfinite(m.width) else "none",
            f"{len(m.support):,}",
            num(m.b),
        ]
        for m in classifier.machines
    ]
    return Frame(sentence, [Table(["SVM", "margin width", "support vectors", "b"], rows)])
