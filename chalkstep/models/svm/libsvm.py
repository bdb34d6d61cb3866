"""The SVM in scikit-learn, whose solver is libsvm, and the check that it predicts the same."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.kernels import LINEAR, Gaussian, Kernel
from chalkstep.algorithms.svm.machine import TOLERANCE, Machine
from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.algorithms.svm.spaces import EPSILON
from chalkstep.contract import Estimator, NoScript

IMPORT = "from sklearn.svm import SVC"
NEARLY_HARD = 1e10
TIGHT = 1e-8
SINGLE, LARGEST_SINGLE = float(np.finfo(np.float32).eps), float(np.finfo(np.float32).max)
# Beyond this, libsvm is solving a different problem, and very slowly.
LARGEST_ERROR = 0.1
MOST_SCORES = 5_000_000
MIGHT_DIFFER = (
    "scikit-learn might predict differently: it rounds more coarsely, which tells with large "
    "numbers, a large C or a near tie. Try standardising, or a smaller C."
)


def estimator(classifier: SvmClassifier, X: Array) -> Estimator:
    """Returns the equivalent. Raises NoScript if it might differ on X, or take hours to fit."""
    machines, binary = classifier.machines, classifier.machines[0].problem
    if len(X) * len(machines) > MOST_SCORES:
        raise NoScript(MIGHT_DIFFER)
    # libsvm would never reach a tolerance that is finer than its rounding.
    tolerance = float(f"{max(TIGHT, *map(_rounding, machines)):.0e}")
    C = binary.C if np.isfinite(binary.C) else NEARLY_HARD
    scores, threshold = classifier.scores(X), 0.0
    imports, model, caveats = [IMPORT], svc(binary.kernel, repr(C), f"tol={tolerance!r}"), []
    if np.isinf(binary.C):
        caveats.append("scikit-learn has no hard margin; a huge C stands in for it.")
    if classifier.classes == 2 and (scores == 0).any() and machines[0].is_exact:
        threshold = float(f"{3 * _score_error(machines[0], tolerance):.0e}")
        imports.insert(0, "from sklearn.model_selection import FixedThresholdClassifier")
        model = f"FixedThresholdClassifier({model}, threshold={threshold!r})"
        caveats.append("A point on the boundary counts as negative, whatever rounding says.")
    if not agrees(classifier, scores, tolerance, threshold):
        raise NoScript(MIGHT_DIFFER)
    if binary.minus is None:
        imports.insert(0, "from sklearn.multiclass import OneVsRestClassifier")
        model = f"OneVsRestClassifier({model})"
    order = (1 - binary.plus, binary.plus) if classifier.classes == 2 else ()
    return Estimator(imports, model, " ".join(caveats), class_order=order)


def svc(kernel: Kernel, C: str, stopping: str, gamma: str = "") -> str:
    """Returns the call that makes an SVC. `C` and the arguments for `stopping` are code, and so is
    any `gamma` that replaces the kernel's own."""
    if isinstance(kernel, Gaussian):
        shape = f'"rbf", gamma={gamma or repr(kernel.gamma)}'
    elif kernel is LINEAR:
        shape = '"linear"'
    else:
        gamma = gamma or repr(kernel.gamma)
        shape = f'"poly", degree={kernel.degree}, gamma={gamma}, coef0={kernel.coef0!r}'
    # Shrinking can stall libsvm far from the optimum.
    return f"SVC(kernel={shape}, C={C}, {stopping}, shrinking=False)"


def agrees(
    classifier: SvmClassifier, scores: Array, tolerance: float, threshold: float = 0.0
) -> bool:
    """Says whether libsvm, stopping at this tolerance, is sure to pick the same winners from
    these scores. The script measures its scores from the `threshold`."""
    machines = classifier.machines
    errors = np.array([_score_error(machine, tolerance) for machine in machines])
    if errors.max() > LARGEST_ERROR or not all(machine.is_optimal for machine in machines):
        return False
    winners = classifier.tally(scores).argmax(axis=1)
    pluses = np.array([machine.problem.plus for machine in machines])
    minuses = np.array([machine.problem.minus for machine in machines])
    for rival in range(classifier.classes):
        # Every score is moved by its whole error, in the way that helps this rival.
        favours = (pluses == rival) | (minuses == winners[:, None])
        tally = classifier.tally(scores - threshold + np.where(favours, errors, -errors))
        if (tally.argmax(axis=1) != winners).any():
            return False
    return True


def _score_error(machine: Machine, tolerance: float) -> float:
    """Returns how far libsvm's scores may be from the machine's, by rounding and by stopping."""
    gap = tolerance if machine.is_exact else tolerance + TOLERANCE
    return _rounding(machine) + 10 * gap


def _rounding(machine: Machine) -> float:
    """Returns how far rounding may move libsvm's scores. Its kernel has single precision."""
    binary, precision = machine.problem, SINGLE
    if isinstance(binary.kernel, Gaussian):
        # It takes ‖x − z‖² as ‖x‖² + ‖z‖² − 2x·z, which loses digits far from the origin.
        farthest = float(np.square(binary.points).sum(axis=1).max())
        precision += 4 * EPSILON * binary.kernel.gamma * farthest
    lengths = np.sqrt(binary.kernel.diagonal(binary.points))
    if lengths.max() ** 2 > LARGEST_SINGLE:
        return np.inf
    return precision * float(np.linalg.norm(machine.alpha * lengths) * lengths.max())
