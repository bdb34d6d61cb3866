"""Mounts the player, and answers its requests without rerunning the rest of the page."""

from dataclasses import replace

import streamlit as st

from chalkstep.inputs.dataset import BadInput
from chalkstep.views.catalogue import PAGES
from chalkstep.views.core.abilities import Derives
from chalkstep.views.core.run import Run

from . import assets
from .exercises import exercise_after
from .films import forget_last_sketch, run_of
from .lessons import scene_at
from .message import message_for
from .progress import showing_progress
from .session import Request, Session, current, new_token


@st.fragment
def stage() -> None:
    session = current()
    request, page = session.request, session.page
    if request.get("edits"):
        forget_last_sketch(session)
    with showing_progress():
        if not request.get("quick"):
            _follow_up(session, request)
        message = message_for(session, request)

    def take() -> None:
        request = st.session_state.get(f"player_{page}", {}).get("request")
        # Streamlit can replay an old request, even one from the page before.
        if request and request["id"] > session.ack and page == session.page:
            session.take(request)

    player = st.components.v2.component(
        "chalkstep", js=assets.loader_script(), isolate_styles=False
    )
    player(key=f"player_{page}", data=message, on_request_change=take)
    session.request, session.message, session.lesson = {}, "", None


def _follow_up(session: Session, request: Request) -> None:
    """What a request needs beyond a film: another page, scene or dataset, or fresh controls."""
    patch = request.get("patch", {})
    if (page := patch.pop("page", None)) in PAGES and page != session.page:
        session.onward, session.follows = page, True
    if address := patch.pop("slide", None):
        _open_slide(session, address, "present" in request["modes"])
    if patch.pop("exercise", None):
        session.show(exercise_after(session.scene), arriving=True)
    if (keep := patch.pop("keep", None)) and isinstance(result := run_of(session.scene), Run):
        data = session.scene.data
        sample = replace(data.taking(result.problem.rows), name=f"Sample of {data.name}")
        view = result.view
        kept = view.derived() if keep != "sample" and isinstance(view, Derives) else sample
        session.use(replace(kept, recipe=None, private=data.private and new_token()))
    if session.controls_stale and not session.onward:
        session.controls_stale = False
        st.rerun()


def _open_slide(session: Session, address: str, presenting: bool) -> None:
    try:
        scene = scene_at(address)
    except BadInput as error:
        session.message = str(error)
        return
    scene = replace(scene, modes=scene.modes | ({"present"} if presenting else set()))
    if scene.page.name == session.page:
        session.show(session.kept_private(scene), arriving=True)
    else:
        session.onward, session.expected = scene.page.name, session.kept_private(scene)
