"""A page's presets and challenges, and the samples in its Dataset list."""

from functools import cache

from chalkstep.contract.page import Page
from chalkstep.running.catalogue import PAGES
from chalkstep.sample_data import catalogue
from chalkstep.sample_data.shapes import SHAPES

from .protocol.forms import Option
from .protocol.scenes import ChallengeTitle, Menu, Preset
from .thumbnails import THUMBNAILS, thumbnail

SHAPE_NAMES = {
    "three": "Three blobs",
    "xor": "XOR",
    "stretched": "Stretched clusters",
    "outlier": "An outlier",
    "blank": "Blank",
    "blank_xy": "Blank, for regression",
}


def shape_title(name: str) -> str:
    return SHAPE_NAMES.get(name, name.capitalize())


@cache
def menu_of(page: Page) -> Menu:
    presets = [Preset(name, page.texts.to_notice.get(name, "")) for name in page.texts.presets]
    challenges = [ChallengeTitle(name, one.goal) for name, one in page.texts.challenges.items()]
    samples = _samples() if page.uses_data else []
    has_lesson, has_questions = page.texts.lesson is not None, not page.is_own
    return Menu(list(PAGES), presets, challenges, samples, page.teaches, has_lesson, has_questions)


@cache
def _samples() -> list[Option]:
    shapes = [
        Option(name, shape_title(name), "Shapes", thumbnail(name))
        for name in dict.fromkeys([*THUMBNAILS, *SHAPES])
    ]
    return [Option(name, one.title, "Tables") for name, one in catalogue.TABLES.items()] + shapes
