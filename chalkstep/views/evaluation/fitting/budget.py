"""What one fit may spend. Work is counted, never timed, so a link gives the same run everywhere.

A unit of work is roughly a microsecond on a laptop.
"""

from typing import Any

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Steps, Stop
from chalkstep.progress import report_progress

WORK_BETWEEN_REPORTS = 10_000


class Budget:
    """The work that one fit is allowed, and what it has `spent`.

    `queries` is how many rows the model will be asked about, and `kept` counts the numbers that it
    holds on to. A fit `ran_out` if it did not converge; the budget `is_used_up` if it stopped it.
    """

    def __init__(self, allowance: float, queries: int) -> None:
        self.allowance, self.queries = allowance, queries
        self.spent, self.kept, self.ran_out = 0.0, 0, False
        self.is_used_up = False

    def steps_at(self, price: float) -> int:
        return max(10, int(self.allowance / price))

    def drain(self, steps: Steps, price: float, most: int | None = None) -> Any:
        """Returns the model that an algorithm ends with, or has when its steps are used up."""
        return final_model(self._metered(steps, price, most or self.steps_at(price)))

    def _metered(self, steps: Steps, price: float, most: int) -> Steps:
        stop, stride = Stop.OUT_OF_BUDGET, 1 + int(WORK_BETWEEN_REPORTS / price)
        for number in range(most):
            try:
                yield next(steps)
            except StopIteration as end:
                stop = end.value
                break
            self.spent += price
            if number % stride == 0:
                report_progress()
        else:
            self.is_used_up = True
        self.ran_out = stop is not Stop.CONVERGED
        return stop
