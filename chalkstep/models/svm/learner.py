"""The SVM's settings and its learner."""

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.svm import kernels, multiclass
from chalkstep.algorithms.svm.finishing import WorkLimit
from chalkstep.algorithms.svm.kernels import Gaussian, Kernel
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.algorithms.svm.multiclass import Handover, Margin, Multiclass, SvmClassifier
from chalkstep.contract import Estimator, Learner
from chalkstep.settings import Extent, SeededSettings, control

from . import libsvm

LARGEST_KERNEL_VALUE = 1e100
# Beyond this many spreads from the origin, Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ is mostly rounding error.
FARTHEST = 1e5

# A step carries the machine that is being trained. With several classes, the last has them all.
SvmModel = Machine | SvmClassifier


class ModelSettings(
    SeededSettings, of=[kernels.choose, multiclass.arrange, multiclass.most_pairs_for]
):
    kernel: kernels.Name = control(
        "Kernel",
        "Linear is x·z; quadratic, (1 + x·z)²; polynomial, (γ x·z + c)ᵈ; RBF, exp(−γ‖x − z‖²).",
        main=True,
        names={"poly": "Polynomial", "rbf": "RBF"},
    )
    margin: Margin = control(
        "Margin",
        "A hard margin lets no point in. A soft one lets points in, at a cost.",
        main=True,
    )
    C: float = control(
        "Cost C",
        "What each unit of slack costs. A small C buys a wide margin.",
        main=True,
        extent=Extent(0.001, 10_000),
        shown=lambda settings: settings.margin == "soft",
    )
    gamma: float | None = control(
        "Gamma γ",
        "A large γ makes each point's influence local. Auto is 1/(inputs × variance).",
        main=True,
        extent=Extent(0.001, 100),
        shown=lambda settings: settings.kernel in ("poly", "rbf"),
    )
    degree: int = control("Degree d", shown=lambda settings: settings.kernel == "poly")
    coef0: float = control(
        "Constant c", extent=Extent(0, 10), shown=lambda settings: settings.kernel == "poly"
    )
    multiclass: Multiclass = control(
        "More than two classes",
        "An SVM for each pair of classes, and a vote; or one for each class, and a score.",
        names={"one_vs_one": "One-vs-one", "one_vs_all": "One-vs-all"},
    )
    handover: Handover = control(
        "If SMO is slow",
        "The last step solves for the optimum exactly, so the answer is the same either way.",
        names={"early": "Finish early", "late": "Let it go on"},
        of_data=True,
    )


class Svm(Learner[ModelSettings, SvmModel]):
    """It trains one machine for each of its two-class `problems`, in turn."""

    def __init__(self, rows: Examples, settings: ModelSettings) -> None:
        super().__init__(rows, settings)
        self.kernel = self.kernel_for(rows.X)
        positive: multiclass.Positive = "last" if rows.positive else "first"
        self.problems = multiclass.arrange(
            rows.X, rows.y, self.kernel, positive, **settings.arguments(multiclass.arrange)
        )

    def kernel_for(self, X: Array) -> Kernel:
        """Returns the kernel that the settings choose. An automatic γ depends on the rows."""
        return kernels.choose(X, **self.settings.arguments(kernels.choose))

    @property
    def overflows(self) -> bool:
        """Says whether the kernel's values are too large to train with."""
        with np.errstate(over="ignore"):
            return bool(self.kernel.diagonal(self.rows.X).max() > LARGEST_KERNEL_VALUE)

    @property
    def is_far_from_origin(self) -> bool:
        """Says whether rounding in the kernel would hide the differences between the rows."""
        if isinstance(self.kernel, Gaussian):
            return False
        X = self.rows.X
        return bool(0 < FARTHEST * np.ptp(X, axis=0).max() < max(X.max(), -X.min()))

    def most_pairs(self, work: float = multiclass.LONG_WORK) -> int:
        """Returns how many pairs each machine may adjust, if they share this much work."""
        return multiclass.most_pairs_for(self.problems, work, handover=self.settings.handover)

    def most_steps(self, pairs: int) -> int:
        """Returns the length of the longest run in which each machine adjusts this many pairs."""
        return len(self.problems) * (2 * pairs + 2) + 1

    def steps(self, pairs: int | None = None, limit: WorkLimit | None = None) -> Steps:
        """Starts a run. Each machine may adjust so many `pairs`, so that a hard one cannot starve
        the others. Its last step then has the `limit`."""
        return multiclass.train(self.problems, self.rows.classes, pairs or self.most_pairs(), limit)

    def classifier(self, model: SvmModel) -> SvmClassifier:
        """Returns a step's model as a classifier. A single machine answers alone."""
        return SvmClassifier((model,), self.rows.classes) if isinstance(model, Machine) else model

    def predict(self, model: SvmModel, X: Array) -> Array:
        return self.classifier(model).predict(X)

    def scores(self, model: SvmModel, X: Array) -> Array:
        classifier = self.classifier(model)
        f, sides = classifier.scores(X), np.eye(classifier.classes)
        problems = [machine.problem for machine in classifier.machines]
        if classifier.classes == 2:
            return np.outer(f, sides[problems[0].plus])
        if not classifier.votes:
            return classifier.tally(f)
        # Votes alone are too coarse for a curve. As in scikit-learn, each class's summed f adds
        # up to a third of a vote.
        sums = f @ np.array([sides[binary.plus] - sides[binary.minus] for binary in problems])
        return np.asarray(classifier.tally(f) + sums / (3 * (1 + abs(sums))))

    def agrees_with_libsvm(self, model: SvmModel, X: Array, tolerance: float) -> bool:
        """Says whether scikit-learn's SVC, with this `tol`, is sure to predict the same for X."""
        classifier = self.classifier(model)
        return libsvm.agrees(classifier, classifier.scores(X), tolerance)

    def estimator(self, model: SvmModel, X: Array) -> Estimator:
        return libsvm.estimator(self.classifier(model), X)

    def estimator_for_any_rows(self, C: str, tolerance: float) -> Estimator:
        """Returns an SVC that finds an automatic γ from its own training rows. `C` is code."""
        is_automatic = self.settings.gamma is None and self.settings.kernel in ("poly", "rbf")
        gamma = '"scale"' if is_automatic else ""
        # On some rows, libsvm's rounding may keep it from ever reaching the tolerance.
        stopping = f"tol={tolerance!r}, max_iter=10**7"
        return Estimator([libsvm.IMPORT], libsvm.svc(self.kernel, C, stopping, gamma))
