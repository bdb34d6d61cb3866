"""The Python API, and the player in a notebook's cells."""
