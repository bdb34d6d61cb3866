"""The SVM's settings and its learner, and its equivalent in scikit-learn."""

from .learner import ModelSettings, Svm, SvmModel

__all__ = ["ModelSettings", "Svm", "SvmModel"]
