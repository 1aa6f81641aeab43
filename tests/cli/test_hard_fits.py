"""Gross outliers, flat losses, jumps and poor starts, under the default settings."""

import numpy as np
import pytest
from scipy.optimize import curve_fit, minimize
from scipy.special import expit
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.svm import SVC


def noisy(seed, curve, rows=50):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, rows)
    return x, curve(x) + random.normal(0, 0.05 * curve(x).std(), rows)


@pytest.mark.parametrize("outlier", [99999, 9999999])
@pytest.mark.parametrize("loss", ["huber", "mae", "quantile tau=0.8"])
def test_a_robust_loss_is_not_swayed_by_a_gross_outlier(ravine, loss, outlier):
    x, y = noisy(1, lambda x: 2 + 3 * x, rows=100)
    y[7] = outlier
    found = ravine.last(f"loss {loss}; run", ravine.table(x=x, y=y))["params"]
    assert found["x"] == pytest.approx(3, abs=0.1)
    assert found["intercept"] == pytest.approx(2, abs=0.7)


@pytest.mark.parametrize("cost", ["min(r^2, 1)", "1 - exp(-r^2)", "1 - max(0, 1 - r^2)^3"])
def test_a_loss_that_is_flat_far_from_the_fit_has_its_minimum_found(ravine, cost):
    x, y = noisy(2, lambda x: 3 + 0.1 * x)
    y[7] = 65535
    file, bulk = ravine.table(x=x, y=y), np.polyfit(np.delete(x, 7), np.delete(y, 7), 1)
    end, solved = ravine.json(f"loss = {cost}; run; solve", file, status=4)[-2:]
    assert end["state"] == "stalled" and not end["convex"]
    assert list(solved["params"].values()) == pytest.approx(bulk[::-1], rel=1e-3)


@pytest.mark.parametrize(
    "sigmoid", ["sigmoid(h)", "(1/(1+exp(-h)))", "(exp(h)/(1+exp(h)))", "((1+tanh(h/2))/2)"]
)
def test_cross_entropy_is_the_logistic_loss_however_it_is_spelt(ravine, sigmoid):
    x = np.linspace(0, 100, 150)
    y = np.random.default_rng(4).random(150) < expit(0.9 * (x - 40))
    cost = f"-y*log({sigmoid}) - (1-y)*log(1-{sigmoid})"
    solved = ravine.last(f"loss = {cost}; solve", ravine.table(x=x, y=y.astype(int)))
    fit = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12).fit(x[:, None], y)
    assert list(solved["params"].values()) == pytest.approx([*fit.intercept_, *fit.coef_[0]], 1e-5)


def test_classes_that_one_term_separates_in_part_are_degenerate(ravine):
    random = np.random.default_rng(1)
    x, z = random.normal(size=60), np.arange(60) < 8
    file = ravine.table(x=x, z=z.astype(int), y=(z | (random.random(60) < expit(x))).astype(int))
    end = ravine.last("loss logistic; run", file, status=4)
    assert (end["state"], end["best"]) == ("degenerate", None)
    assert "along z," in end["advice"]["explanation"]


@pytest.mark.parametrize("loss", ["mae", "huber delta=0.5"])
def test_a_gross_outlier_does_not_widen_the_target(ravine, loss):
    x, y = noisy(1, lambda x: 2 + 3 * x)
    excesses = []
    for outlier in 1e3, 1e7:
        y[7] = outlier
        commands = f"loss {loss}; start intercept=2 x=3.3; status"
        excesses.append(ravine.last(commands, ravine.table(x=x, y=y))["excess"])
    assert excesses[0] > 1 and excesses[1] == pytest.approx(excesses[0], rel=1e-3)


def test_a_surface_of_one_variable_is_a_curve(ravine):
    commands = "surface = x^4 - 3*x^2 + x; start x=2 y=2; optimizer gd lr=0.02; run"
    end = ravine.last(commands, status=4)
    assert end["params"] == pytest.approx({"x": max(np.roots([4, 0, -6, 1]))})
    assert end["advice"]["diagnosis"] == "local minimum"


def separable(seed):
    x = np.random.default_rng(seed).normal(size=(14, 3))
    x = (x - x.mean(0)) / x.std(0)
    return x, (x @ [2, -1, 1] > 0).astype(int)


@pytest.mark.parametrize("seed", range(8))
def test_a_penalised_hinge_is_a_support_vector_machine(ravine, seed):
    (x, y), l2 = separable(seed), 1e-4
    table = ravine.table(a=x[:, 0], b=x[:, 1], c=x[:, 2], y=y)
    solved = ravine.last(f"set l2={l2}; loss = max(0, 1 - (2*y-1)*h); solve", table)
    machine = SVC(kernel="linear", C=1 / (l2 * len(y)), tol=1e-10).fit(x, y)
    assert solved["loss"] == pytest.approx(l2 / 2 * np.sum(machine.coef_**2), rel=1e-3)


def test_a_penalty_pulls_on_where_every_row_costs_nothing(ravine):
    x = np.linspace(-1, 1, 20)
    x /= x.std()
    solved = ravine.last(
        "set l2=0.001; loss = max(abs(r) - 1, 0)^2; solve", ravine.table(x=x, y=0.7 * x)
    )
    lowest = minimize(
        lambda w: 1e3 * np.mean(np.maximum(abs((w - 0.7) * x) - 1, 0) ** 2) + w @ w / 2, [0]
    )
    assert solved["loss"] == pytest.approx(lowest.fun / 1e3, rel=1e-6)


@pytest.mark.parametrize(
    "loss, convex",
    [
        ("r^2 + 5*(r > 0)", False),
        ("abs(r) > 1", False),
        ("if(r > 0, 3*r^2, r^2)", True),
        ("sqrt(1 + (r/1000)^2) - 1", True),
        ("r^2 + 1e12", True),
    ],
)
def test_a_loss_with_a_jump_is_not_called_convex(ravine, loss, convex):
    assert ravine.last(f"loss = {loss}; status", ravine.data / "dose.csv")["convex"] == convex


def sigmoid(x, a, b, c):
    return a * expit(b * (x - c))


def saturation(x, a, b):
    return a * x / (b + x)


@pytest.mark.parametrize("seed", range(6))
def test_a_curve_does_not_collapse_from_a_start_of_ones(ravine, seed):
    x, y = noisy(seed, lambda x: sigmoid(x, 100, 1.7, 4.5))
    model = "model y = a/(1+exp(-b*(x-c))) with a=1 b=1 c=1"
    solved = ravine.last(f"{model}; solve", ravine.table(x=x, y=y))
    expected, _ = curve_fit(sigmoid, x, y, [100, 1.7, 4.5])
    assert list(solved["params"].values()) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_the_automatic_rate_does_not_throw_a_run_over_a_pole(ravine, seed):
    x, y = noisy(seed, lambda x: saturation(x, 2, 0.135))
    ended = ravine.last("model y = a*x/(b+x) with a=1.24 b=0.14; run", ravine.table(x=x, y=y))
    expected, _ = curve_fit(saturation, x, y, [2, 0.135])
    assert list(ended["params"].values()) == pytest.approx(expected, rel=1e-4)


def test_auto_gets_off_the_kink_of_l1_at_the_start(ravine):
    random = np.random.default_rng(2)
    x = random.normal(size=(40, 1)) + 0.02 * random.normal(size=(40, 6))
    x = (x - x.mean(0)) / x.std(0)
    y = 3 * x[:, 0] + 20 * (x[:, 1] - x[:, 2]) + random.normal(size=40)
    table = ravine.table(**{f"x{j}": x[:, j] for j in range(6)}, y=y)
    ended = ravine.last("set l1=0.3; optimizer auto; run", table)
    fit = Lasso(0.3, tol=1e-12, max_iter=10**6).fit(x, y)
    lowest = np.mean((fit.predict(x) - y) ** 2) / 2 + 0.3 * abs(fit.coef_).sum()
    assert ended["loss"] == pytest.approx(lowest, rel=2e-4)
