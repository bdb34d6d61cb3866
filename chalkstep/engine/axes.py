"""The controls that choose which of a table's columns the stage draws."""

from collections.abc import Iterator

from chalkstep.inputs.encoding import Input, axis_choices
from chalkstep.inputs.link import NONE
from chalkstep.running.scene import Scene
from chalkstep.running.selection import Selection, select
from chalkstep.vocabulary.blocks import Patch

from .protocol.forms import Option, Select

LABELS = {"x": "Across", "y": "Up"}


def axis_controls(scene: Scene) -> Iterator[Select]:
    selection, places = select(scene.page, scene.data, scene.settings), _places(scene)
    options = [
        Option(at, one.name) for one, at in places.items() if one.column in selection.features
    ]
    if not selection.axes or len(options) <= (1 if scene.data.measured else len(selection.axes)):
        return
    for axis, place in [*_drawn(selection, places).items()][: selection.room]:
        offered = [*options, Option(NONE, "None")] if axis == "y" else options
        yield Select(offered, place, name=axis, label=LABELS[axis], narrow=selection.room > 1)


def axis_chosen(scene: Scene, axis: str, place: str) -> Patch:
    drawn = _drawn(select(scene.page, scene.data, scene.settings), _places(scene))
    # An axis that takes the other's column gives it its own.
    patch = {name: drawn[axis] if old == place else old for name, old in drawn.items()}
    patch[axis] = place
    if place == NONE:
        patch |= scene.page.takes.refitting("plane")
    return patch if patch["x"] != NONE else {axis: place}


def _places(scene: Scene) -> dict[Input, str]:
    return {axis: f"@{place}" for place, axis in enumerate(axis_choices(scene.data), 1)}


def _drawn(selection: Selection, places: dict[Input, str]) -> dict[str, str]:
    return dict(zip(LABELS, [*(places[axis] for axis in selection.axes), NONE, NONE], strict=False))
