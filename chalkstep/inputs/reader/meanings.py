"""What each text in a column means. Uploaded, pasted, typed and DataFrame cells all come here."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..dataset import LARGEST_NUMBER, Column, excerpt, spell
from .columns import number_column, slips_of, unguarded
from .numerals import Decimal, Numerals

MOST_SLIP_PRONE = 1000
MOST_SLIPS_TOLD = 5


class Guess(NamedTuple):
    """Something that the reader assumed about a column, and the cell that shows it best."""

    cell: str
    told: str


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers. A gap's value is NaN. `faults` says, for each text that has no
    value, what is wrong."""

    values: dict[str, float]
    unit: str
    faults: dict[str, str]
    guesses: list[Guess] = field(default_factory=list)

    def column(self, name: str, cells: Sequence[str]) -> Column:
        return replace(number_column(name, cells, self.values), unit=self.unit)

    def first_fault(self, cells: Sequence[str]) -> tuple[int, str] | None:
        """Returns the first faulty cell's place, and its fault."""
        faulty = (pair for pair in enumerate(cells) if pair[1] in self.faults)
        return next(((place, self.faults[cell]) for place, cell in faulty), None)


@dataclass(frozen=True)
class Words:
    """A column read as words. A gap's word is empty."""

    values: dict[str, str]
    has_slips: bool
    guesses: list[Guess]

    def column(self, name: str, cells: Sequence[str]) -> Column:
        return Column.of_words(name, [self.values[cell] for cell in cells])


def as_numbers(name: str, texts: Iterable[str], read: Numerals, mark: Decimal | None) -> Numbers:
    """Reads a column as numbers. `read` holds the numerals among these distinct texts. With no
    decimal `mark`, each text is read in the only way that it can be, and one that could be two
    numbers is a fault. A point is then a decimal point, unless other texts have decimal commas."""
    values = read.under(mark) if mark else read.comma | read.point
    usable, faults, has_both_marks = {}, {}, read.has_both_marks
    for text in texts:
        value = values.get(text)
        if value is None:
            faults[text] = f"{excerpt(text)} in {excerpt(name)} is not a number."
        elif abs(value) > LARGEST_NUMBER:
            limit = f"the limit of {LARGEST_NUMBER:g}"
            faults[text] = f"{excerpt(text)} in {excerpt(name)} is past {limit}."
        elif not mark and ("," in text or has_both_marks) and read.comma.get(text, value) != value:
            readings = f"{spell(value)} or {spell(read.comma[text])}"
            faults[text] = f"{excerpt(text)} in {excerpt(name)} could be {readings}. Write one."
        else:
            usable[text] = value
    guesses = []
    if read.unit:
        cell = next((text for text in usable if read.unit in text), "")
        told = f"The unit {excerpt(read.unit)} is taken off the numbers in {excerpt(name)}."
        guesses.append(Guess(cell, told))
    if cell := read.first_fraction:
        told = f"In {excerpt(name)}, {excerpt(cell)} is read as a fraction, {values[cell]:g}."
        guesses.append(Guess(cell, told))
    return Numbers(usable, read.unit, faults, guesses)


def as_words(
    name: str, tally: Counter[str], merges_slips: bool, settled: Collection[str] = ()
) -> Words:
    """Reads a column as words. `settled` are the words that the column has already. They are never
    slips."""
    slips = {}
    if merges_slips and len(tally) + len(settled) <= MOST_SLIP_PRONE:
        # A slip is read as the commonest spelling, which must be the settled one.
        weighted = Counter(dict.fromkeys(settled, tally.total() + 1)) + tally
        slips = {slip: word for slip, word in slips_of(weighted).items() if slip not in settled}
    guesses = []
    if slips:
        told = [_reading_of(slip, word) for slip, word in slips.items()]
        if len(told) > MOST_SLIPS_TOLD:
            told[MOST_SLIPS_TOLD:] = ["and so on"]
        guesses.append(Guess(next(iter(slips)), f"In {excerpt(name)}, {', '.join(told)}."))
    return Words({text: unguarded(slips.get(text, text)) for text in tally}, bool(slips), guesses)


def _reading_of(slip: str, word: str) -> str:
    if slip.split() == word.split():
        return f"stray spaces in {excerpt(word)} are ignored"
    return f"{excerpt(slip)} is read as {excerpt(word)}"
