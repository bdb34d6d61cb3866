"""Gradient descent on linear models."""

from .descent import train

__all__ = ["train"]
