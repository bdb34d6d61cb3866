"""Bringing a file or pasted cells, by way of a preview of how they were understood."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from inputs import scene_file
from inputs.dataset import BadInput, Dataset
from inputs.reader import SUFFIXES, Choices, Grid, Reading, interpret, read_grid
from views.core.text import count

from .controls import bound, choice, plain
from .lessons import scene_at
from .session import Session, current, new_token

ROWS_PREVIEWED = 100
LINES_LISTED = 8


@dataclass
class Arrival:
    """A file under preview. The current data is untouched until the user takes it."""

    name: str
    content: bytes
    sheet: str | None = None
    choices: Choices = field(default_factory=Choices)
    token: str = field(default_factory=new_token)
    grid: Grid | None = None
    reading: Reading | None = None

    def choose(self, **changes: Any) -> None:
        self.choices, self.reading = replace(self.choices, **changes), None

    def restart(self, sheet: str | None, header: bool | None) -> None:
        """Another sheet or header renames the columns, so choices about them lapse."""
        self.grid = self.grid if sheet == self.sheet else None
        self.sheet, self.token = sheet, new_token()
        self.choose(header=header, kinds={}, target=None, features=None)

    def read(self) -> Reading:
        self.grid = self.grid or read_grid(self.content, self.name, self.sheet)
        self.reading = self.reading or interpret(self.grid, PurePath(self.name).stem, self.choices)
        return self.reading


def upload_buttons(session: Session, locked: bool) -> None:
    # A new key empties the widget, so the server drops the file and the same one can come again.
    key = f"third_upload_{st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        if key == f"third_upload_{st.session_state['uploads']}" and (
            file := st.session_state.get(key)
        ):
            st.session_state["uploads"] += 1
            st.session_state["arrived"] = Arrival(file.name, file.getvalue())

    types = [*SUFFIXES, scene_file.SUFFIX, "xls", "ods"]
    st.file_uploader(
        "Upload a table or a scene",
        types,
        key=key,
        on_change=take,
        disabled=locked,
        label_visibility="collapsed",
    )
    if st.button("Paste", key="third_paste", width="stretch", disabled=locked):
        st.session_state.pop("pasted", None)
        _paste_dialog()
    elif arrival := st.session_state.pop("arrived", None):
        if arrival.name.lower().endswith(scene_file.SUFFIX):
            _open_scene(session, arrival.content)
        else:
            _preview_dialog(arrival)


def _open_scene(session: Session, content: bytes) -> None:
    try:
        page = session.expect(scene_at("?".join(scene_file.read_scene_file(content))))
    except BadInput as error:
        _refusal_dialog(str(error))
    else:
        st.switch_page(page)


@st.dialog("This file cannot be opened")
def _refusal_dialog(reason: str) -> None:
    st.error(plain(reason))


@st.dialog("Paste cells", width="large")
def _paste_dialog() -> None:
    text = st.text_area("Cells from a spreadsheet, or lines with commas", height=130)
    # Pressing it takes the focus from the text, which is what sends the text.
    st.button("Read the cells")
    if text.strip():
        content = text.encode("utf-8-sig")
        if "pasted" not in st.session_state or st.session_state["pasted"].content != content:
            st.session_state["pasted"] = Arrival("Pasted table.txt", content)
        _preview(st.session_state["pasted"])


@st.dialog("How the file was understood", width="large")
def _preview_dialog(arrival: Arrival) -> None:
    _preview(arrival)


def _preview(arrival: Arrival) -> None:
    try:
        reading = arrival.read()
    except BadInput as error:
        if arrival.grid:
            _file_choices(arrival, None)
        st.error(f"{plain(str(error))}\n\nYour current data is unchanged.")
        return
    data = reading.data
    _file_choices(arrival, reading)
    _column_choices(arrival, data)
    top = data.taking(np.arange(min(len(data), ROWS_PREVIEWED)))
    st.dataframe(
        {column.name: column.texts() for column in top.columns}, hide_index=True, height=178
    )
    st.caption("  \n".join(map(plain, [_summary(reading), *reading.notes])))
    try:
        reading.checked()
    except BadInput as error:
        st.error(plain(str(error)))
        return
    if st.button("Use this table", type="primary"):
        current().bring(data)
        st.rerun()


def _file_choices(arrival: Arrival, reading: Reading | None) -> None:
    grid, choices, token = arrival.grid, arrival.choices, arrival.token
    assert grid
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(grid.sheets) > 1:
            sheet = choice(
                f"sheet.{token}",
                grid.sheets,
                grid.sheet,
                lambda sheet: arrival.restart(sheet, None),
            )
            st.selectbox("Sheet", **sheet)
        marks = {
            "guess": "As it appears",
            "point": "Point, as in 1,234.5",
            "comma": "Comma, as in 1.234,5",
        }
        decimal = choice(
            f"decimal.{token}",
            marks,
            choices.decimal or "guess",
            lambda mark: arrival.choose(decimal=None if mark == "guess" else mark),
        )
        st.selectbox("Decimal mark", format_func=marks.__getitem__, **decimal)
        has_header = reading.has_header if reading else choices.header is not False
        header = bound(
            f"header.{token}", has_header, lambda header: arrival.restart(arrival.sheet, header)
        )
        st.toggle("The first row is a header", has_header, disabled=bool(grid.declared), **header)
        if (reading and reading.merged) or not choices.merge_case:
            merging = bound(
                f"case.{token}", choices.merge_case, lambda merge: arrival.choose(merge_case=merge)
            )
            st.toggle("Merge slips of spelling", choices.merge_case, **merging)


def _column_choices(arrival: Arrival, data: Dataset) -> None:
    token = arrival.token

    def retarget(target: str) -> None:
        arrival.choose(target=target, features=data.with_target(target).features)

    def retype(words: list[str]) -> None:
        changed = {*words} ^ {column.name for column in data.columns if column.words is not None}
        arrival.choose(
            kinds={
                **arrival.choices.kinds,
                **{n: "words" if n in words else "number" for n in changed},
            }
        )

    target, features, words = st.columns([2, 4, 3])
    target.selectbox("Target", **choice(f"target.{token}", data.names, data.target, retarget))
    chosen = bound(
        f"features.{token}.{data.target}",
        list(data.features),
        lambda names: arrival.choose(target=data.target, features=names),
    )
    others = [name for name in data.names if name != data.target]
    features.multiselect("Features", others, data.features, **chosen)
    worded = [column.name for column in data.columns if column.words is not None]
    words.multiselect(
        "Columns of words (the rest are numbers)",
        data.names,
        worded,
        placeholder="None",
        **bound(f"words.{token}", worded, retype),
    )


def _summary(reading: Reading) -> str:
    data = reading.data
    summary = f"{count(len(data), 'row')} and {count(len(data.columns), 'column')}."
    for name in filter(None, (*data.features, data.target)):
        if len(gaps := np.flatnonzero(np.isnan(data[name].values))):
            lines = ", ".join(str(reading.lines[row]) for row in gaps[:LINES_LISTED]) + ", …" * (
                len(gaps) > LINES_LISTED
            )
            summary += (
                f" Where “{name}” is used, {count(len(gaps), 'row')} will be left out for having "
                f"no value (line {lines})."
            )
    return summary
