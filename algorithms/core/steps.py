"""A step is a frozen record of one thing that an algorithm did."""

from collections.abc import Generator
from dataclasses import Field, FrozenInstanceError, dataclass, field, fields
from enum import StrEnum
from typing import Any, ClassVar, Generic, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Model = TypeVar("Model", covariant=True)


class Stop(StrEnum):
    """Why a run ended."""

    CONVERGED = "converged"
    OUT_OF_BUDGET = "out_of_budget"
    DIVERGED = "diverged"
    CYCLING = "cycling"
    FAILED = "failed"


class Unsuitable(ValueError):
    """The algorithm cannot run on this data with these settings; the message says why."""


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class Record:
    """A frozen dataclass whose arrays are read-only, so a stray `w +=` cannot rewrite history."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Imports would be slow if dataclass wrote a docstring, a repr and guards for each class.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(eq=False, repr=False)(cls)

    def __repr__(self) -> str:
        shown = (f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__ or name not in self.__dataclass_fields__:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        if type(value) is np.ndarray:
            value.setflags(write=False)
        self.__dict__[name] = value

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")


class Step(Record, Generic[Model]):
    """One thing that an algorithm did. It carries the model as it then stood, and all else that is
    needed to show the step alone."""

    model: Model


Steps = Generator[Step[Any], None, Stop]
