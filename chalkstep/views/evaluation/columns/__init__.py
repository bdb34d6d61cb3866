"""Columns that need special reading: a model's answers, the true classes, and messages."""
