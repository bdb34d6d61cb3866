"""The app as a user works it."""

import json
import re

from playwright.sync_api import expect

MORE = re.compile(r"^More( \(\d+\))?$")
# Marks the next button to press on the way to one of these controls, if there is one.
MARK_OPENER = """(controls) => {
    document.querySelector("[data-wanted]")?.removeAttribute("data-wanted");
    const isInReach = (one) => one.getClientRects().length && !one.closest("[inert]");
    const openerOf = (one) => {
        const [menu, drawer] = [".cs-menu", ".cs-drawer-body > *"].map((box) => one.closest(box));
        if (menu) return menu.previousElementSibling;
        if (drawer) return document.querySelector(`[aria-controls=${drawer.id}]`);
        if (one.closest("[inert]")) return document.querySelector("[aria-label='Put it away']");
        return one.closest(".cs-side") && document.querySelector(".cs-working-button");
    };
    if (controls.some(isInReach) || document.querySelector("dialog[open]")) return false;
    let opener = controls.find((one) => !one.hidden);
    do opener = opener && openerOf(opener);
    while (opener && !opener.hidden && !isInReach(opener));
    if (!opener || opener.hidden || opener.ariaExpanded === "true") return false;
    opener.setAttribute("data-wanted", "");
    return true;
}"""


def address_of(link):
    return re.split("[?#]", link)[0]


class App:
    def __init__(self, page):
        self.page, self.errors, self.outside_requests = page, [], []
        page.set_default_timeout(30_000)
        self._listeners = {
            "pageerror": lambda error: self.errors.append(error.stack),
            "dialog": lambda dialog: self.errors.append(f"A script ran: {dialog.message}"),
            "request": self._note_request,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        self.frame, self.player = page, page.get_by_test_id("player")

    def stop_listening(self):
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

    def _note_request(self, request):
        if not re.match(r"http://127\.0\.0\.1:|data:|blob:|file:", request.url):
            self.outside_requests.append(request.url)

    def __getitem__(self, test_id):
        return self.frame.get_by_test_id(test_id)

    def settled(self):
        """Waits until every request has been answered and the answer drawn."""
        self.frame.locator("[data-testid=player][data-step]:not([data-busy])").wait_for()
        return self

    @property
    def path(self):
        return address_of(self.page.url).rstrip("/").rpartition("/")[2]

    @property
    def step(self):
        return int(self.player.get_attribute("data-step"))

    @property
    def points(self):
        return int(self.player.get_attribute("data-points"))

    @property
    def last(self):
        return int(self.page.get_by_role("slider", name="Step", exact=True).get_attribute("max"))

    def numbers(self):
        return [self[part].inner_text() for part in ("narration", "working", "outcome")]

    def expect_points(self, count):
        expect(self.player).to_have_attribute("data-points", str(count))
        return self.settled()

    def expect_step(self, step):
        expect(self.player).to_have_attribute("data-step", str(step))

    def reach(self, role, name):
        """Finds a control, and first opens the menu or drawer that it is in, as a user would."""
        found = self.frame.get_by_role(role, name=name, exact=True, include_hidden=True)
        for _ in range(2):
            if not found.evaluate_all(MARK_OPENER):
                break
            self.frame.locator("[data-wanted]").click()
        return self.frame.get_by_role(role, name=name, exact=True)

    def awaited(self, role, name):
        """Reaches a control that the last change may not have brought yet."""
        found = self.frame.get_by_role(role, name=name, exact=True, include_hidden=True)
        found.first.wait_for(state="attached")
        return self.reach(role, name)

    def button(self, name):
        return self.reach("button", name)

    def tabs(self):
        """The names of the panels' tabs."""
        return self["panels"].locator(".cs-tabs button").all_text_contents()

    def tab(self, name):
        self.button("View").click()
        self["panels"].get_by_role("group", name="Panels").get_by_text(name, exact=True).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pixel(self, x, y, canvas=None):
        """Where a point in the data's units is on the screen."""
        canvas = canvas or self["stage"].locator("canvas")
        expect(canvas).to_have_attribute("data-plot", re.compile("."))
        ((left, right), (bottom, top)), plot = json.loads(canvas.get_attribute("data-plot"))
        box = canvas.bounding_box()
        return (
            box["x"] + plot["left"] + (x - left) / (right - left) * plot["width"],
            box["y"] + plot["top"] + (top - y) / (top - bottom) * plot["height"],
        )

    def click_at(self, x, y, canvas=None):
        self.page.mouse.click(*self.pixel(x, y, canvas))

    def add_a_point(self):
        """Clicks near the middle of the stage, at the first place where the cursor would draw."""
        canvas = self["stage"].locator("canvas")
        box = canvas.bounding_box()
        for offset in range(0, int(box["width"] / 3), 5):
            place = box["x"] + box["width"] / 2 + offset, box["y"] + box["height"] / 2 - offset
            self.page.mouse.move(*place)
            if canvas.evaluate("(canvas) => canvas.style.cursor") == "crosshair":
                return self.page.mouse.click(*place)
        raise AssertionError("There is no room to draw.")

    def drag(self, start, end, canvas=None):
        self.page.mouse.move(*self.pixel(*start, canvas))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end, canvas), steps=8)
        self.page.mouse.up()

    def choose(self, label, option):
        """Picks the first option of a list that has these words."""
        box = self.awaited("combobox", label)
        box.select_option(box.locator("option", has_text=option).first.get_attribute("value"))

    def chosen(self, label):
        return self.reach("combobox", label).locator("option:checked")

    def field(self, label):
        return self.reach("textbox", label)

    def slider(self, label):
        return self.reach("slider", label)

    def preset(self, name):
        self.reach("button", re.compile(re.escape(name))).first.click()
        return self.settled()

    def type_into(self, label, text):
        """Replaces what a field holds, key by key."""
        field = self.awaited("textbox", label)
        field.click()
        self.press("ControlOrMeta+a")
        field.press_sequentially(text, delay=15)
        self.press("Enter")

    def go_to(self, page):
        before = address_of(self.page.url)
        self.page.get_by_role("link", name=page, exact=True).first.click()
        self.page.wait_for_url(lambda url: address_of(url) != before and "end=1" in url)
        return self.settled()

    def share(self, *options):
        """The link that Share copies."""
        self.button("Share").click()
        for option in options:
            self.page.get_by_label(option).click()
        self.settled()
        expect(self.page.get_by_text("Link copied.")).to_be_visible()
        link = self.page.evaluate("navigator.clipboard.readText()")
        self.press("Escape")
        return link


class Framed(App):
    """Finds things in the innermost frame; the keys, the mouse and the address stay outside."""

    def __init__(self, outer, depth=1):
        self.page = self.frame = outer.page
        for _ in range(depth):
            self.frame = self.frame.frame_locator("iframe")
        self.player = self["player"]

    def click(self, role, name):
        self.frame.get_by_role(role, name=name, exact=True).first.click()

    def shared(self):
        self.click("button", "Share")
        expect(self.frame.get_by_alt_text("QR code")).to_be_visible()
        link = self.frame.get_by_label("Link", exact=True).input_value()
        self.press("Escape")
        return link

    def expect_page(self, name):
        expect(self.frame.locator("nav [aria-current]")).to_have_text(name)
        return self.settled()
