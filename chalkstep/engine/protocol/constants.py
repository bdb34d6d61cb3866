"""The values that the player must have just as Python has them."""

import json

from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.inputs.lesson_file import MOST_CHOICES, MOST_CLICKS
from chalkstep.inputs.reader.files import MOST_BYTES
from chalkstep.preparing.handwriting import DIGITS
from chalkstep.running.scene import STATE_PARAMS

CONSTANTS = {
    "LARGEST_FILE": MOST_BYTES,
    "MOST_CHOICES": MOST_CHOICES,
    "MOST_CLICKS": MOST_CLICKS,
    "PAD_DIGITS": DIGITS,
    "STATE_PARAMS": sorted(STATE_PARAMS),
    "TIE_TOLERANCE": TIE_TOLERANCE,
}


def as_javascript() -> str:
    lines = [f"export const {name} = {json.dumps(value)};\n" for name, value in CONSTANTS.items()]
    return "// Made by `make types`, from engine/protocol/constants.py. Do not edit.\n\n" + "".join(
        lines
    )
