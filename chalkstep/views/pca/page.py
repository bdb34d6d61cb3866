"""The page of principal components."""

from chalkstep.algorithms.pca import Tried
from chalkstep.contract import OldLinks, Page

from .exercise import new_exercise
from .rules import IDEA_FORMULAS
from .settings import PcaIntake, PcaSettings
from .view import PcaView


def _own_axis_or_last(view: PcaView) -> int:
    tried = next(kept.number for kept in view.trace.kept if isinstance(kept.step, Tried))
    return tried if view.settings.axis else view.trace.count - 1


page = Page(
    title="Principal components",
    short_title="PCA",
    teaches="Turn the axes to where the data spreads most, and keep only the first few.",
    in_view=("components", "scale"),
    example="data=blobs&size=50&noise=0.25&axis=4,-1",
    view=PcaView,
    settings=PcaSettings,
    takes=PcaIntake,
    order=12,
    idea_formulas=IDEA_FORMULAS,
    exercise="data=blobs&size=4&noise=0.5&grid=1",
    new_exercise=new_exercise,
    old_links=OldLinks(format_1_step=_own_axis_or_last),
)
