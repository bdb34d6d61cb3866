"""The answer to Show: the scene after its commands, with its films and its controls."""

from dataclasses import replace
from functools import cache

import msgspec

from chalkstep.algorithms.core.settings import AUTO
from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.link import write_choices
from chalkstep.progress import announce_follow_up
from chalkstep.running.film import Film
from chalkstep.running.run import REPLAY_REACH, Run
from chalkstep.running.scene import Scene

from .attempts import attempt_of
from .commanding import carried_out
from .context import Context, setup_of
from .controls import controls_of
from .films import FILMS, comparison_of, film_around, run_of, whole_film
from .menu import menu_of
from .protocol.scenes import Arrival, Detail, Position, SentFilm, Show, Shown
from .sharing import address_of, has_unused_columns
from .sources import facts_of
from .spare_time import SpareTime

# Enough to step at once, while the whole film is being fetched.
STEPS_AT_HAND = 2
SPARE_TIME = SpareTime(share=0.1, most=4)


def show(request: Show) -> Shown:
    context = None
    if request.scene:
        context = Context.of(request.scene)
        context = replace(context, scene=replace(context.scene, modes=frozenset(request.modes)))
    for command in request.commands:
        context = carried_out(context, command)
    if context is None:
        raise BadInput("No scene is open.")
    if request.detail == "settled" and not context.arriving:
        announce_follow_up()
    return shown(context, request.step, "whole" if context.arriving else request.detail)


def shown(context: Context, step: Position, detail: Detail) -> Shown:
    scene, pinned = context.scene, context.scene.pinned_scene
    scenes = [scene, *filter(None, [pinned])]
    films = [_film(one, step, detail, context.arriving) for one in scenes]
    notice, last = context.notice, max(film.count for film in films) - 1
    if context.arriving and isinstance(scene.step, int) and 0 <= last < scene.step:
        notice = f"The link asks for step {scene.step:,}, but this run ends at step {last:,}."
    table = None
    if scene.page.uses_data:
        table = facts_of(
            scene.data, context.table, context.private, scene.settings["columns"] or AUTO
        )
        table = msgspec.structs.replace(table, exercise=context.is_new_exercise)
    has_panels = detail in ("settled", "whole")
    return Shown(
        setup=setup_of(scene),
        table=table,
        films=[SentFilm(one.key(), film.content) for one, film in zip(scenes, films, strict=True)],
        comparison=comparison_of(pinned, scene) if pinned and has_panels else None,
        ids=context.row_ids[films[0].rows].tolist(),
        controls=controls_of(scene, run_of(scene)),
        address=address_of(scene, context.private),
        example=_is_example(scene),
        has_unused_columns=has_unused_columns(scene),
        arrival=_arrival(context, last) if context.arriving else None,
        menu=menu_of(scene.page) if context.arriving else None,
        notice=notice,
        faults=context.faults,
        book=context.book,
        edition=scene.page.edition(scene.settings),
        attempt=attempt_of(scene) if scene.challenge else None,
    )


def _arrival(context: Context, last: int) -> Arrival:
    scene, step = context.scene, context.scene.step
    if step == "format 1":
        result = run_of(scene)
        step = scene.page.old_links.format_1_step(result.view) if isinstance(result, Run) else 0
    look, framing = scene.look, scene.look.framing if context.is_linked else None
    view = look.panel, look.large, look.zoom, look.numbers
    return Arrival(step, last, sorted(scene.modes), context.lesson, *view, framing, context.preset)


def _film(scene: Scene, step: Position, detail: Detail, arriving: bool) -> Film:
    if detail in ("frame", "around"):
        return film_around(scene, step, REPLAY_REACH if detail == "around" else 0)
    if detail == "whole" or scene.key() in FILMS:
        return whole_film(scene, lasting=arriving)
    if not SPARE_TIME:
        return film_around(scene, step, STEPS_AT_HAND, panels=True)
    run_of(scene)
    with SPARE_TIME.spent():
        return whole_film(scene)


def _is_example(scene: Scene) -> bool:
    data = scene.data
    if scene.pinned or not data.recipe:
        return False
    return (data.recipe, write_choices(data)) == _example_data(scene.page)


@cache
def _example_data(page: Page) -> object:
    data = Scene.of(page).data
    return data.recipe, write_choices(data)
