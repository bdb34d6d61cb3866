from fractions import Fraction
from math import prod
from statistics import NormalDist, mean, pvariance, variance

import pytest
from pytest import approx

from chalkstep.exports.solution import updates
from tests.support.paper_variants import answers, key_of, papers, rows_of
from tests.support.scenes import table, text_of

MESSAGES = table([("see you at noon", "ham"), ("win a big prize", "spam")], ("text", "label"))


def by_class(paper):
    rows = rows_of(paper)
    return {c: [row[:-1] for row in rows if row[-1] == c] for c in sorted({r[-1] for r in rows})}


def check(paper, likelihoods, first_part=None, repeats=None):
    """`likelihoods` are each class's, and `repeats` how often each clue occurs."""
    groups = by_class(paper)
    priors = [Fraction(len(rows), len(rows_of(paper))) for rows in groups.values()]
    powers = repeats or [1] * len(likelihoods[0])
    products = [p * prod(map(pow, own, powers)) for p, own in zip(priors, likelihoods, strict=True)]
    posterior = float(products[0] / sum(products))
    assert 0.049 < abs(posterior - 0.5) < 0.451
    assert answers(paper) == [
        *(approx([*map(float, part)]) for part in (first_part or priors, *likelihoods)),
        [*groups][posterior < 0.5],
        approx([posterior]),
    ]


@pytest.mark.parametrize(("query", "k"), [("", 1), ("smoothing=0", 0), ("smoothing=2", 2)])
def test_tables_of_words_agree_with_counting_by_hand(query, k):
    for paper in papers("naive_bayes", query):
        case, sizes = (
            paper.settings.query,
            [len({*c}) for c in zip(*rows_of(paper), strict=True)],
        )
        assert all(word in text_of(paper.statement()) for word in case)
        likelihoods = [
            [
                Fraction(sum(row[j] == word for row in rows) + k, len(rows) + k * sizes[j])
                for j, word in enumerate(case)
            ]
            for rows in by_class(paper).values()
        ]
        check(paper, likelihoods)


@pytest.mark.parametrize(("query", "data"), [("data=china", None), ("", MESSAGES)])
def test_a_lecturer_on_text_gets_messages(query, data):
    for paper in papers("naive_bayes", query, data=data):
        words = paper.settings.message.split()
        bags = [" ".join(text for (text,) in rows).split() for rows in by_class(paper).values()]
        size, clues = len({*bags[0], *bags[1]}), [*dict.fromkeys(words)]
        likelihoods = [[Fraction(bag.count(w) + 1, len(bag) + size) for w in clues] for bag in bags]
        check(paper, likelihoods, repeats=[*map(words.count, clues)])


@pytest.mark.parametrize(
    ("query", "spread"), [("reading=plane", pvariance), ("divisor=n-1", variance)]
)
def test_numbers_agree_with_normal_densities(query, spread):
    for paper in papers("naive_bayes", query):
        columns = [
            [[*map(int, column)] for column in zip(*rows, strict=True)]
            for rows in by_class(paper).values()
        ]
        likelihoods = [
            [
                NormalDist(mean(column), spread(column) ** 0.5).pdf(x)
                for column, x in zip(own, paper.settings.query, strict=True)
            ]
            for own in columns
        ]
        check(paper, likelihoods, [f(own[0]) for own in columns for f in (mean, spread)])


def test_either_class_may_win():
    assert {answers(paper)[3] for paper in papers("naive_bayes", number=12)} == {"yes", "no"}


@pytest.mark.parametrize(
    ("query", "factor", "posterior"),
    [
        ("data=china", "× 6/14", "0.6898"),
        ("data=weather&smoothing=0&query=sunny,cool,high,true", "× 3/5", "0.7954"),
        ("data=weather&query=sunny,cool,high,true", "× 4/8", "0.7201"),
    ],
)
def test_the_keys_to_the_books_examples(query, factor, posterior):
    paper = key_of("naive_bayes", query)
    (listing,) = updates(paper)
    assert listing.rows[1][2].startswith(factor)
    assert listing.rows[-1][1:3] == ["posterior", posterior]
    assert posterior in text_of(paper.answer())


def test_a_long_message_adds_logarithms():
    paper = key_of("naive_bayes", f"data=china&message={'Tokyo ' * 12}")
    (listing,) = updates(paper)
    assert listing.rows[1][2] == "+ ln 0.07143 = −2.927"
    assert "by hand" in paper.flaw()


def test_the_key_gives_tan_s_mean_variance_and_density():
    rows = [(income, "no") for income in (125, 100, 70, 120, 60, 220, 75)]
    data = table([*rows, (95, "yes"), (85, "yes"), (90, "yes")], ("income", "default"))
    paper = key_of("naive_bayes", "divisor=n-1&query=120", data)
    assert "income | 110, 2975 | 90, 25" in text_of(paper.answer())
    assert "× 0.007192" in text_of(updates(paper))
    assert "n − 1" in text_of(paper.statement())
