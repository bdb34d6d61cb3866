"""The trained machines as JSON, and as scikit-learn."""

from dataclasses import asdict
from typing import Any

import numpy as np

from algorithms.kernels import LINEAR, Gaussian
from algorithms.svm import Duel, Machine
from algorithms.svm_committee import Committee

from ..core.problem import Problem
from ..core.view import Estimator, Settings
from .wording import row_number

NEARLY_HARD = 1e10


def described(problem: Problem, settings: Settings, committee: Committee) -> dict[str, Any]:
    duel = committee.machines[0].duel
    machines = [_machine(problem, machine) for machine in committee.machines]
    common = {
        "inputs": problem.names,
        "kernel": settings["kernel"],
        **({} if duel.kernel is LINEAR else asdict(duel.kernel)),
        "C": _finite(duel.C),
    }
    if committee.classes == 2:
        return common | machines[0]
    several = {"classes": problem.classes, "multiclass": settings["multiclass"]}
    return common | several | {"machines": machines}


def _machine(problem: Problem, machine: Machine) -> dict[str, Any]:
    duel = machine.duel
    return {
        "positive": problem.classes[duel.plus],
        "negative": None if duel.minus is None else problem.classes[duel.minus],
        **({"w": machine.w.tolist()} if duel.kernel is LINEAR else {}),
        "b": machine.b,
        "support_rows": [row_number(problem, duel, i) for i in machine.support],
        "alpha": machine.alpha[machine.support].tolist(),
        "margin_width": _finite(machine.width),
        "primal": _finite(machine.primal),
        "dual": machine.dual,
        "pairs": machine.pairs,
        "converged": machine.is_optimal,
    }


def _finite(value: float) -> float | None:
    return value if np.isfinite(value) else None


def estimator(duel: Duel) -> Estimator:
    kernel, imports = duel.kernel, ["from sklearn.svm import SVC"]
    if isinstance(kernel, Gaussian):
        shape = f'"rbf", gamma={kernel.gamma!r}'
    elif kernel is LINEAR:
        shape = '"linear"'
    else:
        shape = f'"poly", degree={kernel.degree}, gamma={kernel.gamma!r}, coef0={kernel.coef0!r}'
    model = f"SVC(kernel={shape}, C={_finite(duel.C) or NEARLY_HARD!r})"
    if duel.minus is None:
        imports.insert(0, "from sklearn.multiclass import OneVsRestClassifier")
        model = f"OneVsRestClassifier({model})"
    caveat = "Both solvers stop at a tolerance of 0.001, so the last digits may differ."
    if np.isinf(duel.C):
        caveat += " scikit-learn has no hard margin; a huge C stands in for it."
    return Estimator(imports, model, caveat)
