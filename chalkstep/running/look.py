"""How a link asks for its scene to be looked at. None of it changes a number."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from chalkstep.inputs.dataset import BadInput, excerpt


@dataclass(frozen=True)
class Look:
    """How a link asks for its scene to be viewed. The `panel` whose tab is open. The `large` place
    goes to one panel, that tab's "panels" or the "stage". `zoom` is the plot's left, right, bottom
    and top, and `numbers` its points'."""

    panel: str = ""
    large: str = ""
    zoom: tuple[float, ...] = ()
    numbers: bool = False

    @classmethod
    def read(cls, params: Mapping[str, str]) -> "Look":
        panel, large, zoom, numbers = (params.get(name, "") for name in cls.__annotations__)
        if numbers not in ("", "0", "1"):
            raise BadInput(f"numbers must be 0 or 1, not {excerpt(numbers)}.")
        return cls(panel, large, _edges(zoom) if zoom else (), numbers == "1")


def _edges(text: str) -> tuple[float, ...]:
    try:
        left, right, bottom, top = map(float, text.split(","))
    except ValueError:
        left = right = bottom = top = 0
    if not (0 < right - left < math.inf and 0 < top - bottom < math.inf):
        raise BadInput(
            f"zoom must be left,right,bottom,top, each pair rising, not {excerpt(text)}."
        )
    return left, right, bottom, top
