"""What the page is: its texts, its settings and the data that it takes."""

from typing import ClassVar

from chalkstep.algorithms import perceptron
from chalkstep.algorithms.core.settings import declare
from chalkstep.algorithms.preparation.features import Extra
from chalkstep.contract.page import Page
from chalkstep.settings.controls import SHARED_CONTROLS, Control
from chalkstep.settings.shared import NOTATION, POSITIVE, QUERY, SCALE, TASK, TEST, declared
from chalkstep.settings.sliders import Extent

from .exercise import new_exercise
from .view import PerceptronView


class PerceptronPage(Page):
    name = "perceptron"
    unit = "learning"
    order = 3
    title = short_title = "Perceptron"
    teaches = "Learning from mistakes: each wrong point turns the line, until none is wrong."
    example = "data=blobs&size=30&noise=0.5&seed=5"
    exercise = "data=blobs&size=4&noise=0.5&grid=1&epochs=3"
    declared = declared(
        perceptron.train,
        declare("extra", Extra, "none"),
        SCALE,
        POSITIVE,
        TEST,
        TASK,
        QUERY,
        NOTATION,
    )
    controls: ClassVar = {
        "rate": Control("Learning rate η", main=True, extent=Extent(0.01, 10)),
        "extra": Control(
            "Extra features",
            "A line in more features is a curve in the plane.",
            main=True,
            names={"product": "x₁x₂", "squares": "x₁² and x₂²", "quadratic": "x₁x₂, x₁² and x₂²"},
        ),
        "variant": Control(
            "Variant",
            "Pocket answers with the best weights so far; averaged, with the mean of them all.",
            main=True,
        ),
        "epochs": Control("Most passes", extent=Extent(1, 1000)),
        "order": Control(
            "Order of points", names={"given": "As given", "shuffled": "Shuffled each pass"}
        ),
        "start": Control(
            "Starting weights",
            "The weights, and then any bias.",
            of_data=True,
            shaped_by=("extra", "intercept"),
        ),
        "zero": Control(
            "A score of zero",
            "Books that predict a class there compare that prediction with the label.",
            names={"mistake": "Is a mistake", "positive": "Predicts +1", "negative": "Predicts −1"},
            # Only two classes have a positive one.
            shown=SHARED_CONTROLS["positive"].shown,
            convention=True,
        ),
        "task": Control(),
    }
    view = PerceptronView
    exercise_after = staticmethod(new_exercise)
