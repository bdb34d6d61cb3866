"""Holds the states that someone's own code computed against those of a run."""
