"""What the page is: its texts, its settings and the data that it takes."""

from typing import ClassVar

from chalkstep.algorithms.core.settings import Numbers, declare
from chalkstep.algorithms.svm import kernels, multiclass
from chalkstep.contract.page import Page
from chalkstep.settings.controls import Control
from chalkstep.settings.shared import POSITIVE, QUERY, SCALE, TASK, TEST, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings

from . import own_line
from .exercise import new_exercise
from .view import SvmView


class SvmPage(Page):
    name = "svm"
    unit = "learning"
    order = 4
    title = "Support vector machine"
    short_title = "SVM"
    teaches = "The widest margin between two classes, held up by a few points, and bent by kernels."
    example = "data=blobs&size=40&noise=0.45&kernel=linear&seed=2"
    exercise = "data=blobs&size=5&noise=0.3&grid=1&kernel=linear"
    why_no_script = (
        "scikit-learn might predict differently: it rounds more coarsely, which tells with large "
        "numbers, a large C or a near tie. Try standardising, or a smaller C."
    )
    declared = declared(
        kernels.choose,
        multiclass.arrange,
        multiclass.most_pairs_for,
        declare(own_line.SETTING, Numbers, ()),
        *(POSITIVE, SCALE, TEST, TASK, QUERY),
    )
    controls: ClassVar = {
        "kernel": Control(
            "Kernel",
            "Linear is x·z; quadratic, (1 + x·z)²; polynomial, (γ x·z + c)ᵈ; RBF, exp(−γ‖x − z‖²).",
            main=True,
            names={"poly": "Polynomial", "rbf": "RBF"},
        ),
        "margin": Control(
            "Margin",
            "A hard margin lets no point in. A soft one lets points in, at a cost.",
            main=True,
        ),
        "C": Control(
            "Cost C",
            "What each unit of slack costs. A small C buys a wide margin.",
            main=True,
            extent=Extent(0.001, 10_000),
            shown=lambda s: s["margin"] == "soft",
        ),
        "gamma": Control(
            "Gamma γ",
            "A large γ makes each point's influence local. Auto is 1/(inputs × variance).",
            main=True,
            extent=Extent(0.001, 100),
            shown=lambda s: s["kernel"] in ("poly", "rbf"),
        ),
        "degree": Control("Degree d", shown=lambda s: s["kernel"] == "poly"),
        "coef0": Control("Constant c", extent=Extent(0, 10), shown=lambda s: s["kernel"] == "poly"),
        "multiclass": Control(
            "More than two classes",
            "An SVM for each pair of classes, and a vote; or one for each class, and a score.",
            names={"one_vs_one": "One-vs-one", "one_vs_all": "One-vs-all"},
        ),
        "handover": Control(
            "If SMO is slow",
            "The last step solves for the optimum exactly, so the answer is the same either way.",
            names={"early": "Finish early", "late": "Let it go on"},
            of_data=True,
        ),
        own_line.SETTING: Control(of_data=True, refits=False),
        "task": Control(),
    }
    view = SvmView
    exercise_after = staticmethod(new_exercise)

    def from_format_1(self, settings: Settings) -> Settings:
        return {"handover": "late"}
