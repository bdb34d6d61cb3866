"""The naive Bayes page: messages, tables of words, and drawn points."""

from .view import NaiveBayesView

__all__ = ["NaiveBayesView"]
