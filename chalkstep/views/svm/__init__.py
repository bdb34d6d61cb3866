"""The support vector machine's page."""

from .view import SvmView

__all__ = ["SvmView"]
