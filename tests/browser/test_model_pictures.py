"""The models' pictures stay legible on awkward tables, on a laptop, a phone and a projector."""

import pytest

from chalkstep.inputs.link import write_query
from tests.browser.test_legibility import ANYWHERE, PROBE
from tests.support.scenes import clouds, scene_of, table

# The last of these is presented.
SIZES = [(1366, 768), (390, 720), (360, 720), (1366, 768)]
PICTURES = {"perceptron": "neuron", "svm": "alphas", "knn": "neighbours", "naive_bayes": "evidence"}
TABLES = {
    "six classes": {"rows": 36, "columns": 2, "classes": 6, "scale": 1},
    "many columns": {"rows": 20, "columns": 30, "classes": 2, "scale": 12345.678},
    "tiny numbers": {"rows": 150, "columns": 2, "classes": 2, "scale": 1e-7},
}


def birds(rows, columns, classes, scale):
    X, y = clouds(1, rows, columns, classes)
    names = [f"Maximum width of wing number {n}" for n in range(columns)]
    cells = [(*x * scale, f"Wandering albatross {c}") for x, c in zip(X.round(3), y, strict=True)]
    return table(cells, [*names, "species"])


@pytest.mark.parametrize("shape", TABLES)
@pytest.mark.parametrize("page", PICTURES)
def test_no_text_is_small_cut_or_overprinted(visit, page, shape):
    params = scene_of(page, "columns=all", birds(**TABLES[shape])).params()
    app = visit(f"{page}?{write_query(params | {'panel': PICTURES[page]})}", script=PROBE)
    app.page.evaluate("document.documentElement.requestFullscreen = null")
    faults = []
    for place, (width, height) in enumerate(SIZES, 1):
        app.page.set_viewport_size({"width": width, "height": height})
        if place == len(SIZES):
            app.press("p")
        for keys in (["Home", "ArrowRight"], ["ArrowRight"] * 3, ["End"], ["ArrowLeft"] * 2):
            app.press(*keys)
            found = app.settled().page.evaluate("(limits) => illegible(12, limits)", ANYWHERE)
            box = app["panels"].locator("canvas").bounding_box()
            where = f"{box['width']:.0f} × {box['height']:.0f}, step {app.step}"
            faults += [f"{where}: {one}" for one in found if "in panels" in one]
    assert not faults, "\n".join(faults)
