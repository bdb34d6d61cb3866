"""The panels beside the stage."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.pca import Components
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.marks import Caption, Described, Group, Scatter
from chalkstep.vocabulary.panels import Chart
from chalkstep.vocabulary.text import fixed, listed, num, percent

from .picture import pair_of
from .working import MOST_SHOWN

# With more points than this, the scores are drawn smaller.
CROWDED = 400


class PcaPanels:
    """Gives each panel in turn. The `key` says what the points' colours mean, if anything."""

    def __init__(self, problem: Problem, model: Components, colours: Array, key: str) -> None:
        self.problem, self.model, self.colours, self.key = problem, model, colours, key
        self.width = len(problem.names)

    def __iter__(self) -> Iterator[panels.Panel]:
        if self.width == 2:
            yield self._angle_chart()
        if self.width >= 2:
            window = [panels.padded(column, 0.12) for column in self._two_scores.T]
            # A very flat window would leave no room for the axes, so its height has a minimum.
            least = max(0.0, np.ptp(window[0]) / 3.2 - np.ptp(window[1])) / 2
            window[1] = window[1][0] - least, window[1][1] + least
            size = 5 if len(self.colours) <= CROWDED else 3
            reaches = [f"from {num(pc.min())} to {num(pc.max())}" for pc in self._two_scores.T]
            words = Described(f"PC1 runs {reaches[0]}, and PC2 {reaches[1]}.")
            points = Group(
                [Scatter(self._two_scores, self.colours, size=size), words], spoiler=True
            )
            yield panels.Board(
                "scores",
                "Scores",
                window,
                [points, Caption(self.key)] if self.key else [points],
                equal=self.width == 2,
                axes=["PC1", "PC2"],
                describes="Each point is drawn at its scores on the first two components.",
            )
        weights = loadings(self.problem.names, self.model)
        # Where there is a chart of angles, two tables share a tab so that every tab stays in view.
        if self.width <= 2:
            yield panels.Sheet("shares", "Shares", [self._shares_table(), *weights])
        else:
            yield panels.Sheet("shares", "Shares", [self._shares_table(), *self._contrast()])
            yield panels.Sheet("loadings", "Loadings", weights)

    @cached_property
    def _two_scores(self) -> Array:
        return self.model.project(self.problem.X, 2)

    def _angle_chart(self) -> Chart:
        angles = np.arange(0, 181, 2)
        rays = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
        variances = np.array([self.model.variance_along(u) for u in rays])
        layout = {
            "xaxis": panels.axis("the axis's angle, in degrees", (-4, 184)) | {"dtick": 45},
            "yaxis": panels.axis("variance", panels.padded(variances, 0.1, floor=0)),
        }
        return Chart("turning", "Angle", [panels.line(angles, variances)], layout)

    def _shares_table(self) -> Table:
        shares, so_far = self.model.shares, self.model.shares.cumsum()
        rows = [
            [f"PC{j + 1}", num(variance), percent(so_far[j]), percent(shares[j])]
            for j, variance in enumerate(self.model.variances)
        ]
        return Table(
            ["component", "λ", "running total", "explained variance"],
            rows,
            list(range(self.model.kept)),
            shares.tolist(),
        )

    def _contrast(self) -> list[Block]:
        """Compares the variance that two components keep with what two columns would keep."""
        names, spreads = self.problem.names, self.model.covariance.diagonal()
        widest = np.sort(
            np.argsort(-(spreads / spreads.sum()).round(9), kind="stable")[:2]
        ).tolist()
        choices = {"PC1 and PC2": float(self.model.shares[:2].sum())}
        drawn = sorted(pair_of(self.problem))
        pairs = {"drawn": drawn} if widest == drawn else {"drawn": drawn, "most variance": widest}
        for kind, pair in pairs.items():
            choices[f"{listed([names[j] for j in pair])} ({kind})"] = (
                spreads[pair].sum() / spreads.sum()
            )
        rows = [[name, percent(share)] for name, share in choices.items()]
        return [
            Table(["keeping", "variance kept"], rows, [0], list(choices.values())),
            Note(
                "Two components keep at least as much as any two columns, as each mixes them all."
            ),
        ]


def loadings(names: Sequence[str], model: Components) -> list[Block]:
    """Returns the loadings of the first few components, on as many columns as are named."""
    directions = model.directions[:MOST_SHOWN]
    head = ["column", *(f"PC{j + 1}" for j in range(len(directions)))]
    rows = [[name, *map(fixed, directions[:, k])] for k, name in enumerate(names)]
    return [
        Table(head, rows),
        Note("These are the loadings: each component's weights on the columns."),
    ]
