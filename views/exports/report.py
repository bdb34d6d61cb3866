"""A run as JSON, for the command line."""

from typing import Any

import numpy as np

from algorithms.core.steps import Array

from ..core.run import Run
from ..core.view import Settings
from ..core.working import Block, Formula, Note, Table


def report(run: Run, settings: Settings, notes: list[str], queries: Array | None) -> dict[str, Any]:
    """`queries` are rows to predict, as the view has read them."""
    problem, view, model = run.problem, run.view, run.trace.last.model
    remarks = [block.text for block in view.notes() if isinstance(block, Note)]
    document = {
        "algorithm": view.name,
        "rows": len(problem.rows),
        "features": list(problem.columns) if view.uses_data else [],
        "target": problem.plan.target,
        "settings": {
            **settings,
            **{n: v for n, v in run.resolved().items() if not settings.get(n)},
        },
        "notes": [*notes, *problem.notes, *remarks],
        "stop": run.trace.stop.value,
        "outcome": run.outcome(),
        "model": view.describe(model),
    }
    if queries is not None:
        document |= predictions(run, queries)
    if blocks := run.prediction(settings.get("query", ())):
        document["query"] = [_written(block) for block in blocks]
    steps = []
    for kept in run.trace.kept:
        frame = run.frame(kept, settings)
        working = [_written(block) for block in frame.working]
        steps.append(
            {
                "step": kept.number,
                "kind": type(kept.step).__name__,
                "sentence": frame.sentence,
                "working": working,
            }
        )
    return document | {"step_count": run.trace.count, "steps": steps}


def predictions(run: Run, X: Array) -> dict[str, Any]:
    classes, model = run.problem.classes, run.trace.last.model
    with np.errstate(over="ignore", invalid="ignore"):
        answers, shares = run.view.predict(model, X).tolist(), run.view.probabilities(model, X)
    if classes and run.view.tasks:
        answers = [classes[answer] for answer in answers]
    if shares is None:
        return {"predictions": answers}
    return {
        "predictions": answers,
        "probabilities": [dict(zip(classes, row, strict=True)) for row in shares.tolist()],
    }


def _written(block: Block) -> dict[str, Any]:
    match block:
        case Formula():
            return {"formula": block.template, "values": block.values}
        case Table():
            return {"table": [block.head, *block.rows]}
        case Note():
            return {"note": block.text}
    return {}
