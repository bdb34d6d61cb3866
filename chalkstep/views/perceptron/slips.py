"""Likely wrong answers to the perceptron's questions."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.perceptron import Checked, Updated
from chalkstep.models.perceptron import Perceptron
from chalkstep.vocabulary.questions import Slip

from .wording import Wording

AT_ZERO = {"mistake": "is always a mistake", "positive": "predicts +1", "negative": "predicts −1"}


def of_check(learner: Perceptron, step: Checked, right: Sequence[int]) -> list[Slip]:
    """The options are Yes and No, to whether the point is a mistake."""
    if len(right) > 1:
        return []
    wrong, y = [1 - right[0]], learner.y[step.i]
    if not learner.is_binary:
        remark = "That is right if a tie can go to the true class, but here it is a mistake."
        return [Slip(wrong, remark)] if step.margin == 0 else []
    if step.margin == 0:
        other = AT_ZERO[("positive" if y > 0 else "negative") if step.mistake else "mistake"]
        remark = f"That is right if a score of zero {other}, but here it {AT_ZERO[learner.zero]}."
        return [Slip(wrong, remark)]
    unbiased = step.margin - y * float(step.line.b)
    if unbiased * step.margin < 0 and abs(unbiased) > learner.noise:
        return [Slip(wrong, "That is right with no bias term, but here the score has one.")]
    remark = "A score below zero predicts −1, so it is right for a label of −1."
    return [Slip(wrong, remark)] if y < 0 and not step.mistake else []


def of_update(wording: Wording, step: Updated) -> list[Slip]:
    rate, y = wording.settings.rate, wording.learner.y[step.i]
    old, new = wording.as_vector(step.before), wording.as_vector(step.line)
    change = new - old
    answers = {
        "That leaves out the learning rate $rate.": old + change / rate,
        "That leaves out the label: with y = −1, the point is subtracted.": old + y * change,
        "That moves the wrong way: the update adds ${rate}yx.": old - change,
        "That is right if the step is ${rate}(y − ŷ)x, but here it is ${rate}yx.": old + 2 * change,
    }
    if wording.settings.intercept:
        unmoved = np.append(step.line.w, step.before.b)
        answers["That is right if the bias never changes, but here $b gains ${rate}y."] = unmoved
    return [Slip(values.tolist(), wording.notation.text(why)) for why, values in answers.items()]
