"""The dataset as a table: its cells, its columns' roles, its encoding, and a new one to type."""

import pandas as pd
import streamlit as st

from chalkstep.inputs.dataset import MOST_COLUMNS, BadInput, Dataset
from chalkstep.inputs.encoding import one_hot
from chalkstep.inputs.frames import from_frame, is_unedited, new_spellings, to_frame, typed_table
from chalkstep.inputs.link import by_position, split_names
from chalkstep.inputs.writer import write_csv
from chalkstep.views.core.text import count

from .controls import bound, choice, plain
from .editor import Editor, editor_named
from .session import Session, current

BLANK_ROWS = 8
ROWS_ENCODED = 20
MOST_CLASSES_LISTED = 100


def _editors() -> tuple[Editor, Editor]:
    return editor_named("cells"), editor_named("new")


def _leave() -> None:
    """The grids go with the dialog, so this is the last chance to hear from them."""
    session, (editor, _) = current(), _editors()
    data = session.scene.data
    if editor.basis == data.fingerprint and not is_unedited(editor.cells, data):
        session.message = "Your edits are not applied. They are waiting under Table."


@st.dialog("The table", width="large", on_dismiss=_leave)
def table_dialog() -> None:
    session, (editor, blank) = current(), _editors()
    cells, columns, encoding, new = st.tabs(
        ["Cells", "Target and features", "One-hot encoding", "New table"]
    )
    with cells:
        _cells(session, editor)
    with columns:
        _roles(session)
    with encoding:
        _encoding(session.scene.data)
    with new:
        _new_table(session, blank)


def _cells(session: Session, editor: Editor) -> None:
    data = session.scene.data

    def discard() -> None:
        editor.restart(to_frame(data), data.fingerprint)

    if editor.basis != data.fingerprint:
        discard()
    st.caption("Type exact values, add rows at the bottom, or select rows and delete them.")
    editor.show([column.name for column in data.columns if column.words is None])
    remarks = st.container()
    with st.container(horizontal=True):
        applying = st.button("Apply", type="primary")
        # A download alone sends no edits to the server, but opening this does.
        saving = st.popover("Download", key="download", on_change="rerun")
        st.button("Discard edits", on_click=discard)
    try:
        typed = from_frame(editor.cells, data)
    except BadInput as error:
        remarks.error(plain(str(error)))
        saving.error(plain(str(error)))
        return
    if saving.open:
        saving.download_button(
            f"{count(len(typed), 'row')} as CSV",
            lambda: write_csv(typed),
            "chalkstep.csv",
            "text/csv",
            on_click="ignore",
            type="primary",
        )
        saving.caption("Where Upload would guess otherwise, the header marks each column's role.")
    slips = new_spellings(typed, data)
    for word, usual in slips.items():
        remarks.warning(
            f"{plain(word)} will be a value of its own, beside {plain(usual)}. "
            "Mend it, or press Apply to keep both."
        )
    heard, st.session_state["slips"] = st.session_state.get("slips", {}), slips
    if applying and slips.keys() <= heard.keys():
        session.retype(typed)
        editor.restart(pd.DataFrame(), None)
        st.rerun()


def _roles(session: Session) -> None:
    data = session.scene.data

    def choose(parameter: str, names: tuple[str, ...], chosen: list[str]) -> None:
        session.change({parameter: by_position(names, chosen) or "none"})

    key = f"{data.fingerprint}.{data.target}"
    target = choice(
        f"target.{data.fingerprint}",
        data.names,
        data.target,
        lambda name: choose("target", data.names, [name]),
    )
    st.selectbox("Target", **target)
    features = bound(
        f"features.{key}", list(data.features), lambda names: choose("features", data.names, names)
    )
    others = [name for name in data.names if name != data.target]
    st.multiselect("Features", others, data.features, **features)
    column = data[data.target] if data.target else None
    if column and column.holds_classes and 2 < len(column.distinct) <= MOST_CLASSES_LISTED:
        labels = tuple(map(column.text, column.distinct))
        chosen = [label for label in data.classes if label in labels]
        classes = bound(f"classes.{key}", chosen, lambda names: choose("classes", labels, names))
        st.multiselect("Classes in use", labels, chosen, placeholder="All", **classes)
    if st.button("Done", type="primary", on_click=_leave):
        st.rerun()


def _encoding(data: Dataset) -> None:
    inputs = one_hot(data, data.features)
    if not any(one.word for one in inputs):
        st.caption("Every feature is a number, so nothing needs encoding.")
        return
    top, shown = (
        data.taking(pd.RangeIndex(min(len(data), ROWS_ENCODED)).to_numpy()),
        inputs[:MOST_COLUMNS],
    )
    st.caption(
        "Algorithms that need numbers get a column of 0s and 1s for each word; a two-valued column "
        f"needs only one. Shown: {len(top)} of {len(data):,} rows, "
        f"{len(shown)} of {len(inputs):,} columns."
    )
    before, after = st.columns([2, 3])
    before.markdown("**Before**")
    before.dataframe(to_frame(top)[list(data.features)], hide_index=True, height=340)
    after.markdown("**After**")
    after.dataframe(
        {one.name: one.read(top[one.column]) for one in shown}, hide_index=True, height=340
    )


def _new_table(session: Session, editor: Editor) -> None:
    typed = st.text_input(
        "Column names, with the target last",
        "first, second, class",
        key="names",
        persist_state="session",
    )
    try:
        names = list(dict.fromkeys(filter(None, map(str.strip, split_names(typed)))))[:MOST_COLUMNS]
        if editor.basis != typed:
            editor.restart(_renamed(editor.cells, names or ["column"]), typed)
        editor.show()
        if st.button("Use this table", type="primary"):
            session.bring(typed_table(editor.cells.set_axis(range(1, len(editor.cells) + 1))))
            editor.restart(pd.DataFrame(), None)
            st.rerun()
    except BadInput as error:
        st.error(plain(str(error)))


def _renamed(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Columns that keep their names keep their cells, and the others pass theirs on in order."""
    spare = (name for name in cells.columns if name not in names)
    sources = {name: name if name in cells.columns else next(spare, None) for name in names}
    return pd.DataFrame(
        {name: "" if old is None else cells[old] for name, old in sources.items()},
        index=cells.index if len(cells) else range(BLANK_ROWS),
        dtype="str",
    )
