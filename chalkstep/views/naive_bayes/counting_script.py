"""The part of a script that turns messages into counts of words, exactly as the page does."""

import inspect

from chalkstep.algorithms.preparation import tokens
from chalkstep.preparing.problem import Problem


def reading_lines(problem: Problem) -> list[str]:
    """Defines `tokens_of`, and puts each message in place of its number in X."""
    texts, codes = problem.words[0] or (), problem.points[:, 0].astype(int).tolist()
    _, _, tokeniser = inspect.getsource(tokens).partition("\n\n")
    lines = [
        tokeniser,
        "",
        "messages = {",
        *(f"    {c}: {texts[c]!a}," for c in sorted(set(codes))),
    ]
    return [*lines, "}"] + [
        f"{name} = np.array([messages[number] for number in {name}[:, 0]], object)"
        for name in ["X", "X_test"][: 1 + bool(problem.is_test.any())]
    ]
