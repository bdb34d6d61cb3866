"""A case to classify, and a few rows to learn from: of words, of numbers or of messages."""

from random import Random
from typing import Any

from chalkstep.paper.exercise_table import packed
from chalkstep.paper.themes import THEMES, drawn_cases

from .settings import NaiveBayesSettings

ROWS, MESSAGES = 10, 5
# Each class has words of its own, and its messages also borrow from the other class.
TOPICS = (
    {"ham": ("lunch", "meet", "today"), "spam": ("cash", "free", "win")},
    {"politics": ("party", "tax", "vote"), "sport": ("goal", "match", "team")},
    {"bad": ("cold", "late", "noisy"), "good": ("fresh", "kind", "quick")},
)
# These are a class's offsets from its mean. They sum to 0, so the mean is a whole number.
DEVIATIONS = {
    3: ((-1, 0, 1), (-2, 0, 2), (-2, 1, 1), (-1, -1, 2)),
    4: ((-1, -1, 1, 1), (-2, 0, 0, 2), (-2, -1, 1, 2), (-3, 1, 1, 1)),
}


def new_exercise(settings: NaiveBayesSettings, random: Random) -> str:
    if settings.reading == "text":
        return _of_messages(random)
    # The choice of divisor matters only for numbers, since words have no variance.
    if settings.reading == "plane" or settings.divisor != "n":
        return _of_numbers(random)
    return _of_words(random)


def _of_words(random: Random) -> str:
    theme = random.choice(THEMES)
    names, (query, *cases) = drawn_cases(theme, 1 + ROWS, random)
    columns: dict[str, Any] = dict(zip(names, zip(*cases, strict=True), strict=True))
    yes = random.choice((3, 4, 6, 7))
    columns[theme.target] = random.sample(["yes"] * yes + ["no"] * (ROWS - yes), ROWS)
    return f"points={packed(columns)}&query={','.join(query)}"


def _of_numbers(random: Random) -> str:
    sizes = random.sample([*DEVIATIONS], 2)
    columns: dict[str, Any] = {"x1": [], "x2": []}
    for column in columns.values():
        for size in sizes:
            mean, deviations = random.randint(3, 6), random.choice(DEVIATIONS[size])
            column += [mean + one for one in random.sample(deviations, size)]
    columns["class"] = ["A"] * sizes[0] + ["B"] * sizes[1]
    return f"points={packed(columns)}&query={random.randint(3, 6)},{random.randint(3, 6)}"


def _of_messages(random: Random) -> str:
    topic = random.choice(TOPICS)
    labels = random.sample([*topic] * 3, MESSAGES)
    everything = [word for own in topic.values() for word in own]
    texts = [random.sample([*topic[one] * 2, *everything], random.randint(3, 4)) for one in labels]
    # A word that training never saw would only be skipped.
    seen = sorted({word for text in texts for word in text})
    first, *others = random.sample(seen, min(3, len(seen)))
    message = " ".join(random.sample([first, first, *others], 2 + len(others)))
    points = packed({"message": [*map(" ".join, texts)], "class": labels})
    return f"points={points}&reading=text&message={message}"
