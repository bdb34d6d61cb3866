"""One run of an ensemble."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.decision_tree.id3 import DEEPEST, Node
from chalkstep.algorithms.ensemble import methods
from chalkstep.algorithms.ensemble.importance import importances, removed_by
from chalkstep.algorithms.ensemble.members import Ensemble, Fit, TooLarge
from chalkstep.algorithms.ensemble.methods import (
    Added,
    Finished,
    Method,
)
from chalkstep.contract import (
    Estimator,
    Explains,
    Explanation,
    Facts,
    Gauge,
    Moment,
    Profile,
    Profiles,
)
from chalkstep.contract.gauges import by_probability, predicted_against_actual
from chalkstep.models.ensembles.equivalent import CannotRepeat
from chalkstep.models.ensembles.learner import TreeEnsemble
from chalkstep.models.ensembles.prediction import answer_from, leaves_for, member_by_member
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.settings.sliders import Extent
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.text import count, listed, percent

from .adaboost import AdaBoostSteps
from .bagging import BaggingSteps
from .boosting import BoostingSteps
from .choosing import read_choices
from .display import Display
from .facts import description, facts_of
from .history import History
from .method import MethodSteps
from .picture import EnsemblePicture, board
from .running import RunningTotals
from .settings import EnsembleSettings
from .summary import Summary
from .wording import Wording

MOST_WORK, MOST_WORK_OF_A_FILE = 45_000_000, 450_000_000
SHALLOW = 4
TELLERS: dict[Method, type[MethodSteps]] = {
    "bagging": BaggingSteps,
    "forest": BaggingSteps,
    "adaboost": AdaBoostSteps,
    "gradient_boosting": BoostingSteps,
}


class EnsembleView(Explains[EnsembleSettings, Step[Ensemble]]):
    learner: TreeEnsemble
    last: Finished

    def __init__(self, problem: Problem, settings: EnsembleSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        work = MOST_WORK if problem.plan.staged else MOST_WORK_OF_A_FILE
        self.learner = TreeEnsemble(problem.examples, settings, work, read_choices(settings.stumps))
        self.recipe, self.history = self.learner.recipe, History(problem)
        self.wording = Wording(problem, self.recipe, "point" if plane else "row")
        self.notation, self.summary = self.wording.notation, Summary(self.wording, self.history)
        self._leaves = lru_cache(maxsize=2)(self._leaves_for)

    @cached_property
    def display(self) -> Display:
        picture = EnsemblePicture(self.plane, self.last.model) if self.plane else None
        return Display(self.wording, picture)

    @cached_property
    def method(self) -> MethodSteps:
        return TELLERS[self.recipe.method](self.learner, self.display, self.summary)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        if self.recipe.method == "gradient_boosting":
            return [methods.boost, Fit.residuals]
        return [methods.adaboost, methods.say] if self.recipe.method == "adaboost" else ()

    def steps(self) -> Steps:
        try:
            return (yield from self.learner.steps())
        except TooLarge as error:
            depth = max(1, min(SHALLOW, self.recipe.max_depth // 2))
            shallower = Offer(f"Use depth {depth}", {"max_depth": str(depth)})
            offers = [shallower] if depth < self.recipe.max_depth else []
            raise Refusal(str(error), *offers) from None

    @property
    def frame_budget(self) -> int:
        return 400 if len(self.problem.X) <= 400 else 60

    def watch(self, number: int, step: Step[Ensemble]) -> str | None:
        self.history.note(number, step)
        if not isinstance(step, Added):
            return None
        report_progress(step.round / self.recipe.rounds, f"Growing tree {step.round:,}")
        return "tree"

    def tellers(self) -> Sequence[object]:
        return [self.method]

    def complete(self, frame: Frame, moment: Moment[EnsembleSettings, Step[Ensemble]]) -> Frame:
        step = moment.step
        cursor = AxisLine(x=len(step.model.members), style="guide")
        on_a_table = not self.plane and self.problem.plan.picture == "columns"
        extras = self.display.extras(self.method.by_row(step), frame) if on_a_table else []
        return replace(frame, extras=extras).with_over("errors", [cursor])

    def outcome(self) -> str:
        ending = self.method.outcome(self.last)
        if self.trace.stop is not Stop.OUT_OF_BUDGET:
            return ending
        wanted = count(self.recipe.rounds, "tree")
        return f"Stopped at the limit of work, short of {wanted}. {ending}"

    def notes(self) -> Iterator[Block]:
        recipe, features = self.recipe, len(self.problem.names)
        if recipe.method == "forest" and recipe.offered == features:
            yield Note("Every feature is on offer at every split, so this forest is plain bagging.")
        if not self.settings.max_depth and recipe.max_depth == methods.DEPTH_WHEN_LARGE:
            yield Note(f"The table is large, so each tree stops at depth {recipe.max_depth}.")
        if self.trace.stop is Stop.OUT_OF_BUDGET and recipe.max_depth > SHALLOW:
            yield Offer("Grow more trees, but shallower", {"max_depth": str(SHALLOW)})
        if self.last.ending == "chance" and self.summary.could_go_deeper:
            yield Offer("Use deeper trees", {"max_depth": str(min(recipe.max_depth + 1, DEEPEST))})
        members = enumerate(self.last.model.members, 1)
        if chosen := [str(m) for m, member in members if member.choice]:
            rounds = "round" if len(chosen) == 1 else "rounds"
            yield Note(f"You chose among the stumps that tie in {rounds} {listed(chosen)}.")
            yield Offer("Take the first of each tie", {"stumps": ""})
        if best := self.summary.best_round:
            yield Offer(f"Stop at {count(best, self.wording.kind)}", {"rounds": str(best)})

    def resolved(self) -> Mapping[str, Any]:
        names = "rate", "max_depth", "criterion", "offered"
        return {name: getattr(self.recipe, name) for name in names}

    def extents(self) -> Mapping[str, Extent]:
        return {"offered": Extent(1, max(2, len(self.problem.names)))}

    def panels(self) -> Iterator[Panel]:
        if self.plane:
            yield board(f"Tree and {self.wording.combination}")
        if self.history.rounds:
            yield self.history.chart()
            yield Sheet("members", "Trees", [self.summary.members(self.last.model)])
        yield Sheet("rules", "Rules", [Note("There is no new tree at this step.")])

    def gauge(self) -> Gauge:
        running = RunningTotals(self.problem.every_x)
        if not self.problem.classes:
            return predicted_against_actual(self.problem, running.answers)

        def judge(model: Ensemble) -> tuple[Array, Array]:
            totals = running.totals(model)
            return model.shares(totals), model.decide(totals)

        noun = "share of the vote for" if self.last.model.averages else "probability of"
        return by_probability(self.problem, judge, noun=noun)

    def profiles(self) -> Profiles:
        width, members = len(self.problem.names), self.last.model.members
        removed = np.reshape([removed_by(one.tree, width) for one in members], (-1, width))

        def so_far(model: Ensemble) -> list[Profile]:
            return [Profile("", importances(model, removed[: len(model.members)]))]

        return Profiles("Each input's importance", so_far, write=percent)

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
        """The training and test rows are asked at every step, so their totals are kept."""
        if X is self.problem.X or X is self.problem.X_test:
            running = self.history.training if X is self.problem.X else self.history.test
            return running.answers(model)
        return self.learner.predict(model, X)

    def facts(self, step: Step[Ensemble]) -> Facts:
        return facts_of(self.wording, self.history, step)

    def describe(self) -> dict[str, Any]:
        return description(self.wording, self.history, self.last.model)

    def estimator(self) -> Estimator:
        for name, words in zip(self.problem.names, self.problem.words, strict=True):
            if words is not None:
                raise CannotRepeat(
                    f"Its trees have no branches for words, and “{name}” holds words."
                )
        estimator = super().estimator()
        if estimator.program and self.problem.is_test.any():
            on_test_rows = "test_predictions = predict(X_test)\nprint(test_predictions)"
            return replace(estimator, program=[*estimator.program, on_test_rows])
        return estimator
