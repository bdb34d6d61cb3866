"""A film is all that the player needs to show a run: the stage, the frames and the panels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TypedDict

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.case import Case
from chalkstep.preparing.derived_planes import GaugePlane
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Offer, rough_height
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.serialiser import Wording, sent_wording, serialise
from chalkstep.vocabulary.symbols import COMMON_SYMBOLS
from chalkstep.vocabulary.text import GLYPHS, listed, num

from .run import Refused, Run
from .selection import MOST_POINTS
from .stages import PlaneStage, Probe, RowImages, Rows, Stage, StageColumn, Swatch, TableStage

MOST_PREVIEW_ROWS = 100
MOST_PREVIEW_COLUMNS = 30
MOST_CELLS = 300_000
MOST_GAPS_NAMED = 3
COMMON_LEGEND = {"Contour.model": "decision boundary"}


@dataclass(frozen=True)
class Film:
    """A film as the bytes that go to the browser, and the dataset's `rows` that its stage draws."""

    content: bytes
    count: int
    rows: Array


class RunSummary(TypedDict, total=False):
    """What a film says of its run, or else of the `refusal`. Each of the `frames` comes after its
    step's number and its lit lines of pseudocode and Python."""

    title: str
    symbols: dict[str, str]
    stop: Stop
    flawed: bool
    outcome: str
    events: dict[str, Array]
    pseudocode: Sequence[str]
    python: Sequence[str]
    asking: Array
    probe: Probe | None
    tallest: list[Sequence[Block]]
    longest: str
    frames: list[tuple[int, int, int, Frame]]
    refusal: Wording
    offers: Sequence[Offer]


class FilmContent(RunSummary):
    """A film's content. It is `whole` if it has every frame that the run kept. The first
    `dataNotes` of its notes speak of the data alone, and so give no answer away. The others may
    take further runs to write, so they come with its panels, as its `images` do."""

    whole: bool
    count: int
    points: int
    stage: Stage
    notes: list[Block]
    dataNotes: int
    panels: list[Panel] | None
    images: RowImages | None


def render(
    run: Run | Refused,
    settings: Settings,
    steps: Sequence[Recorded] | None = None,
    panels: bool = True,
    rough: bool = False,
) -> Film:
    """Films the whole run or, to be quick, some `steps`, perhaps `rough` and with no `panels`."""
    notes: list[Block] = run.problem.remarks(MOST_GAPS_NAMED) if run.problem else []
    data_notes, (stage, drawn) = len(notes), _stage(run)
    if len(drawn) and run.problem and run.problem.sampled and run.problem.plan.picture == "columns":
        notes.append(Offer("Copy this sample, to draw on it", keep="sample"))
    if isinstance(run, Refused):
        told, count, shown = (
            RunSummary(refusal=sent_wording(run.refusal.reason), offers=run.refusal.offers),
            0,
            [],
        )
    else:
        told = _told(run, settings, run.trace.kept if steps is None else steps, rough)
        count = run.trace.count
        notes += run.notes(settings) if panels else []
        shown = list(run.panels(settings)) if panels else []
    content: FilmContent = {
        **told,
        "whole": steps is None,
        "count": count,
        "points": len(run.problem.rows) if run.problem else 0,
        "stage": stage,
        "notes": notes,
        "dataNotes": data_notes,
        "panels": shown if panels else None,
        "images": _images(run.problem) if panels else None,
    }
    return Film(serialise(dict(content)), count, drawn)


def _images(problem: Problem | None) -> RowImages | None:
    if not (problem and (images := problem.images)):
        return None
    return {"width": images.size.width, "numbers": problem.rows + 1, "levels": images.of_every_row}


def _stage(run: Run | Refused) -> tuple[Stage, Array]:
    """Returns the stage, and the rows that it draws as points."""
    plane, no_rows = run.stage_plane if isinstance(run, Run) else run.plane, np.zeros(0, int)
    if isinstance(run, Run) and (stage := run.view.stage()):
        return stage, no_rows
    if isinstance(run, Refused) and not run.reads_data:
        return Sheet("stage", "Stage"), no_rows
    if plane and len(plane.problem.classes) <= len(GLYPHS):
        # Where there is nothing to predict, the shapes on the stage are not the classes.
        by_class = isinstance(run, Refused) or bool(run.page.tasks)
        legend = (
            COMMON_LEGEND | run.page.texts.legends.get("stage", {}) if isinstance(run, Run) else {}
        )
        return _plane_stage(plane, by_class, legend), plane.problem.rows
    if isinstance(run, Refused):
        return _table_stage(run.data, None), no_rows
    return _table_stage(run.problem.data, run.problem), no_rows


def _told(run: Run, settings: Settings, steps: Sequence[Recorded], rough: bool) -> RunSummary:
    listing = run.listing
    frames = []
    for place, recorded in enumerate(steps):
        report_progress(place / len(steps), "Writing out the steps")
        frames.append(run.frame(recorded, settings, rough))
    return {
        "title": run.page.title,
        "symbols": {**COMMON_SYMBOLS, **run.view.notation.tips},
        "stop": run.trace.stop,
        "flawed": bool(run.errors and run.errors.wrong),
        "outcome": run.outcome(),
        "events": {name: np.array(numbers) for name, numbers in run.events.items()},
        "pseudocode": [*map(run.view.notation.text, listing.pseudocode)],
        "python": listing.python,
        "asking": np.array(
            [r.number for r, frame in zip(steps, frames, strict=True) if frame.questions]
        ),
        "probe": _probe(run, settings),
        "tallest": _tallest(steps, frames),
        "longest": max((frame.sentence for frame in frames), key=len),
        "frames": [
            (recorded.number, *listing.lit_by(recorded), frame)
            for recorded, frame in zip(steps, frames, strict=True)
        ],
    }


def _probe(run: Run, settings: Settings) -> Probe | None:
    """Returns what a click on the stage changes. On a projection, the other columns keep
    their values."""
    if "query" not in settings or not run.reads_data or run.stage_plane is not run.plane:
        return None
    case = Case.typical(run.problem)
    if run.plane and not run.plane.shows_every_input:
        with suppress(Refusal):
            case = run.predictions.case(settings["query"])
    values, slots = case.draggable
    return {"setting": "query", "values": values, "slots": slots}


def _tallest(steps: Sequence[Recorded], frames: Sequence[Frame]) -> list[Sequence[Block]]:
    """Returns the workings that need the most room, each from another kind of step."""
    ranked = sorted(zip(steps, frames, strict=True), key=lambda pair: rough_height(pair[1].working))
    of_each_kind = {type(recorded.step): frame.working for recorded, frame in ranked}
    return sorted(of_each_kind.values(), key=rough_height)[-3:]


def _plane_stage(plane: Plane, by_class: bool, legend: dict[str, str]) -> PlaneStage:
    problem, plan = plane.problem, plane.problem.plan
    locked = None
    if problem.images:
        locked = "Each point is an image, so none can be drawn here. Any pad is under View."
    elif not plane.draws_columns:
        locked = "To draw, choose the picture of a pair of columns, under Data."
    elif problem.sampled:
        locked = "This is a sample of a larger table. Copy the sample to draw on it."
    elif not plane.shows_every_input:
        locked = "To draw, fit only the columns that are in sight. Or edit the table."
    elif any(one.word for one in plan.inputs):
        locked = "One-hot axes hold only 0 and 1. Edit the table to change these rows."
    return {
        "kind": "plane",
        "names": plane.names,
        "describes": _data_in_words(plane, by_class),
        "legend": legend,
        "window": plane.window.tolist(),
        "square": plane.is_square,
        "ranges": plane.ranges,
        "grain": plane.grain,
        "places": plane.places.ravel(),
        "filled": [
            np.flatnonzero(problem.is_filled[:, axis]) for axis in plane.axes if plane.draws_columns
        ],
        "colours": np.array(problem.colours)[problem.answers] if problem.classes else None,
        "hollow": np.flatnonzero(problem.is_test),
        "validation": np.flatnonzero(problem.is_validation),
        "numbers": problem.rows + 1,
        "columnsDrawn": plane.columns_drawn,
        "target": plan.target if plan.classification else None,
        "palette": _palette(problem, bool(locked)) if plan.classification else [],
        "classRows": problem.colours if plane.has_class_rows else None,
        "lanes": plane.lanes,
        "gauge": {"axis": plane.axis, "levels": plane.levels}
        if isinstance(plane, GaugePlane)
        else None,
        "filter": problem.data.classes,
        "locked": locked,
        "mostPoints": MOST_POINTS,
        "marks": [*plane.piles(by_class), *plane.heading],
    }


def _data_in_words(plane: Plane, by_class: bool) -> str:
    """Says how far the points reach on each axis, and how many of each kind there are."""
    problem = plane.problem
    if not len(plane.places):
        return "There are no points."
    drawn = zip(plane.names[: plane.columns_drawn], plane.places.T, strict=False)
    reaches = [f"{name} runs from {num(xs.min())} to {num(xs.max())}" for name, xs in drawn]
    sentences = [f"Among the points, {listed(reaches)}."] if reaches else []
    if by_class and problem.classes:
        sizes = np.bincount(problem.answers, minlength=len(problem.classes)).tolist()
        classes = zip(problem.classes, sizes, strict=True)
        sentences.append(f"By class, {listed([f'{name} has {size:,}' for name, size in classes])}.")
    for purpose, is_held in ("testing", problem.is_test), ("validation", problem.is_validation):
        if held := int(is_held.sum()):
            sentences.append(f"Held out for {purpose}: {held:,}.")
    return " ".join(sentences)


def _palette(problem: Problem, is_locked: bool) -> list[Swatch]:
    """The classes that can be drawn: those that exist, and one more while a colour is free."""
    target = problem.data[problem.plan.target or ""]
    labels = list(target.words or map(target.text, target.distinct))
    if is_locked or problem.data.classes or len(labels) > len(GLYPHS):
        pairs = list(zip(problem.colours, problem.classes, strict=True))
    else:
        pairs = list(enumerate([*labels, _spare_label(labels)][: len(GLYPHS)]))
    unused_letters = {*ascii_uppercase[2:]} - {*problem.classes}
    return [Swatch(colour=n, label=label, spare=label in unused_letters) for n, label in pairs]


def _spare_label(labels: Sequence[str]) -> str:
    """After A and B comes C; after other names, “class 3”."""
    numbered = [f"class {len(labels) + n}" for n in range(1, 9)]
    names = ascii_uppercase if {"A"} <= set(labels) <= set(ascii_uppercase) else numbered
    return next(name for name in names if name not in labels)


def _table_stage(data: Dataset, problem: Problem | None) -> TableStage:
    """The rows in use or, where nothing could run, the top of the table."""
    if problem is None:
        rows, names = (
            np.arange(min(len(data), MOST_PREVIEW_ROWS)),
            data.names[:MOST_PREVIEW_COLUMNS],
        )
    else:
        rows, most = problem.rows, MOST_CELLS // len(problem.rows)
        names = tuple(dict.fromkeys(filter(None, [*problem.columns[:most], problem.plan.target])))
    columns, fills = [], {fill.column: fill for fill in problem.fills} if problem else {}
    for name in names:
        values, cells = np.unique(data[name].values[rows], return_inverse=True)
        fill = fills.get(name)
        texts = [data[name].text(value) or (fill.text if fill else "") for value in values]
        if problem and problem.classes and name == problem.plan.target:
            texts, cells = list(problem.tags), problem.answers
        is_input = bool(problem and name != problem.plan.target)
        filled: Rows = fill.places if fill else []
        columns.append(
            StageColumn(name=name, texts=texts, cells=cells, isInput=is_input, filled=filled)
        )
    return {
        "kind": "table",
        "columns": columns,
        "numbers": rows + 1,
        "total": len(rows) if problem else len(data),
        "hiddenColumns": len({*(problem.columns if problem else data.names)} - {*names}),
        "hollow": np.flatnonzero(problem.is_test) if problem else [],
        "validation": np.flatnonzero(problem.is_validation) if problem else [],
    }
