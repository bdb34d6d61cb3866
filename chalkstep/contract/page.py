"""What a page is. Each folder of views/ has a page.py, which makes one and calls it `page`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from random import Random
from types import ModuleType
from typing import Any, Literal
from urllib.parse import parse_qsl

from chalkstep.inputs.dataset import BadInput, Dataset
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.controls import SHAPE_CONTROLS, Control
from chalkstep.settings.shared import SeededSettings, TableSettings, Task, letters_of
from chalkstep.settings.typed import Field, Settings
from chalkstep.vocabulary.notation import Letters, Notation

from .intake import Intake
from .texts import IdeaFormulas, Texts
from .view import AnyView

# The parts of the course, as the home page groups them.
Unit = Literal["learning", "judging", "deeper", "own"]
VIEWS = "chalkstep.views"


def _no_changes(data: Dataset, settings: Any) -> Settings:
    return {}


@dataclass(frozen=True)
class OldLinks:
    """What a page needs for links of earlier formats to open as they did. A new page has none."""

    # Each returns changes to the page's own settings. Format 1 needs those of format 2 as well.
    from_format_1: Callable[[Dataset, Any], Settings] = _no_changes
    from_format_2: Callable[[Dataset, Any], Settings] = _no_changes
    # Returns the step at which a link of format 1 opens, if it names none.
    format_1_step: Callable[[Any], int] = lambda view: view.trace.count - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Page:
    title: str
    teaches: str
    # The opening scene, as a link's query.
    example: str
    # Makes the view of one run, and is usually the view's class. It may raise a Refusal.
    view: Callable[[Problem, Any, Plane | None], AnyView]
    # A page whose settings are not `TableSettings` uses no data, and leaves the user's alone.
    settings: type[SeededSettings] = TableSettings
    takes: type[Intake[Any]] = Intake

    short_title: str = ""
    unit: Unit = "deeper"
    order: int = 99
    # The settings that matter most. Up to three of those that apply stand under the pictures, and
    # the rest are under More. By default they are the `main` ones. A function can choose them from
    # the settings.
    in_view: Sequence[str] | Callable[[Any], Sequence[str]] = ()
    # With these, the idea states the page's own rules.
    idea_formulas: IdeaFormulas = field(default_factory=dict)
    # The idea has an edition for each choice of these settings.
    idea_follows: Sequence[str] = ("notation",)
    # A small scene to work by hand. `new_exercise` draws another from the settings, where a new
    # seed alone would not do. If the data's target is an amount, its `task` is spelt out.
    exercise: str = "data=blobs&size=6&noise=0.3&grid=1"
    new_exercise: Callable[[Any, Random], str] | None = None
    old_links: OldLinks = OldLinks()
    # The idea, for a page that has no idea.md.
    about: str = ""
    # The catalogue sets this to the folder's name.
    name: str = ""
    # A user's page has no folder, and its code may change under one name. This tells caches so.
    revision: str = ""

    @cached_property
    def texts(self) -> Texts:
        return Texts(f"{VIEWS}.{self.name}", self.idea_formulas)

    def module(self, name: str) -> ModuleType | None:
        """Returns an optional module of the page's folder. It is imported only now."""
        path = f"{VIEWS}.{self.name}.{name}"
        return import_module(path) if not self.is_own and find_spec(path) else None

    @property
    def is_own(self) -> bool:
        """Whether the page is a user's own, and so has no folder."""
        return bool(self.revision)

    @property
    def uses_data(self) -> bool:
        return issubclass(self.settings, TableSettings)

    @property
    def tasks(self) -> Sequence[Task]:
        return self.takes.tasks if self.uses_data else ()

    @cached_property
    def declared(self) -> tuple[Field[Any], ...]:
        return tuple(self.settings.fields.values())

    @cached_property
    def adjustable(self) -> list[str]:
        """The names of the settings that have a control, and of those that a shape has."""
        own = [one.name for one in self.declared if one.control.label]
        return [*own, *(SHAPE_CONTROLS if self.uses_data else ())]

    def intake(self, data: Dataset, settings: Settings) -> Intake[Any]:
        return self.takes(data, self.settings.of(settings))

    def reads(self, data: Dataset, settings: Settings) -> bool:
        """Says whether a run with these settings has any use for the table."""
        return self.uses_data and self.intake(data, settings).reads_data()

    def edition(self, settings: Settings) -> str:
        """Returns the settings that the idea follows, as a link spells them."""
        fields = self.settings.fields
        return "&".join(
            f"{n}={fields[n].write(settings[n])}" for n in self.idea_follows if n in fields
        )

    def editions(self) -> list[str]:
        followed = [one for one in self.declared if one.name in self.idea_follows]
        every = product(
            *([(one.name, x) for x in one.choices or (True, False)] for one in followed)
        )
        return [self.edition(dict(choices)) for choices in every]

    def idea(self, edition: str = "") -> str:
        """Returns the idea as Markdown."""
        if edition not in ("", *self.editions()):
            raise BadInput("The idea has no such edition.")
        chosen = {name: self.settings.fields[name].read(text) for name, text in parse_qsl(edition)}
        return self.texts.idea(self.settings(**chosen)) or self.about or self.teaches

    def control(self, name: str, letters: Letters = "w") -> Control:
        """Returns a setting's control, with any symbol in its label spelt in these letters."""
        control = self.settings.fields[name].control
        if "$" not in control.label:
            return control
        return replace(control, label=Notation(letters).text(control.label))

    def shown_controls(self, settings: Settings) -> dict[str, Control]:
        """Returns the controls that apply to these settings. The page's own come first."""
        typed, letters = self.settings.of(settings), letters_of(settings)
        return {
            one.name: _narrowed(self.control(one.name, letters), one, typed)
            for one in sorted(self.declared, key=lambda one: one.is_shared)
            if one.control.label and typed.uses(one.name) and one.control.shown(typed)
        }

    def compared_on(self, other: "Page") -> list[str]:
        """Returns the settings that say what is asked, and not how, on both of two pages."""
        theirs = {one.name for one in other.declared if one.control.compared_on}
        return [one.name for one in self.declared if one.control.compared_on and one.name in theirs]


def _narrowed(control: Control, setting: Field[Any], settings: SeededSettings) -> Control:
    """Returns the control without the choices that are not offered, by emptying their names."""
    withheld = {one: "" for one in setting.choices if not settings.offers(setting.name, one)}
    return replace(control, names={**control.names, **withheld}) if withheld else control
