"""Draws profiles as a grid of images, where the inputs are pixels."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from chalkstep.contract.pictures import Profile
from chalkstep.preparing.images import Images, signed_levels
from chalkstep.vocabulary.boards import LINES, line_at
from chalkstep.vocabulary.marks import Described, Group, Mark, Pixels, Text
from chalkstep.vocabulary.text import count, listed

MOST_NAMED = 20
GAP = 0.008
# The colours of values below 0 and above, where no class has a claim to them.
SIGNS = 0, 1
RAMP = signed_levels(np.linspace(-1, 1, 9))


class Gallery:
    """A grid of small images on a board. It has room for this many `slots`, to the right of `left`
    and under `top`."""

    def __init__(
        self,
        images: Images,
        slots: int,
        colours: tuple[int, int] = SIGNS,
        left: float = 0.0,
        top: float = 1.0,
    ) -> None:
        self.images, self.colours, self.left, self.top = images, colours, left, top
        self.slots = slots = max(1, slots)
        self.caption = 1 / LINES if slots <= MOST_NAMED else 0
        self.columns = math.ceil(math.sqrt(slots * (1 - left)))
        self.width = (1 - left) / self.columns
        rows = math.ceil(slots / self.columns)
        self.height = min((top - 1 / LINES) / rows, self.width + 2 * self.caption)
        # A step changes few of the images, and a film sends the others once.
        self._cell = lru_cache(maxsize=2 * slots)(self._new_cell)

    def marks(self, profiles: Sequence[Profile]) -> list[Mark]:
        marks: list[Mark] = []
        for slot, (name, values, is_a_row, lit, _) in enumerate(profiles[: self.slots]):
            levels = self.images.levels(values) if is_a_row else signed_levels(values)
            marks.append(self._cell(slot, name, levels.tobytes(), is_a_row, lit))
        if not all(one.is_a_row for one in profiles):
            marks.append(self._key)
        names = [one.name for one in profiles if one.name] if self.caption else []
        which = f": {listed(names)}" if names else ""
        return [*marks, Described(f"It has {count(len(profiles), 'image')}{which}.")]

    @cached_property
    def _key(self) -> Group:
        y = line_at(LINES - 1)
        ramp = Pixels((0.36, 0.64, y - 0.04, y + 0.02), len(RAMP), RAMP, self.colours)
        below, above = (
            Text((0.34, y), "below 0", "right", "guide"),
            Text((0.66, y), "above 0", "left", "guide"),
        )
        return Group([below, ramp, above])

    def _new_cell(self, slot: int, name: str, levels: bytes, is_a_row: bool, lit: bool) -> Group:
        row, column = divmod(slot, self.columns)
        left, top = self.left + column * self.width, self.top - row * self.height
        edges = (
            left + GAP,
            left + self.width - GAP,
            top - self.height + GAP,
            top - self.caption - GAP,
        )
        image = Pixels(
            [round(edge, 3) for edge in edges],
            self.images.size.width,
            np.frombuffer(levels, np.uint8),
            () if is_a_row else self.colours,
            "focus" if lit else "guide",
        )
        at = round(left + self.width / 2, 3), round(top - self.caption / 2 - GAP, 3)
        caption = Text(at, name, style="focus" if lit else "model", room=round(self.width, 3))
        return Group([image, caption] if self.caption else [image])
