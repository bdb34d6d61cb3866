"""The probability page: small topics, one at a time."""

from .view import ProbabilityView

__all__ = ["ProbabilityView"]
