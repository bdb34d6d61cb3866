"""Joins an ES module and all that it imports into the text of one module.

Every host needs this. A notebook's cell, an offline file, a Streamlit component and a web worker
have no folder to import from, and a server sends one file much sooner than a hundred.

Each imported module becomes a function that runs once and returns its exports, so modules keep
their own scopes. Only the forms below are understood, each at the start of a line. Any other form
of import or export is an error, as is a cycle of imports.

    import { a, b as c } from "./relative/path.js";
    export function …    export async function …    export class …    export const …
"""

import os
import re
from functools import cache
from pathlib import Path

IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.[^"]*)";', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async )?function\*?|class|const) ([\w$]+)", re.MULTILINE)
OTHER_IMPORT = re.compile(r"^import\b.*", re.MULTILINE)
OTHER_EXPORT = re.compile(r"^export\b.*", re.MULTILINE)
# These hold the types, which only tsc reads.
DOC_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n", re.MULTILINE | re.DOTALL)


class LinkError(Exception):
    """A module cannot be joined to the others. The message names its file."""


@cache
def link(entry: Path) -> str:
    """Returns one module that imports nothing, and has the same exports as `entry`.

    The entry's code comes last and at the top level, so a page that puts the text in a
    `<script type="module">` can follow it with a call to one of the entry's functions.
    """
    linker = Linker()
    code = linker.code_of(entry, importers=())
    script = "\n".join([*linker.definitions, code])
    return script.replace("</script", r"<\/script")


class Linker:
    """Collects the modules that one entry needs, each after those that it imports."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._variables: dict[Path, str] = {}
        self._exports: dict[Path, list[str]] = {}

    def code_of(self, path: Path, importers: tuple[Path, ...]) -> str:
        """Returns a module's code, in which each import has become a constant."""
        if path in importers:
            cycle = [*importers[importers.index(path) :], path]
            raise LinkError(f"The imports form a cycle: {' → '.join(map(str, cycle))}.")
        code = DOC_COMMENT.sub("", path.read_text(encoding="utf-8"))
        code = IMPORT.sub(lambda found: self._constant_for(found, (*importers, path)), code)
        _refuse(OTHER_IMPORT, code, path)
        return code

    def _constant_for(self, statement: re.Match[str], importers: tuple[Path, ...]) -> str:
        importer = importers[-1]
        path = Path(os.path.normpath(importer.parent / statement[2]))
        if not path.is_file():
            raise LinkError(f"{importer} imports {statement[2]}, which does not exist.")
        if path not in self._variables:
            self._define(path, importers)
        # Each is [name], or [name, the importer's name for it].
        imports = [one.strip().split(" as ") for one in statement[1].split(",") if one.strip()]
        for name, *_ in imports:
            if name not in self._exports[path]:
                raise LinkError(f"{importer} imports {name}, which {path.name} does not export.")
        bindings = ", ".join(": ".join(names) for names in imports)
        return f"const {{ {bindings} }} = {self._variables[path]};"

    def _define(self, path: Path, importers: tuple[Path, ...]) -> None:
        code = self.code_of(path, importers)
        exports = [name for _, name in EXPORT.findall(code)]
        code = EXPORT.sub(r"\1 \2", code)
        _refuse(OTHER_EXPORT, code, path)
        variable = f"$module{len(self._variables)}"
        self._variables[path], self._exports[path] = variable, exports
        self.definitions.append(
            f"// {path.parent.name}/{path.name}\n"
            f"const {variable} = (function () {{\n{code}\n"
            f"return {{ {', '.join(exports)} }};\n}})();"
        )


def _refuse(form: re.Pattern[str], code: str, path: Path) -> None:
    if found := form.search(code):
        raise LinkError(f"{path} has a form that {__name__} does not understand: {found[0]}")
