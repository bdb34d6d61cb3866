"""What is done to a table before a model is fitted, as a problem on paper says it."""

from collections.abc import Iterator, Sequence

from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.text import listed, num

MOST_NAMED = 8
NOT_BY_HAND = "Standardised inputs are no numbers to work by hand. Leave them unscaled."


def preparation(problem: Problem, what: str = "input") -> Iterator[str]:
    plan = problem.plan
    if problem.is_test.any():
        yield "Test rows are left out of training."
    if words := [one.name for one in plan.inputs if one.word]:
        yield f"Words become inputs that are 1 if true and 0 if not: {named(words)}."
    if plan.standardise:
        yield (
            f"First standardise each {what}: subtract its training mean, and divide by its "
            f"standard deviation (with divisor n{' − 1' if plan.lost_degrees else ''})."
        )
        moments = zip(problem.names, problem.shift, problem.scale, strict=True)
        yield f"Those are {named([f'({num(m)}, {num(s)}) for {name}' for name, m, s in moments])}."


def signs(problem: Problem, plus: int) -> Iterator[str]:
    """Says which of two classes is +1, unless the labels say so themselves."""
    labels = [problem.classes[c].replace("−", "-").lstrip("+") for c in (plus, 1 - plus)]
    if labels != ["1", "-1"]:
        yield f"The label y is +1 for {problem.tags[plus]} and −1 for {problem.tags[1 - plus]}."


def named(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1:,} more"]
    return listed(names)
