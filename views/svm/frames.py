"""What each step of SMO says, works out and asks."""

from collections.abc import Iterator

import numpy as np

from algorithms.kernels import LINEAR
from algorithms.svm import FLATTEST, TOLERANCE, Chosen, Machine, Updated
from algorithms.svm_committee import Committee

from ..core.problem import Problem
from ..core.text import count, factor, num, signed, vec
from ..core.view import Frame
from ..core.working import Block, Formula, Note, Quantity, Selection, Table, formula
from .wording import row_number, settled, sides, versus, violators, width_formula

PAIRS_ASKED = 3


def started(problem: Problem, machine: Machine, lead: str) -> Frame:
    plus, minus = sides(problem, machine.duel)
    sentence = f"{lead}y = +1 for {plus}, and −1 for {minus}. Every α is 0: no boundary yet."
    limits = r"\alpha \ge 0" if np.isinf(machine.duel.C) else r"0 \le \alpha \le C = @"
    working = [
        formula(r"\text{maximise } D = \Sigma\,\alpha - \tfrac{1}{2}\|w\|^2"),
        Formula(
            (
                rf"w = \Sigma\,\alpha\,y\,{_lifted(machine)}, \quad \Sigma\,\alpha\,y = 0, "
                rf"\quad {limits}"
            ),
            [num(machine.duel.C)] * limits.count("@"),
        ),
        formula(rf"r = y - w \cdot {_lifted(machine)}"),
        Note("A point's r is the bias b that would put it exactly on its margin."),
    ]
    return Frame(sentence, working)


def chosen(problem: Problem, step: Chosen, final: Machine) -> Frame:
    machine, duel, (i, j, a) = step.model, step.model.duel, step.pair
    first, second = (row_number(problem, duel, k) for k in (i, j))
    high, low = settled(machine.r[i]), settled(machine.r[j])
    sentence = (
        f"Pair {machine.pairs + 1:,}: point {first} needs b ≥ {num(high)}, but point {second} "
        f"needs b ≤ {num(low)}. No b suits both, so their α must change."
    )
    points = duel.X[duel.rows[[i, j]]]
    K = duel.kernel(points, points)
    rows = [
        [role, str(number), vec(x), signed(duel.y[k]), num(abs(machine.weights[k])), num(r)]
        for role, number, x, k, r in zip(
            "ij", (first, second), points, (i, j), (high, low), strict=True
        )
    ]
    relation = r"\to" if a == FLATTEST else "="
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
    places = problem.train[final.duel.rows]
    touching = (final.weights == 0) & (final.margins < 1 + TOLERANCE)
    return Selection(
        "Which points will be support vectors?",
        places[final.support].tolist(),
        places[touching].tolist(),
    )


def updated(problem: Problem, step: Updated) -> Frame:
    before, after, (i, j, a), move = step.before, step.model, step.pair, step.move
    duel, t, old, new = after.duel, num(move.t), before.alpha, after.alpha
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
                *(num(old[k]), signed(duel.y[k]), t, num(new[k])),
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
        what = f"the step is clipped where point {row_number(problem, duel, k)}'s α reaches {limit}"
    else:
        first, second = (row_number(problem, duel, k) for k in (i, j))
        what = f"points {first} and {second} take the full step, and now agree on b"
    cost = "a hard margin" if np.isinf(duel.C) else f"C = {num(duel.C)}"
    prompt = f"With t = (rᵢ − rⱼ)/a, clipped for {cost}, what do αᵢ + yᵢt and αⱼ − yⱼt come to?"
    question = Quantity(prompt, ["αᵢ", "αⱼ"], [new[i], new[j]])
    sentence = f"Pair {after.pairs:,}: {what}. {rise}"
    return Frame(sentence, working, questions=[question] if after.pairs <= PAIRS_ASKED else [])


def bias_formula(machine: Machine) -> Formula:
    r, b = machine.r[machine.free], num(machine.b)
    if len(r):
        template = r"b = \text{mean } r \text{ of the free points} = @ / @ = @"
        return formula(template, num(settled(r.sum())), str(len(r)), b)
    floor, ceiling = (settled(machine.b + side * machine.gap / 2) for side in (1, -1))
    template = r"\text{none is free, so } b \text{ is midway: } (@ + @) / 2 = @"
    return formula(template, num(floor), factor(ceiling), b)


def finished(machine: Machine) -> Frame:
    support, inside = len(machine.support), len(violators(machine))
    if not machine.is_optimal:
        sentence = (
            f"The budget of {machine.pairs:,} pairs is spent, and two points still disagree on b "
            f"by {num(machine.gap)}. This is not yet the optimum."
        )
    else:
        where = f"{support - inside:,} on the margin, {inside:,} violating it"
        sentence = (
            f"One b now suits every point. {count(support, 'support vector')} hold the boundary: "
            f"{where if inside else 'all on the margin'}."
        )
    return Frame(sentence, list(_result(machine)))


def _result(machine: Machine) -> Iterator[Block]:
    if machine.duel.kernel is LINEAR:
        yield formula(r"w = \Sigma\,\alpha\,y\,x = @, \quad b = @", vec(machine.w), num(machine.b))
    else:
        yield formula(r"f(x) = \Sigma\,\alpha_s\,y_s\,K(x_s, x) + b, \quad b = @", num(machine.b))
    yield width_formula(machine)
    yield formula(
        r"\text{primal } P = @, \quad \text{dual } D = @", num(machine.primal), num(machine.dual)
    )
    relation = "<" if machine.is_optimal else r"\ge"
    yield formula(rf"\max\,(r_i - r_j) = @ {relation} @", num(settled(machine.gap)), num(TOLERANCE))


def combined(problem: Problem, committee: Committee) -> Frame:
    machines = count(len(committee.machines), "machine")
    if committee.votes:
        sentence = (
            f"Each of the {machines} votes for one of its two classes, and most votes win. "
            "A tie goes to the class that sorts first."
        )
    else:
        sentence = f"Each of the {machines} scores its own class, and the highest score wins."
    rows = [
        [versus(problem, m.duel), f"{m.pairs:,}", f"{len(m.support):,}", num(m.b), num(m.dual)]
        for m in committee.machines
    ]
    return Frame(sentence, [Table(["machine", "pairs", "support vectors", "b", "dual"], rows)])


def _lifted(machine: Machine) -> str:
    return "x" if machine.duel.kernel is LINEAR else r"\varphi(x)"
