"""Finds the method that tells each kind of step."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, get_args

from chalkstep.algorithms.core.steps import Step
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.questions import Question

Method = TypeVar("Method", bound=Callable[..., Frame])


class Marking(NamedTuple):
    """What `tells` has found out about a method."""

    kinds: tuple[type, ...]
    takes_number: bool


def tells(method: Method) -> Method:
    """Marks a method that returns the `Frame` for the kind of step that its `step` is annotated
    with. If it has an argument called `number`, it is also given the step's place in the run."""
    parameters = inspect.signature(method, eval_str=True).parameters
    annotation = parameters["step"].annotation if "step" in parameters else None
    kinds = get_args(annotation) or (annotation,)
    if not all(isinstance(kind, type) and issubclass(kind, Step) for kind in kinds):
        raise TypeError(
            f"{method.__qualname__} must say which steps it tells, as in `step: Updated`."
        )
    vars(method)["marking"] = Marking(kinds, "number" in parameters)
    return method


class Tellers:
    """The `@tells` methods of some objects. A step goes to the method for its nearest kind."""

    def __init__(self, owners: Iterable[object]) -> None:
        self._owners, self._checked = list(owners), set[type]()
        self._by_kind = {
            kind: (getattr(owner, name), marking.takes_number)
            for owner in self._owners
            for name, marking in _marked(type(owner)).items()
            for kind in marking.kinds
        }

    def frame(self, number: int, step: Step[Any]) -> Frame:
        for kind in type(step).__mro__:
            if kind in self._by_kind:
                method, takes_number = self._by_kind[kind]
                frame: Frame = method(step, number=number) if takes_number else method(step)
                if type(step) not in self._checked:
                    _check(frame, method.__qualname__)
                    self._checked.add(type(step))
                return frame
        name, owner = type(step).__name__, type(self._owners[0]).__name__
        raise LookupError(
            f"Nothing tells the step {name}. Give {owner} a @tells method with `step: {name}`."
        )


def _check(frame: object, method: str) -> None:
    """Names the likeliest mistakes in a frame, which would otherwise fail only in the browser."""
    if not isinstance(frame, Frame):
        raise TypeError(f"{method} must return a Frame.")
    if not isinstance(frame.sentence, str):
        raise TypeError(f"{method} must give its sentence as text. `say` joins parts.")
    for name, kind in (("working", Block), ("marks", Mark), ("questions", Question)):
        parts = getattr(frame, name)
        if not (isinstance(parts, list | tuple) and all(isinstance(one, kind) for one in parts)):
            raise TypeError(f"{method} must give its {name} as a list of {kind.__name__}s.")


def _marked(owner: type) -> dict[str, Marking]:
    """A subclass's methods come last, so that they take over from its base's."""
    return {
        name: member.marking
        for base in reversed(owner.__mro__)
        for name, member in vars(base).items()
        if inspect.isfunction(member) and hasattr(member, "marking")
    }
