"""The page of naive Bayes."""

from chalkstep.contract import OldLinks, Page
from chalkstep.models.bayes.zero_one import as_in_format_2

from .exercise import new_exercise
from .reading import NaiveBayesIntake
from .rules import NOTATION, PRODUCT, SMOOTHED_SHARE
from .settings import NaiveBayesSettings
from .view import NaiveBayesView

page = Page(
    title="Naive Bayes",
    teaches="Take each clue as if it stood alone, multiply, and let Bayes' rule decide.",
    in_view=("message", "smoothing", "query"),
    example="data=three&size=60&noise=0.45&query=0.6,0.2",
    view=NaiveBayesView,
    settings=NaiveBayesSettings,
    takes=NaiveBayesIntake,
    unit="judging",
    order=7,
    idea_formulas={
        "product": NOTATION.latex(PRODUCT.right),
        "smoothed_share": NOTATION.latex(SMOOTHED_SHARE.right),
    },
    exercise="data=blobs&size=8&noise=0.8&grid=1&query=0,0",
    new_exercise=new_exercise,
    old_links=OldLinks(from_format_2=lambda data, settings: as_in_format_2(data)),
)
