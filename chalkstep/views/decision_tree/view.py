"""How one run of the tree is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.decision_tree import id3, splitting
from chalkstep.algorithms.decision_tree.id3 import Compared, Judged, Node, NodeStep, Path, Split
from chalkstep.contract.abilities import Exports
from chalkstep.contract.facts import answer_of
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.text import count

from .export import Export
from .forcing import read_forced
from .frames import Frames
from .history import History
from .partition import Partition
from .summary import Summary, leaves_of
from .symbols import symbols_of
from .wording import Wording

MOST_WORK = 60_000_000


class TreeView(Explains, Exports):
    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        criterion: Any = settings["criterion"] or ("entropy" if problem.classes else "variance")
        self.wording = Wording(problem, criterion, settings, "point" if plane else "row")
        self.summary = Summary(self.wording, self.validation)
        self.forced = read_forced(settings["force"])
        self.history = History(self.wording)
        self.partition = Partition(plane) if plane else None
        self.frames = Frames(self.wording, self.history, self.partition, self.forced)
        self.first_choices: list[int] = []
        self.gains: dict[Path, dict[str, float]] = {}

    @cached_property
    def validation(self) -> tuple[Array, Array] | None:
        held = self.problem.is_validation
        return (self.problem.points[held], self.problem.answers[held]) if held.any() else None

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        pruning = [id3.prune] if self.validation else []
        return [id3.grow, *pruning, id3.grow_and_prune, splitting.impurity]

    def steps(self) -> Steps:
        return self._train(self.forced)

    def _train(self, forced: Mapping[Path, int]) -> Steps:
        problem, train = self.problem, id3.train
        is_word = tuple(words is not None for words in problem.words)
        data = problem.X, problem.y, len(problem.classes), is_word
        work = MOST_WORK if problem.plan.staged else np.inf
        return train(*data, forced, self.validation, work, **self.arguments(train))

    @property
    def frame_budget(self) -> int:
        return 1500 if len(self.problem.X) <= 400 else 400

    @property
    def step_limit(self) -> int:
        return 30_000

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if not isinstance(step, NodeStep):
            return None
        self.history.note(number, step, self.validation)
        if isinstance(step, Compared):
            names = self.problem.names
            self.gains[step.node.path] = {names[c.test.feature]: c.score for c in step.candidates}
            # Only a page asks who will win, and a large tree's rivals would fill the memory.
            if not self.problem.plan.staged:
                self.history.contests.clear()
        if isinstance(step, Split):
            if self.partition:
                self.partition.divide(step.node)
            return "split"
        if isinstance(step, Compared) and len(self.first_choices) < 2:
            self.first_choices.append(number)
        return "pruning" if isinstance(step, Judged) and step.pruned else None

    def format_1_step(self) -> int:
        # On the plane the second choice shows more: one cut made, and the next being weighed.
        return self.first_choices[-1 if self.plane else 0] if self.first_choices else 0

    def resolved(self) -> Mapping[str, Any]:
        return {"criterion": self.wording.criterion}

    def frame(self, number: int, step: Step[Any]) -> Frame:
        if isinstance(step, NodeStep):
            return self.frames.of(step)
        marks = [self.partition.picture(step.model)] if self.partition else []
        # People draw on a shape's plane, so there the tree does not take its place.
        shows_regions = bool(self.plane) and not self.problem.table.measured
        if self.forced and not self.history.unpruned:
            frame = self.summary.overruled(step.model, self._own_tree, shows_regions)
        else:
            frame = self.summary.frame(step.model, self.history.unpruned, shows_regions)
        return replace(frame, marks=marks, roles=self.frames.roles_in_leaves(leaves_of(step.model)))

    def decorate(self, frame: Frame, step: Step[Any], settings: Settings) -> Frame:
        """The finished tree does not push aside a prediction that is being worked out."""
        is_asked = frame.subject and settings.get("query")
        return replace(frame, subject="prediction") if is_asked else frame

    @cached_property
    def _own_tree(self) -> Node:
        """What ID3 grows when it is not overruled."""
        tree: Node = final_model(self._train({}))
        return tree

    def symbols(self) -> Mapping[str, str]:
        return symbols_of(self.wording)

    def respelt(self, line: str) -> str:
        if self.wording.contenders == "all":
            return line
        rule = "the best gain ratio, of those with at least average gain"
        return line.replace("the attribute with the most gain", rule)

    def extents(self) -> Mapping[str, Extent]:
        extents = {"min_rows": Extent(2, len(self.problem.X))}
        if not self.problem.classes and (variance := self.last.model.impurity):
            extents |= dict.fromkeys(
                ["min_impurity", "min_gain"], Extent(variance / 1000, variance)
            )
        return extents

    def outcome(self) -> str:
        tree = self.trace.last.model
        leaves = leaves_of(tree)
        depth = max(len(leaf.path) for leaf in leaves)
        shape = f"{count(len(leaves), 'leaf', 'leaves')} and depth {depth}"
        # A classifier's outcome is followed by its count of mistakes.
        error = (
            "" if self.problem.classes else f" Training MSE {self.summary.error(tree, 'training')}."
        )
        is_unfinished = self.trace.stop is Stop.OUT_OF_BUDGET
        is_spent = is_unfinished and not self.trace.reached_limit
        why = "Stopped at the limit of work. " * is_spent
        return f"{why}The tree {'so far ' * is_unfinished}has {shape}.{error}"

    def notes(self) -> Iterator[Block]:
        if self.settings["prune"] and not self.validation:
            yield Note("There are too few rows to hold any out, so nothing is pruned.")
        if self.forced and self.trace.stop is Stop.CONVERGED:
            yield self.summary.sizes(
                {"your tree": self.trace.last.model, "ID3's own": self._own_tree}
            )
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

    def predict(self, model: Node, X: Array) -> Array:
        return model.predict(X)

    def probabilities(self, model: Node, X: Array) -> Array | None:
        return model.probabilities(X) if self.problem.classes else None

    def numbers(self, step: Step[Any]) -> Numbers:
        numbers = super().numbers(step)
        if not isinstance(step, id3.NodeStep):
            return numbers
        node = step.node
        numbers |= {"depth": len(node.path), "rows": len(node.rows), "impurity": node.impurity}
        numbers["answer"] = answer_of(self.problem, node.answer)
        if self.problem.classes:
            numbers["counts"] = node.counts
        if isinstance(step, id3.Scored):
            one = step.chosen if isinstance(step, id3.Compared) else step.candidates[-1]
            numbers |= {"feature": self.problem.names[one.test.feature], "gain": one.gain}
            numbers["remainder"] = one.remainder
            if one.criterion == "gain_ratio":
                numbers["gain_ratio"] = one.score
            if isinstance(step, Compared) and self.wording.contenders != "all":
                out = compress(
                    step.candidates, splitting.ruled_out(step.candidates, "above_average")
                )
                numbers["ruled_out"] = [self.problem.names[c.test.feature] for c in out]
            if one.test.kind == "threshold":
                numbers["threshold"] = one.test.values[0]
        return numbers

    def describe(self, model: Node) -> dict[str, Any]:
        return {
            "criterion": self.wording.criterion,
            "leaves": len(leaves_of(model)),
            "tree": self._describe(model),
        }

    def _describe(self, node: Node) -> dict[str, Any]:
        problem = self.problem
        entry: dict[str, Any] = {
            "rows": len(node.rows),
            "impurity": node.impurity,
            "answer": problem.classes[int(node.answer)] if problem.classes else node.answer,
        }
        if node.path in self.gains:
            entry["gains"] = self.gains[node.path]
        if not node.test:
            return entry | {"stopped_by": node.reason}
        if node.test.kind == "threshold":
            entry["threshold"] = node.test.values[0]
        branches = {
            self.wording.condition(node.test, b): self._describe(child)
            for b, child in enumerate(node.children)
        }
        return entry | {"attribute": problem.names[node.test.feature], "branches": branches}

    @cached_property
    def _export(self) -> Export:
        return Export(self.trace.last.model, self.problem, self.wording.criterion, self.settings)

    def estimator(self) -> Estimator | None:
        return self._export.estimator() if self.trace.stop is Stop.CONVERGED else None

    def why_no_script(self) -> str | None:
        if self.trace.stop is not Stop.CONVERGED:
            return "This tree is unfinished, and scikit-learn would go on growing it."
        return self._export.obstacle if self._export.has_counterpart else None
