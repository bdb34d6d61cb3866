"""How one run of k-means is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import RandomState

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.k_means import Grouped, Moved
from chalkstep.contract.abilities import Estimator, Explains, Explanation, Exports, Iterates, State
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.states import IN_DATA_UNITS, STANDARDISED
from chalkstep.models.clusters import brief
from chalkstep.preparing.labels import true_labels
from chalkstep.preparing.limits import check_measurable
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import MOST_ENTRIES, EntryList
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import NEUTRAL, Dot, Path
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.text import GLYPHS, as_shown, count, num

from . import script
from .clustering import Clustering
from .frames import Frames
from .picture import Picture
from .restarts import best_restart, restarts_for
from .symbols import symbols_for

# Rows × columns × k, above which a run is not compared with restarts.
MOST_RESTART_WORK = 100_000
# Steps × rows × columns × (k + 10) on a page.
MOST_WORK = 4_000_000_000


class KMeansView(Explains, Exports, Iterates):
    update_step = Moved

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        check_measurable(problem.X)
        self.X, self.distinct = problem.X, k_means.distinct_rows(problem.X)
        self.k: int = min(settings["k"], len(self.distinct))
        self.start: str = settings["start"] or ("dragged" if settings["centres"] else "random")
        self.labels = true_labels(problem) if settings["reveal"] else None
        self.clustering = Clustering(problem, self.k, self.labels)
        self.own = self.clustering.given(settings["centres"] if self.start == "dragged" else ())
        self.frames = Frames(self.clustering, len(self.own))
        self.picture = Picture(plane, self.clustering) if plane else None

    @property
    def step_limit(self) -> int:
        return self.k + max(4, MOST_WORK // (self.X.size * (self.k + 10)))

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        return [k_means.plus_plus if self.start == "plus_plus" else k_means.given, k_means.lloyd]

    def steps(self) -> Steps:
        if self.start == "plus_plus":
            start = k_means.plus_plus(self.X, self.k, self._random())
        else:
            start = k_means.given(self.problem.to_model(self._origins))
        return k_means.lloyd(self.X, start, **self.arguments(k_means.lloyd))

    def _random(self) -> RandomState:
        return RandomState([self.settings["seed"], self.settings["attempt"]])

    @cached_property
    def _origins(self) -> Array:
        """The user's centres and then random points, in the data's units."""
        drawn = self.problem.points[self._random().permutation(self.distinct)[: self.k]]
        return np.vstack([self.own, drawn[len(self.own) :]])[: self.k]

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Grouped):
            self.clustering.note(number, step)
        return "move" if isinstance(step, Moved) else None

    def colour_names(self) -> Mapping[int, str]:
        return self.clustering.colour_names

    @property
    def posed_step(self) -> int:
        return self.k - 1 if self.start == "plus_plus" else 0

    def resolved(self) -> Mapping[str, Any]:
        return {"start": self.start}

    @property
    def _end(self) -> Grouped:
        assert isinstance(self.trace.last, Grouped)
        return self.trace.last

    def entry_lists(self) -> Iterator[EntryList]:
        if self.k * len(self.problem.names) > MOST_ENTRIES:
            return
        is_drawn = self.start == "plus_plus"
        centres = self.problem.to_data(self.clustering.history[0]) if is_drawn else self._origins
        spare = self.own[self.k :].ravel().tolist()
        yield replace(self.clustering.entry_list(centres), spare=spare)

    def outcome(self) -> str:
        how = "Converged" if self.trace.stop is Stop.CONVERGED else "Not converged"
        rounds, clusters = count(self._end.round, "round"), count(self.k, "cluster")
        return f"{how} after {rounds}: {clusters}, cost {num(self._end.cost)}."

    def notes(self) -> Iterator[Block]:
        yield from self.clustering.remarks(
            self.settings["k"], len(self.own), self.settings["reveal"]
        )
        if self.trace.stop is Stop.CONVERGED and self.X.size * self.k <= MOST_RESTART_WORK:
            cost, attempt = best_restart(self.problem, self.k)
            if cost < self._end.cost and num(cost) != num(self._end.cost):
                better = f"attempt {attempt} of k-means++"
                if not self.problem.plan.staged:
                    better += f" (start=plus_plus, attempt={attempt})"
                yield Note(f"A local optimum: {better} reaches cost {num(cost)}.")
                yield Offer("Show that run", {"start": "plus_plus", "attempt": str(attempt)})
        yield from scaling_offers(self.problem)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        frame = self.frames.of(number, step)
        clusters = step.clusters if isinstance(step, Grouped) else np.full(len(self.X), NEUTRAL)
        units = [Note("Coordinates are standardised.")] * self.problem.plan.standardise
        marks = self.picture.of(number, step, self._handles(step)) if self.picture else []
        if number == self.trace.count - 1 and self.trace.stop is not Stop.CONVERGED:
            frame = replace(frame, sentence=f"{frame.sentence} The run is cut short here.")
        return replace(
            frame,
            roles=self.clustering.roles(step) if isinstance(step, Grouped) else frame.roles,
            working=[*frame.working, *units],
            marks=[*marks, *frame.marks] if self.picture else [],
            colours=self.labels.colours if self.labels else clusters,
            over={"labels": self.clustering.agreement(step.clusters, self.labels)}
            if self.labels and isinstance(step, Grouped)
            else None,
        )

    def numbers(self, step: Step[Any]) -> Numbers:
        numbers = super().numbers(step) | {"centres": self.problem.to_data(step.model)}
        if isinstance(step, Grouped):
            numbers["sizes"] = np.bincount(step.clusters, minlength=self.k)
        if isinstance(step, k_means.Assigned):
            numbers["switched"] = step.switched.sum()
        return numbers

    def states(self, step: Step[Any]) -> Sequence[State]:
        if not self.problem.plan.standardise:
            return [State({"centres": step.model})]
        in_data = State({"centres": self.problem.to_data(step.model)}, IN_DATA_UNITS)
        return [State({"centres": step.model}, STANDARDISED), in_data]

    def _handles(self, step: Step[Any]) -> Array | None:
        """Dragging one starts a new run from the centres as they stand at this step."""
        # k-means++ picks them one at a time.
        if not self.clustering.can_drag or len(step.model) < self.k:
            return None
        is_start = self.start != "plus_plus" and not isinstance(step, Grouped)
        centres = self._origins if is_start else as_shown(self.problem.to_data(step.model))
        # A drag keeps the centres that were typed for a larger k.
        return np.vstack([centres, self.own[self.k :]])

    def symbols(self) -> Mapping[str, str]:
        return symbols_for(self.k)

    def panels(self) -> Iterator[Panel]:
        costs = self.clustering.costs
        curve = panels.line(
            np.array(list(costs)), np.array([*costs.values()]), dots=len(costs) < 40
        )
        yield panels.progress("cost", "Cost", "cost J", [curve])
        yield self._elbow()
        if self.labels:
            yield panels.Sheet(
                "labels", "True labels", [Note("No point has a cluster yet.")], leads=True
            )

    def _elbow(self) -> Panel:
        if not (attempts := restarts_for(self.problem)):
            too_large = Note("This table is too large to cluster again for every k.")
            return panels.Sheet("elbow", "Elbow", [too_large])
        ks = np.arange(1, min(len(GLYPHS), len(self.distinct)) + 1)
        best = np.array([best_restart(self.problem, k)[0] for k in ks.tolist()])
        layout = {
            "xaxis": panels.axis(
                "k (click to choose; the dot is this run)", (0.5, len(ks) + 0.5), whole=True
            ),
            "yaxis": panels.axis("cost J", panels.padded([*best, self._end.cost], 0.1, floor=0)),
        }
        curve = panels.line(ks, best, f"best of {count(attempts, 'k-means++ attempt')}", dots=True)
        return panels.Chart(
            "elbow", "Elbow", [curve], layout, picks="k", marks=[Dot([self.k, self._end.cost])]
        )

    def explain(self, model: Array, x: Array) -> Explanation:
        j = int(k_means.nearest(x[None], model)[0])
        verdict = Note(f"It is nearest to the centre of cluster {self.clustering.tag(j)}.")
        marks = (
            [Path(np.array([self.plane.place(x), self.plane.place(model[j])]), "focus")]
            if self.plane
            else []
        )
        return Explanation(
            [verdict, *self._units(x), *self.frames.distances(x, model)],
            marks,
            self.clustering.colour(j),
        )

    def _units(self, x: Array) -> list[Block]:
        return [Note(f"Standardised, it is {brief(x)}.")] * self.problem.plan.standardise

    def predict(self, model: Array, X: Array) -> Array:
        """Clusters are numbered from 1, as on the page."""
        return np.asarray(k_means.nearest(X, model) + 1, int)

    def describe(self, model: Array) -> dict[str, Any]:
        return {
            "inputs": self.problem.names,
            "k": self.k,
            "cost": float(self._end.cost),
            "centres": self.problem.to_data(model).tolist(),
            "sizes": np.bincount(self._end.clusters, minlength=self.k).tolist(),
            "rounds": self._end.round,
        }

    def estimator(self) -> Estimator:
        return script.estimator(self.clustering, self.settings["rounds"])
