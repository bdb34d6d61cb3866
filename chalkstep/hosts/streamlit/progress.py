"""Shows the progress of long work. Each update also lets Streamlit cancel it for a newer run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from chalkstep.views.core.progress import listener

PATIENCE = 0.5
INTERVAL = 0.15


@contextmanager
def showing_progress() -> Iterator[None]:
    slot = st.empty()
    due = first_due = time.monotonic() + PATIENCE
    latest = 0.0, "Working"

    def update(share: float | None, doing: str) -> None:
        nonlocal due, latest
        if share is not None:
            latest = min(1.0, max(0.0, share)), doing or "Working"
        if time.monotonic() >= due:
            slot.progress(latest[0], f"{latest[1]}…")
            due = time.monotonic() + INTERVAL

    token = listener.set(update)
    try:
        yield
    finally:
        listener.reset(token)
    if due != first_due:
        slot.empty()
