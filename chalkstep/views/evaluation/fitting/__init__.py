"""Fits the models that are judged, and counts the work."""
