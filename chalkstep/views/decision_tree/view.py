"""One run of the decision tree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.settings import Values
from chalkstep.algorithms.core.steps import Array, Step, Stop
from chalkstep.algorithms.decision_tree import id3, splitting
from chalkstep.algorithms.decision_tree.id3 import (
    Finished,
    Judged,
    Node,
    NodeStep,
    Path,
    Split,
    Visited,
)
from chalkstep.contract import Estimator, Explains, Explanation, Facts, Moment, answer_of, tells
from chalkstep.models.trees.learner import DecisionTree
from chalkstep.preparing.case import Case
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.sliders import Extent
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.text import count

from .choosing import ChoosingSteps
from .facts import facts_of
from .forcing import read_forced
from .growing import GrowingSteps
from .history import History, NodeHistory
from .partition import Partition
from .pruning import PruningSteps
from .roles import Roles
from .settings import TreeSettings
from .summary import Summary
from .wording import Wording

MOST_WORK = 60_000_000


class TreeView(Explains[TreeSettings, Step[Node]]):
    learner: DecisionTree
    pictures_prediction = True

    def __init__(self, problem: Problem, settings: TreeSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        held = problem.is_validation
        self.validation = (problem.points[held], problem.answers[held]) if held.any() else None
        self.forced = read_forced(settings.force)
        self.learner = self._learner_with(self.forced)
        self.wording = Wording(
            problem, settings, self.learner.criterion, "point" if plane else "row"
        )
        self.notation = self.wording.notation
        self.history, self.summary = History(self.wording), Summary(self.wording, self.validation)
        self.roles = Roles(self.wording, self.history)
        self.partition = Partition(plane) if plane else None
        self._case = lru_cache(maxsize=1)(self._read_case)

    def _learner_with(self, forced: Mapping[Path, int]) -> DecisionTree:
        work = MOST_WORK if self.problem.plan.staged else np.inf
        return DecisionTree(self.problem.examples, self.settings, self.validation, forced, work)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        pruning = [id3.prune] if self.validation else []
        return [id3.grow, *pruning, id3.grow_and_prune, splitting.impurity]

    @property
    def frame_budget(self) -> int:
        return 1500 if len(self.problem.X) <= 400 else 400

    @property
    def step_limit(self) -> int:
        return 30_000

    def watch(self, number: int, step: Step[Node]) -> str | None:
        if isinstance(step, NodeStep):
            self.history.note(number, step, self.validation)
        if isinstance(step, Split):
            if self.partition:
                self.partition.divide(step.node)
            return "split"
        return "pruning" if isinstance(step, Judged) and step.pruned else None

    def resolved(self) -> Mapping[str, Any]:
        return {"criterion": self.wording.criterion}

    def tellers(self) -> Sequence[object]:
        return [
            self,
            GrowingSteps(self.wording),
            ChoosingSteps(self.wording, self.history, self.partition, self.forced),
            PruningSteps(self.wording, self.history, self.partition),
        ]

    @tells
    def finished(self, step: Finished) -> Frame:
        marks = [self.partition.picture(step.model)] if self.partition else []
        # People draw on a generated shape's plane, so the tree's diagram must not replace it.
        shows_regions = bool(self.plane) and not self.problem.table.measured
        if self.forced and not self.history.unpruned:
            frame = self.summary.overruled(step.model, self._own_tree, shows_regions)
        else:
            frame = self.summary.frame(step.model, self.history.unpruned, shows_regions)
        return replace(frame, marks=marks, roles=self.roles.in_leaves(step.model))

    def complete(self, frame: Frame, moment: Moment[TreeSettings, Step[Node]]) -> Frame:
        step, case = moment.step, self._case(moment.settings.query)
        route = self._route(step.model, case) if case else []
        if isinstance(step, NodeStep):
            return self._with_node_lit(frame, step, [entry.place for entry in route])
        return self._with_prediction(frame, case, route) if case else frame

    def _read_case(self, query: Values) -> Case | None:
        """Returns nothing for a query that cannot be read. The Prediction tab says why."""
        with suppress(Refusal):
            return Case.read(self.problem, query) if query else None
        return None

    def _route(self, tree: Node, case: Case) -> list[NodeHistory]:
        """Returns the diagram's nodes that the case passes through, from the root."""
        ((end, _),) = tree.route(case.x[None], np.arange(1))
        return [self.history.nodes[end.path[:depth]] for depth in range(len(end.path) + 1)]

    def _with_prediction(self, frame: Frame, case: Case, route: Sequence[NodeHistory]) -> Frame:
        """Lights the case's path on the finished tree, and says where it ends."""
        places = [entry.place for entry in route]
        ending = f" ends at {self.wording.answer(route[-1].node)}. It is worked out in Prediction."
        note = Note(say("The lit path, for ", case.in_words, ",", ending), screen_only=True)
        return replace(frame, working=[note, *frame.working], over={"tree": [places[-1], *places]})

    def _with_node_lit(self, frame: Frame, step: NodeStep, route: Sequence[int]) -> Frame:
        """Adds the tree so far, and lights the step's node on the plane and in the diagram."""
        node, partition = step.node, self.partition
        boxes = [partition.picture(step.model), partition.outline(node.path)] if partition else []
        if isinstance(step, Visited):
            frame = replace(frame, moves_on=True, cue=boxes)
        if isinstance(step, Split):
            roles = self.roles.in_branches(node, step.chosen.test)
        else:
            roles = self.roles.at_node(node)
        return replace(
            frame,
            marks=[*boxes, *frame.marks],
            over={"tree": [self.history.nodes[node.path].place, *route]},
            focus=self.roles.points_at(node.path) if frame.focus is None else frame.focus,
            roles=roles,
        )

    @cached_property
    def _own_tree(self) -> Node:
        """The tree that ID3 grows when no split is forced."""
        tree: Node = final_model(self._learner_with({}).steps())
        return tree

    def extents(self) -> Mapping[str, Extent]:
        extents = {"min_rows": Extent(2, len(self.problem.X))}
        if not self.problem.classes and (variance := self.last.model.impurity):
            extents |= dict.fromkeys(
                ["min_impurity", "min_gain"], Extent(variance / 1000, variance)
            )
        return extents

    def outcome(self) -> str:
        tree = self.last.model
        leaves = tree.leaves()
        depth = max(len(leaf.path) for leaf in leaves)
        shape = f"{count(len(leaves), 'leaf', 'leaves')} and depth {depth}"
        # A classifier's outcome is followed by its count of mistakes.
        error = (
            "" if self.problem.classes else f" Training MSE {self.summary.error(tree, 'training')}."
        )
        is_unfinished = self.trace.stop is Stop.OUT_OF_BUDGET
        is_spent = is_unfinished and not self.trace.reached_limit
        why = "Stopped at the limit of work. " if is_spent else ""
        subject = "The tree so far" if is_unfinished else "The tree"
        return f"{why}{subject} has {shape}.{error}"

    def notes(self) -> Iterator[Block]:
        if self.settings.prune and not self.validation:
            yield Note("There are too few rows to hold any out, so nothing is pruned.")
        if self.forced and self.trace.stop is Stop.CONVERGED:
            yield self.summary.sizes({"your tree": self.last.model, "ID3's own": self._own_tree})
            yield Offer("Let ID3 choose again", {"force": ""})

    def panels(self) -> Iterator[Panel]:
        yield self.history.diagram(self.partition)
        yield Sheet("rules", "Rules", self.summary.rules(self.last.model))

    def explain(self, model: Node, x: Array) -> Explanation:
        node, working = self.wording.route(model, x)
        marks = [self.partition.outline(node.path)] if self.partition else []
        if not self.problem.classes:
            return Explanation(working, marks, value=float(node.answer))
        return Explanation(working, marks, self.problem.colours[int(node.answer)])

    def facts(self, step: Step[Node]) -> Facts:
        return facts_of(self.wording, step) if isinstance(step, NodeStep) else {}

    def describe(self) -> dict[str, Any]:
        return {
            "criterion": self.wording.criterion,
            "leaves": len(self.last.model.leaves()),
            "tree": self._describe(self.last.model),
        }

    def _describe(self, node: Node) -> dict[str, Any]:
        problem = self.problem
        entry: dict[str, Any] = {
            "rows": len(node.rows),
            "impurity": node.impurity,
            "answer": answer_of(problem, node.answer),
        }
        if node.path in self.history.gains:
            entry["gains"] = self.history.gains[node.path]
        if not node.test:
            return entry | {"stopped_by": node.reason}
        if node.test.kind == "threshold":
            entry["threshold"] = node.test.values[0]
        branches = {
            self.wording.condition(node.test, b): self._describe(child)
            for b, child in enumerate(node.children)
        }
        return entry | {"attribute": problem.names[node.test.feature], "branches": branches}

    def estimator(self) -> Estimator:
        return self.learner.estimator(self.last.model, self.problem.X_test)
