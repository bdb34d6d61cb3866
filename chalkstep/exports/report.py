"""A run as JSON, for the command line."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from chalkstep.contract.page import Page
from chalkstep.contract.predicting import AnyPredictor, Predicts
from chalkstep.inputs.dataset import BadInput, Dataset
from chalkstep.preparing.gaps import summary
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Formula, Note, Offer, Table
from chalkstep.vocabulary.excerpts import without_excerpts

from .step_numbers import StepNumbers
from .step_range import steps_within

ROWS_AT_ONCE = 2000
MOST_PREDICTED = 1_000_000


def report(
    run: Run,
    settings: Settings,
    notes: list[str],
    predicted: dict[str, Any],
    within: range | None = None,
) -> dict[str, Any]:
    problem, view = run.problem, run.view
    remarks = _remarks(run)
    document: dict[str, Any] = {
        "algorithm": run.page.name,
        "rows": len(problem.rows),
        "features": list(problem.columns) if run.reads_data else [],
        "target": problem.plan.target,
        "settings": run.in_effect(settings),
        "notes": [*notes, *_texts(remarks)],
        "advice": list(_advice(remarks, run.page)),
        "stop": run.trace.stop.value,
        "outcome": run.outcome(),
        "model": view.describe(),
        **predicted,
    }
    if blocks := run.predictions.final_working(settings.get("query", ())):
        document["query"] = _all_written(blocks)
    steps, step_numbers = [], StepNumbers(view)
    listed = run.trace.kept if within is None else steps_within(run, within)
    if within and len(listed) < len(within):
        document["notes"].append(
            f"Only {len(listed):,} of those {len(within):,} steps are listed. "
            f"A range of up to {view.frame_budget:,} has every one."
        )
    for place, kept in enumerate(listed):
        report_progress(place / len(listed), "Writing out the steps")
        # The JSON has no pseudocode, but this is where a page's author looks for mistakes.
        run.listing.lit_by(kept)
        frame = run.frame(kept, settings)
        working = _all_written(frame.working)
        steps.append(
            {
                "step": kept.number,
                "kind": type(kept.step).__name__,
                "sentence": frame.sentence,
                "working": working,
                "numbers": step_numbers.of(kept.step),
            }
        )
    document["notes"] += step_numbers.notes
    return document | {"step_count": run.trace.count, "steps": steps}


def notes_of(run: Run) -> list[str]:
    return _texts(_remarks(run))


def _remarks(run: Run) -> list[Block]:
    return [*run.problem.remarks(), *run.view.notes()]


def _texts(blocks: Iterable[Block]) -> list[str]:
    return [one["note"] for one in _all_written(blocks) if "note" in one]


def predictions(run: Run, queries: Dataset, any_case: bool, with_shares: bool) -> dict[str, Any]:
    """Predicts a few rows at a time, since one-hot columns and hidden layers make them far
    wider."""
    view, classes, model = predictor_of(run), run.problem.classes, run.trace.last.model
    fields: dict[str, list[Any]] = defaultdict(list)
    for start in range(0, len(queries), ROWS_AT_ONCE):
        report_progress(start / len(queries), "Predicting")
        rows = np.arange(start, min(start + ROWS_AT_ONCE, len(queries)))
        X = view.read(queries.taking(rows), any_case)
        with np.errstate(over="ignore", invalid="ignore"):
            answers = view.answers(model, X)
            shares = view.probabilities(model, X) if with_shares else None
        _check_count(len(queries), (answers if shares is None else shares).size // len(X))
        labelled = classes and run.page.tasks
        fields["predictions"] += [classes[a] for a in answers] if labelled else answers.tolist()
        if shares is not None:
            # Without a target, the groups are numbered.
            names = classes if labelled else [str(n + 1) for n in range(shares.shape[1])]
            fields["probabilities"] += [
                dict(zip(names, row, strict=True)) for row in shares.tolist()
            ]
    return fields


def predictor_of(run: Run) -> AnyPredictor:
    if not isinstance(run.view, Predicts):
        raise Refusal(f"{run.page.title} fits no model to a table, so it has nothing to predict.")
    return run.view


def gap_notes(run: Run, queries: Dataset) -> list[str]:
    """Returns notes on what fills the gaps in the rows to predict."""
    return summary(run.problem.fills_in(queries, np.arange(len(queries))))


def _check_count(rows: int, numbers_each: int) -> None:
    if rows * numbers_each > MOST_PREDICTED:
        raise BadInput(
            f"Each row's answer has {numbers_each:,} numbers, so the limit is "
            f"{MOST_PREDICTED // numbers_each:,} rows at a time; there are {rows:,}."
        )


def as_json(document: dict[str, Any]) -> str:
    """Writes the report with a line for each field, and for each step."""
    steps = ",\n".join(f"  {json_of(step)}" for step in document["steps"])
    fields = (
        f" {json_of(name)}: " + (f"[\n{steps}\n ]" if name == "steps" else json_of(value))
        for name, value in document.items()
    )
    return "{\n" + ",\n".join(fields) + "\n}"


def json_of(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.generic.item)
    except ValueError:
        # JSON has no infinity, which a diverged model can predict.
        text = json.dumps(value, default=np.generic.item)
        return json_of(json.loads(text, parse_constant=lambda name: None))


def _advice(blocks: Iterable[Block], page: Page) -> Iterator[dict[str, Any]]:
    """Yields the page's buttons that change settings."""
    known = {setting.name for setting in page.declared}
    for offer in (block for block in blocks if isinstance(block, Offer)):
        if offer.patch and not offer.screen_only and offer.patch.keys() <= known:
            yield {"text": offer.label, "set": dict(offer.patch)}


def _all_written(blocks: Iterable[Block]) -> list[dict[str, Any]]:
    return [written for block in without_excerpts(blocks) if (written := _written(block))]


def _written(block: Block) -> dict[str, Any]:
    match block:
        case Formula():
            return {"formula": block.template, "values": block.values}
        case Table():
            return {"table": [block.head, *block.rows]}
        case Note() if not block.screen_only:
            return {"note": block.text}
    return {}
