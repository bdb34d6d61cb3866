"""Long texts travel once. After that they go by their hash, while what they hold is cached."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

import msgspec

from chalkstep.cache import Cache

from .protocol.message import Content

Value = TypeVar("Value")


class Unknown(Exception):
    """A content came without its text, and is not in the cache."""


def content_of(text: str) -> Content:
    return Content(hashlib.sha256(text.encode()).hexdigest()[:32], text)


def hash_of(content: Content) -> str:
    """Returns the content's hash. A text's hash is computed here, because trusting the browser
    would let one user replace another's data."""
    return content.hash if content.text is None else content_of(content.text).hash


def opened(content: Content, cache: Cache[Value], read: Callable[[str], Value]) -> Value:
    def compute() -> Value:
        if content.text is None:
            raise Unknown
        return read(content.text)

    return cache.get(hash_of(content), compute)


def decoded(text: bytes | str, decoder: msgspec.json.Decoder[Value]) -> Value:
    """Reads JSON from the browser. Whatever is wrong with it raises a MsgspecError."""
    try:
        return decoder.decode(text)
    except RecursionError:
        raise msgspec.DecodeError("it is nested too deeply.") from None
    except UnicodeError:
        raise msgspec.DecodeError("it is not Unicode text.") from None
