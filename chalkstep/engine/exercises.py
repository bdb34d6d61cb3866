"""Fresh scenes that are fair to set: small enough to do by hand, and worth doing."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, repeat
from random import Random
from statistics import median_low

import numpy as np

from chalkstep.exports.answers import answers_of
from chalkstep.exports.worksheet import posed_in_words
from chalkstep.inputs.dataset import BadInput
from chalkstep.paper.paper import AnyPaper, paper_of
from chalkstep.progress import report_progress
from chalkstep.running.run import Run, run
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.blocks import Patch
from chalkstep.vocabulary.marking import is_right, tolerance
from chalkstep.vocabulary.plain_text import as_text
from chalkstep.vocabulary.questions import Quantity, Question, Selection

from .candidates import RowPool, candidates
from .spreading import Exercise, Spread

# How many draws in a row may be unfair, before the settings are blamed.
TRIES = 300
# They are blamed sooner if no draw has been fair, and the runs are long or all have one flaw.
# That flaw may be chance, in the rows of a table that was not made for the purpose.
TRIES_OF_LONG_RUNS, MOST_STEPS, TRIES_OF_ONE_FLAW = 10, 20_000, 70
# The first few fair draws show how much work is usual.
PILOT = 7
SHUFFLED_TOGETHER = 6
# How many more are drawn in search of one with other answers. The second variant is worth a long
# search, because a worksheet of two has no other way to vary its parts.
PATIENCE, PATIENCE_FOR_THE_SECOND = 4, 30
# Less may be only rounding error, against which a right answer of 0 would be marked wrong.
TINY = 1e-9
NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
REPEATS = "The variants would be alike, as too little is left to vary."


class NoFairExercise(BadInput):
    """No fair exercise could be drawn. The message is the commonest flaw."""


def exercise_after(scene: Scene, random: Random) -> Scene:
    def first(after: Scene) -> Exercise:
        return next(_fair(candidates(after, random, {}), _flaw_in_predict))

    try:
        fresh = first(scene)
    except NoFairExercise:
        # Some settings leave nothing to ask.
        fresh = first(Scene.of(scene.page))
    return replace(fresh.scene, modes=scene.modes | {"predict"})


def variants(
    scene: Scene, random: Random, given: Patch, table: RowPool | None = None
) -> Iterator[Exercise]:
    """Yields different exercises that have the same parts and take about the same work. `given`
    overrules any setting. It raises NoFairExercise when there are no more."""
    posed: set[str] = set()

    def flaw_in(paper: AnyPaper) -> str | None:
        if flaw := _flaw_on_paper(paper):
            return flaw
        if (problem := posed_in_words(paper)) in posed:
            return REPEATS
        posed.add(problem)
        return None

    fair = _fair(candidates(scene, random, given, table), flaw_in, is_patient=bool(table))
    pilot, rest = _pilot(fair)
    if len(pilot) > 2 and len({str(answers_of(one.paper)) for one in pilot}) == 1:
        raise NoFairExercise("Every variant would have the same answers.")
    effort = median_low(one.paper.effort() for one in pilot)
    parts = next(_parts(one.paper) for one in pilot if one.paper.effort() == effort)
    alike = (
        one
        for one in chain(pilot, rest)
        if effort <= one.paper.effort() <= effort + effort // 3 and _parts(one.paper) == parts
    )
    yield from _shuffled(_with_other_answers(alike), random)


def _shuffled(exercises: Iterator[Exercise], random: Random) -> Iterator[Exercise]:
    """Answers that took turns could be told from a variant's number. The order is mixed a few at a
    time, so that asking for more variants only adds to a paper. The first two stay a pair."""
    for size in chain([2], repeat(SHUFFLED_TOGETHER)):
        batch, end = _taken(exercises, size)
        yield from random.sample(batch, len(batch))
        if end:
            raise end


def _taken(
    exercises: Iterator[Exercise], most: int
) -> tuple[list[Exercise], NoFairExercise | None]:
    """Returns the next few, and the reason if there are no more. A small table may run out."""
    taken: list[Exercise] = []
    try:
        while len(taken) < most:
            taken.append(next(exercises))
    except NoFairExercise as reason:
        return taken, reason
    return taken, None


def _with_other_answers(exercises: Iterator[Exercise]) -> Iterator[Exercise]:
    """Answers recur only when new ones have become hard to find."""
    spread = Spread()
    try:
        while True:
            for _ in range(PATIENCE_FOR_THE_SECOND if spread.given == 1 else PATIENCE):
                if not spread.has_a_fresh_one:
                    spread.add(next(exercises))
            yield spread.take()
    except NoFairExercise:
        while spread.waiting:
            yield spread.take()
        raise


def _pilot(fair: Iterator[Exercise]) -> tuple[list[Exercise], Iterator[Exercise]]:
    """Returns the first few, and the rest."""

    def no_more(reason: NoFairExercise) -> Iterator[Exercise]:
        yield from ()
        raise reason

    pilot, end = _taken(fair, PILOT)
    if end and not pilot:
        raise end
    return pilot, no_more(end) if end else fair


def _parts(paper: AnyPaper) -> list[tuple[type, int]]:
    return [(type(q), len(q.names) if isinstance(q, Quantity) else 1) for q in paper.questions()]


def _fair(
    scenes: Iterator[Scene], flaw_in: Callable[[AnyPaper], str | None], is_patient: bool = False
) -> Iterator[Exercise]:
    # What was wrong with each problem so far, which need not be run again.
    judged: dict[str, str] = {}
    flaws, steps, has_found = Counter[str](), 0, False
    while flaws.total() < TRIES:
        report_progress()
        scene = next(scenes)
        key = str((scene.data.fingerprint, {**scene.settings, "seed": 0}))
        if key not in judged:
            result = run(scene.page, scene.data, scene.settings)
            if isinstance(result, Run):
                steps += result.trace.count
                paper = paper_of(result, scene.settings)
                flaw = _hidden_point(result) or paper.flaw() or flaw_in(paper)
            else:
                flaw = str(result.refusal)
            judged[key] = flaw or REPEATS
            if not flaw:
                flaws, has_found = Counter(), True
                yield Exercise(scene, paper)
                continue
        flaws[judged[key]] += 1
        is_slow = steps > MOST_STEPS and flaws.total() >= TRIES_OF_LONG_RUNS
        is_hopeless = flaws[judged[key]] == flaws.total() == TRIES_OF_ONE_FLAW and not is_patient
        if not has_found and (is_slow or is_hopeless):
            break
    raise NoFairExercise(flaws.most_common(1)[0][0])


def _hidden_point(result: Run) -> str | None:
    places = result.plane.places if result.plane else ()
    return "One point hides another." if len(np.unique(places, axis=0)) < len(places) else None


def _flaw_in_predict(paper: AnyPaper) -> str | None:
    asks = any(paper.frame(kept).questions for kept in paper.run.trace.kept)
    return None if asks else "It leaves nothing to ask."


def _flaw_on_paper(paper: AnyPaper) -> str | None:
    if not (questions := paper.questions()):
        raise BadInput(f"{paper.run.page.title} has no worksheet: it sets no questions on paper.")
    for question in questions:
        values = question.values if isinstance(question, Quantity) else ()
        if not all(value == 0 or TINY < abs(value) < np.inf for value in values):
            return "An answer is undefined, or too near zero to find by hand."
        if isinstance(question, Selection) and not len(question.rows):
            return "There is no row to pick out."
    statement = " ".join(map(as_text, paper.statement()))
    if any(_can_be_copied(question, statement) for question in questions):
        return "An answer could be copied from the question. Try a larger step, or other settings."
    return None


def _can_be_copied(question: Question, statement: str) -> bool:
    """Says whether numbers that stand together in the problem would be marked right as they are, or
    most of the answer has moved so little from a given number that it would pass for it."""
    if not isinstance(question, Quantity) or not any(map(tolerance, question.values)):
        return False
    text, values = f"{statement} {question.prompt}".replace("−", "-"), question.values
    stated = [float(number) for number in NUMBER.findall(text)]
    runs = (stated[start : start + len(values)] for start in range(len(stated) - len(values) + 1))
    if any(all(map(is_right, run, values)) for run in runs):
        return True
    moved = [value for value in values if round(value, 9) not in stated]
    nearly_stated = [value for value in moved if any(is_right(one, value) for one in stated)]
    return 2 * len(nearly_stated) > len(values)
