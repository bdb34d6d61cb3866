"""A small module for each format. Each yields the same grid, and guesses nothing of its cells."""
