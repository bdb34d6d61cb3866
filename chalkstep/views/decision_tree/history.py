"""When each node appeared and what became of it: the growing diagram."""

from dataclasses import dataclass, field

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import (
    Compared,
    Judged,
    Node,
    NodeStep,
    Path,
    Split,
    Stopped,
    Visited,
    loss,
)
from chalkstep.algorithms.decision_tree.splitting import Candidate
from chalkstep.vocabulary.panels import Branch, Diagram

from .partition import Partition
from .wording import Wording


@dataclass
class NodeHistory:
    node: Node
    place: int
    edge: str
    born: int
    gone: int | None = None
    states: list[tuple[int, str, str, int | None]] = field(default_factory=list)


class History:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.lives: dict[Path, NodeHistory] = {}
        self.contests: dict[Path, tuple[Candidate, ...]] = {}
        self.compared_at: dict[Path, int] = {}
        self.unpruned: Node | None = None
        # The whole tree's loss on the validation rows, before and after each node was judged.
        self.validation_losses: dict[Path, tuple[float, float]] = {}

    def note(self, number: int, step: NodeStep, validation: tuple[Array, Array] | None) -> None:
        node, wording = step.node, self.wording
        if isinstance(step, Compared):
            self.contests[node.path] = step.candidates
            self.compared_at.setdefault(node.path, number)
        if isinstance(step, Judged) and validation:
            self.unpruned = self.unpruned or step.model.with_node(node)
            latest = next(reversed(self.validation_losses.values()), None)
            before = latest[1] if latest else loss(self.unpruned, *validation)
            after = before + step.pruned * (step.as_leaf - step.as_subtree)
            self.validation_losses[node.path] = before, after
        if not self.lives:
            self._bear(node, "", number)
        life, rows = self.lives[node.path], wording.size(node)
        if isinstance(step, Visited) and len(node.rows):
            impurity = f"{wording.symbol} = {wording.amount(node.impurity)}"
            life.states.append((number, impurity, rows, None))
        elif isinstance(step, Split):
            assert node.test
            life.states.append((number, wording.title(node.test), rows, None))
            for branch, child in enumerate(node.children):
                self._bear(child, wording.edge(node.test, branch), number)
        elif isinstance(step, Stopped) or (isinstance(step, Judged) and step.pruned):
            colours = wording.problem.colours
            life.states.append(
                (number, wording.answer(node), rows, colours[int(node.answer)] if colours else None)
            )
            for below in list(node.walk())[1:]:
                self.lives[below.path].gone = number

    def diagram(self, partition: Partition | None) -> Diagram:
        problem = self.wording.problem
        branches = [
            Branch(
                self.lives[path[:-1]].place if path else -1,
                life.edge,
                life.born,
                life.gone,
                life.states,
                [
                    (c, n / len(life.node.rows))
                    for c, n in zip(problem.colours, life.node.counts, strict=True)
                    if n
                ],
                problem.train[life.node.rows],
                [partition.outline(path)] if partition else [],
            )
            for path, life in self.lives.items()
        ]
        return Diagram("tree", "Tree", branches, presents=True)

    def _bear(self, node: Node, edge: str, number: int) -> None:
        waiting = (number, "?", self.wording.size(node), None)
        self.lives[node.path] = NodeHistory(node, len(self.lives), edge, number, states=[waiting])
