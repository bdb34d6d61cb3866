"""The page's settings."""

from dataclasses import replace
from typing import Annotated

from chalkstep.algorithms.core.settings import Range, declare
from chalkstep.algorithms.neural_network import backpropagation
from chalkstep.algorithms.neural_network.layers import training_for
from chalkstep.algorithms.preparation.features import Extra
from chalkstep.settings.controls import OFF, SHARED_CONTROLS, Control
from chalkstep.settings.counts import Counts
from chalkstep.settings.shared import NOTATION, POSITIVE, QUERY, SCALE, TASK, TEST, declared
from chalkstep.settings.sliders import Extent

from ..gradient_descent.controls import CONTROLS as DESCENT

DECLARED = declared(
    training_for,
    backpropagation.train,
    declare("extra", Extra, "none"),
    declare("point", Annotated[int, Range(1, 100_000)], 1),
    declare("unit", Annotated[int, Range(1, 8)], 1),
    declare("more_targets", str, ""),
    SCALE,
    POSITIVE,
    TEST,
    TASK,
    QUERY,
    NOTATION,
)

CONTROLS = {
    "hidden": Control(
        "Hidden layers",
        "Up to three layers, of up to eight units each.",
        main=True,
        counts=Counts("layer", "unit", most=3, low=1, high=8, new=4, empty="none"),
    ),
    "activation": Control("Activation", main=True, names={"relu": "ReLU", "tanh": "tanh"}),
    "rate": Control(
        "Learning rate η",
        main=True,
        extent=Extent(0.0001, 10),
    ),
    "epochs": Control(
        "Epochs",
        "An epoch uses every point once.",
        extent=Extent(1, 5000),
    ),
    "extra": Control(
        "Extra features",
        "Made from the inputs, after any scaling.",
        names={"product": "x₁x₂", "squares": "x₁² and x₂²", "quadratic": "x₁x₂, x₁² and x₂²"},
    ),
    "optimiser": replace(DESCENT["optimiser"], main=False),
    **{name: DESCENT[name] for name in ("beta", "batch", "order", "penalty")},
    "strength": Control(
        "Penalty strength λ",
        extent=Extent(1e-05, 1),
        names=OFF,
        shown=lambda settings: settings["penalty"] != "none",
    ),
    "scale": Control(
        "Scaling",
        "Standardising gives each input, and a regression's target, mean 0 and spread 1.",
        of_data=True,
    ),
    "positive": replace(SHARED_CONTROLS["positive"], label="Class y = 1"),
    "point": Control(
        "Point to work out",
        "The row whose forward pass and backpropagation are shown.",
        extent=Extent(1, 100),
        of_data=True,
    ),
    "inspect": Control(
        "Work it out after epoch", names={"0": "Before training"}, extent=Extent(0, 100)
    ),
    "loss": Control(
        "Loss",
        "Auto takes cross-entropy for classes, and the squared error for amounts.",
        names={"cross_entropy": "Cross-entropy", "squared": "Squared error"},
        convention=True,
    ),
    "output": Control(
        "Output units",
        "Auto takes a sigmoid for two classes, softmax for more, and a linear unit for amounts.",
        convention=True,
    ),
    "more_targets": Control(
        "Further targets",
        "Columns of amounts, with commas between. Each gets an output of its own.",
        of_data=True,
    ),
    "unit": Control(),
    "start": Control(
        "Starting weights",
        "Layer by layer and unit by unit: any bias, then a weight for each input. "
        "Any left out are random.",
        of_data=True,
        shaped_by=("hidden", "extra", "more_targets", "intercept", "task"),
    ),
}

TWO_UNITS = "hidden=2&optimiser=plain&start=0.1,0.5,-0.3,0.2,-0.4,0.6,0.1,0.8,-0.5"
EXERCISE = f"data=blobs&size=4&noise=0.3&grid=1&activation=relu&rate=0.1&epochs=2&{TWO_UNITS}"
