"""Which websockets are passed on to Streamlit."""

import asyncio

import pytest
import streamlit as st

from chalkstep.hosts.streamlit.middleware import RefuseUnknownOrigins

OPTIONS = {
    "server.enableCORS": True,
    "server.corsAllowedOrigins": [],
    "browser.serverAddress": "localhost",
}


@pytest.mark.parametrize(
    ("origin", "options", "is_passed"),
    [
        ("https://ml.example:8443", {}, True),
        ("http://localhost:3000", {}, True),
        (None, {}, True),
        ("https://course.example", {}, False),
        ("null", {}, False),
        ("https://course.example", {"server.enableCORS": False}, True),
        ("https://course.example", {"browser.serverAddress": "course.example"}, True),
        ("https://course.example", {"server.corsAllowedOrigins": ["http://course.example"]}, True),
    ],
)
def test_only_a_known_origin_reaches_streamlit(monkeypatch, origin, options, is_passed):
    monkeypatch.setattr(st, "get_option", (OPTIONS | options).get)
    headers = [(b"host", b"ml.example:8443")]
    if origin:
        headers.append((b"origin", origin.encode()))
    events = []

    async def streamlit(scope, receive, send):
        events.append("passed")

    async def send(message):
        events.append(message["type"])

    scope = {"type": "websocket", "headers": headers}
    asyncio.run(RefuseUnknownOrigins(streamlit)(scope, None, send))
    assert events == ["passed" if is_passed else "websocket.close"]
