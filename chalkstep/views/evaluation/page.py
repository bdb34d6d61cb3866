"""The evaluation page."""

from chalkstep.contract import Page

from .exercise import new_exercise
from .intake import EvaluationIntake
from .old_links import OLD_LINKS
from .questions.choosing import inquiry_for
from .rules import KAPPA, NOTATION, PRECISION, RECALL
from .settings import EvaluationSettings

page = Page(
    title="Evaluation",
    teaches="Is the model any good? Count its mistakes on rows that it has never seen.",
    in_view=("question", "classifier", "threshold", "k", "C", "max_depth", "degree", "smoothing"),
    example="data=moons&size=100&noise=0.6",
    view=inquiry_for,
    settings=EvaluationSettings,
    takes=EvaluationIntake,
    unit="judging",
    order=6,
    idea_formulas={
        "precision": NOTATION.latex(PRECISION),
        "recall": NOTATION.latex(RECALL),
        "kappa": NOTATION.latex(KAPPA),
    },
    exercise="data=blobs&size=16&noise=1&grid=1&holdout=0.5&k=1",
    new_exercise=new_exercise,
    old_links=OLD_LINKS,
)
