"""How one run of the perceptron is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms import perceptron
from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.perceptron import Checked, Line, Passed, PerceptronStep, Updated
from chalkstep.algorithms.preparation.features import Extra, expand
from chalkstep.contract.abilities import Estimator, Explains, Explanation, Exports, Iterates, State
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.states import linear_states
from chalkstep.preparing.limits import check_copyable
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import AROUND_ZERO, MOST_ENTRIES, Entry, EntryList
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import subscript

from .frames import Frames
from .picture import Picture
from .setup import Setup
from .symbols import symbols_of
from .verdict import Verdict

MOST_BARS = 60
MOST_WORK = 3_000_000_000
MOST_WEIGHTS_KEPT = 5_000_000
LARGEST_EXACT = 10_000
ROUNDED_ZERO = "A score here is 0 by hand, and scikit-learn's rounding could give it either sign."


def _width(inputs: int, extra: Extra) -> int:
    products = inputs * (inputs - 1) // 2 * (extra in ("product", "quadratic"))
    return inputs + products + inputs * (extra in ("squares", "quadratic"))


class PerceptronView(Explains, Exports, Iterates):
    update_step = Updated

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        check_copyable(len(problem.points), _width(len(problem.names), settings["extra"]))
        self.setup = Setup(problem, settings)
        self.passes: list[tuple[int, int]] = []
        self.first_updates: list[int] = []
        self.reach = np.zeros((2, 2))
        self.met_a_zero = False

    @property
    def code(self) -> Sequence[Callable[..., Steps]]:
        return [perceptron.learn if self.setup.binary else perceptron.learn_classes]

    def steps(self) -> Steps:
        return self.setup.steps()

    @property
    def _weights(self) -> int:
        return len(self.setup.powers) * (1 if self.setup.binary else len(self.problem.classes))

    @property
    def frame_budget(self) -> int:
        return min(super().frame_budget, MOST_WEIGHTS_KEPT // self._weights)

    @property
    def step_limit(self) -> int:
        variant, (rows, width) = self.settings["variant"], self.setup.X.shape
        work = self._weights * (30 if variant == "averaged" else 10)
        if variant != "pocket":
            return min(120_000, MOST_WORK // work)
        # The pocket checks every point after each update.
        return min(40_000, MOST_WORK // (work + 3 * rows * (width + len(self.problem.classes))))

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Checked):
            self.met_a_zero |= step.updates > 0 and step.margin == 0
            return "mistake" if step.mistake else None
        if isinstance(step, Passed):
            self.passes.append((number, step.mistakes))
            return "pass"
        if isinstance(step, Updated) and step.updates <= 2:
            self.first_updates.append(number)
        if isinstance(step, PerceptronStep) and step.line.w.shape == (2,):
            self.reach = np.maximum(self.reach, [-step.line.w, step.line.w])
        return None

    def finish(self, trace: Trace) -> None:
        super().finish(trace)
        assert isinstance(trace.last, PerceptronStep)
        picture = Picture(self.plane, self.setup, self.reach) if self.plane else None
        self.frames = Frames(self.setup, picture)
        self.verdict = Verdict(self.setup, trace.stop, trace.last)

    def format_1_step(self) -> int:
        return self.first_updates[-1] if self.first_updates else 0

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, PerceptronStep)
        return self.frames.of(step)

    def numbers(self, step: Step[Any]) -> Numbers:
        assert isinstance(step, PerceptronStep)
        numbers = super().numbers(step) | {"w": step.line.w, "b": step.line.b}
        if isinstance(step, Checked) and self.setup.zero == "mistake":
            # The margin says so.
            del numbers["mistake"]
        elif isinstance(step, Checked):
            numbers["score"] = float(self.setup.y[step.i] * step.margin) + 0.0
        if step.working_line:
            numbers |= {"answer_w": step.model.w, "answer_b": step.model.b}
        return numbers

    def states(self, step: Step[Any]) -> Sequence[State]:
        assert isinstance(step, PerceptronStep)
        unbiased = [] if self.setup.intercept else [State({self.settings["notation"]: step.line.w})]
        return [*unbiased, *linear_states(step.line.w, step.line.b)]

    def entry_lists(self) -> Iterator[EntryList]:
        names, say = self.setup.names, self.setup.spelling
        if self.setup.binary and len(names) < MOST_ENTRIES:
            labels = [f"{say('w')}{subscript(n)} ({name})" for n, name in enumerate(names, 1)]
            labels += [say("b")] * self.setup.intercept
            weights = self.setup.start or [0.0] * len(labels)
            places = zip(labels, weights, [*names, None][: len(labels)], strict=True)
            entries = [Entry(label, w, AROUND_ZERO, key=name) for label, w, name in places]
            yield EntryList("start", entries)

    def symbols(self) -> Mapping[str, str]:
        return symbols_of(self.setup)

    def respelt(self, line: str) -> str:
        if self.setup.zero != "mistake":
            above = "≥" if self.setup.zero == "positive" else ">"
            prediction = f"ŷ ← +1 if w·x + b {above} 0, or else −1"
            line = line.replace("m ← y(w·x + b), the functional margin", prediction)
            line = line.replace("m ≤ 0", "ŷ ≠ y")
        if self.settings["order"] == "shuffled":
            # In a new order, the same weights need not lead to the same pass.
            line = line.removesuffix(", or w and b repeat").removesuffix(", or weights repeat")
        return self.setup.spelling(line)

    def outcome(self) -> str:
        return self.verdict.outcome()

    def notes(self) -> Iterator[Block]:
        return iter(filter(None, [self.verdict.remedy]))

    def panels(self) -> Iterator[panels.Panel]:
        ends, mistakes = np.array(self.passes or [(0, 0)]).T
        trace = panels.line(np.arange(1, len(ends) + 1), mistakes)
        if len(ends) <= MOST_BARS:
            trace = {"type": "bar", "x": trace["x"], "y": trace["y"], "marker": {"color": "@ghost"}}
        layout = {
            "xaxis": panels.axis("pass", (0.4, len(ends) + 0.6), whole=True),
            "yaxis": panels.axis("mistakes", (0, 1.1 * max(1, mistakes.max())), whole=True),
        }
        yield panels.Chart("passes", "Mistakes", [trace], layout, stops=np.append(0, ends))
        yield panels.Sheet("bound", "Mistakes", list(self.verdict.guarantee()))

    def explain(self, model: Line, x: Array) -> Explanation:
        return self.frames.explain(model, x)

    def predict(self, model: Line, X: Array) -> Array:
        return self.setup.predict(model, X)

    def describe(self, model: Line) -> dict[str, Any]:
        setup, classes, last = self.setup, self.problem.classes, self.verdict.last
        return {
            "inputs": setup.names,
            "w": model.w.tolist(),
            "b": model.b.tolist(),
            **({"positive": classes[setup.plus]} if setup.binary else {"classes": classes}),
            "updates": last.updates,
            "passes": last.epoch,
            "separable": self.verdict.separable,
        }

    @property
    def _is_left_to_rounding(self) -> bool:
        """Whether some score is 0 by hand, but might not be in scikit-learn's arithmetic."""
        X = expand(self.problem.to_model(self.problem.points), self.setup.powers)
        ends_on_a_point = not self.trace.last.model.scores(X).all()
        if ends_on_a_point and self.settings["variant"] == "averaged":
            return True
        # Sums and products of small sixteenths have no rounding error.
        numbers = np.append(X, self.settings["rate"])
        is_exact = (numbers * 16 % 1 == 0).all() and abs(numbers).max() <= LARGEST_EXACT
        return (self.met_a_zero or ends_on_a_point) and not is_exact

    def why_no_script(self) -> str | None:
        return ROUNDED_ZERO if self._is_left_to_rounding else None

    def estimator(self) -> Estimator | None:
        s = self.settings
        ordinary = s["variant"] != "pocket" and s["order"] == "given" and not any(self.setup.start)
        # scikit-learn updates at every score of zero.
        ordinary &= self.setup.zero == "mistake"
        if not (ordinary and self.setup.binary) or self.trace.reached_limit:
            return None
        if self._is_left_to_rounding:
            return None
        imports = ["from sklearn.linear_model import SGDClassifier"]
        model = (
            'SGDClassifier(loss="perceptron", penalty=None, learning_rate="constant", '
            f"eta0={s['rate']!r}, max_iter={self.verdict.last.epoch}, tol=None, shuffle=False, "
            f"average={s['variant'] == 'averaged'}{', fit_intercept=False' * (not s['intercept'])})"
        )
        order = 1 - self.setup.plus, self.setup.plus
        if s["extra"] == "none":
            return Estimator(imports, model, class_order=order)
        imports += [
            "from sklearn.pipeline import make_pipeline",
            "from sklearn.preprocessing import FunctionTransformer",
        ]
        products = f"np.prod(X[:, None, :] ** np.array({self.setup.powers.tolist()}), axis=2)"
        return Estimator(
            imports,
            f"make_pipeline(FunctionTransformer(lambda X: {products}), {model})",
            class_order=order,
        )
