"""The decision tree's page."""

from .view import TreeView

__all__ = ["TreeView"]
