"""The working of w and b, rebuilt from the α's alone."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table, Value, formula
from chalkstep.vocabulary.notation import Terms
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import count, factor, num, signed, vec, vec_factor

from .rules import PLAIN, SQUARED_LENGTH, WEIGHTS, notation_of
from .wording import MOST_COORDINATES, kernel_values, point_of, row_number, settled

MOST_TERMS = 4


def rebuilt(problem: Problem, machine: Machine) -> Iterator[Block]:
    if not len(machine.support):
        yield Note("Every α is 0, so w = 0 and there is no margin yet.")
        return
    is_linear = machine.problem.kernel is LINEAR
    yield from (_weight_vector if is_linear else _squared_length)(problem, machine)
    yield from _bias(problem, machine)


def every_weight(problem: Problem, machine: Machine) -> list[Block]:
    """Lists w by input, if it is too long to be written as a vector."""
    if machine.problem.kernel is not LINEAR or len(problem.names) < MOST_COORDINATES:
        return []
    return [Table(["input", "w"], list(zip(problem.names, map(num, machine.w), strict=True)))]


def _weight_vector(problem: Problem, machine: Machine) -> Iterator[Block]:
    binary, alpha = machine.problem, machine.alpha
    largest = machine.support[np.argsort(-alpha[machine.support], kind="stable")]
    shown, rest, most = largest[:MOST_TERMS], largest[MOST_TERMS:], MOST_COORDINATES - 1
    values: list[Value] = [
        FromPoint(text, row_number(problem, binary, i))
        for i in shown.tolist()
        for text in (num(alpha[i]), signed(binary.y[i]), vec_factor(binary.X[binary.rows[i]], most))
    ]
    terms = repeated(r"@ \cdot (@) \cdot @", len(shown))
    if len(rest):
        terms += " + @"
        parts = machine.weights[shown, None] * binary.X[binary.rows[shown]]
        others = zero_if_tiny(machine.w - parts.sum(axis=0), abs(parts).sum(axis=0))
        values.append(vec_factor(others, most))
    yield PLAIN.worked(WEIGHTS, vec(machine.w, most), terms=Terms(terms, values))

    def row(place: int) -> list[str]:
        i = largest[place]
        x, number = binary.X[binary.rows[i]], point_of(problem, binary, i, "")
        term = machine.weights[i] * x
        return [number, num(alpha[i]), signed(binary.y[i]), vec(x, most), vec(term, most)]

    if len(rest):
        yield Note(f"The last term is the sum for {count(len(rest), 'more support vector')}.")
        yield all_terms(len(largest), ["point", "α", "y", "x", "α y x"], row, "terms of w")


def _squared_length(problem: Problem, machine: Machine) -> Iterator[Block]:
    binary, support = machine.problem, machine.support

    def row(place: int) -> list[str]:
        pair = support[list(divmod(place, len(support)))]
        K, both = kernel_values(binary, pair[:1], pair[1:])[0, 0], machine.weights[pair].prod()
        numbers = (point_of(problem, binary, i, "") for i in pair)
        return [*numbers, num(both), num(K), num(both * K)]

    yield Note("w lives in the kernel's feature space. Only its length is needed:")
    yield formula(f"{SQUARED_LENGTH} = @", num(machine.norm_squared))
    head = ["point", "with", "αᵢ αⱼ yᵢ yⱼ", "Kᵢⱼ", "product"]
    yield all_terms(len(support) ** 2, head, row, "terms of ‖w‖²")


def _bias(problem: Problem, machine: Machine) -> Iterator[Block]:
    binary, free, b = machine.problem, machine.free, num(machine.b)
    if not len(free):
        low, high = (settled(machine.b + side * machine.gap / 2) for side in (1, -1))
        yield Note("Every α is 0 or C, so b goes midway between the KKT conditions' two limits:")
        yield formula("b = (@ + @) / 2 = @", num(low), factor(high), b)
        return
    wanted = -machine.unbiased_errors[free]

    def row(place: int) -> list[str]:
        i, term = free[place], wanted[place]
        y, number = binary.y[i], point_of(problem, binary, i, "")
        return [number, signed(y), num(settled(y - term)), num(settled(term))]

    bounds = "α > 0" if np.isinf(binary.C) else "0 < α < C"
    yield Note(f"The n points with {bounds} belong on the margin, where f(x) = y. So:")
    yield notation_of(binary).formula(
        r"b = \frac{1}{n} \sum_{i} (y_i - w \cdot $lifted_x_i) = @ / @ = @",
        *(num(settled(wanted.sum())), str(len(free)), b),
    )
    product = "w·x" if binary.kernel is LINEAR else "w·φ(x)"
    yield all_terms(len(free), ["point", "y", product, f"y − {product}"], row, "terms of b")
