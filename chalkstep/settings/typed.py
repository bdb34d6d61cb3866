"""A page's settings as a class, so that they reach the page with their types.

    class ForestSettings(TableSettings, of=[forest.train]):
        trees: int = control("Trees", main=True)
        voting: Literal["hard", "soft"] = control("Voting", default="hard")
        test = TEST

`trees` is a keyword argument of `forest.train`, whose signature gives its range and its default.
`voting` is the page's own, and `test` is one of the shared settings in shared.py.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, ClassVar, Generic, ParamSpec, Self, TypeVar, get_origin

from chalkstep.algorithms.core.settings import Setting, declare, settings_of, write_number
from chalkstep.algorithms.functions.parsing import constant

from .controls import FROM_THE_SIGNATURE, Control

Value = TypeVar("Value")
Options = ParamSpec("Options")
# Settings by name, as a scene holds them for code that serves every page.
Settings = Mapping[str, Any]
# Exams give numbers such as 2√2 and 1/(2e). A stray e is likelier a slip, as in "5e".
SYMBOLIC = re.compile(r"√|π|\^|sqrt|pi|ln|exp|/\(?\d*e\)?$")


@dataclass(frozen=True, eq=False)
class Field(Setting, Generic[Value]):
    """A setting with its control. It `is_shared` while it is exactly as in shared.py."""

    control: Control = field(default_factory=Control)
    is_shared: bool = False

    def __get__(self, settings: object, owner: type) -> Value:
        """Tells type checkers the type of the value that takes this field's place."""
        raise NotImplementedError

    def read(self, text: str) -> Any:
        if self.kind is float and SYMBOLIC.search(text):
            # What is no constant is left to be refused as any other text is.
            with suppress(ValueError):
                return super().read(write_number(constant(text)))
        return super().read(text)

    def but(self, **changes: Any) -> Self:
        """Returns this setting with some of its control's fields changed, or its `default`."""
        default = changes.get("default", self.default)
        changed = replace(self.control, **changes)
        return replace(self, default=default, control=changed, is_shared=False)

    def hidden(self) -> Self:
        """Returns this setting with no control. A link or an offer can still set it."""
        return self.but(label="")


def shared(name: str, annotation: Any, default: Any, control: Control) -> Field[Any]:
    return Field(**vars(declare(name, annotation, default)), control=control, is_shared=True)


def _typed_as_any(make: Callable[Options, Control]) -> Callable[Options, Any]:
    return make


# Like `dataclasses.field`, this can be assigned to an attribute of any type.
control = _typed_as_any(Control)
# The controls stand in the order of the class. This moves an inherited one to its place there.
INHERITED: Any = object()


class PageSettings:
    """Holds one value for each of the class's `fields`. Those left out take their defaults."""

    fields: ClassVar[Mapping[str, Field[Any]]] = {}
    defaults: ClassVar[Settings] = {}

    def __init_subclass__(cls, of: Sequence[Callable[..., Any]] = ()) -> None:
        """Collects the fields. `of` lists the algorithm's functions. Each of their keyword
        arguments is a setting."""
        if callable(of):
            raise TypeError(f"{cls.__name__} needs its functions in a list, as in of=[train].")
        signature = {one.name: one for function in of for one in settings_of(function)}
        fields = {
            name: one for base in cls.__bases__ for name, one in getattr(base, "fields", {}).items()
        }
        annotations = inspect.get_annotations(cls, eval_str=True)
        for name, given in list(vars(cls).items()):
            if given is INHERITED:
                given = fields[name]
            if isinstance(given, Field | Control):
                fields.pop(name, None)
                fields[name] = _field(cls, name, given, annotations.get(name), signature.get(name))
                delattr(cls, name)
            elif name in signature or (name in annotations and not _is_constant(annotations[name])):
                raise TypeError(
                    f"{cls.__name__}.{name} needs a control, as in control(…, default={given!r})."
                )
        for name, setting in signature.items():
            unlisted = Control(name.replace("_", " ").capitalize(), main=True)
            fields.setdefault(name, Field(**vars(setting), control=unlisted))
        cls.fields, cls.defaults = fields, {name: one.default for name, one in fields.items()}

    def __init__(self, **values: Any) -> None:
        if unknown := values.keys() - self.fields.keys():
            raise TypeError(f"{type(self).__name__} has no setting called {min(unknown)}.")
        vars(self).update(self.defaults, **values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"Settings are read-only. Use changed({name}=…) for a copy.")

    @classmethod
    def of(cls, values: Settings) -> Self:
        """Takes those of the values that the class has a field for."""
        return cls(**{name: values[name] for name in cls.fields if name in values})

    def uses(self, name: str) -> bool:
        """Says whether a setting has any part in this kind of run. Those that do not are hidden."""
        return True

    def offers(self, name: str, choice: str) -> bool:
        """Says whether a setting's list has this choice in this kind of run."""
        return True

    def changed(self, **changes: Any) -> Self:
        return type(self)(**{**vars(self), **changes})

    def arguments(self, function: Callable[..., Any]) -> dict[str, Any]:
        """Returns the keyword arguments that `function` declares, with their values."""
        return {name: getattr(self, name) for name in _keywords(function)}


@cache
def _keywords(function: Callable[..., Any]) -> list[str]:
    return [setting.name for setting in settings_of(function)]


def _is_constant(annotation: Any) -> bool:
    return get_origin(annotation) is ClassVar


def _field(
    owner: type,
    name: str,
    given: Field[Any] | Control,
    annotation: Any,
    on_signature: Setting | None,
) -> Field[Any]:
    if isinstance(given, Field):
        return given if given.name == name else replace(given, name=name)
    where = f"{owner.__name__}.{name}"
    if annotation is None:
        raise TypeError(f"{where} needs a type, as in `{name}: float = control(…)`.")
    has_default = given.default is not FROM_THE_SIGNATURE
    if not (on_signature or has_default):
        raise TypeError(
            f"{where} is not a keyword argument, after a *, of any function in of=[…]. "
            "Otherwise its control needs a default."
        )
    annotated = declare(name, annotation, given.default)
    setting = on_signature or annotated
    if (annotated.kind, annotated.optional) != (setting.kind, setting.optional):
        raise TypeError(f"{where} has another type than on the algorithm's signature.")
    if setting.kind in (int, float) and not setting.range:
        raise TypeError(f"{where} needs a range, as in Annotated[float, Range(0, 1)].")
    default = given.default if has_default else setting.default
    return Field(**{**vars(setting), "default": default}, control=given)
