"""How one run of an ensemble is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.decision_tree.id3 import DEEPEST, Node
from chalkstep.algorithms.ensemble import methods
from chalkstep.algorithms.ensemble.members import Ensemble, Grower, TooLarge
from chalkstep.algorithms.ensemble.methods import (
    Added,
    Finished,
    Grown,
    Reweighted,
    Sampled,
    Tested,
)
from chalkstep.contract.abilities import Exports
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.text import count, listed, num

from ..decision_tree.wording import Wording
from .adaboost import AdaBoost
from .bagging import Bagging
from .boosting import Boosting
from .choosing import STUMPS, read_choices
from .export import described, estimator_for, obstacle
from .history import History
from .picture import Picture, board
from .prediction import answer_from, leaves_for, member_by_member
from .symbols import SYMBOLS
from .telling import Telling

MOST_WORK, MOST_WORK_OF_A_FILE = 45_000_000, 450_000_000
# A step's numbers include one for each row, up to this many rows.
MOST_LISTED = 1000
SHALLOW = 4


class EnsembleView(Explains, Exports):
    last: Finished

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        shape = len(problem.classes), problem.X.shape
        self.recipe = methods.recipe_for(*shape, **self.arguments(methods.recipe_for))
        self.wording = Wording(
            problem, self.recipe.criterion, settings, "point" if plane else "row"
        )
        self.history = History(problem)
        self._leaves = lru_cache(maxsize=2)(self._leaves_for)

    @cached_property
    def telling(self) -> Telling:
        kinds: dict[str, type[Telling]] = {"adaboost": AdaBoost, "gradient_boosting": Boosting}
        picture = Picture(self.plane, self.last.model) if self.plane else None
        return kinds.get(self.recipe.method, Bagging)(
            self.recipe, self._grower(), self.wording, self.history, picture
        )

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        if self.recipe.method == "adaboost":
            return [methods.adaboost, methods.say]
        return [methods.boost if self.recipe.method == "gradient_boosting" else methods.bag]

    def _grower(self) -> Grower:
        problem = self.problem
        is_word = tuple(words is not None for words in problem.words)
        work = MOST_WORK if problem.plan.staged else MOST_WORK_OF_A_FILE
        data = problem.X, problem.y, len(problem.classes)
        return methods.grower_for(*data, self.recipe, is_word, problem.plan.seed, work)

    def steps(self) -> Steps:
        recipe, choices = self.recipe, read_choices(self.settings[STUMPS.name])
        try:
            return (yield from methods.train(self._grower(), recipe, choices))
        except TooLarge as error:
            depth = max(1, min(SHALLOW, recipe.max_depth // 2))
            offers = [Offer(f"Use depth {depth}", {"max_depth": str(depth)})]
            raise Refusal(str(error), *offers * (depth < recipe.max_depth)) from None

    @property
    def frame_budget(self) -> int:
        return 400 if len(self.problem.X) <= 400 else 60

    def watch(self, number: int, step: Step[Any]) -> str | None:
        self.history.note(number, step)
        if not isinstance(step, Added):
            return None
        report_progress(step.round / self.recipe.rounds, f"Growing tree {step.round:,}")
        return "tree"

    def frame(self, number: int, step: Step[Any]) -> Frame:
        frame = self.telling.frame(step)
        cursor = {"errors": [AxisLine(x=len(step.model.members), style="guide")]}
        extras = self.telling.extras(step, frame)
        return replace(frame, over={**(frame.over or {}), **cursor}, extras=extras)

    def outcome(self) -> str:
        short = f"Stopped at the limit of work, short of {count(self.recipe.rounds, 'tree')}. "
        return short * (self.trace.stop is Stop.OUT_OF_BUDGET) + self.telling.outcome(self.last)

    def notes(self) -> Iterator[Block]:
        recipe, features = self.recipe, len(self.problem.names)
        if recipe.method == "forest" and recipe.offered == features:
            yield Note("Every feature is on offer at every split, so this forest is plain bagging.")
        if not self.settings["max_depth"] and recipe.max_depth == methods.DEPTH_WHEN_LARGE:
            yield Note(f"The table is large, so each tree stops at depth {recipe.max_depth}.")
        if self.trace.stop is Stop.OUT_OF_BUDGET and recipe.max_depth > SHALLOW:
            yield Offer("Grow more trees, but shallower", {"max_depth": str(SHALLOW)})
        if self.last.ending == "chance" and self.telling.could_go_deeper:
            yield Offer("Use deeper trees", {"max_depth": str(min(recipe.max_depth + 1, DEEPEST))})
        members = enumerate(self.last.model.members, 1)
        if chosen := [str(m) for m, member in members if member.choice]:
            rounds = "round" if len(chosen) == 1 else "rounds"
            yield Note(f"You chose among the stumps that tie in {rounds} {listed(chosen)}.")
            yield Offer("Take the first of each tie", {STUMPS.name: ""})
        if best := self.telling.best_round:
            yield Offer(f"Stop at {count(best, self.telling.kind)}", {"rounds": str(best)})

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS

    def respelt(self, line: str) -> str:
        recipe, classes = self.recipe, len(self.problem.classes)
        changes = [
            (
                "a tree on them",
                "a tree on them, with random features on offer",
                recipe.method == "forest",
            ),
            ("the trees' vote", "the trees' mean", not classes),
            ("the mean of y", "0", recipe.start == "zero"),
            ("ln((1 − e)/e)", "ln((K − 1)(1 − e)/e)", classes > 2),
            ("← ½ ln", "← ½ η ln", recipe.rate != 1),
        ]
        for usual, instead, applies in changes:
            line = line.replace(usual, instead) if applies else line
        return line

    def resolved(self) -> Mapping[str, Any]:
        names = "rate", "max_depth", "criterion", "offered"
        return {name: getattr(self.recipe, name) for name in names}

    def extents(self) -> Mapping[str, Extent]:
        return {"offered": Extent(1, max(2, len(self.problem.names)))}

    def panels(self) -> Iterator[Panel]:
        telling = self.telling
        if self.plane:
            yield board(f"Tree and {telling.whole}")
        if self.history.rounds:
            yield self.history.chart()
            yield Sheet("members", "Trees", [self.members(self.last.model)])
        yield Sheet("rules", "Rules", [Note("There is no new tree at this step.")])

    def members(self, model: Ensemble) -> Table:
        """A row for each, which leads to its step."""
        history, rows = self.history, []
        is_weighed = self.recipe.method == "adaboost"
        curve = "out-of-bag" if model.averages else "training"
        for m, (member, done) in enumerate(zip(model.members, history.rounds, strict=True), 1):
            say = [num(done.error or 0), num(member.weight)] * is_weighed
            loss = history.written(done.out_of_bag if model.averages else done.training)
            rows.append([str(m), self.telling.asked(member.tree), *say, loss])
        head = ["tree", "first asks", *["e", "α"] * is_weighed, f"{curve} {history.measure} so far"]
        return Table(head, rows, patches=[{"step": str(done.step)} for done in history.rounds])

    def _leaves_for(self, x: tuple[float, ...]) -> list[Node]:
        return leaves_for(self.last.model, np.array(x))

    def explain(self, model: Ensemble, x: Array) -> Explanation:
        leaves = self._leaves(tuple(x))[: len(model.members)]
        working = [*member_by_member(model, leaves, self.wording, self.problem.tags)]
        if not leaves and (model.classes or model.averages):
            return Explanation(working)
        answer = answer_from(model, leaves)
        if model.classes:
            return Explanation(working, colour=self.problem.colours[int(answer)])
        return Explanation(working, value=answer)

    def predict(self, model: Ensemble, X: Array) -> Array:
        if X is self.problem.X or X is self.problem.X_test:
            running = self.history.training if X is self.problem.X else self.history.test
            return running.answers(model)
        return model.predict(X)

    def probabilities(self, model: Ensemble, X: Array) -> Array | None:
        return model.probabilities(X) if model.classes else None

    def numbers(self, step: Step[Any]) -> Numbers:
        numbers, problem = super().numbers(step), self.problem
        if isinstance(step, Grown) and (test := step.member.tree.test):
            numbers["feature"] = problem.names[test.feature]
            if test.kind == "threshold":
                numbers["threshold"] = test.values[0]
        if isinstance(step, Added | Reweighted):
            done = self.history.rounds[step.round - 1]
            known = {
                "training_error": done.training,
                "test_error": done.test,
                "out_of_bag_error": done.out_of_bag,
                "bound": done.bound if isinstance(step, Reweighted) else None,
                "sum_of_squares": None if problem.classes else done.training * len(problem.y),
            }
            numbers |= {name: value for name, value in known.items() if value is not None}
        if len(problem.y) <= MOST_LISTED:
            if isinstance(step, Sampled):
                numbers["sample"] = self._row_numbers(step.rows)
            elif isinstance(step, Tested):
                numbers["weights"] = step.weights
            elif isinstance(step, methods.Measured):
                numbers["residuals"] = step.residuals
        return numbers

    def _row_numbers(self, rows: Array) -> list[int]:
        return [*(self.problem.rows[self.problem.train[rows]] + 1).tolist()]

    def describe(self, model: Ensemble) -> dict[str, Any]:
        rounds, recipe = self.history.rounds[: len(model.members)], self.recipe
        entry: dict[str, Any] = {"method": recipe.method, "criterion": recipe.criterion}
        entry["max_depth"] = recipe.max_depth
        entry["training_errors"] = [done.training for done in rounds]
        if len(self.problem.y_test):
            entry["test_errors"] = [done.test for done in rounds]
        if model.averages:
            entry["out_of_bag_errors"] = [done.out_of_bag for done in rounds]
            if len(self.problem.y) <= MOST_LISTED:
                entry["samples"] = [self._row_numbers(one.tree.rows) for one in model.members]
        elif model.classes:
            entry["alphas"] = [one.weight for one in model.members]
            entry["errors"] = [done.error for done in rounds]
        else:
            entry |= {"start": model.start, "rate": recipe.rate}
        return entry | {"trees": [described(one.tree, self.wording) for one in model.members]}

    def estimator(self) -> Estimator | None:
        run = self.recipe, self.last.model, self.problem
        return None if obstacle(*run) else estimator_for(*run)

    def why_no_script(self) -> str | None:
        reason = obstacle(self.recipe, self.last.model, self.problem)
        return reason and f"scikit-learn cannot repeat this run. {reason}"
