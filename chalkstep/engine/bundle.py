"""The player's files, for a host to serve or to put in a page."""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from importlib import metadata
from pathlib import Path

PLAYER = Path(__file__).parent.parent / "player"
STYLESHEETS = ("player", "controls", "tables", "modes")


def read(name: str) -> str:
    return (PLAYER / name).read_text(encoding="utf-8")


@cache
def modules() -> dict[str, str]:
    """By names such as "chalkstep/stage/plot.js", which is how they import each other here:
    a module that is not served as a file has no folder to import from."""

    def linked(name: str) -> str:
        def in_full(found: re.Match[str]) -> str:
            other = posixpath.normpath(f"{name}/../{found[1]}")
            return f'from "{other}";'

        return re.sub(r'from "(\..*)";', in_full, read(name.removeprefix("chalkstep/")))

    names = (f"chalkstep/{path.relative_to(PLAYER).as_posix()}" for path in PLAYER.rglob("*.js"))
    return {name: linked(name) for name in sorted(names)}


@cache
def styles() -> str:
    return "".join(read(f"styles/{name}.css") for name in STYLESHEETS)


@cache
def gzipped_plotly() -> bytes:
    script = metadata.distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return gzip.compress(Path(str(script)).read_bytes(), compresslevel=5)


def digest(*folders: Path) -> str:
    """Changes with any file in them, so that a browser never runs a stale player."""
    files = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    contents = (path.read_bytes() for path in files if "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(contents) + metadata.version("plotly").encode()).hexdigest()[:12]
