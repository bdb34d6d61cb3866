"""What each step of SMO says, works out and asks."""

import numpy as np

from chalkstep.algorithms.kernels import LINEAR
from chalkstep.algorithms.svm import FLATTEST, Chosen, Machine, Updated
from chalkstep.algorithms.svm_multiclass import SvmClassifier

from ..core.frame import Frame
from ..core.problem import Problem
from ..core.text import apart, as_shown, count, factor, in_full, num, signed, vec
from ..core.working import Formula, Note, Quantity, Selection, Table, formula
from .wording import (
    MOST_COORDINATES,
    bias_formula,
    kernel_values,
    leeway,
    row_number,
    settled,
    sides,
    versus,
)

PAIRS_ASKED = 3


def started(problem: Problem, machine: Machine, lead: str) -> Frame:
    plus, minus = sides(problem, machine.problem)
    sentence = f"{lead}y = +1 for {plus}, and −1 for {minus}. Every α is 0: no boundary yet."
    limits = r"\alpha \ge 0" if np.isinf(machine.problem.C) else r"0 \le \alpha \le C = @"
    working = [
        formula(r"\text{maximise } D = \Sigma\,\alpha - \tfrac{1}{2}\|w\|^2"),
        Formula(
            (
                rf"w = \Sigma\,\alpha\,y\,{_lifted(machine)}, \quad \Sigma\,\alpha\,y = 0, "
                rf"\quad {limits}"
            ),
            [in_full(machine.problem.C)] * limits.count("@"),
        ),
        formula(rf"r = y - w \cdot {_lifted(machine)}"),
        Note("A point's r is the bias b that would put it exactly on its margin."),
    ]
    return Frame(sentence, working)


def chosen(problem: Problem, step: Chosen, final: Machine) -> Frame:
    machine, binary, (i, j, a) = step.model, step.model.problem, step.pair
    first, second = (row_number(problem, binary, k) for k in (i, j))
    high, low = settled(machine.r[i]), settled(machine.r[j])
    least, most = apart(high, low)
    sentence = (
        f"Pair {machine.pairs + 1:,}: point {first} needs b ≥ {least}, but point {second} "
        f"needs b ≤ {most}. No b suits both, so their α must change."
    )
    points = binary.X[binary.rows[[i, j]]]
    K = kernel_values(binary, np.array([i, j]), np.array([i, j]))
    rows = [
        [
            role,
            str(number),
            vec(x, MOST_COORDINATES - 1),
            signed(binary.y[k]),
            num(abs(machine.weights[k])),
            num(r),
        ]
        for role, number, x, k, r in zip(
            "ij", (first, second), points, (i, j), (high, low), strict=True
        )
    ]
    relation = r"= 0 \to" if a == FLATTEST else "="
    working = [
        Table(["", "point", "x", "y", "α", "r"], rows),
        formula(
            rf"a = K_{{ii}} + K_{{jj}} - 2K_{{ij}} = @ + @ - 2 \cdot @ {relation} @",
            *(num(K[0, 0]), num(K[1, 1]), factor(K[0, 1]), num(a)),
        ),
        formula(
            r"(r_i - r_j)^2 / a = (@ - @)^2 / @ = @",
            *(num(high), factor(low), num(a), num((high - low) ** 2 / a)),
        ),
        Note("i needs the highest b. Of the points that clash with it, j makes this largest."),
    ]
    asks = machine.pairs == 0 and final.is_optimal
    return Frame(sentence, working, questions=[_which_support(problem, final)] if asks else [])


def _which_support(problem: Problem, final: Machine) -> Selection:
    """A point can lie on the margin and have α = 0; the eye cannot tell, so it is optional."""
    places = problem.train[final.problem.rows]
    touching = (final.weights == 0) & (final.margins < 1 + leeway(final))
    return Selection(
        "Which points will be support vectors?",
        places[final.support].tolist(),
        places[touching].tolist(),
    )


def updated(problem: Problem, step: Updated) -> Frame:
    before, after, (i, j, a), move = step.before, step.model, step.pair, step.move
    binary, t, old, new = after.problem, num(move.t), before.alpha, after.alpha
    high, low = settled(before.r[i]), settled(before.r[j])
    working = [
        formula(
            r"t^* = (r_i - r_j) / a = (@ - @) / @ = @",
            *(num(high), factor(low), num(a), num(move.best)),
        ),
        formula(
            r"t = \min(t^*, \text{room}_i, \text{room}_j) = \min(@, @, @) = @", *map(num, move), t
        ),
        *(
            formula(
                rf"\alpha_{role} \leftarrow \alpha_{role} {sign} y_{role}\,t "
                rf"= @ {sign} (@) \cdot @ = @",
                *(num(old[k]), signed(binary.y[k]), t, num(new[k])),
            )
            for role, sign, k in (("i", "+", i), ("j", "-", j))
        ),
        bias_formula(after),
        Note("Room is how far an α can move before it meets 0 or C."),
    ]
    rise = f"The dual rises from {num(before.dual)} to {num(after.dual)}."
    if num(before.dual) == num(after.dual):
        gain = move.t * (high - low - a * move.t / 2)
        rise = f"The dual rises by {num(gain)}, to {num(after.dual)}."
    if move.is_clipped:
        k = i if move.room_i <= move.room_j else j
        limit = "C" if new[k] else "0"
        what = (
            f"the step is clipped where point {row_number(problem, binary, k)}'s α reaches {limit}"
        )
    else:
        first, second = (row_number(problem, binary, k) for k in (i, j))
        what = f"points {first} and {second} take the full step, and now agree on b"
    cost = "a hard margin" if np.isinf(binary.C) else f"C = {in_full(binary.C)}"
    prompt = f"With t = (rᵢ − rⱼ)/a, clipped for {cost}, what do αᵢ + yᵢt and αⱼ − yⱼt come to?"
    question = Quantity(prompt, ["αᵢ", "αⱼ"], [new[i], new[j]], _worked(step))
    sentence = f"Pair {after.pairs:,}: {what}. {rise}"
    return Frame(sentence, working, questions=[question] if after.pairs <= PAIRS_ASKED else [])


def _worked(step: Updated) -> list[float]:
    """The new αᵢ and αⱼ, from the rounded numbers of the step before."""
    before, (i, j, a) = step.before, step.pair
    (high, low), alpha = as_shown(before.r[[i, j]]), as_shown(before.alpha[[i, j]])
    ways = before.problem.y[[i, j]] * (1, -1)
    t = min((high - low) / as_shown(a), *np.where(ways > 0, before.problem.C - alpha, alpha))
    return [float(value) for value in alpha + ways * t]


def combined(problem: Problem, classifier: SvmClassifier) -> Frame:
    machines = count(len(classifier.machines), "machine")
    if classifier.votes:
        sentence = (
            f"Each of the {machines} votes for one of its two classes, and most votes win. "
            "A tie goes to the class that sorts first."
        )
    else:
        sentence = f"Each of the {machines} scores its own class, and the highest score wins."
    rows = [
        [versus(problem, m.problem), f"{m.pairs:,}", f"{len(m.support):,}", num(m.b), num(m.dual)]
        for m in classifier.machines
    ]
    return Frame(sentence, [Table(["machine", "pairs", "support vectors", "b", "dual"], rows)])


def _lifted(machine: Machine) -> str:
    return "x" if machine.problem.kernel is LINEAR else r"\varphi(x)"
