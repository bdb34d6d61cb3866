"""What the player does with the engine, in Python: it holds the scene, and sends it as JSON."""

import json
import zlib

import msgspec
from msgspec.structs import replace

from chalkstep.engine import answer_json, films, sources
from chalkstep.engine.protocol import commands, forms
from chalkstep.engine.protocol.message import Missing, Refusal
from chalkstep.engine.protocol.scenes import Show
from chalkstep.engine.protocol.state import SceneState, Stroke, Table


def ask(request):
    reply = answer_json(msgspec.json.encode(request))
    return msgspec.json.decode(reply, type=request.reply | Missing | Refusal)


def restart():
    """The engine forgets all that it can."""
    caches = [sources.SOURCES, sources.TYPED, sources.EDITED, films.COMPARISONS]
    for cache in [*caches, *vars(films.RUNS).values(), *vars(films.FILMS).values()]:
        cache.__init__(cache.most_bytes, cache.size_of)


class User:
    def __init__(self, link):
        self.setup = self.table = None
        self.earlier = {}
        self.do(commands.Open(link))

    @property
    def scene(self):
        return self.setup and SceneState(self.setup, self.table)

    def do(self, *orders, **options):
        self.shown = shown = ask(Show(self.scene, list(orders), **options))
        assert not isinstance(shown, Refusal), shown.reason
        self.setup = self.earlier[shown.setup.page] = shown.setup
        for order in orders:
            self.table = getattr(order, "table", None) or self.table
        if facts := shown.table:
            table = Table(facts.source, private=facts.private) if facts.source else self.table
            self.table = replace(table, choices=facts.choices)
        else:
            self.table = None
        return self

    def set(self, name, text):
        return self.do(commands.SetControl(name, text))

    def go_to(self, page, same_table=True):
        return self.do(commands.GoTo(page, self.earlier.get(page), same_table))

    def draw(self, *rows, erased=(), columns=("x1", "x2", "class"), **options):
        """Each row is an id and its cells."""
        stroke = Stroke(list(columns), [(row[0], list(row[1:])) for row in rows], list(erased))
        self.table = replace(self.table, changes=[*self.table.changes, stroke], key="mine")
        return self.do(**options)

    @property
    def settings(self):
        return self.setup.settings

    @property
    def film(self):
        return json.loads(zlib.decompress(self.shown.films[0].content))["content"]

    @property
    def controls(self):
        """By name, with the members of groups too. A group's counter takes the group's place."""
        described = self.shown.controls
        waiting, found = [*described.data, *described.main, *described.more], {}
        for control in waiting:
            found[control.name] = control
            waiting += control.controls if isinstance(control, forms.Group) else []
        return found
