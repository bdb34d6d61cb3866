"""Choosing the dataset, and the columns to draw."""

from functools import partial

import streamlit as st

from chalkstep.inputs.encoding import axis_choices
from chalkstep.inputs.link import NONE
from chalkstep.sample_data import catalogue
from chalkstep.sample_data.shapes import SHAPES
from chalkstep.views.core.scene import NOISE, SIZE
from chalkstep.views.core.selection import select
from chalkstep.views.core.text import count

from .controls import bound, choice
from .session import Session
from .thumbnails import THUMBNAILS
from .upload import upload_buttons

SIZES = (4, 6, 10, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000, 2000)
NAMES = {
    "three": "Three blobs",
    "xor": "XOR",
    "outlier": "An outlier",
    "blank": "Blank",
    "blank_xy": "Blank, for regression",
}


def data_panel(session: Session) -> None:
    scene = session.scene
    data, locked = scene.data, "lock" in scene.modes
    shape = data.recipe.name if data.recipe and data.recipe.name in THUMBNAILS else None
    chosen = bound("shapes", shape, lambda name: _choose(session, name or shape or "blank"))
    st.pills(
        "Shape",
        THUMBNAILS,
        default=shape,
        format_func=_shape_name,
        label_visibility="collapsed",
        disabled=locked,
        width="stretch",
        **chosen,
    )
    _dataset_list(session, locked)
    if data.recipe and data.recipe.size:
        _shape_controls(session, data.recipe.size, data.recipe.noise or 0, locked)
    else:
        _axis_controls(session, locked)
    upload_buttons(session, locked)
    if st.button("Table", key="third_table", width="stretch", disabled=locked):
        # pandas doubles the wait for a first picture, and only this dialog needs it.
        from .table_dialog import table_dialog

        table_dialog()


def _shape_name(name: str) -> str:
    return NAMES.get(name, name.capitalize())


def _choose(session: Session, name: str) -> None:
    recipe = session.scene.data.recipe
    if name in session.shelf:
        session.use(session.shelf[name].data)
    elif recipe and recipe.size and name in THUMBNAILS and name != "blank":
        session.change(
            {"data": name, "size": SIZE.write(recipe.size), "noise": NOISE.write(recipe.noise)}
        )
    else:
        session.change({"data": name})


def _dataset_list(session: Session, locked: bool) -> None:
    recipe = session.scene.data.recipe
    names = {
        lineage: f"Yours {place}: {draft.data.name}, {count(len(draft.data), 'row')}"
        for place, (lineage, draft) in enumerate(session.shelf.items(), 1)
    }
    names |= {name: table.title for name, table in catalogue.TABLES.items()}
    names |= {name: _shape_name(name) for name in SHAPES}
    table = catalogue.TABLES.get(recipe.name) if recipe else None
    value = recipe.name if recipe else session.lineage
    st.selectbox(
        "Dataset",
        format_func=names.__getitem__,
        help=f"Source: {table.source}.\n\nLicence: {table.licence}." if table else None,
        disabled=locked,
        **choice(
            f"dataset.{len(session.scene.data) * (not recipe)}",
            names,
            value,
            lambda name: _choose(session, name),
        ),
    )


def _shape_controls(session: Session, size: int, noise: float, locked: bool) -> None:
    sizes = bound("half_size", size, lambda size: session.change({"size": str(size)}))
    st.select_slider("Size", sorted({*SIZES, size}), size, disabled=locked, **sizes)
    noises = bound("half_noise", noise, lambda noise: session.change({"noise": f"{noise:.4g}"}))
    st.slider("Noise", 0.0, 1.0, float(noise), step=0.05, disabled=locked, **noises)


def _axis_controls(session: Session, locked: bool) -> None:
    scene, data = session.scene, session.scene.data
    selection = select(scene.page, data, scene.settings)
    places = {axis: f"@{place}" for place, axis in enumerate(axis_choices(data), 1)}
    options = {place: one.name for one, place in places.items() if one.column in selection.features}
    if not selection.axes or len(options) <= (1 if data.measured else len(selection.axes)):
        return
    drawn = dict(zip("xy", [*(places[axis] for axis in selection.axes), NONE], strict=False))
    offered = {"x": ("Across", list(options)), "y": ("Up", [*options, NONE])}

    def choose(axis: str, place: str) -> None:
        # An axis that takes the other's column gives it its own.
        patch = {name: drawn[axis] if old == place else old for name, old in drawn.items()}
        patch[axis] = place
        if place == NONE:
            patch |= scene.page.refitting("plane")
        session.change(patch if patch["x"] != NONE else {axis: place})

    for axis in "xy"[: selection.room]:
        label, choices = offered[axis]
        key = f"{'half_' * (selection.room - 1)}axis.{axis}.{data.fingerprint}{selection.features}"
        widget = choice(key, choices, drawn[axis], partial(choose, axis))
        names = options | {NONE: "None"}
        st.selectbox(label, format_func=names.__getitem__, disabled=locked, **widget)
