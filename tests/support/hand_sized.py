"""Seeded scenes that a student could work by hand, and all that they show."""

from random import Random

from chalkstep.running.run import Run, run
from tests.support.scenes import scene_of

SHAPES = ["blobs", "blobs", "three", "moons", "circles", "xor"]
CURVES = ["line", "wave"]
SCALE = {"scale": ["none", "standardise"]}
CHOICES = {
    "decision_tree": {
        "data": SHAPES + CURVES,
        "criterion": ["auto", "auto", "gini", "gain_ratio", "error"],
        "significance": [1, 1, 0.5],
        "prune": [0, 0, 0.3],
        "contenders": ["all", "above_average"],
    },
    "gradient_descent": {
        "data": SHAPES[:3] + CURVES * 2,
        "rate": ["auto", 0.05, 0.1],
        "epochs": [3, 12, "auto"],
        "optimiser": ["plain", "plain", "momentum", "adam"],
        "penalty": ["none", "none", "l2", "l1"],
        "loss": ["squared", "squared", "absolute"],
        "degree": [1, 1, 2],
        **SCALE,
    },
    "perceptron": {
        "data": SHAPES,
        "rate": [1, 0.1, 0.3],
        "epochs": [4],
        "variant": ["plain", "pocket", "averaged"],
        "extra": ["none", "none", "quadratic"],
        "intercept": [1, 1, 0],
        "zero": ["mistake", "mistake", "positive", "negative"],
        **SCALE,
    },
    "svm": {
        "data": SHAPES,
        "kernel": ["linear", "linear", "quadratic", "rbf", "poly"],
        "margin": ["soft", "hard"],
        "C": [0.3, 1, 10],
        **SCALE,
    },
    "knn": {
        "data": SHAPES + CURVES,
        "k": [1, 2, 3],
        "metric": ["euclidean", "manhattan", "chebyshev", "minkowski"],
        "weighting": ["equal", "distance"],
        "stretch": [1, 1, 3],
        **SCALE,
    },
    "evaluation": {
        "data": SHAPES + CURVES,
        "size": [12, 16],
        "question": ["errors", "errors", "cost", "validation", "comparison"],
        "classifier": ["knn", "decision_tree", "naive_bayes"],
    },
    "naive_bayes": {"data": SHAPES},
    "neural_network": {
        "data": SHAPES + CURVES,
        "hidden": ["2", "2,2", "none"],
        "loss": ["auto", "squared"],
        "reduction": ["mean", "half_mean", "sum", "half_sum"],
        "activation": ["tanh", "sigmoid", "relu"],
        "optimiser": ["plain", "momentum", "adam"],
        "epochs": [3],
        **SCALE,
    },
    "ensemble": {
        "data": SHAPES + CURVES * 2,
        "method": ["bagging", "forest", *["adaboost", "gradient_boosting"] * 2],
        "rounds": [3, 8],
        "rate": ["auto", 1, 0.5],
        "max_depth": ["auto", 1, 2],
        "start": ["mean", "zero"],
    },
    "k_means": {"data": SHAPES, "k": [2, 3], "start": ["random", "plus_plus"], **SCALE},
    "gaussian_mixture": {
        "data": SHAPES + CURVES,
        "aside": ["target"],
        "k": [2, 2, 3],
        "covariance": ["full", "full", "diagonal", "spherical"],
        "learn": ["all", "all", "means"],
        "floor": [0, 0.5],
        "rounds": [4],
        **SCALE,
    },
    "pca": {"data": SHAPES + CURVES, "divisor": ["n", "n-1"], "axis": ["", "3,1"], **SCALE},
}


def hand_sized(page, seed):
    random = Random(f"{page} {seed}")
    if page == "probability":
        return scene_of(page, probability_query(random))
    choices = {"size": [4, 5, 6, 8], "noise": [0.3, 0.6], "grid": [1, 1, 0], **CHOICES[page]}
    params = {name: random.choice(values) for name, values in choices.items()}
    point = [random.randrange(-8, 9) / 2 for _ in range(2)]
    width = 1 if params["data"] in CURVES and page != "pca" else 2
    params |= {"seed": seed, "query": ",".join(map(str, point[:width]))}
    return scene_of(page, "&".join(f"{name}={value}" for name, value in params.items()))


def probability_query(random):
    def some(count, low, high, unit=1):
        return ",".join(str(random.randint(low, high) / unit) for _ in range(count))

    return random.choice(
        [
            f"topic=bayes&prevalence={some(1, 1, 900, 7000)}&sensitivity={some(1, 60, 99, 100)}",
            f"topic=joint&joint={some(4, 1, 30)}",
            f"topic=coin&bias={some(1, 1, 9, 10)}&draws=7&seed={random.randrange(99)}",
            f"topic=die&draws=8&seed={random.randrange(99)}",
            f"topic=normal&mean={some(1, 0, 9)}&sd={some(1, 1, 7)}&interval={some(2, -3, 12)}",
            f"topic=entropy&p={some(3, 1, 9)}&q={some(3, 1, 9)}",
            f"topic=softmax&scores={some(3, -40, 40, 10)}",
            f"topic=sigmoid&score={some(1, -60, 60, 10)}",
        ]
    )


def all_that_is_shown(scene):
    """The sentences, and the blocks of the first and last steps, the panels and the notes."""
    result = run(scene.page, scene.data, scene.settings)
    if not isinstance(result, Run):
        return [], []
    kept = result.trace.kept
    frames = [result.frame(one, scene.settings) for one in kept[:30] + kept[30:][-6:]]
    blocks = [*result.view.notes()]
    for frame in frames:
        blocks += [*frame.working, *(part for over in (frame.over or {}).values() for part in over)]
    blocks += [b for panel in result.panels(scene.settings) for b in getattr(panel, "blocks", ())]
    prompts = [question.prompt for frame in frames for question in frame.questions]
    return [result.outcome(), *(frame.sentence for frame in frames), *prompts], blocks
