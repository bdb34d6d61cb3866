"""A scene as a figure, or as the frames of an animation. A pinned run is drawn beside it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from chalkstep.exports.slides import Column, side_by_side, slide
from chalkstep.exports.step_range import in_words, keeping, read_range
from chalkstep.figures.figure import STAGE, Options, figure, figure_names
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.progress import report_progress
from chalkstep.running.comparison import difference_of, overlaid
from chalkstep.running.run import Run
from chalkstep.running.scene import Scene
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.panels import Panel

from .context import Context
from .films import successful_run
from .protocol.exports import Animate, Draw, Drawn, FigureChoice, Frames

MOST_FRAMES = 300
FRAMES_AT_ONCE = 8


@dataclass(frozen=True)
class WithOnePanel(Run):
    panel: Panel

    def panels(self, settings: Settings) -> Iterator[Panel]:
        yield self.panel


@dataclass(frozen=True)
class Subject:
    """A run to draw. It has a `name` if it stands beside another."""

    run: Run
    settings: Settings
    name: str = ""

    @property
    def figures(self) -> dict[str, str]:
        return figure_names(self.run, self.settings)

    def column(self, picture: FigureChoice, step: int, alone: bool = False) -> Column:
        """Returns one run's side of a slide. A shorter run rests on its last step, and one that
        lacks the panel shows its stage."""
        run, last = self.run, self.run.trace.count - 1
        step, name = min(step, last), picture.name if picture.name in self.figures else STAGE
        options = Options(picture.answer, picture.numbers, picture.colour, alone=alone)
        sentence = run.frame(run.around(step, 0)[0], self.settings).sentence
        drawing = figure(run, self.settings, step, name, options)
        return Column(drawing, self.name, f"Step {step:,} of {last:,}", sentence)


def names_of(scene: Scene) -> dict[str, str]:
    subjects = _subjects(scene)
    names = {name: title for one in subjects for name, title in one.figures.items()}
    chart = overlaid(*(one.run for one in subjects)) if scene.pinned else None
    return dict(_told_apart(names | ({chart.name: chart.tab} if chart else {})))


def _told_apart(titles: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Panels of one tab share its title."""
    for name, title in titles.items():
        alike = [other for other, its in titles.items() if its == title]
        yield name, f"{title}, {alike.index(name) + 1} of {len(alike)}" if len(alike) > 1 else title


def draw(request: Draw) -> Drawn:
    scene, picture = Context.of(request.scene).scene, request.picture
    subjects = _showing(scene, picture.name)
    step = max(0, min(request.step, _count(subjects) - 1))
    columns = [one.column(picture, step, alone=True) for one in subjects]
    description = " ".join(column.drawing.description for column in columns)
    name = _file_name(scene, picture, f"step_{step}" if picture.answer else "problem")
    return Drawn(name, side_by_side(columns), description)


def animate(request: Animate) -> Frames:
    """Returns the next few frames of an animation. They always show the answer, or nothing would
    move."""
    scene, picture = Context.of(request.scene).scene, structs.replace(request.picture, answer=True)
    subjects = _showing(scene, picture.name)
    steps = read_range(request.steps, _count(subjects))
    if len(steps) > MOST_FRAMES:
        raise BadInput(
            f"That would be {len(steps):,} steps, and an animation holds up to {MOST_FRAMES}. "
            f"Give a range, such as {steps[0]}:{steps[MOST_FRAMES - 1]}."
        )
    batch = steps[max(0, request.received) :][:FRAMES_AT_ONCE]
    subjects = [replace(one, run=keeping(one.run, batch)) for one in subjects]
    svgs, last = [], [one.column(picture, steps[-1]) for one in subjects]
    for step in batch:
        report_progress()
        svgs.append(slide([one.column(picture, step) for one in subjects], last))
    name = _file_name(scene, picture, f"steps_{steps[0]}-{steps[-1]}")
    return Frames(name, svgs, len(steps), in_words(steps))


def _subjects(scene: Scene) -> list[Subject]:
    if not (pinned := scene.pinned_scene):
        return [Subject(successful_run(scene), scene.settings)]
    named = zip((pinned, scene), difference_of(pinned, scene)[1], strict=True)
    return [Subject(successful_run(one), one.settings, name) for one, name in named]


def _showing(scene: Scene, name: str) -> list[Subject]:
    """Returns the runs to draw in the named figure. The chart of both runs is drawn once, with the
    steps of the longer."""
    subjects = _subjects(scene)
    if any(name in one.figures for one in subjects):
        return subjects
    chart = overlaid(*(one.run for one in subjects)) if scene.pinned else None
    if not chart or chart.name != name:
        raise BadInput(f"This run has no figure called {excerpt(name)}.")
    longer = max(subjects, key=lambda one: one.run.trace.count)
    run = longer.run
    both = WithOnePanel(run.page, run.view, run.trace, run.events, run.plane, run.reads_data, chart)
    return [Subject(both, longer.settings, f"Pinned: {subjects[0].name}; now: {subjects[1].name}")]


def _count(subjects: list[Subject]) -> int:
    return max(one.run.trace.count for one in subjects)


def _file_name(scene: Scene, picture: FigureChoice, steps: str) -> str:
    panel = [picture.name.replace(" ", "_")] if picture.name != STAGE else []
    return "_".join([scene.page.name, *panel, steps])
