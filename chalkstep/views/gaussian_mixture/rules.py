"""The rules of EM, and what the symbols in their formulas stand for."""

from functools import cache

from chalkstep.vocabulary.notation import Notation, Rule

DISTANCE = Rule("d_$j^2 =", r"(x - \mu_$j)^\top \Sigma_$j^{-1} (x - \mu_$j)")
DENSITY = Rule("N_$j$at_x =", r"\frac{\exp(-$distance / 2)}{\sqrt{\det(2\pi\Sigma_$j)}}")
# These are the same density, in the forms that are easiest to work by hand.
DENSITY_ON_A_LINE = Rule(
    DENSITY.left,
    r"\frac{1}{\sqrt{2\pi\sigma_$j^2}} \exp\left(-\frac{(x - \mu_$j)^2}{2\sigma_$j^2}\right)",
    in_numbers=r"\frac{1}{\sqrt{2\pi \cdot $variance}} "
    r"\exp\left(-\frac{($x - $mean)^2}{2 \cdot $variance}\right)",
)
DENSITY_IN_A_PLANE = Rule(
    DENSITY.left,
    r"\frac{\exp(-$distance / 2)}{2\pi \sqrt{\det \Sigma_$j}}",
    in_numbers=r"\frac{\exp(-$distance / 2)}{2\pi \sqrt{$determinant}}",
)
LOG_DENSITY = Rule(
    rf"\ln {DENSITY.left}",
    r"-\frac{$distance + \ln \det \Sigma_$j + D \ln(2\pi)}{2}",
    in_numbers=r"-\frac{$distance + $log_determinant + $D \cdot \ln(2\pi)}{2}",
)
RESPONSIBILITY = Rule(
    "$share =",
    r"\frac{\pi_$j N_$j$at}{\sum_{$m} \pi_$m N_$m$at}",
    in_numbers=r"\frac{$own}{$total}",
)
SIZE = Rule("n_$j =", r"\sum_{i} $r")
WEIGHT = Rule(r"\pi_$j =", r"\frac{n_$j}{n}")
MEAN = Rule(r"\mu_$j =", r"\frac{1}{n_$j} \sum_{i} $r x_i", in_numbers="$total / $size")
VARIANCE = Rule(
    r"\sigma_$j^2 =", r"\frac{1}{n_$j} \sum_{i} $r (x_i - \mu_$j)^2", in_numbers="$total / $size"
)
COVARIANCE_MATRIX = Rule(
    r"\Sigma_$j =", r"\frac{1}{n_$j} \sum_{i} $r (x_i - \mu_$j)(x_i - \mu_$j)^\top"
)
LOG_LIKELIHOOD = Rule(r"\ell =", r"\sum_{i} \ln \sum_{j} \pi_j N_j(x_i)")

# This spells the rules for any point i and any component j.
IN_GENERAL = Notation(r="r_{ij}", share="r_{ij}", at="(x_i)", at_x="(x)", distance=DISTANCE)
IDEA_FORMULAS = {
    "responsibility": IN_GENERAL.latex(RESPONSIBILITY),
    "log_likelihood": IN_GENERAL.latex(LOG_LIKELIHOOD),
    "size": IN_GENERAL.latex(SIZE),
    "weight": IN_GENERAL.latex(WEIGHT),
    "mean": IN_GENERAL.latex(MEAN),
    "covariance": IN_GENERAL.latex(COVARIANCE_MATRIX),
}


@cache
def for_component(j: int) -> Notation:
    """Returns the notation of a working, which is about one component."""
    return Notation(
        j=f"{{{j + 1}}}", m="j", r="r_i", share="r_$j", at="", at_x="", distance="d_$j^2"
    )


def notation_for(k: int, width: int) -> Notation:
    tips = {
        "ℓ": "the log-likelihood: the sum of the logarithm of the mixture's density at each point",
        "x": "a point's coordinates",
        "x_i": "the coordinates of point i",
        "r_i": "this component's responsibility for point i: its share of that point",
        "x_i1": "the first coordinate of point i",
        "x_i2": "the second coordinate of point i",
        "n": "the number of points",
        "D": "the number of inputs",
        "s_m": "the standard deviation of column m: this term returns ℓ to the data's own units",
        "cov": "the covariance of the two inputs in this component, which tilts its ellipse",
        "det": "the determinant: the larger it is, the more room the ellipse takes",
        "⊤": "transposed: the column written as a row",
    }
    variance = "variance" if width == 1 else "variance along each input"
    for j in ["j", *range(1, k + 1)]:
        tips |= {
            f"π_{j}": f"the weight of component {j}: its share of all the points",
            f"μ_{j}": f"the mean of component {j}",
            f"σ_{j}": f"squared, it is component {j}'s {variance}",
            f"Σ_{j}": f"the covariance matrix of component {j}: its variances and covariances",
            f"μ_{j}1": f"the first coordinate of the mean of component {j}",
            f"μ_{j}2": f"the second coordinate of the mean of component {j}",
            f"N_{j}": f"the density of Gaussian {j} at the point: the height of its bell there",
            f"d_{j}": f"the distance from mean {j} in standard deviations (Mahalanobis distance)",
            f"r_{j}": f"component {j}'s responsibility: the probability that it made this point",
            f"n_{j}": f"how many points component {j} has, counting each by its share",
        }
    return Notation(tips=tips)
