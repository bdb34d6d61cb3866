"""AdaBoost names the stumps that tie, and the user may take any of them."""

from itertools import pairwise, product

import numpy as np
import pytest

from chalkstep.algorithms.ensemble import methods
from chalkstep.exports.solution import solution
from chalkstep.vocabulary.blocks import AllTerms, Table
from chalkstep.vocabulary.questions import Choice
from tests.support.scenes import frames_of, run_of, steps_of, table, text_of

PAGE, SIGNS = "ensemble", "data=ten_signs&method=adaboost&rounds=3"


def ten_points(seed):
    random = np.random.RandomState(seed)
    X, classes = random.randint(8, size=(10, 1 + seed % 2)), "abc" if seed % 3 == 0 else "ab"
    labels = random.permutation([classes[n % len(classes)] for n in range(9)] + ["a"]).tolist()
    return table([*zip(*X.T, labels, strict=True)], [*["x1", "x2"][: X.shape[1]], "label"])


def best_by_hand(problem, weights):
    """Each is a column, a threshold and two answers, or else the one class that it always says."""
    X, y, errors = problem.X, problem.y, {}
    for column, x in enumerate(X.T):
        for low, high in pairwise(np.unique(x)):
            for left, right in product(range(len(problem.classes)), repeat=2):
                stump = (left,) if left == right else (column, (low + high) / 2, left, right)
                errors[stump] = weights[np.where(x <= low, left, right) != y].sum()
    return {stump for stump, e in errors.items() if e <= min(errors.values()) + 1e-12}


def as_by_hand(tree):
    left, right = (leaf.answer for leaf in tree.children)
    return (left,) if left == right else (tree.test.feature, tree.test.values[0], left, right)


def patches_of(frame):
    buttons = [
        one for one in frame.working if isinstance(one, AllTerms) and "terms" not in one.label
    ]
    blocks = [block for button in buttons for block in button.blocks()] or frame.working
    return [patch for one in blocks if isinstance(one, Table) for patch in one.patches]


@pytest.mark.parametrize("seed", range(24))
def test_every_tied_stump_is_named_and_can_be_chosen(seed):
    data, query = ten_points(seed), "method=adaboost&rounds=2"
    result = run_of(PAGE, query, data)
    frames = {id(kept.step): result.frame(kept, {}) for kept in result.trace.kept}
    fits = [step for step in steps_of(result, methods.Tested) if type(step) is methods.Tested]
    assert fits
    for step in fits[: len(result.trace.last.model.members)]:
        expected, frame = best_by_hand(result.problem, step.weights), frames[id(step)]
        assert ("No other stump" in text_of(frame.working)) == (len(expected) == 1)
        assert (f"first of {len(expected)} stumps" in frame.sentence) == (len(expected) > 1)
        chosen = [step.member.tree]
        for patch in patches_of(frame)[1:]:
            other = run_of(PAGE, f"{query}&stumps={patch['stumps']}", data)
            chosen.append(other.trace.last.model.members[step.round - 1].tree)
        assert sorted(map(as_by_hand, chosen)) == sorted(expected)
        for question in (one for one in frame.questions if isinstance(one, Choice)):
            splits = {f"x{stump[0] + 1} ≤ {stump[1]:g}" for stump in expected}
            assert {question.options[place] for place in question.right} == splits


def test_a_choice_is_told_on_the_page_and_in_the_key():
    result = run_of(PAGE, f"{SIGNS}&stumps=1.2")
    assert "x ≤ 8.5" in (sentence := frames_of(result, methods.Tested)[0].sentence)
    assert sentence.endswith("You chose it from 2 stumps that tie.")
    assert "round 1" in text_of(result.view.notes())
    assert "Stumps tie in round 1" in solution(result, {}, "markdown")


@pytest.mark.parametrize("choices", ["", "1.3", "2.2_400.99"])
def test_a_choice_that_no_tie_offers_is_ignored(choices):
    result = run_of(PAGE, f"{SIGNS}&stumps={choices}")
    members = result.trace.last.model.members
    assert [member.tree.test.values[0] for member in members] == [2.5, 8.5, 5.5]
    assert not [*result.view.notes()]


def test_very_many_ties_are_not_all_worked_out():
    rows = [(f"word {n // 2}", "ab"[n % 2]) for n in range(60)] + [("last", "a")] * 2
    result = run_of(PAGE, "method=adaboost&rounds=1", table(rows, ("word", "label")))
    assert "more than 20 stumps" in frames_of(result, methods.Tested)[0].sentence
