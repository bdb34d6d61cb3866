"""What is typed as a mixture's start keeps its meaning, and its fields show what the run uses."""

from random import Random
from urllib.parse import urlencode

import numpy as np
import pytest

from chalkstep.engine.protocol import commands, forms
from chalkstep.vocabulary.blocks import Offer
from tests.support.scenes import run_of, text_of
from tests.support.user import User

PAGE = "gaussian_mixture"
BLOBS = "data=blobs&size=12&rounds=1"


def start_of(query):
    result = run_of(PAGE, query)
    return result.view.components.in_data_units(result.trace.kept[0].step.model)


def start_for(user, data="data=blobs&size=12"):
    return start_of(f"{data}&{urlencode(user.settings)}")


def fields(user, setting):
    own = (one for name, one in user.controls.items() if name.startswith(f"{setting} "))
    return [float(one.text) for one in own if isinstance(one, forms.Field)]


FORMS = {
    "2": [[[2, 0], [0, 2]]] * 2,
    "2,3": [[[2, 0], [0, 2]], [[3, 0], [0, 3]]],
    "1,2,3,4": [[[1, 0], [0, 2]], [[3, 0], [0, 4]]],
    "2,1,1,3,4,-1,-1,5": [[[2, 1], [1, 3]], [[4, -1], [-1, 5]]],
}


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("typed", FORMS)
def test_each_form_of_the_variances_keeps_its_meaning_as_k_changes(typed, version):
    user = User(f"{PAGE}?v={version}&{BLOBS}&k=2&variances={typed}&weights=1,3")
    assert start_for(user).covariances.tolist() == FORMS[typed]
    for k in (1, 4, 3, 2):
        start = start_for(user.set("k", str(k)))
        assert start.covariances[:2].tolist() == FORMS[typed][:k]
        assert (start.weights[:2] / start.weights[0]).tolist() == pytest.approx([1, 3][:k])
    assert (user.settings["variances"], user.settings["weights"]) == (typed, "1,3")


@pytest.mark.parametrize("seed", range(12))
def test_the_fields_show_the_start_and_what_was_typed_comes_back(seed):
    random = Random(seed)
    user = User(f"{PAGE}?{BLOBS}&k=3&scale={random.choice(['none', 'standardise'])}")
    typed = [random.randint(1, 99) / 10 for _ in range(6)]
    user.do(*(commands.SetControl(f"variances {n}", str(x)) for n, x in enumerate(typed)))
    choices = {"k": "12345", "covariance": ["full", "diagonal", "spherical"], "floor": "03"}
    for name in random.choices([*choices], k=5):
        user.set(name, random.choice(choices[name]))
        used = start_for(user).covariances.diagonal(axis1=1, axis2=2)
        shown = used[:, 0] if user.settings["covariance"] == "spherical" else used.ravel()
        assert fields(user, "variances") == pytest.approx(shown, rel=1e-3)
    user.set("k", "3").set("covariance", "full").set("floor", "0")
    assert fields(user, "variances") == typed


@pytest.mark.parametrize("scale", ["none", "standardise"])
def test_a_spherical_field_sets_its_own_component_alone(scale):
    query = f"{BLOBS}&scale={scale}&covariance=spherical&variances=1,3,2,6,4,5&weights=1,2,3"
    assert "mean of your variances" in text_of(run_of(PAGE, query).view.notes())
    user = User(f"{PAGE}?{query}").set("k", "2").set("variances 1", "7").set("weights 0", "9")
    assert fields(user, "variances")[1] == 7
    user.set("covariance", "diagonal").set("k", "3")
    assert np.take(fields(user, "variances"), [0, 1, 2, 4, 5]).tolist() == [1, 3, 7, 4, 5]
    assert fields(user, "weights") == [9, 2, 3]


def test_a_covariance_has_one_field_for_both_its_places():
    user = User(f"{PAGE}?{BLOBS}&k=1&variances=2,1,1,3")
    assert fields(user, "variances") == [2, 3, 1]
    assert user.set("variances 2", "-0.5").settings["variances"] == "2,-0.5,-0.5,3"


def test_no_way_out_of_a_collapse_wipes_the_start():
    query = "data=five_values&k=2&means=3,7&variances=4,1&weights=2,2"
    offers = [one for one in run_of(PAGE, query).view.notes() if isinstance(one, Offer)]
    assert "Use k = 1" in [offer.label for offer in offers]
    for offer in offers:
        user = User(f"{PAGE}?{query}").do(commands.Change(offer.patch))
        assert [user.settings[n] for n in ("means", "variances", "weights")] == [
            "3,7",
            "4,1",
            "2,2",
        ]
        assert start_for(user, "data=five_values").covariances[0] == 4


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_link_still_ignores_lists_that_did_not_fit_its_k(version):
    unfit = start_of(f"v={version}&{BLOBS}&k=3&weights=1,3&variances=1,2")
    assert unfit.weights.tolist() == [1 / 3] * 3
    assert unfit.covariances.tolist() == start_of(f"{BLOBS}&k=3").covariances.tolist()
    capped = start_of(f"v={version}&data=five_values&k=6&rounds=1&weights=1,1,1,1,4")
    assert capped.weights[-1] == 0.5
