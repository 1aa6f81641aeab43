"""The excess under typed losses that are steep, or that hold a constant."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import PoissonRegressor

X = np.linspace(1000, 4000, 60)
Y = np.round(500 + X + np.random.default_rng(1).normal(0, 40, 60))


@pytest.fixture
def counts(ravine):
    return ravine.table(x=X, y=Y)


@pytest.mark.parametrize(
    "plain, shifted, perfect",
    [
        ("r^2", "r^2 + 1e7", 1e7),
        ("r^2", "r^2 - 1500", -1500),
        ("abs(r - 20)", "abs(r - 20) + 1000", 1000),
        ("sqrt(1 + (r/3000)^2) - 1", "sqrt(1 + (r/3000)^2)", 1),
        ("h - y - y*log(h/y)", "h - y*log(h)", np.mean(Y - Y * np.log(Y))),
    ],
)
def test_a_constant_in_the_loss_changes_no_excess_and_no_verdict(
    ravine, counts, plain, shifted, perfect
):
    commands = f"optimizer gd lr=0.001; step 20; survey {counts}"
    (step, verdict, _), (other_step, other_verdict, _) = (
        ravine.json(f"loss = {loss}; {commands}", counts)[-3:] for loss in (plain, shifted)
    )
    assert other_step["perfect"] == pytest.approx(perfect, rel=1e-12)
    assert step["excess"] == pytest.approx(step["loss"] / step["best"] - 1, rel=1e-9)
    assert other_step["excess"] == pytest.approx(step["excess"], rel=1e-6)
    assert other_verdict["reason"] == verdict["reason"]
    assert other_verdict["best"]["steps"] == verdict["best"]["steps"]


@pytest.mark.parametrize("optimizer", ["momentum", "auto"])
def test_a_poisson_loss_is_descended_to_its_optimum(ravine, counts, optimizer):
    ended = ravine.last(f"loss = exp(h) - y*h; optimizer {optimizer}; run", counts)
    fit = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12).fit(X[:, None] / 1e3, Y)
    expected = [fit.intercept_, fit.coef_[0] / 1e3]
    assert list(ended["params"].values()) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("optimizer, width", [("momentum", 30), ("auto", 30), ("auto", 10)])
def test_a_huge_baseline_does_not_end_a_run_early(ravine, counts, optimizer, width):
    ended = ravine.last(f"loss = cosh(r/{width}); optimizer {optimizer}; run", counts)
    standard = (X - X.mean()) / X.std()
    lowest = minimize(
        lambda w: np.mean(np.cosh((w[0] + w[1] * standard - Y) / width)),
        [Y.mean(), X.std()],
        tol=1e-9,
    )
    assert ended["loss"] == pytest.approx(lowest.fun, rel=1e-7)


def test_a_row_whose_cost_has_no_bound_leaves_the_perfect_loss_at_zero(ravine):
    table = ravine.table(x=[1, 2, 3, 4, 5], w=[5, 5, -0.1, 5, 5], y=[1, 3, 2, 5, 4])
    for loss in "w*r^2", "w*cosh(r)":
        assert ravine.last(f"model y ~ x; loss = {loss}; status", table)["perfect"] == 0


def test_a_high_power_is_not_taken_for_an_exact_fit(ravine):
    """Its best loss is 1e-31 of the first, though the residuals are ordinary ones."""
    path = ravine.data / "sensor.csv"
    ended = ravine.last("model 1 ~ x^2 + y^2 + z^2 + x + y + z; loss = r^20; run", path)
    columns = np.loadtxt(path, delimiter=",", skiprows=3)
    basis, _ = np.linalg.qr(np.column_stack([columns**2, columns]))
    lowest = minimize(
        lambda w: np.log(np.mean((basis @ w - 1) ** 20)), basis.sum(0), method="BFGS", tol=1e-9
    )
    assert ended["state"] == "converged"
    assert ended["loss"] == pytest.approx(np.exp(lowest.fun), rel=1e-6, abs=0)
