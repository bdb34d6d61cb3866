"""Works out the network's prediction for one case."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.contract import Explanation
from chalkstep.running.predictions import standardising
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.sums import gathered_products, products
from chalkstep.vocabulary.text import factor, num, vec

from .output_error import probability
from .setup import Setup
from .tables import MOST_TERMS


def explain(setup: Setup, theta: Array, x: Array) -> Explanation:
    problem, learner = setup.problem, setup.learner
    with np.errstate(over="ignore", invalid="ignore"):
        features, *hidden, scores = (layer[:, 0] for layer in learner.outputs(theta, x[None]))
    if not np.isfinite(scores).all():
        return Explanation([Note("This is too far from the data for its score to be held.")])
    working: list[Block] = [
        *standardising(problem, x),
        formula("x = @", vec(features, MOST_TERMS)),
        *(formula(f"a^{{({n})}} = @", vec(layer)) for n, layer in enumerate(hidden, 1)),
        *_score(setup, theta, [features, *hidden][-1], scores),
    ]
    outputs, answer = setup.scoring.outputs(scores), learner.predict(theta, x[None])[0]
    if not problem.classes:
        if setup.further:
            amounts = learner.amounts(theta, x[None])[:, 0]
            names = setup.unit_names(setup.network.depth)
            working.append(Table(["", *names], [["prediction", *map(num, amounts)]]))
        elif learner.squashes_amounts:
            working.append(probability(scores[0], outputs[0], r"\hat{y}"))
        if learner.scales_target:
            numbers = num(learner.y_shift), num(learner.y_scale), factor(scores[0]), num(answer)
            working.append(formula(r"\hat{y} = @ + @ \cdot @ = @", *numbers))
        return Explanation(working, value=float(answer))
    if len(scores) == 1:
        meaning = Note(f"That is the probability of {problem.tags[problem.plus]}.")
        working += [probability(scores[0], outputs[0]), meaning]
    if (chances := learner.probabilities(theta, x[None])) is None:
        row = ["output, σ(z)", *map(num, outputs)]
    else:
        row = ["probability", *map(num, chances[0])]
    working.append(Table(["", *problem.tags], [row]))
    working.append(Note(f"The prediction is {problem.tags[answer]}."))
    return Explanation(working, [], problem.colours[answer])


def _score(setup: Setup, theta: Array, inputs: Array, scores: Array) -> Iterator[Block]:
    if len(scores) > 1:
        yield formula("z = @", vec(scores))
        return
    ((b, *w),) = setup.network.tables(theta)[-1]
    terms, values = setup.after_bias(b, products(np.array(w), inputs, MOST_TERMS))
    yield formula(f"z = {terms} = @", *values, num(scores[0]))
    names = setup.unit_names(setup.network.depth - 1)
    yield from gathered_products(np.array(w), inputs, names, MOST_TERMS)
