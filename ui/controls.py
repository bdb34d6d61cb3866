"""Widgets made from the settings that an algorithm declares."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from algorithms.core.settings import AUTO, BadSetting, Setting, write_number
from inputs import link
from views.core.scene import Scene
from views.core.text import num
from views.core.view import SEED, Control, control_of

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
    listed = list(options)
    index = listed.index(value) if value in listed else None
    return {"options": listed, "index": index, **bound(name, value, on_change)}


def plain(text: str) -> str:
    """Users' text, safe in Streamlit's Markdown: a code span, where nothing is interpreted."""
    line = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def settings_panel(session: Session, resolved: Mapping[str, Any]) -> None:
    scene = session.scene
    order = [*scene.view.controls, *scene.declared]
    settings = sorted(scene.declared.values(), key=lambda setting: order.index(setting.name))
    controls = [(setting, control_of(scene.view, setting.name)) for setting in settings]
    shown = [
        (s, control)
        for s, control in controls
        if control.label and control.shown({**scene.settings, **resolved})
    ]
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
    value, key = scene.settings[setting.name], f"{scene.view.name}.{setting.name}"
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
    elif setting.kind is tuple:
        text = ", ".join(map(write_number, value))
        hint = ", ".join(map(write_number, resolved or ()))
        typed = bound(key, text, lambda text: change(text.strip("() ")))
        st.text_input(label, text, placeholder=hint, **common, **typed)
    elif setting.kind is str and not setting.choices:
        field = st.text_area if control.long_text else st.text_input
        field(label, value, **common, **bound(key, value, change))
    elif setting.range and setting.kind is int and not setting.optional and not control.suggestions:
        low, high = int(setting.range.low), int(setting.range.high)
        widget = st.slider if high - low <= LONGEST_SLIDER else st.number_input
        widget(label, low, high, value, **common, **bound(key, value, change))
    else:
        # Numbers come as a short list to click through, which also takes any typed value.
        st.selectbox(
            label,
            format_func=lambda option: _name(option, control, resolved if value is None else None),
            accept_new_options=not setting.choices,
            placeholder="Choose, or type a number",
            **common,
            **choice(
                f"{key}.{resolved}",
                _options(setting, control, value),
                setting.write(value),
                lambda text: change(str(text).replace(",", ".")),
            ),
        )


def _options(setting: Setting, control: Control, value: Any) -> Sequence[str]:
    numbers = sorted({*control.suggestions, *([] if value is None or setting.choices else [value])})
    return [*[AUTO] * setting.optional, *setting.choices, *map(write_number, numbers)]


def _name(option: str, control: Control, resolved: Any) -> str:
    if option == AUTO and resolved is not None:
        return (
            "Auto: "
            f"{_name(resolved, control, None) if isinstance(resolved, str) else num(resolved)}"
        )
    return control.names.get(option, option.replace("_", " ").capitalize())


def _presets(session: Session) -> None:
    view = session.scene.view

    def show() -> None:
        params = link.read_query(view.presets[st.session_state["half_presets"]])
        session.show(Scene.opened(view, params), arriving=True)

    locked = "lock" in session.scene.modes
    st.menu_button(
        "Presets",
        list(view.presets),
        key="half_presets",
        on_click=show,
        width="stretch",
        disabled=locked,
    )
