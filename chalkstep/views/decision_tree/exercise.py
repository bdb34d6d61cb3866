"""A small table of words, labelled by a hidden tree that asks two questions."""

from collections.abc import Sequence
from random import Random
from typing import Any

from chalkstep.paper.exercise_table import packed
from chalkstep.paper.themes import THEMES, drawn_cases

from .settings import TreeSettings

ROWS = 10


def new_exercise(settings: TreeSettings, random: Random) -> str:
    theme = random.choice(THEMES)
    names, cases = drawn_cases(theme, ROWS, random)
    columns: dict[str, Any] = dict(zip(names, zip(*cases, strict=True), strict=True))
    if settings.task == "regression":
        columns[theme.amount] = _labels(cases, random.sample(range(1, 10), 3), random)
        return f"points={packed(columns)}&task=regression"
    columns[theme.target] = _labels(cases, random.sample(["no", "yes"], 2), random)
    return f"points={packed(columns)}"


def _labels(cases: Sequence[Sequence[str]], answers: Sequence[Any], random: Random) -> list[Any]:
    """Returns each case's label. One branch of the hidden tree's first question asks a second, and
    the leaves take the answers in turn."""
    first, second = random.sample(range(len(cases[0])), 2)
    mixed = random.choice(cases)[first]
    leaves = [(case[first], case[second] if case[first] == mixed else "") for case in cases]
    order = sorted(set(leaves))
    return [answers[order.index(leaf) % len(answers)] for leaf in leaves]
