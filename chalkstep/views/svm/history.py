"""The primal and dual objectives over the whole run."""

from array import array

import numpy as np

from chalkstep.algorithms.svm.smo import Machine
from chalkstep.vocabulary import panels


class History:
    def __init__(self) -> None:
        self._records = array("d")

    def note(self, number: int, machine: Machine) -> None:
        self._records.extend((number, machine.primal, machine.dual))

    def chart(self, tab: str) -> panels.Chart:
        steps, primal, dual = np.array(self._records).reshape(-1, 3).T
        known = np.isfinite(primal)
        # A legend of single letters fits the narrowest panel.
        traces = [
            panels.line(steps[known], primal[known], "P", "change"),
            panels.line(steps, dual, "D"),
        ]
        # The primal can start thousands of times higher than the two will end.
        far_apart = primal[known].max(initial=0) > 12 * dual.max()
        return panels.progress("objectives", tab, "primal P, dual D", traces, log=bool(far_apart))
