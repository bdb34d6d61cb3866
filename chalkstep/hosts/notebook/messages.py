"""How mistakes and notes reach someone who is writing Python."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from chalkstep.algorithms.core.steps import Unsuitable
from chalkstep.inputs.dataset import BadInput


class DataWarning(UserWarning):
    """The data was not used just as it was given: something was scaled, filled or left out."""


def warn(notes: Sequence[str]) -> None:
    """For a function that the user calls, as it names their line."""
    if notes:
        warnings.warn(" ".join(notes), DataWarning, stacklevel=3)


@contextmanager
def plain_errors() -> Iterator[None]:
    """The message says it all, so the traceback leaves out where it came from."""
    try:
        yield
    except (BadInput, Unsuitable) as error:
        raise ValueError(str(error)) from None
