"""What the inquiries' papers share: the model, and which rows play which part."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar, cast

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.paper.paper import MOST_ROWS_LISTED, Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Note, Table
from chalkstep.vocabulary.text import count, listed, num

from ..classifiers import CLASSIFIERS, NETWORK_EPOCHS
from ..inquiry import Inquiry

V = TypeVar("V", bound=Inquiry)
MOST_BY_HAND, MOST_NAMED = 20, 12
TOO_LONG = f"More than {MOST_BY_HAND} rows take too long by hand."
NEEDS_A_COMPUTER = (
    "That needs a computer. By hand, judge a column of scores or labels, or validate kNN on "
    "classes."
)
# What a title with its settings leaves unsaid.
MODELS = {
    "knn": "It goes by the k nearest training rows, in Euclidean distance; of rows that are "
    "equally near, the earlier comes first.",
    "decision_tree": "It takes the best split at each node, down to that depth at most.",
    "gradient_descent": "It is a polynomial model with an L2 penalty λ, fitted by descent with "
    "momentum.",
    "perceptron": "It takes the rows in a shuffled order, and keeps the best weights so far.",
    "svm": "With more than two classes, a machine for each pair of them votes.",
    "naive_bayes": "Counts of words are smoothed, and a column of numbers has a normal curve for "
    "each class.",
    "ensemble": "Its trees are grown as on the Ensembles page, with the same seed.",
    "neural_network": "It has two hidden layers of tanh units, trained by Adam for up to "
    f"{NETWORK_EPOCHS} epochs.",
}


class InquiryPaper(Paper, Generic[V]):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.inquiry = cast(V, run.view)

    def parts(self) -> Mapping[str, Array]:
        """The rows of each part that the table is split into, by the part's name."""
        return {}

    def model(self, name: str = "", lead: str = "The model") -> Note:
        name = name or self.settings["classifier"]
        classifier = CLASSIFIERS[name]
        title = classifier.title if self.inquiry.tunes else classifier.named(self.settings)
        said = [f"{lead} is {title}.", MODELS[name]]
        if name == "knn":
            vote = "Each neighbour has one vote. Of classes that tie, the nearest wins."
            said.append(vote if self.problem.classes else "It predicts their mean.")
        if classifier.standardises(self.settings) and not self.inquiry.reads_messages:
            said.append("Its inputs are standardised on its own training rows (dividing by n).")
        return Note(" ".join(said))

    def split(self) -> Iterator[Note]:
        parts = self.parts()
        if len(parts) > 1:
            sizes = listed([count(len(rows), f"{name} row") for name, rows in parts.items()])
            yield Note(f"There are {sizes}, {self.dealt(at_random=True)}.")

    def dealt(self, at_random: bool) -> str:
        """How the rows came to be in their parts."""
        if len(self.problem.rows) <= MOST_ROWS_LISTED:
            return "as the table shows"
        order = f"at random (seed {self.settings['seed']})" if at_random else "in their order"
        return f"taken {order}{', class by class' * bool(self.problem.classes)}"

    def error(self) -> str:
        if self.problem.classes:
            return "The error is the share of rows that are predicted wrongly."
        return "The MSE is the mean of (y − ŷ)²."

    def data_table(self) -> Table:
        table, parts = super().data_table(), self.parts()
        if len(parts) < 2:
            return table
        names = {row: name for name, rows in parts.items() for row in rows.tolist()}
        rows = [[*cells, names[row]] for row, cells in enumerate(table.rows)]
        return Table([*table.head, "part"], rows)

    def point(self, row: int) -> str:
        return str(self.problem.number(row))

    def points(self, rows: Array) -> str:
        """Their numbers, or else how many they are."""
        if 0 < len(rows) <= MOST_NAMED:
            return ", ".join(map(self.point, np.sort(rows)))
        return count(len(rows), "row") if len(rows) else "none"

    def said(self, answer: float) -> str:
        return self.problem.tags[int(answer)] if self.problem.classes else num(answer)

    def figures(self) -> Sequence[str]:
        return ["curve"]

    def posed_figure(self) -> str | None:
        return None

    def flaw(self) -> str | None:
        return NEEDS_A_COMPUTER

    def effort(self) -> int:
        return len(self.problem.rows)
