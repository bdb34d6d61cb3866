"""Tables to judge by hand. A question that needs a computer is replaced by a similar one."""

from itertools import combinations
from random import Random

from chalkstep.algorithms.core.typed import join_list
from chalkstep.paper.exercise_table import packed

from .settings import EVEN, EvaluationSettings

CLASSES = "ham", "spam"
SCORED, LABELLED, LINE_LENGTH = 10, 12, 60
# These losses of a false alarm and a miss give thresholds that are short decimals.
LOSSES = (1, 3), (3, 1), (2, 3), (3, 2), (1, 4), (3, 5), (5, 3), (3, 7), (7, 3)


def new_exercise(settings: EvaluationSettings, random: Random) -> str:
    match settings.question, settings.method:
        case "errors", _ if settings.rater or (settings.is_given and not settings.moves_threshold):
            return _labels(random)
        case "errors", _:
            scores = _scores(settings, random)
            return scores if settings.moves_threshold else f"{scores}&threshold=0.5"
        case "cost", _:
            alarm, miss = random.choice(LOSSES)
            losses = (0, alarm, miss, 0) if settings.losses == EVEN else settings.losses
            return f"{_scores(settings, random)}&question=cost&losses={join_list(losses)}"
        case "complexity", _:
            return f"{_on_a_line(random, 12)}&question=complexity&holdout=0.35"
        case "validation", "holdout":
            return f"{_on_a_line(random, 14)}&question=validation&method=holdout"
    method = "method=kfold&folds=3&shuffle=1"
    if (settings.question, settings.method) == ("validation", "leave_one_out"):
        method = "method=leave_one_out"
    k = 1 if settings.k == 1 else 3
    return f"{_on_a_line(random, 12)}&question=validation&{method}&k={k}"


def _scores(settings: EvaluationSettings, random: Random) -> str:
    scores = [twentieths / 20 for twentieths in random.sample(range(1, 20), SCORED)]
    truth = _leaning(scores, 0.4, random, CLASSES[:: -1 if settings.positive == "first" else 1])
    return f"points={packed({'score': scores, 'class': truth})}&given=score"


def _labels(random: Random) -> str:
    truth = random.choices(CLASSES, k=LABELLED)
    predicted = [label if random.random() < 0.35 else random.choice(CLASSES) for label in truth]
    return f"points={packed({'predicted': predicted, 'class': truth})}&given=predicted"


def _on_a_line(random: Random, rows: int) -> str:
    while len(x := _unevenly_spaced(random)) < rows:
        pass
    x = sorted(x[:rows])
    return f"points={packed({'x': x, 'class': _leaning(x, LINE_LENGTH / 2, random, ('A', 'B'))})}"


def _unevenly_spaced(random: Random) -> list[float]:
    """Returns places of which none is midway between two others, so that no neighbours tie."""
    chosen: list[float] = []
    for x in random.sample(range(1, LINE_LENGTH + 1), LINE_LENGTH):
        if all(x not in (2 * a - b, 2 * b - a, (a + b) / 2) for a, b in combinations(chosen, 2)):
            chosen.append(x)
    return chosen


def _leaning(
    values: list[float], noise: float, random: Random, classes: tuple[str, ...]
) -> list[str]:
    """Gives about half of the values each class. The second tends to get the higher values."""
    blurred = [random.gauss(value, noise) for value in values]
    cut = sorted(blurred)[len(values) // 2 + random.randint(-1, 1)]
    return [classes[value >= cut] for value in blurred]
