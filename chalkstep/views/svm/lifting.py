"""The kernel trick: the points lifted into 3D, and a kernel value as a lifted inner product."""

from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.svm.kernels import QUADRATIC, Gaussian, Power
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer, formula
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import GLYPHS, count, factor, in_full, monomial, num, subscript, vec

from .rules import PLAIN, POLYNOMIAL, RBF
from .wording import MOST_COORDINATES, kernel_between, point_of

MOST_FEATURES_SHOWN = 6
CAPTION = "Lifted, the boundary is this flat plane.<br>Rings: support vectors."


def identity(problem: Problem, machine: Machine) -> Iterator[Block]:
    """Works out K(x, z) for the strongest support vector of each side, and again by way of φ."""
    binary, kernel = machine.problem, machine.problem.kernel
    ends = [int(machine.weights.argmax()), int(machine.weights.argmin())]
    points = binary.X[binary.rows[ends]]
    (x, z), value = points, num(kernel_between(binary, points, points)[0, 1])
    first, second = (point_of(problem, binary, i) for i in ends)
    x_text, z_text = (vec(point, MOST_COORDINATES) for point in points)
    name = "RBF" if isinstance(kernel, Gaussian) else "polynomial"
    given = f"The {name} kernel, for ", first, f", x = {x_text}, and ", second, f", z = {z_text}."
    yield Note(say(*given))
    if isinstance(kernel, Gaussian):
        yield PLAIN.worked(RBF, value, gamma=num(kernel.gamma), squared=num(np.square(x - z).sum()))
        size = "infinitely many features"
    else:
        yield Notation(d=str(kernel.degree)).formula(
            rf"{POLYNOMIAL} = (@ \cdot @ + @)^{{$d}} = @",
            *(num(kernel.gamma), factor(_inner(x, z)), in_full(kernel.coef0), value),
        )
        if kernel.dimensions(len(x)) <= MOST_FEATURES_SHOWN:
            yield from _by_way_of_features(kernel, points)
            return
        size = f"{num(kernel.dimensions(len(x)))} features"
    yield Note(f"That equals φ(x)·φ(z) in a space of {size}. The kernel trick never visits it.")
    if QUADRATIC.dimensions(len(x)) <= MOST_FEATURES_SHOWN:
        # A hard margin might not exist there.
        patch = {"kernel": "quadratic", "margin": "soft"}
        yield Offer("See φ written out, with the quadratic kernel", patch)


def _inner(x: Array, z: Array) -> float:
    return float(zero_if_tiny(x @ z, abs(x) @ abs(z)))


def _by_way_of_features(kernel: Power, points: Array) -> Iterator[Block]:
    powers, factors = kernel.features(points.shape[1])
    lifted_x, lifted_z = kernel.lift(points)
    names = [f"x{subscript(n + 1)}" for n in range(points.shape[1])]
    features = [_feature(size, row, names) for row, size in zip(powers, factors, strict=True)]
    yield Note(f"The kernel trick saves going the long way, with φ(x) = ({', '.join(features)}):")
    products = repeated(r"@ \cdot @", len(powers))
    yield formula(
        rf"\varphi(x) \cdot \varphi(z) = {products} = @",
        *(factor(value) for pair in zip(lifted_x, lifted_z, strict=True) for value in pair),
        num(_inner(lifted_x, lifted_z)),
    )


def _feature(size: float, powers: Array, names: Sequence[str]) -> str:
    """Writes one feature of φ, such as 1.414x₁x₂."""
    inputs = [monomial([power], [name]) for power, name in zip(powers, names, strict=True) if power]
    return "".join(inputs if size == 1 and inputs else [num(size), *inputs])


def chart(problem: Problem, machine: Machine) -> panels.Chart:
    """Charts each point at the height of the part of f that is not linear, so f = 0 is a plane."""
    binary = machine.problem
    tilt, unit, title = _split(machine)
    heights = (binary.y - machine.r - problem.X @ tilt) / unit

    def cloud(rows: Array, **look: object) -> panels.Trace:
        places = _coordinates(problem.X[rows], heights[rows])
        return {"type": "scatter3d", **places, **look, "hoverinfo": "skip", "showlegend": False}

    # Plotly has no triangle among its 3D markers, so each class's shape is written as text.
    traces = [
        cloud(
            problem.y == c,
            mode="text",
            text=GLYPHS[colour],
            textposition="middle center",
            textfont={"size": 18, "color": f"@{colour}"},
        )
        for c, colour in enumerate(problem.colours)
    ]
    ring = {"size": 8, "color": "@model", "symbol": "circle-open"}
    traces.append(cloud(machine.support, mode="markers", marker=ring))
    (left, right), (near, far) = (panels.padded(values) for values in problem.X.T)
    corners = np.array([(left, near), (right, near), (right, far), (left, far)])
    plane = {
        "type": "mesh3d",
        **_coordinates(corners, -(corners @ tilt + machine.b) / unit),
        **{"i": [0, 0], "j": [1, 2], "k": [2, 3]},
        "color": "@ghost",
        "opacity": 0.45,
        "hoverinfo": "skip",
    }
    scene = {
        **{
            f"{name}axis": {"title": {"text": panels.label(text)}, "showticklabels": False}
            for name, text in zip("xyz", (*problem.names, "height"), strict=True)
        },
        "aspectmode": "manual",
        "aspectratio": {"x": 1.7, "y": 1.7, "z": 1},
        "camera": {"eye": {"x": 1.4, "y": -1.9, "z": 0.25}, "center": {"z": -0.06}},
    }
    captions = [
        {"text": text, "xref": "paper", "yref": "paper", "x": 0.5, "y": y, "showarrow": False}
        for text, y in ((f"height = {title}", 1), (CAPTION, 0))
    ]
    describes = (
        f"The points in three dimensions, at the height {title}. There the boundary is a flat "
        f"plane, held by {count(len(machine.support), 'support vector')}."
    )
    layout, leads = {"scene": scene, "annotations": captions}, _is_quadratic(machine)
    return panels.Chart("lifted", "3D", [*traces, plane], layout, leads=leads, describes=describes)


def _is_quadratic(machine: Machine) -> bool:
    return isinstance(machine.problem.kernel, Power) and machine.problem.kernel.degree == 2


def _split(machine: Machine) -> tuple[Array, float, str]:
    """Returns f's linear part, and the unit and the formula of the height that remains."""
    kernel = machine.problem.kernel
    if isinstance(kernel, Gaussian) or kernel.degree != 2:
        return np.zeros(2), 1.0, "f(x) − b"
    X = machine.problem.X
    square = kernel.gamma**2 * (X.T * machine.weights) @ X
    w = np.array([square[0, 0], 2 * square[0, 1], square[1, 1]])
    unit = float(w[abs(w).argmax()]) or 1.0
    title = ""
    for size, name in zip(np.round(w / unit, 3), ("x₁²", "x₁x₂", "x₂²"), strict=True):
        if size and title:
            title += " + " if size > 0 else " − "
            title += name if size == 1 else f"{num(abs(size))}{name}"
        elif size:
            title = name if size == 1 else f"{num(size)}{name}"
    return 2 * kernel.gamma * kernel.coef0 * machine.w, unit, title or "0"


def _coordinates(points: Array, heights: Array) -> dict[str, list[float]]:
    return dict(zip("xyz", panels.plain(np.column_stack([points, heights]).T), strict=True))
