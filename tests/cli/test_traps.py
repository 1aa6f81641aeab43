"""Faults that are common in gradient-descent tools, each with its right answer."""

import numpy as np
import pytest
from pytest import approx


def test_unscaled_data(ravine):
    houses = ravine.table(size=range(1000, 3001, 500), price=range(170000, 410001, 60000))
    assert ravine.last("run", houses)["params"] == approx({"intercept": 50000, "size": 120})
    outcome = ravine(houses, "-e", "optimizer gd scale=none lr=0.01; run")
    assert outcome.status == 3 and "diverged" in outcome.out and "4.44e-7" in outcome.err


@pytest.mark.parametrize("scale", ["standard", "range", "whiten", "none", "10"])
def test_coefficients_come_back_in_the_users_units(ravine, scale):
    curve = ravine.table(x=range(10, 15), y=[67, 86, 107, 130, 155])
    right = {"intercept": -13, "x": -2, "x^2": 1}
    solved = ravine.last(f"model y ~ x + x^2; scale {scale}; solve", curve)
    assert solved["params"] == approx(right, rel=1e-8)


def test_a_default_run_fits_a_squared_term(ravine):
    curve = ravine.table(x=range(10, 15), y=[67, 86, 107, 130, 155])
    far = ravine.table("far.csv", x=[20])
    _, run, predict = ravine.json(f"model y ~ x + x^2; run; predict {far}", curve)
    assert run["params"] == approx({"intercept": -13, "x": -2, "x^2": 1}, rel=1e-6)
    assert predict["predictions"] == [approx(347)]


def test_huge_but_finite_is_diverged(ravine):
    line = ravine.table(x=range(100, 501, 100), y=range(203, 1004, 200))
    result = ravine.last("optimizer sgd lr=0.01 scale=none shuffle=off; step 5", line, status=3)
    assert result["state"] == "diverged" and result["params"]["x"] is not None


def slopes(ravine, y, commands):
    row = ravine.table(x=[1], y=[y])
    results = ravine.json(f"model y ~ x - 1; load {row}; scale none; {commands}")
    return [result["params"]["x"] for result in results[1:]]


def test_rmsprops_epsilon_is_under_the_root(ravine):
    assert slopes(ravine, 0.00001, "optimizer rmsprop lr=0.01; step") == [approx(0.0009995004)]


def test_nesterov_reports_theta_and_not_the_look_ahead(ravine):
    found = slopes(ravine, 0, "start x=1; optimizer nesterov lr=0.1; step; step; step")
    assert found == approx([0.9, 0.729, 0.51759])


def test_a_new_rate_leaves_the_velocity_alone(ravine):
    assert slopes(ravine, 0, "start x=1; lr 0.1; step; lr 0.001; step") == approx([0.9, 0.8091])


def test_adams_bias_correction_follows_a_live_change(ravine):
    found = slopes(ravine, -99, "loss mae; optimizer adam lr=1; step; step; beta1 0.5; step")
    assert found == approx([-1, -2, -3], rel=1e-7)


@pytest.mark.parametrize("per, rate", [("step", 0.1 / 11), ("epoch", 0.05)])
def test_decay_per_step_or_epoch(ravine, per, rate):
    rows = ravine.table(x=range(100), y=[i % 7 + i for i in range(100)])
    commands = f"set lr=0.1 decay=0.1 batch=10 decay_per={per}; step 100"
    assert ravine.last(commands, rows)["lr"] == approx(rate)


def test_the_loss_is_not_an_average_of_batches(ravine):
    rows = ravine.table(x=range(1, 6), y=[1, 1, 1, 1, 11])
    assert ravine.last("batch 4; loss mse; start intercept=0 x=0; status", rows)["loss"] == approx(
        25
    )


def test_the_users_own_column_of_ones(ravine):
    rows = ravine.table(one=[1, 1, 1], x=[-1, 0, 1], y=[1, 4, 7])
    outcome = ravine("--json", rows, "-e", "run")
    params = outcome.objects[-1]["params"]
    assert (params["intercept"], params["x"]) == approx((4, 3)) and "one" in outcome.err


def test_classes_that_separate(ravine):
    rows = ravine.table(x=[-2000, -1000, 1000, 2000], y=[0, 0, 1, 1])
    outcome = ravine("--json", rows, "-e", "loss logistic; run")
    assert 0 <= outcome.objects[-1]["loss"] < np.log(2) and "no finite optimum" in outcome.err


def test_a_large_offset_does_not_hide_a_bad_fit(ravine):
    x = np.arange(50)
    y = 1.7e9 + 2 * x + np.random.default_rng(1).normal(0, 0.1, 50)
    rows = ravine.table(x=x, y=y)
    flat = ravine.last(f"start intercept={y.mean()} x=0; lr 1e-30; run 10", rows)
    assert flat["excess"] > 1e4 and flat["state"] != "converged"
    assert ravine.last("run", rows)["params"]["x"] == approx(np.polyfit(x, y - 1.7e9, 1)[0])


def test_a_flat_stretch_is_not_convergence(ravine):
    # The slope is exactly 0 from x = -1 to 1, and the minimum lies beyond, at x = 2.
    surface = "surface = if(x < -1, -x, if(x < 1, 1, (x - 2)^2)) + y^2"
    result = ravine.last(f"{surface}; scale none; start x=-6 y=0; lr 0.05; run")
    assert result["params"]["x"] == approx(2, abs=1e-4)
