"""A run as a file to take away."""

from dataclasses import replace

from chalkstep.inputs.dataset import BadInput
from chalkstep.views.core.run import Run
from chalkstep.views.exports.script import script
from chalkstep.views.exports.solution import solution

from .desk import Desk
from .films import run_of
from .offline import offline_page
from .protocol.scenes import Export, File
from .showing import shown


def export(request: Export) -> File:
    desk = Desk.of(request.scene)
    scene, result = desk.scene, run_of(desk.scene)
    page = scene.page.name
    if not isinstance(result, Run):
        raise BadInput("There is no run to export.")
    if request.format == "html":
        opened = replace(desk, scene=replace(scene, step=request.step), arriving=True)
        name, text = f"{page}.html", offline_page(scene.page.title, shown(opened, "end", "whole"))
    elif request.format == "script":
        if (source := script(result)) is None:
            raise BadInput(scene.page.why_no_script)
        name, text = f"fit_{page}.py", source
    else:
        suffix = {"markdown": "md", "latex": "tex"}[request.format]
        name, text = f"{page}.{suffix}", solution(result, scene.settings, request.format)
    return File(name, text.encode())
