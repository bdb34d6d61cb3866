"""Writes the command line's results, always as UTF-8. A file is written whole or not at all."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from chalkstep.inputs.dataset import BadInput

from .terminal import uninterrupted

# How many bytes of a file are read to tell whether Chalkstep wrote it.
SIGNATURE_BYTES = 200


def check_output(name: str, inputs: Iterable[str]) -> None:
    """Raises BadInput if the file cannot or must not be written. Call it before the work."""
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
            tempfile.TemporaryFile(dir=_real_path(path).parent).close()


def write_output(text: str, name: str | None) -> None:
    """Writes the text to the named file or, with no name, to stdout."""
    content = f"{text}\n".encode()
    with _writing(name or "the output"):
        if name is None:
            _print(content)
        elif _is_stream(Path(name)):
            Path(name).write_bytes(content)
        else:
            _replace({Path(name): content})


def write_folder(name: str, files: Mapping[str, str], is_ours: Callable[[bytes], bool]) -> None:
    """Writes all the files into the folder, or none of them.

    An existing file is replaced only if `is_ours` is true of its first bytes.
    """
    folder = Path(name)
    with _writing(name):
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"--output needs a folder, and {name} is a file.")
        for path in filter(Path.exists, map(folder.joinpath, files)):
            if not (path.is_file() and is_ours(path.read_bytes()[:SIGNATURE_BYTES])):
                raise BadInput(f"{path} is in the way, and Chalkstep did not write it.")
            check_output(str(path), [])
        folder.mkdir(parents=True, exist_ok=True)
        _replace({folder / file: text.encode() for file, text in files.items()})


def _print(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes stdout again at exit, and would report the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # It is not an error for a reader such as `head` to close the pipe early.
        if not isinstance(error, BrokenPipeError):
            raise


def _replace(contents: Mapping[Path, bytes]) -> None:
    with uninterrupted(), ExitStack() as folders:
        drafts = {}
        for path, content in zip(map(_real_path, contents), contents.values(), strict=True):
            folder = folders.enter_context(tempfile.TemporaryDirectory(dir=path.parent))
            drafts[path] = draft = Path(folder, path.name)
            draft.write_bytes(content)
            if path.exists():
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            draft.replace(path)


def _is_stream(path: Path) -> bool:
    """Returns whether the path is a pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file()


def _real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _writing(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write {name}: {error.strerror}.") from None
