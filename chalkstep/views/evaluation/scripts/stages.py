"""The stages of a scikit-learn pipeline that prepares rows and fits a model as this page does."""

from collections.abc import Sequence

import numpy as np

from chalkstep.contract import Estimator, NoScript
from chalkstep.models.bayes.equivalents import LEAST_SPREAD

from ..fitting.classifiers import AnyClassifier
from ..fitting.fitted import Fitted, Trial

# scikit-learn squares a column's spread, so a smaller one than this could vanish.
LEAST_SIZE = 1e-100
IMPUTER = Estimator(
    ["from sklearn.impute import SimpleImputer"],
    'SimpleImputer(strategy="median", keep_empty_features=True)',
)
SCALER = Estimator(["from sklearn.preprocessing import StandardScaler"], "StandardScaler()")
ENCODER = 'OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)'


def stages_of(
    classifier: AnyClassifier,
    trials: Sequence[Trial],
    level: str,
    threshold: float | None,
    has_gaps: bool,
) -> list[Estimator]:
    """Raises NoScript unless the stages are sure to repeat every trial."""
    if not all(_is_ordinary(trial.fitted) for trial in trials):
        raise NoScript()
    model, encoding = classifier.equivalent(trials, level, threshold), trials[0].fitted.encoding
    stages = [IMPUTER] if has_gaps else []
    if words := [j for j, column in enumerate(encoding.words) if column is not None]:
        stages.append(_one_hot(words))
    # The page does not scale a column whose 0s and 1s it counts.
    if encoding.standardises and not all(trials[0].fitted.learner.rows.is_word):
        stages.append(SCALER)
    return [*stages, *classifier.expansion(level), model]


def _is_ordinary(fitted: Fitted) -> bool:
    """Says whether the fit finished, on several classes, and with columns that can be scaled."""
    least = np.maximum(LEAST_SPREAD * np.abs(fitted.encoding.shift), LEAST_SIZE)
    is_scalable = bool(np.all(fitted.encoding.scale > least))
    return is_scalable and not fitted.ran_out and (len(fitted.seen) > 1 or not fitted.classes)


def _one_hot(columns: list[int]) -> Estimator:
    imports = [
        "from sklearn.compose import make_column_transformer",
        "from sklearn.preprocessing import OneHotEncoder",
    ]
    call = f'make_column_transformer(({ENCODER}, {columns}), remainder="passthrough")'
    return Estimator(imports, call)
