"""A worksheet's variants, as a student is handed them."""

from itertools import islice
from random import Random

import numpy as np

from chalkstep.engine.exercises import variants
from chalkstep.exports.solution import updates
from chalkstep.paper.paper import paper_of
from chalkstep.vocabulary.questions import Choice, Quantity
from tests.support.scenes import run_of, scene_of


def papers(page, query="", number=6, data=None, **given):
    made = variants(scene_of(page, query, data), Random(query), given)
    return [one.paper for one in islice(made, number)]


def key_of(page, query="", data=None):
    return paper_of(run_of(page, query, data), scene_of(page, query, data).settings)


def rows_of(paper):
    """The data table's cells, without the rows' numbers."""
    return [[cell.replace("−", "-") for cell in row[1:]] for row in paper.data_table().rows]


def answers(paper):
    """Each part's: a list of numbers, an option without its shape, or a set of rows."""

    def answer(question):
        if isinstance(question, Quantity):
            return list(question.values)
        if isinstance(question, Choice):
            (right,) = question.right
            return question.options[right].split("\N{NO-BREAK SPACE}")[-1]
        return set(question.rows)

    return [answer(question) for question in paper.questions()]


def number_in(cell):
    return float(cell.replace("−", "-"))


def numbers_of(paper):
    return np.array([[*map(number_in, row)] for row in rows_of(paper)])


def summary_of(paper):
    """The key's table, by column."""
    table = next(updates(paper))
    return dict(zip(table.head, map(list, zip(*table.rows, strict=True)), strict=True))
