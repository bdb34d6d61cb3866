"""One prediction, worked out."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.contract.predicting import Explanation
from chalkstep.running.predictions import standardising
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.sums import gathered_products, products
from chalkstep.vocabulary.text import factor, num, vec

from .passes import MOST_TERMS, probability
from .setup import Setup


def explain(setup: Setup, theta: Array, x: Array) -> Explanation:
    problem = setup.problem
    with np.errstate(over="ignore", invalid="ignore"):
        features, *hidden, scores = (layer[:, 0] for layer in setup.outputs(theta, x[None]))
    if not np.isfinite(scores).all():
        return Explanation([Note("This is too far from the data for its score to be held.")])
    working: list[Block] = [
        *standardising(problem, x),
        formula("x = @", vec(features, MOST_TERMS)),
        *(formula(f"a^{{({n})}} = @", vec(layer)) for n, layer in enumerate(hidden, 1)),
        *_score(setup, theta, [features, *hidden][-1], scores),
    ]
    answer = setup.predict(theta, x[None])[0]
    if not problem.classes:
        if setup.further:
            outputs = setup.amounts(theta, x[None])[:, 0]
            names = setup.unit_names(setup.network.depth)
            working.append(Table(["", *names], [["prediction", *map(num, outputs)]]))
        elif setup.squashes_amounts:
            working.append(probability(scores[0], r"\hat{y}"))
        if setup.scales_target:
            numbers = num(setup.y_shift), num(setup.y_scale), factor(scores[0]), num(answer)
            working.append(formula(r"\hat{y} = @ + @ \cdot @ = @", *numbers))
        return Explanation(working, value=float(answer))
    if len(scores) == 1:
        meaning = Note(f"That is the probability of {problem.tags[problem.plus]}.")
        working += [probability(scores[0]), meaning]
    row = ["probability", *map(num, setup.probabilities(theta, x[None])[0])]
    if len(scores) > 1 and setup.scoring.is_squared:
        row = ["output, σ(z)", *map(num, sigmoid(scores))]
    working.append(Table(["", *problem.tags], [row]))
    working.append(Note(f"The prediction is {problem.tags[answer]}."))
    return Explanation(working, [], problem.colours[answer])


def _score(setup: Setup, theta: Array, inputs: Array, scores: Array) -> Iterator[Block]:
    if len(scores) > 1:
        yield formula("z = @", vec(scores))
        return
    ((b, *w),) = setup.network.tables(theta)[-1]
    terms, values = products(np.array(w), inputs, MOST_TERMS)
    terms, bias = setup.weighted_sum(b, terms)
    yield formula(f"z = {terms} = @", *bias, *values, num(scores[0]))
    names = setup.unit_names(setup.network.depth - 1)
    yield from gathered_products(np.array(w), inputs, names, MOST_TERMS)
