"""Writes the protocol as TypeScript declarations, against which the player is checked."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec import NODEFAULT, inspect

from .message import Missing, Progress, Refusal, Request

DECLARATIONS = Path(__file__).parents[2] / "player" / "protocol.d.ts"
PLAIN: dict[type, str] = {
    inspect.StrType: "string",
    inspect.BytesType: "Base64",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
}


def declarations(requests: Iterable[type[Request]]) -> str:
    replies = {request: request.reply for request in requests}
    roots = inspect.multi_type_info([*replies, *replies.values(), Missing, Refusal, Progress])
    structs: dict[str, inspect.StructType] = {}
    for root in roots:
        _written(root, structs)
    lines = ["// Made by `make types`, from chalkstep/engine/protocol. Do not edit.", ""]
    lines += ["export type Base64 = string;", "", "export interface Replies {"]
    lines += [f"  {request.__name__}: {reply.__name__};" for request, reply in replies.items()]
    lines += ["}", "", f"export type Request = {' | '.join(one.__name__ for one in replies)};"]
    for name in sorted(structs):
        lines += ["", *_interface(structs[name], structs)]
    return "\n".join(lines) + "\n"


def _interface(struct: inspect.StructType, known: dict[str, inspect.StructType]) -> Iterator[str]:
    yield f'export interface {struct.cls.__name__} {{\n  kind: "{struct.tag}";'
    for field in struct.fields:
        # A reply has every field. A request may leave out those that have defaults.
        has_default = field.default is not NODEFAULT or field.default_factory is not NODEFAULT
        yield f"  {field.name}{'?' * has_default}: {_written(field.type, known)};"
    yield "}"


def _written(kind: Any, known: dict[str, inspect.StructType]) -> str:
    """The type in TypeScript. Notes the classes that it names in `known`."""
    match kind:
        case inspect.StructType(cls=cls, fields=fields):
            if cls.__name__ not in known:
                known[cls.__name__] = kind
                for field in fields:
                    _written(field.type, known)
            return cls.__name__
        case inspect.UnionType(types=members):
            return " | ".join(_written(member, known) for member in members)
        case inspect.LiteralType(values=values):
            return " | ".join(map(json.dumps, values))
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            return f"Array<{_written(item, known)}>"
        case inspect.TupleType(item_types=items):
            return f"[{', '.join(_written(item, known) for item in items)}]"
        case inspect.DictType(value_type=value):
            return f"Record<string, {_written(value, known)}>"
    return PLAIN[type(kind)]


if __name__ == "__main__":
    from chalkstep.engine import HANDLERS

    DECLARATIONS.write_text(declarations(HANDLERS), encoding="utf-8")
