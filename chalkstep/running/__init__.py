"""Runs a page on a scene, and films the result."""
