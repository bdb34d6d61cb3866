"""The numbers of each step of EM."""

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Collapsed, Expected, Mixture, Scored
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.contract import Fact, Facts, own_facts
from chalkstep.models.clustering.clusters import brief
from chalkstep.vocabulary.text import first_few, num, subscript

from .components import Components

MOST_IN_A_ROW = 6
PARAMETERS = ("weights", "means", "covariances")


def facts_of(components: Components, step: Scored) -> Facts:
    problem = components.problem
    found = own_facts(step, problem) | _parameters(components, step.model)
    found["round"] = Fact(step.round, write=lambda t: str(t or "start"))
    found["log_likelihood"] = Fact(components.log_likelihood(step), ["ℓ"])
    if isinstance(step, Expected) and components.is_worked_in_full:
        # Only a worksheet asks for these, and they would be slow to find for a large table.
        r = components.sharing(step.model).r[:, 0]
        names = [f"r for point {problem.number(i)}" for i in range(len(r))]
        found["first_responsibilities"] = Fact(r, names, exported=False)
    if isinstance(step, Collapsed):
        refitted = _parameters(components, step.refitted)
        found["component"] = Fact(step.component + 1)
        found |= {f"refitted_{name}": refitted[name] for name in PARAMETERS}
    return found


def _parameters(components: Components, model: Mixture) -> Facts:
    """Returns a mixture's parts in the data's units. A table writes them in the run's units."""
    in_data, variances = components.in_data_units(model), variances_of(model.covariances)
    is_scaled = components.problem.plan.standardise
    numbers = [subscript(j + 1) for j in range(components.k)]
    inputs = [f" for {name}" for name in components.problem.names] if components.width > 1 else [""]
    return {
        "weights": Fact(model.weights, [f"π{j}" for j in numbers], _in_a_row),
        "means": Fact(
            in_data.means,
            [f"μ{j}{one}" for j in numbers for one in inputs],
            lambda means: ", ".join(map(brief, means)),
            model.means if is_scaled else None,
        ),
        "covariances": Fact(
            in_data.covariances, standardised=model.covariances if is_scaled else None
        ),
        "variances": Fact(
            variances_of(in_data.covariances),
            [f"σ{j}²{one}" for j in numbers for one in inputs],
            lambda spreads: _in_a_row(spreads.ravel()),
            variances if is_scaled else None,
            exported=False,
        ),
    }


def _in_a_row(values: Array) -> str:
    return first_few([num(value) for value in values], MOST_IN_A_ROW)
