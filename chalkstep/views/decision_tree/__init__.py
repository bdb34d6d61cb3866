"""The decision tree's page."""
