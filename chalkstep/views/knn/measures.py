"""What the challenges measure, beyond the facts of the last step."""

from collections import Counter

from chalkstep.contract import Trial

from .view import KnnView


def answers_b(trial: Trial[KnnView]) -> bool:
    return bool(trial.view.facts(trial.view.last)["answer"].value == "B")


def nearest_added(trial: Trial[KnnView]) -> float:
    """Returns the distance from the query to the nearest point that the user has added."""
    # The table's editor can insert a row anywhere, so the added ones need not come last.
    now, before = (Counter(view.last.distances.tolist()) for view in (trial.view, trial.start))
    return float(min(now - before))


def votes_for_nearest(trial: Trial[KnnView]) -> float:
    """Counts the votes for the class of the nearest neighbour."""
    decided = trial.view.last
    return float(decided.total[trial.view.problem.y[decided.order[0]]])
