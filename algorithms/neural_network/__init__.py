"""The multilayer perceptron."""

from .backpropagation import train

__all__ = ["train"]
