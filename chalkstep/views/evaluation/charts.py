"""The charts that several questions share."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Tried
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.marks import AxisLine, Mark
from chalkstep.vocabulary.panels import Chart


def error_curves(tried: Sequence[Tried], labels: Sequence[str], title: str, first: int) -> Chart:
    """Charts the training and validation error at each level. The first level is step `first`."""
    x = np.arange(len(tried))
    training = np.array([step.training.error for step in tried])
    validation = np.array([step.validation.error for step in tried])
    measure = "error rate" if tried[0].training.examples.classes else "MSE"
    ticks = {"tickvals": x.tolist(), "ticktext": list(labels)}
    layout = {
        "xaxis": panels.axis(title, (-0.4, len(x) - 0.6)) | ticks,
        "yaxis": panels.axis(measure, panels.padded([*training, *validation], 0.1, floor=0)),
    }
    traces = [
        panels.line(x, training, "training", dots=True),
        panels.line(x, validation, "validation", "change", dots=True),
    ]
    return Chart("curve", "Errors", traces, layout, stops=first + x)


def cursor(place: int) -> dict[str, list[Mark]]:
    return {"curve": [AxisLine(x=place)]}


def score_chart(scores: Array, unit: str, measure: str, bounds: Sequence[float] = ()) -> Chart:
    """Charts a dot for each model's score, with their mean, and any bounds of an interval."""
    # Scores that are all alike have no spread to enlarge.
    extent = panels.padded(scores, 0.15, floor=None if np.ptp(scores) else 0)
    layout = {
        "xaxis": panels.axis(unit, (0.4, len(scores) + 0.6), whole=True),
        "yaxis": panels.axis(measure, extent),
    }
    x = np.arange(1, len(scores) + 1)
    dots = panels.line(x, scores) | {"mode": "markers", "marker": {"size": 8, "color": "@model"}}
    marks = [AxisLine(y=float(np.nanmean(scores)), style="target")]
    marks += [AxisLine(y=bound, style="margin") for bound in bounds]
    return Chart(
        "curve", "Scores", [dots], layout, marks=marks, stops=np.maximum(0, np.append(0, x) - 1)
    )
