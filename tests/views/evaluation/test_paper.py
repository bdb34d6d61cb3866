import re
from itertools import islice
from random import Random

import numpy as np
import pytest
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

from chalkstep.engine.candidates import RowPool
from chalkstep.engine.exercises import NoFairExercise, variants
from chalkstep.exports.solution import solution
from tests.support.paper_variants import answers, key_of, papers, rows_of, summary_of
from tests.support.scenes import scene_of, table, text_of

TAN = table(
    zip([0.73, 0.69, 0.67, 0.47, 0.45, 0.44, 0.55, 0.08, 0.15, 0.35], "+++++-----", strict=True),
    ("score", "class"),
)


def columns(one):
    return [np.array(column) for column in zip(*rows_of(one), strict=True)]


def agree(one, expected):
    assert answers(one) == [
        part if isinstance(part, set | str) else pytest.approx(list(part)) for part in expected
    ]


def basics(truth, called):
    tn, fp, fn, tp = metrics.confusion_matrix(truth, called).ravel()
    assert min(tn, fp, fn, tp) > 0
    assert fp != fn
    rates = metrics.precision_recall_fscore_support(truth, called, average="binary")[:3]
    return [[tp, fp, fn, tn], [np.mean(truth == called)], rates]


@pytest.mark.parametrize(
    ("query", "positive", "threshold"),
    [("", "spam", 0.5), ("positive=first&threshold=0.6", "ham", 0.6)],
)
def test_scores_at_a_threshold(query, positive, threshold):
    for one in papers("evaluation", query):
        scores, labels = columns(one)
        scores, truth = scores.astype(float), labels == positive
        assert f"{positive} if its score is {threshold} or more" in text_of(one.statement())
        assert threshold not in scores
        agree(one, [*basics(truth, scores >= threshold), [metrics.roc_auc_score(truth, scores)]])


def test_predicted_labels():
    for one in papers("evaluation", "data=restaurant&rater=4"):
        called, truth = (column == "spam" for column in columns(one))
        chance = truth.mean() * called.mean() + (1 - truth.mean()) * (1 - called.mean())
        agree(one, [*basics(truth, called), [chance, metrics.cohen_kappa_score(truth, called)]])


@pytest.mark.parametrize("query", ["", "losses=0,1,2,0", "threshold=0.42"])
def test_costs(query):
    for one in papers("evaluation", f"question=cost&{query}"):
        scores, labels = columns(one)
        scores, truth = scores.astype(float), labels == "spam"
        alarm, miss = map(int, re.findall(r"(?:costs|negative) (\d)", text_of(one.statement())))
        found = scores >= float(re.search(r"t = ([\d.]+)\.", one.questions()[0].prompt)[1])
        cheapest = alarm / (alarm + miss)
        called = scores >= (0.42 if "threshold" in query else cheapest)
        _, fp, fn, _ = metrics.confusion_matrix(truth, called).ravel()
        point, area = (
            (found[truth].mean(), found[~truth].mean()),
            metrics.roc_auc_score(truth, scores),
        )
        agree(one, [point, [area], [cheapest], [fp, fn, alarm * fp + miss * fn]])


def asked(one):
    return int(re.search(r"point (\d+)", one.questions()[0].prompt)[1]) - 1


def voted(x, labels, training, asked, k):
    X = x.astype(float)[:, None]
    return KNeighborsClassifier(k).fit(X[training], labels[training]).predict(X[asked])


@pytest.mark.parametrize(("query", "k"), [("", 3), ("k=1", 1), ("method=leave_one_out", 3)])
def test_folds(query, k):
    for one in papers("evaluation", f"question=validation&{query}", 4):
        x, labels, *parts = columns(one)
        folds = parts[0] if parts else np.arange(len(x))
        held, said = [folds == fold for fold in np.unique(folds)], labels.copy()
        for fold in held:
            said[fold] = voted(x, labels, ~fold, fold, k)
        scores = np.array([np.mean((said == labels)[fold]) for fold in held])
        ending = [scores, [scores.mean(), scores.std(ddof=1)]] if parts else [[scores.mean()]]
        agree(one, [said[asked(one)], set(np.flatnonzero(said != labels)), *ending])


def test_a_small_table_s_key_names_the_neighbours():
    data = table(zip([1, 2, 4, 8, 13], "aabbb", strict=True), ("x", "class"))
    key = key_of("evaluation", "question=validation&method=leave_one_out&k=3", data)
    (votes,) = key.answer()
    assert [row[2] for row in votes.rows] == ["2, 3, 4", "1, 3, 4", "2, 1, 4", "3, 5, 2", "4, 3, 2"]


@pytest.mark.parametrize("query", ["question=complexity", "question=validation&method=holdout"])
def test_choosing_k(query):
    ks, kept = (5, 3, 1), set()
    for one in papers("evaluation", query, 7):
        x, labels, parts = columns(one)
        errors = {
            part: [
                np.mean(voted(x, labels, parts == "training", rows, k) != labels[rows]) for k in ks
            ]
            for part, rows in ((part, parts == part) for part in set(parts))
        }
        (best,) = np.flatnonzero(errors["validation"] == min(errors["validation"]))
        first = voted(x, labels, parts == "training", [asked(one)], ks[0])[0]
        last = [errors["test"][best]] if "test" in errors else errors["training"]
        agree(one, [first, errors["validation"], f"k = {ks[best]}", last])
        kept.add(best)
    assert len(kept) > 1


@pytest.mark.parametrize(
    "query", ["question=comparison", "question=validation&method=bootstrap&classifier=svm"]
)
def test_what_needs_a_computer_falls_to_folds_of_knn(query):
    (one,) = papers("evaluation", query, 1)
    assert "kNN (k = 3)" in text_of(one.statement())
    assert "3 folds" in text_of(one.statement())


def test_a_model_that_is_insisted_on_is_refused_with_a_remedy():
    with pytest.raises(NoFairExercise, match="judge a column"):
        papers("evaluation", "question=validation", 1, classifier="naive_bayes")


def test_a_lecturer_s_own_scores_are_set_as_they_stand():
    random = np.random.RandomState(0)
    rows = [(n, n / 50, "ny"[int(n + random.normal(0, 20) > 25)]) for n in range(50)]
    scene = scene_of("evaluation", "given=@2&question=cost", table(rows, ("other", "p", "label")))
    for _, one in islice(variants(scene, Random(0), {}, RowPool.of(scene)), 3):
        scores, labels = columns(one)
        area = metrics.roc_auc_score(labels == "y", scores.astype(float))
        assert answers(one)[1] == [pytest.approx(area)]


def test_two_raters_of_a_lecturer_s_own_are_set_as_predicted_labels():
    rows = [(n, "ny"[(n + (n % 3 == 0)) % 2], "ny"[n % 2]) for n in range(40)]
    scene = scene_of("evaluation", "rater=2", table(rows, ("other", "Ann", "Bob")))
    _, one = next(variants(scene, Random(0), {}, RowPool.of(scene)))
    assert one.data_table().head == ["#", "Ann", "Bob"]
    assert answers(one)[-1][1] == pytest.approx(metrics.cohen_kappa_score(*columns(one)))


def test_the_key_of_tan_steinbach_and_kumar():
    key = key_of("evaluation", "given=score", TAN)
    assert " ".join(summary_of(key)["outcome"]) == "TP TP TP FN FN TN FP TN TN TN"
    assert answers(key)[2:] == [pytest.approx([0.75, 0.6, 2 / 3]), pytest.approx([0.92])]
    assert r"\frac{23}{5 \cdot 5} = 0.92" in text_of(key.answer())


def test_the_key_of_five_folds_of_iris():
    key = key_of(
        "evaluation", "data=iris&question=validation&classifier=svm&kernel=linear&scale=none"
    )
    assert summary_of(key)["accuracy"] == ["0.9667", "1", "0.9667", "0.9667", "1"]


@pytest.mark.parametrize(
    "query",
    [
        "question=errors",
        "question=cost",
        "question=comparison&league=0",
        *(f"question=validation&method={m}" for m in ("holdout", "leave_one_out", "bootstrap")),
        *(f"question=complexity&vary={vary}" for vary in ("setting", "resample", "size")),
    ],
)
def test_every_inquiry_has_a_key_for_classes_and_amounts(query):
    for data in ["moons", "wave"][: 1 if "=co" in query and "vary" not in query else 2]:
        key = key_of("evaluation", f"data={data}&size=12&{query}")
        assert len(next(iter(summary_of(key).values()))) > 1
        assert "click" not in solution(key.run, vars(key.settings), "markdown").lower()
        assert key.flaw() or key.questions()
