"""The learner of a Gaussian mixture, its usual start, and its equivalent in scikit-learn."""
