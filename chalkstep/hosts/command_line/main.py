"""The `chalkstep` command: starts the app, publishes it, traces an algorithm, or sets exercises."""

import gc
import os
import runpy
import sys
from pathlib import Path

import chalkstep

PACKAGE = Path(__file__).resolve().parents[2]
USAGE = """\
chalkstep [STREAMLIT FLAGS]       start the app, such as: chalkstep --server.port 8600
chalkstep trace ALGORITHM FILE    run an algorithm on a table; see chalkstep trace --help
chalkstep worksheet ALGORITHM     write exercises and their key; see chalkstep worksheet --help
chalkstep site FOLDER             write the whole app as static files; see chalkstep site --help

With --page FILE.py, the app, trace and site have your own algorithm as a page too."""


def main() -> None:
    # The matrices are small, so more threads would only compete with each other and other users.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from .terminal import stop_at_ctrl_c

    stop_at_ctrl_c()
    arguments = sys.argv[1:]
    if any(one.partition("=")[0] == "--page" for one in arguments):
        from chalkstep.inputs.dataset import BadInput

        from .arguments import failure
        from .own_pages import add_pages

        try:
            arguments = add_pages(arguments)
        except BadInput as error:
            sys.exit(failure(error))
    if arguments[:1] == ["trace"]:
        # Importing makes many objects and no garbage, so the collector would only waste time.
        gc.disable()
        from .trace_command import trace

        gc.freeze()
        gc.enable()
        sys.exit(trace(arguments[1:]))
    if arguments[:1] == ["worksheet"]:
        from .worksheet_command import worksheet

        sys.exit(worksheet(arguments[1:]))
    if arguments[:1] == ["site"]:
        from .site_command import site

        sys.exit(site(arguments[1:]))
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
    elif arguments == ["--version"]:
        print(f"Chalkstep {chalkstep.__version__}")
    elif arguments and not arguments[0].startswith("-"):
        print(
            f"chalkstep: there is no command {arguments[0]!r}; see chalkstep --help",
            file=sys.stderr,
        )
        sys.exit(2)
    else:
        serve(arguments)


def serve(flags: list[str]) -> None:
    """Starts the app in this process, as `python -m streamlit run` does."""
    # This is not in config.toml, because hosting services read that too. A flag overrules it.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "localhost")
    folder = PACKAGE / "entry" if (PACKAGE / "entry").is_dir() else PACKAGE.parent
    sys.argv = ["streamlit", "run", str(folder / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
