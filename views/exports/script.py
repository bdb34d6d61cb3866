"""A short scikit-learn script that fits the same model to the same data."""

import textwrap

from algorithms.core.steps import Array

from ..core.run import Run


def script(run: Run) -> str | None:
    """None where scikit-learn has no such model. Users' text appears only as string literals."""
    estimator, problem = run.view.estimator(), run.problem
    if estimator is None:
        return None
    lines = [
        f'"""{run.view.title}, fitted by scikit-learn to the rows that Chalkstep trained on."""',
        "",
    ]
    lines += ["import numpy as np", *estimator.imports, "", f"columns = {list(problem.names)!a}"]
    lines.append(f"X = {_array(problem.points[problem.train])}")
    if problem.plan.standardise or problem.plan.stretch != 1:
        lines.append(
            f"X = (X - {problem.shift.tolist()}) / {problem.scale.tolist()}  # as scaled on "
            "the page"
        )
    if run.view.tasks:
        lines.append(f"y = {_array(problem.y)}")
    if problem.classes and run.view.tasks:
        lines += [f"labels = np.array({list(problem.classes)!a})", "y = labels[y]"]
    lines += ["", *(f"# {line}" for line in textwrap.wrap(estimator.caveat, 90))]
    lines += [
        f"model = {estimator.expression}",
        "model.fit(X, y)" if run.view.tasks else "model.fit(X)",
    ]
    lines.append(f"predictions = model.{estimator.method}(X)")
    return "\n".join([*lines, "print(predictions)", ""])


def _array(values: Array) -> str:
    return (
        "np.array(\n"
        + textwrap.fill(
            repr(values.tolist()),
            92,
            initial_indent="    ",
            subsequent_indent="    ",
            break_on_hyphens=False,
        )
        + "\n)"
    )
