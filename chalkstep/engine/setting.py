"""Reads what is done to a control, as a patch for its scene. Raises BadInput, in the user's terms.

A control is named for its setting, with a place after it if it is one entry of a list.
"""

from dataclasses import replace

from chalkstep.algorithms.core.settings import AUTO, BadSetting, Setting
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.views.core.controls import SHAPE_CONTROLS, Control
from chalkstep.views.core.entries import EntryList
from chalkstep.views.core.run import Run
from chalkstep.views.core.scene import NOISE, SIZE, Scene
from chalkstep.views.core.working import Patch

from .axes import LABELS, axis_chosen
from .films import run_of


def typed(scene: Scene, name: str, text: str) -> Patch:
    if name in LABELS:
        return axis_chosen(scene, name, text)
    setting, control, place = _named(scene, name)
    if place is not None:
        return _entry_list(scene, setting, place).changed(place, text)
    if setting.kind is not str:
        meanings = {words.casefold(): value for value, words in control.names.items()}
        meanings |= {"": AUTO, AUTO: AUTO} if setting.optional else {}
        text = meanings.get(text.strip().casefold(), text.strip())
    try:
        # Under its label, which is the name that the user knows it by.
        replace(setting, name=control.label).read(text)
    except BadSetting as error:
        raise BadInput(str(error)) from None
    return {setting.name: text}


def nudged(scene: Scene, name: str, by: int) -> Patch:
    setting, control, place = _named(scene, name)
    if not (counts := control.counts):
        entries = _entry_list(scene, setting)
        return (entries.longer if by > 0 else entries.shorter) or {}
    numbers = list(counts.read(scene.settings[setting.name]))
    if place is None:
        numbers = [*numbers, counts.new][: counts.most] if by > 0 else numbers[:-1]
    elif place < len(numbers):
        numbers[place] = min(max(numbers[place] + by, counts.low), counts.high)
    return {setting.name: counts.write(numbers)}


def reshaped(before: Scene, patch: Patch) -> tuple[Scene, str]:
    """The patched scene, and any notice. Where a list changes shape, each typed entry stays with
    what it is for."""
    scene, notice = before.patched(patch), ""
    for name, setting in scene.declared.items():
        control = scene.page.control(name)
        is_typed = name not in patch and scene.settings[name] != setting.default
        differs = any(scene.settings[one] != before.settings[one] for one in control.shaped_by)
        if is_typed and differs and (old := _entries(before, name)):
            scene = scene.patched({name: setting.write(setting.default)})
            if new := _entries(scene, name):
                scene = scene.patched(new.taking_over(old))
            else:
                notice = f"{control.label} are cleared: there are too many for a field each."
    return scene, notice


def _named(scene: Scene, control_name: str) -> tuple[Setting, Control, int | None]:
    name, _, place = control_name.partition(" ")
    if name in scene.declared:
        found = scene.declared[name], scene.page.control(name)
    elif name in SHAPE_CONTROLS:
        found = SIZE if name == SIZE.name else NOISE, SHAPE_CONTROLS[name]
    else:
        raise BadInput(f"{scene.page.title} has no setting called {excerpt(name)}.")
    return *found, int(place) if place.isdecimal() else None


def _entries(scene: Scene, name: str) -> EntryList | None:
    result = run_of(scene)
    return result.entry_lists().get(name) if isinstance(result, Run) else None


def _entry_list(scene: Scene, setting: Setting, place: int = 0) -> EntryList:
    entries = _entries(scene, setting.name)
    if not entries or place >= len(entries.entries):
        raise BadInput("The run has changed, and no longer has this entry.")
    return entries
