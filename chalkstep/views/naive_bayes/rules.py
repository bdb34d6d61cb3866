"""The rules of naive Bayes, and what their symbols stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

PRODUCT = Rule(r"\text{product}(c) =", r"P(c) \prod_{j} P(x_j \mid c)")
SHARE = Rule(r"P($x \mid $c) =", r"\frac{$count}{$total}")
SMOOTHED_SHARE = Rule(
    r"P($x \mid $c) =",
    r"\frac{$count + $k}{$total + $k \left|V\right|}",
    in_numbers=r"\frac{$count + $k}{$total + $k \cdot $values}",
)
DENSITY = Rule(r"p($x \mid c) =", r"\frac{1}{\sqrt{2\pi\sigma^2}}\, e^{-($x - \mu)^2 / 2\sigma^2}")

TIPS = {
    "P": "probability: P(c) is the prior, P(value | c) a likelihood, and P(c | x) the posterior",
    "p": "a density: the height of the class's normal curve, which serves as the likelihood",
    "c": "a class",
    "x": "the case to classify: all of its values or words",
    "x_j": "the case's j-th value or word",
    "x_i": "this column's value in the class's i-th training row",
    "n": "the number of training rows in the class",
    "μ": "the mean of this column within the class",
    "σ": "the standard deviation of this column within the class; σ² is the variance",
    "e": "the base of the natural logarithm, about 2.718",
    "V": "the dictionary: all the different words seen in training",
    "product": "the class's prior, times the likelihood of each value or word so far",
    "log-odds": "ln of one class's product over the other's: above 0 favours the first",
}

NOTATION = Notation(tips=TIPS, count=r"\text{count}", total=r"\text{total}")
