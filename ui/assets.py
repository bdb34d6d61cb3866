"""Serves the player and Plotly from this server, so that the app makes no outside request."""

import hashlib
import json
from functools import cache
from importlib import metadata
from pathlib import Path

import streamlit.components.v1 as components

STATIC = Path(__file__).parent.parent / "static"
PLOTLY = metadata.distribution("plotly")
PLOTLY_FOLDER = Path(str(PLOTLY.locate_file("plotly/package_data")))
STYLESHEETS = ("player.css", "modes.css")
NOT_IN_THE_PLAYER = ("links", "loader", "types")
MODULES = sorted(path.name for path in STATIC.glob("*.js") if path.stem not in NOT_IN_THE_PLAYER)


@cache
def _version() -> str:
    """Part of every file's address, so that a returning browser never runs a stale player."""
    files = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


@cache
def _serve(name: str, folder: Path) -> str:
    # A declared component's folder is served as it stands, under any base path, on any host.
    return f"component/{components.declare_component(name, path=folder).name}/"


@cache
def plotly_url() -> str:
    return _serve(f"plotly_{PLOTLY.version.replace('.', '_')}", PLOTLY_FOLDER) + "plotly.min.js"


def player_url() -> str:
    return _serve(f"player_{_version()}", STATIC)


@cache
def loader_script() -> str:
    assets = {"base": player_url(), "modules": MODULES, "stylesheets": STYLESHEETS}
    return f"globalThis.chalkstepAssets = {json.dumps(assets)};\n{read('loader.js')}"


@cache
def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
