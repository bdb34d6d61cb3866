"""The scene that a request names, while the engine works on it."""

from dataclasses import dataclass, field, replace

import numpy as np

from chalkstep.algorithms.core.settings import BadSetting
from chalkstep.inputs import link
from chalkstep.inputs.dataset import Array, BadInput, Dataset
from chalkstep.running.catalogue import page_named
from chalkstep.running.migration import migrated
from chalkstep.running.run import Run
from chalkstep.running.scene import PIN, Scene
from chalkstep.sample_data import catalogue

from .films import run_of
from .protocol.lessons import Lesson
from .protocol.state import SceneState, Setup, Table
from .sources import loaded


@dataclass(frozen=True)
class Context:
    """The scene that a request is working on, and what the reply must say of it. `table` is the
    browser's name for the scene's data, and `ids` for its rows. Data that a command has just
    brought has neither. A scene is `arriving` if it is opened, not adjusted, and `is_linked`
    if a link or a lesson opens it."""

    scene: Scene
    table: Table | None = None
    ids: Array | None = None
    private: bool = False
    arriving: bool = False
    is_linked: bool = False
    is_new_exercise: bool = False
    preset: str = ""
    lesson: Lesson | None = None
    notice: str = ""
    faults: dict[str, str] = field(default_factory=dict)
    book: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, state: SceneState) -> "Context":
        challenge = state.setup.challenge
        if not state.table:
            return cls(replace(scene_of(state.setup, catalogue.load("blank")), challenge=challenge))
        cells = loaded(state.table)
        scene = scene_of(state.setup, cells.data)
        if state.setup.made_for != "own" and not cells.data.recipe:
            unchanged = loaded(Table(state.table.source, choices=state.table.choices)).data
            before = scene_of(state.setup, unchanged).held_to_its_columns()
            before = _held_to_its_query(before) if state.setup.made_for == "shape" else before
            scene = replace(before, data=cells.data)
        return cls(replace(scene, challenge=challenge), state.table, cells.ids, state.table.private)

    @property
    def row_ids(self) -> Array:
        return np.arange(len(self.scene.data)) if self.ids is None else self.ids

    def adjusted(self, scene: Scene) -> "Context":
        """Returns this state with another scene. It keeps its table, unless the scene's cells
        differ."""
        old, new = self.scene.data, scene.data
        if (old.recipe, old.fingerprint) == (new.recipe, new.fingerprint):
            return replace(self, scene=scene)
        return replace(self, scene=scene, table=None, ids=None, private=False)


def _held_to_its_query(scene: Scene) -> Scene:
    """Fixes a query that the run is about. Left to itself, it moves with each point that is drawn,
    and far-off points would seem to sway the answer."""
    scene = replace(scene, pinned=scene.pinned and _held_to_its_query(scene.pinned))
    if scene.settings.get("query") != () or not scene.page.control("query").refits:
        return scene
    result = run_of(scene)
    query = result.resolved().get("query", ()) if isinstance(result, Run) else ()
    return replace(scene, settings={**scene.settings, "query": query})


def setup_of(scene: Scene) -> Setup:
    recipe = scene.data.recipe
    return Setup(
        scene.page.name,
        scene.written_settings(),
        "own" if not recipe else "shape" if recipe.size else "sample",
        link.VERSION,
        scene.challenge,
        suited=tuple(scene.suited),
    )


def scene_of(setup: Setup, data: Dataset) -> Scene:
    """Returns the scene that the setup was taken from. A setup from an older release may lack some
    settings. Its challenge is left out, as going back to a page or a table does not resume one."""
    page, given, prefix = page_named(setup.page), setup.settings, f"{PIN}."
    try:
        settings = {
            one.name: one.read(given[one.name]) if one.name in given else one.default
            for one in page.declared
        }
    except BadSetting as error:
        raise BadInput(f"The scene's settings are damaged: {error}") from None
    pinned = None
    if other := setup.settings.get(PIN):
        own = {n.removeprefix(prefix): t for n, t in setup.settings.items() if n.startswith(prefix)}
        pinned = scene_of(Setup(other, own, version=setup.version), data)
    return Scene(page, data, migrated(page, data, settings, setup.version), pinned=pinned)
