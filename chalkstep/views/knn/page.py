"""kNN's page."""

from collections.abc import Sequence
from dataclasses import replace

from chalkstep.contract import Intake, Page
from chalkstep.models.knn.metrics import UNSCALED_METRICS, can_measure, matrix_columns
from chalkstep.preparing.problem import Plan

from .exercise import new_exercise
from .matrix import row_asked
from .rules import METRICS
from .settings import KnnSettings
from .view import KnnView


class KnnIntake(Intake[KnnSettings]):
    tasks = ("classification", "regression")
    needs_two_classes = False
    sees_past_the_plane = True
    picture = "model"

    def keeps_words(self) -> bool:
        return self.settings.metric == "hamming"

    def misfits(self) -> Sequence[str]:
        return [] if can_measure(self.data, self.settings.metric) else ["metric"]

    def features(self) -> tuple[str, ...]:
        return matrix_columns(self.data) if self.settings.metric == "given" else self.data.features

    def scope(self) -> str | None:
        return "table" if self.settings.metric in UNSCALED_METRICS else super().scope()

    def adjusted(self, plan: Plan) -> Plan:
        if self.settings.metric not in UNSCALED_METRICS:
            to_unit_range = self.settings.scale == "min_max"
            return replace(plan, stretch=self.settings.stretch, to_unit_range=to_unit_range)
        asked = row_asked(self.data, self.settings) if self.settings.metric == "given" else None
        return replace(plan, standardise=False, held_row=asked)


page = Page(
    title="k nearest neighbours",
    short_title="kNN",
    teaches="No training at all: find the nearest examples, and let them vote.",
    in_view=("k", "metric"),
    example="data=three&size=45&noise=0.45&query=0.3,-0.4",
    view=KnnView,
    settings=KnnSettings,
    takes=KnnIntake,
    unit="learning",
    order=5,
    idea_formulas={"minkowski": METRICS["minkowski"].stated()},
    exercise="data=three&size=7&noise=0.6&grid=1&k=3&query=0,0",
    new_exercise=new_exercise,
)
