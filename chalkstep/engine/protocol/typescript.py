"""Writes the protocol as TypeScript declarations, against which the player is checked."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import msgspec

from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.running.film import Story
from chalkstep.vocabulary.marks import Part

from .message import Message, Missing, Progress, Refusal, Request

DECLARATIONS = Path(__file__).parents[2] / "player" / "protocol.d.ts"
PREAMBLE = """\
// Made by `make types`, from chalkstep/engine/protocol. Do not edit.

export type Base64 = string;
export type Numbers = ArrayLike<number> & Iterable<number>;
/** A mark, a block or a panel. Its `kind` is the name of its class in chalkstep/views/core. */
export type Part = { kind: string; [field: string]: any };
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
    dict[str, Any]: "Part",
}
Interfaces = dict[str, list[str]]


def declarations(requests: Iterable[type[Request]]) -> str:
    replies, known = {request: request.reply for request in requests}, Interfaces()
    for root in (*replies, *replies.values(), Missing, Refusal, Progress, Story):
        _written(root, known)
    known["Replies"] = [f"{asked.__name__}: {reply.__name__}" for asked, reply in replies.items()]
    text = f"{PREAMBLE}export type Request = {' | '.join(one.__name__ for one in replies)};\n"
    for name, fields in sorted(known.items()):
        lines = "".join(f"  {field};\n" for field in fields)
        text += f"\nexport interface {name} {{\n{lines}}}\n"
    return text


def _written(kind: Any, known: Interfaces) -> str:
    """The type in TypeScript. Adds the classes that it names to those `known`."""
    origin, members = get_origin(kind), get_args(kind)
    if kind in PLAIN:
        return PLAIN[kind]
    if origin is Literal:
        return " | ".join(map(json.dumps, members))
    if origin is None:
        if issubclass(kind, Part):
            return "Part"
        if kind.__name__ not in known:
            known[kind.__name__] = []
            known[kind.__name__] += _fields(kind, known)
        return str(kind.__name__)
    parts = [_written(member, known) for member in members if member is not ...]
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(parts))
    if origin in (dict, Mapping):
        return f"Record<string, {parts[1]}>"
    is_list = origin in (list, Sequence) or ... in members
    return f"Array<{parts[0]}>" if is_list else f"[{', '.join(parts)}]"


def _fields(kind: Any, known: Interfaces) -> Iterator[str]:
    if issubclass(kind, Message):
        yield f'kind: "{kind.__name__}"'
        # A request may leave out a field that has a default.
        required = {field.name: field.required for field in msgspec.structs.fields(kind)}
    elif is_typeddict(kind):
        required = {name: name in kind.__required_keys__ for name in kind.__annotations__}
    else:
        required = {field.name: True for field in dataclasses.fields(kind)}
    hints = get_type_hints(kind)
    for name, is_required in required.items():
        yield f"{name}{'?' * (not is_required)}: {_written(hints[name], known)}"


if __name__ == "__main__":
    from chalkstep.engine import HANDLERS

    DECLARATIONS.write_text(declarations(HANDLERS), encoding="utf-8")
