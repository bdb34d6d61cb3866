"""Reads the texts of a draft, and says in which cells something is wrong or was guessed."""

from dataclasses import dataclass, field

from chalkstep.inputs.dataset import Dataset
from chalkstep.inputs.typed_cells import Cell, TypedColumn, bare, read_edits, read_new_table
from chalkstep.progress import report_progress

from ..protocol.tables import Draft, Outline, Remark
from .drafts import Overlay


@dataclass
class Understood:
    """What a draft means. A draft of a new table gives that table, if it has any rows. Any other
    gives `cells`, by column name and row id. The remarks are in the order of their rows."""

    new_table: Dataset | None = None
    cells: dict[str, dict[int, Cell]] = field(default_factory=dict)
    faults: list[Remark] = field(default_factory=list)
    doubts: list[Remark] = field(default_factory=list)
    has_slips: bool = False


def understand(draft: Draft, overlay: Overlay) -> Understood:
    data, read = overlay.base.data, Understood()
    keys = dict(zip(data.names, overlay.typed, strict=True))
    texts = {
        name: {row: bare(text) for row, text in overlay.typed[key].items()}
        for name, key in keys.items()
    }
    columns: dict[str, TypedColumn] = {}
    if not isinstance(draft.basis, Outline):
        for done, (name, typed) in enumerate(texts.items()):
            report_progress(done / len(texts), "Reading the cells")
            column = read_edits(
                data[name], [*typed.values()], name == data.target, draft.merge_case
            )
            columns[name] = column
            read.cells[name] = {row: column.values.get(text) for row, text in typed.items()}
    elif rows := [row for row in overlay.ids if any(typed.get(row) for typed in texts.values())]:
        whole = {name: [typed.get(row, "") for row in rows] for name, typed in texts.items()}
        read.new_table, columns = read_new_table(whole, draft.merge_case)
    numbers = {row: number for number, row in enumerate(overlay.ids, 1)}
    for name, column in columns.items():
        read.has_slips |= column.has_slips
        for row, text in texts[name].items():
            if fault := column.faults.get(text):
                read.faults.append(Remark(row, keys[name], f"Row {numbers[row]:,}: {fault}"))
        for cell, told in column.guesses:
            row = next((row for row, text in texts[name].items() if text == cell), overlay.ids[0])
            read.doubts.append(Remark(row, keys[name], told))
    for remarks in (read.faults, read.doubts):
        remarks.sort(key=lambda remark: numbers[remark.row])
    return read
