"""The table reader's processor time and memory, from 10,000 to 100,000 rows."""

import io
import time
import tracemalloc

import numpy as np
import pandas as pd

from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.reader import read_table

from .table import heading, row


def file_of(rows: int, form: str) -> bytes:
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(0, 50, (rows, 6)).round(2), columns=list("abcdef"))
    frame["town"], frame["class"] = (
        random.choice(["Köln", "Bonn"], rows),
        random.choice(["yes", "no"], rows),
    )
    if form == "xlsx":
        frame.to_excel(content := io.BytesIO(), index=False)
        return content.getvalue()
    if form == "semicolons":
        return frame.to_csv(index=False, sep=";", decimal=",").encode("cp1252")
    return frame.to_csv(index=False).encode()


def measure(content: bytes, name: str) -> tuple[float, float]:
    start = time.process_time()
    read_table(content, name)
    seconds = time.process_time() - start
    tracemalloc.start()
    read_table(content, name)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return seconds, peak


def reading() -> None:
    heading(
        "Reading a table of 8 columns",
        "File",
        "10,000 rows",
        "100,000 rows",
        "Growth in time, memory",
        "Refusing 100,100 rows",
    )
    for form in ("commas", "semicolons", "xlsx"):
        name = "table.xlsx" if form == "xlsx" else "table.csv"
        read_table(file_of(10, form), name)
        small, large = (measure(file_of(rows, form), name) for rows in (10_000, 100_000))
        content, start, refusal = file_of(100_100, form), time.process_time(), "not refused"
        try:
            read_table(content, name)
        except BadInput:
            refusal = f"{time.process_time() - start:.2f} s"
        growth = f"{large[0] / small[0]:.1f}×, {large[1] / small[1]:.1f}×"
        row(
            form,
            *(f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in (small, large)),
            growth,
            refusal,
        )
