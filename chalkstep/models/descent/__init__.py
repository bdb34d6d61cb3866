"""Regression by gradient descent, and all that it shares with the neural network."""
