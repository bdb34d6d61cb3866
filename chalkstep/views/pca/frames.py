"""What each step of PCA says."""

from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.pca import Components, Covaried, Found, Projected, Rebuilt, Tried
from chalkstep.algorithms.rounding import zero_if_tiny

from ..core.abilities import Explanation
from ..core.frame import Frame
from ..core.marks import (
    Dot,
    Handle,
    Label,
    Path,
    Rings,
)
from ..core.settings import Settings
from ..core.text import (
    as_shown,
    count,
    factor,
    fixed,
    listed,
    num,
    percent,
    subscript,
    vec,
    vec_factor,
)
from ..core.working import Block, Formula, Note, Quantity, Table, formula, repeated
from .picture import Picture, pair_of

MOST_SHOWN = 4


class Frames:
    def __init__(self, picture: Picture, settings: Settings) -> None:
        self.picture, self.settings = picture, settings
        self.problem, self.plane, self.model = picture.problem, picture.plane, picture.model
        self.X, self.mean, self.width = self.problem.X, picture.mean, picture.width
        self.kept = self.model.kept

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
            rf"{units}x - \mu = @ - @ = @", *map(_brief, (x, self.mean, self._centred_row(x)))
        )
        if not isinstance(model, Components):
            return Explanation([centred])
        scores = model.project(x)
        ends = self.picture.places(np.array([x, model.rebuild(scores)]))
        return Explanation(
            [centred, *self._scoring(x), *self._rebuilding(scores)],
            [Path(ends, "focus"), Dot(ends[1])],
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
        marks = [*self.picture.cross(), Label(self.picture.places(self.mean), "μ"), Rings([0])]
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
            shown, entries = as_shown(self._centred_row(self.X)), np.triu_indices(2)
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
            formula("u = @", _brief(u)),
            formula(
                rf"u \cdot Cu = {next(terms)} u_{{{a}}}^2 + 2 {next(terms)} u_{{{a}}} u_{{{b}}} "
                rf"+ {next(terms)} u_{{{b}}}^2"
            ),
            formula(
                r"= @ \cdot @ + 2 \cdot @ \cdot @ + @ \cdot @ = @",
                *map(factor, (C[i, i], u[i] ** 2, C[i, j], u[i] * u[j], C[j, j], u[j] ** 2)),
                num(step.variance),
            ),
            Note("Drag the handle u to turn the axis. How much can you capture?", screen_only=True),
        ]
        shadows = self.mean + np.outer((self.X - self.mean) @ u, u)
        marks = [*self.picture.shadows(shadows), self.picture.line(u, "focus")]
        if self.plane and self.plane.has_two_inputs:
            start = self.picture.places(self.mean) + np.array(
                [0.35 * np.ptp(self.plane.window[0]), 0]
            )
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
        worked = as_shown(variance) / as_shown(total)
        marks = [self.picture.line(model.directions[j], "ghost"), *self.picture.arrows(j + 1)]
        return Frame(
            sentence,
            working,
            marks,
            self.picture.peak(j),
            questions=[Quantity(asked, ["share"], [share], [worked])] if j == 0 else [],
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
        marks = [
            *self.picture.shadows(self.model.rebuild(step.scores)),
            *self.picture.kept_line(),
            Rings([0]),
        ]
        worked = as_shown(self._centred_row(x)) @ as_shown(self.model.directions[0])
        questions = [Quantity(asked, ["z₁"], [scores[0]], [worked])] * (self.width <= MOST_SHOWN)
        return Frame(sentence, working, marks, self.picture.peak(0), questions=questions)

    def _rebuilt(self, step: Rebuilt) -> Frame:
        lost = self.model.variances[self.kept :].sum()
        share = portion(self.model, slice(self.kept, None))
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
            *self.picture.shadows(step.rebuilt, "change" if self.width <= 2 else "guide"),
            *self.picture.kept_line(),
            *self.picture.arrows(max(2, self.kept)),
            Rings([0]),
        ]
        return Frame(
            sentence, [lead, *self._rebuilding(step.scores[0]), error], marks, self.picture.peak(0)
        )

    def _centred_row(self, x: Array) -> Array:
        return zero_if_tiny(x - self.mean, np.abs(x))

    def _scoring(self, x: Array) -> list[Formula]:
        lines = []
        for j, score in enumerate(self.model.project(x)[:MOST_SHOWN]):
            template, values = rf"z_{j + 1} = v_{j + 1} \cdot (x - \mu)", []
            if self.width <= MOST_SHOWN:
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


def portion(model: Components, chosen: slice) -> str:
    """The share of these components, never rounded to all or nothing."""
    share = model.shares[chosen].sum()
    if 0 < share < 0.0005:
        return "under 0.1%"
    whole = np.count_nonzero(model.variances[chosen]) == np.count_nonzero(model.variances)
    return "over 99.9%" if share >= 0.9995 and not whole else percent(share)


def _brief(values: Array) -> str:
    return vec_factor(values, MOST_SHOWN)
