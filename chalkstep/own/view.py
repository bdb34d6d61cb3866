"""One run of the user's generator."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.listing import Listing
from chalkstep.algorithms.core.steps import Array, Steps, Stop
from chalkstep.contract import Fact, Facts, Moment, Predicts, Profile, Profiles, View
from chalkstep.inputs.dataset import BadInput
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.running.gauged import Latest
from chalkstep.settings import TableSettings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import NEUTRAL, Mark
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.text import count, listed

from .colouring import BY_NUMBER, Palette, coloured, palette_after
from .model import LARGEST, NO_ANSWER, Model, answers_from, weights_shape
from .picture import ModelPicture
from .reading import RINGED, Failed, Yielded, are_shares
from .recording import MOST_STEPS, Recording
from .source import own_listing
from .telling import OwnSteps, failure_in_words, write

OwnStep = Yielded | Failed
MOST_CURVES, MOST_SHADED_FRAMES, MOST_DOTS = 24, 400, 40


class AsWritten(Notation):
    """The user's pseudocode is no template."""

    def text(self, template: str) -> str:
        return template


class OwnView(View[TableSettings, OwnStep]):
    notation = AsWritten()

    def __init__(
        self, problem: Problem, settings: TableSettings, plane: Plane | None, recording: Recording
    ) -> None:
        super().__init__(problem, settings, plane)
        self.recording, self.has_target = recording, recording.has_target
        self.picture = plane and ModelPicture(plane, self.predict, self.has_target)
        self.curves: dict[str, list[tuple[int, float]]] = defaultdict(list)
        self.latest: Facts = {}
        self.failure = ""
        self.palettes: dict[Model, Palette] = {}
        self._palette, self._drawn = BY_NUMBER, Latest(self._draw)

    def steps(self) -> Steps:
        return self.recording.replayed()

    @property
    def frame_budget(self) -> int:
        return MOST_SHADED_FRAMES if self.recording.reader.model.rule else super().frame_budget

    def watch(self, number: int, step: OwnStep) -> str | None:
        if step.model not in self.palettes:
            if step.model.clusters is not None:
                self._palette = palette_after(self._palette, step.model.clusters)
            self.palettes[step.model] = self._palette
        self.latest |= (facts := self.facts(step))
        for name, fact in facts.items():
            if name not in RINGED and isinstance(fact.value, int | float):
                self.curves[name].append((number, fact.value))
        return None

    def tellers(self) -> Sequence[object]:
        return [OwnSteps(self.problem)]

    def facts(self, step: OwnStep) -> Facts:
        if isinstance(step, Failed):
            return {}
        # As on every page, these are the table's rows, counted from 1.
        values = dict(step.values)
        for name, rows in step.ringed.items():
            numbers = self.problem.rows[self.problem.train[rows]] + 1
            values[name] = numbers.item() if name == "row" and len(rows) == 1 else numbers
        return {name: Fact(value, write=write) for name, value in values.items()}

    def complete(self, frame: Frame, moment: Moment[TableSettings, OwnStep]) -> Frame:
        marks, colours = self._drawn(moment.step.model)
        return replace(frame, marks=[*marks, *frame.marks], colours=colours)

    def _draw(self, model: Model) -> tuple[list[Mark], Array | None]:
        palette, colours = self.palettes[model], None
        if model.clusters is not None or not self.has_target:
            colours = np.full(len(self.problem.points), NEUTRAL, np.uint8)
        if model.clusters is not None and colours is not None:
            colours[self.problem.train] = coloured(model.clusters, palette)
        shadings = 1 if model is self.last.model else self._model_count
        return self.picture.marks(model, palette, shadings) if self.picture else [], colours

    @cached_property
    def _model_count(self) -> int:
        return len({kept.step.model for kept in self.trace.kept})

    def predict(self, model: Model, X: Array) -> Array:
        threshold = 0.5 if self._gives_probabilities else 0.0
        return answers_from(self._scores(model, X), self.problem, self.has_target, threshold)

    def _scores(self, model: Model, X: Array) -> Array:
        """A `predict` that fails only on some rows must not cost the run its steps."""
        try:
            with np.errstate(all="ignore"):
                return model.scores(self.problem, X, self.has_target)
        except Exception as error:
            said = failure_in_words(self.recording.failure(error, self.recording.steps[-1].place))
            self.failure = self.failure or f"predict gave no answer. {said}"
            return np.full(len(X), np.nan)

    @cached_property
    def _gives_probabilities(self) -> bool:
        reader = self.recording.reader
        is_binary = self.has_target and len(self.problem.classes) == 2
        if not (is_binary and reader.model.rule and reader.gives_shares):
            return False
        scores = self._scores(reader.model, self.problem.X)
        return scores.ndim == 1 and are_shares(scores) and bool((scores % 1 > 0).any())

    def colour_names(self) -> Mapping[int, str]:
        if self.last.model.clusters is None:
            return super().colour_names() if self.has_target else {}
        if self._palette is not BY_NUMBER:
            return {}
        return {colour: f"cluster {colour}" for colour in range(NEUTRAL)}

    def listing(self) -> Listing:
        return own_listing(self.recording.code, (step.place for step in self.recording.steps))

    def outcome(self) -> str:
        steps = self.trace.count
        if isinstance(self.last, Failed):
            line = self.last.place.line
            return f"Stopped by an error at line {line}, after {count(steps - 1, 'step')}."
        if self.trace.stop is Stop.OUT_OF_BUDGET:
            limit = f"{MOST_STEPS:,} steps" if steps == MOST_STEPS else "memory for its steps"
            return f"Stopped at the limit of {limit}."
        ending = "Diverged" if self.trace.stop is Stop.DIVERGED else "Finished"
        return f"{ending} at step {steps - 1:,}."

    def notes(self) -> Iterator[Block]:
        if self.has_target and (classes := len(self.problem.classes)) > 2:
            yield Note(f"With {classes} classes, y runs from 0 to {classes - 1}, and is not ±1.")
        if self._gives_probabilities:
            yield Note("predict stays between 0 and 1, so it is read as the probability of +1.")
        yield from map(Note, filter(None, [*self.recording.reader.remarks, self.failure]))
        if uncharted := list(self.curves)[MOST_CURVES:]:
            yield Note(f"There is no room for a curve of {listed(uncharted)}.", screen_only=True)

    def panels(self) -> Iterator[panels.Panel]:
        # A lone value, or a bias, says least about how a run is going.
        dull = {"b", *(name for name, curve in self.curves.items() if len(curve) == 1)}
        names = sorted(list(self.curves)[:MOST_CURVES], key=dull.__contains__)
        for place, name in enumerate(names):
            steps, values = np.array(self.curves[name], float).T
            values[~(abs(values) < LARGEST)] = np.nan
            curve = panels.line(steps, values, dots=len(steps) < MOST_DOTS)
            chart = panels.progress(f"curve_{name}", name, name, [curve])
            yield replace(chart, stays=place == 1 and len(steps) > 1)

    def profiles(self) -> Profiles | None:
        final, problem = self.last.model, self.problem
        if not final.is_finite or (final.w is None and final.centres is None):
            return None
        shape, is_line = weights_shape(problem), final.w is not None and self.has_target

        def of(model: Model) -> list[Profile]:
            if not model.is_finite:
                return []
            if is_line and model.w is not None:
                names = problem.tags if len(shape) > 1 else ["w"]
                return [*map(Profile, names, np.atleast_2d(model.w.reshape(shape)).astype(float))]
            numbered = zip(*model.numbered_centres(shape[-1]), strict=True)
            return [
                Profile(str(number), problem.to_data(centre), is_a_row=True, colour=int(number))
                for number, centre in numbered
                if number < NEUTRAL
            ]

        return Profiles("Weights" if is_line else "Centres", of) if of(final) else None

    def describe(self) -> dict[str, Any]:
        return {name: np.asarray(fact.value).tolist() for name, fact in self.latest.items()}


class PredictingView(OwnView, Predicts[TableSettings, OwnStep]):
    """The view of a run whose model can answer for new rows."""

    def answers(self, model: Model, X: Array) -> Array:
        answers = self.predict(model, X)
        is_labelled = self.has_target and self.problem.classes
        if (answers == NO_ANSWER if is_labelled else np.isnan(answers)).any():
            raise BadInput(self.failure or "predict gave no answer for some of those rows.")
        return answers


def view_of(
    recording: Recording, problem: Problem, settings: TableSettings, plane: Plane | None
) -> OwnView:
    model = recording.reader.model
    predicts = model.rule or (model.w if recording.has_target else model.centres) is not None
    is_sound = predicts and recording.stop is not Stop.FAILED and model.is_finite
    return (PredictingView if is_sound else OwnView)(problem, settings, plane, recording)
