"""Writes a site into a folder, which may hold an earlier site and other things of the user's."""

import json
from collections.abc import Mapping
from pathlib import Path

from chalkstep.inputs.dataset import BadInput
from chalkstep.running.catalogue import PAGES

MANIFEST = "chalkstep-site.json"
# Files here are named by their content. The others keep their names from release to release.
NAMED_BY_CONTENT = "files/"
SERVICE_WORKER, LICENCES = "offline.js", "licences.txt"
# GitHub Pages and many other hosts show this for an address that they lack. The owner's own stays.
NOT_FOUND = "404.html"


def page_file(name: str) -> str:
    return f"{name}/index.html".lstrip("/")


def check_folder(folder: Path) -> None:
    """Raises BadInput if writing a site there would destroy something. Call it before building."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file, not a folder.")
    ours = _written_before(folder)
    for name in (*map(page_file, ["", *PAGES]), SERVICE_WORKER, LICENCES):
        if (folder / name).exists() and name not in ours:
            raise BadInput(f"{folder / name} is not Chalkstep's, and would be overwritten.")


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes the site, and removes the files that only an earlier one needed.

    A page is written after the files that it refers to, so a site in use is never broken.
    """
    earlier = _written_before(folder)
    if (folder / NOT_FOUND).exists() and NOT_FOUND not in earlier:
        files = {name: content for name, content in files.items() if name != NOT_FOUND}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).write_text(json.dumps(sorted({*earlier, *files})))
    for name in sorted(files, key=lambda name: not name.startswith(NAMED_BY_CONTENT)):
        (folder / name).parent.mkdir(exist_ok=True)
        draft = folder / f"{name}.part"
        draft.write_bytes(files[name])
        draft.replace(folder / name)
    for path in (folder / NAMED_BY_CONTENT).iterdir():
        if (name := NAMED_BY_CONTENT + path.name) in earlier and name not in files:
            path.unlink()
    (folder / MANIFEST).write_text(json.dumps(sorted(files)))


def _written_before(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
