"""One run of k-means."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.steps import Array, Step, Stop
from chalkstep.algorithms.k_means import Grouped, Moved
from chalkstep.contract import Explains, Explanation, Facts, Moment, State, states_of
from chalkstep.models.clusters import brief
from chalkstep.models.k_means import KMeans
from chalkstep.preparing.labels import true_labels
from chalkstep.preparing.limits import check_measurable
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import MOST_ENTRIES, EntryList
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import NEUTRAL, Dot, Path
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.text import GLYPHS, as_shown, count, num

from .clustering import Clustering
from .facts import facts_of
from .picture import CentresPicture
from .restarts import best_restart, restarts_for
from .rules import notation_for
from .settings import KMeansSettings
from .steps import KMeansSteps

# Rows × columns × k, above which a run is not compared with restarts.
MOST_RESTART_WORK = 100_000
# Steps × rows × columns × (k + 10) on a page.
MOST_WORK = 4_000_000_000


class KMeansView(Explains[KMeansSettings, Step[Array]]):
    last: Grouped
    update_step = Moved

    def __init__(self, problem: Problem, settings: KMeansSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        check_measurable(problem.X)
        self.X, self.distinct = problem.X, k_means.distinct_rows(problem.X)
        self.k = min(settings.k, len(self.distinct))
        self.start = settings.start or ("dragged" if settings.centres else "random")
        self.labels = true_labels(problem) if settings.reveal else None
        self.clustering = Clustering(problem, self.k, self.labels)
        self.own = self.clustering.given(settings.centres if self.start == "dragged" else ())
        centres = None if self.start == "plus_plus" else problem.to_model(self._origins)
        self.learner = KMeans(problem.examples, settings.changed(k=self.k), centres)
        self.notation = notation_for(self.k)
        self.teller = KMeansSteps(self.clustering, len(self.own))
        self.picture = CentresPicture(plane, self.clustering) if plane else None

    @property
    def step_limit(self) -> int:
        return self.k + max(4, MOST_WORK // (self.X.size * (self.k + 10)))

    @cached_property
    def _origins(self) -> Array:
        """The user's centres and then random points, in the data's units."""
        drawn = self.problem.points[self.settings.random().permutation(self.distinct)[: self.k]]
        return np.vstack([self.own, drawn[len(self.own) :]])[: self.k]

    def watch(self, number: int, step: Step[Array]) -> str | None:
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

    def entry_lists(self) -> Iterator[EntryList]:
        if self.k * len(self.problem.names) > MOST_ENTRIES:
            return
        is_drawn = self.start == "plus_plus"
        centres = self.problem.to_data(self.clustering.history[0]) if is_drawn else self._origins
        spare = self.own[self.k :].ravel().tolist()
        yield replace(self.clustering.entry_list(centres), spare=spare)

    def outcome(self) -> str:
        how = "Converged" if self.trace.stop is Stop.CONVERGED else "Not converged"
        rounds, clusters = count(self.last.round, "round"), count(self.k, "cluster")
        return f"{how} after {rounds}: {clusters}, cost {num(self.last.cost)}."

    def notes(self) -> Iterator[Block]:
        yield from self.clustering.remarks(self.settings.k, len(self.own), self.settings.reveal)
        if self.trace.stop is Stop.CONVERGED and self.X.size * self.k <= MOST_RESTART_WORK:
            cost, attempt = best_restart(self.problem, self.k)
            if cost < self.last.cost and num(cost) != num(self.last.cost):
                better = f"attempt {attempt} of k-means++"
                if not self.problem.plan.staged:
                    better += f" (start=plus_plus, attempt={attempt})"
                yield Note(f"A local optimum: {better} reaches cost {num(cost)}.")
                yield Offer("Show that run", {"start": "plus_plus", "attempt": str(attempt)})
        yield from scaling_offers(self.problem)

    def tellers(self) -> Sequence[object]:
        return [self.teller]

    def complete(self, frame: Frame, moment: Moment[KMeansSettings, Step[Array]]) -> Frame:
        number, step = moment.number, moment.step
        clusters = step.clusters if isinstance(step, Grouped) else np.full(len(self.X), NEUTRAL)
        units = [Note("Coordinates are standardised.")] if self.problem.plan.standardise else []
        marks = self.picture.of(number, step, self._handles(step)) if self.picture else []
        if number == self.trace.count - 1 and self.trace.stop is not Stop.CONVERGED:
            frame = replace(frame, sentence=frame.sentence + " The run is cut short here.")
        over = None
        if self.labels and isinstance(step, Grouped):
            over = {"labels": self.clustering.agreement(clusters, self.labels)}
        return replace(
            frame,
            roles=self.clustering.roles(step) if isinstance(step, Grouped) else frame.roles,
            working=[*frame.working, *units],
            marks=[*marks, *frame.marks] if self.picture else [],
            colours=self.labels.colours if self.labels else clusters,
            over=over,
        )

    def facts(self, step: Step[Array]) -> Facts:
        return facts_of(self.clustering, step)

    def states(self, facts: Facts) -> Sequence[State]:
        return states_of(facts, "centres")

    def _handles(self, step: Step[Array]) -> Array | None:
        """Returns the centres that can be dragged. Dragging one starts a new run from them."""
        # k-means++ picks them one at a time.
        if not self.clustering.can_drag or len(step.model) < self.k:
            return None
        is_start = self.start != "plus_plus" and not isinstance(step, Grouped)
        centres = self._origins if is_start else as_shown(self.problem.to_data(step.model))
        # A drag keeps the centres that were typed for a larger k.
        return np.vstack([centres, self.own[self.k :]])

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
            "yaxis": panels.axis("cost J", panels.padded([*best, self.last.cost], 0.1, floor=0)),
        }
        curve = panels.line(ks, best, f"best of {count(attempts, 'k-means++ attempt')}", dots=True)
        return panels.Chart(
            "elbow", "Elbow", [curve], layout, picks="k", marks=[Dot([self.k, self.last.cost])]
        )

    def explain(self, model: Array, x: Array) -> Explanation:
        j = int(k_means.nearest(x[None], model)[0])
        working: list[Block] = [
            Note(f"It is nearest to the centre of cluster {self.clustering.tag(j)}.")
        ]
        if self.problem.plan.standardise:
            working.append(Note(f"Standardised, it is {brief(x)}."))
        working += self.teller.distances(x, model)
        marks = []
        if self.plane:
            marks = [Path(np.array([self.plane.place(x), self.plane.place(model[j])]), "focus")]
        return Explanation(working, marks, self.clustering.colour(j))

    def describe(self) -> dict[str, Any]:
        last = self.facts(self.last)
        found = {
            name: np.asarray(last[name].value).tolist() for name in ("cost", "centres", "sizes")
        }
        return {"inputs": self.problem.names, "k": self.k, **found, "rounds": self.last.round}
