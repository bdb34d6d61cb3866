"""A host's own scripts, which are sent without a folder to import from."""

import re
from functools import cache
from pathlib import Path

HOSTS = Path(__file__).parent.parent


@cache
def inlined(name: str) -> str:
    """A file of the hosts' folder, with its imports written in, each once."""
    seen: set[Path] = set()

    def text_of(path: Path) -> str:
        if path in seen:
            return ""
        seen.add(path)
        return re.sub(
            r'(?m)^import [^;]* from "(\..*)";',
            lambda found: text_of((path.parent / found[1]).resolve()),
            path.read_text(encoding="utf-8"),
        )

    return text_of(HOSTS / name)
