"""The stage's real pixels: regions that agree with the model, and points that stand out."""

import base64
import json

import numpy as np
import pytest

from chalkstep.engine.sharing import full_query
from tests.support.contrast import channels, contrast
from tests.support.regions import colours_by, on_borders
from tests.support.scenes import run_of, scene_of, table

READ_PIXELS = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return [canvas.width, btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""))];
}"""
FAINTEST, DEEPEST, NEIGHBOURHOOD = 0.07, 0.33, 0.1
AROUND = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(16) * np.pi / 8])


class Picture:
    def __init__(self, app):
        self.canvas = app["stage"].locator("canvas")
        window, box = json.loads(self.canvas.get_attribute("data-plot"))
        self.window, self.size = np.array(window), np.array([box["width"], box["height"]])
        self.corner = np.array([box["left"], box["top"]])
        width, data = self.canvas.evaluate(READ_PIXELS)
        self.pixels = np.frombuffer(base64.b64decode(data), np.uint8).reshape(-1, width, 4)[..., :3]
        self.density = width / self.canvas.bounding_box()["width"]
        self.paper = self.ink("paper")
        self.inks = np.array([self.ink(f"class-{n}") for n in range(6)])

    def ink(self, name):
        read = "(canvas, name) => getComputedStyle(canvas).getPropertyValue(name)"
        return channels(self.canvas.evaluate(read, f"--cs-{name}"))

    def at(self, pixels):
        x, y = np.moveaxis((pixels * self.density).astype(int), -1, 0)
        return self.pixels[y, x].astype(float)

    def places(self, pixels):
        shares = (pixels - self.corner) / self.size * (1, -1) + (0, 1)
        return self.window[:, 0] + shares * np.ptp(self.window, axis=1)

    def pixels_of(self, places):
        shares = (places - self.window[:, 0]) / np.ptp(self.window, axis=1)
        return self.corner + (shares * (1, -1) + (0, 1)) * self.size

    def classes_at(self, pixels, classes):
        """Returns the class whose tint each pixel has, or −1 under a line, a point or some text."""
        tints, inks = self.at(pixels) - self.paper, self.inks[:classes] - self.paper
        alphas = tints @ inks.T / (inks**2).sum(axis=1)
        misses = np.linalg.norm(tints[:, None] - alphas[..., None] * inks, axis=2)
        misses[(alphas < FAINTEST - 0.01) | (alphas > DEEPEST + 0.01)] = np.inf
        is_flat = np.all(
            [self.at(pixels + step) == self.at(pixels) for step in AROUND[::4]], (0, 2)
        )
        return np.where(is_flat & (misses.min(axis=1) < 3), misses.argmin(axis=1), -1)


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("knn", "k=4&query=4.9,-4.9"),
        ("knn", "k=2&metric=manhattan&grid=1&query=4.9,-4.9"),
        ("knn", "weighting=distance&query=4.9,-4.9"),
        ("ensemble", "rounds=8"),
        ("ensemble", "method=adaboost"),
        ("evaluation", "question=errors&classifier=knn"),
    ],
)
def test_the_shading_is_the_model_s_answer_at_any_zoom(visit, page, query):
    query = f"data=three&size=40&noise=0.8&{query}"
    result, random = run_of(page, query), np.random.default_rng(0)
    truth = colours_by(result.plane, result.trace.last.model.predict)
    low, spans = result.plane.window[:, 0], np.ptp(result.plane.window, axis=1)
    borders = on_borders(truth, random)
    points = (result.plane.places - low) / spans
    # This place is on a border, and as far as can be from the points and the query.
    gaps = np.linalg.norm(borders[:, None] - [*points, *[(1, 0), (0.8, 0.2)]], axis=2).min(axis=1)
    for zoom, middle in ((0.25, 0.5), (8, borders[0]), (200, borders[gaps.argmax()])):
        window = (low + middle * spans)[:, None] + np.outer(spans / zoom, (-0.5, 0.5))
        app = visit(f"{page}?{query}&step=end&zoom={','.join(map(str, window.ravel().tolist()))}")
        picture = Picture(app)
        assert picture.window == pytest.approx(window)
        pixels = picture.corner + random.integers(3, picture.size - 3, (6000, 2)) + 0.5

        def answers(pixels, picture=picture):
            return truth((picture.places(pixels) - low) / spans)

        expected, drawn = answers(pixels), picture.classes_at(pixels, 3)
        is_clear = np.all([answers(pixels + 2 * step) == expected for step in AROUND], axis=0)
        is_read = is_clear & (drawn >= 0)
        assert is_read.mean() > 0.4
        assert len(set(drawn[is_read])) > 1
        assert pixels[is_read & (drawn != expected)].tolist() == [], zoom
        app.page.close()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_point_stands_out_from_every_region(visit, theme):
    rows = [(x, y, label) for x, label in enumerate("ABCDEF") for y in range(3)]
    scene = scene_of("knn", "k=1&test=0.3&query=5.4,2.4", table(rows))
    app = visit(f"knn?{full_query(scene, '')}", color_scheme=theme, device_scale_factor=3)
    for step in ("End", "ArrowLeft"):
        # At the step before the last, the points that are not neighbours are faded.
        app.press(step)
        picture = Picture(app.settled())
        assert (picture.paper.mean() < 128) == (theme == "dark")
        shades = picture.paper + DEEPEST * (picture.inks - picture.paper)
        shades = np.vstack([shades, picture.paper])
        shades = np.vstack([shades, shades + NEIGHBOURHOOD * (picture.ink("focus") - shades)])
        for middle in picture.pixels_of(np.array([row[:2] for row in rows])):
            rays = picture.at(middle + AROUND[:, None] * np.arange(0, 13, 0.25)[:, None])
            least = contrast(rays[:, :, None], shades).min(axis=2)
            assert least.max(axis=1).min() >= 3
