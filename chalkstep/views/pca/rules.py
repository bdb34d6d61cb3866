"""The rules of PCA, and what the symbols in their formulas stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

MEAN = Rule(r"\mu =", r"\frac{1}{n} \sum_{i} x_i", in_numbers=r"\frac{$total}{$n}")
COVARIANCE = Rule(
    "C_{$j$k} =",
    r"\frac{1}{$divisor} \sum_{i} (x_{i$j} - \mu_$j)(x_{i$k} - \mu_$k)",
    in_numbers=r"\frac{$total}{$n}",
)
# The symbol `$which` is a component's subscript, or nothing.
SCORE = Rule("z$which =", r"v$which \cdot (x - \mu)", in_numbers="$products")
REBUILT = Rule(r"\hat{x} =", r"\mu + \sum_{j} z_j v_j")

IDEA_FORMULAS = {"score": Notation(which="").latex(SCORE), "rebuilt": str(REBUILT)}

TIPS = {
    "x": "a point: its value in each column",
    "x_i": "point i: its value in each column",
    "x_i1": "point i's value in the first column",
    "x_i2": "point i's value in the second column",
    "x̂": "x hat, the point as rebuilt from its scores alone",
    "n": "the number of points",
    "μ": "mu, the mean of the points, column by column",
    "μ_1": "the mean of the first column",
    "μ_2": "the mean of the second column",
    "C": "the covariance matrix; with two subscripts, the covariance of those two columns",
    "u": "the axis that you are trying, as a vector of length 1; with a subscript, one entry of it",
    "v": "a principal component: an eigenvector of C, of length 1",
    "λ": "lambda, an eigenvalue of C: the variance along its principal component",
    "z": "a score: how far the point lies from the mean, along one principal component",
    "det": "the determinant: it is zero just where λ is an eigenvalue",
    "I": "the identity matrix: ones on the diagonal, and zeros elsewhere",
    "share": "the fraction of the total variance that lies along this component",
    "error": "the reconstruction error: the mean squared distance from a point to its rebuilt self",
}
