"""The learner of ensembles, and the working of an ensemble's prediction."""
