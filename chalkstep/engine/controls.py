"""Describes a scene's controls, from the settings that its page declares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from msgspec import structs

from chalkstep.algorithms.core.settings import AUTO, Setting
from chalkstep.algorithms.core.typed import as_typed, join_list, recurring, write_number
from chalkstep.contract.page import Page
from chalkstep.running.run import Refused, Run
from chalkstep.running.scene import NOISE, SIZE, Scene, challenge_named
from chalkstep.sample_data import catalogue
from chalkstep.settings.controls import SHAPE_CONTROLS, Control, slider_stops
from chalkstep.settings.counts import Counts
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.shared import POSITIVE, SEED
from chalkstep.settings.sliders import Extent, Stops
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.text import num

from .axes import picture_controls
from .protocol import forms
from .protocol.forms import Counter, Field, Group, Option, Select, Switch
from .protocol.scenes import Controls

MOST_IN_VIEW = 3


def controls_of(scene: Scene, result: Run | Refused) -> Controls:
    page, run = scene.page, result if isinstance(result, Run) else None
    resolved, extents, lists = (
        (run.resolved(), run.extents(), run.entry_lists()) if run else ({}, {}, {})
    )
    shown = page.shown_controls({**scene.settings, **resolved})
    described: dict[str, forms.Control] = {}
    for name, control in shown.items():
        setting = scene.declared[name]
        if setting.name == POSITIVE.name and result.problem and result.problem.classes:
            classes = result.problem.classes
            control = replace(control, names={"first": classes[0], "last": classes[-1]})
        value = scene.settings[name]
        described[name] = (
            _entries(lists[name], control)
            if name in lists
            else _described(setting, control, value, resolved.get(name), extents.get(name))
        )
    in_view = [
        name for name in _foremost(scene, shown) if name in shown and _is_small(described[name])
    ]
    main = [described.pop(name) for name in in_view[:MOST_IN_VIEW]]
    changed = [name for name, control in shown.items() if _is_changed(scene, name, control)]
    book = [described.pop(name) for name in list(described) if shown[name].convention]
    # A long list would push the other settings out of reach.
    order = sorted(
        described, key=lambda name: (not shown[name].main, isinstance(described[name], Group))
    )
    more = [described[name] for name in order]
    recipe = scene.data.recipe
    sample = catalogue.TABLES.get(recipe.name) if recipe else None
    about = f"Source: {sample.source}. Licence: {sample.licence}." if sample else ""
    if book:
        about_book = "Textbooks differ in these. Your choices follow you to the other pages."
        more.append(Group(book, name="book", label="Your book's conventions", help=about_book))
    return Controls(list(_data_controls(scene)), main, more, changed, page.adjustable, about)


def _foremost(scene: Scene, shown: Mapping[str, Control]) -> Sequence[str]:
    """Returns the settings that matter most. In a challenge, any others would spoil the attempt."""
    if scene.challenge:
        return challenge_named(scene.page, scene.challenge).settings
    chosen = scene.page.in_view
    chosen = chosen(scene.page.settings.of(scene.settings)) if callable(chosen) else chosen
    return chosen or [name for name, control in shown.items() if control.main]


def _is_small(control: forms.Control) -> bool:
    """Whether a control fits in the row under the pictures."""
    return not isinstance(control, Group) or len(control.controls) <= 2


def _is_changed(scene: Scene, name: str, control: Control) -> bool:
    """Whether a setting is not as the page opens, and would act on the next dataset too."""
    is_lasting = not (control.of_data or name == SEED.name)
    usual = scene.declared[name].default, _example_settings(scene.page)[name]
    return is_lasting and scene.settings[name] not in usual


@cache
def _example_settings(page: Page) -> Settings:
    return Scene.of(page).settings


def _data_controls(scene: Scene) -> Iterator[forms.Control]:
    recipe = scene.data.recipe
    if recipe and recipe.size:
        for setting, value in ((SIZE, recipe.size), (NOISE, recipe.noise or 0)):
            described = _described(setting, SHAPE_CONTROLS[setting.name], value)
            yield structs.replace(described, narrow=True)
    if scene.reads_data:
        yield from picture_controls(scene)


def _described(
    setting: Setting,
    control: Control,
    value: Any,
    resolved: Any = None,
    extent: Extent | None = None,
) -> forms.Control:
    """Returns the control for one setting. `resolved` is the value in use, where the setting leaves
    that to the run."""
    named: dict[str, Any] = {"name": setting.name, "label": control.label, "help": control.help}
    if setting.kind is bool:
        return Switch(value, **named)
    if control.counts:
        return Group(list(_counters(setting.name, control.counts, value)), **named)
    auto = _auto(control, resolved if value is None else None)
    if setting.choices:
        offered = (one for one in setting.choices if one == value or control.names.get(one) != "")
        options = [Option(one, in_words(one, control)) for one in offered]
        if setting.optional:
            options.insert(0, Option(AUTO, auto))
        return Select(options, setting.write(value), **named)
    if setting.kind is str:
        return Field(value, lines=3 if setting.pattern is None else 1, **named)
    if setting.kind is tuple:
        return Field(_listed(value), placeholder=_listed(resolved or ()), **named)
    if setting.optional:
        named["help"] = f"{control.help} Empty the field for Auto.".strip()
    stops = slider_stops(setting, control, extent)
    texts, at = [_number(stop, control) for stop in stops], len(stops)
    if AUTO in control.names:
        # Auto is then what lies beyond every number, such as all the points.
        texts.append(control.names[AUTO])
    if value is not None or AUTO not in control.names:
        at = _nearest(stops, resolved if value is None else value)
    text = "" if value is None else _number(value, control)
    return Field(text, True, auto if setting.optional else "", texts, at, **named)


def _entries(entries: EntryList, control: Control) -> forms.Control:
    name = entries.setting
    fields = [(one.group, _entry(f"{name} {n}", one)) for n, one in enumerate(entries.entries)]
    if len(fields) == 1 and not entries.lengths:
        return _entry(f"{name} 0", replace(entries.entries[0], label=control.label), control.help)
    controls = list[forms.Control]()
    for group, members in groupby(fields, lambda pair: pair[0]):
        own = [field for _, field in members]
        controls += [Group(own, name=f"{name} {group}", label=group)] if group else own
    if entries.lengths:
        words = f"{control.label}: one fewer", f"{control.label}: one more"
        controls.append(Counter(len(fields), *entries.lengths, *words, name=name, label="How many"))
    return Group(controls, name=name, label=control.label, help=control.help)


def _entry(name: str, entry: Entry, help: str = "") -> forms.Control:
    named: dict[str, Any] = {"name": name, "label": entry.label, "help": help}
    if not isinstance(entry.value, str):
        stops, at = _written(entry.stops), _nearest(entry.stops, entry.value)
        return Field(_readable(entry.value), short=True, stops=stops, at=at, **named)
    if entry.words:
        return Select([Option(word, word) for word in entry.words], entry.value, **named)
    return Field(entry.value, short=True, **named)


def _readable(value: float) -> str:
    """Writes a computed number with fewer digits, and a typed one in full. The run keeps all the
    digits."""
    if float(f"{value:.14g}") != value and not recurring(value):
        digits = max(4, len(f"{abs(value):.0f}") + 2)
        value = float(f"{value:.{digits}g}")
    return as_typed(value)


def _counters(name: str, counts: Counts, text: str) -> Iterator[Counter]:
    noun, unit, numbers = counts.noun, counts.unit, counts.read(text)
    label = f"{noun.capitalize()}s"
    yield Counter(len(numbers), 0, counts.most, *counts.button_names(), name=name, label=label)
    for place, number in enumerate(numbers):
        label, words = f"{unit.capitalize()}s in {noun} {place + 1}", counts.button_names(place)
        yield Counter(number, counts.low, counts.high, *words, name=f"{name} {place}", label=label)


# A network has a slider for each weight, and they all have the same stops.
@lru_cache(maxsize=256)
def _written(stops: Stops) -> list[str]:
    return list(map(write_number, stops))


def _nearest(stops: Stops, value: float | None) -> int:
    return int(abs(np.subtract(stops, value or 0)).argmin()) if stops else 0


def _number(value: float, control: Control) -> str:
    return control.names.get(write_number(value)) or as_typed(value)


def _listed(entries: Sequence[float | str]) -> str:
    return ", ".join(join_list([entry]) for entry in entries)


def in_words(choice: str, control: Control) -> str:
    return control.names.get(choice) or choice.replace("_", " ").capitalize()


def _auto(control: Control, resolved: Any) -> str:
    if resolved is None:
        return in_words(AUTO, control)
    if isinstance(resolved, str):
        return f"Auto: {in_words(resolved, control)}"
    return f"Auto: {control.names.get(str(resolved)) or num(resolved)}"
