"""A step's facts: its real numbers, by name.

They are the JSON's `numbers` and the columns of `.steps`. The key's table, the questions and
`.check` ask for them by name, so each number is worked out in one place.
"""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.questions import Quantity, Slip
from chalkstep.vocabulary.sums import MOST_TERMS
from chalkstep.vocabulary.text import num, vec


def written(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Integral):
        return f"{value:,}"
    return vec(np.ravel(value), MOST_TERMS) if np.ndim(value) else num(value)


class Fact(NamedTuple):
    """A number, an array of numbers, or one of the user's words. Rows and other places count
    from 1, as the sentences do.

    A question calls its numbers by their `names`, and a table writes it with `write`. If it is in
    the data's units and the run is not, `standardised` has the run's own value, which questions and
    tables use. One that is not `exported` is left out of the JSON.
    """

    value: Any
    names: Sequence[str] = ()
    write: Callable[[Any], str] = written
    standardised: Any = None
    exported: bool = True

    @property
    def text(self) -> str:
        return self.write(self.as_worked)

    @property
    def as_worked(self) -> Any:
        """The value in the units that the working uses."""
        return self.value if self.standardised is None else self.standardised


Facts = dict[str, Fact]


def facts_from(**values: Any) -> Facts:
    """Returns facts from plain values, and from any that are already a `Fact`."""
    return {name: one if isinstance(one, Fact) else Fact(one) for name, one in values.items()}


def unexported(**values: Any) -> Facts:
    """Returns facts for the key and the questions, which the JSON leaves out."""
    return {name: one._replace(exported=False) for name, one in facts_from(**values).items()}


def exported(facts: Facts) -> dict[str, Array]:
    """Returns the values that go into the JSON."""
    if plain := [name for name, fact in facts.items() if not isinstance(fact, Fact)]:
        raise TypeError(f"A view's `facts` must give a Fact for “{plain[0]}”, as in Fact(value).")
    return {name: np.asarray(fact.value) for name, fact in facts.items() if fact.exported}


def own_facts(step: Step[Any], problem: Problem) -> Facts:
    """Returns the step's fields that are single numbers. Its `i` is a training row."""
    found: Facts = {}
    for name, value in vars(step).items():
        if name == "i":
            found["row"] = Fact(
                problem.number(value) if len(problem.rows) else value + 1, write=str
            )
        elif name != "model" and isinstance(value, int | float | np.number | np.bool_):
            found[name] = Fact(value)
    return found


def answer_of(problem: Problem, answer: float) -> float | str:
    """Returns a class's label, or an amount."""
    return problem.classes[int(answer)] if problem.classes else answer


def ask(
    prompt: str,
    *asked: Fact,
    worked: Sequence[float] | Array = (),
    slips: Sequence[Slip] = (),
    answered_at: int | None = None,
    recap: str = "",
) -> Quantity:
    """Returns a question with a blank for each number of these facts. A fact with no names, such
    as the bias of a model that has none, is not asked."""
    names = [name for fact in asked for name in fact.names]
    values = [x for fact in asked if fact.names for x in _flat(fact.as_worked)]
    if not names or len(names) != len(values) or any(isinstance(one.names, str) for one in asked):
        raise TypeError(f"“{prompt}” needs facts with a list of names, one for each number.")
    return Quantity(
        prompt, names, values, worked, slips=slips, answered_at=answered_at, recap=recap
    )


def _flat(value: ArrayLike) -> list[float]:
    return list(np.ravel(value).tolist())
