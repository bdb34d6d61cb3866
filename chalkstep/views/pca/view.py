"""One run of PCA."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import pca
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.numerics.rounding import mean_of
from chalkstep.algorithms.pca import Components, Projected, Rebuilt
from chalkstep.contract import Explains, Explanation, Facts, Moment, Profiles
from chalkstep.inputs.dataset import Column, Dataset, excerpt
from chalkstep.models.pca import Pca
from chalkstep.preparing.labels import true_labels
from chalkstep.preparing.limits import check_copyable, check_measurable
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings import Extent
from chalkstep.settings.entries import Entry, EntryList, stops_among
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import NEUTRAL, Dot
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.text import count, vec

from .facts import facts_of, share_of
from .panels import PcaPanels
from .picture import AxesPicture, pair_of
from .profiles import profiles_of
from .rules import TIPS
from .settings import PcaSettings
from .steps import PcaSteps
from .working import MOST_SHOWN

ROWS_AT_ONCE = 2000
MOST_POINTS_TOLD = 500
# The table and its scores together hold at most this many numbers.
MOST_HELD = 12_000_000


class PcaView(Explains[PcaSettings, Step[Any]]):
    notation = Notation(tips=TIPS)

    def __init__(self, problem: Problem, settings: PcaSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        check_copyable(*problem.X.shape)
        check_measurable(problem.X)
        self.X, self.width = problem.X, len(problem.names)
        if len(settings.axis) not in (0, 2):
            raise Refusal(
                "Your axis needs a point with two coordinates.", Offer("Reset it", {"axis": ""})
            )
        learner = Pca(problem.examples, settings, self._own_direction())
        self.learner, self.kept = learner, learner.kept
        if self.kept > (most := MOST_HELD // len(self.X) - self.width):
            raise Refusal(f"With a table of this size, at most {most} components can be kept.")
        self.labels = true_labels(problem) if settings.reveal else None
        self.colours = self.labels.colours if self.labels else np.full(len(self.X), NEUTRAL)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        return [pca.analyse, pca.covariance, pca.project, pca.rebuild]

    def _own_direction(self) -> Array:
        """Returns the unit vector from the mean towards the handle, within the two columns that
        are drawn. Until the handle is moved, it lies along the first of them."""
        u, pair = np.zeros(self.width), pair_of(self.problem)
        if self.settings.axis and self.width > 1:
            shift, scale = self.problem.shift[pair], self.problem.scale[pair]
            u[pair] = (self.settings.axis - shift) / scale - mean_of(self.X)[pair]
        length = np.linalg.norm(u)
        return np.asarray(u / length if length else np.eye(self.width)[pair[0]])

    @property
    def model(self) -> Components:
        model: Components = self.last.model
        return model

    def resolved(self) -> Mapping[str, Any]:
        return {"components": self.kept}

    def extents(self) -> Mapping[str, Extent]:
        return {"components": Extent(1, self.width)}

    def entry_lists(self) -> Iterator[EntryList]:
        if self.width < 2:
            return
        pair = pair_of(self.problem)
        columns = self.problem.points[:, pair]
        # At first the axis runs from the mean along the first of the two.
        point = self.settings.axis or (columns[:, 0].max(), mean_of(columns)[1])
        entries = [
            Entry(self.problem.names[j], float(x), stops_among(column))
            for j, x, column in zip(pair, point, columns.T, strict=True)
        ]
        yield EntryList("axis", entries)

    def outcome(self) -> str:
        share = share_of(self.model, slice(self.kept))
        return (
            f"Keeping {self.kept} of {count(self.width, 'component')} keeps {share} of the "
            "variance."
        )

    def notes(self) -> Iterator[Block]:
        if (self.settings.components or 0) > self.width:
            yield Note(f"There are only as many components as columns: {self.width}.")
        if self.labels and self.plane and not self.problem.classes:
            yield Note(f"True labels: {self.labels.key}.")
        yield from scaling_offers(self.problem)
        if self.plane and self.width > 2:
            yield Offer("Use these two components as the dataset", keep="derived")
            if (target := self.problem.data.target) in self.problem.columns:
                name = excerpt(target or "", 16)
                yield Note(f"The components mix in {name}, so that dataset has no target.")
                if self.width > 3:
                    yield Offer(f"Leave {name} out, to predict it from them", {"aside": "target"})

    @cached_property
    def picture(self) -> AxesPicture:
        return AxesPicture(self.problem, self.plane, self.model, self.colours)

    @cached_property
    def teller(self) -> PcaSteps:
        return PcaSteps(self.picture, self.settings)

    def tellers(self) -> Sequence[object]:
        return [self.teller]

    def complete(self, frame: Frame, moment: Moment[PcaSettings, Step[Any]]) -> Frame:
        mean = Dot(self.picture.places(self.model.mean), "model")
        marks = [*frame.marks, mean] if self.plane else []
        roles = [] if moment.is_rough else self._roles(moment.step)
        return replace(frame, marks=marks, colours=self.colours, roles=roles)

    def _roles(self, step: Step[Any]) -> list[Role]:
        if not isinstance(step, Projected | Rebuilt) or len(step.scores) > MOST_POINTS_TOLD:
            return []
        name = "score on PC1" if step.scores.shape[1] == 1 else "scores"
        return [Role(self.problem.train, [f"{name}: {vec(z, MOST_SHOWN)}" for z in step.scores])]

    def colour_names(self) -> Mapping[int, str]:
        return self.labels.legend if self.labels else {}

    def panels(self) -> Iterator[panels.Panel]:
        key = self.labels.key if self.labels else ""
        return iter(PcaPanels(self.problem, self.model, self.colours, key))

    def profiles(self) -> Profiles:
        return profiles_of(self.problem, self.model)

    def explain(self, model: Components | Array, x: Array) -> Explanation:
        return self.teller.explain(model, x)

    def derived(self) -> Dataset:
        """Returns two scores for every row of the table, sampled or not. A row that is left out
        for its gaps has none."""
        problem, data = self.problem, self.problem.table
        blocks = np.array_split(np.arange(len(data)), 1 + len(data) // ROWS_AT_ONCE)
        points = (self.read(data.taking(rows), any_case=False) for rows in blocks)
        scores = np.vstack([self.model.project(one, 2) for one in points])
        gaps = np.array([np.isnan(data[name].values) for name in problem.columns])
        scores[gaps.all(axis=0) if problem.plan.fills_gaps else gaps.any(axis=0)] = np.nan
        stem = "Component " if data.target in ("PC1", "PC2") else "PC"
        columns = [Column(f"{stem}{j + 1}", values) for j, values in enumerate(scores.T)]
        features = tuple(column.name for column in columns)
        # Components that mix in the target would give it away.
        target = None if data.target in problem.columns else data.target
        if target:
            columns.append(data[target])
        return Dataset(
            f"Components of {data.name}",
            tuple(columns),
            target,
            features,
            classes=data.classes if target else (),
            measured=data.measured,
        )

    def facts(self, step: Step[Any]) -> Facts:
        return facts_of(self.problem, step)

    def describe(self) -> dict[str, Any]:
        model = self.model
        return {
            "inputs": self.problem.names,
            "kept": model.kept,
            "mean": self.problem.to_data(model.mean).tolist(),
            "variances": model.variances.tolist(),
            "variance_shares": model.shares.tolist(),
            "directions": model.directions.tolist(),
        }
