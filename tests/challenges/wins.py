"""A way to win each challenge."""

RING = [(3, 0), (2, 2), (0, 3), (-2, 2), (-3, 0), (-2, -2), (0, -3), (2, -2)]


def side_by_side(rows, gap):
    """Returns two slanted rows of points, with B to the right of A."""
    return [(n - 4 + gap * side, n - 4, "AB"[side]) for n in range(rows) for side in (0, 1)]


WINS = {
    "beat-id3": lambda student: student.click_row(force="0.1.7"),
    "stop-early": lambda student: student.choose("max_depth", "2"),
    "staircase": lambda student: student.redraw(*side_by_side(6, 1)),
    "fifteen-updates": lambda student: student.choose("rate", "0.4"),
    "narrow-valley": lambda student: (
        student.choose("optimiser", "momentum").choose("beta", "0.6").choose("rate", "0.25")
    ),
    "one-outlier": lambda student: student.add((4.5, -4.5)),
    "fifty-updates": lambda student: student.put((0, 3, 1, "A"), (1, 4, 3, "B"), (5, 4, 0, "B")),
    "be-the-perceptron": lambda student: (
        student.choose("start 0", "1").choose("start 1", "1").choose("start 2", "-1.5")
    ),
    "three-points": lambda student: student.erase(1).put((2, 0.5, 0.5, "true")),
    "widest-margin": lambda student: student.drag("line", (3.1, -3), (-0.5, 3.1)),
    "only-the-support": lambda student: student.erase(*set(range(20)) - {1, 8, 13}),
    "few-support-vectors": lambda student: student.choose("gamma", "0.05").choose("C", "1000"),
    "fool-knn": lambda student: student.add((-3.7, -1.5, "B"), (-2, 0.2, "B"), (-2, -3.2, "B")),
    "outvote-the-nearest": lambda student: student.ask_at(-1.2, -1.5),
    "all-wrong": lambda student: student.put(*[(n, *at, "AB"[n % 2]) for n, at in enumerate(RING)]),
    "miss-nothing": lambda student: student.choose("threshold 0", "0.25"),
    "slanted-streaks": lambda student: student.redraw(*side_by_side(8, 1)),
    "sneak-past": lambda student: student.set("message", "Win a free cash prize, I see the"),
    "smallest-network": lambda student: student.press("hidden", -1).choose("extra", "squares"),
    "small-steps": lambda student: student.choose("rate", "0.08"),
    "get-stuck": lambda student: student.drag("centres", (-3, -1.5), (-1.5, -2), (2, 1)),
    "rescue-em": lambda student: student.drag("means", (-1.5, 2.2), (0, 0.5), (1.3, -1.3)),
    "flattest-axis": lambda student: student.drag("axis", (-1.3, 3.6)),
    "better-test": lambda student: student.choose("specificity", "0.99"),
}
