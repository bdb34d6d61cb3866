"""What each of kNN's distances needs of a table."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.inputs.dataset import Dataset, excerpt
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import count, num

# These take the cells as they are: nothing is scaled, and no plane can show them.
UNSCALED_METRICS = ("hamming", "jaccard", "given")
EUCLIDEAN = Offer("Use Euclidean distance", {"metric": "euclidean"})


def can_measure(data: Dataset, metric: str) -> bool:
    """Says whether the table is of the kind that this distance is for."""
    if metric == "jaccard":
        numbers = (data[name] for name in data.features if data[name].words is None)
        return all(np.isin(column.distinct, (0, 1)).all() for column in numbers)
    return metric != "given" or len(matrix_columns(data)) == len(data)


def check_metric(problem: Problem, metric: str) -> None:
    if metric in ("hamming", "jaccard") and problem.is_filled.any():
        raise Refusal(
            "This distance compares cells as they are, so it cannot fill a gap with a median.",
            Offer("Leave out the rows with gaps", {"missing": "drop"}),
        )
    if metric == "jaccard":
        check_binary(problem, problem.points, EUCLIDEAN)
    if metric == "given":
        _check_matrix(problem)


def matrix_columns(data: Dataset) -> tuple[str, ...]:
    """Returns a matrix's columns. The reader may have taken one that runs 0, 1, 2… for an index."""
    numbers = tuple(c.name for c in data.columns if c.words is None and c.name != data.target)
    return numbers if len(data.features) != len(data) == len(numbers) else data.features


def matrix_offers(problem: Problem) -> list[Offer]:
    """Offers to look the distances up, if the table is a symmetric matrix of them."""
    table = problem.table
    if not 2 < len(table) == len(names := matrix_columns(table)):
        return []
    D = np.column_stack([table[name].values for name in names])
    is_matrix = not D.diagonal().any() and np.array_equal(D, D.T) and D.min() >= 0
    patch = {"metric": "given", "query": ""}
    return [Offer("This looks like a matrix of distances: use them", patch)] if is_matrix else []


def check_binary(problem: Problem, points: Array, offer: Offer) -> None:
    is_number = np.array([words is None for words in problem.words])
    for row, column in np.argwhere(is_number & (points != 0) & (points != 1))[:1]:
        raise Refusal(
            f"The Jaccard distance needs 0s and 1s, or words, but {excerpt(problem.names[column])} "
            f"has {num(points[row, column])}.",
            offer,
        )


def _check_matrix(problem: Problem) -> None:
    columns = [problem.table[name] for name in problem.columns]
    rows, needs = len(problem.table), "A matrix of distances needs"
    if len(columns) != rows or any(column.words is not None for column in columns):
        raise Refusal(
            f"{needs} a column of numbers for each row, in the rows' order. This table has "
            f"{count(rows, 'row')} and {count(len(columns), 'feature')}.",
            EUCLIDEAN,
        )
    D = np.column_stack([column.values for column in columns])
    faults = {
        "a number in every cell": np.isnan(D),
        "no number below 0": D < 0,
        "0 from each row to itself": np.diag(D.diagonal() != 0),
        "rows that are 0 apart to have the same distances": D[:, D.argmin(axis=1)] != D,
    }
    for what, is_faulty in faults.items():
        for row, column in np.argwhere(is_faulty)[:1]:
            where = f"row {row + 1} of {excerpt(columns[column].name)}"
            raise Refusal(f"{needs} {what}. Look at {where}.", EUCLIDEAN)
