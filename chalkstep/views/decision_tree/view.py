"""The tree's settings, its run, and what is said of the tree as a whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np

from chalkstep.algorithms import decision_tree
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.settings import Range, declare
from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.decision_tree import Compared, Judged, Node, NodeStep, Path, Split
from chalkstep.inputs.dataset import Dataset

from ..core.panels import Panel, Sheet
from ..core.plane import Plane
from ..core.problem import Problem
from ..core.text import count, num, percent
from ..core.view import (
    QUERY,
    TASK,
    TEST,
    Control,
    Estimator,
    Explanation,
    Frame,
    Settings,
    Task,
    View,
    declared,
)
from ..core.working import Block, Note, Offer, Table
from .forcing import FORCE, read_forced
from .frames import Frames
from .history import History
from .partition import Partition
from .wording import RULE_NAMES, Wording

MOST_RULES = 200
MOST_WORK = 60_000_000
TIES_DIFFER = "Gains tie in this tree. scikit-learn picks among them at random, not the leftmost."
PRUNE = declare("prune", Annotated[float, Range(0, 0.5)], 0.0)


class TreeView(View):
    name = "decision_tree"
    order = 1
    title = "Decision tree"
    short_title = "Tree"
    teaches = "ID3 asks the question that removes the most uncertainty, and then asks again."
    example = "data=three&size=60&noise=0.35&seed=1"
    exercise = "data=blobs&size=7&noise=1&grid=1"
    presets: ClassVar = {
        "Play tennis? By hand": "data=weather",
        "Five attributes tie": "data=restaurant&step=23",
        "Overfitting": "data=moons&size=200&noise=0.6&seed=8&test=0.3&step=end",
        "Pruning it back": "data=moons&size=200&noise=0.6&seed=8&test=0.3&prune=0.3&step=end",
        "XOR: nothing gained at first": "data=xor_gate&step=3",
        "Missing values": "data=penguins&features=bill_length_mm,island,sex&max_depth=2",
        "A regression tree": "data=wave&size=60&max_depth=3&step=end",
    }
    declared = declared(decision_tree.train, PRUNE, FORCE, TEST, TASK, QUERY)
    controls: ClassVar = {
        "criterion": Control(
            "Criterion",
            "How mixed a node is. Variance is for a numeric target.",
            main=True,
            names={"error": "Error rate"},
            of_data=True,
        ),
        "max_depth": Control("Greatest depth", main=True, suggestions=(1, 2, 3, 4, 6, 10, 200)),
        "prune": Control(
            "Validation share, for pruning",
            "Rows held out from growing the tree and used to prune it. 0 means no pruning.",
            main=True,
            suggestions=(0, 0.2, 0.3, 0.5),
        ),
        "branching": Control(
            "Words split", names={"per_value": "One branch per value", "binary": "In two"}
        ),
        "min_rows": Control("Fewest rows to split", suggestions=(2, 5, 10, 20, 50)),
        "min_impurity": Control("Stop below impurity", suggestions=(0, 0.1, 0.3, 0.5)),
        "min_gain": Control("Stop below gain", suggestions=(0, 0.01, 0.05, 0.1, 0.2)),
        "significance": Control(
            "χ² test level",
            "A split must have p at or below this. 1 means no test.",
            suggestions=(0.01, 0.05, 0.1, 1),
        ),
        "force": Control(of_data=True),
    }
    tasks = ("classification", "regression")
    takes_words = tabulates = True
    needs_two_classes = False
    equal_axes = False

    @classmethod
    def task(cls, settings: Settings) -> Task | None:
        if settings["task"] or not settings["criterion"]:
            return super().task(settings)
        return "regression" if settings["criterion"] == "variance" else "classification"

    @classmethod
    def scope(cls, data: Dataset, settings: Settings) -> str | None:
        has_words = [data[name].words is not None for name in data.features]
        wanted = settings["columns"]
        if all(has_words) or wanted not in ("plane", None) or (wanted is None and any(has_words)):
            return "table"
        return super().scope(data, settings)

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        criterion: Any = settings["criterion"] or ("entropy" if problem.classes else "variance")
        self.wording = Wording(problem, criterion, settings)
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

    def code(self) -> Sequence[Callable[..., Any]]:
        pruning = [decision_tree.prune] if self.validation else []
        return [decision_tree.grow, *pruning, decision_tree.grow_and_prune]

    def steps(self) -> Steps:
        return self._train(self.forced)

    def _train(self, forced: Mapping[Path, int]) -> Steps:
        problem, train = self.problem, decision_tree.train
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

    def opening_step(self) -> int:
        # On the plane the second choice shows more: one cut made, and the next being weighed.
        return self.first_choices[-1 if self.plane else 0] if self.first_choices else 0

    def resolved(self) -> Mapping[str, Any]:
        return {"criterion": self.wording.criterion}

    def frame(self, number: int, step: Step[Any]) -> Frame:
        if isinstance(step, NodeStep):
            return self.frames.of(step)
        marks = [self.partition.picture(step.model)] if self.partition else []
        sentence = "Every branch ends in a leaf, so the tree is finished."
        return Frame(sentence, [self._sizes({"this tree": step.model})], marks)

    def outcome(self) -> str:
        tree = self.trace.last.model
        leaves = [node for node in tree.walk() if not node.test]
        shape = (
            f"{count(len(leaves), 'leaf', 'leaves')}, depth "
            f"{max(len(leaf.path) for leaf in leaves)}"
        )
        error = f"training {self._error_name} {self._error(tree, self.problem.X, self.problem.y)}"
        is_unfinished = self.trace.stop is Stop.OUT_OF_BUDGET
        is_spent = is_unfinished and not self.trace.reached_limit
        why = "Stopped at the limit of work. " * is_spent
        return f"{why}The tree {'so far ' * is_unfinished}has {shape}, and {error}."

    def notes(self) -> Iterator[Block]:
        if self.settings["prune"] and not self.validation:
            yield Note("There are too few rows to hold any out, so nothing is pruned.")
        if self.forced and self.trace.stop is Stop.CONVERGED:
            yield self._sizes(
                {"your tree": self.trace.last.model, "ID3's own": final_model(self._train({}))}
            )
            yield Offer("Let ID3 choose again", {"force": ""})

    def _sizes(self, trees: Mapping[str, Node]) -> Table:
        problem = self.problem
        parts = {"training": (problem.X, problem.y)}
        if self.validation:
            parts["validation"] = self.validation
        if len(problem.y_test):
            parts["test"] = problem.X_test, problem.y_test
        rows = []
        for name, tree in trees.items():
            nodes = list(tree.walk())
            shape = (
                len(nodes),
                sum(not node.test for node in nodes),
                max(len(node.path) for node in nodes),
            )
            rows.append(
                [name, *map(str, shape), *(self._error(tree, *part) for part in parts.values())]
            )
        return Table(
            ["", "nodes", "leaves", "depth", *(f"{part} {self._error_name}" for part in parts)],
            rows,
        )

    @property
    def _error_name(self) -> str:
        return "error" if self.problem.classes else "MSE"

    def _error(self, tree: Node, X: Array, y: Array) -> str:
        return (percent if self.problem.classes else num)(decision_tree.loss(tree, X, y) / len(y))

    def panels(self) -> Iterator[Panel]:
        yield self.history.diagram(self.partition)
        tree, wording = self.trace.last.model, self.wording
        leaves = [node for node in tree.walk() if not node.test]
        rules = [
            [
                " and ".join(wording.conditions(tree, leaf.path)) or "always",
                wording.answer(leaf),
                f"{len(leaf.rows):,}",
                RULE_NAMES.get(leaf.reason or "", "unfinished"),
            ]
            for leaf in leaves[:MOST_RULES]
        ]
        blocks: list[Block] = [Table(["if", "then", "rows", "stopped by"], rules)]
        if len(leaves) > MOST_RULES:
            blocks.insert(0, Note(f"The first {MOST_RULES} of {len(leaves):,} rules."))
        yield Sheet("rules", "Rules", blocks)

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

    def describe(self, model: Node) -> dict[str, Any]:
        leaves = sum(not node.test for node in model.walk())
        return {
            "criterion": self.wording.criterion,
            "leaves": leaves,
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

    def estimator(self) -> Estimator | None:
        s = self.settings
        criterion = {"entropy": "entropy", "gini": "gini", "variance": "squared_error"}.get(
            self.wording.criterion
        )
        plain = not (
            self.forced
            or self.validation
            or s["min_impurity"]
            or s["min_gain"]
            or s["significance"] < 1
        )
        if not (criterion and plain) or any(words is not None for words in self.problem.words):
            return None
        kind = "DecisionTreeClassifier" if self.problem.classes else "DecisionTreeRegressor"
        return Estimator(
            [f"from sklearn.tree import {kind}"],
            (
                f'{kind}(criterion="{criterion}", max_depth={s["max_depth"]}, '
                f"min_samples_split={s['min_rows']}, random_state=0)"
            ),
            TIES_DIFFER if self.history.has_ties else "",
            # A tied majority goes to the class that comes first in the data.
            class_order=list(dict.fromkeys(self.problem.y.tolist())),
        )
