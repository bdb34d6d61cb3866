"""What the player is sent: a line of JSON about this user, then the reels, which users share.

static/types.js describes the line as `Envelope`.
"""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from chalkstep.inputs.dataset import BadInput
from chalkstep.views.core.film import Film
from chalkstep.views.core.run import REPLAY_REACH, Run
from chalkstep.views.core.scene import Scene
from chalkstep.views.exports.script import script
from chalkstep.views.exports.solution import solution

from . import assets
from .films import comparison_reel, film_around, run_of, whole_film
from .lessons import lesson_reply
from .offline import offline_page, plotly_data_url
from .session import Request, Session
from .sharing import address_of, share_reply

Envelope = dict[str, Any]


def message_for(session: Session, request: Request) -> bytes:
    envelope: Envelope = {"session": session.token, "ack": session.ack, "films": []}
    if session.awaited:
        return _joined(envelope | {"fetch": session.awaited["stored"]}, [])
    scene, present = session.scene, session.draft.present
    films, about, reels = _films(scene, request)
    address, store = address_of(scene, session.lineage, asked="store" in request)
    notice, last = session.message, max(film.count for film in films) - 1
    if isinstance(scene.step, int) and 0 <= last < scene.step and session.told != session.arrival:
        notice = f"The link asks for step {scene.step:,}, but this run ends at step {last:,}."
    session.told = session.arrival
    envelope |= about | {
        "arrival": f"{session.token} {session.arrival}",
        "address": address,
        "store": store,
        "table": {
            "lineage": session.lineage,
            "basis": scene.data.fingerprint,
            "gone": np.flatnonzero(~present).tolist(),
            "next": len(present),
            "ids": np.flatnonzero(present)[films[0].rows].tolist(),
        },
        "message": notice,
        "onward": session.onward,
        "plotly": assets.plotly_url(),
        "replies": _replies(session, request),
    }
    return _joined(envelope, reels)


def _films(scene: Scene, request: Request) -> tuple[list[Film], Envelope, list[bytes]]:
    scenes = [scene, *filter(None, [scene.pinned_scene])]
    reach = 0 if request.get("quick") else REPLAY_REACH if request.get("open") else None
    films = [
        whole_film(one) if reach is None else film_around(one, request["step"], reach)
        for one in scenes
    ]
    keys, reels = [one.key() for one in scenes], [film.reel for film in films]
    if len(scenes) > 1 and reach is None:
        keys.append("+".join(keys))
        reels.append(comparison_reel(scenes[1], scene))
    about = {
        "page": scene.page.name,
        "step": scene.step,
        "modes": sorted(scene.modes),
        "films": [{"key": key, "length": len(reel)} for key, reel in zip(keys, reels, strict=True)],
    }
    return films, about, reels


def _replies(session: Session, request: Request) -> dict[str, Any]:
    """Answers to the player's dialogs. Each echoes its wish's ticket."""
    replies: dict[str, Any] = {}
    for name, answer in {"share": share_reply, "lesson": lesson_reply, "export": _export}.items():
        if wish := request.get(name):
            try:
                replies[name] = answer(session.scene, wish) | {"ticket": wish["ticket"]}
            except BadInput as error:
                replies[name] = {"error": str(error), "ticket": wish["ticket"]}
    if session.lesson:
        replies["begin"] = asdict(session.lesson)
    return replies


def _export(scene: Scene, wish: dict[str, Any]) -> dict[str, Any]:
    result, kind, page = run_of(scene), wish["kind"], scene.page.name
    if not isinstance(result, Run):
        raise BadInput("There is no run to export.")
    if kind == "html":
        films, about, reels = _films(scene, {})
        table = {
            "lineage": "",
            "basis": "",
            "gone": [],
            "next": 0,
            "ids": list(range(len(films[0].rows))),
        }
        alone = {
            "session": "",
            "ack": 0,
            "arrival": "file",
            "address": "",
            "replies": {},
            "table": table,
        }
        envelope = about | alone | {"step": wish["step"], "modes": [], "plotly": plotly_data_url()}
        return {
            "name": f"{page}.html",
            "text": offline_page(scene.page.title, _joined(envelope, reels)),
        }
    if kind == "script":
        if (source := script(result)) is None:
            raise BadInput(scene.page.why_no_script)
        return {"name": f"fit_{page}.py", "text": source}
    suffix = {"markdown": "md", "latex": "tex"}[kind]
    return {"name": f"{page}.{suffix}", "text": solution(result, scene.settings, kind)}


def _joined(envelope: Envelope, reels: list[bytes]) -> bytes:
    line = json.dumps(envelope, allow_nan=False, separators=(",", ":")).encode()
    return b"".join([line, b"\n", *reels])
