"""A second calculator, for checking the product's: it rewrites a filled formula as Python."""

import math
import re
from functools import reduce

import numpy as np

from chalkstep.vocabulary.blocks import Formula

NUMBER = r"[+−]?[\d,]*\d(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
PLAIN_DIGITS = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
NAMES = {
    "sqrt": np.sqrt,
    "ln": np.log,
    "lg": np.log2,
    "exp": np.exp,
    "tanh": np.tanh,
    "sigma": lambda z: 1 / (1 + np.exp(-z)),
    "Phi": lambda z: np.array([math.erfc(-one / 2**0.5) / 2 for one in z]),
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
    "abs": np.abs,
    "e": np.e,
    "pi": np.pi,
}


def numbers_in(text):
    """The entries of a number or a vector, and a unit in the last digit of each; or None."""
    entries = text.strip("()").removesuffix(", …").split(", ")
    if not all(re.fullmatch(NUMBER, entry) for entry in entries):
        return None
    values, units = [], []
    for entry in entries:
        digits, _, power = entry.translate(PLAIN_DIGITS).partition("×10")
        values.append(float(f"{digits}e{power or 0}"))
        units.append(10.0 ** (int(power or 0) - len(digits.partition(".")[2])))
    return np.array(values), np.array(units)


def as_python(side):
    side = re.sub(r"^.*\\text\{[^{}]*\}", "", side)
    for old, new in [
        (r"\\left\|", "abs("),
        (r"\\right\|", ")"),
        (r"\\left|\\right|\\[,;]", " "),
        (r"\\log_2", r"\\lg"),
        (r"\\cdot(?!s)", "*"),
        (r"\^", "**"),
    ]:
        side = re.sub(old, new, side)
    while (inner := re.sub(r"\\t?frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", side)) != side or (
        inner := re.sub(r"(?<!frac)(?<!\})\{([^{}]*)\}", r"(\1)", side)
    ) != side:
        side = inner
    side = re.sub(r"\\(ln|lg)\s*(v\[\d+\])", r"\\\1(\2)", side)
    side = re.sub(r"\\(sqrt|ln|lg|exp|tanh|sigma|Phi|min|max|pi)\b", r" \1", side)
    return re.sub(r"(?<=[\d)\]])\s*(?=[(a-zP])", "*", side).strip()


def split_outside_brackets(text, separator):
    pieces, start = [], 0
    for found in re.finditer(separator, text):
        before = text[: found.start()]
        if before.count("(") + before.count("{") == before.count(")") + before.count("}"):
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


def worked_sides(formula):
    """For each side that is all arithmetic: whether it gives the result, to one unit."""
    slots = iter(range(len(formula.values)))
    text = re.sub("@", lambda _: f"v[{next(slots)}]", formula.template)
    read = [numbers_in(value) for value in formula.values]
    known = {slot: found[0] for slot, found in enumerate(read) if found}
    breaks = r"(?<!\\),|[<>]|\\(?:quad|le|ge|ne|leftarrow|rightarrow|to)\b"
    for chain in split_outside_brackets(text, breaks):
        *sides, last = split_outside_brackets(chain, "=")
        result = re.fullmatch(r"\s*v\[(\d+)\]\s*", last)
        if not (result and read[int(result[1])]):
            continue
        expected, units = read[int(result[1])]
        for source in (as_python(side) for side in sides if "v[" in side):
            try:
                with np.errstate(all="ignore"):
                    worked = eval(source, {"__builtins__": {}}, {**NAMES, "v": known})
            except (SyntaxError, NameError, KeyError, TypeError):
                continue
            if isinstance(worked, np.ndarray):
                yield bool((abs(worked - expected) <= units * (1 + 1e-6)).all())


def disagreements(blocks):
    """How many sides were worked, and the formulas in which one misses its result."""
    formulas = [block for block in blocks if isinstance(block, Formula)]
    verdicts = [(formula, ok) for formula in formulas for ok in worked_sides(formula)]
    return len(verdicts), [(one.template, one.values) for one, ok in verdicts if not ok]
