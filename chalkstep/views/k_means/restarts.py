"""The best of several k-means++ attempts, for the elbow and to expose a local optimum."""

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.cache import Cache
from chalkstep.models.k_means import KMeans, LloydSettings
from chalkstep.preparing.problem import Problem
from chalkstep.progress import report_progress

MOST_RESTARTS = 10
# Rows × columns × attempts, for each k of the elbow.
RESTART_WORK = 1_000_000
# This does not depend on the start, so dragging a centre reuses it.
BEST_RESTARTS: Cache[tuple[float, int]] = Cache(100_000, lambda _: 0)


def restarts_for(problem: Problem) -> int:
    """Returns how many attempts to make: fewer on a large table, and none on the largest."""
    return min(MOST_RESTARTS, RESTART_WORK // problem.X.size)


def best_restart(problem: Problem, k: int) -> tuple[float, int]:
    return BEST_RESTARTS.get((problem.key, k), lambda: _restarted(problem, k))


def _restarted(problem: Problem, k: int) -> tuple[float, int]:
    """The lowest cost that k-means++ reaches, and the first attempt to reach it."""
    X, results = problem.X, []
    for attempt in range(1, restarts_for(problem) + 1):
        report_progress()
        settings = LloydSettings(seed=problem.plan.seed, attempt=attempt, k=k)
        centres = final_model(KMeans(problem.examples, settings).steps())
        results.append((float(squared_distances(X, centres).min(axis=1).sum()), attempt))
    return min(results)
