"""What k-means and Gaussian mixtures share: their settings, their groups and their restarts."""
