"""The ways in which a curve can vary the training data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chalkstep.algorithms.evaluation import augmentation
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.vocabulary.text import num, percent


@dataclass(frozen=True)
class Change:
    """Something done to the training rows, at several levels. The `story` has {} for the level.
    It needs so many `numeric` columns, and perhaps classes."""

    apply: Callable[[Examples, float, int], Examples]
    levels: Sequence[float]
    axis: str
    story: str
    write: Callable[[float], str] = percent
    numeric: int = 0
    needs_classes: bool = False


CHANGES = {
    "size": Change(
        augmentation.subsample,
        (0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1),
        "share of the training rows used",
        "The model learns from {} of the training rows.",
    ),
    "noise": Change(
        augmentation.mislabel,
        (0, 0.05, 0.1, 0.2, 0.3, 0.4),
        "training labels made wrong",
        "{} of the training labels are made wrong.",
        needs_classes=True,
    ),
    "sample": Change(
        augmentation.one_sided,
        (0, 0.1, 0.2, 0.3, 0.4, 0.5),
        "rows out of the sample's reach",
        "Half of the training rows are sampled, but never the top {} by the first column.",
    ),
    "jitter": Change(
        augmentation.jitter,
        (0, 0.05, 0.1, 0.2, 0.5, 1),
        "jitter, as a share of each column's spread",
        "Copies of the training rows are shaken by {} of each column's spread.",
        numeric=1,
    ),
    "scaling": Change(
        augmentation.rescale,
        (0, 0.05, 0.1, 0.2, 0.5, 0.9),
        "largest change of scale",
        "Copies of the training rows move up to {} nearer to their mean, or further.",
        numeric=1,
    ),
    "rotation": Change(
        augmentation.rotate,
        (0, 10, 20, 45, 90, 180),
        "largest turn",
        "Copies of the training rows are turned about their mean by up to {}.",
        lambda degrees: f"{num(degrees)}°",
        numeric=2,
    ),
    "mixing": Change(
        augmentation.mix,
        (0, 0.1, 0.25, 0.5, 1),
        "furthest move towards the partner",
        "Copies of the training rows move up to {} of the way to a partner like them.",
        numeric=1,
    ),
}
