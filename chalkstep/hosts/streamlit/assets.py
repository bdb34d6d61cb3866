"""Serves the player and Plotly from this server, so that the app makes no outside request.

Streamlit would compress each file again for every visitor, which takes far longer than the rest of
a visit. So both are packed once, each as one file, into a temporary folder.
"""

import gzip
import hashlib
import json
import re
import threading
from functools import cache
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit.components.v1 as components

STATIC = Path(__file__).parents[2] / "player"
PLOTLY = metadata.distribution("plotly")
# Asking for the version reads and parses a file, so it is asked for once.
PACKED_PLOTLY = f"plotly_{PLOTLY.version}.gz"
STYLESHEETS = ("player.css", "modes.css")
NOT_IN_THE_PLAYER = ("links", "loader", "types")
MODULES = sorted(path.name for path in STATIC.glob("*.js") if path.stem not in NOT_IN_THE_PLAYER)

_packed_folder = TemporaryDirectory(prefix="chalkstep")
_writing = threading.Lock()


@cache
def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def styles() -> str:
    return "".join(map(read, STYLESHEETS))


@cache
def packed_plotly() -> bytes:
    path = Path(str(PLOTLY.locate_file("plotly/package_data/plotly.min.js")))
    return gzip.compress(path.read_bytes(), compresslevel=5)


@cache
def _packed_player() -> bytes:
    player = {"modules": {name: read(name) for name in MODULES}, "styles": styles()}
    return gzip.compress(json.dumps(player).encode())


def plotly_url() -> str:
    return _serve_packed(PACKED_PLOTLY, packed_plotly())


def static_url() -> str:
    return _serve(f"static_{_version()}", STATIC)


def loader_script() -> str:
    player = _serve_packed(f"player_{_version()}.gz", _packed_player())
    assets = json.dumps({"base": static_url(), "player": player})
    return f"globalThis.chalkstepAssets = {assets};\n{inlined('loader.js')}"


@cache
def inlined(name: str) -> str:
    """A script with its imports written in, as one that is sent inline has no folder."""
    return re.sub(r'import .* from "\./(.*)";', lambda found: read(found[1]), read(name))


@cache
def _version() -> str:
    """Part of every file's address, so that a returning browser never runs a stale player."""
    files = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def _serve_packed(name: str, content: bytes) -> str:
    path = Path(_packed_folder.name) / name
    # Checked each time, as systems clear out old temporary files under a running server.
    if not path.exists():
        with _writing:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            (unfinished := path.with_suffix(".part")).write_bytes(content)
            unfinished.replace(path)
    return _serve("packed", path.parent) + name


@cache
def _serve(name: str, folder: Path) -> str:
    # A declared component's folder is served as it stands, under any base path, on any host.
    return f"component/{components.declare_component(name, path=folder).name}/"
