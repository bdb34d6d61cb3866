"""A run as something to take away: JSON, a worked solution, or a scikit-learn script."""
