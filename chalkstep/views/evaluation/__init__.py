"""The evaluation page: five questions about a model, one at a time."""

from .view import EvaluationView

__all__ = ["EvaluationView"]
