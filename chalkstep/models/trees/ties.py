"""Ties between classes, in a leaf or in a vote."""

import numpy as np

from chalkstep.algorithms.decision_tree.id3 import Node

# This says which class wins a tie. Rows that are held out play no part in the order.
COMES_FIRST = "comes first among the training rows"


def tied_classes(node: Node) -> list[int]:
    """Returns a node's commonest classes if there are several, and otherwise none. Counts of rows
    must be equal, but totals of weights need only be close, as they are rounded."""
    counts = node.counts
    if not counts.any():
        return []
    is_weighted = counts.dtype.kind == "f"
    is_most = np.isclose(counts / counts.max(), 1) if is_weighted else counts == counts.max()
    return [*np.flatnonzero(is_most).tolist()] if is_most.sum() > 1 else []
