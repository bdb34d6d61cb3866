"""Writes the messages and the film as TypeScript declarations, for checking the player."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import msgspec

from chalkstep import vocabulary
from chalkstep.algorithms.core.steps import Array, Record, Stop
from chalkstep.running.film import FilmContent
from chalkstep.running.stages import Stage
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.marks import Mark, Score, Style
from chalkstep.vocabulary.panels import Panel, Trace
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.serialiser import Wording, sent_types

from . import constants
from .message import Message, Missing, Progress, Refusal, Request

PLAYER = Path(__file__).parents[2] / "player"
PROTOCOL_PREAMBLE = """\
// Made by `make types`, from chalkstep/engine/protocol. Do not edit.

export type Base64 = string;
"""
VOCABULARY_PREAMBLE = """\
// Made by `make types`, from chalkstep/vocabulary and chalkstep/running/film.py. Do not edit.
// It describes a film as engine/film.js unpacks it.

/** A numpy array, flattened. A short one arrives as a plain list. */
export type Numbers = Array<number> | Uint8Array | Int32Array | Float32Array | Float64Array;
/** These name the fields that the player reads. It passes the others on to Plotly. */
export type PlotlyTrace = { name?: string; showlegend?: boolean; [field: string]: unknown };
export type PlotlyAxis = { title: { text: string }; range: number[]; [field: string]: unknown };
export type PlotlyLayout = { xaxis?: PlotlyAxis; yaxis?: PlotlyAxis; [field: string]: unknown };
"""
PLAIN: dict[Any, str] = {
    str: "string",
    Stop: "string",
    bytes: "Base64",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Array: "Numbers",
    Trace: "PlotlyTrace",
    Mapping[str, Any]: "PlotlyLayout",
}
# Each of these base classes becomes the union of its subclasses.
FAMILIES = (Mark, Score, Block, Panel, Question)
ALIASES: dict[Any, str] = {Style: "Style", Wording: "Wording", Stage: "Stage"}


def declarations(requests: Iterable[type[Request]]) -> dict[Path, str]:
    """Returns each file's text. The types are in two, since both have a `Table`."""
    return {
        PLAYER / "protocol.d.ts": _protocol(list(requests)),
        PLAYER / "vocabulary.d.ts": _vocabulary(),
        PLAYER / "constants.js": constants.as_javascript(),
    }


def _protocol(requests: list[type[Request]]) -> str:
    file = _File()
    for reply in (Missing, Refusal, Progress):
        file.type_of(reply)
    file.aliases["Request"] = file.union_of(requests)
    file.interfaces["Replies"] = [f"{one.__name__}: {file.type_of(one.reply)}" for one in requests]
    return PROTOCOL_PREAMBLE + file.text()


def _vocabulary() -> str:
    file = _File()
    file.type_of(FilmContent)
    return VOCABULARY_PREAMBLE + file.text()


class _File:
    """Collects the declarations of all the types that it is asked to write."""

    def __init__(self) -> None:
        self.aliases: dict[str, str] = {}
        self.interfaces: dict[str, list[str]] = {}

    def text(self) -> str:
        text = "".join(f"export type {name} = {of};\n" for name, of in sorted(self.aliases.items()))
        for name, fields in sorted(self.interfaces.items()):
            lines = "".join(f"  {field};\n" for field in fields)
            text += f"\nexport interface {name} {{\n{lines}}}\n"
        return text

    def type_of(self, hint: Any) -> str:
        """Returns a Python type hint in TypeScript."""
        if hint in PLAIN:
            return PLAIN[hint]
        if hint in ALIASES:
            self.aliases[ALIASES[hint]] = self._generic(hint)
            return ALIASES[hint]
        return self._class(hint) if get_origin(hint) is None else self._generic(hint)

    def union_of(self, hints: Iterable[Any]) -> str:
        # A field that is unset is left out of the JSON.
        names = [self.type_of(hint) for hint in hints if hint is not msgspec.UnsetType]
        return " | ".join(dict.fromkeys(names))

    def _generic(self, hint: Any) -> str:
        origin, members = get_origin(hint), get_args(hint)
        if origin is Literal:
            return " | ".join(map(json.dumps, members))
        if origin in (Union, UnionType):
            return self.union_of(members)
        if origin in (dict, Mapping):
            return f"Record<string, {self.type_of(members[1])}>"
        if origin in (list, Sequence) or ... in members:
            return f"Array<{self.type_of(members[0])}>"
        return f"[{', '.join(map(self.type_of, members))}]"

    def _class(self, cls: type) -> str:
        name = cls.__name__
        if name in self.aliases or name in self.interfaces:
            return name
        # The name is entered first, because a type may refer to itself.
        if cls in FAMILIES:
            self.aliases[name] = ""
            self.aliases[name] = self.union_of(_members_of(cls))
        else:
            self.interfaces[name] = []
            self.interfaces[name] = list(self._fields(cls))
        return name

    def _fields(self, cls: Any) -> Iterator[str]:
        hints = sent_types(cls) if issubclass(cls, Record) else get_type_hints(cls)
        if issubclass(cls, Message):
            # A request may leave out a field that has a default.
            required = {field.name: field.required for field in msgspec.structs.fields(cls)}
        elif is_typeddict(cls):
            required = {name: name in cls.__required_keys__ for name in hints}
        else:
            required = dict.fromkeys(hints, True)
        if issubclass(cls, Message | Record):
            yield f'kind: "{cls.__name__}"'
        for name, is_required in required.items():
            yield f"{name}{'' if is_required else '?'}: {self.type_of(hints[name])}"


def _members_of(family: type[Any]) -> list[type]:
    """Returns the subclasses in the vocabulary. Others, such as an export's blocks, never reach the
    player."""
    own = [cls for cls in family.__subclasses__() if cls.__module__.startswith(vocabulary.__name__)]
    return sorted(own, key=lambda cls: cls.__module__)


if __name__ == "__main__":
    from chalkstep.engine import HANDLERS

    for path, text in declarations(HANDLERS).items():
        path.write_text(text, encoding="utf-8")
