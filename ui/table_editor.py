"""The dataset as a table to type in."""

import streamlit as st

from inputs.dataset import BadInput
from inputs.frames import from_frame, to_frame

from .controls import plain
from .session import current


@st.dialog("The table", width="large")
def table_editor() -> None:
    session = current()
    data = session.scene.data
    edited = st.data_editor(
        to_frame(data), num_rows="dynamic", key=f"table.{data.fingerprint}", height=400
    )
    if st.button("Apply", type="primary"):
        try:
            session.retype(from_frame(edited, data))
        except BadInput as error:
            st.error(plain(str(error)))
        else:
            st.rerun()
