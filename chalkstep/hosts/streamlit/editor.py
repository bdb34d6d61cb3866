"""A grid of text cells to type in, whose edits outlast its widget."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st


@dataclass
class Editor:
    """`basis` names what the cells were made from, and `start` is what the widget was given."""

    name: str
    basis: str | None = None
    start: pd.DataFrame = field(default_factory=pd.DataFrame)
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    generation: int = 0

    @property
    def _key(self) -> str:
        return f"{self.name}.{self.generation}"

    def restart(self, cells: pd.DataFrame, basis: str | None) -> None:
        self.cells, self.basis, self.generation = cells, basis, self.generation + 1

    def show(self, numbers: Collection[str] = (), height: int = 353) -> None:
        """`numbers` names the columns to set flush right."""
        if self._key not in st.session_state:
            self.start = self.cells.set_axis(pd.RangeIndex(1, len(self.cells) + 1))
        # Columns go by place, because Streamlit reserves some names.
        columns = {
            str(place): st.column_config.TextColumn(
                name, alignment="right" if name in numbers else "left"
            )
            for place, name in enumerate(self.start.columns)
        }
        # A grid that reruns holds each edit back for a moment, and loses it to a quick click on
        # a button. One that does not sends every edit with whatever the user does next.
        st.data_editor(
            self.start.set_axis(list(columns), axis="columns"),
            column_config=columns,
            num_rows="dynamic",
            hide_index=False,
            height=height,
            placeholder="",
            key=self._key,
            on_change="ignore",
        )

    def collect(self) -> None:
        if (edits := st.session_state.get(self._key)) is None:
            return
        added = dict(enumerate(edits["added_rows"], len(self.start)))
        cells = self.start.reindex(range(1, len(self.start) + len(added) + 1), fill_value="")
        texts = cells.to_numpy(object, copy=True)
        for row, typed in (edits["edited_rows"] | added).items():
            for place, text in typed.items():
                texts[row, int(place)] = text or ""
        edited = pd.DataFrame(texts, cells.index, cells.columns, "str")
        self.cells = edited.drop(edited.index[edits["deleted_rows"]])


def editor_named(name: str) -> Editor:
    """With all that has been typed so far, whether or not this run gets as far as showing it."""
    editor: Editor = st.session_state.setdefault(f"editor.{name}", Editor(name))
    editor.collect()
    return editor
