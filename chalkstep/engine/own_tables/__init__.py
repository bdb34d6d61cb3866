"""Bringing a table in, and working on its cells."""
