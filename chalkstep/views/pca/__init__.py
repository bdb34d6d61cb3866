"""The PCA page: centre, covariance, an axis to turn, the directions, projection, reconstruction."""
