"""Softmax, which turns several scores into probabilities."""
