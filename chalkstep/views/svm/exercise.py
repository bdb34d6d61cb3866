"""A handful of points with whole coordinates, chosen so that the answer has short decimals."""

from fractions import Fraction
from itertools import product
from random import Random

from chalkstep.paper.exercise_table import packed

from .settings import SvmSettings

Place = tuple[int, int]
Labelled = list[tuple[Place, int]]

PLACES: list[Place] = [*product(range(7), range(7))]
# A kernel's values grow quickly with the coordinates.
NEAR_THE_ORIGIN: list[Place] = [*product(range(-2, 3), range(-2, 3))]
NORMALS = (1, 0), (0, 1), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1)
# n·x changes by one of these spans across the margin, so that w = 2n / span.
SPANS = 2, 4, 5
LEAST_ALPHA = Fraction(1, 20)
GAMMAS = {"poly": 0.5, "rbf": 0.1}


def new_exercise(settings: SvmSettings, random: Random) -> str:
    """Returns a new scene. Its margin is hard, unless a cost has been chosen."""
    kernel = settings.kernel
    if kernel == "linear":
        while not (points := _points_around_a_margin(random)):
            pass
    else:
        points = [*zip(random.sample(NEAR_THE_ORIGIN, 4), (1, 1, -1, -1), strict=True)]
    places, signs = zip(*random.sample(points, len(points)), strict=True)
    (x1, x2), labels = zip(*places, strict=True), ["+1" if y > 0 else "−1" for y in signs]
    query = f"points={packed({'x1': x1, 'x2': x2, 'y': labels})}&kernel={kernel}"
    if kernel in GAMMAS and not settings.gamma:
        query += f"&gamma={GAMMAS[kernel]}"
    return f"{query}&margin=hard" if settings.C == 1 else query


def _points_around_a_margin(random: Random) -> Labelled:
    """Returns one point on an edge, two on the other and three beyond, or none if that fails."""
    (n1, n2), span, y = random.choice(NORMALS), random.choice(SPANS), random.choice((1, -1))
    (u, v), way = random.choice(PLACES), random.choice((1, -1))
    across = {(p, q): way * (n1 * (p - u) + n2 * (q - v)) for p, q in PLACES}
    edge = [place for place in PLACES if across[place] == span]
    behind = [place for place in PLACES if across[place] < 0]
    beyond = [place for place in PLACES if across[place] > span]
    if min(len(edge), len(behind), len(beyond)) < 2:
        return []
    pair = random.sample(edge, 2)
    first, second = (n1 * (q - v) - n2 * (p - u) for p, q in pair)
    # Each side's α add up to ‖w‖²/2, and the pair's balance about the lone point.
    total, share = Fraction(2 * (n1**2 + n2**2), span**2), Fraction(second, second - first)
    alphas = total * share, total * (1 - share)
    if min(alphas) < LEAST_ALPHA or any(1000 % alpha.denominator for alpha in alphas):
        return []
    own, other = [(u, v), *random.sample(behind, 2)], [*pair, random.choice(beyond)]
    return [*((place, y) for place in own), *((place, -y) for place in other)]
