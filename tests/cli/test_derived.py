"""Derived values, standard errors, and `expect` with expressions. The tables are synthetic."""

import csv

import numpy as np
import pytest
from scipy.optimize import curve_fit

RANDOM = np.random.default_rng(4)
X = np.linspace(0, 5, 60)
SIGMA = RANDOM.uniform(0.3, 2, 60)
Y = 1 + 2 * X - 0.3 * X**2 + 0.3 * RANDOM.standard_t(3, 60)
DECAY = 4 * np.exp(-0.7 * X) + 0.05 * RANDOM.normal(size=60)
TERMS = np.c_[np.ones(60), X, X**2]
PARABOLA = "model y ~ x + x^2; let peak = -x/(2*`x^2`)"
CURVE = "let k = 1/tau; model decay = a*exp(-k*x) with a=1 tau=1; let area = a/k"


@pytest.fixture
def table(ravine):
    return ravine.table(x=X, y=Y, decay=DECAY)


def values(result, key="params"):
    return np.array(list(result[key].values()))


def test_derived_values_have_propagated_errors(ravine, table):
    fit = ravine.last(f"{CURVE}; solve", table)
    (a, tau), covariance = curve_fit(lambda x, a, tau: a * np.exp(-x / tau), X, DECAY)
    slopes = np.array([[0, -1 / tau**2], [tau, a]])
    assert fit["derived"] == pytest.approx({"k": 1 / tau, "area": a * tau}, rel=1e-5)
    assert np.array(fit["covariance"]) == pytest.approx(covariance, rel=1e-4)
    wanted = np.sqrt(np.diag(slopes @ covariance @ slopes.T))
    assert values(fit, "derived_stderr") == pytest.approx(wanted, rel=1e-4)


def test_an_error_keeps_its_digits_far_from_the_origin(ravine):
    file = ravine.table(t=X + 1.7e9, y=Y)
    fit = ravine.last("model y ~ t; let middle = intercept + t*(1.7e9 + 2.5); solve", file)
    wanted = np.std(Y - np.polyval(np.polyfit(X, Y, 1), X), ddof=2) / np.sqrt(60)
    assert fit["derived_stderr"]["middle"] == pytest.approx(wanted, rel=1e-5)


def test_a_run_and_its_exports_have_the_derived_values(ravine, table):
    square, slope, _ = np.polyfit(X, Y, 2)
    wanted = pytest.approx({"peak": -slope / (2 * square)}, rel=1e-4)
    script = f"{PARABOLA}; run; params; export params p.csv; save s.rv; source s.rv"
    for result in ravine.json(script, table):
        assert result["command"] in ("load", "step") or result["derived"] == wanted
    *_, (name, value) = csv.reader((ravine.folder / "p.csv").open())
    assert {name: float(value)} == wanted
    assert "peak" in ravine(table, "-e", f"{PARABOLA}; run").out


def test_a_let_that_the_rows_use_is_no_derived_value(ravine, table):
    fit = ravine.last("let u = x^2; let top = -x/(2*u); model y ~ x + u; solve", table)
    assert list(fit["derived"]) == ["top"]


def test_a_mistyped_let_is_pointed_out(ravine, table):
    outcome = ravine(table, "-e", "let top = 2*intercep; model y ~ x; solve")
    assert "`let top` has no value" in outcome.err and "did you mean 'intercept'" in outcome.err


@pytest.mark.parametrize(
    "loss, slope, curvature",
    [
        ("huber delta=0.4", lambda r: np.clip(r, -0.4, 0.4), lambda r: abs(r) < 0.4),
        ("= log(cosh(r))", np.tanh, lambda r: np.cosh(r) ** -2),
        (
            "= log(1 + 4*r^2)",
            lambda r: 8 * r / (1 + 4 * r**2),
            lambda r: 8 * (1 - 4 * r**2) / (1 + 4 * r**2) ** 2,
        ),
    ],
)
def test_other_smooth_losses_get_the_manuals_sandwich(ravine, table, loss, slope, curvature):
    fit = ravine.last(f"{PARABOLA}; weights 1 + x; loss {loss}; solve", table)
    r = TERMS @ values(fit) - Y
    slopes, curvatures = (1 + X) * slope(r), (1 + X) * curvature(r)
    inverse = np.linalg.inv(TERMS.T @ (curvatures[:, None] * TERMS))
    leverages = np.maximum(curvatures, 0) * np.sum(TERMS @ inverse * TERMS, axis=1)
    gradients = (slopes / (1 - leverages))[:, None] * TERMS
    wanted = inverse @ gradients.T @ gradients @ inverse
    assert np.array(fit["covariance"]) == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize("setting", ["loss mae", "l2 0.1"])
def test_there_are_no_errors_with_a_kink_or_a_penalty(ravine, table, setting):
    fit = ravine.last(f"{PARABOLA}; {setting}; solve", table)
    assert not {"stderr", "derived_stderr", "covariance"} & set(fit)


QUADRATIC = 1 + 2 * X - 0.3 * X**2, {"intercept": 1, "x": 2, "x^2": -0.3, "peak": 2 / 0.6}
EXPONENTIAL = 4 * np.exp(-X / 1.5), {"a": 4, "tau": 1.5, "k": 1 / 1.5, "area": 6}
NOISES = {
    "normal": lambda random, size: random.normal(size=size),
    "uneven": lambda random, size: SIGMA * random.normal(size=size),
    "heavy": lambda random, size: random.standard_t(2, size),
}


@pytest.mark.parametrize(
    "task, truth, noise",
    [
        (f"{PARABOLA}; weights 1/sigma^2", QUADRATIC, "uneven"),
        (f"{PARABOLA}; loss huber", QUADRATIC, "heavy"),
        (f"{PARABOLA}; loss = sqrt(0.01 + r^2)", QUADRATIC, "heavy"),
        (f"{PARABOLA}; loss = (r/sigma)^2", QUADRATIC, "uneven"),
        (f"{PARABOLA}; bound x=1.9..", QUADRATIC, "normal"),
        (f"{CURVE}; weights 1/sigma^2".replace("decay", "y"), EXPONENTIAL, "uneven"),
        (f"{CURVE}; loss huber delta=0.15".replace("decay", "y"), EXPONENTIAL, "heavy"),
    ],
)
def test_two_errors_cover_the_truth_about_95_times_in_100(ravine, task, truth, noise):
    sets, (curve, wanted) = 500, truth
    y = curve + 0.1 * NOISES[noise](np.random.default_rng(5), (sets, 60))
    unit = np.repeat(np.arange(sets), 60)
    file = ravine.table(unit=unit, x=np.tile(X, sets), sigma=np.tile(SIGMA, sets), y=y.ravel())
    *fits, _ = ravine.json(f"{task}; solve {file} by=unit")
    for name, value in wanted.items():
        misses = [
            ({**fit["params"], **fit["derived"]}[name] - value)
            / {**fit["stderr"], **fit["derived_stderr"]}[name]
            for fit in fits
        ]
        assert 0.92 <= np.mean(np.abs(misses) < 2) <= 0.985, name


@pytest.mark.parametrize(
    "claim",
    [
        "peak ~ -x/(2*`x^2`)",
        "x^2 < 0",
        "(x)^2 > 1",
        "abs(derived.peak - 3.3) < 3*peak_stderr",
        "2*stderr.x<x",
        "(x > 0) + (intercept > 0) == 2",
        "rmse^2 ~ 2 * best within=1e-9",
        "limit > r_squared",
        "optimizer != adam",
        'scale == "standard"',
        "holdout_loss == null",
    ],
)
def test_expect_takes_expressions(ravine, table, claim):
    script = (
        f"{PARABOLA}; let limit = 1; solve; expect {claim}; run; expect {claim.split(' within')[0]}"
    )
    outcome = ravine(table, "-e", script)
    assert outcome.status == 0, outcome.err


@pytest.mark.parametrize(
    "claim, message",
    [
        ("2*step > rows/2", "expected 2*step > rows/2, but 2*step is 6 and rows/2 is 30"),
        ("max(holdout_loss, 1) > 0", "max(holdout_loss, 1) is null"),
        ("2*rsme < 1", "did you mean 'rmse'"),
        ("step < rsme", "did you mean 'rmse'"),
        ("step + < 1", "expected a number"),
        ("step < 1 and rows > 0", "one comparison"),
        ("0 < step < 2", "one comparison"),
        ("step or rows > 0", "one comparison"),
        ("(step < 1 and rows > 0) == 1", "(step < 1 and rows > 0) is 0"),
        ("step", "usage: expect"),
    ],
)
def test_a_claim_that_fails_says_why(ravine, table, claim, message):
    outcome = ravine(table, "-e", f"{PARABOLA}; step 3; expect {claim}")
    assert outcome.status == 1 and message in outcome.err


def test_each_takes_expressions_and_later_lets(ravine):
    file = ravine.table(unit=[*"AAABBB"], x=[1, 2, 3] * 2, y=[2, 4, 6, 5, 10, 15])
    solve = f"model y ~ x; solve {file} by=unit; let off_by = abs(x - 2)"
    assert (
        ravine("-e", f"{solve}; expect each off_by < 2*x; expect converged/sets == 1").status == 0
    )
    assert "1 of 2 sets: B" in ravine("-e", f"{solve}; expect each off_by < 0.1").err
