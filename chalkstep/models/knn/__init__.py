"""kNN's settings and its learner, and the check for ties that scikit-learn settles differently."""

from .learner import NEAREST_WINS, NEAREST_WINS_REMARK, Knn, ModelSettings
from .ties import is_left_to_a_tie

__all__ = ["NEAREST_WINS", "NEAREST_WINS_REMARK", "Knn", "ModelSettings", "is_left_to_a_tie"]
