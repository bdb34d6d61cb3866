"""Replies that are worked out at build time, so that they show while the engine loads."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

import msgspec

from chalkstep.engine import answer
from chalkstep.engine.context import setup_of
from chalkstep.engine.protocol.commands import GoTo, Open, UsePreset
from chalkstep.engine.protocol.lessons import Lesson
from chalkstep.engine.protocol.message import Message
from chalkstep.engine.protocol.scenes import Idea, ReadIdea, Show, Shown
from chalkstep.engine.protocol.state import SceneState
from chalkstep.inputs.link import LONGEST_SHARED
from chalkstep.running.catalogue import PAGES
from chalkstep.running.scene import Scene


def lesson_link(name: str, lesson: Lesson) -> str:
    return f"{lesson.slides[0].link.partition('?')[0]}?{urlencode({'lesson': name})}"


class Reply(NamedTuple):
    """A prebuilt reply. `name` is what browser/prebuilt.js looks it up by."""

    name: str
    content: bytes
    kept_offline: bool


def replies(lessons: Mapping[str, Lesson]) -> Iterator[Reply]:
    for name, request in _requests(lessons):
        if isinstance(reply := answer(request), Shown | Idea):
            begins_lesson = isinstance(reply, Shown) and reply.arrival and reply.arrival.lesson
            yield _named(name, reply, name[0] in ("GoTo", "ReadIdea") or bool(begins_lesson))
        if isinstance(reply, Shown) and name[0] == "GoTo":
            # This is the address that a reload opens. browser/reopening.js puts its step in.
            link = f"{reply.setup.page}?{reply.address}"
            reopened = answer(Show(None, [Open(link.replace("{state}", "step=0"))]))
            yield _named(["Open", link.replace("{state}", "step=")], reopened, False)


def _named(name: list[object], reply: Message, kept_offline: bool) -> Reply:
    text = json.dumps(name, ensure_ascii=False, separators=(",", ":"))
    return Reply(text, msgspec.json.encode(reply), kept_offline)


def _requests(lessons: Mapping[str, Lesson]) -> Iterator[tuple[list[object], Show | ReadIdea]]:
    for name, page in PAGES.items():
        scene = SceneState(setup_of(Scene.of(page)), None)
        yield ["GoTo", name], Show(None, [GoTo(name)])
        for edition in page.editions():
            yield ["ReadIdea", name, edition], ReadIdea(name, edition)
        for preset, query in page.texts.presets.items():
            yield ["UsePreset", name, preset], Show(scene, [UsePreset(preset)])
            yield ["Open", f"{name}?{query}"], Show(None, [Open(f"{name}?{query}")])
    for name, lesson in lessons.items():
        yield ["Open", link := lesson_link(name, lesson)], Show(None, [Open(link)])
        # A reply's name holds its link, and every visitor gets all the names. So skip long links.
        for slide in (one for one in lesson.slides if len(one.link) <= LONGEST_SHARED):
            for presenting in (False, True):
                command = Open(slide.link, from_file=True, published=True)
                request = Show(scene, [command], ["present"] if presenting else [])
                yield ["Open", slide.link, presenting], request
