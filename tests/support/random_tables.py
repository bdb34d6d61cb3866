"""Seeded tables as a user might bring them, and scenes on them."""

from random import Random

from chalkstep.inputs.reader import Choices, read_table
from chalkstep.running.catalogue import PAGES
from chalkstep.running.scene import Scene

LABELS = [("+", "-"), ("yes", "no"), ("2", "10"), ("0", "1"), ("red", "green", "blue, dark")]
WORDS = [("small", "medium", "large"), ("north", "south"), ("2", "4", "more")]
SETTINGS = {
    "test": [0, 0, 0.3],
    "scale": ["none", "standardise"],
    "positive": ["auto", "auto", "first", "last"],
    "seed": [0, 1, 7],
    "k": [1, 2, 3, 4],
    "max_depth": [1, 200],
    "metric": ["euclidean", "manhattan"],
    "weighting": ["equal", "distance"],
    "kernel": ["linear", "rbf", "quadratic"],
    "divisor": ["n", "n-1"],
    "epochs": [4, 20],
    "missing": ["fill", "fill", "drop"],
}


def random_csv(random):
    """A few features, some of them words, and a column of labels or amounts somewhere.
    Half of the tables have gaps."""
    rows = random.randint(14, 30)

    def amounts():
        spread = random.choice([1, 1, 5])
        return [f"{random.gauss(0, spread):.4f}" for _ in range(rows)]

    def words(choices):
        cells = [f'"{word}"' for word in (choices * rows)[:rows]]
        return random.sample(cells, rows)

    columns = [amounts() for _ in range(random.randint(2, 4))]
    if random.random() < 0.4:
        columns.insert(random.randint(0, len(columns)), words(random.choice(WORDS)))
    place = random.choice([len(columns), random.randint(0, len(columns))])
    columns.insert(place, amounts() if random.random() < 0.3 else words(random.choice(LABELS)))
    names = [f"c{letter}" for letter in "abcdef"[: len(columns)]]
    if random.random() < 0.5:
        for _ in range(random.randint(1, 6)):
            random.choice(columns)[random.randrange(rows)] = ""
    lines = [",".join(cells) for cells in [names, *zip(*columns, strict=True)]]
    return "\n".join(lines), None if place == len(names) - 1 else names[place]


def random_scene(page, seed):
    """The table's text, the target that was chosen if any, the settings, and their scene."""
    random = Random(f"{page} {seed}")
    text, target = random_csv(random)
    data = read_table(text.encode(), "own.csv", Choices(target=target)).checked()
    scene = Scene.of(PAGES[page], data)
    chosen = {
        n: str(random.choice(values)) for n, values in SETTINGS.items() if n in scene.declared
    }
    return text, target, chosen, scene.patched(chosen)
