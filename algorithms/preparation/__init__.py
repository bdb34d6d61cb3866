"""Turns rows into the inputs that an algorithm learns from."""
