"""What the page is: its texts, its settings and the data that it takes."""

from dataclasses import replace
from typing import ClassVar, Literal

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.settings import declare
from chalkstep.algorithms.preparation.tokens import tokens_of
from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.settings.controls import OFF, Control
from chalkstep.settings.shared import QUERY, TEST, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Patch

from .data_kind import DataKind, features_of, kind_of
from .divisor import DIVISOR_CONTROL
from .exercise import new_exercise
from .view import NaiveBayesView
from .zero_one import ZERO_ONE, as_in_format_2

READING = declare("reading", DataKind | None, None)
SPLIT = declare("split", Literal["none", "ordered", "shuffled"], "none")
MESSAGE = declare("message", str, "")
OPENING_MESSAGES = {
    "china": "Chinese Chinese Chinese Tokyo Japan",
    "inbox": "Win a free cash prize tomorrow",
}


def _has_counts(settings: Settings) -> bool:
    return bool(settings["reading"] != "plane")


def _is_text(settings: Settings) -> bool:
    return bool(settings["reading"] == "text")


class NaiveBayesPage(Page):
    name = "naive_bayes"
    unit = "judging"
    order = 7
    title = "Naive Bayes"
    short_title = "Naive Bayes"
    teaches = "Take each clue as if it stood alone, multiply, and let Bayes' rule decide."
    example = "data=three&size=60&noise=0.45&query=0.6,0.2"
    exercise = "data=blobs&size=8&noise=0.8&grid=1&query=0,0"
    declared = declared(
        naive_bayes.train, tokens_of, MESSAGE, SPLIT, READING, ZERO_ONE, TEST, QUERY
    )
    controls: ClassVar = {
        "message": Control(
            "Message", "The text to classify.", main=True, shown=_is_text, of_data=True
        ),
        "smoothing": Control(
            "Smoothing k",
            "Laplace smoothing adds k to every count.",
            main=True,
            extent=Extent(0.01, 100),
            names=OFF,
            shown=lambda s: _has_counts(s) and s["split"] == "none",
        ),
        "split": Control(
            "Choose k by validation",
            "Trains on 80% of the rows, chooses k on 10%, and tests once on the last 10%.",
            main=True,
            names={
                "none": "No: train on every row",
                "ordered": "80/10/10, in file order",
                "shuffled": "80/10/10, shuffled",
            },
            shown=_has_counts,
            of_data=True,
        ),
        "clues": Control(
            "Clues besides words",
            "A word in capitals, a link and a number of five or more digits each add a token.",
            main=True,
            shown=_is_text,
        ),
        "query": Control(
            "Point to classify",
            "Its coordinates. You can also drag it.",
            main=True,
            shown=lambda s: not _has_counts(s),
            of_data=True,
        ),
        "divisor": replace(DIVISOR_CONTROL, shown=lambda s: not _is_text(s)),
        # A note offers the other way, where there is such a column.
        ZERO_ONE.name: Control(of_data=True),
        # The reading says it all.
        "columns": Control(of_data=True),
        "reading": Control(
            "Read the data as",
            "Only a single column of words can be read as messages.",
            names={
                "plane": "Points: the two axes",
                "table": "A table: every column",
                "text": "Messages",
            },
            of_data=True,
        ),
    }
    takes_words = tabulates = True
    text_case = MESSAGE.name
    invitations: ClassVar = {"free text": "Learn from its words on Naive Bayes"}
    view = NaiveBayesView
    exercise_after = staticmethod(new_exercise)

    def exercise_settings(self, data: Dataset, settings: Settings) -> Settings:
        return {**settings, "reading": "text"} if kind_of(data, settings) == "text" else settings

    def defaults(self, data: Dataset) -> Settings:
        return {"message": OPENING_MESSAGES.get(data.recipe.name, "")} if data.recipe else {}

    def from_format_2(self, data: Dataset, settings: Settings) -> Settings:
        return as_in_format_2(data)

    def features(self, data: Dataset) -> tuple[str, ...]:
        return features_of(data)

    def reads_as_messages(self, data: Dataset, settings: Settings) -> bool:
        return kind_of(data, settings) == "text"

    def scope(self, data: Dataset, settings: Settings) -> str | None:
        reading = kind_of(data, settings)
        return "table" if reading == "text" else reading

    def refitting(self, columns: str) -> Patch:
        return {"columns": columns, "reading": "auto"}
