"""Bringing a file or pasted cells, by way of a preview of how they were understood."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from chalkstep.inputs import scene_file
from chalkstep.inputs.dataset import BadInput, Dataset, excerpt, left_out
from chalkstep.inputs.reader import Choices, Grid, Reading, interpret, read_grid
from chalkstep.inputs.reader.encodings import ENCODING_NAMES, code_page_of, encoding_name
from chalkstep.views.core.text import count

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

    def restart(self, sheet: str | None, header: bool | None, encoding: str | None) -> None:
        """Another sheet, header or encoding renames the columns, so choices about them lapse."""
        self.grid = self.grid if (sheet, encoding) == (self.sheet, self.choices.encoding) else None
        self.sheet, self.token = sheet, new_token()
        self.choose(header=header, encoding=encoding, kinds={}, target=None, features=None)

    def mend(self, **changes: Any) -> None:
        """A choice made by a button, which the widgets must follow."""
        self.token = new_token()
        self.choose(**changes)

    def read(self) -> Reading:
        self.grid = self.grid or read_grid(
            self.content,
            self.name,
            self.sheet,
            self.choices.encoding,
            code_page_of(st.context.locale),
        )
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

    # Course files end in anything, or nothing, so every name is let in.
    st.file_uploader(
        "Upload a table or a scene",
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
    st.caption("  \n".join(map(plain, [*_summary(reading), *reading.notes])))
    if reading.faults:
        _ways_on(arrival, data, *next(iter(reading.faults.items())))
    elif st.button("Use this table", type="primary"):
        current().bring(data)
        st.rerun()


def _ways_on(arrival: Arrival, data: Dataset, name: str, fault: str) -> None:
    st.error(plain(fault))
    kinds, others = arrival.choices.kinds, [one for one in data.features if one != name]
    ways: dict[str, dict[str, Any]] = {
        "Count such cells as missing": {"kinds": {**kinds, name: "number"}},
        "Read the column as words": {"kinds": {**kinds, name: "words"}},
    }
    if name != data.target:
        ways["Leave the column out"] = {"target": data.target, "features": others}
    with st.container(horizontal=True):
        for label, changes in ways.items():
            st.button(label, on_click=arrival.mend, kwargs=changes)


def _file_choices(arrival: Arrival, reading: Reading | None) -> None:
    grid, choices, token = arrival.grid or Grid([]), arrival.choices, arrival.token
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if choices.encoding or grid.encoding not in ("", "utf-8"):
            chosen = choices.encoding or grid.encoding
            encoding = choice(
                f"encoding.{token}",
                {chosen: ""} | ENCODING_NAMES,
                chosen,
                lambda encoding: arrival.restart(None, None, encoding),
            )
            st.selectbox("Encoding", format_func=encoding_name, **encoding)
        if not grid.rows:
            return
        if len(grid.sheets) > 1:
            sheet = choice(
                f"sheet.{token}",
                grid.sheets,
                grid.sheet,
                lambda sheet: arrival.restart(sheet, None, None),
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
        if possible := sorted({*choices.gaps, *(reading.possible_gaps if reading else ())}):
            gaps = bound(f"gaps.{token}", [*choices.gaps], lambda gaps: arrival.choose(gaps=gaps))
            st.multiselect(
                "Words that mean a gap", possible, choices.gaps, placeholder="None", **gaps
            )
        has_header = reading.has_header if reading else choices.header is not False
        header = bound(
            f"header.{token}",
            has_header,
            lambda header: arrival.restart(arrival.sheet, header, choices.encoding),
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


def _summary(reading: Reading) -> Iterator[str]:
    data = reading.data
    yield f"{count(len(data), 'row')} and {count(len(data.columns), 'column')}."
    if unused := [f"{excerpt(n)} ({why})" for n, why in left_out(data, data.features).items()]:
        yield f"Left out, unless you add them to the features: {', '.join(unused)}."
    gaps = {name: np.count_nonzero(np.isnan(data[name].values)) for name in data.features}
    if told := [f"{number:,} in {excerpt(name)}" for name, number in gaps.items() if number]:
        yield f"Gaps, which will be filled: {', '.join(told)}."
    if data.target and len(rows := np.flatnonzero(np.isnan(data[data.target].values))):
        lines = [*(str(reading.lines[row]) for row in rows[:LINES_LISTED]), "…"][: len(rows)]
        yield (
            f"{count(len(rows), 'row')} with no {excerpt(data.target)} will be left out "
            f"(line {', '.join(lines)})."
        )
