"""The four methods by name, and which targets each suits."""

from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer

METHODS = {
    "bagging": "Bagging",
    "forest": "Random forest",
    "adaboost": "AdaBoost",
    "gradient_boosting": "Gradient boosting",
}


def check_suits(method: str, criterion: str | None, classifies: bool, setting: str) -> None:
    """Refuses a method or a criterion that does not suit the target. `setting` is the name of the
    setting that chooses the method."""
    forest = Offer("Use a random forest", {setting: "forest"})
    if method == "adaboost" and not classifies:
        raise Refusal(
            "AdaBoost sorts points into classes, but the target is an amount. "
            "Gradient boosting predicts amounts.",
            Offer("Use gradient boosting", {setting: "gradient_boosting", "criterion": "auto"}),
            forest,
        )
    if method == "gradient_boosting" and classifies:
        raise Refusal(
            "Gradient boosting predicts amounts here, but the target holds classes. "
            "AdaBoost predicts classes.",
            Offer("Use AdaBoost", {setting: "adaboost", "criterion": "auto"}),
            forest,
        )
    if criterion and (criterion == "variance") == classifies:
        wanted = "classes" if classifies else "amounts"
        raise Refusal(
            f"The criterion “{criterion}” does not measure {wanted}.",
            Offer("Use one that does", {"criterion": "auto"}),
        )
