"""On paper, a table that the screen shows in part is made whole or counted."""

from chalkstep.vocabulary.blocks import Table
from chalkstep.vocabulary.excerpts import without_excerpts
from chalkstep.vocabulary.sums import all_terms


def numbers_up_to(count, excerpt=None):
    return all_terms(count, ["n"], lambda n: [str(n)], excerpt=excerpt)


def test_an_excerpt_keeps_its_lit_row_when_it_is_made_whole():
    excerpt = Table(["n"], [["4"], ["5"]], lit=[1])
    (whole,) = without_excerpts([excerpt, numbers_up_to(9, excerpt)])
    assert (len(whole.rows), whole.lit) == (9, [5])


def test_a_table_that_only_precedes_a_long_sum_is_no_excerpt():
    blocks = [Table(["n"], [["4"]]), numbers_up_to(9)]
    assert without_excerpts(blocks) == blocks


def test_an_excerpt_is_counted_against_more_rows_than_a_button_opens():
    excerpt = Table(["n"], [["0"]])
    _, note = without_excerpts([excerpt, numbers_up_to(2500, excerpt)])
    assert note.text == "Shown: 1 of the 2,500 terms."
