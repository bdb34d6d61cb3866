"""The scenes that are measured: each page on data of a given size that suits it."""

SETTINGS = {
    "decision_tree": "data=moons&noise=0.3",
    "gradient_descent": "data=line",
    "perceptron": "data=blobs&noise=0.3",
    "svm": "data=moons&kernel=rbf&C=1",
    "knn": "data=moons&noise=0.3",
}


def query(page: str, size: int) -> str:
    return f"{SETTINGS[page]}&size={size}"
