"""Tells each kind of step of PCA."""

from unicodedata import normalize

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.pca import Centred, Components, Covaried, Found, Projected, Rebuilt, Tried
from chalkstep.contract import Explanation, ask, tells
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Dot, Handle, Label, Path, Rings
from chalkstep.vocabulary.prose import FromPoint, say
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

from .facts import facts_of, share_of
from .picture import AxesPicture, at_angle, pair_of
from .settings import PcaSettings
from .working import MOST_SHOWN, Working, brief

EXAMPLE = Rings([0], role="worked out at this step")


class PcaSteps:
    def __init__(self, picture: AxesPicture, settings: PcaSettings) -> None:
        self.picture, self.settings = picture, settings
        self.problem, self.plane, self.model = picture.problem, picture.plane, picture.model
        self.X, self.mean, self.width = self.problem.X, picture.mean, picture.width
        self.kept = self.model.kept
        # The first point is the worked example.
        self.example, self.number = self.problem.point(0), self.problem.number(0)
        self.working = Working(self.problem, self.model, settings.divisor)

    def explain(self, model: Components | Array, x: Array) -> Explanation:
        units = r"\text{standardised } " if self.problem.plan.standardise else ""
        centred = formula(
            rf"{units}x - \mu = @ - @ = @", *map(brief, (x, self.mean, self.working.centred(x)))
        )
        if not isinstance(model, Components):
            return Explanation([centred])
        scores = model.project(x)
        ends = self.picture.places(np.array([x, model.rebuild(scores)]))
        return Explanation(
            [centred, *self.working.scores(x), *self.working.rebuilt(scores)],
            [Path(ends, "focus"), Dot(ends[1])],
        )

    @tells
    def centred(self, step: Centred) -> Frame:
        x, first = self.X[0], "PCA starts by centring the data"
        if self.problem.plan.standardise:
            first = "PCA needs centred data, and standardising has already done that"
        working = [
            *self.working.mean(),
            Note(say("For example, ", self.example, " becomes:")),
            formula(
                r"x - \mu = @ - @ = @",
                *(
                    FromPoint(brief(x), self.number),
                    brief(self.mean),
                    brief(self.working.centred(x)),
                ),
            ),
            *self.working.other_columns({"mean": self.mean}),
        ]
        return Frame(
            f"{first}: subtracting the mean μ from every point puts the origin in the middle.",
            working,
            [*self.picture.cross(), Label(self.picture.places(self.mean), "μ"), EXAMPLE],
        )

    @tells
    def covaried(self, step: Covaried) -> Frame:
        C, names = step.model.covariance, self.problem.names[:MOST_SHOWN]
        head = ["C", *(f"x{subscript(j + 1)}" for j in range(len(names)))]
        titles = [
            symbol if normalize("NFKC", symbol) == name else f"{symbol}: {name}"
            for symbol, name in zip(head[1:], names, strict=True)
        ]
        rows = [[title, *map(num, row[:MOST_SHOWN])] for title, row in zip(titles, C, strict=False)]
        working = [*self.working.covariance(step.divisor), Table(head, rows)]
        if self.width > MOST_SHOWN:
            working.append(Note(f"These are the first {MOST_SHOWN} of {self.width} columns."))
        questions = []
        if len(self.X) <= 6 and self.width == 2:
            centred = listed([vec(self.working.centred(x)) for x in self.X])
            asked = (
                f"The centred points are {centred}. Dividing by {step.divisor}, "
                "what is their covariance matrix?"
            )
            shown, entries = as_shown(self.working.centred(self.X)), np.triu_indices(2)
            worked = (shown.T @ shown / step.divisor)[entries]
            questions = [ask(asked, facts_of(self.problem, step)["entries"], worked=worked)]
        sentence = (
            "The covariance matrix C says how the columns vary together. Its diagonal holds their "
            f"variances, which add up to {num(C.trace())}."
        )
        return Frame(sentence, working, self.picture.cross(), questions=questions)

    @tells
    def tried(self, step: Tried) -> Frame:
        C, u, total = step.model.covariance, step.u, step.model.variances.sum()
        share = f"{num(step.variance)} of {num(total)}, or {percent(step.variance / total)}"
        if self.width == 1:
            return Frame(
                f"One column has only one axis. The variance along it is {share}.",
                [formula(r"u \cdot Cu = @", num(step.variance))],
            )
        i, j = pair_of(self.problem)
        angle, (a, b) = float(np.degrees(np.arctan2(u[j], u[i])) % 180), (i + 1, j + 1)
        comma = "," if max(a, b) > 9 else ""
        c_aa, c_ab, c_bb = (f"C_{{{p}{comma}{q}}}" for p, q in ((a, a), (a, b), (b, b)))
        working: list[Block] = [
            formula("u = @", brief(u)),
            formula(
                rf"\text{{variance}} = u \cdot Cu = {c_aa} u_{{{a}}}^2 "
                rf"+ 2 {c_ab} u_{{{a}}} u_{{{b}}} + {c_bb} u_{{{b}}}^2"
            ),
            formula(
                r"= @ \cdot @ + 2 \cdot @ \cdot @ + @ \cdot @ = @",
                *map(factor, (C[i, i], u[i] ** 2, C[i, j], u[i] * u[j], C[j, j], u[j] ** 2)),
                num(step.variance),
            ),
        ]
        challenge = " How large can the variance get?" if self.width == 2 else ""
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
        if self.plane and self.plane.has_two_inputs and self.plane.draws_columns:
            start = self.picture.places(self.mean) + np.array(
                [0.35 * np.ptp(self.plane.window[0]), 0]
            )
            place = self.settings.axis or start.tolist()
            marks.append(
                Handle("axis", place, label="u", name="The axis u", prompt="Drag the axis")
            )
            working.append(
                Note(f"Drag the handle u to turn the axis.{challenge}", screen_only=True)
            )
        sentence = (
            f"Try an axis u at {fixed(angle, 0)}°, and project each point on it. "
            f"The variance of the projections is {share}."
        )
        return Frame(sentence, working, marks, at_angle(angle, step.variance))

    @tells
    def found(self, step: Found) -> Frame:
        model, j, name = self.model, step.j, f"PC{step.j + 1}"
        variance, total = step.variance, model.variances.sum()
        rule = f"{name} has the most variance of any direction at right angles to those before"
        if j == 0:
            rule = "The first principal component, PC1, is the direction with the most variance"
        sentence = f"{rule}: {num(variance)}, or {share_of(model, slice(j, j + 1))} of the total."
        if j + 1 < self.width and np.isclose(variance, model.variances[j + 1], rtol=1e-9, atol=0):
            sentence += " Other directions tie with it."
        questions = []
        if j == 0:
            asked = (
                f"{name} has variance {num(variance)}, and the columns' variances add up to "
                f"{num(total)}. What is its share, from 0 to 1?"
            )
            share = facts_of(self.problem, step)["share"]
            questions = [ask(asked, share, worked=[as_shown(variance) / as_shown(total)])]
        marks = [self.picture.line(step.direction, "ghost"), *self.picture.arrows(j + 1)]
        over = self.picture.on_angle_chart(j)
        return Frame(sentence, self.working.eigenvector(j), marks, over, questions=questions)

    @tells
    def projected(self, step: Projected) -> Frame:
        x = self.X[0]
        centred, v = self.working.centred(x), self.model.directions[0]
        verb = "becomes" if self.width == 1 else "become"
        sentence = (
            f"Each point is projected on {self._kept_names}. A component score says how far along "
            f"it lands, so {count(self.width, 'number')} {verb} {self.kept:,}."
        )
        if self.kept < self.width:
            sentence += " That is dimensionality reduction."
        working = [
            Note(say("For example, ", self.example, f" has x − μ = {brief(centred)}:")),
            *self.working.scores(x, self.number),
            Note(f"Variance kept by {self._kept_names}: {share_of(self.model, slice(self.kept))}."),
        ]
        questions = []
        if self.width <= MOST_SHOWN:
            given = say("Centred, ", self.example, f" is {vec(centred)}, and PC1 is {vec(v)}.")
            asked = say(given, " What is the point's score on PC1?")
            score = facts_of(self.problem, step)["score"]
            questions = [ask(asked, score, worked=[as_shown(centred) @ as_shown(v)])]
        marks = [
            *self.picture.projections(self.model.rebuild(step.scores)),
            *self.picture.kept_line(),
            EXAMPLE,
        ]
        return Frame(sentence, working, marks, self.picture.on_angle_chart(0), questions=questions)

    @tells
    def rebuilt(self, step: Rebuilt) -> Frame:
        lost = self.model.variances[self.kept :].sum()
        share = share_of(self.model, slice(self.kept, None))
        loss = f"That loses {share} of the variance." if lost else "Nothing is lost."
        is_in_view = self.plane and (self.plane.draws_columns or self.kept == 1)
        rebuilt = "The hollow points are the data" if is_in_view else "The data is"
        sentence = (
            "PCA has found the directions in which the points spread most. "
            f"{rebuilt} rebuilt from {self._kept_names} alone. {loss}"
        )
        working = [
            Note(
                say("For example, ", self.example, f" is at {brief(self.X[0])}, and is rebuilt at:")
            ),
            *self.working.rebuilt(step.scores[0], self.number),
            Note("The reconstruction error is the variance left out:"),
            *self.working.error(step.scores),
        ]
        marks = [
            *self.picture.projections(step.rebuilt, "change" if self.width <= 2 else "guide"),
            *self.picture.kept_line(),
            *self.picture.arrows(max(2, self.kept)),
            EXAMPLE,
        ]
        return Frame(sentence, working, marks, self.picture.on_angle_chart(0))

    @property
    def _kept_names(self) -> str:
        return {1: "PC1", 2: "PC1 and PC2"}.get(self.kept, f"PC1 to PC{self.kept}")
