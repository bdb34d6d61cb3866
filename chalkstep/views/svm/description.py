"""The trained machines as JSON, and as scikit-learn."""

from dataclasses import asdict
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.kernels import LINEAR, Gaussian
from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.algorithms.svm.smo import TOLERANCE, BinaryProblem, Machine
from chalkstep.algorithms.svm.spaces import EPSILON
from chalkstep.contract.learner import Estimator
from chalkstep.preparing.problem import Problem
from chalkstep.settings.typed import Settings

from .wording import row_number

NEARLY_HARD = 1e10
TIGHT = 1e-8
SINGLE, LARGEST_SINGLE = float(np.finfo(np.float32).eps), float(np.finfo(np.float32).max)
# Beyond this, libsvm is solving a different problem, and very slowly.
LARGEST_ERROR = 0.1
MOST_SCORES = 5_000_000


def described(problem: Problem, settings: Settings, classifier: SvmClassifier) -> dict[str, Any]:
    binary = classifier.machines[0].problem
    machines = [_machine(problem, machine) for machine in classifier.machines]
    common = {
        "inputs": problem.names,
        "kernel": settings["kernel"],
        **({} if binary.kernel is LINEAR else asdict(binary.kernel)),
        "C": _finite(binary.C),
    }
    if classifier.classes == 2:
        return common | machines[0]
    several = {"classes": problem.classes, "multiclass": settings["multiclass"]}
    return common | several | {"machines": machines}


def _machine(problem: Problem, machine: Machine) -> dict[str, Any]:
    binary = machine.problem
    return {
        "positive": problem.classes[binary.plus],
        "negative": None if binary.minus is None else problem.classes[binary.minus],
        **({"w": machine.w.tolist()} if binary.kernel is LINEAR else {}),
        "b": machine.b,
        "support_rows": [row_number(problem, binary, i) for i in machine.support],
        "alpha": machine.alpha[machine.support].tolist(),
        "margin_width": _finite(machine.width),
        "primal": _finite(machine.primal),
        "dual": machine.dual,
        "pairs": machine.pairs,
        "converged": machine.is_optimal,
        "exact": machine.is_exact,
    }


def _finite(value: float) -> float | None:
    return value if np.isfinite(value) else None


def estimator(problem: Problem, classifier: SvmClassifier) -> Estimator | None:
    """None where scikit-learn might predict differently, or take hours over it."""
    machines, binary = classifier.machines, classifier.machines[0].problem
    can_check = len(problem.points) * len(machines) <= MOST_SCORES
    if not (can_check and all(machine.is_optimal for machine in machines)):
        return None
    scores = np.concatenate([classifier.scores(X) for X in (problem.X, problem.X_test)])
    roundings = np.array([*map(_libsvm_rounding, machines)])
    # libsvm would never reach a tolerance that is finer than its rounding.
    tolerance = float(f"{max(TIGHT, roundings.max()):.0e}")
    gaps = np.array([tolerance if m.is_exact else tolerance + TOLERANCE for m in machines])
    errors = roundings + 10 * gaps
    if errors.max() > LARGEST_ERROR:
        return None
    imports, model = ["from sklearn.svm import SVC"], _svc(binary, tolerance)
    caveats = ["scikit-learn has no hard margin; a huge C stands in for it."] * (np.inf == binary.C)
    threshold = 0.0
    if classifier.classes == 2 and (scores == 0).any() and machines[0].is_exact:
        threshold = float(f"{3 * errors[0]:.0e}")
        imports.insert(0, "from sklearn.model_selection import FixedThresholdClassifier")
        model = f"FixedThresholdClassifier({model}, threshold={threshold!r})"
        caveats.append("A point on the boundary counts as negative, whatever rounding says.")
    if not _is_decisive(classifier, scores, errors, threshold):
        return None
    if binary.minus is None:
        imports.insert(0, "from sklearn.multiclass import OneVsRestClassifier")
        model = f"OneVsRestClassifier({model})"
    order = (1 - binary.plus, binary.plus) if classifier.classes == 2 else ()
    return Estimator(imports, model, " ".join(caveats), class_order=order)


def _svc(binary: BinaryProblem, tolerance: float) -> str:
    kernel = binary.kernel
    if isinstance(kernel, Gaussian):
        shape = f'"rbf", gamma={kernel.gamma!r}'
    elif kernel is LINEAR:
        shape = '"linear"'
    else:
        shape = f'"poly", degree={kernel.degree}, gamma={kernel.gamma!r}, coef0={kernel.coef0!r}'
    # Shrinking can stall libsvm far from the optimum.
    solver = f"tol={tolerance!r}, shrinking=False"
    return f"SVC(kernel={shape}, C={_finite(binary.C) or NEARLY_HARD!r}, {solver})"


def _libsvm_rounding(machine: Machine) -> float:
    """How far rounding may move libsvm's scores. It keeps the kernel in single precision."""
    binary, precision = machine.problem, SINGLE
    if isinstance(binary.kernel, Gaussian):
        # It takes ‖x − z‖² as ‖x‖² + ‖z‖² − 2x·z, which loses digits far from the origin.
        farthest = float(np.square(binary.points).sum(axis=1).max())
        precision += 4 * EPSILON * binary.kernel.gamma * farthest
    lengths = np.sqrt(binary.kernel.diagonal(binary.points))
    if lengths.max() ** 2 > LARGEST_SINGLE:
        return np.inf
    return precision * float(np.linalg.norm(machine.alpha * lengths) * lengths.max())


def _is_decisive(classifier: SvmClassifier, scores: Array, errors: Array, threshold: float) -> bool:
    """Whether every prediction would stand, were each score out by its error and measured
    from the script's `threshold`."""
    winners = classifier.tally(scores).argmax(axis=1)
    pluses = np.array([machine.problem.plus for machine in classifier.machines])
    minuses = np.array([machine.problem.minus for machine in classifier.machines])
    for rival in range(classifier.classes):
        favours = (pluses == rival) | (minuses == winners[:, None])
        tally = classifier.tally(scores - threshold + np.where(favours, errors, -errors))
        if (tally.argmax(axis=1) != winners).any():
            return False
    return True
