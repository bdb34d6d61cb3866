"""The kNN page: distances, ranking, each neighbour and the vote, for a draggable query."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar

import numpy as np

from algorithms import knn
from algorithms.core.settings import Range, declare
from algorithms.core.steps import Array, Step, Steps
from algorithms.knn import Counted, Decided, Measured, Neighbours, Ranked

from .core import panels
from .core.marks import Box, Dot, Group, Handle, Label, Mark, Path, Rings, Rule, Spokes
from .core.plane import Plane
from .core.problem import Problem
from .core.suitability import scaling_offers
from .core.text import count, factor, listed, num, percent, vec
from .core.view import (
    QUERY,
    SCALE,
    TASK,
    TEST,
    Control,
    Estimator,
    Frame,
    Refusal,
    Settings,
    View,
    declared,
)
from .core.working import Block, Choice, Formula, Note, Offer, Quantity, Table, formula, repeated

LARGEST_K_CHARTED = 30
STRETCH = declare("stretch", Annotated[float, Range(0.1, 10, log=True)], 1.0)
Arguments = tuple[tuple[str, Any], ...]


class KnnView(View):
    name = "knn"
    order = 5
    title = "k nearest neighbours"
    short_title = "kNN"
    teaches = "No training at all: find the nearest examples, and let them vote."
    example = "data=three&size=45&noise=0.45&query=0.3,-0.4"
    exercise = "data=three&size=7&noise=0.6&grid=1&k=3&query=0,0"
    presets: ClassVar = {
        "A tied vote": "data=three&size=30&noise=0.45&k=4&query=0,-1",
        "k = 1 follows the noise": "data=moons&size=150&noise=0.45&k=1&test=0.3",
        "A larger k smooths it": "data=moons&size=150&noise=0.45&k=15&test=0.3",
        "Manhattan's diamond": "data=three&size=45&noise=0.45&metric=manhattan&k=7",
        "Units decide the neighbours": "data=penguins&y=body_mass_g",
        "Regression by averaging": "data=wave&size=40&k=3",
    }
    declared = declared(knn.store, STRETCH, SCALE, TEST, TASK, QUERY)
    controls: ClassVar = {
        "k": Control("Neighbours k", main=True),
        "metric": Control("Distance", main=True),
        "p": Control(
            "Power p",
            main=True,
            suggestions=(1, 1.5, 2, 3, 5, 10),
            shown=lambda s: s["metric"] == "minkowski",
        ),
        "stretch": Control(
            "Stretch the horizontal axis",
            "Multiplies the first input, as a change of its units would.",
            main=True,
            suggestions=(0.1, 0.2, 0.5, 1, 2, 5, 10),
        ),
        "weighting": Control("Votes", names={"equal": "One each", "distance": "Weighted by 1/d"}),
        "query": Control("Query point", "Its coordinates, such as 0, 1.5.", of_data=True),
    }
    tasks = ("classification", "regression")
    needs_two_classes = False

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        centre = [float(f"{mean:.3g}") for mean in problem.points.mean(axis=0)]
        self.query = list(settings["query"] or centre)
        if len(self.query) != len(centre):
            raise Refusal(
                f"The query needs {count(len(centre), 'coordinate')}; it has {len(self.query)}.",
                Offer("Put it in the middle", {"query": ""}),
            )
        self.q = problem.to_model(np.array(self.query))
        self.stored_with: Arguments = tuple(self.arguments(knn.store).items())
        self.model = _store(problem, self.stored_with)

    def code(self) -> Sequence[Callable[..., Any]]:
        return [knn.ask]

    def steps(self) -> Steps:
        return knn.ask(self.model, self.q)

    def watch(self, number: int, step: Step[Any]) -> str | None:
        return "neighbour" if isinstance(step, Counted) else None

    def resolved(self) -> Mapping[str, Any]:
        return {"query": tuple(self.query)}

    def notes(self) -> Iterator[Block]:
        if self.model.k < self.settings["k"]:
            rows = count(self.model.k, "training row")
            yield Note(
                f"k = {self.settings['k']} is capped at {self.model.k}: there are only {rows}."
            )
        yield from scaling_offers(self.problem)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Measured():
                return self._measured(step)
            case Counted():
                return self._counted(step)
            case Decided():
                return self._decided(step)
            case Ranked():
                return self._ranked(step)
        rows = len(self.model.X)
        sentence = (
            f"kNN does no training: it stores all {count(rows, 'example')} and waits for a query. "
        )
        cost = Note(f"The work comes later: {count(rows, 'distance')} for every query.")
        return Frame(
            sentence, [formula("q = @", vec(self.query)), *self._units(), cost], self._marks()
        )

    def _measured(self, step: Measured) -> Frame:
        distance, row = step.distances[step.i], self.problem.train[step.i]
        point = f"point {self.problem.number(step.i)}"
        marks = self._marks(Spokes(self._hub, [row], "focus"), Rings([row]))
        tally = Note(f"Distances computed: {step.i + 1:,} of {len(step.distances):,}.")
        working = [self._distance_formula(self.model.X[step.i], distance), *self._units(), tally]
        asked = (
            f"What is the {self.settings['metric'].title()} distance from q = {vec(self.q)} to "
            f"{point}, {vec(self.model.X[step.i])}?"
        )
        questions = [Quantity(asked, ["d"], [distance])] if step.i < 2 else []
        sentence = (
            f"The distance from the query to {point} ({self._answer(step.i)}) is {num(distance)}."
        )
        return Frame(sentence, working, marks, questions=questions)

    def _ranked(self, step: Ranked) -> Frame:
        k, nearest = self.model.k, self.problem.train[step.order[: self.model.k]]
        reach = num(step.distances[step.order[k - 1]])
        sentence = (
            f"The points are sorted by distance. Reaching the nearest {k} takes a radius of "
            f"{reach}.{self._edge_tie(step)}"
        )
        marks = self._marks(*self._ball(step, k - 1), Rings(nearest, "guide"))
        return Frame(sentence, [self._ranking(step, None, range(k))], marks, focus=nearest)

    def _counted(self, step: Counted) -> Frame:
        i, counted = step.order[step.place], self.problem.train[step.order[: step.place + 1]]
        weight = f" with weight {num(step.weights[step.place])}" if self.model.weighted else ""
        does = f"votes {self._answer(i)}" if self.model.classes else f"brings {self._answer(i)}"
        sentence = (
            f"Neighbour {step.place + 1} of {self.model.k} is point {self.problem.number(i)}, "
            f"at distance {num(step.distances[i])}. It {does}{weight}."
        )
        marks = self._marks(
            *self._ball(step, step.place), Spokes(self._hub, counted), Rings(counted[-1:])
        )
        working: list[Block] = [self._ranking(step, step.weights, [step.place])]
        if self.model.classes:
            votes = self.model.tally(step.order[: step.place + 1], step.weights[: step.place + 1])
            so_far = (f"{tag} {num(v)}" for tag, v in zip(self.problem.tags, votes, strict=True))
            working.insert(0, Note(f"Votes so far: {', '.join(so_far)}"))
        questions = [self._question(step)] if step.place == 0 else []
        return Frame(
            sentence,
            working,
            marks,
            focus=self.problem.train[step.order[: self.model.k]],
            questions=questions,
        )

    def _question(self, step: Counted) -> Choice | Quantity:
        nearest = step.order[: self.model.k]
        if not self.model.classes:
            return Quantity(
                "What will kNN predict?",
                ["prediction"],
                [float(self.model.decide(nearest, step.weights))],
            )
        right = np.flatnonzero(knn.leaders(self.model.tally(nearest, step.weights)))
        return Choice("Which class wins the vote?", self.problem.tags, right.tolist())

    def _decided(self, step: Decided) -> Frame:
        nearest = step.order[: self.model.k]
        rows, ranking = self.problem.train[nearest], self._ranking(step, step.weights, [])
        extra: list[Mark] = [*self._ball(step, self.model.k - 1), Spokes(self._hub, rows)]
        cost = Note(f"This one answer took {count(len(step.distances), 'distance')}.")
        if not self.model.classes:
            sentence = (
                f"The prediction is the {'weighted ' * self.model.weighted}mean of the "
                f"{count(len(nearest), 'neighbour')}: {num(step.answer)}."
            )
            marks = self._marks(*extra, Dot([self.query[0], step.answer]))
            return Frame(
                sentence + self._edge_tie(step),
                [self._mean_formula(step), ranking, cost],
                marks,
                focus=rows,
            )
        votes, winner = self.model.tally(nearest, step.weights), int(step.answer)
        tags, tied = self.problem.tags, np.flatnonzero(knn.leaders(votes))
        if len(tied) > 1:
            sentence = (
                f"{listed([tags[c] for c in tied])} tie, with {num(votes[winner])} each. "
                f"A tied vote goes to the class with the nearest member: {tags[winner]}."
            )
        else:
            sentence = (
                f"{tags[winner]} wins the vote, with {num(votes[winner])} of {num(votes.sum())}."
            )
        shares = formula(
            repeated(r"P(@) = \frac{@}{@}", len(tags), r", \quad "),
            *(
                text
                for c, tag in enumerate(tags)
                for text in (tag, num(votes[c]), num(votes.sum()))
            ),
        )
        marks = self._marks(*extra, colour=self.problem.colours[winner])
        return Frame(sentence + self._edge_tie(step), [shares, ranking, cost], marks, focus=rows)

    def _edge_tie(self, step: Ranked) -> str:
        edge = step.distances[step.order[self.model.k - 1 : self.model.k + 1]]
        if len(edge) < 2 or edge[1] - edge[0] > knn.ROUNDING * edge[1]:
            return ""
        return (
            f" Point {self.problem.number(step.order[self.model.k])} is just as near as the last, "
            "but the earlier row counts."
        )

    def _ranking(self, step: Ranked, weights: Array | None, lit: Sequence[int]) -> Table:
        k, weighed = self.model.k, weights is not None and self.model.weighted
        head = [
            "rank",
            "point",
            "at",
            self.problem.plan.target or "",
            "distance",
            *["weight"] * weighed,
        ]
        rows = []
        for place, i in enumerate(step.order[: k + 1]):
            row = [
                str(place + 1) if place < k else "next",
                str(self.problem.number(i)),
                vec(self.model.X[i]),
            ]
            row += [self._answer(i), num(step.distances[i])]
            rows.append(
                row
                + (
                    [num(weights[place]) if place < k else ""]
                    if weighed and weights is not None
                    else []
                )
            )
        return Table(head, rows, list(lit))

    def _distance_formula(self, x: Array, distance: float) -> Formula:
        gaps = [
            text for q, value in zip(self.q, x, strict=True) for text in (num(q), factor(value))
        ]
        match self.settings["metric"]:
            case "euclidean":
                body = rf"\sqrt{{{repeated('(@ - @)^2', len(x))}}}"
            case "manhattan":
                body = repeated(r"\left|@ - @\right|", len(x))
            case "chebyshev":
                body = r"\max\left(" + repeated(r"\left|@ - @\right|", len(x), ", ") + r"\right)"
            case _:
                power = repr(self.model.p).removesuffix(".0")
                terms = repeated(rf"{{\left|@ - @\right|}}^{{{power}}}", len(x))
                body = rf"\left({terms}\right)^{{1/{power}}}"
        return formula(f"d = {body} = @", *gaps, num(distance))

    def _mean_formula(self, step: Decided) -> Formula:
        y, weights = self.model.y[step.order[: self.model.k]], step.weights
        if len(y) > 5:
            top, values = "@", [num(float(weights @ y))]
        elif self.model.weighted:
            top = repeated(r"@ \cdot @", len(y))
            values = [factor(number) for pair in zip(weights, y, strict=True) for number in pair]
        else:
            top, values = repeated("@", len(y)), [factor(value) for value in y]
        return formula(
            rf"\hat{{y}} = \frac{{{top}}}{{@}} = @", *values, num(weights.sum()), num(step.answer)
        )

    def _units(self) -> list[Block]:
        plan = self.problem.plan
        how = ["standardised"] * plan.standardise + ["stretched"] * (plan.stretch != 1)
        return [Note(f"Distances use {listed(how)} coordinates: q = {vec(self.q)}.")] if how else []

    def _answer(self, i: int) -> str:
        return self.problem.tags[self.model.y[i]] if self.model.classes else num(self.model.y[i])

    @cached_property
    def _hub(self) -> list[float]:
        if not self.plane:
            return []
        height = None if self.model.classes else float(self.model.predict(self.q[None])[0])
        return self.plane.place(self.q, height)

    def _marks(self, *marks: Mark, colour: int | None = None) -> list[Mark]:
        if not self.plane:
            return []
        height = self._hub[1] if self.model.classes else float(self.plane.window[1] @ (0.93, 0.07))
        handle = Handle("query", self.query, list(range(len(self.query))), "?", colour, height)
        shown = [m for m in marks if self.model.classes or not isinstance(m, Spokes)]
        return [_regions(self.plane, self.stored_with), *shown, handle]

    def _ball(self, step: Ranked, place: int) -> list[Mark]:
        """Everywhere as near as this neighbour: the metric's true shape."""
        if not self.plane:
            return []
        radius, plane = step.distances[step.order[place]], self.plane
        if not plane.has_two_inputs:
            left, right = (plane.place(self.q + side * radius)[0] for side in (-1, 1))
            return [Box(plane.clipped([left, right, -np.inf, np.inf]), style="focus")]
        angles = np.linspace(0, 2 * np.pi, 97)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        rim = self.problem.to_data(
            self.q + radius * rays / np.linalg.norm(rays, self.model.p, axis=1)[:, None]
        )
        return [Path(rim, "focus", filled=True), Label(rim[24], f"d = {num(radius)}", "focus")]

    def outcome(self) -> str:
        last = self.trace.last
        assert isinstance(last, Decided)
        answer = self.problem.tags[int(last.answer)] if self.model.classes else num(last.answer)
        return f"With k = {self.model.k}, the prediction at {vec(self.query)} is {answer}."

    def panels(self) -> Iterator[panels.Panel]:
        if len(self.model.X) < 2:
            return
        errors = _leave_one_out(self.problem, self.stored_with)
        ks, best = np.arange(1, len(errors) + 1), int(errors.argmin())
        score = percent(errors[best]) if self.model.classes else num(errors[best])
        layout = {
            "xaxis": panels.axis(
                f"k (click to choose; lowest at k = {best + 1}: {score})",
                (0.4, len(ks) + 0.6),
                whole=True,
            ),
            "yaxis": panels.axis(
                "error rate" if self.model.classes else "MSE", panels.padded(errors, 0.1, floor=0)
            ),
        }
        trace = panels.line(ks, errors, dots=True)
        yield panels.Chart(
            "loo", "Leave-one-out error", [trace], layout, picks="k", marks=[Rule(x=self.model.k)]
        )

    def predict(self, model: Neighbours, X: Array) -> Array:
        return model.predict(X)

    def probabilities(self, model: Neighbours, X: Array) -> Array | None:
        return model.probabilities(X) if model.classes else None

    def describe(self, model: Neighbours) -> dict[str, Any]:
        return {
            "inputs": self.problem.names,
            "k": model.k,
            "metric": self.settings["metric"],
            "weighting": self.settings["weighting"],
            "stored_rows": len(model.X),
        }

    def estimator(self) -> Estimator:
        kind = "KNeighborsClassifier" if self.model.classes else "KNeighborsRegressor"
        metric = 'metric="chebyshev"' if self.model.p == np.inf else f"p={self.model.p!r}"
        weights = "distance" if self.model.weighted else "uniform"
        return Estimator(
            [f"from sklearn.neighbors import {kind}"],
            f'{kind}(n_neighbors={self.model.k}, {metric}, weights="{weights}")',
            "scikit-learn gives a tied vote to the first class, not to the nearest member.",
        )


def _store(problem: Problem, arguments: Arguments) -> Neighbours:
    return knn.store(problem.X, problem.y, len(problem.classes), **dict(arguments))


# These do not depend on the query, so dragging it reuses them.
@lru_cache(maxsize=8)
def _regions(plane: Plane, arguments: Arguments) -> Group:
    model = _store(plane.problem, arguments)
    if not model.classes:
        x = np.linspace(plane.window[0, 0], plane.window[0, 1], 600)
        curve = np.column_stack([x, model.predict(plane.problem.to_model(x[:, None]))])
        return Group([Path(curve)], spoiler=True)
    rows, distances = model.nearest(plane.grid, model.k)
    weights, chance = model.weights(distances), 1 / max(2, model.classes)
    share = model.tally(rows, weights).max(axis=1) / weights.sum(axis=1)
    raster = plane.raster(model.decide(rows, weights), (share - chance) / (1 - chance))
    return Group([raster], spoiler=True)


@lru_cache(maxsize=8)
def _leave_one_out(problem: Problem, arguments: Arguments) -> Array:
    model = _store(problem, arguments)
    return knn.leave_one_out(model, max(LARGEST_K_CHARTED, model.k))
