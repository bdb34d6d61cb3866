"""The loss along one weight, for a model that has no other."""

from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.descent import DescentStep, Updated
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.marks import Arrow, Caption, Dot, Mark

from .landscape import NODES, Landscape
from .relief import FAR


class OneWeightLandscape(Landscape):
    """The landscape's cut along that weight, seen from the side."""

    def over(self, step: DescentStep) -> dict[str, list[Mark]]:
        start, before, here = self._on_curve(self.path[[0, step.updates - 1, step.updates], 1])
        marks: list[Mark] = [replace(self.handle, slots=(0, -1), height=float(start[1]))]
        if isinstance(step, Updated):
            marks.append(Arrow(before, here, "change"))
        return {"contours": [*marks, Dot(here, "model"), self.position(step.updates)]}

    def charts(self) -> list[panels.Chart]:
        ws, losses = self._on_curve(self._centre[1] + self._reach[1] * np.linspace(-1, 1, NODES)).T
        layout = {
            "xaxis": panels.axis(self._titles[1], (ws[0], ws[-1])),
            "yaxis": panels.axis(self.setup.loss_name, (0, 1.05 * losses.max() or 1)),
        }
        marks: list[Mark] = [Caption(self._slice)] if self._slice else []
        if self._best is not None:
            marks.append(Dot(self._on_curve(self._best[list(self.slots[1:])])[0], "target"))
        curve = panels.line(ws, losses, style="focus")
        return [
            panels.Chart(
                "contours",
                "Loss",
                [curve],
                layout,
                marks=marks,
                describes=self._in_words,
                title="The valley: the loss at any weight",
            )
        ]

    def _on_curve(self, ws: Array) -> Array:
        ws = np.clip(ws, -FAR, FAR)
        losses = self._heights(np.column_stack([np.zeros(len(ws)), ws]))
        return np.column_stack([ws, np.minimum(losses, FAR)])
