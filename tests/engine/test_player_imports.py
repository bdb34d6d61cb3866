"""How the player's modules depend on one another."""

import re

from chalkstep.engine.bundle import PLAYER


def importers_of(name):
    """Returns the modules that import this one, or only its types."""
    pattern = re.compile(rf'"[./]+/{re.escape(name)}"')
    return {path.name for path in PLAYER.rglob("*.js") if pattern.search(path.read_text("utf-8"))}


def test_no_part_knows_the_player():
    assert importers_of("player.js") == {"alone.js"}
    assert importers_of("alone.js") == set()
