"""Finds the method that tells each kind of step."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, get_args

from chalkstep.algorithms.core.steps import Step
from chalkstep.vocabulary.frame import Frame

Method = TypeVar("Method", bound=Callable[..., Frame])


class Told(NamedTuple):
    kinds: tuple[type, ...]
    takes_number: bool


def tells(method: Method) -> Method:
    """Marks a method that returns the `Frame` for the kind of step that its `step` is annotated
    with. If it has an argument called `number`, it is also given the step's place in the run."""
    parameters = inspect.signature(method).parameters
    annotation = parameters["step"].annotation if "step" in parameters else None
    kinds = get_args(annotation) or (annotation,)
    if not all(isinstance(kind, type) and issubclass(kind, Step) for kind in kinds):
        raise TypeError(
            f"{method.__qualname__} must say which steps it tells, as in `step: Updated`."
        )
    vars(method)["told"] = Told(kinds, "number" in parameters)
    return method


class Tellers:
    """The `@tells` methods of some objects. A step goes to the method for its nearest kind."""

    def __init__(self, owners: Iterable[object]) -> None:
        self._owners = list(owners)
        self._by_kind = {
            kind: (getattr(owner, name), told.takes_number)
            for owner in self._owners
            for name, told in _marked(type(owner)).items()
            for kind in told.kinds
        }

    def frame(self, number: int, step: Step[Any]) -> Frame:
        for kind in type(step).__mro__:
            if kind in self._by_kind:
                method, takes_number = self._by_kind[kind]
                frame = method(step, number=number) if takes_number else method(step)
                if not isinstance(frame, Frame):
                    raise TypeError(f"{method.__qualname__} must return a Frame.")
                return frame
        name, owner = type(step).__name__, type(self._owners[0]).__name__
        raise LookupError(
            f"Nothing tells the step {name}. Give {owner} a @tells method with `step: {name}`."
        )


def _marked(owner: type) -> dict[str, Told]:
    """A subclass's methods come last, so that they take over from its base's."""
    return {
        name: member.told
        for base in reversed(owner.__mro__)
        for name, member in vars(base).items()
        if inspect.isfunction(member) and hasattr(member, "told")
    }
