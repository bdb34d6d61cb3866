"""Scenes of link format 1, in today's settings. docs/links.md lists the differences."""

from typing import Any

from inputs.dataset import Dataset

from .selection import looks_like_classes, select, sets_target_aside
from .view import Settings, View


def from_format_1(view: type[View], data: Dataset, settings: Settings) -> dict[str, Any]:
    new = dict(settings)
    if not view.uses_data:
        return new
    if "positive" in new:
        new["positive"] = new["positive"] or "last"
    if not view.tasks and data.target:
        were_labels = looks_like_classes(data, data[data.target])
        if were_labels != sets_target_aside(data, new):
            new["aside"] = "target" if were_labels else "none"
    if view.scope(data, new) is None:
        then = new | {"columns": "plane" if view.opens_samples_on_a_plane else "plane_first"}
        if select(view, data, then) != select(view, data, new):
            new = then
    inputs = select(view, data, new).inputs
    if len(new.get("query", ())) == len(inputs):
        new["query"] = tuple(
            _word(data[one.column].words, value) if one.word is None else value
            for one, value in zip(inputs, new["query"], strict=True)
        )
    return new


def _word(words: tuple[str, ...] | None, code: Any) -> Any:
    """Format 1 gave a word by its place in the column's list."""
    return words[int(code)] if words and code in range(len(words)) else code
