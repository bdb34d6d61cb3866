"""All the terms of a long sum, which no film carries."""

from typing import Any

from chalkstep.running.run import Run
from chalkstep.vocabulary.blocks import AllTerms
from chalkstep.vocabulary.panels import Sheet
from chalkstep.vocabulary.serialiser import serialise

from .context import Context
from .films import run_of
from .protocol.scenes import Blocks, OpenSum


def open_sum(request: OpenSum) -> Blocks:
    """Returns the terms behind a button, or nothing if the scene has changed and the button has
    gone."""
    sums = (one for one in _blocks_around(request) if isinstance(one, AllTerms))
    found = next((one for one in sums if one.label == request.label), None)
    return Blocks(serialise({"blocks": found.blocks() if found else []}))


def _blocks_around(request: OpenSum) -> list[Any]:
    scene = Context.of(request.scene).scene
    result = run_of(scene)
    if not isinstance(result, Run) or not 0 <= request.step < result.trace.count:
        return []
    frame = result.frame(result.around(request.step, 0)[0], scene.settings)
    if not request.panel:
        return [*frame.working]
    if frame.over and request.panel in frame.over:
        return [*frame.over[request.panel]]
    panels = (result.view.stage(), *result.panels(scene.settings))
    sheets = (one for one in panels if isinstance(one, Sheet) and one.name == request.panel)
    return [block for sheet in sheets for block in sheet.blocks]
