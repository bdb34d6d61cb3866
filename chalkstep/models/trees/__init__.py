"""The decision tree's learner, and what every page that shows trees needs."""
