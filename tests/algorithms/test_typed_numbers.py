"""A typed number is the number that is used."""

import pytest
from hypothesis import given, strategies

from chalkstep.algorithms.core.settings import BadSetting
from chalkstep.algorithms.core.typed import as_typed, read_number, write_number
from tests.support.scenes import scene_of


def read(page, name, text):
    return scene_of(page).declared[name].read(text)


@pytest.mark.parametrize(
    ("page", "name", "text", "value"),
    [
        ("probability", "prevalence", "0.021", 0.021),
        ("probability", "prevalence", "0,021", 0.021),
        ("probability", "prevalence", " 2.1 % ", 0.021),
        ("probability", "prevalence", "1/1,000", 0.001),
        ("probability", "prevalence", "1e-3", 0.001),
        ("probability", "people", "10,000", 10_000),
        ("probability", "people", "1 000 000", 1_000_000),
        ("probability", "people", "1.000.000", 1_000_000),
        ("gradient_descent", "epochs", "1,000", 1000),
        ("gradient_descent", "epochs", "2.500", 2500),
        ("gradient_descent", "rate", "1.125", 1.125),
        ("svm", "C", "10,000", 10_000),
        ("svm", "C", "1,234.5", 1234.5),
        ("svm", "C", "2,5", 2.5),
        ("perceptron", "start", "(1, −2, 1/4)", (1, -2, 0.25)),
        ("perceptron", "start", "0,5; 1,5; 2", (0.5, 1.5, 2)),
        ("perceptron", "start", "1 2 3", (1, 2, 3)),
        ("perceptron", "start", "0,1, 4,2", (0, 1, 4, 2)),
        ("probability", "interval", "750, 2,000", (750, 2000)),
        ("perceptron", "start", '"0,5",1,200', (0.5, 1, 200)),
        ("knn", "query", 'sunny,1.5,"a, b",01', ("sunny", 1.5, "a, b", "01")),
    ],
)
def test_numbers_are_read_as_meant(page, name, text, value):
    assert read(page, name, text) == value


@pytest.mark.parametrize(
    ("page", "name", "text", "message"),
    [
        ("svm", "C", "2,500", "could be 2.5 or 2500"),
        ("gradient_descent", "epochs", "1.000", "could be 1 or 1000"),
        ("gradient_descent", "epochs", "1,5", "a whole number"),
        ("probability", "interval", "1,000 1,500", "could be 1.5 or 1500"),
        ("svm", "C", "1/0", "a number from"),
        ("svm", "C", "1,2,3", "a number from"),
        ("svm", "C", "", "a number from"),
        ("probability", "prevalence", "30", "from 0 to 1"),
    ],
)
def test_what_is_unclear_is_asked_about(page, name, text, message):
    with pytest.raises(BadSetting, match=message):
        read(page, name, text)


@given(strategies.floats(allow_nan=False, allow_infinity=False))
def test_a_written_number_reads_back(number):
    assert read_number(write_number(number)) == number


@pytest.mark.parametrize(
    "text", ["1/3", "-22/7", "1e12", "0.125", "1700000000123.5", "123456789012.25"]
)
def test_a_number_is_shown_as_it_was_typed(text):
    assert as_typed(read_number(text)) == text


@given(strategies.integers(10**13, 10**15), strategies.integers(1, 6))
def test_a_long_decimal_is_not_taken_for_a_fraction(digits, decimals):
    number = float(f"{digits}e-{decimals}")
    assert "/" not in as_typed(number)
    assert read_number(as_typed(number)) == number
