"""Numbers and lists as the page writes them."""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

GLYPHS = "●▲■◆▼★"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
BY_HAND = Context(prec=60, rounding=ROUND_HALF_UP)


def num(value: float) -> str:
    """Three decimals or four significant figures, whichever says more; no trailing zeros."""
    return _written(float(value))


# A step repeats most of the numbers of the step before.
@lru_cache(maxsize=1024)
def _written(value: float) -> str:
    size = abs(value)
    if size < 1e7 and value.is_integer():
        return str(int(value)).replace("-", "−")
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if not 1e-5 <= size < 1e7:
        digits, power = f"{value:.3e}".split("e")
        return f"{num(float(digits))}×10{superscript(int(power))}"
    text = fixed(value, 3 if size >= 1 else 3 - math.floor(math.log10(size)))
    return text.rstrip("0").rstrip(".")


def fixed(value: float, decimals: int = 3) -> str:
    """Halves round up as they do by hand: 0.0625 is 0.063, where Python prints 0.062."""
    scaled = abs(value) * 10**decimals
    if 1 <= scaled < 1e9 and abs(scaled % 1 - 0.5) > 1e-3:
        # Far from a half, which is nearly always, plain formatting agrees and is much quicker.
        return f"{value:.{decimals}f}".replace("-", "−")
    rounded = Decimal(f"{value:.14g}").quantize(Decimal(1).scaleb(-decimals), context=BY_HAND)
    return f"{rounded if rounded else abs(rounded):f}".replace("-", "−")


def factor(value: float) -> str:
    """A number fit to follow an operator: negatives get brackets."""
    return f"({num(value)})" if value < 0 else num(value)


def signed(value: float) -> str:
    return f"+{num(value)}" if value > 0 else num(value)


def vec(values: Iterable[float]) -> str:
    texts = [num(value) for value in values]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def vec_factor(values: Iterable[float]) -> str:
    text = vec(values)
    return f"({text})" if text.startswith("−") else text


def percent(share: float) -> str:
    return f"{fixed(100 * share, 1).removesuffix('.0')}%"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def subscript(number: int) -> str:
    return str(number).translate(SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(SUPERSCRIPTS)


def monomial(powers: Iterable[int], names: Sequence[str]) -> str:
    raised = zip(names, powers, strict=True)
    return "·".join(name + (superscript(p) if p > 1 else "") for name, p in raised if p)
