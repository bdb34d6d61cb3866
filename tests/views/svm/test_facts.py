"""A pair's errors and limits are facts, which the JSON leaves out."""

import pytest

from chalkstep.algorithms.svm.smo import Chosen, Updated
from tests.support.scenes import run_of, steps_of


def test_an_update_has_the_errors_of_its_choice_and_stays_within_its_limits():
    result = run_of("svm", "data=moons&size=12&C=2")
    pairs = zip(steps_of(result, Chosen), steps_of(result, Updated), strict=True)
    for chosen, updated in ([*map(result.view.facts, pair)] for pair in pairs):
        assert (chosen["E_i"], chosen["E_j"]) == (updated["E_i"], updated["E_j"])
        assert updated["L"].value - 1e-9 <= updated["alpha_j"].value <= updated["H"].value + 1e-9
        assert not any(updated[name].exported for name in ("E_i", "E_j", "L", "H"))
    first = result.view.facts(steps_of(result, Updated)[0])
    assert first["E_j"].value - first["E_i"].value == pytest.approx(2)
    assert (first["L"].value, first["H"].value) == (0, 2)
