"""A student at a challenge, who can only do what the page offers to the mouse."""

import json
import zlib
from itertools import count

from chalkstep.engine.context import Context
from chalkstep.engine.protocol import commands, forms
from chalkstep.running.catalogue import PAGES
from tests.support.user import User

PAGE_OF = {name: page for page in PAGES for name in PAGES[page].texts.challenges}


class Student(User):
    def __init__(self, name):
        super().__init__(f"{PAGE_OF[name]}?challenge={name}")
        self.new_ids = count(1000)

    @property
    def attempt(self):
        return self.shown.attempt

    @property
    def data(self):
        return Context.of(self.scene).scene.data

    def parts(self, kind):
        film = json.loads(zlib.decompress(self.shown.films[0].content))
        return [part for part in film["parts"] if part["kind"] == kind]

    def choose(self, name, text):
        """Moves a slider to one of its stops, or picks from a list."""
        control = self.controls[name]
        is_list = isinstance(control, forms.Select)
        assert text in ([one.value for one in control.options] if is_list else control.stops)
        return self.set(name, text)

    def press(self, name, by):
        assert isinstance(self.controls[name], forms.Counter)
        return self.do(commands.Nudge(name, by))

    def drag(self, setting, *places):
        """Drags each of the setting's handles to a place, on the first step that shows them."""
        for n, place in enumerate(places):
            handles = [one for one in self.parts("Handle") if one["setting"] == setting]
            by_slots = {tuple(one["slots"]): one for one in reversed(handles) if one["slots"]}
            slots, handle = sorted(by_slots.items())[n]
            values = list(handle["values"])
            for slot, coordinate in zip(slots, place, strict=True):
                values[slot] = coordinate
            moved = {setting: ",".join(map(str, values))}
            self.do(commands.Change((handle.get("also") or {}) | moved))
        return self

    def ask_at(self, x, y):
        assert self.film["probe"]["slots"] == [0, 1]
        return self.do(commands.Change({self.film["probe"]["setting"]: f"{x},{y}"}))

    def click_row(self, **patch):
        assert any(patch in table.get("patches", ()) for table in self.parts("Table"))
        return self.do(commands.Change(patch))

    def put(self, *rows, erased=()):
        return self.draw(*rows, erased=erased, columns=self.data.names)

    def add(self, *points):
        return self.put(*[(next(self.new_ids), *point) for point in points])

    def erase(self, *ids):
        return self.put(erased=ids)

    def redraw(self, *points):
        return self.erase(*self.shown.ids).add(*points)
