"""The commands that open a scene: a link, another page, a preset, a challenge, an exercise."""

import re
from dataclasses import replace
from random import Random
from urllib.parse import urlencode

from msgspec import structs

from chalkstep.algorithms.core.settings import AUTO
from chalkstep.contract.page import Page
from chalkstep.inputs import link
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.preparing.handwriting import drawing_in
from chalkstep.running.catalogue import page_named
from chalkstep.running.look import THEME
from chalkstep.running.scene import CHALLENGE, Scene
from chalkstep.settings.shared import SEED
from chalkstep.vocabulary.blocks import Patch

from .context import Context, scene_of
from .exercises import exercise_after
from .lessons import lesson_in_link, scene_at
from .protocol.commands import GoTo, Open, UseTable
from .sources import choices_of, choosing, loaded


def open_link(command: Open) -> Context:
    return replace(_linked(command), arriving=True, is_linked=True)


def _linked(command: Open) -> Context:
    if command.from_file:
        scene = scene_at(command.link)
        return Context(scene, private=not (scene.data.recipe or command.published))
    name, _, query = command.link.partition("?")
    page, params = page_named(name), link.read_query(query)
    if "lesson" in params:
        return _first_scene(page, params)
    is_stored = params.pop("stored", None) is not None
    if not (command.table and page.uses_data):
        if is_stored:
            raise BadInput(
                "This address names a table (stored) that is kept in another browser, or has "
                "been deleted. Ask its owner to use Share."
            )
        return Context(Scene.opened(page, params))
    cells = loaded(command.table)
    if is_stored:
        scene = Scene.opened(page, params, replace(cells.data, axes=(), classes=()))
    else:
        # The link was written before the latest changes to its table.
        scene = Scene.opened(page, params)
        scene = scene if cells.data.recipe else scene.held_to_its_columns()
        data = choosing(cells.data, choices_of(scene.data))
        # A link spells out the axes that the table may leave to the default. The run is the same.
        is_alike = link.write_choices(data) == link.write_choices(cells.data)
        scene = replace(scene, data=cells.data if is_alike else data)
    return Context(scene, command.table, cells.ids, command.table.private)


def _first_scene(page: Page, params: Patch) -> Context:
    """Starts a link's lesson. The link's theme is for each scene that has none of its own."""
    lesson, asked = lesson_in_link(params["lesson"]), {"present": params.get("present", "0")}
    if theme := params.get(THEME.name):
        themed = (
            one
            if re.search(f"[?&]{THEME.name}=", one.link)
            else structs.replace(one, link=f"{one.link}&{urlencode({THEME.name: theme})}")
            for one in lesson.slides
        )
        lesson = structs.replace(lesson, slides=list(themed))
    if (first := scene_at(lesson.slides[0].link)).page is not page:
        raise BadInput(f"That lesson starts on another page: /{first.page.name}.")
    return Context(replace(first, modes=first.modes | first.patched(asked).modes), lesson=lesson)


def go_to(context: Context | None, command: GoTo) -> Context:
    page, earlier = page_named(command.page), command.earlier
    if not (context and context.scene.page.uses_data and page.uses_data):
        scene = Scene.of(page)
        scene = scene_of(earlier, scene.data) if earlier and not earlier.suited else scene
        return Context(replace(scene, step=None, pinned=None), arriving=True)
    data, columns = context.scene.data, context.scene.settings["columns"]
    if earlier and set(earlier.suited) != set(scene_of(earlier, data).suited):
        # Settings that suit pixels or messages suit little else, and the reverse.
        earlier = None
    scene = replace(scene_of(earlier, data), pinned=None) if earlier else Scene.of(page, data)
    if earlier and not command.same_table:
        scene = scene.with_data(data)
        if earlier.made_for == "shape" and not (data.recipe and data.recipe.size):
            # That shape's seed would decide this table's split unseen.
            scene = scene.patched({SEED.name: SEED.write(SEED.default)})
    scene = _fitting(scene, columns or AUTO)
    if (
        drawing := drawing_in(context.scene.settings.get("query", ()))
    ) and "query" in scene.declared:
        scene = scene.patched({"query": drawing})
    if context.scene.pinned:
        scene = scene.beside(context.scene.pinned)
    return replace(context, scene=scene, arriving=True)


def use_table(context: Context, command: UseTable) -> Context:
    scene, table = context.scene, command.table
    if not scene.page.uses_data:
        raise BadInput("This page takes no table. It is in the Dataset list of the other pages.")
    cells = loaded(table)
    if command.earlier:
        pinned = scene.pinned and scene.pinned.with_data(cells.data)
        scene = replace(scene_of(command.earlier, cells.data), modes=scene.modes, pinned=pinned)
    else:
        scene = _without_the_example(scene).with_data(cells.data)
    scene = _fitting(scene, table.choices.columns if table.choices else AUTO)
    return Context(replace(scene, step=None), table, cells.ids, table.private, arriving=True)


def _without_the_example(scene: Scene) -> Scene:
    """Undoes the example's test share, which would otherwise hold rows out of the user's table."""
    example, name = Scene.of(scene.page), scene.page.takes.held_out
    if name not in scene.declared or scene.settings[name] != example.settings[name]:
        return scene
    return replace(scene, settings={**scene.settings, name: scene.declared[name].default})


def _fitting(scene: Scene, columns: str) -> Scene:
    """Restores the choice of which features are fitted, which is stored with a table."""
    if (scene.settings["columns"] or AUTO) == columns:
        return scene
    return scene.patched(scene.page.takes.refitting(columns))


def use_preset(context: Context, name: str) -> Context:
    page = context.scene.page
    if name not in page.texts.presets:
        raise BadInput(f"There is no preset called {excerpt(name)}.")
    scene = Scene.opened(page, link.read_query(page.texts.presets[name]))
    return Context(scene, arriving=True, preset=name)


def use_challenge(context: Context, name: str) -> Context:
    if not name:
        return replace(context, scene=replace(context.scene, challenge=""))
    return Context(Scene.opened(context.scene.page, {CHALLENGE: name}), arriving=True)


def new_exercise(context: Context, seed: int) -> Context:
    return Context(exercise_after(context.scene, Random(seed)), arriving=True, is_new_exercise=True)
