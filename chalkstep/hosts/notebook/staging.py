"""A page has limits that a whole run has not. This poses the same problem on it, where it can."""

from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from chalkstep.engine.films import run_of
from chalkstep.engine.sharing import can_be_shared, full_query
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.inputs.link import LONGEST_SHARED
from chalkstep.views.core.run import Refused, Run
from chalkstep.views.core.scene import Scene
from chalkstep.views.core.selection import select

LOCAL_APP = "http://localhost:8501"


@dataclass(frozen=True)
class Staging:
    scene: Scene
    differences: list[str]

    @classmethod
    def of(cls, scene: Scene, whole: Run) -> "Staging":
        scene = _on_the_same_columns(scene, whole)
        staged, rest = run_of(scene), ".model, .steps, .predict and .check use the whole run."
        if isinstance(staged, Refused):
            return cls(scene, [f"The page cannot show this run. {staged.refusal} {rest}"])
        shown, rows = len(staged.problem.rows), len(whole.problem.rows)
        if shown < rows:
            return cls(scene, [f"The page shows a run on {shown:,} of the {rows:,} rows. {rest}"])
        if (shown := staged.trace.count) != (steps := whole.trace.count):
            return cls(scene, [f"The page's run has {shown:,} steps, not {steps:,}. {rest}"])
        return cls(scene, [])


def _on_the_same_columns(scene: Scene, whole: Run) -> Scene:
    """A page opens a sample on two of its columns, and anyone's own table on them all."""
    if not scene.page.uses_data:
        return scene
    for one in (scene, replace(scene, settings={**scene.settings, "columns": "all"})):
        if select(one.page, one.data, one.settings).inputs == whole.problem.plan.inputs:
            return one
    return replace(scene, data=replace(scene.data, recipe=None))


def link_to(scene: Scene, base: str, step: int | None) -> str:
    """`base` is the address of the home page, or of this page."""
    address, page = urlsplit(str(base)), scene.page.name
    if address.scheme not in ("http", "https") or not address.netloc or address.query:
        raise BadInput(f"base must be an address such as {LOCAL_APP}, not {excerpt(str(base))}.")
    home = f"{address.scheme}://{address.netloc}{address.path.rstrip('/').removesuffix(f'/{page}')}"
    link = f"{home}/{page}?{full_query(scene, '' if step is None else f'step={step}')}"
    if not can_be_shared(link, scene.data):
        raise BadInput(
            f"This table is too large for a link, which holds {LONGEST_SHARED:,} characters. "
            "Use fewer rows, columns or decimals, or send the table as a file."
        )
    return link
