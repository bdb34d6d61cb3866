"""Serialises parts for the player, sending each shared object and each template once."""

import base64
import dataclasses
import json
import zlib
from collections.abc import Sequence
from typing import Any, Literal, TypedDict, get_type_hints

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record

from .blocks import AllTerms, Formula, Note, Table
from .chart_words import chart_in_words
from .frame import Frame
from .marking import allowances, near_misses
from .mathml import to_mathml
from .panels import Chart
from .prose import Prose
from .questions import Choice, Quantity, Question, Selection

LONGEST_PLAIN_ARRAY = 8


class Mention(TypedDict):
    """Words that name a point. `point` is its number in the user's table."""

    text: str
    point: int


Wording = str | list[str | Mention]
# For each blank, the pairs of a value and a margin that it accepts.
Accepted = Sequence[Sequence[tuple[float, float]]]


class QuantitySlip(TypedDict):
    accepted: Accepted
    remark: str


class SentQuantity(TypedDict):
    kind: Literal["Quantity"]
    prompt: Wording
    names: Sequence[str]
    answer: str
    answered_at: int | None
    recap: str
    accepted: Accepted
    slips: list[QuantitySlip]


class SentAllTerms(TypedDict):
    kind: Literal["AllTerms"]
    label: str


# These two tables declare where `_Serialiser._fields` departs from a record's own fields.
SENT_INSTEAD: dict[type, type] = {Quantity: SentQuantity, AllTerms: SentAllTerms}
SENT_FIELDS: dict[type, dict[str, Any]] = {
    Frame: {"sentence": Wording},
    Note: {"text": Wording},
    Table: {"points": list[int]},
    Question: {"prompt": Wording},
    Choice: {"answer": Wording},
}


def sent_types(record: Any) -> dict[str, Any]:
    """Returns the type of each field, besides `kind`, that the player gets for this class."""
    if record in SENT_INSTEAD:
        hints = get_type_hints(SENT_INSTEAD[record])
        return {name: hint for name, hint in hints.items() if name != "kind"}
    hints = get_type_hints(record)
    types = {field.name: hints[field.name] for field in dataclasses.fields(record)}
    for base, fields in SENT_FIELDS.items():
        if issubclass(record, base):
            types |= fields
    return types


def serialise(content: dict[str, Any]) -> bytes:
    """Returns deflated JSON: {"content", "parts", "templates"}."""
    return _Serialiser().bytes_of(content)


class _Serialiser:
    """Records and long arrays become {"$": n}, a reference into the list `parts`."""

    def __init__(self) -> None:
        self._objects: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._templates: dict[str, int] = {}
        self._encoder = json.JSONEncoder(
            separators=(",", ":"), allow_nan=False, check_circular=False, default=self._refer
        )

    def bytes_of(self, content: dict[str, Any]) -> bytes:
        body, batches, done = self._encoder.encode(content), [], 0
        while waiting := self._objects[done:]:
            done += len(waiting)
            batches.append(self._encoder.encode([self._fields(one) for one in waiting])[1:-1])
        templates = json.dumps([to_mathml(template) for template in self._templates])
        text = f'{{"content":{body},"parts":[{",".join(batches)}],"templates":{templates}}}'
        return zlib.compress(text.encode(), 3)

    def _refer(self, value: Any) -> Any:
        # Nearly every value is a record, so that is asked first.
        if not isinstance(value, Record):
            if isinstance(value, np.generic):
                return value.item()
            if not isinstance(value, np.ndarray):
                raise TypeError(f"The player cannot take a {type(value).__name__}.")
            if value.size <= LONGEST_PLAIN_ARRAY:
                return value.ravel().tolist()
        number = self._numbers.setdefault(id(value), len(self._objects))
        if number == len(self._objects):
            # Holding the object also stops its id from being reused.
            self._objects.append(value)
        return {"$": number}

    def _fields(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            return _typed(value)
        kind = type(value)
        fields = {"kind": kind.__name__, **vars(value)}
        # This is done to every part of a film, so kinds are told apart without isinstance.
        if kind is Formula:
            fields["template"] = self._templates.setdefault(value.template, len(self._templates))
        elif kind is Note:
            fields["text"] = sent_wording(value.text)
        elif kind is Frame:
            fields["sentence"] = sent_wording(value.sentence)
        elif kind is Table:
            fields["points"] = _points_of_rows(value)
        elif kind is AllTerms:
            fields = dict(SentAllTerms(kind="AllTerms", label=value.label))
        elif kind is Quantity:
            fields = dict(_marked(value))
        elif kind is Choice:
            fields |= {"prompt": sent_wording(value.prompt), "answer": sent_wording(value.answer)}
        elif kind is Chart:
            fields["describes"] = f"{chart_in_words(value)} {value.describes}".strip()
        elif kind is Selection:
            fields["prompt"] = sent_wording(value.prompt)
        return fields


def sent_wording(text: str) -> Wording:
    """Returns text as the player gets it, which is as parts if it names points."""
    if type(text) is not Prose or not text.points:
        return text
    return [
        part if isinstance(part, str) else {"text": part.text, "point": part.number}
        for part in text.parts
    ]


def _points_of_rows(table: Table) -> list[int]:
    """Returns the point that each row's first cell names, or 0. It is empty if no row names one."""
    points = [
        cell.points[0] if type(cell) is Prose and cell.points else 0 for cell, *_ in table.rows
    ]
    return points if any(points) else []


def _marked(question: Quantity) -> SentQuantity:
    """Returns the question with what each blank accepts, since the player cannot mark."""
    slips = [(allowances(list(slip.values)), slip.remark) for slip in question.slips]
    slips.append((allowances([-value for value in question.values]), "Check the sign."))
    slips.append((near_misses(question.values), "That is close. Give three significant figures."))
    return {
        "kind": "Quantity",
        "prompt": sent_wording(question.prompt),
        "names": question.names,
        "answer": question.answer,
        "answered_at": question.answered_at,
        "recap": question.recap,
        "accepted": allowances(question.values, question.worked),
        "slips": [{"accepted": accepted, "remark": remark} for accepted, remark in slips],
    }


def _typed(array: Array) -> dict[str, str]:
    """Returns the array flattened, as the bytes of a JavaScript typed array."""
    if array.dtype.kind == "f":
        if not np.isfinite(array).all():
            raise ValueError("The player cannot take NaN or infinity.")
        code = "f4" if array.dtype == np.float32 else "f8"
    else:
        code = "u1" if array.min() >= 0 and array.max() < 256 else "i4"
    data = base64.b64encode(array.astype(f"<{code}").tobytes()).decode()
    return {"kind": "Array", "type": code, "data": data}
