"""One step of a run, as a drawing."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from chalkstep.inputs.dataset import BadInput
from chalkstep.preparing.derived_planes import GaugePlane
from chalkstep.preparing.plane import Plane
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine, Handle, Inset, Mark
from chalkstep.vocabulary.panels import Board, Chart, Diagram, Panel, Sheet
from chalkstep.vocabulary.text import GLYPHS, listed

from .boards import board_figure
from .charts import chart_figure
from .drawing import Drawing
from .options import Options
from .painter import flattened
from .sheets import data_blocks, sheet_figure
from .solids import solid_figure
from .stage import plane_figure
from .trees import tree_figure

__all__ = ["STAGE", "Options", "figure", "figure_names"]

STAGE = "stage"
SMALLEST, LARGEST = (320, 200), (4000, 4000)
COMMON_NAMES = {"Handle.query": "the query", "Contour.model": "decision boundary"}
WITHHELD = Note("This panel would give the answer away.")


def figure_names(run: Run, settings: Settings) -> dict[str, str]:
    """Returns the title of the stage and of each panel that can be drawn, by name."""
    return {STAGE: "The stage"} | {panel.name: panel.tab for panel in run.panels(settings)}


def figure(run: Run, settings: Settings, step: int, name: str, options: Options) -> Drawing:
    _check(run, step, options)
    panel = run.view.stage() if name == STAGE else _panel(run, settings, name)
    if name == STAGE and run.reads_data and not options.answer:
        panel = None
    step = step if options.answer else run.view.posed_step
    shown = run.frame(run.around(step, 0)[0], settings)
    names = COMMON_NAMES | run.page.texts.legends.get(name, {})
    # A run that has diverged overflows, and then is simply out of sight.
    with np.errstate(all="ignore"):
        if panel:
            drawing = _of_panel(panel, step, shown, names, options)
        else:
            drawing = _of_data(run, shown, names, options)
    when = f"step {step:,}" if options.answer else "the problem"
    what = ", ".join(filter(None, [panel.tab if panel else "", drawing.description]))
    return replace(drawing, description=f"{run.page.title}, {when}: {what or 'the data'}")


def _check(run: Run, step: int, options: Options) -> None:
    if not 0 <= step < run.trace.count:
        raise BadInput(f"There is no step {step:,}. The steps are 0 to {run.trace.count - 1:,}.")
    sides = zip(SMALLEST, (options.width, options.height), LARGEST, strict=True)
    if not all(least <= side <= most for least, side, most in sides):
        least, most = (f"{width:,} × {height:,}" for width, height in (SMALLEST, LARGEST))
        raise BadInput(f"A figure's size must be from {least} to {most} pixels.")


def _panel(run: Run, settings: Settings, name: str) -> Panel:
    for panel in run.panels(settings):
        if panel.name == name:
            return panel
    names = listed(list(figure_names(run, settings)), "or")
    raise BadInput(f"This run has no figure called “{name}”. Choose {names}.")


def _of_data(run: Run, shown: Frame, names: Mapping[str, str], options: Options) -> Drawing:
    plane = run.stage_plane if len(run.problem.classes) <= len(GLYPHS) else None
    if isinstance(plane, GaugePlane):
        # A gauge's readings are part of the answer.
        plane = plane.at(shown.readings) if options.answer else run.plane
    if not options.answer:
        given = [*_given(shown, names, plane)] if plane else []
        shown = Frame("", marks=given, colours=shown.colours, hollow=shown.hollow)
    if plane:
        return plane_figure(run, plane, shown, names, options)
    return sheet_figure(data_blocks(run.problem, shown), options)


def _given(shown: Frame, names: Mapping[str, str], plane: Plane) -> Iterator[Mark]:
    """Yields the handles that the legend names, without any colour or height that is a
    prediction."""
    middle, foot = plane.window[1].mean(), plane.window[1] @ (0.93, 0.07)
    for mark in flattened(shown.marks, spoilers=False):
        if isinstance(mark, Handle) and f"Handle.{mark.setting}" in names:
            yield replace(mark, colour=None, height=middle if plane.problem.classes else foot)


def _emptied(mark: Mark) -> Mark:
    return replace(mark, marks=()) if isinstance(mark, Inset) else mark


def _of_panel(
    panel: Panel, step: int, shown: Frame, names: Mapping[str, str], options: Options
) -> Drawing:
    """Draws a panel. Without the answer, a plot is left empty, to be filled in by hand."""
    is_stage = panel.name == STAGE
    own = (
        shown.marks
        if is_stage and isinstance(panel, Board | Chart)
        else (shown.over or {}).get(panel.name)
    )
    match panel:
        case Diagram():
            if not options.answer:
                root = panel.branches[0]
                panel, own = replace(panel, branches=[replace(root, states=root.states[:1])]), ()
            return tree_figure(panel, step, own or (), options)
        case Sheet():
            blocks = panel.blocks if own is None else [one for one in own if isinstance(one, Block)]
            return sheet_figure(blocks if options.answer else [WITHHELD], options)
        case Board():
            marks = [*flattened([*panel.marks, *(own or ())], options.answer)]
            if not options.answer:
                is_given = is_stage or panel.poses
                marks = [*map(_emptied, marks)] if is_given else []
            if not (marks or panel.axes or options.answer):
                return sheet_figure([WITHHELD], options)
            return board_figure(panel, marks, names, options)
        case Chart():
            marks = [*flattened([*panel.marks, *(own or ())])] if options.answer else []
            if "scene" in panel.layout:
                return solid_figure(panel, marks, names, options)
            cursor = [AxisLine(x=step)] if panel.follows and options.answer else []
            chart = panel if options.answer else replace(panel, traces=[])
            names = {"AxisLine.focus": "this step", **names} if cursor else names
            return chart_figure(chart, [*marks, *cursor], names, options)
    raise TypeError(panel)
