"""Other browsers, old browsers, and hands that hold no mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser import drivers
from tests.browser.programs import until

PLAYER = "document.querySelector('[data-testid=player]:not([data-busy])')"
CANVAS = "document.querySelector('[data-testid=stage] canvas')"
CHOSEN = "document.querySelector('.cs-datasets select').selectedOptions[0]"
HOME, RIGHT = "\ue011", "\ue014"
# What has come to browsers since the oldest that the docs name.
WITHOUT_NOVELTIES = """
for (const name of Object.getOwnPropertyNames(Iterator.prototype)) delete Iterator.prototype[name];
for (const name of ["union", "intersection", "difference", "isSubsetOf", "isSupersetOf"])
  delete Set.prototype[name];
delete window.Iterator; delete Object.groupBy; delete Map.groupBy; delete Array.fromAsync;
delete Promise.withResolvers; delete Promise.try; delete URL.parse; delete AbortSignal.any;
delete RegExp.escape; delete Uint8Array.fromBase64; delete Uint8Array.prototype.toBase64;
delete Element.prototype.checkVisibility; delete window.requestIdleCallback;
delete ReadableStream.prototype[Symbol.asyncIterator];
"""


@pytest.mark.parametrize(
    ("launch", "host"),
    [(drivers.firefox, "server"), (drivers.webkit, "server"), (drivers.firefox, "site")],
    indirect=["host"],
)
def test_drawing_stepping_and_a_stored_table(launch, host, tmp_path):
    def shows(**facts):
        facts = {name: str(value) for name, value in facts.items()}
        until(lambda: facts.items() <= browser.ask(f"({{...{PLAYER}?.dataset}})").items())

    def text(test_id):
        return browser.ask(f"document.querySelector('[data-testid={test_id}]').textContent")

    with launch(tmp_path) as browser:
        browser.open(f"{host.url}/perceptron?data=blobs&size=10")
        shows(points=10)
        box = browser.ask(f"{CANVAS}.getBoundingClientRect().toJSON()")
        x, y = int(box["x"] + box["width"] / 4), int(box["y"] + box["height"] * 3 / 4)
        click = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        move = {"type": "pointerMove", "x": x, "y": y}
        browser.act({"type": "pointer", "id": "mouse", "actions": [move, *click]})
        shows(points=11)
        keys = [
            {"type": kind, "value": key}
            for key in (HOME, RIGHT, RIGHT)
            for kind in ("keyDown", "keyUp")
        ]
        browser.act({"type": "key", "id": "keys", "actions": keys})
        shows(step=2)
        until(lambda: "step=2&" in browser.ask("location.href"))
        working, table = text("working"), browser.ask(f"{CHOSEN}.value")
        assert table.startswith("own ") and any(map(str.isdigit, working))

        browser.reload()
        shows(points=11, step=2)
        assert (text("working"), browser.ask(f"{CHOSEN}.value")) == (working, table)

        browser.open(f"{host.url}/svm?panel=objectives&stored={table.removeprefix('own ')}")
        shows(points=11)
        assert browser.ask(f"{CHOSEN}.text").endswith("11 rows")
        until(lambda: browser.ask("Boolean(document.querySelector('.plot-container svg'))"))
        (tmp_path / "screen.png").write_bytes(browser.screenshot())


@pytest.mark.parametrize(
    ("page", "lacking"),
    [
        ("svm", "CanvasRenderingContext2D.prototype.reset"),
        ("", "HTMLElement.prototype.hidePopover"),
    ],
)
def test_an_old_browser_is_told_so(visit, server, page, lacking):
    app = visit("data:text/html,", wait=False)
    app.page.add_init_script(f"{WITHOUT_NOVELTIES} delete {lacking}")
    app.page.goto(f"{server.url}/{page}", wait_until="commit")
    expect(app.page.get_by_role("alert")).to_contain_text("too old for Chalkstep")


def test_nothing_needs_what_the_oldest_browsers_lack(visit, server):
    app = visit("data:text/html,", wait=False)
    app.page.add_init_script(WITHOUT_NOVELTIES)
    app.page.goto(server.url)
    app.go_to("SVM")
    points = app.points
    app.click_at(0, 0.5)
    assert "points=" in app.expect_points(points + 1).share()
    app.button("Objective").click()
    expect(app["panels"].locator(".plot-container").first).to_be_attached()
    app.button("The idea").click()
    expect(app["drawer"].locator("math").first).to_be_visible()


def swipe(app, pointer, start, end):
    session = app.page.context.new_cdp_session(app.page)
    places = [[a + (b - a) * n / 6 for a, b in zip(start, end, strict=True)] for n in range(7)]
    for phase, (x, y) in zip([0, *[1] * 6, 2], [*places, end], strict=True):
        if pointer == "touch":
            kind = ("touchStart", "touchMove", "touchEnd")[phase]
            touches = [{"x": x, "y": y}] if phase < 2 else []
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        else:
            kind = ("mousePressed", "mouseMoved", "mouseReleased")[phase]
            held = {"button": "left", "buttons": int(phase < 2), "clickCount": 1}
            event = {"type": kind, "x": x, "y": y, "pointerType": "pen"}
            session.send("Input.dispatchMouseEvent", event | held)


@pytest.mark.parametrize("pointer", ["touch", "pen"])
def test_a_finger_or_a_pen_draws_and_slides(visit, pointer):
    app = visit("perceptron?data=blobs&size=10", has_touch=True)
    swipe(app, pointer, app.pixel(-4, 4), app.pixel(-4, 1))
    expect(app.player).not_to_have_attribute("data-points", "10")
    assert app.settled().points > 11
    app.button("Undo").click()
    app.expect_points(10)

    slider = app.slider("Learning rate η")
    box = slider.bounding_box()
    share = int(slider.input_value()) / int(slider.get_attribute("max"))
    y = box["y"] + box["height"] / 2
    thumb = box["x"] + 8 + share * (box["width"] - 16)
    end = box["x"] + box["width"] - 2
    swipe(app, pointer, (thumb, y), (end, y))
    expect(app.field("Learning rate η")).not_to_have_value("1")
    assert slider.input_value() == slider.get_attribute("max")
    rate = app.settled().field("Learning rate η").input_value()
    app.page.wait_for_url(lambda url: f"&rate={rate}&" in url)
