"""The numbers of each of the perceptron's steps."""

from functools import partial

from chalkstep.algorithms.perceptron import Checked, PerceptronStep, Updated
from chalkstep.contract import Fact, Facts, own_facts, unexported
from chalkstep.vocabulary.text import signed, vec

from .wording import Wording

MOST_COORDINATES = 4
short = partial(vec, most=MOST_COORDINATES)


def facts_of(wording: Wording, step: PerceptronStep) -> Facts:
    found, learner = own_facts(step, wording.problem), wording.learner
    found["w"], found["b"] = wording.weight_facts(step.line)
    if isinstance(step, Checked) and learner.zero == "mistake":
        # The JSON's margin already says whether it is one.
        found |= unexported(mistake=step.mistake)
    elif isinstance(step, Checked):
        found["score"] = Fact(float(learner.y[step.i] * step.margin) + 0.0)
    elif isinstance(step, Updated):
        found |= _cause(wording, step)
    if step.working_line:
        found["answer_w"], found["answer_b"] = wording.weight_facts(step.model)
    return found


def _cause(wording: Wording, step: Updated) -> Facts:
    """Returns the mistake behind an update."""
    learner, tags = wording.learner, wording.problem.tags
    x, y = Fact(learner.X[step.i], write=short), learner.y[step.i]
    if learner.is_binary:
        return unexported(x=x, y=Fact(y, write=signed), score=step.before.scores(x.value))
    rival, weights = learner.rival(step.before, step.i), wording.as_vector(step.line)
    return unexported(
        x=x,
        own=tags[y],
        own_weights=Fact(weights[y], write=short),
        rival=tags[rival],
        rival_weights=Fact(weights[rival], write=short),
    )
