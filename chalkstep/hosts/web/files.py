"""Reads the hosts' own scripts and stylesheets, by their paths under chalkstep/hosts/."""

from functools import cache
from pathlib import Path

from chalkstep.engine.linker import link

HOSTS = Path(__file__).parent.parent


@cache
def read(name: str) -> str:
    return (HOSTS / name).read_text(encoding="utf-8")


def linked(name: str) -> str:
    """Returns a module's text, joined with all that it imports."""
    return link(HOSTS / name)
