"""The sigmoid, which turns one score into a probability."""
