"""A scene's address, its link for others, and its file where a link would be too long."""

from typing import Any

import segno

from chalkstep.inputs import link
from chalkstep.inputs.dataset import Dataset
from chalkstep.inputs.packing import pack
from chalkstep.inputs.scene_file import write_scene_file
from chalkstep.views.core.cache import Cache
from chalkstep.views.core.scene import Scene

# Beyond this a QR code is too fine to scan from a seat.
LONGEST_SCANNED = 700
# Room for the host and the page's path.
LONGEST_QUERY = link.LONGEST_SHARED - 200
# A table of more cells than this is packed only when the browser asks for it.
MOST_CELLS_OFFERED = 50_000
# How far a table from the browser's storage or from a file may unpack.
MOST_STORED_BYTES = 120_000_000

PACKED: Cache[str] = Cache(8_000_000, len)


def packed(data: Dataset) -> str:
    return PACKED.get(data.key, lambda: pack(data))


def address_of(scene: Scene, lineage: str, asked: bool) -> tuple[str, dict[str, Any] | None]:
    """The address bar's query and, if it only names a table, what the browser must store."""
    data = scene.data
    if not data.private or data.recipe:
        query = link.write_query(scene.params(), "{state}")
        if len(query) <= LONGEST_QUERY:
            return query, None
    key, small = data.private or lineage, len(data) * len(data.columns) <= MOST_CELLS_OFFERED
    store = {
        "key": key,
        "version": data.fingerprint,
        "data": packed(data) if small or asked else None,
    }
    return link.write_query(scene.params({"stored": key}), "{state}"), store


def full_query(scene: Scene, state: str) -> str:
    """The query with the data in it, however long."""
    own = None if scene.data.recipe else {"points": packed(scene.data)}
    return link.write_query(scene.params(own), state)


def share_reply(scene: Scene, wish: dict[str, Any]) -> dict[str, Any]:
    query = full_query(scene, wish["state"])
    url = f"{wish['base']}?{query}"
    cells = len(scene.data) * len(scene.data.columns)
    # A table that compresses very well could fit the link and still be refused on arrival.
    fits = len(url) <= link.LONGEST_SHARED and 9 * cells <= link.MOST_UNPACKED
    return {
        "link": url if fits else "",
        "qr": segno.make(url, error="l").svg_data_uri(light="white")
        if len(url) <= LONGEST_SCANNED
        else None,
        "file": None if fits else write_scene_file(scene.page.name, query),
        "private": bool(scene.data.private),
    }
