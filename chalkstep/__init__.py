"""Step forwards and backwards through machine-learning algorithms, arithmetic included."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .algorithms.core.settings import Range
    from .hosts.notebook.api import DataWarning, explore, trace

__version__ = "0.1.0"
__all__ = ["DataWarning", "Range", "explore", "trace"]

# In a checkout, algorithms/ and sample_data/ lie beside this folder. The links to them in here
# serve editors and checkers, but Git for Windows makes no links.
if not Path(__path__[0], "algorithms").is_dir():
    __path__.append(str(Path(__path__[0]).parent))


def __getattr__(name: str) -> Any:
    """The API needs pandas, which the engine does without, so it is loaded when first used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "algorithms.core.settings" if name == "Range" else "hosts.notebook.api"
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
