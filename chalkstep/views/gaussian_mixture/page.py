"""The page of Gaussian mixtures."""

from collections.abc import Sequence
from typing import ClassVar

from chalkstep.contract import OldLinks, Page, Unsupervised
from chalkstep.contract.view import AnyView
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings import Settings

from .exercise import new_exercise
from .given.view import GivenView
from .old_links import without_unfit_lists
from .rules import IDEA_FORMULAS
from .settings import MixtureSettings
from .view import MixtureView


class MixtureIntake(Unsupervised[MixtureSettings]):
    equal_axes = False
    # Each component has a shape of its own, so one wide column must not flatten the picture.
    equal_components = False
    for_images: ClassVar = {"k": 10, "covariance": "spherical", "tolerance": 1e-4}

    def reads_data(self) -> bool:
        return not self.settings.is_given

    def misfits(self) -> Sequence[str]:
        """A mixture is given only until a table comes."""
        return ["start"] if self.settings.is_given else []

    def implied(self, given: Settings) -> Settings:
        is_asked = all(given.get(name) for name in ("means", "variances", "query"))
        return {"start": "given"} if is_asked and not len(self.data) else {}


def _in_view(settings: MixtureSettings) -> Sequence[str]:
    return ("query", "means", "variances", "weights") if settings.is_given else ("k", "covariance")


def _view(problem: Problem, settings: MixtureSettings, plane: Plane | None) -> AnyView:
    return (GivenView if settings.is_given else MixtureView)(problem, settings, plane)


def _from_format_2(data: Dataset, settings: MixtureSettings) -> Settings:
    return without_unfit_lists(page, data, settings)


page = Page(
    title="Gaussian mixtures",
    short_title="Mixtures",
    teaches="Soft clusters: bell curves share out the points, and are refitted to their shares.",
    in_view=_in_view,
    example="data=stretched&size=120&noise=0.2&seed=5",
    view=_view,
    settings=MixtureSettings,
    takes=MixtureIntake,
    order=11,
    idea_formulas=IDEA_FORMULAS,
    exercise="data=blobs&size=6&noise=0.9&grid=1&k=2&rounds=1",
    new_exercise=new_exercise,
    old_links=OldLinks(from_format_2=_from_format_2),
)
