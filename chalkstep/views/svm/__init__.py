"""The support vector machine's page."""
