"""Lessons between the file and the player, which holds the one that is open."""

import base64
from dataclasses import asdict
from functools import cache
from typing import Any

from chalkstep.inputs import link
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.inputs.lesson_file import Lesson, Slide, read_lesson, write_lesson
from chalkstep.inputs.reader import MOST_BYTES
from chalkstep.inputs.reader.encodings import decode, encoding_of
from chalkstep.views.catalogue import PAGES, page_named
from chalkstep.views.core.scene import Scene

from .sharing import MOST_STORED_BYTES, full_query


@cache
def built_in() -> dict[str, Lesson]:
    return {name: page.lesson for name, page in PAGES.items() if page.lesson}


def built_in_lesson(name: str) -> Lesson:
    if name not in built_in():
        raise BadInput(
            f"lesson: there is none called {excerpt(name)}. Try {', '.join(sorted(built_in()))}."
        )
    return built_in()[name]


def scene_at(address: str) -> Scene:
    """The scene of a page and query that came from a file, and so may be of any length."""
    page, _, query = address.partition("?")
    params = link.read_query(query, len(query))
    return Scene.opened(page_named(page), params, most_unpacked=MOST_STORED_BYTES)


def lesson_reply(scene: Scene, wish: dict[str, Any]) -> dict[str, Any]:
    """A link for "Add this scene", a file to save, or a file's lesson."""
    if "state" in wish:
        return {"link": f"{scene.page.name}?{full_query(scene, wish['state'])}"}
    if "save" in wish:
        slides = tuple(
            Slide(s["link"], s["caption"], int(s["clicks"])) for s in wish["save"]["slides"]
        )
        return {"file": write_lesson(Lesson(wish["save"]["title"], slides))}
    content = base64.b64decode(wish["open"])
    if len(content) > MOST_BYTES:
        raise BadInput(f"The lesson is larger than the limit of {MOST_BYTES // 2**20} MB.")
    lesson = read_lesson(decode(content, encoding_of(content)))
    for number, slide in enumerate(lesson.slides, 1):
        try:
            scene_at(slide.link)
        except BadInput as error:
            raise BadInput(f"Scene {number}: {error}") from None
    return {"opened": asdict(lesson)}
