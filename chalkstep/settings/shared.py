"""The settings that pages share."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from chalkstep.algorithms.core.settings import Range, Seed, Setting, Values, declare, settings_of
from chalkstep.inputs.dataset import MOST_ROWS

Task = Literal["classification", "regression"]
Settings = Mapping[str, Any]

SEED = declare("seed", Seed, 0)
TASK = declare("task", Task | None, None)
SCALE = declare("scale", Literal["none", "standardise"], "none")
TEST = declare("test", Annotated[float, Range(0, 0.5)], 0.0)
QUERY = declare("query", Values, ())
POSITIVE = declare("positive", Literal["last", "first"] | None, None)
COLUMNS = declare("columns", Literal["all", "plane", "plane_first"] | None, None)
ROWS = declare("rows", Annotated[int, Range(2, MOST_ROWS)] | None, None)
MISSING = declare("missing", Literal["fill", "drop"], "fill")
ASIDE = declare("aside", Literal["target", "none"] | None, None)
K = declare("k", Annotated[int, Range(1, 50)], 3)
ATTEMPT = declare("attempt", Annotated[int, Range(1, 20)], 1)
REVEAL = declare("reveal", bool, False)
NOTATION = declare("notation", Literal["w", "theta"], "w")
# These say what is asked, not how: a page that joins a comparison takes them over.
CARRIED = K, REVEAL


def declared(*sources: Callable[..., Any] | Setting, uses_data: bool = True) -> tuple[Setting, ...]:
    """The settings of these functions, and these further ones; and those that every page has."""
    settings = [SEED, COLUMNS, ROWS, MISSING] if uses_data else [SEED]
    for source in sources:
        settings += [source] if isinstance(source, Setting) else settings_of(source)
    return tuple({setting.name: setting for setting in settings}.values())
