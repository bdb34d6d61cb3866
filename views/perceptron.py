"""The perceptron's page: each check and update, with the line that it turns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar

import numpy as np

from algorithms import perceptron, separability
from algorithms.core.settings import declare
from algorithms.core.steps import Array, Step, Steps, Stop
from algorithms.features import Extra, expand, powers_for
from algorithms.perceptron import Checked, Line, Passed, PerceptronStep, Started, Updated

from .core import panels
from .core.marks import Arrow, Contour, Group, Mark, Regions, Rings, Rule
from .core.plane import Plane
from .core.problem import Problem
from .core.text import count, factor, listed, monomial, num, signed, vec, vec_factor
from .core.view import (
    POSITIVE,
    QUERY,
    SCALE,
    TASK,
    TEST,
    Control,
    Estimator,
    Explanation,
    Frame,
    Refusal,
    Settings,
    View,
    declared,
)
from .core.working import (
    Block,
    Choice,
    Formula,
    Note,
    Offer,
    Quantity,
    Table,
    formula,
    sum_of_products,
)

MOST_FEATURES = 2000
MOST_CONSTRAINT_NUMBERS = 2_000_000


class PerceptronView(View):
    name = "perceptron"
    order = 3
    title = short_title = "Perceptron"
    teaches = "Learning from mistakes: each wrong point turns the line, until none is wrong."
    example = "data=blobs&size=30&noise=0.5&seed=5"
    exercise = "data=blobs&size=4&noise=0.5&grid=1&epochs=3"
    presets: ClassVar = {
        "AND, by hand": "data=and",
        "XOR never settles": "data=xor_gate&step=end",
        "XOR with x₁x₂": "data=xor_gate&extra=product&step=end",
        "Circles with squares": "data=circles&noise=0.15&extra=squares&step=end",
        "One outlier, and the pocket": "data=outlier&size=40&variant=pocket&epochs=20&step=end",
        "Three classes": "data=three&size=45&noise=0.1&step=end",
    }
    declared = declared(
        perceptron.train, declare("extra", Extra, "none"), SCALE, POSITIVE, TEST, TASK, QUERY
    )
    controls: ClassVar = {
        "rate": Control("Learning rate η", main=True, suggestions=(0.01, 0.1, 0.5, 1, 2, 10)),
        "extra": Control(
            "Extra features",
            "A line in more features is a curve in the plane.",
            main=True,
            names={"product": "x₁x₂", "squares": "x₁² and x₂²", "quadratic": "x₁x₂, x₁² and x₂²"},
        ),
        "variant": Control(
            "Variant",
            "Pocket answers with the best weights so far; averaged, with the mean of them all.",
            main=True,
        ),
        "epochs": Control("Most passes", suggestions=(1, 5, 20, 50, 100, 1000)),
        "order": Control(
            "Order of points", names={"given": "As given", "shuffled": "Shuffled each pass"}
        ),
        "start": Control(
            "Starting weights", "The weights and then b, such as 1, −1, 0.", of_data=True
        ),
        "task": Control(),
    }

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        inputs = len(problem.names)
        if (
            settings["extra"] in ("product", "quadratic")
            and inputs * (inputs + 1) > 2 * MOST_FEATURES
        ):
            raise Refusal(
                f"Products of {inputs} columns pass the limit of {MOST_FEATURES:,} features."
            )
        self.powers = powers_for(inputs, settings["extra"])
        self.X = expand(problem.X, self.powers)
        self.binary = len(problem.classes) == 2
        self.plus = int(settings["positive"] == "last")
        self.y = np.where(problem.y == self.plus, 1, -1) if self.binary else problem.y
        if settings["start"] and (
            not self.binary or len(settings["start"]) != len(self.powers) + 1
        ):
            raise Refusal(
                (
                    f"The starting weights need {len(self.powers) + 1} numbers here: the weights, "
                    "then b."
                )
                if self.binary
                else "With more than two classes, the weights start at zero.",
                Offer("Start from zero", {"start": ""}),
            )
        self.passes: list[tuple[int, int]] = []
        self.first_updates: list[int] = []
        self.longest = 0.0
        self.picture = cache(self._picture)

    def code(self) -> Sequence[Callable[..., Steps]]:
        return [perceptron.train if self.binary else perceptron.train_classes]

    def steps(self) -> Steps:
        (train,) = self.code()
        return train(self.X, self.y, **self.arguments(train))

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Checked):
            return "mistake" if step.margin <= 0 else None
        if isinstance(step, Passed):
            self.passes.append((number, step.mistakes))
            return "pass"
        if isinstance(step, Updated) and step.updates <= 2:
            self.first_updates.append(number)
        if isinstance(step, PerceptronStep) and self.binary:
            self.longest = max(self.longest, float(step.line.w @ step.line.w) ** 0.5)
        return None

    def opening_step(self) -> int:
        return self.first_updates[-1] if self.first_updates else 0

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, PerceptronStep)
        marks: list[Mark] = [self.picture(step.model, step.line)]
        over = {"passes": [Rule(x=max(1, step.epoch))]}
        match step:
            case Checked():
                return self._checked(step, marks, over)
            case Updated():
                return self._updated(step, marks, over)
            case Passed():
                return Frame(self._passed(step), self._weights(step), marks, over)
        assert isinstance(step, Started)
        return Frame(
            self._started(step.line), [*self._weights(step), *self._remarks()], marks, over
        )

    def _started(self, line: Line) -> str:
        if not self.binary:
            return "Each class gets its own weights, all zero at first. The highest score wins."
        plus, minus = self.problem.tags[self.plus], self.problem.tags[1 - self.plus]
        no_line = "" if line.w.any() else " With w = 0 there is no line yet."
        return f"{plus} is y = +1 and {minus} is y = −1.{no_line}"

    def _checked(self, step: Checked, marks: list[Mark], over: dict[str, list[Rule]]) -> Frame:
        x, margin = self.X[step.i], num(step.margin)
        point = f"point {self.problem.number(step.i)} ({self.problem.tags[self.problem.y[step.i]]})"
        if step.margin > 0:
            verdict = f"is on the right side, with margin {margin}, so nothing changes."
        elif step.margin == 0:
            verdict = "has margin 0. That counts as a mistake."
        else:
            verdict = f"is on the wrong side, with margin {margin}: a mistake."
        working: list[Block]
        if self.binary:
            terms, values = sum_of_products(step.line.w, x, float(step.line.b))
            template = rf"m = y\,(w \cdot x + b) = @ \cdot ({terms}) = @"
            working = [formula(template, f"({signed(self.y[step.i])})", *values, margin)]
            facts = (
                f"x = {vec(x)}, y = {signed(self.y[step.i])}, w = {vec(step.line.w)}, "
                f"b = {num(float(step.line.b))}"
            )
        else:
            scores, rival = step.line.scores(x), self._rival(step.line, step.i)
            own, other = num(scores[self.y[step.i]]), factor(scores[rival])
            working = [
                formula("m = s_y - s_r = @ - @ = @", own, other, margin),
                self._class_table(step.line, x, [self.y[step.i], rival]),
            ]
            facts = f"x = {vec(x)}"
        question = Choice(f"Is {point} a mistake? {facts}.", ("Yes", "No"), [int(step.margin > 0)])
        marks.append(Rings([self.problem.train[step.i]]))
        sentence = f"Pass {step.epoch}: {point} {verdict}"
        return Frame(
            sentence, [*working, Note(facts)], marks, over, questions=[question], cue=marks[-1:]
        )

    def _updated(self, step: Updated, marks: list[Mark], over: dict[str, list[Rule]]) -> Frame:
        before, line, x = step.before, step.line, self.X[step.i]
        rate, number = num(self.settings["rate"]), self.problem.number(step.i)
        marks.append(Rings([self.problem.train[step.i]], "change"))
        if not self.binary:
            own, rival = self.y[step.i], self._rival(before, step.i)
            working: list[Block] = [
                formula(
                    rf"(w, b)_{{@}} \leftarrow @ {sign} @ \cdot @ = @",
                    self.problem.classes[c],
                    vec([*before.w[c], before.b[c]]),
                    rate,
                    vec([*x, 1]),
                    vec([*line.w[c], line.b[c]]),
                )
                for c, sign in ((own, "+"), (rival, "-"))
            ]
            tags = self.problem.tags
            sentence = (
                f"Update {step.updates:,}: point {number} is added to the weights of {tags[own]} "
                f"and taken from those of its rival, {tags[rival]}."
            )
            return Frame(sentence, working, marks, over)
        y, b = f"({signed(self.y[step.i])})", num(float(line.b))
        working = [
            formula(
                r"w \leftarrow w + \eta\,y\,x = @ + @ \cdot @ \cdot @ = @",
                *(vec(before.w), rate, y, vec_factor(x), vec(line.w)),
            ),
            formula(
                r"b \leftarrow b + \eta\,y = @ + @ \cdot @ = @", num(float(before.b)), rate, y, b
            ),
            *self._answer_note(step),
        ]
        if self.plane:
            marks.append(Contour(self._score(before), "ghost"))
            marks += self._arrows(before.w, line.w)
        direction = "towards" if self.y[step.i] > 0 else "away from"
        turns = "turns from the dashed line to the solid one" if before.w.any() else "appears"
        effect = (
            f"so the boundary {turns}" if line.w.any() else "and ends at zero: there is no boundary"
        )
        sentence = f"Update {step.updates:,}: w moves {direction} point {number}, {effect}."
        if not x.any():
            sentence = f"Update {step.updates:,}: point {number} is the origin, so only b changes."
        names = [*(f"w for {name}" for name in self.feature_names), "b"]
        question = Quantity(
            f"With η = {rate}, what are w and b after the update?", names, [*line.w, float(line.b)]
        )
        return Frame(sentence, working, marks, over, questions=[question])

    def _passed(self, step: Passed) -> str:
        if step.mistakes == 0:
            return (
                f"Pass {step.epoch} made no mistake: every training point is on its own side. Done."
            )
        made = f"Pass {step.epoch} made {count(step.mistakes, 'mistake')}"
        if step.repeats is not None:
            when = f"after pass {step.repeats}" if step.repeats else "at the start"
            return (
                f"{made}, and the weights are just as they were {when}. They will cycle for ever."
            )
        if step.epoch == self.settings["epochs"]:
            return f"{made}, and it was the last pass allowed."
        return f"{made}, so the points are all checked again."

    def _weights(self, step: PerceptronStep) -> list[Block]:
        if not self.binary:
            return [self._class_table(step.line), *self._answer_note(step)]
        weights = formula(r"w = @, \quad b = @", vec(step.line.w), num(float(step.line.b)))
        features = Note(f"The features are {listed(self.feature_names)}.")
        return [weights, features, *self._answer_note(step)]

    def _answer_note(self, step: PerceptronStep) -> list[Block]:
        if self.settings["variant"] == "plain":
            return []
        what = "In the pocket" if self.settings["variant"] == "pocket" else "The average so far"
        weights = (
            f"w = {vec(step.model.w)}, b = {num(float(step.model.b))}, " if self.binary else ""
        )
        return [
            Note(f"{what} (shaded): {weights}{count(self._errors(step.model), 'training error')}.")
        ]

    def _remarks(self) -> Iterator[Block]:
        if not any(self.settings["start"]):
            yield Note(
                "From a zero start, η only rescales the weights: "
                "the lines are the same at any rate."
            )

    def _class_table(self, line: Line, x: Array | None = None, lit: Sequence[int] = ()) -> Table:
        rows = [
            [tag, vec(w), num(b)]
            for tag, w, b in zip(self.problem.tags, line.w, line.b, strict=True)
        ]
        if x is None:
            return Table(["class", "w", "b"], rows)
        scored = [[*row, num(score)] for row, score in zip(rows, line.scores(x), strict=True)]
        return Table(["class", "w", "b", "s = w·x + b"], scored, lit)

    def _rival(self, line: Line, i: int) -> int:
        return perceptron.rival(line, self.X[i], self.y[i], self._noise)[0]

    @cached_property
    def _noise(self) -> float:
        return perceptron.rounding_noise(self.X, self.settings["rate"])

    def _errors(self, model: Line) -> int:
        return int(np.sum(model.predict(self.X) != self.y))

    @cached_property
    def feature_names(self) -> list[str]:
        return [monomial(row, self.problem.names) for row in self.powers]

    def _score(self, line: Line) -> Any:
        assert self.plane
        return self.plane.polynomial(line.w, float(line.b), self.powers)

    def _picture(self, model: Line, line: Line) -> Group:
        if not self.plane:
            return Group([])
        colours, spread = self.problem.colours, float(np.abs(model.scores(self.X)).mean())
        steepness = 2 / spread if spread else 1.0
        if not self.binary:
            scores = [
                self.plane.polynomial(w, b, self.powers)
                for w, b in zip(model.w, model.b, strict=True)
            ]
            return Group([Regions(scores, colours, steepness)])
        score = self._score(model)
        marks: list[Mark] = [
            Regions([score], [colours[1 - self.plus], colours[self.plus]], steepness)
        ]
        if model is not line:
            marks.append(Contour(score, "target"))
        marks.append(Contour(score if model is line else self._score(line)))
        return Group([*marks, *self._arrows(None, line.w)])

    def _arrows(self, before: Array | None, w: Array) -> list[Mark]:
        """w, or the step to it, from the origin; from the middle if that is out of sight."""
        if not (self.plane and self.plane.has_two_inputs and len(w) == 2 and self.longest):
            return []
        plane, (origin, shrink) = self.plane, self._arrow_frame
        start, end = plane.place(origin), plane.place(origin + shrink * w)
        if before is not None:
            old = plane.place(origin + shrink * before)
            return [Arrow(start, old, "ghost"), Arrow(old, end, "change", "ηyx")]
        caption = [plane.caption(f"arrows are drawn at {num(shrink)} × their length")] * (
            shrink != 1
        )
        return [Arrow(start, end, "model", "w"), *caption]

    @cached_property
    def _arrow_frame(self) -> tuple[Array, float]:
        assert self.plane
        low, high = self.problem.to_model(self.plane.window.T)
        room = min(-low.max(), high.min())
        origin = np.zeros(2) if room > 0.15 * (high - low)[0] else (low + high) / 2
        fit = 0.95 * min((origin - low).min(), (high - origin).min()) / self.longest
        if 0.8 <= fit <= 8:
            return origin, 1.0
        decade = 10 ** np.floor(np.log10(fit))
        return origin, float(max(m * decade for m in (1, 2, 2.5, 5) if m * decade <= fit * 1.001))

    @cached_property
    def separable(self) -> bool | None:
        """None where the linear program would be too large to be worth the wait."""
        if self.trace.stop is Stop.CONVERGED:
            return True
        size = self.X.size * (1 if self.binary else len(self.problem.classes) ** 2)
        return (
            separability.is_separable(self.X, self.y) if size <= MOST_CONSTRAINT_NUMBERS else None
        )

    def outcome(self) -> str:
        last = self.trace.last
        assert isinstance(last, PerceptronStep)
        work = f"{count(last.epoch, 'pass', 'passes')} and {count(last.updates, 'update')}"
        if self.trace.stop is Stop.CONVERGED:
            weights = (
                f": w = {vec(last.model.w)}, b = {num(float(last.model.b))}" if self.binary else ""
            )
            average = (
                f"; the average{weights[1:] and ' is' + weights[1:]} makes "
                f"{count(self._errors(last.model), 'error')}"
            )
            return (
                "Converged after "
                f"{work}{average if self.settings['variant'] == 'averaged' else weights}."
            )
        verdict = {
            True: " The data is separable, so more passes would end it.",
            False: " No line separates this data."
            if self.settings["extra"] == "none"
            else " These features cannot separate this data.",
            None: "",
        }[self.separable]
        ending = (
            "Cycling"
            if self.trace.stop is Stop.CYCLING
            else "Not converged yet"
            if self.separable is not False
            else "Not converged"
        )
        return f"{ending} after {work}.{verdict}"

    def panels(self) -> Iterator[panels.Panel]:
        ends, mistakes = np.array(self.passes or [(0, 0)]).T
        passes = np.arange(1, len(ends) + 1)
        trace = panels.line(passes, mistakes)
        if len(passes) <= 60:
            trace = {
                "type": "bar",
                "x": passes.tolist(),
                "y": mistakes.tolist(),
                "marker": {"color": "@ghost"},
                "showlegend": False,
            }
        layout = {
            "xaxis": panels.axis("pass", (0.4, len(ends) + 0.6), whole=True),
            "yaxis": panels.axis("mistakes", (0, 1.1 * max(1, mistakes.max())), whole=True),
        }
        yield panels.Chart("passes", "Mistakes", [trace], layout, stops=np.append(0, ends))
        yield panels.Sheet("bound", "Mistakes", list(self._guarantee()))

    def _guarantee(self) -> Iterator[Block]:
        last = self.trace.last
        assert isinstance(last, PerceptronStep)
        if not self.separable:
            yield Note(
                "A linear program finds no weights that put every point on its own side: "
                "the data is not separable, and no number of passes will end the run."
            )
            return
        yield Note("The data is separable, so the perceptron must converge.")
        bound = separability.mistake_bound(self.X, self.y)
        if bound and not any(self.settings["start"]):
            yield Formula(
                r"\left(\frac{R}{\gamma}\right)^2 = \left(\frac{@}{@}\right)^2 = @",
                [num(bound.radius), num(bound.margin), num(bound.mistakes)],
            )
            yield Note(f"That is the most mistakes it can make. It made {last.updates:,}.")
        else:
            why = "holds only from a zero start" if bound else "is too large to compute reliably"
            yield Note(f"The mistake bound (R/γ)² {why}. It made {count(last.updates, 'mistake')}.")

    def explain(self, model: Line, x: Array) -> Explanation:
        features, answer = expand(x[None], self.powers)[0], int(self.predict(model, x[None])[0])
        tag, colour = self.problem.tags[answer], self.problem.colours[answer]
        if not self.binary:
            table = self._class_table(model, features, [answer])
            return Explanation(
                [table, Note(f"At x = {vec(features)}, {tag} scores highest.")], [], colour
            )
        terms, values = sum_of_products(model.w, features, float(model.b))
        total = formula(
            rf"w \cdot x + b = {terms} = @", *values, num(float(model.scores(features)))
        )
        side = "above zero" if answer == self.plus else "not above zero"
        return Explanation(
            [total, Note(f"That is {side}, so the prediction is {tag}.")], [], colour
        )

    def predict(self, model: Line, X: Array) -> Array:
        answers = model.predict(expand(X, self.powers))
        return np.where(answers > 0, self.plus, 1 - self.plus) if self.binary else answers

    def describe(self, model: Line) -> dict[str, Any]:
        last = self.trace.last
        assert isinstance(last, PerceptronStep)
        classes = self.problem.classes
        return {
            "inputs": self.feature_names,
            "w": model.w.tolist(),
            "b": model.b.tolist(),
            **({"positive": classes[self.plus]} if self.binary else {"classes": classes}),
            "updates": last.updates,
            "passes": last.epoch,
            "separable": self.separable,
        }

    def estimator(self) -> Estimator | None:
        s, last = self.settings, self.trace.last
        assert isinstance(last, PerceptronStep)
        if (
            not self.binary
            or s["variant"] == "pocket"
            or s["order"] != "given"
            or any(s["start"])
            or self.trace.reached_limit
        ):
            return None
        model = (
            'SGDClassifier(loss="perceptron", penalty=None, learning_rate="constant", '
            f"eta0={s['rate']!r}, "
            f"max_iter={last.epoch}, tol=None, shuffle=False, average={s['variant'] == 'averaged'})"
        )
        imports = ["from sklearn.linear_model import SGDClassifier"]
        if s["extra"] == "none":
            return Estimator(imports, model)
        imports += [
            "from sklearn.pipeline import make_pipeline",
            "from sklearn.preprocessing import FunctionTransformer",
        ]
        features = (
            "FunctionTransformer(lambda X: np.prod(X[:, None, :] ** "
            f"np.array({self.powers.tolist()}), axis=2))"
        )
        return Estimator(imports, f"make_pipeline({features}, {model})")
