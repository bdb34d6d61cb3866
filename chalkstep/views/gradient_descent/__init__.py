"""Gradient descent's page: the fit, each gradient and update, and the path down the loss."""
