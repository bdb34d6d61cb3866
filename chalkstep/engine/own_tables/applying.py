"""From the text of a draft to the strokes that it means, or to what is wrong with it."""

from collections import defaultdict
from dataclasses import dataclass

import msgspec
import numpy as np

from chalkstep.inputs.dataset import MOST_ROWS, BadInput, Dataset, excerpt
from chalkstep.inputs.typed_cells import Cell, new_spellings, read_cell
from chalkstep.inputs.writer import write_csv
from chalkstep.views.core.progress import report_progress
from chalkstep.views.core.text import count

from ..contents import content_of
from ..protocol.scenes import File
from ..protocol.state import Stroke, Table
from ..protocol.tables import CheckDraft, Draft, Remark, SaveDraft, Verdict
from ..sources import facts_of, loaded
from ..strokes import edited
from .drafts import Overlay, free_ids, overlay_of

MOST_REMARKS = 200


@dataclass(frozen=True)
class Understood:
    """`cells` are by column name and row id. The remarks are in the order of their rows."""

    cells: dict[str, dict[int, Cell]]
    faults: list[Remark]
    doubts: list[Remark]


def check(request: CheckDraft) -> Verdict:
    draft, overlay = request.draft, overlay_of(request.draft)
    read = _understood(overlay)
    verdict = Verdict(read.faults[:MOST_REMARKS], read.doubts[:MOST_REMARKS], _summary(read))
    if read.faults or not request.taking:
        return verdict
    strokes = _strokes(draft, overlay, read.cells)
    if isinstance(draft.basis, Table):
        change = content_of(msgspec.json.encode(strokes).decode()) if strokes else None
        return msgspec.structs.replace(verdict, change=change)
    if not len(data := _result(draft, overlay, strokes)):
        raise BadInput("Type some rows first.")
    return msgspec.structs.replace(verdict, table=facts_of(data, None, private=True))


def save(request: SaveDraft) -> File:
    overlay = overlay_of(request.draft)
    read = _understood(overlay)
    for fault in read.faults:
        raise BadInput(fault.text)
    data = _result(request.draft, overlay, _strokes(request.draft, overlay, read.cells))
    report_progress(0, "Writing the file")
    return File("chalkstep.csv", write_csv(data))


def _understood(overlay: Overlay) -> Understood:
    read = Understood({}, [], [])
    numbers = {row: number for number, row in enumerate(overlay.ids, 1)}
    columns = overlay.base.data.columns
    for done, (column, (key, typed)) in enumerate(zip(columns, overlay.typed.items(), strict=True)):
        report_progress(done / len(columns), "Reading the cells")
        cells = read.cells[column.name] = {}
        for row, text in typed.items():
            try:
                cells[row] = read_cell(column, text)
            except BadInput as error:
                where = f"Row {numbers[row]:,} of {excerpt(column.name)}"
                read.faults.append(Remark(row, key, f"{where}: {error}"))
        slips = new_spellings(column, cells.values()) if cells else {}
        for row, word in cells.items():
            if isinstance(word, str) and (usual := slips.pop(word, None)):
                doubt = f"{word} will be a value of its own, beside {usual}."
                read.doubts.append(
                    Remark(row, key, f"{doubt} Mend it, or press Apply to keep both.")
                )
    for remarks in (read.faults, read.doubts):
        remarks.sort(key=lambda remark: numbers[remark.row])
    return read


def _summary(read: Understood) -> str:
    remarks = read.faults or read.doubts
    said = f"{count(len(remarks), 'cell')} {'must be mended' if read.faults else 'may be slips'}."
    if len(remarks) > MOST_REMARKS:
        return f"{said} The first {MOST_REMARKS} are listed."
    return said if len(remarks) > 1 else ""


def _strokes(draft: Draft, overlay: Overlay, cells: dict[str, dict[int, Cell]]) -> list[Stroke]:
    """A row that is left wholly blank is no row. Added rows get ids afresh, as one of them may be
    what was typed in a row that has since been erased."""
    held, blank = set(overlay.base.ids.tolist()), _blank_rows(overlay, cells)
    kept = [row for row in overlay.ids if row not in blank]
    if len(kept) > MOST_ROWS:
        raise BadInput(f"A table can have at most {MOST_ROWS:,} rows.")
    added = [row for row in kept if row not in held]
    fresh = dict(zip(added, free_ids(draft, overlay, len(added)), strict=True))
    # Columns that were typed in the same rows, as a pasted range's are, share a stroke.
    alike: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for name, column in cells.items():
        if rows := tuple(sorted(column.keys() - blank)):
            alike[rows].append(name)
    strokes = [
        Stroke(names, [(fresh.get(row, row), [cells[n][row] for n in names]) for row in rows])
        for rows, names in alike.items()
    ]
    erased = sorted(held.difference(kept))
    return strokes + [Stroke([], [], erased)] * bool(erased)


def _blank_rows(overlay: Overlay, cells: dict[str, dict[int, Cell]]) -> set[int]:
    base = overlay.base
    blank = set(overlay.ids).difference(base.ids.tolist()).union(*cells.values())
    for column in cells.values():
        blank -= {row for row, cell in column.items() if cell is not None}
    places = np.flatnonzero(np.isin(base.ids, list(blank)))
    for name, column in cells.items():
        filled = base.ids[places[~np.isnan(base.data[name].values[places])]]
        blank -= set(filled.tolist()) - column.keys()
    return blank


def _result(draft: Draft, overlay: Overlay, strokes: list[Stroke]) -> Dataset:
    if isinstance(table := draft.basis, Table):
        return loaded(msgspec.structs.replace(table, changes=[*table.changes, *strokes])).data
    return edited(overlay.base.data, strokes).data
