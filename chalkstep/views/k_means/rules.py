"""The cost that k-means lowers, and what the symbols in its formulas stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

COST = Rule("J =", r"\sum_{i} \|x_i - \mu_{c(i)}\|^2", in_numbers="$by_cluster")


def notation_for(k: int) -> Notation:
    tips = {
        "J": "the cost: the sum of the squared distances from each point to its own centre",
        "x": "a point's coordinates",
        "x_i": "the coordinates of point i",
        "μ": "the centre of a cluster",
        "μ_c(i)": "the centre of the cluster that point i is in",
        "P": "the probability that this point is the one picked",
        "D": "this point's distance from the nearest centre picked so far",
        "D_i": "the distance of point i from the nearest centre picked so far",
        "n": "the number of points",
    }
    for j in range(1, k + 1):
        tips |= {
            f"μ_{j}": f"the centre of cluster {j}",
            f"d_{j}": f"the distance from this point to centre {j}",
            f"n_{j}": f"the number of points in cluster {j}",
        }
    return Notation(tips=tips)
