"""Records when each node appeared and what became of it, and draws that as a diagram."""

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
    """One node of the diagram. Each of its `states` has a step, two lines of text and a colour."""

    node: Node
    place: int
    edge: str
    added_at: int
    removed_at: int | None = None
    states: list[tuple[int, str, str, int | None]] = field(default_factory=list)


class History:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.nodes: dict[Path, NodeHistory] = {}
        self.contests: dict[Path, tuple[Candidate, ...]] = {}
        self.compared_at: dict[Path, int] = {}
        self.gains: dict[Path, dict[str, float]] = {}
        self.unpruned: Node | None = None
        # The whole tree's loss on the validation rows, before and after each node was judged.
        self.validation_losses: dict[Path, tuple[float, float]] = {}

    def note(self, number: int, step: NodeStep, validation: tuple[Array, Array] | None) -> None:
        node, wording = step.node, self.wording
        if isinstance(step, Compared):
            names = wording.problem.names
            self.gains[node.path] = {names[c.test.feature]: c.score for c in step.candidates}
            # Only the player asks which will win, and a file's candidates could fill the memory.
            if wording.problem.plan.staged:
                self.contests[node.path] = step.candidates
            self.compared_at.setdefault(node.path, number)
        if isinstance(step, Judged) and validation:
            self.unpruned = self.unpruned or step.model.with_node(node)
            latest = next(reversed(self.validation_losses.values()), None)
            before = latest[1] if latest else loss(self.unpruned, *validation)
            after = before + (step.as_leaf - step.as_subtree) if step.pruned else before
            self.validation_losses[node.path] = before, after
        if not self.nodes:
            self._add(node, "", number)
        entry, rows = self.nodes[node.path], wording.size(node)
        if isinstance(step, Visited) and len(node.rows):
            impurity = f"{wording.symbol} = {wording.amount(node.impurity)}"
            entry.states.append((number, impurity, rows, None))
        elif isinstance(step, Split):
            assert node.test
            entry.states.append((number, wording.title(node.test), rows, None))
            for branch, child in enumerate(node.children):
                self._add(child, wording.edge(node.test, branch), number)
        elif isinstance(step, Stopped) or (isinstance(step, Judged) and step.pruned):
            colours = wording.problem.colours
            entry.states.append(
                (number, wording.answer(node), rows, colours[int(node.answer)] if colours else None)
            )
            for below in list(node.walk())[1:]:
                self.nodes[below.path].removed_at = number

    def diagram(self, partition: Partition | None) -> Diagram:
        problem = self.wording.problem
        branches = [
            Branch(
                self.nodes[path[:-1]].place if path else -1,
                entry.edge,
                entry.added_at,
                entry.removed_at,
                entry.states,
                [
                    (c, n / len(entry.node.rows))
                    for c, n in zip(problem.colours, entry.node.counts, strict=True)
                    if n
                ],
                problem.train[entry.node.rows],
                [partition.outline(path)] if partition else [],
            )
            for path, entry in self.nodes.items()
        ]
        describes = "Each question leads to its answers, and each leaf gives a prediction."
        return Diagram("tree", "Tree", branches, presents=True, describes=describes)

    def _add(self, node: Node, edge: str, number: int) -> None:
        waiting = (number, "?", self.wording.size(node), None)
        self.nodes[node.path] = NodeHistory(node, len(self.nodes), edge, number, states=[waiting])
