"""How each setting meets the user."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from chalkstep.algorithms.core.settings import AUTO, Setting
from chalkstep.vocabulary.blocks import Patch

from .counts import Counts
from .shared import Settings
from .sliders import Extent, Stops, stops_over

OFF = {"0": "Off"}


@dataclass(frozen=True)
class Control:
    """One with no label is not drawn: the stage sets it. `names` says values in words, by their
    written text; a choice whose name is empty is not offered. A slider sweeps the `extent`, or
    else the setting's whole range.

    A setting `of_data` returns to its default with a new dataset. One that `refits` is an input
    of the run; the others only change what is shown. A list's entries depend on the settings that
    it is `shaped_by`. A `convention` is a textbook's way, which follows the user about.

    A change to a setting brings along the patch that it `preserves` other settings' meaning with.
    That is made from the values in use before the change.
    """

    label: str = ""
    help: str = ""
    main: bool = False
    names: Mapping[str, str] = field(default_factory=dict)
    extent: Extent | None = None
    counts: Counts | None = None
    shown: Callable[[Settings], bool] = lambda settings: True
    of_data: bool = False
    refits: bool = True
    shaped_by: tuple[str, ...] = ()
    convention: bool = False
    preserves: Callable[[Settings], Patch] | None = None


def slider_stops(setting: Setting, control: Control, narrowed: Extent | None = None) -> Stops:
    """Ascending, with the default and each named value among them. Only a number has any.
    A run's own extent, `narrowed`, takes the place of the control's."""
    if not (allowed := setting.range):
        return ()
    extent = narrowed or control.extent or Extent(allowed.low, allowed.high)
    named = (setting.read(text) for text in control.names if text != AUTO)
    stops = {*stops_over(extent, allowed, whole=setting.kind is int), *named, setting.default}
    return tuple(sorted(map(setting.kind, stops - {None})))


SHARED_CONTROLS = {
    "scale": Control(
        "Scaling",
        "Standardising subtracts each input's training mean and divides by its standard deviation.",
        names={"none": "None", "standardise": "Standardise"},
        of_data=True,
    ),
    "test": Control(
        "Test share",
        "The share of rows held out from training. They are drawn hollow.",
        names={"0": "None"},
    ),
    "task": Control("Task", "Whether a numeric target holds classes or amounts.", of_data=True),
    "positive": Control(
        "Class +1",
        "Auto takes the label that says so, such as + or yes, or else the one that sorts last.",
        shown=lambda settings: settings["positive"] is not None,
        of_data=True,
    ),
    "columns": Control(
        "Columns",
        "A boundary can be drawn only if the model has no column that is out of sight.",
        names={"all": "Every feature", "plane": "Only those drawn", "plane_first": ""},
        of_data=True,
    ),
    "rows": Control(
        "Most rows",
        "More rows than this are sampled. A picture takes up to 2,000, and a table 10,000.",
        extent=Extent(10, 10_000),
        shown=lambda settings: settings["rows"] is not None,
        of_data=True,
    ),
    "missing": Control(
        "Gaps",
        "A missing number is filled with the training rows' median, and a missing word with a "
        "value of its own.",
        names={"fill": "Fill them", "drop": "Leave their rows out"},
        of_data=True,
    ),
    "aside": Control(
        "Set aside",
        "This page predicts nothing, so a numeric target can be a feature like the others.",
        names={"target": "The target", "none": "Nothing"},
        shown=lambda settings: settings["aside"] is not None,
        of_data=True,
    ),
    "seed": Control(
        "Seed",
        "Decides the shapes, the test rows and every other random choice.",
        extent=Extent(0, 100),
    ),
    "query": Control(of_data=True, refits=False),
    "notation": Control(
        "Letters",
        "The letters for the weights and the learning rate.",
        names={"w": "w and η", "theta": "θ and α"},
        convention=True,
    ),
    "intercept": Control(
        "Bias term", "Without it, the line passes through the origin.", convention=True
    ),
    "reduction": Control(
        "The loss is",
        "A half cancels the 2 in a square's gradient. A sum is n times the mean.",
        names={
            "mean": "The mean",
            "half_mean": "Half the mean",
            "sum": "The sum",
            "half_sum": "Half the sum",
        },
        convention=True,
    ),
}
# These belong to a generated shape, and not to the page.
SHAPE_CONTROLS = {
    "size": Control("Size"),
    "noise": Control("Noise", names={"0": "None"}),
}
