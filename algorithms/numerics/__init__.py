"""Numerical methods that the algorithms rely on, and that no page shows."""
