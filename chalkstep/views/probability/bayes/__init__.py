"""Bayes' rule on a medical test, as areas and as counts."""
