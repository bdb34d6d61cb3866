"""A run in a cell's output, with all that it needs to play after the kernel has gone."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape

import msgspec

from chalkstep.engine import bundle
from chalkstep.engine.context import Context
from chalkstep.engine.films import run_of
from chalkstep.engine.offline import run_alone
from chalkstep.engine.protocol.scenes import Arrival, SentFilm
from chalkstep.engine.showing import shown
from chalkstep.running.film import render
from chalkstep.running.run import Run
from chalkstep.running.scene import Scene
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Note
from chalkstep.vocabulary.panels import Chart, Panel, Sheet

from .framing import FRAME_STYLE, page

HEIGHT = 640
# The kinds of Plotly trace that figures.js can draw.
SIMPLE_TRACES = {"scatter", "bar", "contour"}
NEEDS_PLOTLY = "This view would add 2 MB to the notebook. To have it, use .show(plotly=True)."
# This goes between the iframe's tags, where browsers do not show it. Jupyter removes those tags
# from a notebook that is not trusted, and the text then appears.
UNTRUSTED = "To play this run, trust the notebook or run the cell again."
# MathJax would take a pair of dollar signs in the user's text for a formula.
NO_MATHJAX = "tex2jax_ignore mathjax_ignore"


class WithoutPlotly(Run):
    """A run in which a note takes the place of each chart that only Plotly can draw."""

    def panels(self, settings: Settings) -> Iterator[Panel]:
        for panel in super().panels(settings):
            kinds = {one["type"] for one in panel.traces} if isinstance(panel, Chart) else set()
            is_simple = kinds <= SIMPLE_TRACES
            yield panel if is_simple else Sheet("needs plotly", panel.tab, [Note(NEEDS_PLOTLY)])


@dataclass(frozen=True, repr=False)
class Cell:
    scene: Scene
    step: int | None
    text: str
    notes: Sequence[str]
    height: int
    plotly: bool

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        document = page("saved.js", self._content()).replace("&", "&amp;").replace("'", "&#39;")
        frame = (
            f'<iframe title="{escape(self.scene.page.title)}" allow="fullscreen" '
            f"style=\"{FRAME_STYLE};height:{int(self.height)}px\" srcdoc='{document}'>"
            f"{UNTRUSTED}</iframe>"
        )
        lines = "".join(f"<div>{escape(line)}</div>" for line in [self._heading, *self.notes])
        caption = f'<div style="margin-top:6px;font-size:0.93em;opacity:0.75">{lines}</div>'
        return f'<div class="{NO_MATHJAX}" style="width:100%">{frame}{caption}</div>'

    @property
    def _heading(self) -> str:
        return self.text.partition("\n")[0]

    def _content(self) -> str:
        scene, run = self.scene, run_of(self.scene)
        if isinstance(run, Run) and not self.plotly:
            run = WithoutPlotly(
                run.page, run.view, run.trace, run.events, run.plane, run.reads_data
            )
        film = render(run, scene.settings)
        reply = msgspec.structs.replace(
            run_alone(shown(Context(replace(scene, pinned=None)), "end", "frame")),
            films=[SentFilm(scene.key(), film.content)],
            arrival=Arrival(self.step, film.count - 1, []),
        )
        plotly = base64.b64encode(bundle.gzipped_plotly()).decode() if self.plotly else ""
        content = {"title": scene.page.title, "shown": reply, "plotly": plotly}
        return msgspec.json.encode(content).decode()
