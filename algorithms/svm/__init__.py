"""The support vector machine."""

from .multiclass import arrange, train

__all__ = ["arrange", "train"]
