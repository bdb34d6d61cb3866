"""What each step of PCA says."""

from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.pca import Components, Covaried, Found, Projected, Rebuilt, Tried
from chalkstep.contract.predicting import Explanation
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Dot, Handle, Label, Path, Rings
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.text import (
    as_shown,
    count,
    factor,
    fixed,
    listed,
    num,
    percent,
    subscript,
    vec,
)

from .picture import Picture, pair_of
from .sums import MOST_SHOWN, Sums, brief

EXAMPLE = Rings([0], role="worked out at this step")
MOST_POINTS_TOLD = 500


class Frames:
    def __init__(self, picture: Picture, settings: Settings) -> None:
        self.picture, self.settings = picture, settings
        self.problem, self.plane, self.model = picture.problem, picture.plane, picture.model
        self.X, self.mean, self.width = self.problem.X, picture.mean, picture.width
        self.kept, self.point = self.model.kept, self.problem.number(0)
        self.sums = Sums(self.problem, self.model, settings["divisor"])

    def of(self, step: Step[Any]) -> Frame:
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
        centre = [Dot(self.picture.places(self.mean), "model")] if self.plane else []
        return replace(
            frame, marks=[*frame.marks, *centre] if self.plane else [], colours=self.picture.colours
        )

    def explain(self, model: Components | Array, x: Array) -> Explanation:
        units = r"\text{standardised } " * self.problem.plan.standardise
        centred = formula(
            rf"{units}x - \mu = @ - @ = @", *map(brief, (x, self.mean, self.sums.centred(x)))
        )
        if not isinstance(model, Components):
            return Explanation([centred])
        scores = model.project(x)
        ends = self.picture.places(np.array([x, model.rebuild(scores)]))
        return Explanation(
            [centred, *self.sums.scores(x), *self.sums.rebuilt(scores)],
            [Path(ends, "focus"), Dot(ends[1])],
        )

    def _centred(self) -> Frame:
        x, first = self.X[0], "PCA starts by centring the data"
        if self.problem.plan.standardise:
            first = "PCA needs centred data, and standardising has already done that"
        working = [
            *self.sums.mean(),
            Note(f"For example, point {self.point} becomes:"),
            formula(
                r"x - \mu = @ - @ = @",
                *(FromPoint(brief(x), self.point), brief(self.mean), brief(self.sums.centred(x))),
            ),
            *self.sums.other_columns({"mean": self.mean}),
        ]
        return Frame(
            f"{first}: subtracting the mean μ from every point puts the origin in the middle.",
            working,
            [*self.picture.cross(), Label(self.picture.places(self.mean), "μ"), EXAMPLE],
        )

    def _covaried(self, step: Covaried) -> Frame:
        C, names = step.model.covariance, self.problem.names[:MOST_SHOWN]
        head = ["C", *(f"x{subscript(j + 1)}" for j in range(len(names)))]
        titles = [
            symbol if normalize("NFKC", symbol) == name else f"{symbol}: {name}"
            for symbol, name in zip(head[1:], names, strict=True)
        ]
        rows = [[title, *map(num, row[:MOST_SHOWN])] for title, row in zip(titles, C, strict=False)]
        working = [*self.sums.covariance(step.divisor), Table(head, rows)]
        if self.width > MOST_SHOWN:
            working.append(Note(f"These are the first {MOST_SHOWN} of {self.width} columns."))
        questions = []
        if len(self.X) <= 6 and self.width == 2:
            centred = listed([vec(self.sums.centred(x)) for x in self.X])
            asked = (
                f"The centred points are {centred}. Dividing by {step.divisor}, "
                "what is their covariance matrix?"
            )
            shown, entries = as_shown(self.sums.centred(self.X)), np.triu_indices(2)
            worked = (shown.T @ shown / step.divisor)[entries]
            questions = [Quantity(asked, ["C₁₁", "C₁₂", "C₂₂"], C[entries].tolist(), worked)]
        sentence = (
            "The covariance matrix C says how the columns vary together. Its diagonal holds their "
            f"variances, which add up to {num(C.trace())}."
        )
        return Frame(sentence, working, self.picture.cross(), questions=questions)

    def _tried(self, step: Tried) -> Frame:
        C, u, total = step.model.covariance, step.u, step.model.variances.sum()
        share = f"{num(step.variance)} of {num(total)}, or {percent(step.variance / total)}"
        if self.width == 1:
            return Frame(
                f"One column has only one axis. The variance along it is {share}.",
                [formula(r"u \cdot Cu = @", num(step.variance))],
            )
        i, j = pair_of(self.problem)
        angle, (a, b) = float(np.degrees(np.arctan2(u[j], u[i])) % 180), (i + 1, j + 1)
        terms = (f"C_{{{p}{',' * (max(a, b) > 9)}{q}}}" for p, q in ((a, a), (a, b), (b, b)))
        working: list[Block] = [
            formula("u = @", brief(u)),
            formula(
                rf"\text{{variance}} = u \cdot Cu = {next(terms)} u_{{{a}}}^2 "
                rf"+ 2 {next(terms)} u_{{{a}}} u_{{{b}}} "
                rf"+ {next(terms)} u_{{{b}}}^2"
            ),
            formula(
                r"= @ \cdot @ + 2 \cdot @ \cdot @ + @ \cdot @ = @",
                *map(factor, (C[i, i], u[i] ** 2, C[i, j], u[i] * u[j], C[j, j], u[j] ** 2)),
                num(step.variance),
            ),
        ]
        challenge = " How large can the variance get?" * (self.width == 2)
        if self.width > 2:
            most = np.linalg.eigvalsh(C[np.ix_([i, j], [i, j])])[-1]
            working.append(
                Note(
                    f"u turns within two columns only, where the variance reaches {num(most)}. "
                    f"PC1 may use all {self.width:,}."
                )
            )
        projections = self.mean + np.outer((self.X - self.mean) @ u, u)
        marks = [*self.picture.projections(projections), self.picture.line(u, "focus")]
        if self.plane and self.plane.has_two_inputs:
            start = self.picture.places(self.mean) + np.array(
                [0.35 * np.ptp(self.plane.window[0]), 0]
            )
            marks.append(Handle("axis", self.settings["axis"] or start.tolist(), label="u"))
            working.append(
                Note(f"Drag the handle u to turn the axis.{challenge}", screen_only=True)
            )
        sentence = (
            f"Try an axis u at {fixed(angle, 0)}°, and project each point on it. "
            f"The variance of the projections is {share}."
        )
        return Frame(sentence, working, marks, {"turning": [Dot([angle, step.variance])]})

    def _found(self, j: int) -> Frame:
        model, name = self.model, f"PC{j + 1}"
        variance, total, share = model.variances[j], model.variances.sum(), model.shares[j]
        rule = f"{name} has the most variance of any direction at right angles to those before"
        if j == 0:
            rule = "The first principal component, PC1, is the direction with the most variance"
        sentence = f"{rule}: {num(variance)}, or {portion(model, slice(j, j + 1))} of the total."
        if j + 1 < self.width and np.isclose(variance, model.variances[j + 1], rtol=1e-9, atol=0):
            sentence += " Other directions tie with it."
        v, direction = f"v_{{{j + 1}}}", model.directions[j]
        image, values = "@", [brief(variance * direction)]
        if self.width > 2:
            image, values = rf"\lambda_{{{j + 1}}} {v}", []
        working: list[Block] = [
            Note(f"{name} is an eigenvector of C, and its variance is the eigenvalue λ."),
            formula(f"{v} = @", brief(direction)),
            formula(rf"C{v} = {image} = @\, {v}", *values, num(variance)),
            *self.sums.share(j),
            *self.sums.other_columns({name: direction}),
        ]
        if self.width == 2 and j == 0:
            (a, b), (_, d) = model.covariance
            roots = r"\det(C - \lambda I) = (@ - \lambda)(@ - \lambda) - @^2 = 0"
            working.insert(1, formula(roots, num(a), num(d), factor(b)))
        asked = (
            f"{name} has variance {num(variance)}, and the columns' variances add up to "
            f"{num(total)}. What is its share, from 0 to 1?"
        )
        worked = as_shown(variance) / as_shown(total)
        marks = [self.picture.line(direction, "ghost"), *self.picture.arrows(j + 1)]
        return Frame(
            sentence,
            working,
            marks,
            self.picture.peak(j),
            questions=[Quantity(asked, ["share"], [share], [worked])] if j == 0 else [],
        )

    def _projected(self, step: Projected) -> Frame:
        x, scores = self.X[0], step.scores[0]
        point = f"point {self.point}"
        sentence = (
            f"Each point is projected on {self._kept_names}. A component score says how far along "
            f"it lands, so {count(self.width, 'number')} become{'s' * (self.width == 1)} "
            f"{self.kept:,}."
        )
        if self.kept < self.width:
            sentence += " That is dimensionality reduction."
        working = [
            Note(f"For example, {point} has x − μ = {brief(self.sums.centred(x))}:"),
            *self.sums.scores(x, self.point),
            Note(f"Variance kept by {self._kept_names}: {portion(self.model, slice(self.kept))}."),
        ]
        asked = (
            f"Centred, {point} is {vec(self.sums.centred(x))}, and PC1 is "
            f"{vec(self.model.directions[0])}. What is the point's score on PC1?"
        )
        marks = [
            *self.picture.projections(self.model.rebuild(step.scores)),
            *self.picture.kept_line(),
            EXAMPLE,
        ]
        worked = as_shown(self.sums.centred(x)) @ as_shown(self.model.directions[0])
        questions = [Quantity(asked, ["z₁"], [scores[0]], [worked])] * (self.width <= MOST_SHOWN)
        over, roles = self.picture.peak(0), self._roles(step.scores)
        return Frame(sentence, working, marks, over, questions=questions, roles=roles)

    def _rebuilt(self, step: Rebuilt) -> Frame:
        lost = self.model.variances[self.kept :].sum()
        share = portion(self.model, slice(self.kept, None))
        loss = f"That loses {share} of the variance." if lost else "Nothing is lost."
        rebuilt = "The hollow points are the data" if self.plane else "The data is"
        sentence = (
            "PCA has found the directions in which the points spread most. "
            f"{rebuilt} rebuilt from {self._kept_names} alone. {loss}"
        )
        working = [
            Note(f"For example, point {self.point} is at {brief(self.X[0])}, and is rebuilt at:"),
            *self.sums.rebuilt(step.scores[0], self.point),
            Note("The reconstruction error is the variance left out:"),
            *self.sums.error(step.scores),
        ]
        marks = [
            *self.picture.projections(step.rebuilt, "change" if self.width <= 2 else "guide"),
            *self.picture.kept_line(),
            *self.picture.arrows(max(2, self.kept)),
            EXAMPLE,
        ]
        return Frame(sentence, working, marks, self.picture.peak(0), roles=self._roles(step.scores))

    @property
    def _kept_names(self) -> str:
        return {1: "PC1", 2: "PC1 and PC2"}.get(self.kept, f"PC1 to PC{self.kept}")

    def _roles(self, scores: Array) -> list[Role]:
        if len(scores) > MOST_POINTS_TOLD:
            return []
        name = "score on PC1" if self.kept == 1 else "scores"
        return [Role(self.problem.train, [f"{name}: {vec(z, MOST_SHOWN)}" for z in scores])]


def portion(model: Components, chosen: slice) -> str:
    """The share of these components, never rounded to all or nothing."""
    share = model.shares[chosen].sum()
    if 0 < share < 0.0005:
        return "under 0.1%"
    whole = np.count_nonzero(model.variances[chosen]) == np.count_nonzero(model.variances)
    return "over 99.9%" if share >= 0.9995 and not whole else percent(share)
