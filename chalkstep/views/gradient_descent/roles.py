"""What a step says about each point, when the pointer is over it."""

import numpy as np

from chalkstep.algorithms.gradient_descent.descent import DescentStep, Measured, Updated
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.vocabulary.frame import Role
from chalkstep.vocabulary.text import num

from .setup import Setup
from .tables import fit_of

MOST_POINTS_TOLD = 500


def roles_at(setup: Setup, step: DescentStep) -> list[Role]:
    """Returns each point's prediction and loss, unless they would make the film much larger."""
    if isinstance(step, Measured | Updated):
        if setup.rows > HAND_SIZED or step.updates > HAND_SIZED:
            return []
    elif setup.rows > MOST_POINTS_TOLD:
        return []
    fit = fit_of(setup, step.model, np.arange(setup.rows))
    names, outputs = [setup.output_name] * setup.rows, fit.outputs[0]
    if setup.kind == "softmax":
        names = [f"p({setup.problem.tags[own]})" for own in setup.problem.y]
        outputs = fit.outputs[setup.problem.y, np.arange(setup.rows)]
    texts = [
        f"{name} = {num(output)}, loss {num(loss)}"
        for name, output, loss in zip(names, outputs, fit.losses, strict=True)
    ]
    return [Role(setup.problem.train, texts)]
