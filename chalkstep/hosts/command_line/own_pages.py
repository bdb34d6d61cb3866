"""`--page FILE.py`, which the app, `trace` and `site` take."""

import sys
import tokenize
from pathlib import Path

from chalkstep.inputs.dataset import BadInput
from chalkstep.own.page import add_file

from .arguments import Parser, add_page_option


def add_pages(arguments: list[str]) -> list[str]:
    """Adds the pages that the arguments name, and returns the other arguments."""
    parser = Parser(add_help=False, allow_abbrev=False)
    add_page_option(parser)
    options, others = parser.parse_known_args(arguments)
    for path in map(Path, options.page):
        try:
            with tokenize.open(path) as file:
                source = file.read()
        except (OSError, SyntaxError, UnicodeError) as error:
            raise BadInput(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
        # As for a script, the modules beside it can be imported.
        sys.path.append(str(path.resolve().parent))
        add_file(path.name, source)
    return others
