"""Showing a scene, and sending it on."""

from typing import Literal

from chalkstep.running.look import Framing

from .commands import Command
from .forms import Control, Option
from .lessons import Lesson
from .message import File, Message, Request, Rich
from .state import SceneState, Setup, TableFacts

Position = int | Literal["end"]
# The frame in view; the frames around it; the panels too, and every frame if the engine has time
# to spare; or everything.
Detail = Literal["frame", "around", "settled", "whole"]


class SentFilm(Message, frozen=True):
    """A film, as vocabulary/serialiser.py writes it. Reels with one `key` are parts of one film."""

    key: str
    content: bytes


class Arrival(Message, frozen=True):
    """Where a scene opens; no `step` is the result, or the first question. The run ends at step
    `last`. A link may begin a `lesson`. The rest is as in running/look.py."""

    step: Position | None
    last: int
    modes: list[str]
    lesson: Lesson | None = None
    panel: str = ""
    large: str = ""
    zoom: tuple[float, ...] = ()
    numbers: bool = False
    # Only a link has one. Any other scene stays in the frame of the last.
    framing: Framing | None = None
    preset: str = ""


class Preset(Message, frozen=True):
    name: str
    to_notice: str


class ChallengeTitle(Message, frozen=True):
    name: str
    goal: str


class Attempt(Message, frozen=True):
    """How the scene stands against its challenge. It has no `score` or `score_text` if it does not
    count, and then `status` says why. It `is_tried` once it differs from the start. `points` says
    what the student may do to the data, `pen` is the class to start with, and only the `settings`
    may change."""

    name: str
    goal: str
    hint: str
    status: str
    score: float | None
    score_text: str
    lower_is_better: bool
    is_won: bool
    is_tried: bool
    explanation: str
    points: Literal["keep", "add", "erase", "draw"]
    pen: int
    settings: list[str]


class Menu(Message, frozen=True):
    """What a page offers, whatever its scene. `pages` are the names of all of them."""

    pages: list[str]
    presets: list[Preset]
    challenges: list[ChallengeTitle]
    samples: list[Option]
    teaches: str
    has_lesson: bool
    has_questions: bool


class Controls(Message, frozen=True):
    """A scene's controls, by where they stand. The `main` ones are always in view. `changed`
    names the settings that would act unseen on the next dataset too, and `linkable` those that a
    link's `controls` may choose."""

    data: list[Control]
    main: list[Control]
    more: list[Control]
    changed: list[str]
    linkable: list[str]
    about_data: str


class Shown(Message, frozen=True):
    """The reply to Show. `films` are the run's and any pinned run's, and `ids` the rows that the
    stage draws.

    `address` is a query, with {state} for the step and the modes, and perhaps {table} for the
    table's key. `faults` says, by control, what was wrong with what was typed there. An `example`
    is on the page's own data, which does not follow the user to other pages. `book` has the
    conventions that the user has just chosen.
    The idea is to be read in this `edition`.
    """

    setup: Setup
    table: TableFacts | None
    films: list[SentFilm]
    comparison: bytes | None
    ids: list[int]
    controls: Controls
    address: str
    example: bool
    has_unused_columns: bool
    arrival: Arrival | None
    menu: Menu | None
    notice: str
    faults: dict[str, str]
    book: dict[str, str]
    edition: str
    attempt: Attempt | None


class Show(Request, frozen=True):
    """Carries out the commands on the scene, in order, and films the result near `step`."""

    reply = Shown
    scene: SceneState | None
    commands: list[Command] = []
    modes: list[str] = []
    step: Position = "end"
    detail: Detail = "whole"


class Blocks(Message, frozen=True):
    """Some blocks, serialised as a film is."""

    content: bytes


class OpenSum(Request, frozen=True):
    """Asks for the terms behind a step's button: the one with this `label`, in the working or in
    the named `panel`."""

    reply = Blocks
    scene: SceneState
    step: int
    label: str
    panel: str = ""


class Idea(Message, frozen=True):
    markup: Rich


class ReadIdea(Request, frozen=True):
    reply = Idea
    page: str
    edition: str = ""


class Shared(Message, frozen=True):
    """A link and perhaps its QR code, as a data URL; or else a file, if a link cannot hold it.
    `contents` names the user's columns that it holds."""

    link: str
    code: str | None
    file: File | None
    contents: str


class Share(Request, frozen=True):
    """Asks for a link. `base` is the page's address without a query, and `state` the step and the
    modes."""

    reply = Shared
    scene: SceneState
    base: str
    state: str
    whole_table: bool = False
