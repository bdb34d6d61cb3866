"""The page's settings."""

from dataclasses import replace
from typing import Annotated

from chalkstep.algorithms.core.settings import Range, declare
from chalkstep.algorithms.gradient_descent import descent
from chalkstep.algorithms.gradient_descent.objective import Model, objective_for
from chalkstep.algorithms.preparation.polynomials import Degree
from chalkstep.settings.controls import OFF, SHARED_CONTROLS, Control
from chalkstep.settings.shared import NOTATION, POSITIVE, QUERY, SCALE, TASK, TEST, declared
from chalkstep.settings.sliders import Extent

DECLARED = declared(
    declare("model", Model | None, None),
    descent.train,
    objective_for,
    declare("degree", Degree, 1),
    declare("threshold", Annotated[float, Range(0.001, 0.999)], 0.5),
    declare("point", Annotated[int, Range(1, 100_000)], 1),
    SCALE,
    POSITIVE,
    TEST,
    TASK,
    QUERY,
    NOTATION,
)

USUAL_RATES = Extent(0.0001, 10)
CONTROLS = {
    "rate": Control(
        "Learning rate η",
        "Auto takes a stable rate from the curvature of the loss.",
        main=True,
        extent=USUAL_RATES,
        of_data=True,
    ),
    "scale": Control(
        "Scaling",
        "Standardising gives every feature, powers included, mean 0 and standard deviation 1.",
        main=True,
        of_data=True,
    ),
    "degree": Control("Polynomial degree", main=True),
    "model": Control(
        "Model",
        "Auto is linear for amounts, logistic for two classes and softmax for more.",
        of_data=True,
    ),
    "optimiser": Control("Optimiser", main=True),
    "beta": Control(
        "Momentum β",
        "The share of the past that momentum, or Adam's mean gradient, keeps at each update.",
        shown=lambda settings: settings["optimiser"] != "plain",
    ),
    "batch": Control(
        "Batch size",
        "How many points each gradient is measured on.",
        names={"auto": "All points", "1": "1 (stochastic)"},
        extent=Extent(1, 1000),
    ),
    "order": Control(
        "Order of points",
        "Exercises by hand usually take the table's rows in order.",
        names={"given": "As given", "shuffled": "Shuffled each epoch"},
        shown=lambda settings: settings["batch"] is not None,
    ),
    "epochs": Control(
        "Most epochs",
        "An epoch uses every point once. Auto is brief where the run cannot converge.",
        extent=Extent(1, 10_000),
    ),
    "loss": Control("Loss", shown=lambda settings: settings["model"] == "linear"),
    "penalty": Control(
        "Penalty", names={"l2": "L2, on the weights' squares", "l1": "L1, on their sizes"}
    ),
    "strength": Control(
        "Penalty strength λ",
        extent=Extent(0.0001, 100),
        names=OFF,
        shown=lambda settings: settings["penalty"] != "none",
    ),
    "threshold": Control(
        "Threshold",
        "A point is called positive when its probability is above this.",
        shown=lambda settings: settings["model"] == "logistic",
    ),
    "positive": replace(
        SHARED_CONTROLS["positive"],
        label="Class y = 1",
        shown=lambda settings: settings["model"] == "logistic",
    ),
    "point": Control(
        "Point to work out",
        "The row whose scores, probabilities and cross-entropy are shown with each gradient.",
        extent=Extent(1, 100),
        shown=lambda settings: settings["model"] == "softmax",
        of_data=True,
    ),
    "start": Control(
        "Starting weights",
        "Any bias, then the weights; any left out are 0. You can also drag on the contours.",
        of_data=True,
        shaped_by=("degree", "model", "intercept", "task"),
    ),
    "reduction": replace(
        SHARED_CONTROLS["reduction"],
        help="A sum is n times the mean. Only a squared loss is halved, to cancel its slope's 2.",
    ),
    "task": Control(of_data=True),
}
