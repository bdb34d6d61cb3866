"""Edits that wait in the browser, laid over their table."""

from dataclasses import dataclass

import msgspec
import numpy as np

from chalkstep.cache import Cache
from chalkstep.inputs.dataset import MOST_ROWS, BadInput, Column, Dataset, excerpt
from chalkstep.inputs.typed_cells import split_range
from chalkstep.vocabulary.text import count

from ..contents import content_of, decoded, opened
from ..protocol.message import Content
from ..protocol.tables import Draft, Edit, Outline, PasteCells, Pasted
from ..sources import loaded
from ..strokes import Edited
from .cells import MOST_CELLS_AT_ONCE, outlined

PASTED: Cache[Edit] = Cache(
    40_000_000, lambda edit: len(edit.rows) * (150 + 60 * len(edit.columns))
)


@dataclass(frozen=True)
class Overlay:
    """A table with a draft's edits laid over it. `ids` are the rows as the user sees them. `typed`
    has the text of each edited cell, by its column's key and its row's id, and lists every column
    of the `base` in order."""

    base: Edited
    ids: list[int]
    typed: dict[str, dict[int, str]]


def overlay_of(draft: Draft) -> Overlay:
    edits = [_edit(one) for one in draft.edits]
    _check_count(sum(len(edit.rows) * len(edit.columns) for edit in edits))
    erased = {row for edit in edits for row in edit.erased}
    if isinstance(draft.basis, Outline):
        headings = outlined(draft.basis).columns
        typed = {one.key: _typed_in(one.key, edits, erased) for one in headings}
        columns = tuple(Column(one.name, np.empty(0)) for one in headings)
        base = Edited(Dataset("", columns, None, ()), np.empty(0, np.int64))
    else:
        base = loaded(draft.basis)
        typed = {name: _typed_in(name, edits, erased) for name in base.data.names}
    held = base.ids.tolist()
    added = sorted({row for edit in edits for row, _ in edit.rows}.difference(held))
    return Overlay(base, [row for row in held + added if row not in erased], typed)


def paste(request: PasteCells) -> Pasted:
    overlay, rows = overlay_of(request.draft), split_range(request.text) or [[]]
    keys = list(overlay.typed)[request.column :]
    width = max(1, *map(len, rows))
    if any("".join(row[len(keys) :]).strip() for row in rows):
        first = excerpt("".join(overlay.base.data.names[request.column :][:1]))
        raise BadInput(
            f"The range is {width} columns wide, but from {first} on there is room for "
            f"{count(len(keys), 'column')}. Nothing is pasted."
        )
    keys, end = keys[:width], request.row + len(rows)
    if end > MOST_ROWS:
        raise BadInput(f"A table can have at most {MOST_ROWS:,} rows. Nothing is pasted.")
    _check_count(len(rows) * len(keys) + sum(map(len, overlay.typed.values())))
    ids = overlay.ids + list(free_ids(request.draft, overlay, end - len(overlay.ids)))
    skipped = [(row, list[str]()) for row in ids[len(overlay.ids) : request.row]]
    written = [
        (row, cells[: len(keys)]) for row, cells in zip(ids[request.row :], rows, strict=False)
    ]
    edit = content_of(msgspec.json.encode(Edit(keys, skipped + written)).decode())
    return Pasted(edit, len(rows), len(keys))


def free_ids(draft: Draft, overlay: Overlay, number: int) -> range:
    first = max(draft.free_id, max(overlay.ids, default=0) + 1)
    return range(first, first + number)


def _edit(edit: Edit | Content) -> Edit:
    if isinstance(edit, Edit):
        return edit
    return opened(edit, PASTED, lambda text: decoded(text, msgspec.json.Decoder(Edit)))


def _typed_in(key: str, edits: list[Edit], erased: set[int]) -> dict[int, str]:
    places = ((edit, edit.columns.index(key)) for edit in edits if key in edit.columns)
    return {
        row: cells[place] if place < len(cells) else ""
        for edit, place in places
        for row, cells in edit.rows
        if row not in erased
    }


def _check_count(cells: int) -> None:
    if cells > MOST_CELLS_AT_ONCE:
        raise BadInput(
            f"At most {MOST_CELLS_AT_ONCE:,} cells can be edited at once. Do it in parts, "
            "or use Upload."
        )
