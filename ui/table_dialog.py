"""The dataset as a table: its cells, its columns' roles, its encoding, and a new one to type."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from inputs.dataset import MOST_COLUMNS, BadInput, Dataset
from inputs.encoding import one_hot
from inputs.frames import from_frame, new_spellings, to_frame
from inputs.link import split_names
from inputs.reader import Choices, Grid, interpret
from inputs.reader.grid import Row
from inputs.writer import write_csv

from .controls import bound, choice, plain
from .session import Session, current

BLANK_ROWS = 8
ROWS_ENCODED = 20
MOST_CLASSES_LISTED = 100


@dataclass
class Editor:
    """A grid whose `cells` outlast its widget, which goes whenever the dialog closes."""

    name: str
    basis: str | None = None
    start: pd.DataFrame = field(default_factory=pd.DataFrame)
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    generation: int = 0
    waiting: bool = False

    def restart(self, cells: pd.DataFrame, basis: str | None) -> None:
        self.cells, self.basis, self.generation = cells, basis, self.generation + 1

    def edit(self, **options: Any) -> pd.DataFrame:
        key = f"{self.name}.{self.generation}"
        if key not in st.session_state:
            self.start = self.cells.set_axis(pd.RangeIndex(1, len(self.cells) + 1))
        self.cells = st.data_editor(self.start, num_rows="dynamic", key=key, **options)
        return self.cells


def _editor(name: str) -> Editor:
    editor: Editor = st.session_state.setdefault(f"editor.{name}", Editor(name))
    return editor


def _mention_edits() -> None:
    if _editor("cells").waiting:
        current().message = "Your edits are not applied. They are waiting under Table."


@st.dialog("The table", width="large", on_dismiss=_mention_edits)
def table_dialog() -> None:
    session = current()
    cells, columns, encoding, new = st.tabs(
        ["Cells", "Target and features", "One-hot encoding", "New table"]
    )
    with cells:
        _cells(session)
    with columns:
        _roles(session)
    with encoding:
        _encoding(session.scene.data)
    with new:
        _new_table(session)


def _cells(session: Session) -> None:
    data = session.scene.data
    st.caption("Type exact values, add rows at the bottom, or select rows and delete them.")
    cells = to_frame(data)
    cells.index += 1
    editor = _editor("cells")
    if editor.basis != data.fingerprint:
        editor.restart(cells, data.fingerprint)
    edited = editor.edit(height=360, hide_index=False)
    editor.waiting = not edited.equals(cells)
    try:
        typed = from_frame(edited, data)
    except BadInput as error:
        st.error(plain(str(error)))
        return
    for word, usual in new_spellings(typed, data).items():
        st.warning(f"{plain(word)} will be a value of its own, beside {plain(usual)}.")
    with st.container(horizontal=True):
        if st.button("Apply", type="primary"):
            session.retype(typed)
            editor.waiting = False
            st.rerun()
        st.download_button(
            "Download CSV", lambda: write_csv(typed), "chalkstep.csv", "text/csv", on_click="ignore"
        )
        if editor.waiting:
            st.button("Discard edits", on_click=editor.restart, args=(cells, data.fingerprint))


def _roles(session: Session) -> None:
    data = session.scene.data

    def choose(parameter: str, names: tuple[str, ...], chosen: list[str]) -> None:
        session.change(
            {parameter: ",".join(f"@{names.index(name) + 1}" for name in chosen) or "none"}
        )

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
    if st.button("Done", type="primary"):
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


def _new_table(session: Session) -> None:
    typed = st.text_input(
        "Column names, with the target last",
        "first, second, class",
        key="names",
        persist_state="session",
    )
    try:
        names = list(dict.fromkeys(filter(None, map(str.strip, split_names(typed)))))[:MOST_COLUMNS]
        editor = _editor("new")
        if editor.basis != typed:
            editor.restart(_renamed(editor.cells, names or ["column"]), typed)
        cells = editor.edit(hide_index=True).fillna("")
        if st.button("Use this table", type="primary"):
            rows = [
                Row(line, [cell.strip() for cell in row])
                for line, row in enumerate(cells.to_numpy().tolist(), 1)
            ]
            grid = Grid([Row(0, list(cells.columns)), *(row for row in rows if any(row.cells))])
            session.bring(interpret(grid, "Typed table", Choices(header=True)).checked())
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
