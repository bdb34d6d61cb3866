"""The numbers of each of the tree's steps."""

from itertools import compress

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import (
    Compared,
    Judged,
    Node,
    NodeStep,
    Scored,
    Split,
    Stopped,
)
from chalkstep.algorithms.decision_tree.splitting import ruled_out
from chalkstep.contract import Fact, Facts, answer_of, facts_from, own_facts, unexported
from chalkstep.vocabulary.text import num

from .wording import Wording

MOST_CLASSES_COUNTED, MOST_SCORES = 4, 5
MOST_ROWS_BY_HAND = 20


def facts_of(w: Wording, step: NodeStep) -> Facts:
    node = step.node
    found = own_facts(step, w.problem) | facts_from(
        depth=len(node.path),
        rows=len(node.rows),
        impurity=impurity_of(w, node),
        answer=answer_of(w.problem, node.answer),
    )
    if w.problem.classes:
        found["counts"] = Fact(node.counts, write=_written_counts)
    if isinstance(step, Scored):
        found |= _of_candidates(w, step)
    if isinstance(step, Split | Stopped | Judged):
        for_the_key = _of_decision(w, step, found)
        found |= unexported(**for_the_key)
    return found


def impurity_of(w: Wording, node: Node) -> Fact:
    return Fact(node.impurity, [w.measure], w.amount)


def counts_each_class(w: Wording) -> bool:
    """Says whether the classes are few enough for the key to give a count of each."""
    return 0 < len(w.problem.classes) <= MOST_CLASSES_COUNTED


def _written_counts(counts: Array) -> str:
    return ",\N{NO-BREAK SPACE}".join(map(str, counts))


def _of_candidates(w: Wording, step: Scored) -> Facts:
    """Returns the facts of the candidate that was just scored, or of the one that was chosen."""
    one = step.chosen if isinstance(step, Compared) else step.candidates[-1]
    names = w.problem.names
    found = facts_from(feature=names[one.test.feature], gain=one.gain, remainder=one.remainder)
    found["score"] = Fact(one.score, [w.merit], w.amount, exported=False)
    if w.criterion == "gain_ratio":
        found["gain_ratio"] = Fact(one.score)
    if isinstance(step, Compared):
        rivals = [names[rival.test.feature] for rival in step.candidates]
        found["scores"] = Fact([rival.score for rival in step.candidates], rivals, exported=False)
        if w.contenders != "all":
            found["ruled_out"] = Fact([*compress(rivals, ruled_out(step.candidates, w.contenders))])
    if one.test.kind == "threshold":
        found["threshold"] = Fact(one.test.values[0])
    return found


def _of_decision(w: Wording, step: Split | Stopped | Judged, known: Facts) -> Facts:
    """Returns what the key's table says of a node. Pruning does not repeat what the node holds."""
    node = step.node
    test = step.model.at(node.path[:-1]).test if node.path else None
    found = facts_from(branch=w.condition(test, node.path[-1]) if test else "root")
    if isinstance(step, Judged):
        losses = f"validation loss {num(step.as_subtree)}, or {num(step.as_leaf)} as a leaf"
        return found | facts_from(result=f"{'pruned' if step.pruned else 'kept'}: {losses}")
    found["holds"] = known["counts" if counts_each_class(w) else "rows"]
    found["measured"] = known["impurity"]
    if isinstance(step, Split):
        # A large table's other candidates would fill the key.
        is_small = len(w.problem.X) <= MOST_ROWS_BY_HAND
        ranking = _ranking(w, step) if is_small else known["score"]
        return found | facts_from(ranking=ranking, result=f"{w.title(step.chosen.test)}?")
    whose = "" if len(node.rows) else " (its parent's)"
    return found | facts_from(result=f"leaf:\N{NO-BREAK SPACE}{w.answer(node)}{whose}")


def _ranking(w: Wording, step: Split) -> str:
    """Lists the candidates with their scores, starting with the one that was chosen."""
    ranked = sorted(step.candidates, key=lambda one: (one is not step.chosen, -one.score))
    scores = [f"{w.title(one.test)}: {w.amount(one.score)}" for one in ranked[:MOST_SCORES]]
    return ", ".join([*scores, "…"] if len(ranked) > MOST_SCORES else scores)
