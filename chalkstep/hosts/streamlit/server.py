"""What Chalkstep adds to Streamlit's server: the engine's address, and the player's files."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import cli_util, net_util

from chalkstep.engine import bundle
from chalkstep.engine.protocol.message import Refusal
from chalkstep.running.catalogue import PAGES

from . import assets, network, tuning
from .carrier import carry, drop_work_at_exit, reply_with

# An open tab reloads on hearing this. It is no status code, since hosts may rewrite those.
UPGRADED = Refusal(
    "Chalkstep has been upgraded. Reload the page: your work is kept.", upgraded=True
)


def routes() -> list[Route]:
    # Streamlit does not put an app's own routes under its base path.
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(base + "/api/chalkstep/{release}/{name:path}", _respond, methods=["GET", "POST"]),
        *(Route(f"{base}/{page}", assets.serve_shell) for page in ("", *PAGES)),
    ]


async def _respond(request: Request) -> Response:
    is_current = request.path_params["release"] == assets.release()
    if request.method != "POST":
        return await assets.serve(request) if is_current else Response(status_code=404)
    return await carry(request) if is_current else reply_with(UPGRADED)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    tuning.send_without_delay()
    drop_work_at_exit()
    # Streamlit would ask an outside service for this, whenever another origin tried to connect.
    setattr(net_util, "get_external_ip", lambda: None)  # noqa: B010 (mypy knows it as a cache)
    # Now, so that the first visitors need not wait.
    assets.release()
    assets.gzipped_player()
    bundle.gzipped_plotly()
    tuning.spare_memory()
    tuning.switch_threads_sooner()
    _welcome()
    yield


def _welcome() -> None:
    """In place of Streamlit's, which is off. It opens no browser for an app that has routes."""
    url = network.url_of(network.own_hostname())
    print(f"Chalkstep is at {url}", flush=True)
    if room := network.room_hostname():
        print(f"Other computers can open {network.url_of(room)}", flush=True)
    if not st.get_option("server.headless"):
        asyncio.get_running_loop().run_in_executor(None, cli_util.open_browser, url)
