"""Numbers and formulas as they are written."""

from decimal import ROUND_HALF_UP, Decimal
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, strategies

from chalkstep.vocabulary.mathml import to_mathml
from chalkstep.vocabulary.text import fixed


@given(strategies.integers(-(10**11), 10**11), strategies.integers(0, 6), strategies.booleans())
def test_decimals_round_as_they_do_by_hand(digits, decimals, half):
    exact = Decimal(digits * 10 + 5 if half else digits).scaleb(-decimals - (1 if half else 4))
    by_hand = exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP) + 0
    assert fixed(float(exact), decimals) == f"{by_hand:f}".replace("-", "−")


def pieces(template):
    """The text of each piece that may start a line. A list stays on one line if it can."""

    def text(math):
        return "".join("@" if "data-slot" in e.attrib else e.text or "" for e in math.iter())

    formula = fromstring(f"<div>{to_mathml(template)}</div>")
    return [text(one) if one.tag == "math" else [*map(text, one)] for one in formula]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("b = @ + @", ["b=@+@"]),
        ("D = a - b = @ - @ = @", ["D=a−b", "=@−@", "=@"]),
        (r"z = w + b = @ \cdot @ + @ \cdot @ + @ = @", ["z=w+b", ["=@·@", "+@·@", "+@"], "=@"]),
        ("(@ + @) = -@", ["(@+@)", "=−@"]),
        ("(@ + @ + @ + @) = -@", [["(@+@", "+@+@)"], "=−@"]),
    ],
)
def test_a_formula_breaks_at_a_relation_before_it_breaks_at_a_sign(template, expected):
    assert pieces(template) == expected
