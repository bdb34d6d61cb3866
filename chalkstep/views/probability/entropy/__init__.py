"""Entropy, Gini impurity and cross-entropy, term by term."""
