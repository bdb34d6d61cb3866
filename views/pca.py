"""The PCA page: centre, covariance, an axis to turn, the directions, projection, reconstruction."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np

from algorithms import pca
from algorithms.core.settings import Numbers, Range, declare
from algorithms.core.steps import Array, Step, Steps
from algorithms.pca import Components, Covaried, Found, Projected, Rebuilt, Tried
from algorithms.rounding import mean_of, without_dust
from inputs.dataset import Column, Dataset, excerpt

from .core import panels
from .core.labels import true_labels
from .core.marks import (
    NEUTRAL,
    Arrow,
    Dot,
    Group,
    Handle,
    Label,
    Mark,
    Path,
    Rings,
    Rule,
    Scatter,
    Style,
)
from .core.panels import Chart
from .core.plane import Plane
from .core.problem import Problem
from .core.suitability import scaling_offers
from .core.text import count, factor, fixed, listed, num, percent, subscript, vec
from .core.view import (
    QUERY,
    SCALE,
    SHARED_CONTROLS,
    Control,
    Estimator,
    Explanation,
    Frame,
    Refusal,
    Settings,
    View,
    declared,
)
from .core.working import Block, Formula, Note, Offer, Quantity, Table, formula, repeated

COMPONENTS = declare("components", Annotated[int, Range(1, 200)] | None, None)
AXIS = declare("axis", Numbers, ())
REVEAL = declare("reveal", bool, True)

MOST_INPUTS = 500
MOST_SHOWN = 4
TRIED_STEP = 2


class PcaView(View):
    name = "pca"
    order = 10
    title = "Principal components"
    short_title = "PCA"
    teaches = "Turn the axes to where the data spreads most, and keep only the first few."
    example = "data=blobs&size=50&noise=0.25&axis=4,-1"
    exercise = "data=blobs&size=4&noise=0.5&grid=1"
    presets: ClassVar = {
        "Six points, by hand": "data=six_points&step=0",
        "Turn an axis by hand": "data=line&size=50&noise=0.3&axis=-1,4",
        "Two columns become one": "data=line&size=50&noise=0.3",
        "No direction stands out": "data=circles&size=120&noise=0.1&axis=4,2",
        "Iris: four columns in two": "data=iris&x=sepal_length&y=sepal_width",
        "Grams swamp millimetres": "data=penguins",
        "Penguins, standardised": "data=penguins&scale=standardise",
    }
    declared = declared(COMPONENTS, SCALE, REVEAL, AXIS, pca.analyse, QUERY)
    controls: ClassVar = {
        "components": Control("Components kept", main=True, suggestions=(1, 2, 3, 4), of_data=True),
        "scale": replace(SHARED_CONTROLS["scale"], main=True),
        "reveal": Control("Show the true labels", "PCA never sees them.", main=True),
        "axis": Control(
            "Your axis", "It runs from the mean through this point, such as 3, 1.", of_data=True
        ),
        "divisor": Control(
            "Covariance divides by",
            "The directions and the shares are the same either way.",
            names={"n": "n", "n-1": "n − 1, as scikit-learn does"},
        ),
    }
    tasks = ()
    needs_two_classes = False
    sees_past_the_plane = True

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.X, self.width = problem.X, len(problem.names)
        if self.width > MOST_INPUTS:
            raise Refusal(
                f"One-hot encoding makes {self.width:,} columns, and the limit here is "
                f"{MOST_INPUTS}. Leave out the columns with the most words."
            )
        if len(settings["axis"]) not in (0, 2):
            raise Refusal(
                "Your axis needs a point with two coordinates.", Offer("Reset it", {"axis": ""})
            )
        self.kept: int = min(settings["components"] or (2 if self.width > 2 else 1), self.width)
        self.labels = true_labels(problem) if settings["reveal"] else None
        self.colours = self.labels.colours if self.labels else np.full(len(self.X), NEUTRAL)
        self.mean = mean_of(self.X)

    def code(self) -> Sequence[Callable[..., Any]]:
        return [pca.analyse]

    def steps(self) -> Steps:
        return pca.analyse(self.X, self.kept, self._own_direction(), **self.arguments(pca.analyse))

    def _own_direction(self) -> Array:
        """From the mean towards the handle, within the first two columns; at first, the first."""
        u = np.zeros(self.width)
        if self.settings["axis"] and self.width > 1:
            u[:2] = (self.settings["axis"] - self.problem.shift[:2]) / self.problem.scale[
                :2
            ] - self.mean[:2]
        length = np.linalg.norm(u)
        return np.asarray(u / length if length else np.eye(self.width)[0])

    @property
    def model(self) -> Components:
        model: Components = self.trace.last.model
        return model

    def resolved(self) -> Mapping[str, Any]:
        return {"components": self.kept}

    def opening_step(self) -> int:
        return TRIED_STEP if self.settings["axis"] else super().opening_step()

    def outcome(self) -> str:
        share = _portion(self.model, slice(self.kept))
        return (
            f"Keeping {self.kept} of {count(self.width, 'component')} keeps {share} of the "
            "variance."
        )

    def notes(self) -> Iterator[Block]:
        if (self.settings["components"] or 0) > self.width:
            yield Note(f"There are only as many components as columns: {self.width}.")
        if self.labels and self.plane and not self.problem.classes:
            yield Note(f"True labels: {self.labels.key}.")
        yield from scaling_offers(self.problem)
        if self.plane and self.width > 2:
            yield Offer("Use these two components as the dataset", {"keep": "derived"})
            if (target := self.problem.data.target) in self.problem.names:
                yield Note(
                    f"The components mix in {excerpt(target or '')}, "
                    "so predicting it from them is no fair test."
                )

    def frame(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Covaried():
                frame = self._covaried(step)
            case Tried():
                frame = self._tried(step)
            case Found():
                frame = self._found(step.j)
            case Projected():
                frame = self._projected(step)
            case Rebuilt():
                frame = self._rebuilt(step)
            case _:
                frame = self._centred()
        centre = [Dot(self._places(self.mean), "model")] if self.plane else []
        return replace(
            frame, marks=[*frame.marks, *centre] if self.plane else [], colours=self.colours
        )

    def _centred(self) -> Frame:
        rows, x = len(self.X), self.X[0]
        first = (
            "The columns are standardised, so their means are 0. " * self.problem.plan.standardise
        )
        working = [
            formula(
                r"\mu = \frac{@}{@} = @", _brief(self.mean * rows), str(rows), _brief(self.mean)
            ),
            Note(f"For example, point {self.problem.number(0)} is at x = {_brief(x)}:"),
            formula(r"x - \mu = @", _brief(self._centred_row(x))),
        ]
        if self.width > 2:
            working[0] = formula(r"\mu = @", _brief(self.mean))
        marks = [*self._cross(), Label(self._places(self.mean), "μ"), Rings([0])]
        return Frame(
            (
                f"{first}Subtracting the mean μ from every point puts the origin in the middle of "
                "the data."
            ),
            working,
            marks,
        )

    def _covaried(self, step: Covaried) -> Frame:
        C, names = step.model.covariance, self.problem.names[:MOST_SHOWN]
        other = min(1, self.width - 1)
        entry = formula(
            (
                rf"C_{{1{other + 1}}} = "
                rf"\frac{{\sum (x_1 - \mu_1)(x_{other + 1} - \mu_{other + 1})}}{{@}} = "
                rf"\frac{{@}}{{@}} = @"
            ),
            self.settings["divisor"].replace("-", " − "),
            num(C[0, other] * step.divisor),
            str(step.divisor),
            num(C[0, other]),
        )
        head = ["C", *(f"x{subscript(j + 1)}" for j in range(len(names)))]
        rows = [
            [f"{head[i + 1]}: {name}", *map(num, C[i, :MOST_SHOWN])] for i, name in enumerate(names)
        ]
        working: list[Block] = [Table(head, rows)]
        if self.width < MOST_SHOWN:
            working.insert(0, entry)
        elif self.width > MOST_SHOWN:
            working.append(Note(f"These are the first {MOST_SHOWN} of {self.width} columns."))
        questions = []
        if len(self.X) <= 6 and self.width == 2:
            centred = listed([vec(self._centred_row(x)) for x in self.X])
            asked = (
                f"The centred points are {centred}. Dividing by {step.divisor}, "
                "what is their covariance matrix?"
            )
            questions = [Quantity(asked, ["C₁₁", "C₁₂", "C₂₂"], [C[0, 0], C[0, 1], C[1, 1]])]
        sentence = (
            "The covariance matrix C says how the columns vary together. Its diagonal holds their "
            f"variances, which add up to {num(C.trace())}."
        )
        return Frame(sentence, working, self._cross(), questions=questions)

    def _tried(self, step: Tried) -> Frame:
        C, u, total = step.model.covariance, step.u, step.model.variances.sum()
        share = f"{num(step.variance)} of {num(total)}, or {percent(step.variance / total)}"
        if self.width == 1:
            return Frame(
                f"One column has only one axis. The variance along it is {share}.",
                [formula(r"u \cdot Cu = @", num(step.variance))],
            )
        angle = float(np.degrees(np.arctan2(u[1], u[0])) % 180)
        working: list[Block] = [
            formula("u = @", _brief(u)),
            formula(r"u \cdot Cu = C_{11} u_1^2 + 2 C_{12} u_1 u_2 + C_{22} u_2^2"),
            formula(
                r"= @ \cdot @ + 2 \cdot @ \cdot @ + @ \cdot @ = @",
                *map(factor, (C[0, 0], u[0] ** 2, C[0, 1], u[0] * u[1], C[1, 1], u[1] ** 2)),
                num(step.variance),
            ),
            Note("Drag the handle u to turn the axis. How much can you capture?", screen_only=True),
        ]
        shadows = self.mean + np.outer((self.X - self.mean) @ u, u)
        marks = [*self._shadows(shadows), self._line(u, "focus")]
        if self.plane:
            start = self._places(self.mean) + np.array([0.35 * np.ptp(self.plane.window[0]), 0])
            marks.append(Handle("axis", self.settings["axis"] or start.tolist(), label="u"))
        sentence = (
            f"Project the points on an axis at {fixed(angle, 0)}°. "
            f"The variance of their shadows is {share}."
        )
        return Frame(sentence, working, marks, {"turning": [Dot([angle, step.variance])]})

    def _found(self, j: int) -> Frame:
        model, name = self.model, f"PC{j + 1}"
        variance, total, share = model.variances[j], model.variances.sum(), model.shares[j]
        rule = (
            "the direction of most variance"
            if j == 0
            else "the best direction at right angles to those before"
        )
        sentence = (
            f"{name} is {rule}. Its variance is {num(variance)}, {percent(share)} of the total."
        )
        if j + 1 < self.width and np.isclose(variance, model.variances[j + 1], rtol=1e-9, atol=0):
            sentence += " Other directions tie with it."
        v, lam = f"v_{{{j + 1}}}", rf"\lambda_{{{j + 1}}}"
        working: list[Block] = [
            formula(f"{v} = @", _brief(model.directions[j])),
            formula(rf"C{v} = @ = @\, {v}", _brief(variance * model.directions[j]), num(variance)),
            formula(
                rf"\text{{share}} = \frac{{{lam}}}{{\sum \lambda}} = \frac{{@}}{{@}} = @",
                num(variance),
                num(total),
                num(share),
            ),
        ]
        if self.width == 2 and j == 0:
            (a, b), (_, d) = model.covariance
            root = r"\lambda = \frac{@ + @}{2} \pm \sqrt{\left(\frac{@ - @}{2}\right)^2 + @^2}"
            working.insert(0, formula(root, num(a), num(d), num(a), num(d), factor(b)))
        elif self.width > 2 and self.plane:
            working.append(
                Note(
                    f"The stage shows only 2 of the {self.width} coordinates of each direction.",
                    screen_only=True,
                )
            )
        asked = (
            f"{name} has variance {num(variance)}, and the columns' variances add up to "
            f"{num(total)}. What is its share, from 0 to 1?"
        )
        marks = [self._line(model.directions[j], "ghost"), *self._arrows(j + 1)]
        return Frame(
            sentence,
            working,
            marks,
            self._peak(j),
            questions=[Quantity(asked, ["share"], [share])] if j == 0 else [],
        )

    def _projected(self, step: Projected) -> Frame:
        x, scores = self.X[0], step.scores[0]
        point = f"point {self.problem.number(0)}"
        sentence = (
            "Each point is projected on the components that are kept. Its "
            f"{count(self.width, 'coordinate')} turn{'s' * (self.width == 1)} into "
            f"{count(self.kept, 'score')}."
        )
        working = [
            Note(f"For example, {point} has x − μ = {_brief(self._centred_row(x))}:"),
            *self._scoring(x),
        ]
        asked = (
            f"Centred, {point} is {vec(self._centred_row(x))}, and PC1 is "
            f"{vec(self.model.directions[0])}. What is the point's score on PC1?"
        )
        marks = [*self._shadows(self.model.rebuild(step.scores)), *self._kept_line(), Rings([0])]
        questions = [Quantity(asked, ["z₁"], [scores[0]])] if self.width <= MOST_SHOWN else []
        return Frame(sentence, working, marks, self._peak(0), questions=questions)

    def _rebuilt(self, step: Rebuilt) -> Frame:
        lost = self.model.variances[self.kept :].sum()
        share = _portion(self.model, slice(self.kept, None))
        sentence = "Each point is rebuilt from its scores alone. " + (
            f"What is lost is the variance of the other components: {share}."
            if lost
            else "Nothing is lost."
        )
        error = formula(
            r"\text{error} = \frac{\sum \|x - \hat{x}\|^2}{@} = @",
            self.settings["divisor"].replace("-", " − "),
            num(lost),
        )
        lead = Note(f"For example, point {self.problem.number(0)} was at {_brief(self.X[0])}:")
        marks = [
            *self._shadows(step.rebuilt, "change" if self.width <= 2 else "guide"),
            *self._kept_line(),
            *self._arrows(max(2, self.kept)),
            Rings([0]),
        ]
        return Frame(
            sentence, [lead, *self._rebuilding(step.scores[0]), error], marks, self._peak(0)
        )

    def _centred_row(self, x: Array) -> Array:
        return without_dust(x - self.mean, np.abs(x))

    def _scoring(self, x: Array) -> list[Formula]:
        lines = []
        for j, score in enumerate(self.model.project(x)[:MOST_SHOWN]):
            template, values = rf"z_{j + 1} = v_{j + 1} \cdot (x - \mu)", []
            if self.width <= 2:
                template += " = " + repeated(r"@ \cdot @", self.width)
                pairs = zip(self.model.directions[j], self._centred_row(x), strict=True)
                values = [factor(number) for pair in pairs for number in pair]
            lines.append(formula(f"{template} = @", *values, num(score)))
        return lines

    def _rebuilding(self, scores: Array) -> list[Formula]:
        shown = scores[:MOST_SHOWN]
        terms = "".join(rf" + @\, v_{j + 1}" for j in range(len(shown))) + r" + \dots" * (
            len(shown) < self.kept
        )
        result = _brief(self.model.rebuild(scores))
        if self.width <= 2:
            return [formula(rf"\hat{{x}} = \mu{terms} = @", *map(factor, shown), result)]
        return [formula(rf"\hat{{x}} = \mu{terms}", *map(factor, shown)), formula("= @", result)]

    def _places(self, X: Array) -> Array:
        """Where one point, or each of many, is drawn."""
        height = self.plane.window[1].mean() if self.plane else 0.0
        points = self.problem.to_data(X)
        return points[..., :2] if self.width > 1 else np.insert(points, 1, height, axis=-1)

    def _cross(self) -> list[Mark]:
        x, y = self._places(self.mean)
        return [Rule(x=x, style="margin"), Rule(y=y, style="margin")]

    def _line(self, u: Array, style: Style) -> Path:
        reach = np.ptp(self.plane.window, axis=1)[0] / self.problem.scale[0] if self.plane else 1
        return Path(self._places(self.mean + np.outer([-2 * reach, 2 * reach], u)), style)

    def _kept_line(self) -> list[Mark]:
        return [self._line(self.model.directions[0], "margin")] if self.kept == 1 else []

    def _arrows(self, number: int) -> list[Mark]:
        """The first two and the last of this many components, each one standard deviation long."""
        tips = (
            self.mean
            + np.sqrt(self.model.variances)[:number, None] * self.model.directions[:number]
        )
        hub = self._places(self.mean)
        shown = sorted({*range(min(2, len(tips))), len(tips) - 1})
        return [
            mark
            for j in shown
            for mark in (
                Arrow(hub, self._places(tips[j])),
                Label(self._places(tips[j]), f"PC{j + 1}"),
            )
        ]

    def _shadows(self, shadows: Array, style: Style = "guide") -> list[Mark]:
        if not self.plane:
            return []
        places = self._places(shadows)
        weight = (0.5 if style == "change" else 0.8) / (1 if len(places) <= 120 else 2)
        sticks = [
            Path(pair, style, weight=weight)
            for pair in np.stack([self.plane.places, places], axis=1)
        ]
        return [Group(sticks), Scatter(places, self.colours, "hollow", 3)]

    def _peak(self, j: int) -> dict[str, list[Mark]] | None:
        if self.width != 2:
            return None
        across, up = self.model.directions[j]
        return {
            "turning": [Dot([np.degrees(np.arctan2(up, across)) % 180, self.model.variances[j]])]
        }

    def panels(self) -> Iterator[panels.Panel]:
        if self.width == 2:
            yield self._turning_chart()
        if self.width >= 2:
            window = [panels.padded(column, 0.12) for column in self._two_scores.T]
            # A sliver would leave no room for the axes, so the window is never flatter than this.
            least = max(0.0, np.ptp(window[0]) / 3.2 - np.ptp(window[1])) / 2
            window[1] = window[1][0] - least, window[1][1] + least
            points = Group([Scatter(self._two_scores, self.colours, size=3)], spoiler=True)
            yield panels.Board(
                "scores",
                "Two components",
                window,
                [points],
                equal=self.width == 2,
                axes=["PC1", "PC2"],
            )
        yield panels.Sheet("shares", "Shares", [self._shares_table()])
        yield panels.Sheet("loadings", "Loadings", self._loadings())
        if self.width > 2:
            yield panels.Sheet("contrast", "Or two columns?", self._contrast())

    @cached_property
    def _two_scores(self) -> Array:
        return self.model.project(self.X, 2)

    def _turning_chart(self) -> Chart:
        angles = np.arange(0, 181, 2)
        rays = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
        variances = np.array([self.model.variance_along(u) for u in rays])
        layout = {
            "xaxis": panels.axis("the axis's angle, in degrees", (-4, 184)) | {"dtick": 45},
            "yaxis": panels.axis("variance", panels.padded(variances, 0.1, floor=0)),
        }
        return Chart("turning", "Variance by angle", [panels.line(angles, variances)], layout)

    def _shares_table(self) -> Table:
        shares, so_far = self.model.shares, self.model.shares.cumsum()
        rows = [
            [f"PC{j + 1}", num(variance), percent(so_far[j]), percent(shares[j])]
            for j, variance in enumerate(self.model.variances)
        ]
        return Table(
            ["component", "variance λ", "running total", "share"],
            rows,
            list(range(self.kept)),
            shares.tolist(),
        )

    def _loadings(self) -> list[Block]:
        directions = self.model.directions[:MOST_SHOWN]
        head = ["column", *(f"PC{j + 1}" for j in range(len(directions)))]
        rows = [
            [name, *map(fixed, weights)]
            for name, weights in zip(self.problem.names, directions.T, strict=True)
        ]
        return [
            Table(head, rows),
            Note("Each component is a unit vector of weights on the columns."),
        ]

    def _contrast(self) -> list[Block]:
        names, spreads = self.problem.names, self.model.covariance.diagonal()
        widest = np.sort(
            np.argsort(-(spreads / spreads.sum()).round(9), kind="stable")[:2]
        ).tolist()
        choices = {"PC1 and PC2": float(self.model.shares[:2].sum())}
        for pair, kind in (([0, 1], "drawn"), (widest, "widest"))[: 1 + (widest != [0, 1])]:
            choices[f"{listed([names[j] for j in pair])} ({kind})"] = (
                spreads[pair].sum() / spreads.sum()
            )
        rows = [[name, percent(share)] for name, share in choices.items()]
        return [
            Table(["keeping", "variance kept"], rows, [0], list(choices.values())),
            Note("PCA selects no column: each component mixes all of them."),
        ]

    def derived(self) -> Dataset:
        """Every row of the table, sampled or not. One with a missing input has no scores."""
        data = self.problem.data
        points = np.column_stack([one.read(data[one.column]) for one in self.problem.plan.inputs])
        scores = self.model.project(self.problem.to_model(points), 2)
        stem = "Component " if data.target in ("PC1", "PC2") else "PC"
        columns = [Column(f"{stem}{j + 1}", values) for j, values in enumerate(scores.T)]
        features = tuple(column.name for column in columns)
        if data.target:
            columns.append(data[data.target])
        return Dataset(
            f"Components of {data.name}",
            tuple(columns),
            data.target,
            features,
            classes=data.classes,
            measured=data.measured,
        )

    def explain(self, model: Components | Array, x: Array) -> Explanation | None:
        if self.width > 2:
            return None
        if not isinstance(model, Components):
            return Explanation([formula(r"x - \mu = @", vec(self._centred_row(x)))])
        scores = model.project(x)
        ends = self._places(np.array([x, model.rebuild(scores)]))
        return Explanation(
            [*self._scoring(x), *self._rebuilding(scores)], [Path(ends, "focus"), Dot(ends[1])]
        )

    def predict(self, model: Components, X: Array) -> Array:
        """Each row's scores on the components that are kept."""
        return model.project(X)

    def describe(self, model: Components) -> dict[str, Any]:
        return {
            "inputs": self.problem.names,
            "kept": model.kept,
            "mean": self.problem.to_data(model.mean).tolist(),
            "variances": model.variances.tolist(),
            "variance_shares": model.shares.tolist(),
            "directions": model.directions.tolist(),
        }

    def estimator(self) -> Estimator:
        return Estimator(
            ["from sklearn.decomposition import PCA"],
            f"PCA(n_components={min(self.kept, len(self.X))})",
            "This prints each row's scores. scikit-learn's variances divide by n − 1.",
            method="transform",
        )


def _portion(model: Components, chosen: slice) -> str:
    """The share of these components, never rounded to all or nothing."""
    share = model.shares[chosen].sum()
    if 0 < share < 0.0005:
        return "under 0.1%"
    whole = np.count_nonzero(model.variances[chosen]) == np.count_nonzero(model.variances)
    return "over 99.9%" if share >= 0.9995 and not whole else percent(share)


def _brief(values: Array) -> str:
    """A vector, cut short where it would not fit."""
    return vec(values) if len(values) <= MOST_SHOWN else f"{vec(values[:MOST_SHOWN])[:-1]}, …)"
