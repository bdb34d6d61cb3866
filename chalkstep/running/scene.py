"""A scene is a page, its data and its settings: everything that a link holds."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from chalkstep.algorithms.core.settings import BadSetting, Range, declare
from chalkstep.contract.challenges import Challenge
from chalkstep.contract.page import Page
from chalkstep.inputs import link
from chalkstep.inputs.dataset import BadInput, Dataset, Recipe, excerpt
from chalkstep.inputs.packing import pack, unpack
from chalkstep.sample_data import catalogue
from chalkstep.sample_data.shapes import SHAPES, generate
from chalkstep.settings.shared import ROWS, SEED
from chalkstep.settings.typed import Field, Settings
from chalkstep.vocabulary.blocks import Patch

from .catalogue import page_named
from .look import LOOK_PARAMS, Look
from .migration import migrated
from .selection import plan_of, select

SIZE = declare("size", Annotated[int, Range(2, 2000)], catalogue.DEFAULT_SIZE)
NOISE = declare("noise", Annotated[float, Range(0, 1)], catalogue.DEFAULT_NOISE)
GRID = declare("grid", bool, False)
STEP = declare("step", Annotated[int, Range(0, 10**9)], 0)
MODES = tuple(declare(name, bool, False) for name in ("present", "predict", "lock"))

PIN = "vs"
CHALLENGE = "challenge"
SHAPE_PARAMS = {"size", "noise", "grid"}
DATA_PARAMS = {"data", "points", *SHAPE_PARAMS, *link.CHOICES}
STATE_PARAMS = {STEP.name, *LOOK_PARAMS, *(mode.name for mode in MODES)}
RESERVED = {"v", "check", "end", "lesson", PIN, CHALLENGE, *DATA_PARAMS, *STATE_PARAMS}
Position = int | Literal["end", "format 1"] | None


@dataclass(frozen=True, eq=False)
class Scene:
    """A page with its data and settings. `step` is where the scene opens; None is the result, or
    the first question. A `pinned` scene is shown beside this one, on this one's data. The
    scene may be an attempt at the page's `challenge` of that name."""

    page: Page
    data: Dataset
    settings: Settings
    step: Position = None
    modes: frozenset[str] = field(default_factory=frozenset)
    pinned: "Scene | None" = None
    look: Look = field(default_factory=Look)
    challenge: str = ""

    @classmethod
    def of(cls, page: Page, data: Dataset | None = None) -> "Scene":
        """Returns the page's defaults, on this data or on the page's own example."""
        defaults = dict(page.settings.defaults)
        if taken := RESERVED & defaults.keys():
            raise TypeError(f"Links already use “{min(taken)}”. Give that setting another name.")
        if data is None or not page.uses_data:
            return cls(page, catalogue.load("blank"), defaults).patched(
                link.read_query(page.example)
            )
        return cls(page, data, defaults).with_data(data)

    @classmethod
    def opened(
        cls,
        page: Page,
        params: Patch,
        data: Dataset | None = None,
        most_unpacked: int = link.MOST_UNPACKED,
    ) -> "Scene":
        """Returns the scene of a link. What it leaves out takes its default, or else comes from
        the start of its challenge, if it names one and brings no data."""
        if CHALLENGE in params and data is None and not params.keys() & {"data", "points"}:
            params = {**link.read_query(challenge_named(page, params[CHALLENGE]).scene), **params}
        names_data = "data" in params or "points" in params
        scene = cls.of(page, catalogue.load("blank") if names_data else data)
        return scene.patched(params, most_unpacked)

    def migrated(self, version: str) -> "Scene":
        """Returns the scene that these settings meant in that version of the link format."""
        settings = migrated(self.page, self.data, self.settings, version)
        step = "format 1" if self.step is None and version == "1" else self.step
        pinned = self.pinned_scene and self.pinned_scene.migrated(version)
        return replace(self, settings=settings, step=step, pinned=pinned)

    @property
    def declared(self) -> Mapping[str, Field[Any]]:
        return self.page.settings.fields

    @property
    def reads_data(self) -> bool:
        return self.page.reads(self.data, self.settings)

    @property
    def has_own_data(self) -> bool:
        """Whether the page reads a table of the user's, and not a public sample."""
        return self.page.uses_data and not self.data.recipe

    @property
    def pinned_scene(self) -> "Scene | None":
        return replace(self.pinned, data=self.data) if self.pinned else None

    def key(self, settings: Settings | None = None) -> str:
        chosen = sorted((self.settings if settings is None else settings).items())
        described = f"{self.page.name}{self.page.revision} {self.data.key} {chosen}"
        return hashlib.sha256(described.encode()).hexdigest()[:32]

    def with_data(self, data: Dataset) -> "Scene":
        """Returns the scene on another dataset. Settings that referred to the old one return to
        their defaults, and any challenge is left."""
        fresh = {s.name: s.default for s in self.page.declared if s.control.of_data}
        undone = {name: self.declared[name].default for name in self.suited}
        settings = {**self.settings, **self._brought_along(fresh), **undone, **fresh}
        intake = self.page.intake(data, settings)
        settings |= {**intake.defaults(), **intake.suited()}
        if data.recipe and data.recipe.size:
            # A link has one seed, so a shape brings its own along.
            settings["seed"] = data.recipe.seed
        elif self.data.recipe and self.data.recipe.size and data.recipe != self.data.recipe:
            # And it takes it away again, or it would decide the next table's split unseen.
            settings["seed"] = SEED.default
        pinned = self.pinned.with_data(data) if self.pinned else None
        scene = replace(self, data=data, settings=settings, pinned=pinned, challenge="")
        return scene.without_misfits()

    def without_misfits(self, kept: Collection[str] = ()) -> "Scene":
        """Resets each setting that cannot serve this data, unless it is to be `kept`."""
        misfits = self.page.intake(self.data, self.settings).misfits()
        usual = {name: self.declared[name].default for name in misfits if name not in kept}
        return replace(self, settings={**self.settings, **usual})

    @property
    def suited(self) -> Settings:
        """The defaults that this kind of data has, if it is of pixels or messages."""
        return self.page.intake(self.data, self.settings).suited()

    def _suited_since(self, earlier: "Scene", given: Settings) -> "Scene":
        """Follows any change in the kind of data, in the settings that were not `given`."""
        if (old := earlier.suited) == (new := self.suited):
            return self
        usual = {**self.page.settings.defaults, **self.page.intake(self.data, {}).defaults()}
        undone = {name: usual[name] for name in old}
        return replace(self, settings={**self.settings, **undone, **new, **given})

    def _brought_along(self, changes: Settings) -> Settings:
        """Returns what else must change with these settings, as their controls say."""
        patch: dict[str, str] = {}
        for name, value in changes.items():
            if value != self.settings[name] and (preserves := self.page.control(name).preserves):
                patch |= preserves(self.page.settings.of(self.settings))
        return {name: self.declared[name].read(text) for name, text in patch.items()}

    def patched(self, params: Patch, most_unpacked: int = link.MOST_UNPACKED) -> "Scene":
        """Returns this scene with some link parameters changed. It raises BadInput, naming the bad
        one."""
        pinning = {name: text for name, text in params.items() if name.partition(".")[0] == PIN}
        params = {name: text for name, text in params.items() if name not in pinning}
        for name in params.keys() - {"v", CHALLENGE, *DATA_PARAMS, *self.declared, *STATE_PARAMS}:
            raise BadInput(f"{self.page.title} has no setting called {excerpt(name)}.")
        try:
            given = {n: s.read(params[n]) for n, s in self.declared.items() if n in params}
            scene = self._with_source(params, {**self.settings, **given}["seed"], most_unpacked)
            step = self.step if "step" not in params else _position(params["step"])
            switched = {
                mode.name: mode.read(params[mode.name]) for mode in MODES if mode.name in params
            }
        except BadSetting as error:
            raise BadInput(str(error)) from None
        data = link.read_choices(scene.data, params)
        if "target" not in params:
            data = self.page.intake(data, {**scene.settings, **given}).retargeted()
        given = {**self.page.intake(data, scene.settings).implied(given), **given}
        modes = {name for name in {*self.modes, *switched} if switched.get(name, True)}
        pinned = scene.pinned_scene
        scene = replace(scene._choosing(data, given), step=step, modes=frozenset(modes))
        scene = replace(scene, look=Look.read(params, self.page.adjustable))
        if CHALLENGE in params:
            challenge_named(self.page, params[CHALLENGE])
            scene = replace(scene, challenge=params[CHALLENGE])
        version = params.get("v", link.VERSION)
        if pinning:
            pinned = scene._pinned_by(pinning, alike=version != "1")
        elif pinned:
            pinned = pinned._choosing(data, {}).posed_like(scene)
        opened = replace(scene, pinned=pinned).migrated(version)
        return opened._suited_since(scene, {name: opened.settings[name] for name in given})

    def posed_like(self, other: "Scene") -> "Scene":
        """Returns this scene on the other's rows, columns and split, so that the two can be
        compared."""
        if not (self.reads_data and other.reads_data):
            return self
        if (missing := other.settings["missing"]) != self.settings["missing"]:
            return self._choosing(self.data, {"missing": missing}).posed_like(other)
        if not self.data.target:
            return self
        mine, theirs = (select(scene.page, self.data, scene.settings) for scene in (self, other))
        changes: dict[str, Any] = {}
        if mine.is_narrowed != theirs.is_narrowed:
            patch = self.page.takes.refitting("plane" if theirs.is_narrowed else "all")
            changes = {name: self.declared[name].read(text) for name, text in patch.items()}
        share = other.settings.get(other.page.takes.held_out)
        if share is not None and (setting := self.declared.get(self.page.takes.held_out)):
            changes[setting.name] = min(share, setting.range.high) if setting.range else share
        most_rows = plan_of(other.page, self.data, theirs, other.settings, True).most_rows or 0
        is_sampled = len(self.data) > most_rows
        changes["rows"] = most_rows if is_sampled else None
        if share or is_sampled:
            changes["seed"] = other.settings["seed"]
        return self._choosing(self.data, changes)

    def held_to_its_columns(self) -> "Scene":
        """Fixes a sample to the columns in use. An edit makes it the user's own, which would
        otherwise bring in the rest."""
        if not (
            self.reads_data
            and self.data.recipe
            and select(self.page, self.data, self.settings).is_narrowed
        ):
            return self
        pinned = self.pinned_scene
        settings = {**self.settings, "columns": "plane"}
        return replace(self, settings=settings, pinned=pinned and pinned.held_to_its_columns())

    def beside(self, pinned: "Scene") -> "Scene":
        """Returns this scene in a comparison, where it takes over the pinned run's problem."""
        pinned = replace(pinned, data=self.data)
        scene = self.posed_like(pinned)
        if self.page is not pinned.page:
            carried = {name: pinned.settings[name] for name in self.page.compared_on(pinned.page)}
            scene = replace(scene, settings={**scene.settings, **carried})
        if self.data.recipe and self.data.recipe.size:
            scene = replace(scene, settings={**scene.settings, "seed": self.data.recipe.seed})
        return replace(scene, pinned=pinned.posed_like(scene))

    def _pinned_by(self, params: Patch, alike: bool) -> "Scene | None":
        """Returns the scene to compare with. `vs` names a page, `this` or `none`; `vs.C` and the
        like are that page's settings. Those that are left out pose this scene's problem, if the two
        are to be `alike`."""
        wanted = params.get(PIN, self.page.name)
        if params in ({}, {PIN: "none"}):
            return None
        try:
            if wanted == "this":
                pinned = replace(self, pinned=None)
            else:
                pinned = Scene.of(page_named(wanted), self.data)
            if pinned.page.uses_data != self.page.uses_data:
                raise BadInput("The two pages do not run on the same data.")
            pinned = pinned.posed_like(self) if alike else pinned
            given = {
                name.removeprefix(f"{PIN}."): text for name, text in params.items() if name != PIN
            }
            for name in given.keys() - pinned.declared.keys():
                raise BadInput(f"{pinned.page.title} has no setting called {excerpt(name)}.")
            settings = {name: pinned.declared[name].read(text) for name, text in given.items()}
        except (BadInput, BadSetting) as error:
            raise BadInput(f"{PIN}: {error}") from None
        return replace(pinned, settings={**pinned.settings, **settings})

    def params(self, own_data: Patch | None = None) -> dict[str, str]:
        """Returns every link parameter but the step and the modes. `own_data` may stand in for
        `points`."""
        challenge = {CHALLENGE: self.challenge} if self.challenge else {}
        if not self.page.uses_data:
            return {**challenge, **self.written_settings()}
        if recipe := self.data.recipe:
            source: Patch = {"data": recipe.name}
            if recipe.size is not None:
                shape = {"size": SIZE.write(recipe.size), "noise": NOISE.write(recipe.noise)}
                source = {**source, **shape, **({"grid": "1"} if recipe.grid else {})}
        else:
            source = own_data or {"points": pack(self.data)}
        return {**challenge, **source, **link.write_choices(self.data), **self.written_settings()}

    def written_settings(self) -> dict[str, str]:
        written = {
            name: setting.write(self.settings[name]) for name, setting in self.declared.items()
        }
        if self.pinned:
            written[PIN] = self.pinned.page.name
            written |= {
                f"{PIN}.{name}": text for name, text in self.pinned.written_settings().items()
            }
        return written

    def _choosing(self, data: Dataset, given: Settings) -> "Scene":
        """Returns the scene with these columns and settings. If the columns differ, it resets any
        points, weights and column numbers, which would mean nothing."""
        scene = replace(self, data=data, settings={**self.settings, **given})
        new_target = data.target != self.data.target
        if not new_target and scene._columns == self._columns:
            return scene._suited_since(self, given)
        fresh, kept = self.with_data(data).settings, {ROWS.name, *self.suited}
        stale = (
            setting.name
            for setting in self.page.declared
            if setting.name not in kept
            and (not setting.choices or (new_target and setting.optional))
        )
        scene = replace(scene, settings={**self.settings, **{n: fresh[n] for n in stale}, **given})
        return scene._suited_since(self, given)

    @property
    def _columns(self) -> object:
        if not self.reads_data:
            return None
        selection = select(self.page, self.data, self.settings)
        return selection.inputs, selection.axes

    def _with_source(self, params: Patch, seed: int, most_unpacked: int) -> "Scene":
        if "points" in params:
            if params.keys() & {"data", *SHAPE_PARAMS}:
                raise BadInput(
                    "A link takes either data (a sample) or points (own data), not both."
                )
            return self.with_data(unpack(params["points"], most_unpacked))
        recipe = self.data.recipe
        if "data" in params:
            if params["data"] not in catalogue.NAMES:
                samples = ", ".join(catalogue.NAMES)
                raise BadInput(
                    f"data: there is no sample {excerpt(params['data'])}. Try {samples}."
                )
            recipe = Recipe(params["data"], SIZE.default, NOISE.default)
        reshaped = params.keys() & SHAPE_PARAMS
        if recipe is None or recipe.name not in SHAPES or recipe.size is None:
            if reshaped:
                raise BadInput(f"{min(reshaped)} applies only to a generated shape, such as moons.")
            return self.with_data(catalogue.load(params["data"])) if "data" in params else self
        if not (reshaped or "data" in params or seed != self.settings["seed"]):
            return self
        changes = {s.name: s.read(params[s.name]) for s in (SIZE, NOISE, GRID) if s.name in params}
        shape = generate(replace(recipe, **changes, seed=seed))
        if "data" in params:
            return self.with_data(shape)
        return replace(self, data=replace(self.data, columns=shape.columns, recipe=shape.recipe))


def challenge_named(page: Page, name: str) -> Challenge:
    if name not in (known := page.texts.challenges):
        advice = f" Try {', '.join(known)}." if known else ""
        raise BadInput(f"challenge: this page has none called {excerpt(name)}.{advice}")
    return known[name]


def _position(text: str) -> Position:
    if text == "end":
        return "end"
    try:
        return int(STEP.read(text))
    except BadSetting:
        raise BadInput(
            f"step must be a whole number from 0, or end, not {excerpt(text)}."
        ) from None
