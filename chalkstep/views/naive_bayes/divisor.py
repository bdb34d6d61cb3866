"""The choice of n or n − 1, on each page that fits naive Bayes."""

from chalkstep.settings.controls import Control

DIVISORS = {"n": "n", "n-1": "n − 1"}
DIVISOR_CONTROL = Control(
    "Variances divide by",
    "For the normal curves of naive Bayes, where n counts a class's rows.",
    names=DIVISORS,
    convention=True,
)
