"""How each setting meets the user."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from chalkstep.algorithms.core.settings import AUTO, Setting
from chalkstep.vocabulary.blocks import Patch

from .counts import Counts
from .sliders import Extent, Stops, stops_over

OFF = {"0": "Off"}
FROM_THE_SIGNATURE: Any = object()


@dataclass(frozen=True)
class Control:
    """How a setting is shown and changed. One with no label is not drawn: the stage sets it.
    `names` says values in words, by their written text; a choice whose name is empty is not
    offered. A slider sweeps the `extent`, or else the setting's whole range.

    A setting `of_data` returns to its default with a new dataset. One that `refits` is an input of
    the run; the others only change what is shown. A list's entries depend on the settings that it
    is `shaped_by`. A `convention` is a textbook's way, which follows the user about.

    `preserves` returns what else must change with this setting, so that the others keep their
    meaning. It is given the page's settings from before the change, and `shown` the current ones.

    A page that joins a comparison takes over each setting that both pages are `compared_on`. One
    that is `set_by_exercise` does not carry over to a new exercise. The `default` is needed only
    for a setting that is not on the algorithm's signature.
    """

    label: str = ""
    help: str = ""
    main: bool = False
    names: Mapping[str, str] = field(default_factory=dict)
    extent: Extent | None = None
    counts: Counts | None = None
    shown: Callable[[Any], bool] = lambda settings: True
    of_data: bool = False
    refits: bool = True
    shaped_by: tuple[str, ...] = ()
    convention: bool = False
    preserves: Callable[[Any], Patch] | None = None
    compared_on: bool = False
    set_by_exercise: bool = False
    default: Any = FROM_THE_SIGNATURE


def slider_stops(setting: Setting, control: Control, narrowed: Extent | None = None) -> Stops:
    """Returns a number's slider stops in ascending order, with the default and each named value
    among them. A run's own extent, `narrowed`, takes the place of the control's."""
    if not (allowed := setting.range):
        return ()
    extent = narrowed or control.extent or Extent(allowed.low, allowed.high)
    named = (setting.read(text) for text in control.names if text != AUTO)
    stops = {*stops_over(extent, allowed, whole=setting.kind is int), *named, setting.default}
    return tuple(sorted(map(setting.kind, stops - {None})))


# These belong to a generated shape, and not to the page.
SHAPE_CONTROLS = {
    "size": Control("Size"),
    "noise": Control("Noise", names={"0": "None"}),
}
