"""The one place that decides which columns a page fits and draws, and how its rows are split."""

from dataclasses import dataclass

import numpy as np

from inputs.dataset import Column, Dataset, excerpt
from inputs.encoding import Input, one_hot, plane_inputs

from .problem import Plan
from .text import GLYPHS, count, listed
from .view import Settings, View
from .working import Offer

MOST_POINTS = 2000
MOST_TABLE_ROWS = 10_000
MOST_NAMED = 4


@dataclass(frozen=True)
class Selection:
    """`features` are all the columns that the page could fit, and `inputs` what it does fit.
    The stage has `room` for that many inputs and draws the `axes`; with none, it shows the table.
    """

    features: tuple[str, ...]
    inputs: tuple[Input, ...]
    axes: tuple[Input, ...]
    room: int
    target: str | None
    classification: bool
    # Whether only the axes are fitted, though there is more.
    is_narrowed: bool


def select(view: type[View], data: Dataset, settings: Settings, staged: bool = True) -> Selection:
    features, target = view.features(data), data[data.target] if data.target else None
    classification = target is not None and _holds_classes(view, data, target, settings)
    if target and not view.tasks:
        if not sets_target_aside(data, settings):
            features = tuple(name for name in data.names if name in (*features, target.name))
            classification = False
        elif classification and not data.classes:
            # Labels are only for show here, so those that would cost rows stay out of the plan.
            is_complete = not np.isnan(target.values).any()
            classification = len(target.distinct) <= len(GLYPHS) and is_complete
    room = 2 if classification or not view.tasks else 1
    encoded, axes = one_hot(data, features), _axes(data, features)[:room]
    scope = view.scope(data, settings)
    if scope is None and staged and data.recipe and view.opens_samples_on_a_plane:
        scope = "plane"
    if scope == "plane":
        inputs = axes
    elif scope is None and not view.tasks and axes:
        inputs = [one for one in encoded if one.word is None or one in axes]
    else:
        inputs = [Input(name) for name in features] if view.takes_words else encoded
    if scope == "table" or (view.tabulates and len(inputs) > room):
        axes = []
    elif scope == "plane_first" or len(axes) == len(inputs):
        inputs = list(dict.fromkeys([*axes, *inputs]))
    if scope != "table" and len(inputs) <= room:
        axes = inputs
    return Selection(
        features,
        tuple(inputs),
        tuple(axes) if staged else (),
        room,
        data.target if view.tasks or classification else None,
        classification,
        scope == "plane" and len(inputs) < len(encoded),
    )


def plan_of(
    view: type[View], data: Dataset, selection: Selection, settings: Settings, staged: bool
) -> Plan:
    most_rows = (MOST_POINTS if selection.axes else MOST_TABLE_ROWS) if staged else None
    return Plan(
        selection.inputs,
        selection.target,
        selection.classification,
        axes=tuple(map(selection.inputs.index, selection.axes)),
        staged=staged,
        positive=settings.get("positive"),
        standardise=settings.get("scale") == "standardise",
        lost_degrees=int(settings.get("divisor") == "n-1"),
        stretch=settings.get("stretch", 1.0),
        test_share=settings.get("test", 0.0),
        validation_share=settings.get("prune", 0.0),
        seed=settings["seed"],
        most_rows=min(filter(None, [most_rows, settings["rows"]]), default=None),
        notes=tuple(_notes(view, data, selection, staged)),
    )


def sets_target_aside(data: Dataset, settings: Settings) -> bool:
    """On a page that predicts nothing, a table's last column is only the target by default.
    So it is a feature like the others, unless it plainly holds labels."""
    target = data[data.target or ""]
    if target.words is not None or settings["aside"]:
        return target.words is not None or bool(settings["aside"] == "target")
    last = next((column for column in reversed(data.columns) if not column.flag), None)
    return target is not last or (not data.measured and looks_like_classes(data, target))


def looks_like_classes(data: Dataset, target: Column) -> bool:
    """What has been drawn as a height is an amount, even if it snapped to whole numbers."""
    return target.words is not None or (target.holds_classes and target.name not in data.ranges)


def column_offers(view: type[View], data: Dataset, selection: Selection) -> list[Offer]:
    """The other ways to choose the columns, each one click away."""
    offers = []
    if selection.is_narrowed:
        offers.append(Offer("Fit every feature", view.refitting("all" if data.recipe else "auto")))
    elif len(selection.inputs) > selection.room and (axes := _axes(data, selection.features)):
        names = listed([excerpt(axis.name, 16) for axis in axes[: selection.room]])
        sight = "boundary" if selection.classification and view.tasks else "whole picture"
        offers.append(Offer(f"Fit only {names}, to see the {sight}", view.refitting("plane")))
    if _unused_words(selection):
        offers.append(Offer("Use the words too", {"columns": "all"}))
    if not view.tasks and data.target and data[data.target].words is None:
        name = excerpt(data.target, 16)
        if data.target not in selection.features and not selection.classification:
            offers.append(Offer(f"Use {name} too", {"aside": "none"}))
        elif data.target in selection.features and looks_like_classes(data, data[data.target]):
            offers.append(Offer(f"Set {name} aside, as labels", {"aside": "target"}))
    return offers


def _notes(view: type[View], data: Dataset, selection: Selection, staged: bool) -> list[str]:
    notes, total = [], count(len(selection.features), "feature")
    fitted = list(dict.fromkeys(one.column for one in selection.inputs))
    if selection.is_narrowed:
        names = listed([excerpt(one.name) for one in selection.inputs])
        notes.append(f"Fitted to {names} alone, of {total}.")
    elif len(selection.inputs) > len(selection.axes) > 0:
        notes.append(f"Fitted to {count(len(fitted), 'feature')}. The picture is a projection.")
    if words := _unused_words(selection):
        way_back = "" if staged else " Set columns=all to use them one-hot encoded."
        notes.append(f"Words are not measured: {some_of(words)} left out.{way_back}")
    if not selection.is_narrowed and (
        coded := [one.column for one in selection.inputs if one.word]
    ):
        notes.append(f"One-hot encoded: {some_of(list(dict.fromkeys(coded)))}.")
    is_aside = not view.tasks and data.target and data.target not in selection.features
    if is_aside and data[data.target or ""].words is None:
        notes.append(f"{excerpt(data.target or '')} is the target, so it is set aside.")
    return notes


def some_of(names: list[str]) -> str:
    rest = len(names) - MOST_NAMED
    return listed([*map(excerpt, names[:MOST_NAMED]), *[f"{rest:,} more"] * (rest > 0)])


def _unused_words(selection: Selection) -> list[str]:
    fitted = {one.column for one in selection.inputs}
    unused = [name for name in selection.features if name not in fitted]
    return [] if selection.is_narrowed else unused


def _axes(data: Dataset, features: tuple[str, ...]) -> list[Input]:
    """The chosen axes, or else the first numeric features. A target that is a feature joins in."""
    chosen = [axis for axis in plane_inputs(data) if axis.column in features]
    numeric = [Input(name) for name in features if data[name].words is None]
    spare = [one for one in numeric if not chosen or one.column == data.target]
    return list(dict.fromkeys([*chosen, *spare]))[:2]


def _holds_classes(view: type[View], data: Dataset, target: Column, settings: Settings) -> bool:
    if target.words is None and (task := view.task(settings)):
        return task == "classification"
    could_be = len(target.distinct) <= len(GLYPHS) and (target.distinct % 1 == 0).all()
    must_be = view.tasks == ("classification",) and target.name not in data.ranges
    return looks_like_classes(data, target) or bool(could_be and must_be)
