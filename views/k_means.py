"""The k-means page: the start, then assigning and moving in turn, with cells, trails and cost."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from numpy.random import RandomState

from algorithms import k_means
from algorithms.core.recorder import final_model
from algorithms.core.settings import Numbers, Range, declare
from algorithms.core.steps import Array, Step, Steps, Stop
from algorithms.k_means import Assigned, Grouped, Moved, Picked, Refilled, Settled

from .core import panels
from .core.cache import Cache
from .core.labels import true_labels
from .core.marks import (
    NEUTRAL,
    Dot,
    Handle,
    Label,
    Mark,
    Path,
    Polynomial,
    Regions,
    Rings,
    Scatter,
    Spokes,
)
from .core.plane import Plane
from .core.problem import Problem
from .core.progress import report_progress
from .core.suitability import scaling_offers
from .core.text import GLYPHS, count, factor, listed, num, percent, subscript, vec
from .core.view import (
    QUERY,
    SCALE,
    Control,
    Estimator,
    Explanation,
    Frame,
    Refusal,
    Settings,
    View,
    declared,
)
from .core.working import Block, Choice, Formula, Note, Offer, Quantity, Table, formula, repeated

K = declare("k", Annotated[int, Range(1, 50)], 3)
START = declare("start", Literal["random", "plus_plus", "dragged"] | None, None)
ATTEMPT = declare("attempt", Annotated[int, Range(1, 20)], 1)
CENTRES = declare("centres", Numbers, ())
REVEAL = declare("reveal", bool, False)

RESTARTS = 10
# Rows × columns × k, above which a run is not compared with restarts.
MOST_RESTART_WORK = 100_000
MOST_LISTED = 7
MOST_SPOKES = 400


class KMeansView(View):
    name = "k_means"
    order = 9
    title = "k-means"
    short_title = "k-means"
    teaches = "No labels: points join the nearest centre, and centres move to their points' mean."
    example = "data=three&size=90&noise=0.3&attempt=2"
    exercise = "data=blobs&size=6&noise=0.5&grid=1&k=2"
    presets: ClassVar = {
        "Six points, by hand": "data=six_points&k=2&centres=0,2,4,2&step=0",
        "Drag the starting centres": "data=three&size=90&noise=0.2&centres=-4,1,-1,4,3.5,3&step=0",
        "A bad local optimum": "data=three&size=90&noise=0.1&centres=-3,-1.5,-1.5,-2,2,1",
        "k-means++ spreads the start": "data=xor&size=120&noise=0&k=4&start=plus_plus&step=1",
        "An empty cluster": "data=three&size=60&noise=0.2&centres=-2,0,2,0,4.5,4.5&step=2",
        "Clusters are not classes": "data=moons&size=150&noise=0.1&k=2&reveal=1",
        "Iris, without its labels": "data=iris&start=plus_plus&reveal=1",
        "Units decide the clusters": "data=faithful&k=2",
    }
    declared = declared(K, START, ATTEMPT, CENTRES, REVEAL, k_means.lloyd, SCALE, QUERY)
    controls: ClassVar = {
        "k": Control("Clusters k", main=True, suggestions=range(1, len(GLYPHS) + 1)),
        "start": Control(
            "Start",
            "Auto starts at random points, until you drag a centre at step 0.",
            main=True,
            names={"random": "Random points", "plus_plus": "k-means++", "dragged": "Your centres"},
        ),
        "attempt": Control(
            "Attempt",
            "Each attempt draws another start, on the same data.",
            main=True,
            shown=lambda settings: settings["start"] != "dragged",
        ),
        "reveal": Control("Show the true labels", "k-means never sees them.", main=True),
        "centres": Control(
            "Your centres", "Each centre's coordinates in turn, such as 0, 1, 4, 2.", of_data=True
        ),
        "rounds": Control("Most rounds"),
    }
    tasks = ()
    needs_two_classes = False

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.X, self.distinct = problem.X, k_means.distinct_rows(problem.X)
        self.k: int = min(settings["k"], len(self.distinct))
        self.start: str = settings["start"] or ("dragged" if settings["centres"] else "random")
        own, width = settings["centres"] if self.start == "dragged" else (), len(problem.names)
        if plane and self.k > len(GLYPHS):
            raise Refusal(
                "The stage has six colours, so k is at most 6 here. The command line allows more.",
                Offer("Use k = 6", {"k": "6"}),
            )
        if len(own) % width:
            raise Refusal(
                f"Each centre needs {width} coordinates; there are {len(own)} in all.",
                Offer("Start at random points", {"centres": ""}),
            )
        self.own = np.reshape(own, (-1, width))
        self.labels = true_labels(problem) if settings["reveal"] else None
        self.history: list[Array] = []
        self.costs: dict[int, float] = {}
        self.assigning_centres: dict[int, Array] = {}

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
        self.history.append(step.model)
        if isinstance(step, Grouped):
            self.costs[number] = step.cost
        if isinstance(step, Assigned):
            self.assigning_centres[step.round] = step.model
        return "move" if isinstance(step, Moved) else None

    def resolved(self) -> Mapping[str, Any]:
        return {"start": self.start}

    @property
    def _end(self) -> Grouped:
        assert isinstance(self.trace.last, Grouped)
        return self.trace.last

    def outcome(self) -> str:
        how = "Converged" if self.trace.stop is Stop.CONVERGED else "Stopped at the limit"
        rounds, clusters = count(self._end.round, "round"), count(self.k, "cluster")
        return f"{how} after {rounds}: {clusters}, cost {num(self._end.cost)}."

    def notes(self) -> Iterator[Block]:
        if self.k < self.settings["k"]:
            only = f"{'is' if self.k == 1 else 'are'} only {count(self.k, 'distinct point')}"
            yield Note(f"k = {self.settings['k']} is capped at {self.k}: there {only}.")
        if len(self.own) not in (0, self.k):
            fate = "the rest start at random" if len(self.own) < self.k else "the rest are unused"
            yield Note(f"You gave {count(len(self.own), 'centre')}, and k = {self.k}: {fate}.")
        if self.settings["reveal"] and not self.labels:
            yield Note("This data has no class labels to show.")
        if self.trace.stop is Stop.CONVERGED and self.X.size * self.k <= MOST_RESTART_WORK:
            cost, attempt = _best_restart(self.problem, self.k)
            if cost < self._end.cost and num(cost) != num(self._end.cost):
                better = f"attempt {attempt} of k-means++"
                if not self.plane:
                    better += f" (start=plus_plus, attempt={attempt})"
                yield Note(f"A local optimum: {better} reaches cost {num(cost)}.")
                yield Offer("Show that run", {"start": "plus_plus", "attempt": str(attempt)})
        yield from scaling_offers(self.problem)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Picked():
                frame = self._picked(step)
            case Assigned():
                frame = self._assigned(number, step)
            case Refilled():
                frame = self._refilled(number, step)
            case Moved():
                frame = self._moved(number, step)
            case Settled():
                frame = self._settled(step)
            case _:
                frame = self._started(step.model)
        clusters = step.clusters if isinstance(step, Grouped) else np.full(len(self.X), NEUTRAL)
        units = [Note("Coordinates are standardised.")] * self.problem.plan.standardise
        return replace(
            frame,
            working=[*frame.working, *units],
            marks=[*self._picture(number, step), *frame.marks] if self.plane else [],
            colours=self.labels.colours if self.labels else clusters,
            over={"labels": self._agreement(step)}
            if self.labels and isinstance(step, Grouped)
            else None,
        )

    def _started(self, centres: Array) -> Frame:
        where = "where you put them" if len(self.own) else "at points picked at random"
        rows = [[self._tag(j), vec(centre)] for j, centre in enumerate(centres)]
        working: list[Block] = [Table(["cluster", "centre μ"], rows)]
        if self.settings["start"] != "random":
            working.append(Note("Drag a numbered centre to start elsewhere.", screen_only=True))
        return Frame(
            f"With k = {self.k}, the centres start {where}. No point has a cluster yet.", working
        )

    def _picked(self, step: Picked) -> Frame:
        j, point = len(step.model), self._point(step.i)
        place = formula(rf"\mu_{{{j}}} = @", vec(step.model[-1]))
        if step.gaps is None:
            chance = formula(r"P = \frac{1}{@}", str(len(self.X)))
            return Frame(
                f"k-means++ starts with any point, all equally likely: {point}.", [chance, place]
            )
        gap, total = step.gaps[step.i], step.gaps.sum()
        chance = formula(
            r"P = \frac{D^2}{\sum D^2} = \frac{@}{@} = @", num(gap), num(total), num(gap / total)
        )
        return Frame(
            (
                f"Centre {j} is drawn with a bias to points far from the centres so far. "
                f"It is {point}."
            ),
            [
                chance,
                place,
                Note(
                    "D is a point's distance from the nearest earlier centre. "
                    "The larger a point is drawn, the likelier it was."
                ),
            ],
            sizes=np.round(255 * step.gaps / step.gaps.max()).astype(np.uint8),
        )

    def _assigned(self, number: int, step: Assigned) -> Frame:
        switched = np.flatnonzero(step.switched)
        distances = k_means.squared_distances(self.X, step.model)
        i = int(switched[0]) if len(switched) else 0
        if step.round == 1:
            news = f"The cost is {num(step.cost)}."
            # A point that a centre starts on would make a dull example.
            i = int((distances.min(axis=1) > 0).argmax())
        elif len(switched):
            verb = "switches" if len(switched) == 1 else "switch"
            news = f"{count(len(switched), 'point')} {verb}, and {self._fall(number)}."
        else:
            news = "None of them switches."
        if len(self.X) <= MOST_LISTED:
            working: list[Block] = [self._distance_table(step, distances)]
        else:
            lead = Note(
                f"For example, {self._point(i)} joins cluster {self._tag(step.clusters[i])}:"
            )
            working = [lead, *self._distances(self.X[i], step.model)]
        centres = listed(
            [f"μ{subscript(j + 1)} = {vec(centre)}" for j, centre in enumerate(step.model)]
        )
        question = Choice(
            f"The centres are {centres}. Which cluster does {self._point(i)} join?",
            [self._tag(j) for j in range(self.k)],
            np.flatnonzero(k_means.closest(distances[i])).tolist(),
        )
        return Frame(
            f"Round {step.round}: each point joins its nearest centre. {news}",
            working,
            [Rings(switched if step.round > 1 else [i], "change")],
            questions=[question] if len(switched) and self.k > 1 else [],
        )

    def _distance_table(self, step: Assigned, distances: Array) -> Table:
        head = ["point", "at", *(f"d² to μ{subscript(j + 1)}" for j in range(self.k)), "joins"]
        rows = [
            [
                str(self.problem.number(i)),
                vec(x),
                *map(num, distances[i]),
                self._tag(step.clusters[i]),
            ]
            for i, x in enumerate(self.X)
        ]
        return Table(head, rows, np.flatnonzero(step.switched).tolist() if step.round > 1 else [])

    def _distances(self, x: Array, centres: Array) -> list[Formula]:
        lines = []
        for j, distance in enumerate(k_means.squared_distances(x[None], centres)[0]):
            if len(x) > 4:
                terms, values = rf"\|x - \mu_{{{j + 1}}}\|^2", []
            else:
                terms = repeated("(@ - @)^2", len(x))
                values = [
                    text for a, b in zip(x, centres[j], strict=True) for text in (num(a), factor(b))
                ]
            lines.append(formula(f"d_{{{j + 1}}}^2 = {terms} = @", *values, num(distance)))
        return lines

    def _refilled(self, number: int, step: Refilled) -> Frame:
        sentence = (
            f"Cluster {self._tag(step.empty)} is empty, so it has no mean. "
            "Its centre jumps to point "
            f"{self.problem.number(step.i)}, the furthest from its own centre; "
            f"{self._fall(number)}."
        )
        return Frame(sentence, [self._summary(step, [step.empty])], [Rings([step.i], "change")])

    def _moved(self, number: int, step: Moved) -> Frame:
        j = int(((step.model - step.before) ** 2).sum(axis=1).argmax())
        members = self.X[step.clusters == j]
        total = vec(step.model[j] * len(members))
        mean = formula(
            rf"\mu_{{{j + 1}}} = \frac{{@}}{{@}} = @", total, str(len(members)), vec(step.model[j])
        )
        if len(members) <= MOST_LISTED:
            facts = f"holds {listed([vec(x) for x in members])}"
        else:
            facts = f"has {len(members):,} points, which add up to {total}"
        asked = f"Cluster {self._tag(j)} {facts}. Where does its centre move to?"
        return Frame(
            (
                f"Round {step.round}: each centre moves to the mean of its points, "
                f"and {self._fall(number)}."
            ),
            [mean, self._summary(step, [j])] if self.k < 5 else [self._summary(step)],
            questions=[Quantity(asked, self.problem.names, step.model[j].tolist())],
        )

    def _settled(self, step: Settled) -> Frame:
        cost = formula(r"\text{cost} = \sum \|x - \mu\|^2 = @", num(step.cost))
        return Frame(
            "No point changed cluster, so no centre would move again: k-means has converged, "
            f"at cost {num(step.cost)}.",
            [cost, self._summary(step)] if self.k < 6 else [self._summary(step)],
        )

    def _summary(self, step: Grouped, lit: Sequence[int] = ()) -> Table:
        sizes = np.bincount(step.clusters, minlength=self.k)
        costs = np.bincount(step.clusters, k_means.costs(self.X, step.model, step.clusters), self.k)
        rows = [
            [self._tag(j), f"{sizes[j]:,}", vec(step.model[j]), num(costs[j])]
            for j in range(self.k)
        ]
        return Table(["cluster", "points", "centre μ", "cost"], rows, lit)

    def _agreement(self, step: Grouped) -> list[Block]:
        assert self.labels
        counts = np.zeros((self.k, NEUTRAL + 1), int)
        np.add.at(counts, (step.clusters, self.labels.colours), 1)
        rows = [
            [self._tag(j), *(str(counts[j, c]) for c in self.labels.legend)] for j in range(self.k)
        ]
        table, labelled = (
            Table(["cluster", *self.labels.legend.values()], rows),
            counts[:, :NEUTRAL],
        )
        if not labelled.any():
            return [table]
        agree, total = labelled.max(axis=1).sum(), labelled.sum()
        return [
            table,
            Note(
                f"{agree:,} of {total:,} ({percent(agree / total)}) have their cluster's "
                "commonest label."
            ),
        ]

    def _fall(self, number: int) -> str:
        before, after = num(self.costs[number - 1]), num(self.costs[number])
        return (
            f"the cost stays at {after}"
            if before == after
            else f"the cost falls from {before} to {after}"
        )

    def _point(self, i: int) -> str:
        return f"point {self.problem.number(i)} at {vec(self.X[i])}"

    def _colour(self, j: int) -> int:
        """While the true labels show, the colours are theirs."""
        return NEUTRAL if self.labels or self.k > len(GLYPHS) else int(j)

    def _tag(self, j: int) -> str:
        return f"{j + 1}" if self._colour(j) == NEUTRAL else f"{GLYPHS[j]}\N{NO-BREAK SPACE}{j + 1}"

    def _picture(self, number: int, step: Step[Any]) -> list[Mark]:
        assert self.plane
        places = np.array([self.plane.place(centre) for centre in step.model])
        colours = np.array([self._colour(j) for j in range(len(places))])
        if not isinstance(step, Grouped) and (handles := self._handles(number)):
            return handles
        marks: list[Mark] = []
        if isinstance(step, Grouped):
            # Until the points are assigned again, the cells that they were assigned by remain.
            marks += self._cells(step)
            if len(self.X) <= MOST_SPOKES and self.plane.has_two_inputs:
                marks += [
                    Spokes(place, np.flatnonzero(step.clusters == j))
                    for j, place in enumerate(places)
                ]
            marks += [
                Path(trail, "focus", upto=number - min(self.costs) + 1) for trail in self._trails
            ]
        marks.append(Scatter(places, colours, size=13))
        lift = np.array([0, 0.022 * np.ptp(self.plane.window[1])])
        for j, place in enumerate(places):
            marks += [Dot(place, "model"), Label(place + lift, f"μ{subscript(j + 1)}")]
        return [*marks, *self._handles(number)]

    def _cells(self, step: Grouped) -> list[Mark]:
        assert self.plane
        if self.k == 1:
            return []
        centres = self.assigning_centres[step.round]
        powers, minus = [(2, 0), (0, 2)], np.array([-1.0, -1.0])
        scores = [
            Polynomial(self.plane.place(c), self.plane.units[1], powers, minus, 0.0)
            for c in centres
        ]
        sharpness = 1e4 / max(float(self.X.var(axis=0).sum()), 1e-200)
        return [Regions(scores, [self._colour(j) for j in range(self.k)], sharpness, depth=0.2)]

    @cached_property
    def _trails(self) -> list[Array]:
        assert self.plane
        history = self.history[min(self.costs) :]
        return [
            np.array([self.plane.place(centres[j]) for centres in history]) for j in range(self.k)
        ]

    def _handles(self, number: int) -> list[Mark]:
        """The starting centres. Once they are the user's own, they can be dragged at any step."""
        assert self.plane
        if not (self.start == "dragged" or (number == 0 and self.settings["start"] is None)):
            return []
        values, height = self._origins.ravel().tolist(), float(self.plane.window[1].mean())
        slots = np.arange(len(values)).reshape(self.k, -1).tolist()
        return [
            Handle("centres", values, slots[j], str(j + 1), self._colour(j), height)
            for j in range(self.k)
        ]

    def panels(self) -> Iterator[panels.Panel]:
        curve = panels.line(
            np.array(list(self.costs)),
            np.array(list(self.costs.values())),
            dots=len(self.costs) < 40,
        )
        yield panels.progress("cost", "Cost", "cost", [curve])
        ks = np.arange(1, min(len(GLYPHS), len(self.distinct)) + 1)
        best = np.array([_best_restart(self.problem, k)[0] for k in ks.tolist()])
        layout = {
            "xaxis": panels.axis(
                "k (click to choose; the dot is this run)", (0.5, len(ks) + 0.5), whole=True
            ),
            "yaxis": panels.axis("cost", panels.padded([*best, self._end.cost], 0.1, floor=0)),
        }
        curve = panels.line(ks, best, f"best of {RESTARTS} k-means++ attempts", dots=True)
        yield panels.Chart(
            "elbow", "Elbow", [curve], layout, picks="k", marks=[Dot([self.k, self._end.cost])]
        )
        if self.labels:
            yield panels.Sheet(
                "labels", "True labels", [Note("No point has a cluster yet.")], leads=True
            )

    def explain(self, model: Array, x: Array) -> Explanation:
        j = int(k_means.nearest(x[None], model)[0])
        verdict = Note(f"{vec(x)} is nearest to the centre of cluster {self._tag(j)}.")
        marks = (
            [Path(np.array([self.plane.place(x), self.plane.place(model[j])]), "focus")]
            if self.plane
            else []
        )
        return Explanation([verdict, *self._distances(x, model)], marks, self._colour(j))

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
        start = self.history[min(self.costs)].tolist()
        return Estimator(
            ["from sklearn.cluster import KMeans"],
            (
                f"KMeans({self.k}, init=np.array({start}), n_init=1, tol=0, "
                f"max_iter={self.settings['rounds']})"
            ),
            "It starts from the same centres. scikit-learn numbers the clusters from 0, not 1.",
        )


# This does not depend on the start, so dragging a centre reuses it.
BEST_RESTARTS: Cache[tuple[float, int]] = Cache(100_000, lambda _: 0)


def _best_restart(problem: Problem, k: int) -> tuple[float, int]:
    return BEST_RESTARTS.get((problem.key, k), lambda: _restarted(problem, k))


def _restarted(problem: Problem, k: int) -> tuple[float, int]:
    """The lowest cost that k-means++ reaches, and the first attempt to reach it."""
    X, results = problem.X, []
    for attempt in range(1, RESTARTS + 1):
        report_progress()
        start = k_means.plus_plus(X, k, RandomState([problem.plan.seed, attempt]))
        centres = final_model(k_means.lloyd(X, start))
        results.append((float(k_means.squared_distances(X, centres).min(axis=1).sum()), attempt))
    return min(results)
