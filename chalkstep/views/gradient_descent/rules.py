"""How descent steps, as a problem on paper says it, here and for the neural network."""

from collections.abc import Iterator
from itertools import islice

from chalkstep.algorithms.gradient_descent.optimisers import (
    ADAM_BETA_2,
    ADAM_EPSILON,
    epochs_of_batches,
)
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.preparing.problem import Problem
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.text import count, in_full, num

MOST_EPOCHS_LISTED = 3


def update(weights: str, gradient: str, settings: Settings, rate: float) -> Iterator[Block]:
    """`weights` and `gradient` are LaTeX."""
    optimiser, beta = settings["optimiser"], in_full(settings["beta"])
    step = rf"{weights} \leftarrow {weights} - \eta\,"
    if optimiser == "plain":
        yield formula(rf"{step}{gradient}, \quad \eta = @", in_full(rate))
    elif optimiser == "momentum":
        template = rf"d \leftarrow \beta\,d + {gradient}, \quad {step}d, \quad \eta = @"
        yield formula(rf"{template}, \quad \beta = @", in_full(rate), beta)
        yield Note("That is momentum, and d starts at 0.")
    else:
        yield formula(
            rf"g = {gradient}, \quad m \leftarrow \beta\,m + (1 - \beta)\,g, \quad "
            r"v \leftarrow \beta_2\,v + (1 - \beta_2)\,g^2"
        )
        direction = r"\frac{m / (1 - \beta^t)}{\sqrt{v / (1 - \beta_2^t)} + \epsilon}"
        yield formula(rf"{step}{direction}, \quad \eta = @", in_full(rate))
        yield Note(
            f"That is Adam, for each weight at update t, with β = {beta}, β₂ = {num(ADAM_BETA_2)} "
            f"and ε = {num(ADAM_EPSILON)}. Both m and v start at 0."
        )


def penalty(kind: str, strength: float) -> Iterator[str]:
    if kind != "none":
        yield f"The penalty has λ = {in_full(strength)}, and leaves out any bias."
    if kind == "l1":
        yield (
            "A weight that would cross zero stops there. At zero, the penalty cancels up to λ of "
            "its gradient."
        )


def batches(problem: Problem, settings: Settings, epochs: int) -> str:
    rows, size, seed = len(problem.train), settings["batch"], settings["seed"]
    if not size or size >= rows:
        return "An epoch is one update, from all the points."
    rule = f"Each update takes a batch of {count(size, 'point')}, and L is then over that batch."
    if settings["order"] == "given":
        return f"{rule} The points are taken in the table's order."
    if rows > HAND_SIZED:
        return f"{rule} The points are shuffled before each epoch (seed {seed})."
    told = min(epochs, MOST_EPOCHS_LISTED)
    orders = [
        ", ".join(str(problem.number(i)) for batch in epoch if batch is not None for i in batch)
        for epoch in islice(epochs_of_batches(rows, size, seed), told)
    ]
    which = "first " * (told < epochs) + ("epochs take" if told > 1 else "epoch takes")
    return f"{rule} The {which} the points in the order {'; then '.join(orders)}."
