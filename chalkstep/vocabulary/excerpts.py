"""On paper there is no button to open a table that the screen shows only in part."""

from collections.abc import Iterable
from dataclasses import replace

from .blocks import AllTerms, Block, Note, Table

MOST_ROWS = 40


def without_excerpts(blocks: Iterable[Block]) -> list[Block]:
    """Returns the blocks with each excerpt made whole or, if that is too long, counted.

    An excerpt is a table that is followed by a button for a table with the same headings.
    """
    written: list[Block] = []
    for block in blocks:
        before = written[-1] if written else None
        if isinstance(block, AllTerms) and isinstance(before, Table):
            written[-1:] = _completed(before, block)
        else:
            written.append(block)
    return written


def _completed(table: Table, button: AllTerms) -> list[Block]:
    whole = button.blocks()[-1]
    if not (isinstance(whole, Table) and list(whole.head) == list(table.head)):
        return [table, button]
    if len(whole.rows) > MOST_ROWS:
        return [
            table,
            Note(f"Shown: {len(table.rows):,} of {button.label.replace('All', 'the', 1)}."),
        ]
    lit_rows = [table.rows[place] for place in table.lit]
    lit = [place for place, row in enumerate(whole.rows) if row in lit_rows]
    return [replace(whole, lit=whole.lit or lit)]
