"""What `chalkstep.explore` returns."""

from dataclasses import replace

import anywidget
import pandas as pd
import traitlets

from chalkstep.engine.sharing import LOCAL_APP, link_to
from chalkstep.running.scene import Scene

from ..web.files import linked
from .arguments import Source
from .data_frames import frame_of
from .framing import FRAME_STYLE
from .kernel import Kernel
from .messages import plain_errors, warn
from .result import Trace


class Explorer(anywidget.AnyWidget):
    """A page in a cell. `data`, `settings`, `trace()` and `link()` follow what is done on it."""

    _esm = linked("notebook/widget.js")
    _frame_style = traitlets.Unicode(FRAME_STYLE).tag(sync=True)
    height = traitlets.Int(680).tag(sync=True)

    def __init__(self, scene: Scene, source: Source) -> None:
        super().__init__()
        self._source, self._kernel = source, Kernel(scene, self.send)
        self.on_msg(lambda widget, message, buffers: self._kernel.receive(message))

    @property
    def data(self) -> pd.DataFrame:
        """The table as it now stands, with all that has been drawn, erased or typed."""
        scene = self._kernel.scene
        if not scene.page.uses_data:
            return pd.DataFrame()
        return frame_of(scene.data, self._source.frame).rename(columns=self._source.labels)

    @property
    def settings(self) -> dict[str, object]:
        return dict(self._kernel.scene.settings)

    def trace(self) -> Trace:
        """Returns the run that is on the page now, as `chalkstep.trace` gives it."""
        scene = self._kernel.scene
        scene = scene.held_to_its_columns() if scene.page.uses_data else scene
        source = Source(frame_of(scene.data, self._source.frame), self._source.labels)
        with plain_errors():
            result = Trace(replace(scene, pinned=None), source)
        warn(result.data_notes)
        return result

    def link(self, base: str = LOCAL_APP, *, whole_table: bool = False) -> str:
        """Returns a link that opens this scene, with the columns in use, in the app at `base`."""
        with plain_errors():
            return link_to(self._kernel.scene, base, None, whole_table)

    def __repr__(self) -> str:
        return f"{self._kernel.scene.page.title}: run this cell in a notebook to explore it."
