"""Likely wrong answers to the perceptron's questions."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.perceptron import Checked, Updated
from chalkstep.vocabulary.questions import Slip

from .setup import Setup

AT_ZERO = {"mistake": "is always a mistake", "positive": "predicts +1", "negative": "predicts −1"}


def of_check(setup: Setup, step: Checked, right: Sequence[int]) -> list[Slip]:
    """The options are Yes and No, to whether the point is a mistake."""
    if len(right) > 1:
        return []
    wrong, y = [1 - right[0]], setup.y[step.i]
    if not setup.binary:
        remark = "That is right if a tie can go to the true class, but here it is a mistake."
        return [Slip(wrong, remark)] * (step.margin == 0)
    if step.margin == 0:
        other = AT_ZERO[("positive" if y > 0 else "negative") if step.mistake else "mistake"]
        remark = f"That is right if a score of zero {other}, but here it {AT_ZERO[setup.zero]}."
        return [Slip(wrong, remark)]
    unbiased = step.margin - y * float(step.line.b)
    if unbiased * step.margin < 0 and abs(unbiased) > setup.noise:
        return [Slip(wrong, "That is right with no bias term, but here the score has one.")]
    remark = "A score below zero predicts −1, so it is right for a label of −1."
    return [Slip(wrong, remark)] * bool(y < 0 and not step.mistake)


def of_update(setup: Setup, step: Updated) -> list[Slip]:
    rate, y, say = setup.settings["rate"], setup.y[step.i], setup.spelling
    old, new = setup.weights(step.before), setup.weights(step.line)
    change = new - old
    answers = {
        "That leaves out the learning rate η.": old + change / rate,
        "That leaves out the label: with y = −1, the point is subtracted.": old + y * change,
        "That moves the wrong way: the update adds ηyx.": old - change,
        "That is right if the step is η(y − ŷ)x, but here it is ηyx.": old + 2 * change,
    }
    if setup.intercept:
        unmoved = np.append(step.line.w, step.before.b)
        answers["That is right if the bias never changes, but here b gains ηy."] = unmoved
    least = 1e-9 * abs(change).max()
    return [
        Slip(values.tolist(), say(remark))
        for remark, values in answers.items()
        if abs(values - new).max() > least
    ]
