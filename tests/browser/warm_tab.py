"""One tab serves test after test. It keeps its compiled scripts, which are most of a visit."""

from contextlib import ExitStack

from tests.browser.app import App

# What these do to a tab is not undone, so the next test gets another.
LASTING = ("route", "on", "once", "expose_function", "expose_binding")


class WarmTab:
    """Lends the tab to one test. Between tests, it rests on an empty page of the server's."""

    def __init__(self, context, server, monkeypatch):
        self.context, self.server, self.monkeypatch = context, server, monkeypatch
        self.rest, self.borrower = f"{server.url}/{server.health}", None
        self.scripts = ExitStack()

    def lend(self):
        """Returns the app in a tab that has nothing stored, and no history."""
        page, *_ = self.context.pages[1:] or [self.context.new_page()]
        if page.url != self.rest:
            page.goto(self.rest)
        page.evaluate("sessionStorage.clear()")
        page.mouse.move(0, 0)
        devtools = self.context.new_cdp_session(page)
        stores = {"origin": self.server.url, "storageTypes": "cookies,indexeddb,local_storage"}
        devtools.send("Storage.clearDataForOrigin", stores)
        devtools.send("Page.resetNavigationHistory")
        devtools.detach()
        self.borrower = app = App(page)
        for owner, name in [(self.context, "new_cdp_session"), *((page, one) for one in LASTING)]:
            self.monkeypatch.setattr(owner, name, self._spending(getattr(owner, name)))
        self.monkeypatch.setattr(page, "add_init_script", self._until_back(page.add_init_script))
        return app

    def _until_back(self, add):
        return lambda *script, **path: self.scripts.enter_context(add(*script, **path))

    def _spending(self, method):
        def spend(*arguments, **options):
            self.borrower = None
            return method(*arguments, **options)

        return spend

    def take_back(self):
        for page in self.context.pages[1:]:
            if self.borrower and page is self.borrower.page:
                self.borrower.stop_listening()
                self.scripts.close()
                page.goto(self.rest)
            else:
                page.close()
