"""kNN's settings and its learner, and its equivalent in scikit-learn."""

from .learner import Knn, ModelSettings, equivalent

__all__ = ["Knn", "ModelSettings", "equivalent"]
