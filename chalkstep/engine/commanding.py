"""What each command does to a scene."""

from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from chalkstep.inputs.dataset import BadInput
from chalkstep.running.run import Run
from chalkstep.running.scene import NOISE, SIZE, Scene
from chalkstep.vocabulary.blocks import Patch
from chalkstep.vocabulary.text import listed

from . import opening
from .context import Context
from .films import run_of
from .protocol import commands
from .protocol.commands import Command
from .setting import notice_of_misfits, nudged, reshaped, typed
from .thumbnails import THUMBNAILS

# These replace every setting, so there is no need to tell the user which have been reset.
WITH_OWN_SETTINGS = commands.Open, commands.UsePreset, commands.NewExercise


def carried_out(context: Context | None, command: Command) -> Context:
    """Carries out one command. A command that fails leaves the scene as it was, and says why."""
    match command:
        case commands.Open() if context is None or not command.from_file:
            return opening.open_link(command)
        case commands.GoTo():
            return _by_the_book(opening.go_to(context, command), command.book)
    if context is None:
        raise BadInput("No scene is open.")
    try:
        after = _on_a_scene(context, command)
    except BadInput as error:
        if isinstance(command, commands.SetControl):
            return replace(context, faults=context.faults | {command.name: str(error)})
        return replace(context, notice=str(error))
    if isinstance(command, WITH_OWN_SETTINGS) or after.scene.challenge:
        return after
    asked = command.patch if isinstance(command, commands.Change) else {}
    notices = after.notice, notice_of_misfits(context.scene, after.scene, asked)
    return replace(after, notice=" ".join(filter(None, notices)))


def _on_a_scene(context: Context, command: Command) -> Context:
    match command:
        case commands.Open():
            opened = opening.open_link(command)
            modes = opened.scene.modes | (context.scene.modes & {"present"})
            return replace(opened, scene=replace(opened.scene, modes=modes))
        case commands.GoTo():
            return opening.go_to(context, command)
        case commands.UsePreset(name):
            return opening.use_preset(context, name)
        case commands.UseChallenge(name):
            return opening.use_challenge(context, name)
        case commands.NewExercise(seed):
            return opening.new_exercise(context, seed)
        case commands.UseTable():
            return opening.use_table(context, command)
        case commands.UseSample(name):
            return _use_sample(context, name)
        case commands.Change(patch):
            return _change(context, patch)
        case commands.SetControl(name, text):
            mended = {other: fault for other, fault in context.faults.items() if other != name}
            chosen = typed(context.scene, name, text)
            book = context.book | _conventions(context.scene, chosen)
            return _change(replace(context, faults=mended, book=book), chosen)
        case commands.Nudge(name, by):
            return _change(context, nudged(context.scene, name, by))
        case commands.Keep(what):
            return _keep(context, what)
    assert_never(command)


def _conventions(scene: Scene, patch: Patch) -> dict[str, str]:
    known = (name for name in patch if name in scene.declared)
    return {name: patch[name] for name in known if scene.page.control(name).convention}


def _by_the_book(context: Context, book: Patch) -> Context:
    """Applies the user's conventions. They may have been chosen weeks ago, so a notice says that
    they are in use."""
    scene = context.scene
    for name, text in _conventions(scene, book).items():
        # This page may not offer that choice.
        with suppress(BadInput):
            scene, _ = reshaped(scene, {name: text})
    changed = (
        name for name, value in scene.settings.items() if value != context.scene.settings[name]
    )
    labels = [scene.page.control(name).label for name in changed if name in book]
    notice = f"Your book's conventions are in use: see {listed(labels)} under More."
    return replace(context, scene=scene, notice=notice if labels else context.notice)


def _change(context: Context, patch: Patch) -> Context:
    scene, notice = reshaped(context.scene, patch)
    if "data" in patch:
        return Context(scene if "step" in patch else replace(scene, step=None), arriving=True)
    arriving = context.arriving or "step" in patch
    return replace(context.adjusted(scene), arriving=arriving, notice=notice or context.notice)


def _use_sample(context: Context, name: str) -> Context:
    """Switches to a sample. A new shape keeps the old one's size and noise. It also keeps a query
    that the run is about, which would otherwise move with every point drawn."""
    scene, recipe, patch = context.scene, context.scene.data.recipe, {"data": name}
    if recipe and recipe.size and name in THUMBNAILS and name != "blank":
        patch |= {"size": SIZE.write(recipe.size), "noise": NOISE.write(recipe.noise)}
    changed = _change(context, patch)
    is_alike = name in THUMBNAILS and changed.scene.data.features == scene.data.features
    if is_alike and scene.settings.get("query") and scene.page.control("query").refits:
        return _change(changed, {"query": scene.written_settings()["query"]})
    return changed


def _keep(context: Context, what: str) -> Context:
    result, data = run_of(context.scene), context.scene.data
    if what == "sample" and result.problem:
        kept = replace(data.taking(result.problem.rows), name=f"Sample of {data.name}")
    elif isinstance(result, Run) and (derived := result.view.derived()) is not None:
        kept = derived
    else:
        raise BadInput("There is no run to make a table from.")
    scene = context.scene.with_data(replace(kept, recipe=None))
    notice = f"A new table, “{kept.name}”, is now in use. The earlier one is still under Data."
    return Context(replace(scene, step=None), private=context.private, arriving=True, notice=notice)
