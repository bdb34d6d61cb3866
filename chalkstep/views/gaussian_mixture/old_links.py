"""Keeps links of formats 1 and 2 opening as they did."""

from chalkstep.algorithms.core.steps import Unsuitable
from chalkstep.algorithms.k_means import distinct_rows
from chalkstep.contract import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.problem import prepare
from chalkstep.running.selection import plan_of, select
from chalkstep.settings import Settings

from .settings import MixtureSettings


def without_unfit_lists(page: Page, data: Dataset, settings: MixtureSettings) -> Settings:
    """Clears any list of weights or variances that does not fit the run's k. Those formats
    ignored such a list."""
    if not (settings.weights or settings.variances):
        return {}
    by_name = vars(settings)
    try:
        plan = plan_of(page, data, select(page, data, by_name), by_name, staged=True)
        problem = prepare(data, plan)
    except Unsuitable:
        return {}
    k, width = min(settings.k, len(distinct_rows(problem.X))), len(problem.names)
    cleared: dict[str, tuple[()]] = {}
    if len(settings.weights) != k:
        cleared["weights"] = ()
    if len(settings.variances) not in (1, k, k * width, k * width**2):
        cleared["variances"] = ()
    return cleared
