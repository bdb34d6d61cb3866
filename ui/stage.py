"""Mounts the player, and answers its requests without rerunning the rest of the page."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from views.catalogue import VIEWS
from views.core.film import Film
from views.core.run import REPLAY_REACH, Run
from views.core.scene import Scene

from . import assets
from .films import film_around, run_of, whole_film
from .progress import showing_progress
from .session import Request, Session, current, new_token
from .sharing import address_of, share_reply


@st.fragment
def stage() -> None:
    session = current()
    request = session.request
    if not request.get("quick"):
        _follow_up(session, request)
    with showing_progress():
        message = _message(session, request)
    session.request, session.message = {}, ""
    page = session.page

    def take() -> None:
        request = st.session_state.get(f"player_{page}", {}).get("request")
        # Streamlit can replay an old request, even one from the page before.
        if request and request["id"] > session.ack and page == session.page:
            session.take(request)

    player = st.components.v2.component(
        "chalkstep", js=assets.loader_script(), isolate_styles=False
    )
    player(key=f"player_{page}", data=message, on_request_change=take)


def _follow_up(session: Session, request: Request) -> None:
    """What a request needs beyond the player: another page, other rows, or fresh controls."""
    patch = request.get("patch", {})
    if patch.get("page") in VIEWS:
        session.request, session.follows = {}, True
        st.switch_page(f"pages/{patch['page']}.py")
    if (keep := patch.pop("keep", None)) and isinstance(result := run_of(session.scene), Run):
        data = session.scene.data
        sample = replace(data.taking(result.problem.rows), name=f"Sample of {data.name}")
        kept = sample if keep == "sample" else result.view.derived()
        session.use(replace(kept, recipe=None, private=data.private and new_token()))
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
