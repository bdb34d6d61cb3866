"""Where the command line's result goes: always as UTF-8, and to a file whole or not at all."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from chalkstep.inputs.dataset import BadInput

from .terminal import uninterrupted


def check_output(name: str, inputs: Iterable[str]) -> None:
    """Says now, and not after the work, if the file cannot or must not be written."""
    path = Path(name)
    with _writing(name):
        if path.is_dir() or name.endswith(("/", os.sep)):
            raise BadInput(f"--output needs a file's name, not the folder {name or '.'}.")
        if path.exists():
            if any(Path(source).exists() and path.samefile(source) for source in inputs):
                raise BadInput(f"--output would overwrite {name}, which is an input.")
            if not os.access(path, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if not _is_stream(path):
            tempfile.TemporaryFile(dir=_behind_links(path).parent).close()


def write_output(text: str, name: str | None) -> None:
    """With no name, to stdout."""
    content = f"{text}\n".encode()
    with _writing(name or "the output"):
        if name is None:
            _print(content)
        elif _is_stream(Path(name)):
            Path(name).write_bytes(content)
        else:
            _replace(_behind_links(Path(name)), content)


def _print(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    except OSError as error:
        # This stops a second complaint at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has had enough, as `head` has, is no fault.
        if not isinstance(error, BrokenPipeError):
            raise


def _replace(path: Path, content: bytes) -> None:
    with uninterrupted(), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written to, and never replaced."""
    return path.exists() and not path.is_file()


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write {name}: {error.strerror}.") from None
