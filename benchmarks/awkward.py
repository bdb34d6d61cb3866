"""Seeded tables that are within the stated limits, and as awkward as those allow."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.random import RandomState

from chalkstep.algorithms.core.steps import Array

Table = Callable[[RandomState], bytes]


def written(columns: Sequence[Array], target: Array) -> bytes:
    names = [*(f"x{place + 1}" for place in range(len(columns))), "t"]
    rows: Iterable[Sequence[object]] = zip(*(c.tolist() for c in [*columns, target]), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [names, *rows]).encode()


def words(codes: Array, stem: str) -> Array:
    return np.char.add(stem, codes.astype(str))


def labelled(random: RandomState, columns: Array, classes: int = 2) -> bytes:
    """The classes follow the first two columns, but only loosely."""
    signal = columns[0] + columns[1]
    score = signal + random.normal(0, signal.std(), len(signal))
    ranks = score.argsort().argsort()
    return written(list(columns), words(ranks * classes // len(ranks), "c"))


def towns(random: RandomState, rows: int, count: int, classes: int = 2) -> bytes:
    columns = [
        *random.normal(size=(2, rows)).round(2),
        words(random.randint(count, size=rows), "town"),
    ]
    return written(columns, words(random.randint(classes, size=rows), "c"))


def messages(random: RandomState, rows: int, length: int, classes: int) -> bytes:
    letters = random.randint(ord("a"), ord("z") + 1, (rows, length, 5), np.uint8)
    letters[:, :, -1] = ord(" ")
    texts = letters.reshape(rows, -1).view(f"S{5 * length}")[:, 0].astype(str)
    return written([texts], words(random.randint(classes, size=rows), "c"))


def amounts(random: RandomState, rows: int, width: int) -> bytes:
    columns = random.normal(size=(width, rows)).round(3)
    return written(list(columns), (columns.sum(axis=0) + random.normal(size=rows)).round(3))


TABLES: dict[str, Table] = {
    # 10,000 × 200
    "wide": lambda r: labelled(r, r.normal(size=(199, 10_000)).round(4)),
    # 100,000 × 8
    "long": lambda r: labelled(r, r.normal(size=(7, 100_000)).round(4)),
    # 20 MB each: the most cells, the most strings, and the most numbers that differ.
    "digits": lambda r: labelled(r, r.randint(10, size=(99, 100_000))),
    "pairs": lambda r: labelled(r, r.randint(10, 100, (199, 34_000))),
    "distinct": lambda r: labelled(r, r.randint(100_000, 1_000_000, (28, 100_000))),
    # 100,000 × 200, which fits only because most cells are empty.
    "gaps": lambda r: written(
        [r.randint(10, size=100_000), *[np.full(100_000, "")] * 198],
        words(r.randint(2, size=100_000), "c"),
    ),
    # Nearly every distance ties with others.
    "ties": lambda r: labelled(r, r.randint(2, size=(3, 100_000))),
    "classes": lambda r: labelled(r, r.normal(size=(20, 100_000)).round(3), 100),
    "amounts": lambda r: amounts(r, 100_000, 20),
    # One-hot encoded: too many inputs, just few enough, and 100,000 × 200.
    "towns": lambda r: towns(r, 10_000, 2800),
    "villages": lambda r: towns(r, 10_000, 1990, 6),
    "counties": lambda r: towns(r, 100_000, 198),
    # A tree gives every node a branch for every word.
    "journeys": lambda r: written(
        list(words(r.randint(2800, size=(2, 10_000)), "town")),
        words(r.randint(6, size=10_000), "c"),
    ),
    "messages": lambda r: messages(r, 100_000, 30, 100),
    "huge": lambda r: labelled(r, r.uniform(-1e15, 1e15, (5, 2000))),
    "tiny": lambda r: written(
        list(r.uniform(1, 9, (5, 2000)) * 1e-300), words(r.randint(2, size=2000), "c")
    ),
}
