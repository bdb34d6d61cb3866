"""What the page is: its texts, its settings and the data that it takes."""

from dataclasses import replace
from typing import Annotated, ClassVar

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.settings import Range, declare
from chalkstep.contract.page import Page
from chalkstep.preparing.problem import Plan
from chalkstep.settings.controls import Control
from chalkstep.settings.shared import QUERY, SCALE, TASK, TEST, declared
from chalkstep.settings.typed import Settings

from .exercise import new_exercise
from .view import KnnView

STRETCH = declare("stretch", Annotated[float, Range(0.1, 10, log=True)], 1.0)


class KnnPage(Page):
    name = "knn"
    unit = "learning"
    order = 5
    title = "k nearest neighbours"
    short_title = "kNN"
    teaches = "No training at all: find the nearest examples, and let them vote."
    example = "data=three&size=45&noise=0.45&query=0.3,-0.4"
    exercise = "data=three&size=7&noise=0.6&grid=1&k=3&query=0,0"
    declared = declared(knn.store, STRETCH, SCALE, TEST, TASK, QUERY)
    controls: ClassVar = {
        "k": Control("Neighbours k", main=True),
        "metric": Control("Distance", main=True),
        "p": Control(
            "Power p",
            main=True,
            shown=lambda s: s["metric"] == "minkowski",
        ),
        "stretch": Control(
            "Stretch the first input",
            "Multiplies it, as a change of its units would.",
            main=True,
        ),
        "weighting": Control("Votes", names={"equal": "One each", "distance": "Weighted by 1/d"}),
        "ties": Control(
            "Points tied for last place",
            "Some books count every point that is as near as the k-th.",
            names={"earlier": "The earlier row counts", "all": "They all count"},
            convention=True,
        ),
        "query": Control("Query point", "A value for each column.", of_data=True),
    }
    tasks = ("classification", "regression")
    needs_two_classes = False
    sees_past_the_plane = True
    view = KnnView
    exercise_after = staticmethod(new_exercise)

    def adjusted(self, plan: Plan, settings: Settings) -> Plan:
        return replace(plan, stretch=settings["stretch"])
