"""The SVM's rules, how they are spelt for each kernel and margin, and what the symbols mean."""

from functools import cache

import numpy as np

from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.machine import BinaryProblem
from chalkstep.vocabulary.notation import Notation, Rule, Spelling

# These state the primal problem.
SCORE = Rule("f(x) =", r"w \cdot $lifted_x + b", in_numbers="$terms")
WIDTH = Rule(r"\text{margin width$in_space} =", r"2 / \|w\|", in_numbers="2 / $length")
SLACK = Rule(r"\xi =", r"\max(0, 1 - y\,f(x))")
PRIMAL = Rule("P =", r"\tfrac{1}{2}\|w\|^2$plus_slack", in_numbers=r"$half + $C \cdot $slack")
CONSTRAINT = r"y_i\,f(x_i) \ge 1$minus_slack"

# These state the dual problem.
WEIGHTS = Rule("w =", r"\sum_{i} \alpha_i\,y_i\,$lifted_x_i", in_numbers="$terms")
SQUARED_LENGTH = Rule(r"\|w\|^2 =", r"\sum_{i} \sum_{j} \alpha_i \alpha_j\,y_i y_j\,K_{ij}")
DUAL = Rule("D =", r"\sum_{i} \alpha_i - \tfrac{1}{2}$squared_length", in_numbers="$total - $half")
BALANCE = r"\sum_{i} \alpha_i\,y_i = 0"
BOX = r"0 \le \alpha_i \le C"

# These are the steps of SMO.
ERRORS = {k: Rule(f"E_{k} =", f"f(x_{k}) - y_{k}", in_numbers="$f - $y") for k in "ij"}
CURVATURE = Rule(r"\eta =", "K_{ii} + K_{jj} - 2K_{ij}")
BEST_ALPHA = Rule(r"\alpha_j \leftarrow", r"\alpha_j + y_j (E_i - E_j) / \eta")

RBF = Rule("K =", r"\exp({-}\gamma\,\|x - z\|^2)", in_numbers=r"\exp(-$gamma \cdot $squared)")
POLYNOMIAL = Rule("K =", r"(\gamma\,x \cdot z + c)^{$d}")
INNER_PRODUCT = r"K(x, z) = \varphi(x) \cdot \varphi(z)"

FLAT: dict[str, Spelling] = {"lifted_x": "x", "lifted_x_i": "x_i", "in_space": ""}
LIFTED: dict[str, Spelling] = {
    "lifted_x": r"\varphi(x)",
    "lifted_x_i": r"\varphi(x_i)",
    "in_space": " in feature space",
}
HARD: dict[str, Spelling] = {"plus_slack": "", "minus_slack": "", "box": r"\alpha_i \ge 0"}
SOFT: dict[str, Spelling] = {
    "plus_slack": r" + C \sum_{i} \xi_i",
    "minus_slack": r" - \xi_i",
    "box": BOX,
}
COMMON: dict[str, Spelling] = {
    "width": WIDTH,
    "slack": SLACK,
    "primal": PRIMAL,
    "best_alpha": BEST_ALPHA,
    "squared_length": r"\|w\|^2",
}
TIPS = {
    "x": "a point's input values",
    "x_i": "the input values of point i",
    "x_j": "the input values of point j",
    "z": "a second point's input values",
    "y": "a point's label: +1 for one class, and −1 for the other",
    "f": "the score: 0 on the boundary, and −1 and +1 on the two edges of the margin",
    "w": "the weight vector, at right angles to the boundary; the shorter, the wider the margin",
    "b": "the bias, which shifts the boundary without turning it",
    "ξ": "slack, $slack: 0 on the margin's edge or beyond it, 1 on the boundary",
    "C": "the cost of each unit of slack, and the largest that an α may be",
    "α": "a point's weight in w, its Lagrange multiplier: above 0 only for a support vector",
    "Δ": "the change in what follows: its new value minus its old one",
    "P": "the primal objective, to be minimised: small for a wide margin with little slack",
    "D": "the dual objective, which SMO maximises; at the optimum it equals P",
    "E": "a point's error: its score minus its label, so 0 on its own edge of the margin",
    "η": "the squared distance between the pair, as the kernel measures it; it divides the step",
    "L": "the lowest that αⱼ may go, if both α are to stay between 0 and C",
    "H": "the highest that αⱼ may go, if both α are to stay between 0 and C",
    "K": "the kernel: the dot product of two points in feature space; for a linear kernel, x·z",
    "K_ii": "the kernel of point i with itself; for a linear kernel, xᵢ·xᵢ",
    "K_jj": "the kernel of point j with itself; for a linear kernel, xⱼ·xⱼ",
    "K_ij": "the kernel of points i and j; for a linear kernel, xᵢ·xⱼ",
    "φ": "the feature map, which takes a point to a space where the boundary is flat",
    "γ": "the kernel's scale: in RBF, a larger γ makes each point's influence more local",
    "c": "the polynomial kernel's constant, which gives it terms of lower degree",
    "m": "the least y f(x) of any point; dividing w and b by it leaves none inside the margin",
    "n": "how many points have an α that is above 0, and below any limit C",
}


def notation_of(binary: BinaryProblem) -> Notation:
    return _notation(is_linear=binary.kernel is LINEAR, is_hard=bool(np.isinf(binary.C)))


@cache
def _notation(is_linear: bool, is_hard: bool) -> Notation:
    symbols = COMMON | (FLAT if is_linear else LIFTED) | (HARD if is_hard else SOFT)
    return Notation("w", TIPS, **symbols)


# This serves any rule that is the same for every kernel and margin.
PLAIN = _notation(is_linear=True, is_hard=False)

IDEA_FORMULAS = {
    "score": PLAIN.latex(SCORE),
    "width": WIDTH.right,
    "slack": str(SLACK),
    "primal": PLAIN.latex(PRIMAL),
    "inner_product": INNER_PRODUCT,
    "polynomial": PLAIN.latex(POLYNOMIAL.right),
    "rbf": RBF.right,
    "box": BOX,
    "balance": BALANCE,
    "weights": _notation(is_linear=False, is_hard=False).latex(WEIGHTS),
    "dual": Notation(squared_length=f" {SQUARED_LENGTH.right}").latex(DUAL),
    "error": str(ERRORS["i"]),
    "curvature": str(CURVATURE),
    "best_alpha": str(BEST_ALPHA),
}
