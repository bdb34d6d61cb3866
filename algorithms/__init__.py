"""The algorithms, each a generator of steps."""
