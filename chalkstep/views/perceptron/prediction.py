"""Works out the perceptron's prediction for one case."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.perceptron import Line
from chalkstep.algorithms.preparation.features import expand
from chalkstep.contract import Explanation
from chalkstep.running.predictions import standardising
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.sums import gathered_products

from .wording import Wording, brief


def explain(wording: Wording, model: Line, x: Array) -> Explanation:
    problem, learner = wording.problem, wording.learner
    features, answer = expand(x[None], learner.powers)[0], int(learner.predict(model, x[None])[0])
    scores, tag = model.scores(features), problem.tags[answer]
    working: list[Block] = [*standardising(problem, x)]
    if learner.is_binary:
        sides = ("not above", "above") if learner.zero != "positive" else ("below", "not below")
        working += [
            wording.score(model, features, float(scores)),
            *gathered_products(model.w, features, wording.features),
            Note(f"That is {sides[answer == problem.plus]} zero, so the prediction is {tag}."),
        ]
    else:
        is_tied = np.isclose(scores, scores[answer], rtol=ROUNDING_ERROR, atol=0).sum() > 1
        lead = "is the first of those that tie" if is_tied else "scores highest"
        working += [
            wording.class_table(model, features, [answer]),
            Note(f"At x = {brief(features)}, {tag} {lead}."),
        ]
    return Explanation(working, colour=problem.colours[answer])
