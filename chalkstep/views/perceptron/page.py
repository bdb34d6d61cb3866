"""The perceptron's page."""

from chalkstep.contract import OldLinks, Page

from .exercise import new_exercise
from .rules import BIAS_UPDATE, SCORE, UPDATE, notation_for
from .settings import PerceptronSettings
from .view import PerceptronView

USUAL = notation_for(PerceptronSettings(), is_binary=True)


def _second_update(view: PerceptronView) -> int:
    return view.first_updates[-1] if view.first_updates else 0


page = Page(
    title="Perceptron",
    teaches="Learning from mistakes: each wrong point turns the line, until none is wrong.",
    example="data=blobs&size=30&noise=0.5&seed=5",
    view=PerceptronView,
    settings=PerceptronSettings,
    unit="learning",
    order=3,
    idea_formulas={
        "score": USUAL.latex(SCORE),
        "update": USUAL.latex(UPDATE),
        "bias_update": USUAL.latex(BIAS_UPDATE),
    },
    exercise="data=blobs&size=4&noise=0.5&grid=1&epochs=3",
    new_exercise=new_exercise,
    old_links=OldLinks(format_1_step=_second_update),
)
