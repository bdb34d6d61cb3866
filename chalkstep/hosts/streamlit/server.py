"""What Chalkstep adds to Streamlit's server: the engine's address, and the player's files."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Timer

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from chalkstep.engine import bundle

from . import assets, memory
from .carrier import carry

PATH = "/api/chalkstep/{release}/{name:path}"


async def _respond(request: Request) -> Response:
    if f"/{request.path_params['release']}/" not in assets.folder():
        # The server has been upgraded under an open tab, which reloads on hearing this.
        return Response(status_code=409)
    return await (carry(request) if request.method == "POST" else assets.serve(request))


# Streamlit does not put an app's own routes under its base path.
ROUTES = [Route(base + PATH, _respond, methods=["GET", "POST"]) for base in ("", "/{base:path}")]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Now, so that the first visitors need not wait. Under a crowd, an import takes seconds.
    for module in ("scipy.optimize", "scipy.spatial", "scipy.special"):
        import_module(module)
    assets.gzipped_player()
    bundle.gzipped_plotly()
    memory.tune()
    if not st.get_option("server.headless"):
        # Streamlit opens a browser only for a server without routes of its own.
        port, base = st.get_option("server.port"), st.get_option("server.baseUrlPath")
        Timer(0.2, webbrowser.open, [f"http://localhost:{port}/{base.strip('/')}"]).start()
    yield
