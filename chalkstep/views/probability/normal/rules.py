"""The rules of the normal distribution, and what their symbols stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

DENSITY = Rule("f(x) =", r"\frac{1}{\sigma \sqrt{2 \pi}} \, e^{-(x - \mu)^2 / (2 \sigma^2)}")
Z_SCORE = Rule("z =", r"\frac{$x - $mean}{$sd}")
AREA_BELOW = Rule(r"P(X \le $x) =", r"\Phi($z)")
TIPS = {
    "f": "the density: the height of the curve, whose area is probability",
    "P": "the probability of what is in the brackets",
    "X": "the random variable: a value drawn from this normal distribution",
    "x": "one value that X might take",
    "μ": "the mean: where the curve peaks",
    "σ": "the standard deviation: how wide the curve is",
    "e": "the base of the natural logarithm, about 2.718",
    "z": "the z-score: how many standard deviations a value lies above the mean",
    "Φ": "the area under the standard normal curve to the left of z",
}
NOTATION = Notation(tips=TIPS, mean=r"\mu", sd=r"\sigma")
