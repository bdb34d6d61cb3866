"""What `chalkstep.trace` returns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from chalkstep.checking.verdict import verdict_on
from chalkstep.engine.films import run_of
from chalkstep.engine.sharing import LOCAL_APP, link_to
from chalkstep.exports import report
from chalkstep.exports.document import SUFFIXES, Format
from chalkstep.exports.step_numbers import StepNumbers, every_step, flattened
from chalkstep.exports.step_range import read_range
from chalkstep.figures.figure import STAGE, Options
from chalkstep.running.run import Run
from chalkstep.running.scene import Scene
from chalkstep.running.trimming import trimmed
from chalkstep.vocabulary.text import count, some_of

from ..staging import Staging
from ..tracing import error_in, whole_run
from . import queries
from .arguments import Source
from .cell import HEIGHT, Cell
from .check import Check
from .data_frames import labels_like
from .messages import plain_errors, warn

BY_POSITION = "Rows are numbered from 1 in the table's order, whatever its index."


class Trace:
    """One finished run: its `model`, `steps`, `settings`, `outcome` and `notes`."""

    def __init__(self, scene: Scene, source: Source) -> None:
        self._scene, self._source, self._run = scene, source, whole_run(scene)
        problem = self._run.problem
        self.algorithm = scene.page.name
        self.features = [source.labels.get(n, n) for n in problem.columns if scene.reads_data]
        target = problem.plan.target if scene.page.tasks else None
        self.target = target and source.labels.get(target, target)
        self.step_count = self._run.trace.count
        self.stop = self._run.trace.stop.value
        self.error = error_in(self._run)

    @cached_property
    def model(self) -> Any:
        """The fitted model, as in the command line's JSON."""
        return json.loads(report.json_of(self._run.view.describe()))

    @cached_property
    def outcome(self) -> str:
        return self._run.outcome()

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The settings in effect, with the value that each "auto" took."""
        return self._run.in_effect(self._scene.settings)

    @cached_property
    def data_notes(self) -> list[str]:
        """Every way in which the data was not used just as it was given."""
        return [*self._source.notes, *self._run.problem.notes, *self._preparation()]

    def _preparation(self) -> Iterator[str]:
        problem = self._run.problem
        if (
            self._scene.settings.get("scale") == "standardise"
            and "scale" not in self._source.chosen
        ):
            yield 'The columns are standardised. To use them as they are, pass scale="none".'
        held = int(problem.is_test.sum() + problem.is_validation.sum())
        if held and not self._source.chosen & {"test", "prune", "split"}:
            yield f"Held out from training: {count(held, 'row')}."

    @cached_property
    def notes(self) -> list[str]:
        """The `data_notes`, and what the page would say of the run."""
        frame = self._source.frame
        numbering = "" if frame.index.equals(pd.RangeIndex(len(frame))) else BY_POSITION
        said = [self._source.target_guess, *self.data_notes, numbering, *report.notes_of(self._run)]
        return list(dict.fromkeys(filter(None, said)))

    @property
    def steps(self) -> pd.DataFrame:
        """A row for every step: its number, its kind, its numbers and its sentence."""
        table, notes = self._steps
        warn(notes)
        return table.copy()

    @cached_property
    def _steps(self) -> tuple[pd.DataFrame, list[str]]:
        view, rows, sentences = self._run.view, [], []
        numbers = StepNumbers(view)
        for number, step in every_step(self._run):
            rows.append({"step": number, "kind": type(step).__name__} | flattened(numbers.of(step)))
            sentences.append(self._run.sentence(number, step))
        table = pd.DataFrame(rows)
        # Gaps would turn a column's whole numbers into floats, and its flags into objects.
        kinds = {(name, type(value)) for row in rows for name, value in row.items()}
        for name in table.columns[table.isna().any()]:
            for kind, dtype in ((int, "Int64"), (bool, "boolean")):
                if (name, kind) in kinds and (name, float) not in kinds:
                    table[name] = table[name].astype(dtype)  # type: ignore[call-overload]
        if "answer" in table and self._labels is not None:
            answers = table["answer"].dropna()
            labels = self._as_labels(answers.tolist()).set_axis(answers.index)
            table["answer"] = labels.convert_dtypes()
        return table.assign(sentence=sentences), numbers.notes

    @cached_property
    def _labels(self) -> "pd.Series[Any] | None":
        """The target's own cells, where the model answers with classes."""
        problem = self._run.problem
        is_labelled = problem.classes and self._scene.page.tasks
        return self._source.frame[problem.plan.target or ""] if is_labelled else None

    def predict(self, rows: Any) -> "pd.Series[Any] | pd.DataFrame":
        """Returns the answer for each row of a DataFrame, a list or an array.

        An answer is one of the target's own labels, an amount, or a cluster's number from 1.
        Several targets give a DataFrame, as do PCA's scores.
        """
        problem = self._run.problem
        with plain_errors():
            targets = list(report.predictor_of(self._run).answer_names)
            frame = queries.as_frame(rows, problem.columns)
            asked = queries.read_queries(frame, problem)
            found = report.predictions(self._run, asked, any_case=True, with_shares=False)
        warn([*report.gap_notes(self._run, asked), *queries.unseen_words(asked, problem)])
        answers = found["predictions"]
        if answers and isinstance(answers[0], list):
            names = targets or [f"PC{number}" for number, _ in enumerate(answers[0], 1)]
            return pd.DataFrame(answers, index=frame.index, columns=names)
        if self._labels is None:
            return pd.Series(answers, index=frame.index, name=self.target)
        return pd.Series(self._as_labels(answers).set_axis(frame.index), name=self.target)

    def _as_labels(self, texts: list[str]) -> "pd.Series[Any]":
        target = self._run.problem.table[self._run.problem.plan.target or ""]
        return labels_like(texts, target, self._source.frame[target.name])

    def check(self, states: Iterable[Any] | pd.DataFrame, tolerance: float = 1e-6) -> Check:
        """Finds the first of your own states, one for each update, that departs from this run.

        A state is a tuple such as (w, b), a flat vector, a dict, or a row of a DataFrame. The
        starting state may come first. The result is true if they all agree.
        """
        if isinstance(states, pd.DataFrame):
            states = states.astype(object).where(states.notna(), float("nan")).to_dict("records")
        elif isinstance(states, Mapping) and all(isinstance(v, list) for v in states.values()):
            states = [
                dict(zip(states, row, strict=True)) for row in zip(*states.values(), strict=True)
            ]
        if isinstance(states, str | Mapping) or not isinstance(states, Iterable):
            raise ValueError("states must be a list, with a state for each update.")
        listed = [one.to_dict() if isinstance(one, pd.Series) else one for one in states]
        with plain_errors():
            verdict = verdict_on(self._run, self._scene.settings, listed, tolerance)
        # Correct code often differs only because the data was scaled, filled or split.
        remarks = [*verdict.remarks, *(() if verdict else self.data_notes)]
        return Check(**vars(replace(verdict, remarks=remarks)))

    def link(
        self, base: str = LOCAL_APP, step: int | None = None, *, whole_table: bool = False
    ) -> str:
        """Returns a link that opens this scene, with the columns in use, in the app at `base`."""
        with plain_errors():
            link = link_to(self._staging.scene, base, self._checked(step), whole_table)
        warn(self._differences)
        return link

    def show(self, step: int | None = None, height: int = HEIGHT, plotly: bool = False) -> Cell:
        """Returns the player at this step. `plotly` adds the 3D views, and 2 MB to the notebook."""
        scene = trimmed(self._staging.scene)
        played = run_of(scene)
        shown_by_player = set(report.notes_of(played)) if isinstance(played, Run) else set()
        notes = [note for note in self.notes if note not in shown_by_player]
        notes += self._differences
        return Cell(scene, self._checked(step), repr(self), notes, height, plotly)

    def figure(
        self,
        step: int | None = None,
        panel: str = STAGE,
        *,
        answer: bool = True,
        numbers: bool = False,
        colour: bool = True,
    ) -> str:
        """Returns the text of an SVG file, by default of the last step."""
        step = self.step_count - 1 if step is None else self._checked(step) or 0
        with plain_errors():
            return self._staging.figure(step, panel, Options(answer, numbers, colour, alone=True))

    def key(self, format: Format = "html", steps: str | None = None) -> str:
        """Returns the text of the answer key, with a range of `steps` such as "3:10" in full."""
        if format not in SUFFIXES:
            raise ValueError(f"format must be one of {', '.join(SUFFIXES)}, not {format!r}.")
        with plain_errors():
            within = None if steps is None else read_range(str(steps), self.step_count)
            return self._staging.key(format, self._source.notes, within)

    def _checked(self, step: int | None) -> int | None:
        if step is not None and step not in range(self.step_count):
            raise ValueError(f"step must be from 0 to {self.step_count - 1:,}, not {step!r}.")
        return step and int(step)

    @cached_property
    def _staging(self) -> Staging:
        return Staging.of(self._scene, self._run)

    @property
    def _differences(self) -> list[str]:
        rest = ".model, .steps, .predict and .check use the whole run."
        return [f"{self._staging.difference} {rest}"] if self._staging.difference else []

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    def __repr__(self) -> str:
        problem, about = self._run.problem, ""
        if self._scene.reads_data:
            about = f" on {count(len(problem.rows), 'row')} of {some_of(list(problem.columns))}"
            about += "" if self.target is None else f", to predict {some_of([str(self.target)])}"
        heading = f"{self._scene.page.title}{about}: steps 0 to {self.step_count - 1:,}."
        return "\n".join(filter(None, [heading, self.outcome, self.error, *self.notes]))
