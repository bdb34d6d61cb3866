"""Ways to judge a model."""
