"""Judges a scene as an attempt at its challenge."""

from functools import cache

from chalkstep.contract.challenges import Challenge, Score, Trial
from chalkstep.contract.page import Page
from chalkstep.running.run import Run
from chalkstep.running.scene import CHALLENGE, Scene, challenge_named
from chalkstep.vocabulary.text import fixed, num

from .fair_play import Changes
from .films import run_of, successful_run
from .measuring import measured
from .protocol.scenes import Attempt


def attempt_of(scene: Scene) -> Attempt:
    challenge = challenge_named(scene.page, scene.challenge)
    changes = Changes(_start(scene.page, scene.challenge), scene)
    score, status = _judged(challenge, changes)
    return Attempt(
        name=scene.challenge,
        goal=challenge.goal,
        hint=challenge.hint,
        status=status,
        score=score,
        score_text="" if score is None else _written(challenge.score, score),
        lower_is_better=challenge.score.lower_is_better,
        is_won=score is not None and challenge.score.allows(score),
        is_tried=changes.is_a_try(challenge),
        explanation=" ".join(challenge.explanation.split()),
        points=challenge.points,
        pen=challenge.pen,
        settings=[*challenge.settings, *challenge.overlooked],
    )


@cache
def _start(page: Page, name: str) -> Scene:
    return Scene.opened(page, {CHALLENGE: name})


def _judged(challenge: Challenge, changes: Changes) -> tuple[float | None, str]:
    """Returns the score, if the attempt counts, and a sentence on how it stands."""
    if foul := changes.foul(challenge):
        return None, f"This does not count: {foul}."
    scene = changes.scene
    if not isinstance(result := run_of(scene), Run):
        return None, "There is no run to judge."
    trial = Trial(result.view, scene.settings, successful_run(changes.start).view)
    for need in challenge.needs:
        if not need.allows(value := measured(scene.page, trial, need.fact)):
            return None, need.otherwise.format(num(value))
    # The score is judged as it is shown, so that "95.0%" never falls short of 95.
    shown = fixed(measured(scene.page, trial, challenge.score.fact), challenge.score.decimals)
    score = float(shown.replace("−", "-")) + 0.0
    return score, challenge.status.format(_written(challenge.score, score))


def _written(score: Score, value: float) -> str:
    if value == 1 and score.reads_one:
        return score.reads_one
    return score.reads.format(fixed(value, score.decimals))
