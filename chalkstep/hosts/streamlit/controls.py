"""Widgets made from the settings that an algorithm declares."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from chalkstep.algorithms.core.settings import AUTO, BadSetting, Setting
from chalkstep.algorithms.core.typed import join_list, write_number
from chalkstep.inputs import link
from chalkstep.views.core.controls import Control
from chalkstep.views.core.film import Film
from chalkstep.views.core.scene import Scene
from chalkstep.views.core.settings import POSITIVE, SEED
from chalkstep.views.core.text import num

from .session import Session, current

LONGEST_SLIDER = 100
MORE = "half_more"


def bound(name: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The key and callback of a widget that shows `value`, however that came to change.

    A change from elsewhere makes a new widget. Were the old one kept, a request already on its way
    would bring back its old value, and that would pass for the user's choice. For the same reason,
    `value` must be the widget's default too: the browser falls back on that if it misses a run.
    """
    generations = current().generations
    generations[name] += st.session_state.get(f"{name}.{generations[name]}", value) != value
    key = f"{name}.{generations[name]}"

    def changed() -> None:
        # Streamlit also calls this when a late request mentions a widget that has since gone.
        if (chosen := st.session_state.get(key, value)) != value:
            on_change(chosen)

    return {"key": key, "on_change": changed}


def choice(
    name: str, options: Iterable[Any], value: Any, on_change: Callable[[Any], None]
) -> dict[str, Any]:
    """The same for a selectbox, with its options and its default."""
    offered = list(options)
    index = offered.index(value) if value in offered else None
    return {"options": offered, "index": index, **bound(name, value, on_change)}


def plain(text: str) -> str:
    """Users' text, safe in Streamlit's Markdown: a code span, where nothing is interpreted."""
    line = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def settings_panel(session: Session, film: Film) -> None:
    scene, resolved = session.scene, film.resolved
    order = [*scene.page.controls, *scene.declared]
    settings = sorted(scene.declared.values(), key=lambda setting: order.index(setting.name))
    controls = [(setting, _control(scene, setting, film.classes)) for setting in settings]
    in_use = {**scene.settings, **resolved}
    shown = [(s, control) for s, control in controls if control.label and control.shown(in_use)]
    for setting, control in shown:
        if control.main:
            setting_widget(session, setting, control, resolved.get(setting.name))
    if further := [(setting, control) for setting, control in shown if not control.main]:
        # Built only while open: each widget adds to the wait when a class arrives together.
        more = st.popover(_more_label(scene, further), width="stretch", key=MORE, on_change="rerun")
        if more.open:
            with more, st.container(gap="xsmall"):
                for setting, control in further:
                    setting_widget(session, setting, control, resolved.get(setting.name))
    _presets(session)


def _control(scene: Scene, setting: Setting, classes: Sequence[str]) -> Control:
    control = scene.page.control(setting.name)
    if setting.name == POSITIVE.name and classes:
        return replace(control, names={"first": classes[0], "last": classes[-1]})
    return control


def _more_label(scene: Scene, further: Sequence[tuple[Setting, Control]]) -> str:
    """Counts the changed settings that would act unseen on the next dataset too."""
    # A new label would close the popover.
    if not st.session_state.get(MORE):
        lasting = [s for s, control in further if not control.of_data and s.name != SEED.name]
        changed = sum(scene.settings[one.name] != one.default for one in lasting)
        st.session_state["more_label"] = f"More ({changed})" if changed else "More"
    return str(st.session_state["more_label"])


def setting_widget(
    session: Session, setting: Setting, control: Control, resolved: Any = None
) -> None:
    scene, label = session.scene, control.label
    value, key = scene.settings[setting.name], f"{scene.page.name}.{setting.name}"
    common: dict[str, Any] = {"help": control.help or None, "disabled": "lock" in scene.modes}

    def change(text: object) -> None:
        try:
            # Read under its label first, which is the name that the user knows it by.
            replace(setting, name=label).read(str(text))
        except BadSetting as error:
            session.message = str(error)
        else:
            session.change({setting.name: str(text)})

    if setting.kind is bool:
        st.toggle(label, value, **common, **bound(key, value, change))
    elif setting.choices:
        offered = (one for one in setting.choices if one == value or control.names.get(one) != "")
        options = [*[AUTO] * setting.optional, *offered]
        st.selectbox(
            label,
            format_func=lambda option: _name(option, control, resolved if value is None else None),
            **common,
            **choice(f"{key}.{resolved}", options, setting.write(value), change),
        )
    elif setting.kind is str:
        st.text_input(label, value, **common, **bound(key, value, change))
    elif _suits_a_slider(setting, control):
        assert setting.range
        low, high = int(setting.range.low), int(setting.range.high)
        st.slider(label, low, high, value, **common, **bound(key, value, change))
    else:
        text = _typed(value)
        hint = _typed(resolved) if setting.kind is tuple else _name(AUTO, control, resolved)
        common["help"] = (
            control.help + " Leave it empty for auto." * setting.optional
        ).strip() or None
        emptied = AUTO if setting.optional else ""
        typed = bound(key, text, lambda text: change(text.strip() or emptied))
        st.text_input(label, text, placeholder=hint, autocomplete="off", **common, **typed)


def _suits_a_slider(setting: Setting, control: Control) -> bool:
    is_short = setting.range and setting.range.high - setting.range.low <= LONGEST_SLIDER
    return bool(is_short and setting.kind is int and not (setting.optional or control.extent))


def _typed(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(join_list([entry]) for entry in value)
    return "" if value is None else write_number(value)


def _name(option: str, control: Control, resolved: Any) -> str:
    if option == AUTO and resolved is not None:
        return (
            "Auto: "
            f"{_name(resolved, control, None) if isinstance(resolved, str) else num(resolved)}"
        )
    return control.names.get(option) or option.replace("_", " ").capitalize()


def _presets(session: Session) -> None:
    page = session.scene.page

    def show() -> None:
        params = link.read_query(page.presets[st.session_state["half_presets"]])
        session.show(Scene.opened(page, params), arriving=True)

    locked = "lock" in session.scene.modes
    st.menu_button(
        "Presets",
        list(page.presets),
        key="half_presets",
        on_click=show,
        width="stretch",
        disabled=locked,
    )
