"""`why` names what is wrong, with the right numbers, and its advice helps."""

import numpy as np
import pytest

SENSOR = "load sensor.csv; model 1 ~ x^2 + y^2 + z^2 + x + y + z"
RAVINE = "surface ravine; optimizer gd"

TROUBLES = [
    ("slow", "load dose.csv; optimizer gd lr=1e-4; step 100"),
    ("slow", "load houses.csv; scale none; step 100"),
    ("slow", f"{SENSOR}; scale none; optimizer gd; step 100"),
    ("slow", "load dose.csv; optimizer adam lr=1e-5; step 100"),
    ("slow", "load dose.csv; loss huber; optimizer gd lr=1e-4; step 100"),
    ("bouncing", f"{RAVINE} lr=0.0399; step 10"),
    ("bouncing", "load dose.csv; optimizer rmsprop lr=0.2; step 500"),
    ("bouncing", "load dose.csv; loss mae; optimizer gd lr=0.5; step 500"),
    ("bouncing", "load dose.csv; optimizer momentum momentum=0.995; step 50"),
    ("diverging", f"{RAVINE} lr=0.041; step 5"),
    ("diverging", f"{SENSOR}; scale none; optimizer gd lr=0.01; step 100"),
    ("diverging", "load dose.csv; optimizer sgd lr=1.5; step 5000"),
    ("diverging", "surface rosenbrock; optimizer gd lr=0.01; step 100"),
    ("noise floor", "load dose.csv; optimizer sgd lr=0.2; step 2000"),
    ("noise floor", "load dose.csv; optimizer adam lr=0.1 batch=4; step 2000"),
    ("decayed too soon", "load dose.csv; optimizer gd lr=0.05 decay=1; step 500"),
    ("decayed too soon", "load dose.csv; optimizer gd lr=0.01 schedule=cosine period=50; step 60"),
    ("saddle", "surface saddle; start x=0.001 y=1e-9; optimizer gd lr=0.001; step 10"),
    ("plateau", "surface plateau; start x=-3 y=2; optimizer gd lr=0.3; step 10"),
    ("local minimum", "surface rastrigin; optimizer gd; step 500"),
    ("precision", "load dose.csv; precision q8.8; optimizer gd lr=0.01; step 2000"),
    ("overflow", "load houses.csv; scale none; precision f16; optimizer adam lr=0.1; step 10"),
]


def last_of(ravine, commands):
    script = commands.replace("load ", f"load {ravine.data}/")
    outcome = ravine("--json", "-e", script)
    assert outcome.status in (0, 3, 4), outcome.err
    return outcome.objects[-1]


def mean_excess_ahead(ravine, commands):
    script = commands.replace("load ", f"load {ravine.data}/") + "; step 200" + "; step 21" * 10
    runs = ravine("--json", "-e", script).objects[-10:]
    return np.mean([np.inf if run["state"] == "diverged" else run["excess"] for run in runs])


@pytest.mark.parametrize("diagnosis, commands", TROUBLES)
def test_following_the_advice_helps(ravine, diagnosis, commands):
    why = last_of(ravine, f"{commands}; why")
    assert why["diagnosis"] == diagnosis, why["explanation"]
    followed = mean_excess_ahead(ravine, f"{commands}; {why['advice']}")
    assert followed < mean_excess_ahead(ravine, commands) / 2, why


def test_the_numbers_are_those_of_theory(ravine):
    # x^2/2 + 25y^2 has curvatures 1 and 50, and from (-4, 0) the excess falls by 0.99^2 a step.
    why = ravine.last(f"{RAVINE} lr=0.01; start x=-4 y=0; step 5; why")
    assert (why["stable_rate"], why["condition"]) == pytest.approx((2 / 50, 50))
    assert why["steps_to_go"] == pytest.approx(np.log(1e-22) / np.log(0.99**2) - 5, rel=0.02)


@pytest.mark.parametrize("optimizer, limit", [("momentum", 3.8 / 50), ("nesterov", 3.8 / 2.8 / 50)])
def test_the_stable_limit_is_where_divergence_begins(ravine, optimizer, limit):
    def end_at(rate):
        return last_of(ravine, f"surface ravine; optimizer {optimizer} lr={rate}; run")

    assert end_at(0.99 * limit)["stable_rate"] == pytest.approx(limit)
    assert (end_at(0.99 * limit)["state"], end_at(1.01 * limit)["state"]) == (
        "converged",
        "diverged",
    )


def test_overfitting_gets_a_penalty_that_lowers_the_holdout_loss(ravine):
    random = np.random.default_rng(5)
    columns = {f"x{j}": random.normal(size=40) for j in range(24)}
    table = ravine.table(**columns, y=columns["x0"] + random.normal(size=40))
    before, why = ravine.json("holdout 0.3; run; why", table)[-2:]
    assert why["diagnosis"] == "overfitting"
    after = ravine.last(f"holdout 0.3; {why['advice']}; run", table)
    assert after["holdout_loss"] < 0.8 * before["holdout_loss"]


def test_classes_that_separate_get_a_penalty(ravine):
    table = ravine.table(x=[-2, -1, 1, 2], y=[0, 0, 1, 1])
    why = ravine.last("loss logistic; step 100; why", table)
    assert why["diagnosis"] == "no optimum"
    assert ravine.last(f"loss logistic; {why['advice']}; run", table)["state"] == "converged"


def test_a_finished_run_needs_nothing_and_is_not_moved(ravine, plane):
    before, why, after = ravine.json("run; why; status", plane)[1:]
    assert (why["diagnosis"], why["advice"], why["steps_to_go"]) == ("done", None, 0)
    assert {**before, "command": "status"} == after


def test_each_racer_gets_its_own(ravine):
    why = ravine.last("surface ravine; race gd lr=0.05, gd lr=1e-5; step 10; why")
    assert [run["diagnosis"] for run in why["runs"]] == ["diverging", "slow"]


@pytest.mark.parametrize("setup", ["loss mae; optimizer nesterov", "optimizer rmsprop"])
def test_a_slow_run_is_not_sent_to_a_rate_at_which_it_never_settles(ravine, setup):
    slow = f"model 1 ~ x^2 + y^2 + z^2 + x + y + z; {setup} lr=0.0001; step 500"
    sensor = ravine.data / "sensor.csv"
    command = ravine.last(f"{slow}; why", sensor)["advice"]
    assert ravine.last(f"{slow}; {command}; step 20000", sensor)["excess"] < 1e-3
