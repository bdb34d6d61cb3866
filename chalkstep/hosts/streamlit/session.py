"""One user's state between reruns. Nothing is stored: the link can bring all of it back."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from chalkstep.algorithms.core.settings import AUTO
from chalkstep.inputs import link
from chalkstep.inputs.dataset import BadInput, Dataset
from chalkstep.inputs.draft import Draft
from chalkstep.inputs.lesson_file import Lesson
from chalkstep.inputs.packing import unpack
from chalkstep.sample_data import catalogue
from chalkstep.views.core.page import Page
from chalkstep.views.core.scene import Scene
from chalkstep.views.core.working import Patch

from .lessons import built_in_lesson, scene_at
from .sharing import MOST_STORED_BYTES

MOST_SHELVED = 8
# Patches that are no settings: ui/stage.py carries them out.
ERRANDS = ("page", "slide", "exercise", "keep")
BLANK = Draft.of(catalogue.load("blank"))
Request = Mapping[str, Any]


def new_token() -> str:
    return secrets.token_urlsafe(9)


@dataclass
class Session:
    """A `lineage` names a table through all its edits. The `shelf` keeps the user's own tables
    by lineage, so that trying a sample discards nothing."""

    token: str = field(default_factory=new_token)
    page: str = ""
    scenes: dict[str, tuple[str, Scene]] = field(default_factory=dict)
    draft: Draft = BLANK
    lineage: str = ""
    shelf: dict[str, Draft] = field(default_factory=dict)
    # Until the user chooses data, each page opens on its own example.
    follows: bool = False
    arrival: int = 0
    bad_link: str = ""
    # The parameters of a link whose table is in the browser's storage, until that has been sent.
    awaited: dict[str, str] | None = None
    # Whether every feature is fitted goes along with the dataset.
    columns: str = AUTO
    # A pinned run goes along to the next page, to be compared with another algorithm.
    pinned: Scene | None = None
    # The page that the player is to go to, and the scene that will be shown there.
    onward: str = ""
    expected: Scene | None = None
    # A built-in lesson that a link has just begun, until the player has been sent it.
    lesson: Lesson | None = None
    # The scene as the latest stroke left it, whose run the next stroke makes useless.
    sketch: Scene | None = None
    message: str = ""
    told: int = 0
    request: Request = field(default_factory=dict)
    ack: int = 0
    controls_stale: bool = False
    generations: Counter[str] = field(default_factory=Counter)

    @property
    def scene(self) -> Scene:
        return self.scenes[self.page][1]

    def enter(self, page: Page, query: str) -> None:
        """Arrives on a page: by a link, or else bringing the dataset along."""
        self.page, self.bad_link, self.awaited = page.name, "", None
        self.request, self.controls_stale, self.onward = {}, False, ""
        expected, self.expected = self.expected, None
        if expected and expected.page is page:
            self.show(expected, arriving=True)
            return
        data = self.draft.data if self.follows and page.uses_data else None
        lineage, before = self.scenes.get(page.name, ("", None))
        if before and data and lineage == self.lineage and before.data.choices == data.choices:
            scene = replace(before, data=data, step=None)
        else:
            scene = before.with_data(data) if before and data else before or Scene.of(page, data)
        scene = replace(scene, step=None, modes=frozenset(), pinned=None)
        if data and (scene.settings["columns"] or AUTO) != self.columns:
            scene = scene.patched(page.refitting(self.columns))
        if data and self.pinned and self.pinned.page.uses_data:
            scene = scene.beside(self.pinned)
        self.show(scene, arriving=True, chosen=self.follows)
        if query:
            self.open(query)

    def open(self, query: str, longest: int = link.LONGEST_READ) -> None:
        """Opens a link to this page, or notes what is wrong with it."""
        self.bad_link, self.awaited = "", None
        try:
            params = link.read_query(query, longest)
            if "lesson" in params:
                self.lesson = built_in_lesson(params["lesson"])
                first = scene_at(self.lesson.slides[0].link)
                if first.page is not self.scene.page:
                    raise BadInput(f"That lesson starts on another page: /{first.page.name}.")
                self.show(first, arriving=True)
            elif key := params.get("stored"):
                held = [
                    draft.data
                    for name, draft in self.shelf.items()
                    if key in (name, draft.data.private)
                ]
                self.awaited = params
                if held:
                    self.resume(held[-1])
            else:
                page, before = self.scene.page, self.scene.data
                scene = Scene.opened(page, params, before if self.follows else None)
                # Back and reload bring links to a page's own example, which nobody chose.
                self.show(scene, arriving=True, chosen=scene.data.fingerprint != before.fingerprint)
        except BadInput as error:
            self.bad_link = str(error)

    def resume(self, data: Dataset) -> None:
        """Opens the awaited link, now that its table is here."""
        params, self.awaited = dict(self.awaited or {}), None
        data = replace(data, private=params.pop("stored"), axes=(), classes=())
        self.show(Scene.opened(self.scene.page, params, data), arriving=True)

    def show(self, scene: Scene, *, arriving: bool = False, chosen: bool = True) -> None:
        self.arrival += arriving
        if not scene.page.uses_data:
            self._store(scene)
            return
        if self.lineage and scene.data.fingerprint == self.draft.data.fingerprint:
            # Back must not turn an upload into something that the address bar spells out.
            private = scene.data.private or (
                self.draft.data.private if not scene.data.recipe else ""
            )
            self.draft = self.draft.choosing(replace(scene.data, private=private))
        else:
            self.lineage, self.draft = new_token(), Draft.of(scene.data)
        self._store(scene)
        self.follows |= chosen

    def change(self, patch: Patch) -> None:
        """Applies link parameters, as a control, a handle or an offer asks."""
        try:
            scene = self.scene.patched(patch)
        except BadInput as error:
            self.message = str(error)
            return
        if "data" in patch:
            scene = replace(scene, step=None)
        arriving = "data" in patch or "step" in patch
        self.show(scene, arriving=arriving, chosen=scene.data is not self.scene.data)

    def use(self, data: Dataset) -> None:
        self.show(replace(self.scene.with_data(data), step=None), arriving=True)

    def bring(self, data: Dataset) -> None:
        """Uses a table of the user's own, which stays out of the address bar."""
        self.use(replace(data, private=new_token()))

    def kept_private(self, scene: Scene) -> Scene:
        """A scene from a file, whose table must stay out of the address bar."""
        return (
            scene
            if scene.data.recipe
            else replace(scene, data=replace(scene.data, private=new_token()))
        )

    def expect(self, scene: Scene) -> str:
        """Readies a scene from a file, and gives the script of the page to switch to."""
        self.page, self.expected, self.request = "", self.kept_private(scene), {}
        return f"pages/{scene.page.name}.py"

    def retype(self, data: Dataset) -> None:
        """Replaces the cells, as the table editor does: the same table, with new row ids."""
        self.shelf.pop(self.lineage, None)
        self.show(replace(self.scene.held_to_its_columns(), data=data))

    def take(self, request: Request) -> None:
        """Does what the player asks. A request repeats all that is not yet acknowledged."""
        self.request, self.ack, self.controls_stale = (
            request,
            int(request["id"]),
            self.controls_stale or _changes_scene(request),
        )
        try:
            if "link" in request:
                self.open(request["link"])
            if "stored" in request and self.awaited:
                if not request["stored"]:
                    raise BadInput(
                        "This address names a table (stored) that is kept in another "
                        "browser. Ask its owner to use Share."
                    )
                self.resume(unpack(request["stored"], MOST_STORED_BYTES))
        except BadInput as error:
            self.bad_link, self.awaited = str(error), None
        if self.awaited or self.bad_link:
            return
        for edit in request.get("edits", ()):
            self._edit(edit, reopened="link" in request)
        if patch := {name: text for name, text in request["patch"].items() if name not in ERRANDS}:
            self.change(patch)
        # A player that is still fetching the link's table has not yet heard of the link's modes.
        if "stored" not in request:
            self._store(replace(self.scene, modes=frozenset(request["modes"])))

    def _edit(self, edit: Request, reopened: bool) -> None:
        lineage = edit["lineage"]
        # A table that the user has put aside stays aside, but a link shelves one unasked.
        is_known = lineage == self.lineage or (lineage in self.shelf and not reopened)
        if not is_known and edit["basis"] == self.draft.data.fingerprint:
            # Drawn before a reload or a restart, on the very table that the link has brought back.
            self.shelf.pop(self.lineage, None)
            self.lineage, self.draft = lineage, Draft.of(self.draft.data, edit["gone"])
        draft = self.draft if lineage == self.lineage else self.shelf.get(lineage)
        if draft is None:
            return
        try:
            ranges = dict(zip(edit["columns"], edit["ranges"], strict=False))
            draft = draft.framed(ranges).edited(edit["columns"], edit["rows"], edit["erased"])
        except BadInput as error:
            self.message = str(error)
            return
        if lineage == self.lineage:
            self.draft, self.follows = draft, True
            self._store(self.scene.held_to_its_columns())
        else:
            self.shelf[lineage] = draft

    def _store(self, scene: Scene) -> None:
        data = self.draft.data if scene.page.uses_data else scene.data
        self.pinned = scene.pinned
        if scene.page.uses_data:
            self.columns = scene.settings["columns"] or AUTO
        self.follows |= bool(scene.pinned) and scene.page.uses_data
        self.scenes[self.page] = self.lineage, replace(scene, data=data)
        if data.recipe is None:
            self._shelve()

    def _shelve(self) -> None:
        """A table keeps its place, and so its number, even when a link brings it back."""
        fingerprint = self.draft.data.fingerprint
        shelf = {
            self.lineage if draft.data.fingerprint == fingerprint else lineage: draft
            for lineage, draft in self.shelf.items()
        } | {self.lineage: self.draft}
        self.shelf = dict([*shelf.items()][-MOST_SHELVED:])


def _changes_scene(request: Request) -> bool:
    return bool(request["patch"] or request.keys() & {"edits", "link", "stored"})


def current() -> Session:
    # A plain key: widgets' keys are dropped when the page changes.
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    session: Session = st.session_state["session"]
    return session
