"""The settings of a page, and the controls that set them. typed.py shows how to declare them."""

from .controls import OFF
from .shared import (
    ASIDE,
    ATTEMPT,
    COLUMNS,
    INTERCEPT,
    MISSING,
    NOTATION,
    POSITIVE,
    QUERY,
    REDUCTION,
    REVEAL,
    SCALE,
    SEED,
    TASK,
    TEST,
    K,
    SeededSettings,
    TableSettings,
    Task,
)
from .sliders import Extent
from .typed import INHERITED, Settings, control

__all__ = [
    "ASIDE",
    "ATTEMPT",
    "COLUMNS",
    "INHERITED",
    "INTERCEPT",
    "MISSING",
    "NOTATION",
    "OFF",
    "POSITIVE",
    "QUERY",
    "REDUCTION",
    "REVEAL",
    "SCALE",
    "SEED",
    "TASK",
    "TEST",
    "Extent",
    "K",
    "SeededSettings",
    "Settings",
    "TableSettings",
    "Task",
    "control",
]
