"""The controls that choose a table's target, features and classes, and its columns' types."""

from typing import Any

import msgspec

from chalkstep.inputs.dataset import Dataset
from chalkstep.inputs.link import NONE, by_position, read_choices
from chalkstep.vocabulary.blocks import Patch

from ..protocol.commands import SetControl
from ..protocol.forms import Control, Option, Select, Ticks
from ..protocol.state import Stroke
from ..protocol.tables import ChooseRoles, Roles
from ..sources import change_of, loaded, with_strokes
from .column_types import retyped

MOST_CLASSES_LISTED = 100


def choose_roles(request: ChooseRoles) -> Roles:
    table, change = request.table, request.change
    strokes, patch = list[Stroke](), dict[str, str]()
    if change and change.name == "words":
        strokes = retyped(loaded(table), set(ticked(change)))
    elif change:
        patch = dict(_patch(loaded(table).data, change))
    data = read_choices(loaded(with_strokes(table, strokes)).data, patch)
    controls = role_controls(data)
    if 2 < len(labels := _classes(data)) <= MOST_CLASSES_LISTED:
        in_use = [label for label in data.classes if label in labels]
        named: dict[str, Any] = {
            "name": "classes",
            "label": "Classes in use",
            "help": "With none ticked, all are.",
        }
        controls.append(Ticks(options(labels), in_use, **named))
    return Roles(controls, type_control(data), patch, change_of(strokes) if strokes else None)


def role_controls(data: Dataset) -> list[Control]:
    targets = options(list(data.names))
    if data.target is None:
        targets.insert(0, Option("", "None"))
    others = [name for name in data.names if name != data.target]
    return [
        Select(targets, data.target or "", name="target", label="Target"),
        Ticks(options(others), list(data.features), name="features", label="Features"),
    ]


def type_control(data: Dataset) -> Control:
    label = "Columns of words (the rest are numbers)"
    return Ticks(options(list(data.names)), worded(data), name="words", label=label)


def worded(data: Dataset) -> list[str]:
    return [column.name for column in data.columns if column.words is not None]


def options(names: list[str]) -> list[Option]:
    return [Option(name, name) for name in names]


def ticked(change: SetControl) -> list[str]:
    return msgspec.json.decode(change.text, type=list[str])


def _classes(data: Dataset) -> list[str]:
    column = data[data.target] if data.target else None
    return list(map(column.text, column.distinct)) if column and column.holds_classes else []


def _patch(data: Dataset, change: SetControl) -> Patch:
    """Returns the patch for a change of roles. The ticks may have been made before the target
    changed."""
    if change.name == "target":
        names, chosen = list(data.names), {change.text}
    elif change.name == "features":
        names, chosen = list(data.names), set(ticked(change)) - {data.target}
    else:
        names, chosen = _classes(data), set(ticked(change))
    return {change.name: by_position(names, (name for name in names if name in chosen)) or NONE}
