"""The PCA page: centre, covariance, an axis to turn, the directions, projection, reconstruction."""

from .view import PcaView

__all__ = ["PcaView"]
