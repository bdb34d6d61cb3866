"""One prediction, worked out."""

import numpy as np

from algorithms.core.steps import Array

from ..core.marks import Dot, Mark
from ..core.plane import Plane
from ..core.text import factor, num, vec
from ..core.view import Explanation
from ..core.working import Block, Note, Table, formula
from .passes import MOST_TERMS, probability
from .setup import Setup


def explain(setup: Setup, plane: Plane | None, theta: Array, x: Array) -> Explanation:
    problem = setup.problem
    with np.errstate(over="ignore", invalid="ignore"):
        features, *hidden, scores = (layer[:, 0] for layer in setup.outputs(theta, x[None]))
    if not np.isfinite(scores).all():
        return Explanation([Note("This is too far from the data for its score to be held.")])
    inputs = vec(features[:MOST_TERMS]) + " …" * (len(features) > MOST_TERMS)
    working: list[Block] = [
        formula(r"\text{standardised } " * problem.plan.standardise + "x = @", inputs),
        *(formula(f"a^{{({n})}} = @", vec(layer)) for n, layer in enumerate(hidden, 1)),
        formula("z = @", vec(scores)),
    ]
    answer = setup.predict(theta, x[None])[0]
    if not problem.classes:
        if setup.scales_target:
            numbers = num(setup.y_shift), num(setup.y_scale), factor(scores[0]), num(answer)
            working.append(formula(r"\text{ŷ} = @ + @ \cdot @ = @", *numbers))
        marks: list[Mark] = [Dot(plane.place(x, float(answer)))] if plane else []
        return Explanation([*working, Note(f"The prediction is {num(answer)}.")], marks)
    if len(scores) == 1:
        working.append(probability(scores[0]))
    chances = setup.probabilities(theta, x[None])[0]
    working.append(Table(["", *problem.tags], [["probability", *map(num, chances)]]))
    working.append(Note(f"The prediction is {problem.tags[answer]}."))
    return Explanation(working, [], problem.colours[answer])
