"""The static site, on Python's own file server and under a sub-path."""

import json
import re
import shutil
import zlib
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from benchmarks.harness import FileServer, publish
from chalkstep.engine import answer_json
from chalkstep.running.catalogue import PAGES
from tests.browser.test_teaching import downloaded
from tests.support.scenes import ROOT

pytestmark = pytest.mark.parametrize("host", ["site"], indirect=True)

HEAVY = "neural_network?data=spiral&size=2000&hidden=8,8,8&batch=1&epochs=100000"
# The engine itself, past the replies that were worked out at build time.
START_A_WORKER = """async () => {
  const root = document.baseURI;
  const core = await fetch(root + document.body.innerHTML.match(/"core": "(.*?)"/)[1]);
  const text = core.body.pipeThrough(new DecompressionStream("gzip"));
  const files = (await new Response(text).json()).engine;
  const worker = new Worker(root + files.worker, { type: "module" });
  worker.postMessage({ root, files });
  window.ask = (body, dropping) => new Promise((resolve, reject) => {
    const ticket = URL.createObjectURL(new Blob(["wanted"]));
    worker.onmessage = ({ data }) => {
      if (data.failure) reject(data.failure);
      if (data.ticket && dropping) URL.revokeObjectURL(ticket);
      if ("reply" in data) resolve(data.reply);
    };
    worker.postMessage({ ticket, body, sent: Date.now() });
  });
}"""
KEPT = """async (release) => {
  const { installing, waiting, active } = (await navigator.serviceWorker.getRegistration()) ?? {};
  const isWhole = !installing && !waiting && active?.state === "activated";
  return isWhole && (await caches.keys()).filter((key) => !/-replies/.test(key)).length === release;
}"""
KEPT_LINKS = """async () => {
  const cache = await caches.open(`chalkstep-replies ${document.baseURI}`);
  return (await cache.keys()).map(({ url }) => url);
}"""


def opening(link):
    commands = [{"kind": "Open", "link": link}]
    return json.dumps({"kind": "Show", "commands": commands, "scene": None}, separators=(",", ":"))


def outcome_of(reply):
    shown = json.loads(reply)
    assert shown["kind"] == "Shown", shown
    film = json.loads(zlib.decompress(b64decode(shown["films"][0]["content"])))["content"]
    return shown["address"], *(film.get(part) for part in ("count", "stop", "outcome", "refusal"))


def frozen_links(page):
    for name in ("frozen_links.json", "format_1_links.json"):
        for one in json.loads((ROOT / "tests" / "files" / name).read_text("utf-8")):
            if one["page"] == page:
                yield one["query"]


def wait_until_kept(app, releases=1):
    for _ in range(300):
        if app.page.evaluate(KEPT, releases):
            return
        app.page.wait_for_timeout(100)
    pytest.fail("The site was not kept for use offline.")


@pytest.mark.parametrize("pages", [list(PAGES)[::2], list(PAGES)[1::2]], ids=["even", "odd"])
def test_every_example_preset_and_frozen_link_ends_as_it_does_in_the_app(visit, pages):
    page = visit("", wait=False).page
    page.evaluate(START_A_WORKER)
    links = [
        f"{name}?{query}"
        for name in pages
        for query in (PAGES[name].example, *PAGES[name].texts.presets.values(), *frozen_links(name))
    ]
    there = {
        link: outcome_of(page.evaluate("(body) => ask(body)", opening(link))) for link in links
    }
    assert there == {link: outcome_of(answer_json(opening(link))) for link in links}


def test_heavy_work_is_dropped_when_it_is_no_longer_wanted(visit):
    page = visit("", wait=False).page
    page.evaluate(START_A_WORKER)
    assert page.evaluate("(body) => ask(body, true)", opening(HEAVY)) == ""
    assert (
        "18 updates"
        in outcome_of(page.evaluate("(body) => ask(body)", opening("perceptron?data=and")))[3]
    )


def test_examples_presets_and_lessons_need_no_engine_and_strokes_wait_for_it(visit):
    app, held = visit("licences.txt", wait=False), []
    app.page.context.route("**/files/*.js", lambda route: held.append(route))
    app.page.goto(app.page.url.replace("licences.txt", ""))
    app.page.get_by_role("link", name="Margins <b>& more</b>").click()
    expect(app.settled()["caption"]).to_have_text("The widest street.")
    expect(app["outcome"]).to_contain_text("w = (2, 2), b = −3")
    app.button("Next scene").click()
    assert "points=" in app.expect_points(12).page.url
    app.page.goto(app.page.url.split("knn/")[0] + "perceptron")
    app.expect_points(30).button("Leave the lesson").click()
    app.preset("AND, by hand").press("Home", "ArrowRight")
    app.expect_step(1)

    for x in (0.3, 0.6):
        app.click_at(x, 0.2)
    expect(app.player).to_have_attribute("data-busy", "")
    assert app.points == 4
    held[-1].continue_()
    app.expect_points(6)


def test_a_reload_and_a_return_visit_need_no_engine(visit):
    def reopened_without_python(open_again):
        step, numbers, held = app.step, app.numbers(), []
        app.page.route("**/files/*.js", lambda route: held.append(route))
        open_again()
        app.expect_step(step)
        assert app.settled().numbers() == numbers
        app.page.unroute_all(behavior="ignoreErrors")
        app.page.reload()
        app.settled()

    def await_drawing(is_kept):
        for _ in range(300):
            if any("points" in url for url in app.page.evaluate(KEPT_LINKS)) == is_kept:
                return
            app.page.wait_for_timeout(100)
        pytest.fail("The kept replies did not follow the drawing.")

    # With no service worker to serve its script, Python can be kept from starting.
    app = visit("perceptron", service_workers="block")
    app.press("Home", "ArrowRight")
    expect(app.page).to_have_url(re.compile("step=1&"))
    reopened_without_python(app.page.reload)

    app.add_a_point()
    app.press("End")
    expect(app.page).to_have_url(re.compile("points=.*step=end&"))
    await_drawing(is_kept=True)
    reopened_without_python(app.page.reload)
    for name in ("Rename or delete your tables", "Delete", "Delete for good"):
        app.button(name).click()
    await_drawing(is_kept=False)

    link = app.page.url.split("perceptron/")[0] + "svm/?data=moons&size=12&step=2"
    app.page.goto(link)
    app.expect_points(12).page.goto(link.replace("step=2", "step=3"))
    app.expect_step(3)
    reopened_without_python(lambda: app.page.goto(link.replace("step=2", "step=3")))
    app.page.goto(link.replace("step=2", "step=9999"))
    expect(app.page.get_by_text("The link asks for step 9,999")).to_be_visible()


def test_a_link_shows_progress_and_a_bad_one_its_cause(visit):
    app = visit("svm?data=moons&C=nonsense", wait=False)
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    expect(app.page.get_by_role("alert")).to_contain_text("C must be a number")
    app.button("Open the page without it").click()
    app.expect_points(40)


def test_it_works_offline_and_an_update_replaces_it_whole(visit, site, tmp_path):
    folder = shutil.copytree(site.folder / "ml", tmp_path / "course")
    with FileServer(folder) as server:
        app = visit("knn", on=server)
        wait_until_kept(app)
        server.stop()
        for home in (f"{server.url}/index.html", server.url):
            app.page.goto(home)
            expect(app.page.locator(".cs-course a")).to_have_count(2)
        app.page.goto(f"{server.url}/svm?lesson=week-1")
        expect(app.settled()["caption"]).to_have_text("The widest street.")
        app.click_at(0.3, 0.2)
        app.expect_points(5).button("Objective").click()
        expect(app["panels"].locator(".plot-container")).to_be_attached()
        app.button("The idea").click()
        expect(app["drawer"]).to_contain_text("margin")

        (lesson := tmp_path / "new.txt").write_text("chalkstep lesson 2\nscene: pca?data=iris\n")
        (folder / "CNAME").write_text("mine")
        before = {path.name for path in (folder / "files").iterdir()}
        publish(folder, "--lesson", lesson)
        assert before - {path.name for path in (folder / "files").iterdir()}
        assert (folder / "CNAME").read_text() == "mine"
        server.start()
        app.button("Export").click()
        assert downloaded(app, "Offline player", tmp_path).stat().st_size > 2_000_000
        app.page.reload()
        app.expect_points(5)
        assert "points=" not in server.output()
        wait_until_kept(app, releases=2)
        server.stop()
        app.page.goto(f"{server.url}/")
        expect(app.page.locator(".cs-course a")).to_have_text(["new"])
        app.page.get_by_role("link", name="new", exact=True).click()
        app.expect_points(150)


def test_the_app_makes_links_for_a_published_site(visit, server, site):
    app = visit("perceptron?data=and&step=5", on=server)
    app.button("Share").click()
    app.type_into("Published site, for links that others can open", "not an address")
    expect(app.page.get_by_text("That is not a web address")).to_be_visible()
    app.type_into("Published site, for links that others can open", f"{site.url}/svm")
    expect(app.page.get_by_role("img", name="QR code of the link")).to_be_visible()
    app.page.reload()
    link = app.settled().share()
    assert link.startswith(f"{site.url}/perceptron/?")
    assert visit(link).numbers() == app.numbers()


def test_a_first_visit_sends_the_server_none_of_a_links_data(visit, server, site):
    app = visit("perceptron?data=and", on=server)
    app.click_at(0.5, 1.5)
    app.expect_points(5).button("Share").click()
    app.type_into("Published site, for links that others can open", site.url)
    expect(app.page.get_by_label("Link", exact=True)).to_have_value(re.compile("/perceptron/#v="))
    link = app.page.get_by_label("Link", exact=True).input_value()
    opened = visit(link)
    assert opened.numbers() == app.numbers()
    opened.click_at(1.5, 0.5)
    assert "/perceptron/#" in opened.expect_points(6).share()
    # The same link, pasted over the drawing's address, means just what it holds.
    opened.page.goto(link)
    opened.expect_points(5).page.go_back()
    opened.expect_points(6)
    assert "points=" not in site.output()


def test_python_starts_where_scripts_are_served_as_plain_text(visit):
    app = visit("licences.txt", wait=False)
    app.page.context.route(
        "**/files/*.js",
        lambda route: route.fulfill(response=route.fetch(), content_type="text/plain"),
    )
    app.page.goto(app.page.url.replace("licences.txt", "perceptron/?data=and&rate=2"))
    expect(app.settled()["outcome"]).to_contain_text("Converged")


def test_two_sites_of_one_origin_keep_their_own_scores(visit, site, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).symlink_to(site.folder / "ml")
    with FileServer(tmp_path / "one") as server:
        app = visit("perceptron/", on=server)
        app.button("Predict").click()
        app.button("Yes").click()
        expect(app["question"]).to_contain_text(re.compile("Score . of 1"))
        app.page.goto(server.url.replace("/one", "/two/perceptron/"))
        app.settled().button("Predict").click()
        expect(app["question"]).to_contain_text("Score 0 of 0")


def test_the_site_names_its_licences(visit, site):
    notices = (site.folder / "ml" / "licences.txt").read_text("utf-8")
    for name in ("Pyodide", "numpy", "msgspec", "calamine", "chardet", "plotly", "Source Sans"):
        assert name in notices
