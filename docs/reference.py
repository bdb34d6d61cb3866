"""Writes the manual's reference tables from what the code declares.

Run `python -m docs.reference` from the checkout. Each table goes between the lines
`<!-- generated: NAME -->` and `<!-- end generated -->`, and the rest of its page is left alone.
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from chalkstep.algorithms.core.settings import AUTO
from chalkstep.contract.page import Page
from chalkstep.hosts.command_line import main as command
from chalkstep.hosts.command_line import trace_command, worksheet_command
from chalkstep.running.catalogue import FOLDERS, PAGES
from chalkstep.sample_data.catalogue import TABLES
from chalkstep.sample_data.shapes import SHAPES
from chalkstep.settings import shared
from chalkstep.settings.controls import Control
from chalkstep.settings.typed import Field

DOCS = Path(__file__).parent
SETTING_COLUMNS = ("Setting", "Label", "Values", "Default", "Help")


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def names(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def values(setting: Field[Any]) -> str:
    """Returns what a setting allows. A choice that the page words differently has both names."""
    if not setting.choices:
        return setting.allowed
    choices = []
    for choice in [AUTO, *setting.choices] if setting.optional else setting.choices:
        label = setting.control.names.get(choice, "")
        is_reworded = label and label.lower() != choice.replace("_", " ")
        choices.append(f"`{choice}` ({label})" if is_reworded else f"`{choice}`")
    return ", ".join(choices)


def setting_row(setting: Field[Any], control: Control) -> list[str]:
    default = setting.write(setting.default)
    shown = f"`{default}`" if default else "empty"
    return [f"`{setting.name}`", control.label, values(setting), shown, control.help]


def is_common(setting: Field[Any]) -> bool:
    """Says whether a setting is one of shared.py's. `is_shared` is also true of kNN's own scale."""
    return any(setting is one for one in vars(shared).values())


def shared_settings(pages: Sequence[Page]) -> str:
    common = {one.name: one for page in pages for one in page.declared if is_common(one)}
    return table(SETTING_COLUMNS, (setting_row(one, one.control) for one in common.values()))


def page_settings(page: Page) -> str:
    rows = (setting_row(one, page.control(one.name)) for one in page.declared if not is_common(one))
    parts = [table(SETTING_COLUMNS, rows)]
    if common := names(one.name for one in page.declared if is_common(one)):
        parts.append(f"It also has the [shared settings](#shared-settings) {common}.")
    for kind, defaults in ("images", page.takes.for_images), ("messages", page.takes.for_messages):
        fields = page.settings.fields
        if changed := names(f"{name}={fields[name].write(x)}" for name, x in defaults.items()):
            parts.append(f"For {kind}, the defaults are {changed}.")
    return "\n\n".join(parts)


def samples() -> str:
    rows = ((f"`{name}`", one.title, one.source, one.licence) for name, one in TABLES.items())
    return f"The shapes are {names(SHAPES)}.\n\n" + table(
        ("Name", "Title", "Source", "Licence"), rows
    )


def challenges(pages: Sequence[Page]) -> str:
    by_page = ((f"`{page.name}`", names(page.texts.challenges)) for page in pages)
    goals = (
        (f"`{name}`", one.goal) for page in pages for name, one in page.texts.challenges.items()
    )
    return table(("Page", "Names"), by_page) + "\n\n" + table(("Name", "Goal"), goals)


def options(parser: argparse.ArgumentParser) -> str:
    rows = []
    # argparse has no public list of a parser's arguments.
    for action in parser._actions:
        if not action.option_strings or action.dest == "help":
            continue
        value = "|".join(action.choices or ()) or action.metavar or action.dest.upper()
        flag = action.option_strings[0] + ("" if action.nargs == 0 else f" {value}")
        rows.append((f"`{flag}`", (action.help or "") % vars(action)))
    return table(("Option", "Meaning"), rows)


def blocks() -> dict[str, dict[str, str]]:
    """Returns the generated text, by the file and then the name of its place there."""
    pages = [page for name, page in PAGES.items() if name in FOLDERS]
    settings = {page.name: page_settings(page) for page in pages}
    return {
        "settings.md": {"shared": shared_settings(pages), **settings},
        "data.md": {"samples": samples()},
        "challenges.md": {"challenges": challenges(pages)},
        "command-line.md": {
            "usage": f"```\n{command.USAGE}\n```",
            "trace": options(trace_command.parser()),
            "worksheet": options(worksheet_command.parser()),
        },
    }


def updated_pages() -> dict[Path, str]:
    """Returns the text that each page with generated tables should have."""
    pages = {}
    for file, places in blocks().items():
        text = (DOCS / file).read_text("utf-8")
        for name, block in places.items():
            start, end = f"<!-- generated: {name} -->", "<!-- end generated -->"
            if not (place := re.search(f"{start}.*?{end}", text, re.S)):
                raise LookupError(f"docs/{file} needs a section with the lines {start} and {end}.")
            text = text.replace(place[0], f"{start}\n\n{block}\n\n{end}")
        pages[DOCS / file] = text
    return pages


if __name__ == "__main__":
    for path, content in updated_pages().items():
        path.write_text(content, "utf-8", newline="\n")
