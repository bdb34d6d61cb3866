"""The models' pictures stay legible on awkward tables, on a laptop, a phone and a projector."""

import pytest

from tests.browser.test_legibility import ANYWHERE, PROBE
from tests.browser.test_own_data import upload
from tests.support.scenes import clouds

# The last of these is presented.
SIZES = [(1366, 768), (390, 844), (360, 800), (1366, 768)]
TABLES = {
    "long names": {"rows": 60, "columns": 2, "classes": 6, "scale": 1},
    "many columns": {"rows": 40, "columns": 30, "classes": 2, "scale": 12345.678},
    "tiny numbers": {"rows": 300, "columns": 2, "classes": 2, "scale": 1e-7},
    "many classes": {"rows": 45, "columns": 6, "classes": 9, "scale": 1},
}


def csv_of(rows, columns, classes, scale):
    X, y = clouds(1, rows, columns, classes)
    names = [f"Maximum width of wing number {n}" for n in range(columns)]
    lines = [[*map(str, x * scale), f"Wandering albatross {c}"] for x, c in zip(X, y, strict=True)]
    return "\n".join(",".join(cells) for cells in [[*names, "species"], *lines]).encode()


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("page", "panel"),
    [
        ("perceptron", "neuron"),
        ("svm", "alphas"),
        ("knn", "neighbours"),
        ("naive_bayes", "evidence"),
    ],
)
def test_no_text_is_small_cut_or_overprinted(visit, page, panel, table):
    app, faults = visit(f"{page}?panel={panel}", script=PROBE), []
    upload(app, "birds.csv", csv_of(**TABLES[table]))
    if TABLES[table]["columns"] > 2:
        app.page.goto(f"{app.page.url.split('#')[0]}&columns=all&panel={panel}")
    app.settled().page.evaluate("document.documentElement.requestFullscreen = null")
    for place, (width, height) in enumerate(SIZES, 1):
        app.page.set_viewport_size({"width": width, "height": height})
        if place == len(SIZES):
            app.press("p")
        for keys in (["Home", "ArrowRight"], ["ArrowRight"] * 3, ["End"], ["ArrowLeft"] * 2):
            app.press(*keys)
            assert app.settled()["panels"].locator("canvas").is_visible()
            found = app.page.evaluate("(limits) => illegible(12, limits)", ANYWHERE)
            faults += [f"{place}, step {app.step}: {one}" for one in found if "in panels" in one]
    assert not faults, "\n".join(faults[:12])
