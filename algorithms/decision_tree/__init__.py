"""Decision trees."""

from .id3 import train

__all__ = ["train"]
