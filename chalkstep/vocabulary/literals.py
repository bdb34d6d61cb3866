"""Values as Python source, for scripts."""

import textwrap

from chalkstep.algorithms.core.steps import Array


def array(values: Array) -> str:
    indent = "    "
    lines = textwrap.wrap(repr(values.tolist()), 88, break_on_hyphens=False)
    return "\n".join(["np.array(", *(indent + line for line in lines), ")"])
