"""Naive Bayes, for each page that fits it: its learners, and how they read a table."""
