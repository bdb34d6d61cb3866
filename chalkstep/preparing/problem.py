"""A dataset made ready for an algorithm: rows chosen, words encoded, test rows held out."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.splits import hold_out
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.blocks import by_blocks
from chalkstep.algorithms.numerics.rounding import mean_of, spreads_of, zero_if_tiny
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.preparation.gaps import filled, medians
from chalkstep.inputs.dataset import Column, Dataset, excerpt, label_order
from chalkstep.inputs.encoding import Input, encode, gap_word, with_gap_words
from chalkstep.inputs.images import suggested_size
from chalkstep.inputs.labels import positive_of
from chalkstep.settings.shared import Picture
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.prose import Prose, point
from chalkstep.vocabulary.text import GLYPHS, count, in_full, listed, some_of

from .gaps import DROP, FILL, Fill, has_enough, summary, with_gaps
from .images import Images
from .words import WordCount, word_counts

MOST_NUMBERS = 20_000_000
MOST_LOST_NAMED = 20


@dataclass(frozen=True)
class Plan:
    """How to read a dataset. `axes` says which inputs a plane of columns draws, whether or not that
    is the `picture` on the stage. `staged` is false on the command line. A standard deviation
    divides by n − `lost_degrees`. `stretch` multiplies the first input, after any standardising.
    Without standardising, every input is divided by the `divisor`. Unless it `fills_gaps`, a row
    with any is left out. If it `knows_zero_and_one`, those are both classes, even where the target
    has only one."""

    inputs: tuple[Input, ...]
    target: str | None
    classification: bool
    axes: tuple[int, ...] = ()
    picture: Picture = "columns"
    staged: bool = True
    positive: str | None = None
    standardise: bool = False
    lost_degrees: int = 0
    # Each input is moved and scaled to run from 0 to 1.
    to_unit_range: bool = False
    stretch: float = 1.0
    divisor: float = 1.0
    test_share: float = 0.0
    validation_share: float = 0.0
    # This row of the table is a test row, whatever the share.
    held_row: int | None = None
    seed: int = 0
    most_rows: int | None = None
    fills_gaps: bool = True
    knows_zero_and_one: bool = False
    remarks: tuple[Block, ...] = field(default=(), compare=False)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one.column for one in self.inputs))

    @property
    def rescales(self) -> bool:
        return self.standardise or self.to_unit_range or self.stretch != 1 or self.divisor != 1

    @property
    def counts_words(self) -> bool:
        """Whether the inputs are the words of a column of messages."""
        return isinstance(self.inputs[0], WordCount)


@dataclass(frozen=True, eq=False)
class Problem:
    """A dataset made ready for an algorithm. `points` are all the rows in use, in the data's units;
    `X` and `y` are the training rows among them, in the model's units. Classes are numbered in
    sorted order. `is_filled` marks the numbers among `points` that stand in for gaps. `data` is the
    user's `table`, but with a word in each gap among words."""

    plan: Plan
    table: Dataset
    data: Dataset
    rows: Array
    points: Array
    is_filled: Array
    answers: Array
    classes: tuple[str, ...]
    colours: tuple[int, ...]
    is_test: Array
    is_validation: Array
    row_notes: tuple[str, ...]
    sampled: bool

    @property
    def key(self) -> tuple[str, Plan]:
        """A key that is the same for equal problems, so that work on one can be cached."""
        return self.table.key, self.plan

    @property
    def notes(self) -> tuple[str, ...]:
        """What any export must say of the rows and the columns."""
        said = (one for one in self.plan.remarks if isinstance(one, Note) and not one.screen_only)
        return (*(note.text for note in said), *self.row_notes, *summary(self.fills))

    def remarks(self, most_named: int | None = None) -> list[Block]:
        """Returns the notes on rows and columns, with each other choice one click away."""
        notes = map(Note, [*self.row_notes, *summary(self.fills, most_named)])
        offers = [DROP] if self.fills else []
        if not self.plan.fills_gaps:
            fillable = has_enough(self.table, self.columns, self.plan.target)
            offers = [FILL] if with_gaps(self.table, self.columns, fillable) else []
        return [*self.plan.remarks, *notes, *offers]

    @cached_property
    def medians(self) -> Array:
        """What fills a gap in each input of numbers."""
        return medians(self.training_points, self.is_filled[self.train])

    def stand_in(self, name: str) -> float | str:
        """Returns what fills a gap in this column."""
        if self.table[name].words is not None:
            return gap_word(self.table[name])
        return float(self.medians[self.plan.inputs.index(Input(name))])

    @cached_property
    def fills(self) -> list[Fill]:
        """The gaps among `points`, by column."""
        return self.fills_in(self.table, self.rows)

    def cells(self, name: str, rows: Array) -> list[str]:
        """Returns a column as text, for some of the `rows`, with what fills each gap."""
        filled = next((f"{one.text} (filled)" for one in self.fills if one.column == name), "")
        return [text or filled for text in self.data[name].taking(rows).texts()]

    def fills_in(self, table: Dataset, rows: Array) -> list[Fill]:
        fills = []
        for name in with_gaps(table, self.columns, rows):
            places, value = np.flatnonzero(np.isnan(table[name].values[rows])), self.stand_in(name)
            if isinstance(value, str):
                fills.append(Fill(name, places, value, is_word=True, is_median=False))
            else:
                is_median = not np.isnan(self.table[name].values[self.rows[self.train]]).all()
                fills.append(Fill(name, places, in_full(value), False, is_median))
        return fills

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.plan.inputs)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return self.plan.columns

    @cached_property
    def images(self) -> Images | None:
        """How to show a row as an image, if the inputs are its pixels."""
        size = self.data.image
        if size and len(self.points) and self.names == self.data.features:
            return Images(size, self.points)
        return None

    @cached_property
    def shares_a_unit(self) -> bool:
        """Whether the inputs are pixels or words' counts. Standardising those would only magnify
        the rare ones."""
        return bool(self.data.image or suggested_size(self.data)) or self.plan.counts_words

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """Each input's mean and standard deviation, in the data's units."""
        return mean_of(self.points), spreads_of(self.points)

    @cached_property
    def every_x(self) -> Array:
        """All the points, in the model's units."""
        return self.X if len(self.train) == len(self.points) else self.to_model(self.points)

    @property
    def side_colours(self) -> tuple[int, int]:
        """The colours of the negative and the positive class, where there are two."""
        return self.colours[1 - self.plus], self.colours[self.plus]

    @cached_property
    def plus(self) -> int:
        """The positive class."""
        if self.plan.positive is None:
            return positive_of(self.classes) if self.classes else 0
        return 0 if self.plan.positive == "first" else len(self.classes) - 1

    @cached_property
    def words(self) -> tuple[tuple[str, ...] | None, ...]:
        """For each input that holds codes rather than numbers, the words that they stand for."""
        return tuple(None if one.word else self.data[one.column].words for one in self.plan.inputs)

    @cached_property
    def train(self) -> Array:
        """Where each training row stands among `points`."""
        return np.flatnonzero(~self.is_test & ~self.is_validation)

    @cached_property
    def shift(self) -> Array:
        if self.plan.standardise and len(self.train):
            return mean_of(self.training_points)
        if self.plan.to_unit_range and len(self.train):
            return np.asarray(self.training_points.min(axis=0))
        return np.zeros(len(self.names))

    @cached_property
    def scale(self) -> Array:
        scale = np.full(len(self.names), self.plan.divisor)
        if self.plan.standardise and len(self.train):
            scale = spreads_of(self.training_points, self.plan.lost_degrees)
        if self.plan.to_unit_range and len(self.train):
            ranges = np.ptp(self.training_points, axis=0)
            scale = np.where(ranges, ranges, 1.0)
        scale[:1] /= self.plan.stretch
        return scale

    @cached_property
    def X(self) -> Array:
        return self.to_model(self.training_points)

    @property
    def training_points(self) -> Array:
        return (
            self.points.view() if len(self.train) == len(self.points) else self.points[self.train]
        )

    @cached_property
    def y(self) -> Array:
        return np.asarray(self.answers[self.train])

    @cached_property
    def examples(self) -> Examples:
        """The training rows, as a learner takes them."""
        is_word = tuple(words is not None for words in self.words)
        rows = np.arange(len(self.y))
        return Examples(self.X, self.y, rows, len(self.classes), is_word, self.plus)

    @cached_property
    def X_test(self) -> Array:
        return self.to_model(self.points[self.is_test])

    @cached_property
    def y_test(self) -> Array:
        return np.asarray(self.answers[self.is_test])

    def to_model(self, points: Array) -> Array:
        if not (self.plan.standardise or self.plan.to_unit_range):
            return np.asarray(points / self.scale) if self.plan.rescales else points
        noise = np.minimum(abs(self.shift), 1e3 * self.scale)

        def standardised(rows: slice) -> Array:
            return np.asarray(zero_if_tiny(points[rows] - self.shift, noise) / self.scale)

        if points.ndim == 1:
            return standardised(slice(None))
        return by_blocks(standardised, *points.shape)

    def to_data(self, X: Array) -> Array:
        return np.asarray(X * self.scale + self.shift)

    def number(self, i: int) -> int:
        """Returns training row i's number in the user's table, from 1."""
        return int(self.rows[self.train[i]]) + 1

    def point(self, i: int, noun: str = "point") -> Prose:
        """Returns "point 3" for training row i, which lights it. With no noun it is just "3"."""
        return point(self.number(i), noun)

    @property
    def first_and_last(self) -> tuple[int, int]:
        """The first and last training rows' numbers."""
        return self.number(0), self.number(-1)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Class labels led by their shapes, which the player draws in the class's colour."""
        shapes = [f"{glyph}\N{NO-BREAK SPACE}" for glyph in GLYPHS] + [""] * len(self.classes)
        return tuple(shapes[c] + name for c, name in zip(self.colours, self.classes, strict=True))

    def read(self, other: Dataset, any_case: bool = True) -> Array:
        """Returns another table's rows, in the data's units and with their gaps filled. A word not
        seen here gets the code −1."""
        columns = []
        for name in self.columns:
            column, trained = other[name], self.data[name]
            if trained.words is not None and not self.plan.counts_words:
                gap = gap_word(self.table[name])
                found = (trained.code_of(text or gap, any_case) for text in column.texts())
                codes = [-1 if code is None else code for code in found]
                column = Column(name, np.array(codes, float), trained.words)
            columns.append(column)
        recoded = replace(other, columns=tuple(columns))
        points = encode(recoded, self.plan.inputs, np.arange(len(other)))
        is_gap = np.isnan(points)
        return filled(points, is_gap, self.medians) if is_gap.any() else points


def prepare(table: Dataset, plan: Plan) -> Problem:
    answers = table[plan.target].values if plan.target else np.zeros(len(table))
    usable, notes = _usable_rows(table, plan)
    gapped = with_gaps(table, plan.columns, usable)
    data = with_gap_words(table, gapped)
    rows = np.flatnonzero(usable & _of_chosen_classes(table, plan))
    if others := int(usable.sum()) - len(rows):
        notes.append(f"{count(others, 'row')} of other classes set aside.")
    classes: tuple[str, ...] = ()
    colours: tuple[int, ...] = ()
    answers = answers[rows]
    if plan.target and plan.classification:
        answers, classes, colours = _classes(data, plan.target, answers)
        if plan.knows_zero_and_one and classes in (("0",), ("1",)) and colours == (0,):
            only = int(classes[0])
            answers, classes, colours = answers + only, ("0", "1"), (only, 1 - only)
            notes.append(f"Every row is {only}, so the other class is taken to be {1 - only}.")
        if len(classes) > 2 and not data[plan.target].holds_classes:
            notes.append(f"Each number in {excerpt(plan.target)} is taken as a class of its own.")
    groups = answers if classes else np.zeros(len(rows))
    sampled = plan.most_rows is not None and len(rows) > plan.most_rows
    if plan.most_rows and sampled:
        kept = ~hold_out(groups, 1 - plan.most_rows / len(rows), plan.seed)
        kind = "stratified sample" if classes else "sample"
        notes.append(f"Using a {kind} of {kept.sum():,} of {len(rows):,} rows (seed {plan.seed}).")
        rows, answers, groups = rows[kept], answers[kept], groups[kept]
    # Each split has a seed of its own, or one lottery would decide them all.
    is_test, is_validation = (
        hold_out(groups, plan.test_share, plan.seed + 1),
        np.zeros(len(rows), bool),
    )
    is_test |= rows == plan.held_row
    is_validation[~is_test] = hold_out(groups[~is_test], plan.validation_share, plan.seed + 2)
    trains = ~is_test & ~is_validation
    if plan.counts_words:
        # As for any model of text, the vocabulary comes from the training rows alone.
        found = word_counts(data[plan.columns[0]].taking(rows[trains]), len(plan.inputs))
        plan = replace(plan, inputs=tuple(found) or plan.inputs[:1])
        words = count(len(plan.inputs), "commonest word")
        notes.append(f"Each message is taken as a bag of words: the counts of the {words}.")
    points = encode(data, plan.inputs, rows)
    is_filled = np.isnan(points) if gapped else np.broadcast_to(False, points.shape)
    if gapped:
        points = filled(points, is_filled, medians(points[trains], is_filled[trains]))
    shown = rows, points, is_filled, answers, classes, colours, is_test, is_validation
    return Problem(plan, table, data, *shown, tuple(notes), sampled)


def _usable_rows(table: Dataset, plan: Plan) -> tuple[Array, list[str]]:
    """Returns a mask of the rows that their gaps do not rule out, and what to say of the others."""
    usable, needed = has_enough(table, plan.columns, plan.target), [*filter(None, [plan.target])]
    if not plan.fills_gaps:
        needed = [*plan.columns, *needed]
    is_complete = np.ones(len(table), bool)
    for name in needed:
        is_complete &= ~np.isnan(table[name].values)
    reasons = with_gaps(table, needed, ~is_complete)
    if (is_complete & ~usable).any():
        reasons.append(plan.columns[0] if len(plan.columns) == 1 else "feature at all")
    usable &= is_complete
    if not reasons:
        return usable, []
    note = f"{count(int((~usable).sum()), 'row')} left out: no {listed(reasons, 'or')}."
    return usable, [note, *_lost_classes(table, plan, usable)]


def _lost_classes(table: Dataset, plan: Plan, usable: Array) -> list[str]:
    if not (plan.target and plan.classification):
        return []
    target = table[plan.target]
    wanted = target.taking(_of_chosen_classes(table, plan)).distinct
    lost = [target.text(one) for one in np.setdiff1d(wanted, target.values[usable])]
    return [f"That loses every row of {some_of(lost, MOST_LOST_NAMED)}."] if lost else []


def _of_chosen_classes(table: Dataset, plan: Plan) -> Array:
    if not (table.classes and plan.target and plan.classification):
        return np.ones(len(table), bool)
    target = table[plan.target]
    return np.isin(target.values, [v for v in target.distinct if target.text(v) in table.classes])


def _classes(data: Dataset, name: str, y: Array) -> tuple[Array, tuple[str, ...], tuple[int, ...]]:
    """Returns the class numbers, labels and colours. A class keeps its colour when others come and
    go, if there are colours enough."""
    target = data[name]
    values, codes = np.unique(y, return_inverse=True)
    order = np.arange(len(values))
    if target.words is not None:
        order = np.array(sorted(order, key=lambda c: label_order(target.text(values[c]))), int)
    known = target.distinct if target.words is None else np.arange(len(target.words))
    colours = np.searchsorted(known, values[order]) if len(known) <= len(GLYPHS) else np.sort(order)
    labels = tuple(target.text(value) for value in values[order])
    return np.argsort(order)[codes], labels, tuple(colours.tolist())
