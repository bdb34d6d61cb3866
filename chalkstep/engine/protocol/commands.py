"""What a user can do to a scene."""

from .message import Message
from .state import Setup, Table


class Open(Message, frozen=True):
    """A page and its query. With a `table`, that takes the place of the link's own data.

    A link `from_file` may be of any length, and its data stays out of the address bar
    unless it is `published` already, as that of a lesson on the home page is.
    """

    link: str
    table: Table | None = None
    from_file: bool = False
    published: bool = False


class GoTo(Message, frozen=True):
    """Another page, with the settings that it had `earlier`. The request's scene, if it has one,
    brings its data along; `same_table` says that the earlier settings were made for that data.
    Over them go the conventions of the user's `book`, where the page has them."""

    page: str
    earlier: Setup | None = None
    same_table: bool = False
    book: dict[str, str] = {}


class UseTable(Message, frozen=True):
    """Switches to a stored table, with the settings that this page had for it `earlier`, if any."""

    table: Table
    earlier: Setup | None = None


class UseSample(Message, frozen=True):
    name: str


class UsePreset(Message, frozen=True):
    name: str


class UseChallenge(Message, frozen=True):
    """Opens a challenge's starting scene. An empty name leaves the challenge, and keeps the
    scene."""

    name: str


class Change(Message, frozen=True):
    """Link parameters to change, as a handle, a cell or an offer asks."""

    patch: dict[str, str]


class SetControl(Message, frozen=True):
    """What was typed in a control, or chosen from it."""

    name: str
    text: str


class Nudge(Message, frozen=True):
    """A press of a counter's + or −."""

    name: str
    by: int


class Keep(Message, frozen=True):
    """Makes a table of the user's own from the run, as an offer asks."""

    what: str


class NewExercise(Message, frozen=True):
    seed: int


Command = (
    Open
    | GoTo
    | UseTable
    | UseSample
    | UsePreset
    | UseChallenge
    | Change
    | SetControl
    | Nudge
    | Keep
    | NewExercise
)
