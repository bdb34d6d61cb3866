"""Descent on a typed function."""

from random import Random
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, strategies
from pytest import approx

from chalkstep.algorithms.core.steps import Unsuitable
from chalkstep.algorithms.functions.landscape import Landscape
from chalkstep.algorithms.functions.minimising import Moved
from chalkstep.algorithms.gradient_descent.descent import train
from chalkstep.algorithms.gradient_descent.objective import objective_for
from chalkstep.inputs.dataset import BadInput
from chalkstep.views.gradient_descent.functions.exercise import exercise_on_function
from chalkstep.views.gradient_descent.settings import DescentSettings
from chalkstep.vocabulary.plain_text import as_text
from tests.support.films import check_film
from tests.support.scenes import (
    attempt,
    frames_of,
    last_frame,
    run_of,
    scene_of,
    seeds,
    steps_of,
    text_of,
)

PAGE = "gradient_descent"
# These take complex numbers, so that a tiny imaginary step measures a slope to the last digit.
ORACLE = {name: getattr(np, name) for name in ("sin", "cos", "tanh", "exp", "sqrt")} | {
    "ln": np.log,
    "abs": lambda z: z * np.sign(z.real),
}


def expression(random, depth):
    if not depth:
        return random.choice(["x", "y", "x", "y", "2", "0.5", "3"])
    a, b = (expression(random, random.randrange(depth)) for _ in "ab")
    return random.choice(
        [
            *(f"({a}) {sign} ({b})" for sign in "+-**"),
            f"({a}) / (1 + ({b})**2)",
            f"({a})**{random.randint(2, 3)}",
            f"(1 + ({a})**2)**(sin({b}))",
            f"-{random.choice(['sin', 'cos', 'tanh', 'exp', 'abs'])}({a})",
            f"{random.choice(['ln', 'sqrt'])}(1 + ({a})**2)",
        ]
    )


@pytest.mark.parametrize("seed", range(150))
def test_derivatives_agree_with_a_complex_step(seed):
    random = Random(seed)
    text = f"{expression(random, 3)} + x*y"
    f, point = Landscape(text), np.array([random.uniform(0.2, 1.2) for _ in "xy"])

    def oracle(z):
        return eval(text, ORACLE | dict(zip("xy", z, strict=True)))

    def gradient(at):
        return np.array([oracle(at + 1e-30j * axis).imag * 1e30 for axis in np.eye(2)])

    bends = [(gradient(point + h) - gradient(point - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    assert f.height(point) == approx(oracle(point))
    assert f.gradient(point) == approx(gradient(point), rel=1e-9, abs=1e-11)
    assert f.hessian(point) == approx(np.array(bends), rel=1e-5, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(x-3)^2 + 2xy", 13),
        ("f(x, y) = x² − y", 1),
        ("x₁·x_2", 6),
        ("-x^2 + y", -1),
        ("x^y^2", 512),
        ("1/2x + y", 4),
        ("xysin(x) - 2e+1", 6 * np.sin(2) - 2 * np.e + 1),
        ("lambda sigma^2", 18),
        ("|x - y|(x + 1)", 3),
        ("sin 2x + e^-y", np.sin(4) + np.exp(-3)),
        ("sin²x + cos(x)^2 + LN(y)", 1 + np.log(3)),
        ("0,5 theta1 + pi theta2", 1 + 3 * np.pi),
    ],
)
def test_a_function_is_read_as_people_write_it(text, value):
    assert Landscape(text).height(np.array([2.0, 3.0])) == approx(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x^*2", "x^→*2"),
        ("2(x+1", "never closed, at the arrow: “2→(x+1”"),
        ("x)", "closes nothing"),
        ("max(x, 0)", "no function “max”"),
        ("x; 1", "“;” has no meaning"),
        ("(" * 13 + "x" + ")" * 13, "nested more than 12"),
        ("x+" * 101, "the limit is 200"),
        ("x^2,y^2", "“,” has no meaning"),
        ("erf(x)", "no function “erf”"),
        ("e^2x", "in the power, or after it"),
        ("2+2", "0 variables"),
    ],
)
def test_a_mistake_is_pointed_at(text, cause):
    with pytest.raises(Unsuitable) as refusal:
        Landscape(text)
    assert cause in str(refusal.value)


@given(
    strategies.lists(strategies.sampled_from([*"xy09+-*/^()|e", "ln", "sqrt", "99"]), min_size=1)
)
def test_any_text_is_run_or_refused(parts):
    query = f"function={''.join(parts)}&epochs=20"
    check_film(attempt(PAGE, query), scene_of(PAGE, query).settings)


@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ("x^4 - 3x^2 + x&start=2&rate=0.02", "local_minimum"),
        ("a^2 + b^2 + (c-1)^2&optimiser=adam", "local_minimum"),
        ("abs(x-1)", "local_minimum"),
        ("x^2 - y^2&start=2,0", "saddle"),
        ("x^2 - y^2&start=2,1&optimiser=newton", "saddle"),
        ("x^3-3x^2+3x&start=2&optimiser=newton", "saddle"),
        ("x^2+y^4&optimiser=newton", "local_minimum"),
        ("x^2-abs(x)&start=0", "local_maximum"),
        ("0.001(x-3)^2&rate=0.1", "unfinished"),
        ("cos(x)&start=0", "local_maximum"),
        ("-exp(-x^2)&start=3.2&epochs=60", "plateau"),
        ("x^2&rate=1.1", "diverged"),
        ("x^2&rate=1", "cycling"),
        ("x^3&start=-1", "unbounded"),
        ("x^2 - ln(x)&start=3&rate=0.6", "left_the_domain"),
        ("x + y^2&optimiser=newton", "singular_hessian"),
        ("x^2&rate=0.1&epochs=3", "unfinished"),
    ],
)
def test_the_verdicts_are_told_apart(query, verdict):
    assert run_of(PAGE, f"function={query}").view.describe()["verdict"] == verdict


@given(seeds, strategies.sampled_from(["plain", "momentum", "adam", "newton", "line_search"]))
def test_every_optimiser_finds_the_bottom_of_a_bowl(seed, optimiser):
    a, c, p, q = np.random.RandomState(seed).randint(1, 5, 4)
    query = f"function={a}x^2 + xy + {c}y^2 - {p}x + {q}y&start=3,2&optimiser={optimiser}"
    bottom = np.linalg.solve([[2 * a, 1], [1, 2 * c]], [p, -q])
    assert run_of(PAGE, query).view.describe()["point"] == approx(bottom, abs=5e-3)


def test_a_step_has_formulas_then_numbers_then_the_update():
    _, sloped, moved, _ = frames_of(run_of(PAGE, "function=x^2 y&start=3,2&rate=0.1&epochs=1"))
    assert "= 2xy = 2·3·2 = 12" in "".join(map(as_text, sloped.working))
    assert "(3, 2) − 0.1·(12, 9) = (1.8, 1.1)" in "".join(map(as_text, moved.working))
    assert sloped.questions or moved.questions


def test_a_short_run_that_climbs_is_offered_a_smaller_rate():
    result = run_of(PAGE, "function=x^2&rate=5&epochs=1")
    assert "overshoot" in last_frame(result).sentence
    assert next(result.view.notes()).patch == {"rate": "0.1"}


@pytest.mark.parametrize("written", ["x^2+2y^2", urlencode({"": "x^2 + 2 y^2"})[1:]])
def test_a_link_may_be_typed_or_encoded(written):
    assert scene_of(PAGE, f"function={written}").settings["function"].replace(" ", "") == "x^2+2y^2"


def test_a_line_search_takes_the_steps_of_a_calculation_by_hand():
    result = run_of(PAGE, "function=x1^2-2x1x2+2x2^2+2x1&start=0,0&optimiser=line_search")
    first = steps_of(result, Moved)[:3]
    assert [step.optimiser.step for step in first] == [0.5, 0.25, 0.5]
    assert [step.model.tolist() for step in first] == [[-1, 0], [-1, -0.5], [-1.5, -0.5]]
    assert "A local minimum" in result.outcome()


@pytest.mark.parametrize(
    ("typed", "rate"),
    [("2√2", 8**0.5), ("1/(2e)", 0.5 / np.e), ("pi/10", np.pi / 10), ("2^-3", 0.125)],
)
def test_a_rate_may_be_typed_as_an_exam_gives_it(typed, rate):
    assert scene_of(PAGE, f"rate={typed}").settings["rate"] == approx(rate)


@pytest.mark.parametrize("typed", ["5e", "sqrt(x)", "ln(0)", "sqrt(-1)", "9^9^9"])
def test_a_rate_that_is_no_number_is_refused(typed):
    with pytest.raises(BadInput, match="rate must be"):
        scene_of(PAGE, f"rate={typed}")


@pytest.mark.parametrize(
    "function", ["10x^2", "x^2+10y^2", "x^2+20y^2", "x^2+100y^2", "0.001x^2", "0.00001(x-3)^2"]
)
def test_the_automatic_rate_reaches_the_bottom_of_a_steep_or_shallow_bowl(function):
    assert run_of(PAGE, f"function={function}").view.last.value < 1e-8


def test_an_exercise_on_a_line_search_takes_the_whole_step():
    settings = DescentSettings(function="x^2+2y^2", optimiser="line_search")
    assert all("&rate=1&" in exercise_on_function(settings, Random(seed)) for seed in range(6))


def test_the_library_refuses_a_line_search_on_data():
    objective = objective_for(np.eye(2), np.arange(2.0), "linear")
    with pytest.raises(Unsuitable, match="line_search"):
        train(objective, optimiser="line_search")


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("function=x^2+y^2&start=1,2,3", "Only the first 2 of the 3"),
        ("data=blobs&size=8&loss=absolute&epochs=1", "The absolute loss is for amounts"),
    ],
)
def test_a_setting_that_is_not_used_has_a_note(query, note):
    assert note in text_of(run_of(PAGE, query).view.notes())


@pytest.mark.parametrize(
    ("written", "meant"), [("x%5E2+-+3+x", "x^2 - 3 x"), ("x%5E2+y%5E2", "x^2+y^2")]
)
def test_an_encoded_space_is_told_from_a_plus_in_a_partly_escaped_link(written, meant):
    assert scene_of(PAGE, f"function={written}").settings["function"] == meant
