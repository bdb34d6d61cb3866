"""What each symbol in the formulas stands for."""

from .setup import Setup

# The neural network is trained in the same way.
OF_DESCENT = {
    "L": "the loss: how badly the model fits the training points, which training makes smaller",
    "MSE": "mean squared error: the mean of the squares of prediction minus target",
    "cross-entropy": "the mean of −ln(the probability that the model gives to the true class)",
    "n": "the number of training points",
    "i": "counts through the points",
    "j": "counts through the weights",
    "η": "eta, the learning rate: how far each update moves, per unit of gradient",
    "g": "the gradient: the slope of the loss along each weight",
    "d": "the direction of the update, which momentum or Adam makes from the gradients so far",
    "λ": "lambda, the strength of the penalty on large weights",
    "σ": "the sigmoid, 1 / (1 + exp(−score)), which turns a score into a probability",
    "e": "Euler's number, about 2.718",
    "ŷ": "y hat, the model's prediction",
    "ŷ_i": "the model's prediction for point i",
    "p_i,true": "the probability that the model gives to point i's true class",
}
SYMBOLS = OF_DESCENT | {
    "MAE": "mean absolute error: the mean distance from prediction to target",
    "θ": "theta, the bias and the weights together: the numbers that are learnt",
    "b": "the bias, or intercept: the score where every feature is 0",
    "w": "the weights: how much the score rises with each feature",
    "x": "a point's features",
    "x_i": "the features of point i",
    "y": "the target: the value that should be predicted",
    "s": "the score, b + w·x",
    "B": "the batch: the points that this gradient is measured on; |B| is how many",
    "β": "beta, the share of the earlier gradients that is kept at each update",
    "m": "Adam's running mean of this weight's gradient",
    "v": "Adam's running mean of the square of this weight's gradient",
    "η_max": "the largest learning rate at which the steps do not grow",
    "sign": "+1 for a positive number and −1 for a negative one",
    "steepest curvature": "how sharply the loss bends at most: the Hessian's largest eigenvalue",
}
OF_MODELS = {
    "linear": {},
    "logistic": {"y": "the true class, written as 1 or 0"},
    "softmax": {
        "θ": "theta, one class's bias and weights together",
        "b": "the bias of class c: its score where every feature is 0",
        "w": "the weights of class c: how much its score rises with each feature",
        "s": "a class's score, b + w·x",
        "p": "the probability that the model gives to class c",
        "p_ic": "the probability that the model gives to class c at point i",
        "y": "the one-hot target: 1 if point i is of class c, and otherwise 0",
    },
}


def symbols_of(setup: Setup) -> dict[str, str]:
    symbols = SYMBOLS | OF_MODELS[setup.model]
    if setup.model == "logistic":
        symbols["p"] = f"the probability that the model gives to {setup.problem.tags[setup.plus]}"
    if setup.problem.plan.standardise:
        symbols["x"] = "a point's features, standardised to mean 0 and standard deviation 1"
    if not setup.intercept:
        symbols["θ"] = (
            symbols["θ"].replace("bias and the weights", "weights").replace("bias and ", "")
        )
        symbols["s"] = symbols["s"].replace("b + ", "")
    if setup.letters.is_theta:
        for owner in ("", "c,"):
            symbols[f"θ_{owner}0"] = symbols["b"]
            symbols[f"θ_{owner}{setup.letters.span}"] = symbols["w"]
        symbols |= {
            "α": "alpha, the learning rate: how far each update moves, per unit of gradient",
            "α_max": symbols["η_max"],
            "θ_j": "the weight of feature j",
            "s": symbols["s"].replace("b + ", "θ₀ + ").replace("w·x", "θ₁x₁ + …"),
        }
    return symbols
