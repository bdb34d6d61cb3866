"""Writes the licence notices of the third-party code and fonts in a site."""

import re
import sysconfig
import zipfile
from importlib import metadata
from pathlib import Path

from chalkstep.engine import bundle

LICENCE_FILE = re.compile(r"\.dist-info/(licenses/.*[^/]|(LICEN[CS]E|COPYING)[^/]*)$")


def pyodide_notice(version: str) -> str:
    """Returns a notice that links to Pyodide's licences, as its package has no licence file."""
    source = f"https://github.com/pyodide/pyodide/tree/{version}"
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    return _notice(
        f"Pyodide {version}",
        "Under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/\n"
        f"Its source, and the notices of the libraries that are built into it: {source}",
    ) + _notice(
        "Python, in Pyodide",
        "Copyright the Python Software Foundation. Its standard library is compiled, and is "
        "otherwise unchanged. Under the licence at https://docs.python.org/3/license.html",
        python.read_text("utf-8") if python.is_file() else "",
    )


def wheel_notice(wheel: zipfile.ZipFile) -> str:
    folder = next(one for one in zipfile.Path(wheel).iterdir() if one.name.endswith(".dist-info"))
    return _package_notice(metadata.PathDistribution(folder))


def player_notices() -> str:
    open_font = bundle.read("fonts/OFL.txt")
    return "".join(
        [
            _package_notice(metadata.distribution("plotly")),
            _notice("STIX Two Math", open_font),
            _notice(
                "Source Sans",
                "Copyright Adobe, with Reserved Font Name 'Source'.",
                open_font[open_font.index("This Font Software") :],
            ),
        ]
    )


def _package_notice(package: metadata.Distribution) -> str:
    fields = ("License-Expression", "License", "Author", "Author-email", "Project-URL", "Home-page")
    about = [f"{name}: {one}" for name in fields for one in package.metadata.get_all(name, [])]
    texts = [file.read_text() for file in package.files or () if LICENCE_FILE.search(str(file))]
    return _notice(f"{package.name} {package.version}", "\n".join(about), *texts)


def _notice(title: str, *parts: str) -> str:
    return "\n\n".join([f"{'=' * 79}\n{title}", *filter(None, parts), ""])
