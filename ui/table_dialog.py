"""The dataset as a table: its cells, its columns' roles, its encoding, and a new one to type."""

import pandas as pd
import streamlit as st

from inputs.dataset import MOST_COLUMNS, BadInput, Dataset
from inputs.encoding import one_hot
from inputs.frames import from_frame, to_frame
from inputs.link import split_names
from inputs.reader import Choices, Grid, interpret
from inputs.reader.grid import Row
from inputs.writer import write_csv

from .controls import bound, plain
from .session import Session, current

ROWS_ENCODED = 20
MOST_CLASSES_LISTED = 100


@st.dialog("The table", width="large", on_dismiss="rerun")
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
    edited = st.data_editor(
        to_frame(data), num_rows="dynamic", key=f"cells.{data.fingerprint}", height=360
    )
    with st.container(horizontal=True):
        apply = st.button("Apply", type="primary")
        st.download_button(
            "Download CSV", lambda: write_csv(data), "chalkstep.csv", "text/csv", on_click="ignore"
        )
    if apply:
        try:
            session.retype(from_frame(edited, data))
        except BadInput as error:
            st.error(plain(str(error)))
        else:
            st.rerun()


def _roles(session: Session) -> None:
    data = session.scene.data

    def choose(parameter: str, names: tuple[str, ...], chosen: list[str]) -> None:
        session.change(
            {parameter: ",".join(f"@{names.index(name) + 1}" for name in chosen) or "none"}
        )

    key = f"{data.fingerprint}.{data.target}"
    target = bound(
        f"target.{data.fingerprint}", data.target, lambda name: choose("target", data.names, [name])
    )
    st.selectbox("Target", data.names, **target)
    features = bound(
        f"features.{key}", list(data.features), lambda names: choose("features", data.names, names)
    )
    st.multiselect("Features", [name for name in data.names if name != data.target], **features)
    column = data[data.target] if data.target else None
    if column and column.holds_classes and 2 < len(column.distinct) <= MOST_CLASSES_LISTED:
        labels = tuple(map(column.text, column.distinct))
        chosen = [label for label in data.classes if label in labels]
        classes = bound(f"classes.{key}", chosen, lambda names: choose("classes", labels, names))
        st.multiselect("Classes in use", labels, placeholder="All", **classes)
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
    typed = st.text_input("Column names, with the target last", "first, second, class")
    try:
        names = list(dict.fromkeys(filter(None, map(str.strip, split_names(typed)))))[:MOST_COLUMNS]
        blank = pd.DataFrame("", index=range(8), columns=names or ["column"], dtype="str")
        cells = st.data_editor(
            blank, num_rows="dynamic", hide_index=True, key=f"new.{typed}"
        ).fillna("")
        if st.button("Use this table", type="primary"):
            rows = [
                Row(line, [cell.strip() for cell in row])
                for line, row in enumerate(cells.to_numpy().tolist(), 1)
            ]
            grid = Grid([Row(0, list(cells.columns)), *(row for row in rows if any(row.cells))])
            session.bring(interpret(grid, "Typed table", Choices(header=True)).checked())
            st.rerun()
    except BadInput as error:
        st.error(plain(str(error)))
