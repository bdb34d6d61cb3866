"""Cells typed into the table."""

import numpy as np
import pytest

from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.frames import from_frame, is_unedited, to_frame
from chalkstep.sample_data import catalogue


def typed(name, column, text):
    data = catalogue.load(name)
    frame = to_frame(data)
    frame.loc[2, column] = text
    assert is_unedited(to_frame(data), data)
    assert not is_unedited(frame, data)
    return from_frame(frame, data)[column]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2.5", 2.5),
        ("2,5", 2.5),
        (" 0,125 ", 0.125),
        ("1.250", 1.25),
        ("1,250.5", 1250.5),
        ("1.250,5", 1250.5),
        ("1 250", 1250),
        ("−3", -3),
        ("1e-7", 1e-7),
        ("0.30000000000000004", 0.1 + 0.2),
        ("", np.nan),
        ("NA", np.nan),
    ],
)
def test_a_number_is_read_as_it_was_meant(text, value):
    np.testing.assert_equal(typed("cars", "speed", text).values[:3], [4, value, 7])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,250", "could be 1250 or 1.25"),
        ("45k", "is not a number"),
        ("fast", "is not a number"),
        ("1e400", "is past the limit"),
    ],
)
def test_a_cell_that_is_no_sure_number_is_named(text, cause):
    with pytest.raises(BadInput, match=f"Row 2 of “speed”: “{text}” {cause}"):
        typed("cars", "speed", text)


def test_a_new_word_leaves_the_old_ones_their_codes():
    target = catalogue.load("weather").target
    assert typed("weather", target, " maybe ").words == ("no", "yes", "maybe")
    assert typed("weather", target, "yes ").words == ("no", "yes")
