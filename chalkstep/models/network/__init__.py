"""The neural network: its settings, its learner and its scripts."""
