"""The user's work outlasts presets, Back, reloads, restarts and a second tab."""

import json
from collections import Counter
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.harness import FileServer, Server
from tests.browser.app import App
from tests.browser.test_stage import rows_in
from tests.browser.test_table_editor import open_table, type_in_cell
from tests.support.scenes import ROOT

PAGES = ("Perceptron", "SVM", "kNN", "Tree")
STORE_AS_RELEASED = """async (tables) => {
  const opening = indexedDB.open("chalkstep", 1);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("tables", { keyPath: "key" }).createIndex("used", "used");
  await new Promise((resolve) => { opening.onsuccess = resolve; });
  const writing = opening.result.transaction("tables", "readwrite");
  for (const table of tables) writing.objectStore("tables").put(table);
  await new Promise((resolve) => { writing.oncomplete = resolve; });
}"""


def own_tables(app):
    return app.player.locator("optgroup[label=Yours] option")


def second_tab(app):
    other = App(app.page.context.new_page())
    other.errors = app.errors
    other.page.goto(app.page.url)
    return other.settled()


class Model:
    """Each table's versions, oldest first, and the table on each page of the history."""

    def __init__(self, app, server, random):
        self.app, self.server, self.random = app, server, random
        self.versions, self.history = {}, [["Perceptron", None]]

    @property
    def table(self):
        return self.history[-1][1]

    def change(self, act, rows_after):
        before = self.versions[self.table][-1] if self.table else rows_in(self.app.page.url)
        act()
        if not self.table:
            self.history[-1][1] = own_tables(self.app).first.get_attribute("value")
            assert self.table not in self.versions
            self.versions[self.table] = [before]
        self.versions[self.table].append(rows_after(before))

    def draw(self):
        app = self.app
        if not self.table:
            self.sample()
        taken = {row[:2] for row in rows_in(app.page.url)}
        places = [(str(x), str(y)) for x in range(-4, 5) for y in (-4, 4)]
        x, y = self.random.choice([place for place in places if place not in taken])
        if app.button("Snap to grid").get_attribute("aria-pressed") == "false":
            app.button("Snap to grid").click()
        else:
            app.press("Escape")
        self.change(lambda: app.click_at(int(x), int(y)), lambda rows: [*rows, (x, y, "A")])
        # Sometimes before Python can have heard of it.
        if self.random.random() < 0.4:
            app.page.reload()

    def edit(self):
        if not self.table:
            self.sample()
        x = str(self.random.randrange(-399, 400, 2) / 100)

        def retype():
            type_in_cell(open_table(self.app), 1, 1, x)
            self.app.button("Apply").click()
            expect(self.app.page.get_by_role("dialog")).to_have_count(0)

        self.change(retype, lambda rows: [(x, *rows[0][1:]), *rows[1:]])

    def undo(self):
        if self.table and len(self.versions[self.table]) > 1:
            self.app.press("Control+z")
            self.versions[self.table].pop()

    def sample(self):
        name = self.random.choice(["moons", "blobs"])
        self.app.reach("combobox", "Dataset").select_option(name)
        self.app.settled().type_into("Size", "6")
        self.app.settled()
        self.history[-1][1] = None

    def preset(self):
        self.app.button("Presets").click()
        self.random.choice(self.app["drawer"].locator(".cs-choices button:visible").all()).click()
        self.history[-1][1] = None

    def pick(self):
        if self.versions:
            self.history[-1][1] = self.random.choice(list(self.versions))
            self.app.reach("combobox", "Dataset").select_option(self.table)

    def navigate(self):
        page = self.random.choice([one for one in PAGES if one != self.history[-1][0]])
        self.app.go_to(page)
        self.history.append([page, self.table])

    def back(self):
        if len(self.history) > 1:
            self.app.page.go_back()
            self.history.pop()

    def reload(self):
        self.app.page.reload()

    def restart(self):
        self.server.stop()
        self.server.start()

    def check(self):
        app = self.app.settled()
        listed = {one.get_attribute("value") for one in own_tables(app).all()}
        assert listed == self.versions.keys()
        if self.table:
            assert app.chosen("Dataset").get_attribute("value") == self.table
            assert rows_in(app.page.url) == self.versions[self.table][-1]


@pytest.mark.parametrize(("seed", "host"), [(0, "site"), (1, "server")], indirect=["host"])
def test_nothing_is_missing_after_a_random_run(visit, host, seed):
    moves = Counter(
        draw=6, edit=2, undo=2, preset=2, pick=2, navigate=4, back=3, reload=1, restart=1
    )
    random, moves = Random(seed), list(moves.elements())
    random.shuffle(moves)
    with FileServer(host.folder / "ml") if isinstance(host, FileServer) else Server() as server:
        model = Model(visit("perceptron?data=blobs&size=6", on=server), server, random)
        for move in ["draw", *moves]:
            print(move)
            getattr(model, move)()
            model.check()
        assert len(model.versions) > 1
        for key in model.versions:
            model.history[-1][1] = key
            model.app.reach("combobox", "Dataset").select_option(key)
            model.check()


def test_two_tabs_draw_on_one_table_and_a_name_and_a_deletion_reach_both(visit):
    app = visit("knn?data=moons&size=10")
    app.click_at(4, 4)
    other = second_tab(app.expect_points(11))
    other.click_at(-4, -4)
    app.expect_points(12).click_at(4, -4)
    assert rows_in(other.expect_points(13).page.url) == rows_in(app.expect_points(13).page.url)
    expect(own_tables(other)).to_have_text(["Moons, edited: 13 rows"])

    app.button("Rename or delete your tables").click()
    app.type_into("Name", "Week <b>3</b>")
    expect(own_tables(other)).to_have_text(["Week <b>3</b>: 13 rows"])
    other.button("Rename or delete your tables").click()
    other.button("Delete").click()
    other.button("Delete for good").click()
    expect(own_tables(app)).to_have_count(0)
    app.expect_points(45).page.reload()
    expect(own_tables(app.settled())).to_have_count(0)


def test_a_table_keeps_its_settings_across_a_preset_and_a_reload(visit):
    app = visit("perceptron?data=moons&size=10")
    app.click_at(4, 4)
    app.expect_points(11).type_into("Learning rate η", "0.37")
    app.settled().preset("AND, by hand").page.reload()
    app.expect_points(4).choose("Dataset", "Moons, edited")
    expect(app.expect_points(11).field("Learning rate η")).to_have_value("0.37")


def test_a_table_deleted_in_a_tab_that_was_reloaded_leaves_the_other_on_the_example(visit):
    app = visit("knn?data=moons&size=10")
    for count, place in enumerate([(4, 4), (-4, 4)], 11):
        app.click_at(*place)
        app.expect_points(count)
    other = second_tab(app)
    for name in ("Rename or delete your tables", "Delete", "Delete for good"):
        other.button(name).click()
    expect(app.page.get_by_text("has been deleted")).to_be_visible()
    expect(app.expect_points(45).chosen("Dataset")).to_have_text("Three blobs")


def test_a_followed_link_holds_its_own_points_and_is_listed_once(visit):
    app = visit("knn?data=moons&size=10")
    app.click_at(4, 4)
    link = app.expect_points(11).page.url
    app.click_at(-4, -4)
    app.expect_points(12)
    for _ in range(2):
        app.page.goto("about:blank")
        app.page.goto(link)
        expect(own_tables(app.expect_points(11))).to_have_count(2)


def test_tables_that_the_first_release_stored_are_listed_and_open(visit):
    stored = json.loads((ROOT / "tests" / "files" / "format_1_tables.json").read_text("utf-8"))
    app = visit("", wait=False)
    app.page.evaluate(STORE_AS_RELEASED, stored["tables"])
    app.page.goto(app.page.url + stored["address"])
    assert app.settled().numbers()[0] == stored["narration"]
    expect(own_tables(app)).to_have_text(stored["listed"])
    app.page.reload()
    expect(own_tables(app.settled())).to_have_text(stored["listed"])


@pytest.mark.parametrize(
    "refusal",
    [
        "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }",
        "IDBTransaction.prototype.commit = function () { this.abort() }",
    ],
)
def test_a_browser_that_refuses_to_store_says_so_and_goes_on(visit, refusal):
    app = visit("", wait=False)
    app.page.add_init_script(refusal)
    app.page.goto(f"{app.page.url}knn?data=moons&size=10")
    expect(app.settled().player.get_by_role("alert")).to_have_count(0)
    app.click_at(4, 4)
    expect(app.player.get_by_role("alert")).to_contain_text("would not store your work")
    app.expect_points(11).choose("Dataset", "Iris")
    app.expect_points(150).choose("Dataset", "Moons, edited")
    app.expect_points(11)
