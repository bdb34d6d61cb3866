"""The tree's drawing: never small, cut or overprinted, and all within reach."""

import re

import pytest
from playwright.sync_api import expect

FAULTS = """(tree) => {
  const edge = tree.getBoundingClientRect();
  const least = Number(getComputedStyle(tree).getPropertyValue("--cs-plot-text"));
  const faults = [];
  const holds = (a, b) => b.left >= a.left - 1 && b.right <= a.right + 1;
  for (const text of tree.querySelectorAll("text")) {
    const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    if (size < least - 0.01) faults.push(`${text.textContent} is ${size} px`);
    const { width } = text.parentNode.querySelector("rect").getBBox();
    if (text.getComputedTextLength() > width + 0.5) faults.push(`${text.textContent} spills`);
  }
  const diagram = tree.closest(".cs-diagram");
  const parts = [...diagram.querySelectorAll(".cs-twig rect:first-of-type, .cs-zoom")];
  const boxes = parts.map((part) => part.getBoundingClientRect());
  for (const [n, a] of boxes.entries()) {
    const name = parts[n].parentNode.textContent;
    if (!a.width) continue;
    if (!holds(edge, a) || a.top < edge.top - 1 || a.bottom > edge.bottom + 1)
      faults.push(`${name} is clipped`);
    const meets = (b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    if (boxes.slice(0, n).some(meets)) faults.push(`${name} overlaps`);
  }
  return faults;
}"""
FOLDED = ".cs-node[aria-expanded=false]"


def opened(visit, query):
    app = visit(f"decision_tree?{query}", reduced_motion="reduce")
    return app, app.page.locator(".cs-tree")


def faults_of(tree):
    tree.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return tree.evaluate(FAULTS)


@pytest.mark.parametrize(
    ("query", "nodes"), [("data=weather", 8), ("data=restaurant", 12), ("data=weather&force=1", 19)]
)
def test_a_textbook_tree_is_shown_whole(visit, query, nodes):
    app, tree = opened(visit, query)
    for keys in ([], ["p"]):
        app.press(*keys)
        assert faults_of(tree) == []
        expect(tree.locator(".cs-node")).to_have_count(nodes)


@pytest.mark.parametrize("size", [(1366, 768), (390, 720)])
def test_a_deep_tree_keeps_the_current_node_legible(visit, size):
    app, tree = opened(visit, "data=penguins&step=0")
    app.page.set_viewport_size({"width": size[0], "height": size[1]})
    while app.step < app.last - 5:
        app.press(*["ArrowRight"] * 5)
        assert faults_of(tree) == [], app.step
        assert tree.locator(".cs-lit").count() == 1


def test_every_folded_node_can_be_reached(visit):
    app, tree = opened(visit, "data=penguins")
    expect(tree).to_contain_text("bill_length_mm≤ 42.35")
    name = tree.locator(FOLDED).last.locator("title").text_content()
    tree.locator(FOLDED).last.click()
    expect(tree.get_by_role("treeitem", name=name)).to_have_attribute("aria-expanded", "true")
    assert faults_of(tree) == []
    fit = app.button("Fit the whole tree, or go back")
    fit.click()
    fit.click()
    expect(tree.locator(".cs-node")).to_have_count(41)
    assert all(fault.endswith(" px") for fault in faults_of(tree))


def test_the_way_back_up_from_a_deep_node(visit):
    app, tree = opened(visit, "data=penguins&step=100&panel=tree")
    app.page.set_viewport_size({"width": 390, "height": 720})
    above = tree.locator(".cs-above")
    for _ in range(int(above.text_content().split()[0])):
        if above.count():
            above.click()
    expect(tree.get_by_role("treeitem", name="bill_length_mm ≤ 42.35, 342")).to_be_visible()
    assert faults_of(tree) == []


def test_the_wheel_is_the_pages_until_the_user_zooms(visit):
    app, tree = opened(visit, "data=weather")
    root = tree.locator(".cs-title").first
    tree.hover()
    scene, before = tree.locator("> g"), root.bounding_box()
    view = scene.get_attribute("style")
    app.page.mouse.wheel(0, 100)
    assert (faults_of(tree), scene.get_attribute("style")) == ([], view)
    expect(tree).not_to_have_css("touch-action", "none")
    app.page.keyboard.down("Control")
    for _ in range(4):
        app.page.mouse.wheel(0, -100)
    app.page.keyboard.up("Control")
    expect(tree).to_have_css("touch-action", "none")
    faults_of(tree)
    zoomed = root.bounding_box()
    assert zoomed["width"] > 2 * before["width"]
    app.page.mouse.wheel(0, 60)
    faults_of(tree)
    assert root.bounding_box()["y"] < zoomed["y"]


def test_a_question_about_the_next_node_shows_nothing_of_the_last(visit):
    app, tree = opened(visit, "data=weather&predict=1&step=9")
    expect(app["question"]).to_contain_text("outlook = rain")
    expect(app["narration"]).not_to_contain_text("leaf")
    expect(tree.locator(".cs-lit")).to_contain_text("5 rows")


@pytest.mark.parametrize("size", [(495, 540), (470, 430)])
def test_the_default_tree_is_whole_and_upright(visit, size):
    app = visit("decision_tree")
    resize = "(box, [width, height]) => Object.assign(box.style, {width, height, flex: 'none'})"
    app.page.locator(".cs-diagram").evaluate(resize, [f"{side}px" for side in size])
    tree = app.page.locator(".cs-tree")
    assert faults_of(tree) == []
    expect(tree.get_by_role("treeitem")).to_have_count(11)
    root, *others = (node.bounding_box() for node in tree.get_by_role("treeitem").all())
    assert all(other["y"] > root["y"] + root["height"] for other in others)


def test_a_predictions_path_is_lit_even_in_forced_colours(visit):
    app = visit("decision_tree?data=weather&step=end", forced_colors="active")
    app["stage"].get_by_role("button", name="6", exact=True).click()
    path = app["model"].get_by_role("treeitem", name="on the lit path")
    expect(path).to_have_text(
        [re.compile(text) for text in ("outlook", "rainy: windy", "true: .*no")]
    )
    expect(app["working"]).to_contain_text("The lit path")

    def strokes(selector):
        found = app.page.locator(selector)
        return {*found.evaluate_all("(all) => all.map((one) => getComputedStyle(one).stroke)")}

    (lit,) = strokes(".cs-on-route :is(path, .cs-box), .cs-route")
    assert lit not in strokes(".cs-twig:not(.cs-on-route) :is(path, .cs-box)")


def test_the_tree_is_one_tab_stop_that_the_keys_walk_and_fold(visit):
    app, tree = opened(visit, "data=weather&step=end")
    nodes, active = tree.get_by_role("treeitem"), tree.locator(".cs-active")
    app.button("Zoom the tree").focus()
    app.press("Shift+Tab")
    expect(app.page.get_by_role("tree")).to_be_focused()
    expect(active).to_have_accessible_name("outlook, 14 rows")
    app.press("End", "ArrowLeft")
    expect(active).to_have_accessible_name("sunny: humidity, 5 rows")
    expect(app.page.get_by_role("tree")).to_have_attribute(
        "aria-activedescendant", active.get_attribute("id")
    )
    expect(app["stage"].locator("tbody tr:not(.cs-dim)")).to_have_count(5)
    app.press("ArrowLeft")
    expect(nodes).to_have_count(6)
    app.press("ArrowUp", "ArrowUp", "ArrowUp", "Enter", "ArrowRight", "ArrowRight")
    expect(active).to_have_attribute("aria-level", "3")
    assert [node.get_attribute("aria-level") for node in nodes.all()] == [*"122332"]
    assert app.step == app.last
    app.press("Tab")
    expect(app.button("Zoom the tree")).to_be_focused()


def test_after_a_click_on_the_tree_the_arrow_keys_still_step(visit):
    app, tree = opened(visit, "data=weather&step=end")
    tree.get_by_role("treeitem").last.click()
    app.press("ArrowLeft")
    app.expect_step(app.last - 1)
