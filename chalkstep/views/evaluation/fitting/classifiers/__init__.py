"""The models that can be judged. Each is fitted by the learner that its own page uses.

To add one, write a `Classifier` and list it here, and add its name and settings to settings.py.
"""

from collections.abc import Mapping

from chalkstep.algorithms.preparation.examples import Examples

from .base import AnyClassifier
from .bayes import JudgedMessageBayes, JudgedTableBayes
from .descent import JudgedDescent
from .ensemble import JudgedEnsemble
from .knn import JudgedKnn
from .network import JudgedNetwork
from .perceptron import JudgedPerceptron
from .svm import JudgedSvm
from .tree import JudgedTree

__all__ = ["CLASSIFIERS", "AnyClassifier", "classifier_for"]

CLASSIFIERS: Mapping[str, AnyClassifier] = {
    "knn": JudgedKnn(),
    "decision_tree": JudgedTree(),
    "gradient_descent": JudgedDescent(),
    "perceptron": JudgedPerceptron(),
    "svm": JudgedSvm(),
    "naive_bayes": JudgedTableBayes(),
    "neural_network": JudgedNetwork(),
    "ensemble": JudgedEnsemble(),
}
MESSAGE_FILTER = JudgedMessageBayes()


def classifier_for(name: str, rows: Examples) -> AnyClassifier:
    return MESSAGE_FILTER if rows.holds_messages else CLASSIFIERS[name]
