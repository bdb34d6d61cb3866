"""Controls, as Python describes them and the player draws them. A `name` is unique in its form."""

from .message import Message


class Labelled(Message, frozen=True, kw_only=True):
    name: str
    label: str
    help: str = ""
    # Whether two fit on a line.
    narrow: bool = False


class Field(Labelled, frozen=True):
    """Text to type. With `stops`, it has a slider too, which stands `at` one of them.
    A `short` text fits beside its label."""

    text: str
    short: bool = False
    placeholder: str = ""
    stops: list[str] = []
    at: int = 0
    lines: int = 1


class Option(Message, frozen=True):
    """Those of one `group` are listed under its name. `picture` is a data URL."""

    value: str
    label: str
    group: str = ""
    picture: str = ""


class Select(Labelled, frozen=True):
    options: list[Option]
    value: str


class Ticks(Labelled, frozen=True):
    """A set of check boxes."""

    options: list[Option]
    values: list[str]


class Switch(Labelled, frozen=True):
    on: bool


class Counter(Labelled, frozen=True):
    """A number between − and +, which are named for what they do."""

    count: int
    least: int
    most: int
    fewer: str
    more: str


class Group(Labelled, frozen=True):
    controls: list["Control"]


Control = Field | Select | Ticks | Switch | Counter | Group
