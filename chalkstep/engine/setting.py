"""Reads what is done to a control, as a patch for its scene. Raises BadInput, in the user's terms.

A control is named for its setting, with a place after it if it is one entry of a list.
"""

from dataclasses import replace

from chalkstep.algorithms.core.settings import AUTO, LONGEST_TEXT, BadSetting, Setting
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.running.run import Run
from chalkstep.running.scene import NOISE, SIZE, Scene
from chalkstep.settings.controls import SHAPE_CONTROLS, Control
from chalkstep.settings.entries import EntryList
from chalkstep.settings.shared import letters_of
from chalkstep.vocabulary.blocks import Patch

from .axes import LABELS, axis_chosen
from .controls import in_words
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
    """Returns the patched scene, and a notice of any settings that followed, or typed values that
    could not come along. Where a list changes shape, each typed entry stays with what it is for."""
    scene = before.patched({**_preserving(before, patch), **patch})
    changes = {
        name: value for name, value in scene.settings.items() if value != before.settings[name]
    }
    if "data" in patch or "points" in patch or before.reads_data != scene.reads_data:
        return scene.without_misfits(kept={*patch, *changes}), ""
    following = before.page.intake(before.data, before.settings).following(changes)
    following = {name: text for name, text in following.items() if name not in patch}
    scene = scene.patched(following) if following else scene
    notices = _notices_of(scene, [n for n in following if scene.settings[n] != before.settings[n]])
    for name, setting in scene.declared.items():
        control = scene.page.control(name)
        if setting.kind is not tuple or not control.label or name in patch:
            continue
        if before.settings[name] and not scene.settings[name]:
            notices.append(f"{control.label}: cleared, as the columns have changed.")
        elif scene.settings[name] and _changes_shape(control, before, scene):
            scene, fate = _carried(before, scene, setting)
            if fate:
                notices.append(f"{control.label}: {fate}.")
    return scene, " ".join(notices)


def notice_of_misfits(before: Scene, after: Scene, asked: Patch) -> str:
    """Names the settings that were reset because they cannot serve the new data or mode."""

    def is_misfit(scene: Scene, name: str) -> bool:
        settings = {**scene.settings, name: before.settings[name]}
        return name in scene.page.intake(scene.data, settings).misfits()

    unasked = (name for name in after.settings if name not in asked)
    changed = (name for name in unasked if after.settings[name] != before.settings[name])
    reset = [name for name in changed if is_misfit(after, name) and not is_misfit(before, name)]
    return " ".join(_notices_of(after, reset))


def _notices_of(scene: Scene, names: list[str]) -> list[str]:
    """Says what these settings have become, unless their controls are no longer shown."""
    shown, notices = scene.page.shown_controls(scene.settings) if names else {}, []
    for name in (one for one in names if one in shown):
        value = in_words(scene.declared[name].write(scene.settings[name]), shown[name])
        notices.append(f"{shown[name].label}: now {value}, to suit the change.")
    return notices


def _preserving(before: Scene, patch: Patch) -> Patch:
    also: dict[str, str] = {}
    for name in patch.keys() & before.declared.keys():
        if preserves := before.page.control(name).preserves:
            result = run_of(before)
            resolved = result.resolved() if isinstance(result, Run) else {}
            also |= preserves(before.page.settings.of({**before.settings, **resolved}))
    return also


def _changes_shape(control: Control, before: Scene, after: Scene) -> bool:
    """Classes may each have weights of their own."""
    if control.shaped_by and before.data.classes != after.data.classes:
        return True
    return any(before.settings[name] != after.settings[name] for name in control.shaped_by)


def _carried(before: Scene, after: Scene, setting: Setting) -> tuple[Scene, str]:
    """Returns the scene with the list in its new shape, and what became of it if any was lost."""
    name = setting.name
    emptied = after.patched({name: ""})
    old, new = _entries(before, name), _entries(emptied, name)
    if not isinstance(run_of(emptied), Run):
        return after, ""
    if not old:
        return after, "read in order, as this model lists its weights"
    given = {entry.key: entry.value for entry in old.entries[: len(before.settings[name])]}
    if not new or len(text := new.taking_over(given)) > LONGEST_TEXT:
        return emptied, "cleared, as this model has too many to carry them over"
    lost = given.keys() - {entry.key for entry in new.entries}
    fate = f"this model has no place for {len(lost)} of the {len(given)}" if lost else ""
    return after.patched({name: text}), fate


def _named(scene: Scene, control_name: str) -> tuple[Setting, Control, int | None]:
    name, _, place = control_name.partition(" ")
    found: tuple[Setting, Control]
    if name in scene.declared:
        found = scene.declared[name], scene.page.control(name, letters_of(scene.settings))
    elif name in SHAPE_CONTROLS:
        found = SIZE if name == SIZE.name else NOISE, SHAPE_CONTROLS[name]
    else:
        raise BadInput(f"{scene.page.title} has no setting called {excerpt(name)}.")
    return *found, int(place) if place.isdecimal() else None


def _entries(scene: Scene, name: str) -> EntryList | None:
    """Returns a setting's list, even one that is too long to have a field for each entry."""
    if not isinstance(result := run_of(scene), Run):
        return None
    return next((one for one in result.view.entry_lists() if one.setting == name), None)


def _entry_list(scene: Scene, setting: Setting, place: int = 0) -> EntryList:
    entries = _entries(scene, setting.name)
    if not entries or place >= len(entries.entries):
        raise BadInput("The run has changed, and no longer has this entry.")
    return entries
