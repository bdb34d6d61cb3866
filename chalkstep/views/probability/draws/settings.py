"""The settings of the coin and the die."""

from typing import Annotated, Any

from chalkstep.algorithms.core.settings import Numbers, Pattern, Range
from chalkstep.algorithms.probability.weights import Chance
from chalkstep.settings import control

from ..topic import TopicSettings, topic_is

MOST_DRAWS = 200
SEPARATORS = " ,;"
Imagined = Annotated[float, Range(0, 100)]


def typed_as(symbols: str, meaning: str) -> Pattern:
    """Returns a pattern of one symbol for each draw, with or without separators."""
    between = f"[{SEPARATORS}]*"
    return Pattern(
        f"{between}([{symbols}]{between}){{0,{MOST_DRAWS}}}", f"up to {MOST_DRAWS} {meaning}"
    )


def typed_draws(text: str) -> list[str]:
    return [symbol for symbol in text.upper() if symbol not in SEPARATORS]


def draws_at_random(settings: Any) -> bool:
    """Says whether the page's topic has draws, and the user has typed none of their own."""
    typed = {"coin": settings.flips, "die": settings.rolls}
    return settings.topic in typed and not typed_draws(typed[settings.topic])


def _imagined_flips(side: str) -> Any:
    return control(
        f"Prior: imagined {side}",
        "Imagining h heads and t tails is the prior Beta(h + 1, t + 1).",
        main=True,
        names={"0": "None"},
        shown=topic_is("coin"),
        default=2.0,
    )


Flips = Annotated[str, typed_as("HTht", "letters H and T")]
Rolls = Annotated[str, typed_as("1-6", "digits, 1 to 6")]


class DrawsSettings(TopicSettings):
    draws: Annotated[int, Range(1, MOST_DRAWS)] = control(
        "Draws",
        "How many are drawn at random, unless you type your own.",
        main=True,
        shown=draws_at_random,
        default=12,
    )


class CoinSettings(DrawsSettings):
    bias: Chance = control("Chance of heads θ", main=True, shown=topic_is("coin"), default=0.7)
    # Naming it again puts its control second.
    draws = DrawsSettings.fields["draws"]
    prior_heads: Imagined = _imagined_flips("heads")
    prior_tails: Imagined = _imagined_flips("tails")
    flips: Flips = control(
        "Your own flips",
        "Such as H H T H. They replace the random ones.",
        shown=topic_is("coin"),
        default="",
    )


class DieSettings(DrawsSettings):
    prior_each: Imagined = control(
        "Prior: imagined rolls per face",
        "Imagining m of each is the prior Dirichlet(m + 1). One each is Laplace smoothing.",
        main=True,
        names={"0": "None"},
        shown=topic_is("die"),
        default=1.0,
    )
    faces: Numbers = control(
        "Weights of the faces",
        "Two to six, typed or dragged.",
        main=True,
        shown=topic_is("die"),
        default=(0.1, 0.1, 0.1, 0.1, 0.1, 0.5),
    )
    rolls: Rolls = control(
        "Your own rolls",
        "Such as 6 1 6 2. They replace the random ones.",
        shown=topic_is("die"),
        default="",
    )
