"""What the user should know about a whole run."""

from collections.abc import Iterator

from chalkstep.algorithms.neural_network.backpropagation import EpochStep
from chalkstep.inputs.dataset import excerpt
from chalkstep.models.descent.sensitivity import CHAOTIC
from chalkstep.models.descent.verdict import Finding
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.prose import FromPoint, say
from chalkstep.vocabulary.text import count, num

from .setup import Setup
from .verdict import NetworkVerdict


def notes(verdict: NetworkVerdict) -> Iterator[Block]:
    setup, last = verdict.setup, verdict.last
    settings, training = setup.settings, setup.training
    if verdict.is_chaotic:
        yield Note(CHAOTIC)
    if verdict.finding in (Finding.DIVERGED, Finding.WORSE):
        yield Note(verdict.reason())
    elif dead := _dead_units(setup, last):
        yield Note(f"Dead ReLU units, at zero for every point, get no gradient: {dead} at the end.")
    if verdict.finding is Finding.OVERFITTING:
        yield Note(
            "Points that choose when to stop are no longer a fair test: that needs new ones."
        )
    if setup.learner.scales_target:
        yield Note(
            f"The network learns the standardised target, "
            f"(y − {num(setup.learner.y_shift)}) / {num(setup.learner.y_scale)}."
        )
    if setup.further:
        first = excerpt(setup.problem.plan.target or "")
        yield Note(
            f"The loss adds up {setup.network.widths[-1]} targets, as they are. Any curve, test "
            f"MSE or list of predictions is for the first, {first}."
        )
    yield from _set_aside(setup)
    if training.penalty == "l1":
        weights = last.model[training.strengths > 0]
        yield Note(
            f"L1 leaves {(weights == 0).sum():,} of {count(len(weights), 'weight')} at zero."
        )
    if settings.point not in (1, setup.point):
        row = say(FromPoint(f"Row {settings.point:,}", settings.point))
        yield Note(row + f" is not a training point; {setup.point} stands in.")
    if settings.inspect > last.epoch:
        yield Note(f"Epoch {settings.inspect:,}, chosen for working out, is past the run's end.")
    if len(settings.start) not in (0, size := len(setup.network.learnt)):
        given = count(len(settings.start), "starting weight")
        fate = "the rest are random" if len(settings.start) < size else "no more"
        yield Note(f"{given} given; this network takes {size:,}, and {fate}.")


def _set_aside(setup: Setup) -> Iterator[Note]:
    """Yields a note on each choice of output or loss that does not suit this problem."""
    loss, output, scoring = setup.settings.loss, setup.settings.output, setup.scoring
    if output == "linear" and setup.problem.classes:
        yield Note(f"A linear output is for amounts, so these classes have {scoring.output}.")
    elif output == "sigmoid" and scoring.output == "softmax":
        yield Note("With several classes, cross-entropy takes softmax outputs.")
    elif output == "sigmoid" and scoring.output == "linear":
        yield Note("A sigmoid cannot reach targets outside 0 to 1, so the output is linear.")
    if loss == "cross_entropy" and scoring.is_squared:
        yield Note("Cross-entropy needs outputs and targets from 0 to 1, so the loss is squared.")


def _dead_units(setup: Setup, step: EpochStep) -> int:
    if setup.network.activation.name != "relu":
        return 0
    hidden = setup.learner.outputs(step.model, setup.problem.X)[1:-1]
    return sum(int((~layer.any(axis=1)).sum()) for layer in hidden)
