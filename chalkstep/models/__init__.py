"""Each model's learner, and whatever else several pages need of it."""
