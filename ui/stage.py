"""Mounts the player, and answers its requests without rerunning the rest of the page."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from views.catalogue import VIEWS
from views.core.film import Film
from views.core.run import REPLAY_REACH
from views.core.scene import Scene

from . import assets
from .films import film_around, whole_film
from .session import Request, Session, current
from .sharing import address_of, share_reply


@st.fragment
def stage() -> None:
    session = current()
    request = session.request
    if not request.get("quick"):
        _follow_up(session, request)
    message = _message(session, request)
    session.request, session.message = {}, ""
    key = f"player_{session.page}"
    player = st.components.v2.component(
        "chalkstep", js=assets.loader_script(), isolate_styles=False
    )
    player(
        key=key,
        data=message,
        on_request_change=lambda: session.take(st.session_state[key]["request"]),
    )


def _follow_up(session: Session, request: Request) -> None:
    """What a request needs beyond the player: another page, other rows, or fresh controls."""
    patch = request.get("patch", {})
    if patch.get("page") in VIEWS:
        session.request, session.follows = {}, True
        st.switch_page(f"pages/{patch['page']}.py")
    if patch.pop("keep", None):
        sample = session.scene.data.taking(whole_film(session.scene).rows)
        session.use(
            replace(
                sample,
                name=f"Sample of {sample.name}",
                recipe=None,
                private=sample.private and session.lineage,
            )
        )
    if session.controls_stale:
        session.controls_stale = False
        st.rerun()


def _message(session: Session, request: Request) -> bytes:
    """A line of JSON about this user, then each film's reel: see Envelope in static/types.js."""
    envelope: dict[str, Any] = {"session": session.token, "ack": session.ack, "films": []}
    if session.awaited:
        return _joined(envelope | {"fetch": session.awaited["stored"]}, [])
    scene, present = session.scene, session.draft.present
    films = [_film(scene, request)]
    address, store = address_of(scene, session.lineage, asked="store" in request)
    step, message = scene.step, session.message
    if isinstance(step, int) and 0 < films[0].count <= step:
        message = (
            f"The link asks for step {step:,}, but this run ends at step {films[0].count - 1:,}."
        )
    envelope |= {
        "page": session.page,
        "arrival": f"{session.token} {session.arrival}",
        "step": step,
        "modes": sorted(scene.modes),
        "address": address,
        "store": store,
        "table": {
            "lineage": session.lineage,
            "basis": scene.data.fingerprint,
            "gone": np.flatnonzero(~present).tolist(),
            "next": len(present),
            "ids": np.flatnonzero(present)[films[0].rows].tolist(),
        },
        "films": [{"key": scene.key(), "length": len(films[0].reel)}],
        "message": message,
        "plotly": assets.plotly_url(),
        "replies": {"share": share_reply(scene, **request["share"])} if "share" in request else {},
    }
    return _joined(envelope, films)


def _film(scene: Scene, request: Request) -> Film:
    if request.get("quick"):
        return film_around(scene, request["step"], reach=0)
    if request.get("open"):
        return film_around(scene, request["step"], REPLAY_REACH)
    return whole_film(scene)


def _joined(envelope: dict[str, Any], films: list[Film]) -> bytes:
    line = json.dumps(envelope, allow_nan=False, separators=(",", ":")).encode()
    return b"".join([line, b"\n", *(film.reel for film in films)])
