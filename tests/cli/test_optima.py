"""Optima against SciPy and scikit-learn on real tables, and under every scale on random ones."""

import csv

import numpy as np
import pytest
from scipy.optimize import curve_fit, linprog, minimize
from scipy.special import huber
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge

REGRESSIONS = {
    "everyday/Advertising.csv": "Sales TV Radio Newspaper",
    "rdatasets/MASS_Boston.csv": "medv crim nox rm age tax lstat",
    "rdatasets/datasets_mtcars.csv": "mpg disp hp wt qsec",
    "rdatasets/robustbase_education.csv": "Y X1 X2 X3",
}
CLASSIFICATIONS = {
    "rdatasets/MASS_Pima.te.csv": "type npreg glu bmi ped age",
    "rdatasets/MASS_birthwt.csv": "low age lwt smoke ht",
    "rdatasets/robustbase_vaso.csv": "Y Volume Rate",
}


class Fit:
    """A real table, as arrays for the reference and as a model for ravine."""

    def __init__(self, ravine, path, names):
        target, *inputs = names.split()
        with path.open() as file:
            rows = list(csv.DictReader(file))
        self.x = np.array([[float(row[name]) for name in inputs] for row in rows])
        self.y = np.array(
            [float({"No": 0, "Yes": 1}.get(row[target], row[target])) for row in rows]
        )
        self.terms = np.column_stack([np.ones(len(rows)), self.x])
        self.standard = (self.x - self.x.mean(0)) / self.x.std(0)
        self.ravine, self.path = ravine, path
        self.model = f"model {target} ~ {' + '.join(inputs)}"

    def solve(self, commands):
        solved = self.ravine.last(f"{self.model}; {commands}; solve", self.path)
        return np.array(list(solved["params"].values())), solved["loss"]

    def in_user_units(self, intercept, weights):
        slopes = weights.ravel() / self.x.std(0)
        return np.r_[intercept - slopes @ self.x.mean(0), slopes]

    def assert_same(self, found, expected):
        """Each term's share of the prediction agrees to a millionth of the target's spread."""
        sizes = np.r_[1, self.x.std(0)] / self.y.std()
        assert found * sizes == pytest.approx(expected * sizes, rel=1e-6, abs=1e-6)


@pytest.fixture(params=REGRESSIONS)
def regression(request, ravine, reference):
    return Fit(ravine, reference / request.param, REGRESSIONS[request.param])


@pytest.fixture(params=CLASSIFICATIONS)
def classification(request, ravine, reference):
    return Fit(ravine, reference / request.param, CLASSIFICATIONS[request.param])


@pytest.mark.parametrize(
    "loss", ["huber delta=D", "= if(abs(r) <= D, r^2/2, D*(abs(r) - D/2))"], ids=["named", "typed"]
)
def test_huber(regression, loss):
    fit = regression
    delta = round(0.2 * fit.y.std(), 2)
    terms = np.column_stack([np.ones(len(fit.y)), fit.standard])
    expected = minimize(
        lambda w: huber(delta, terms @ w - fit.y).mean(),
        np.linalg.lstsq(terms, fit.y, rcond=None)[0],
        jac=lambda w: terms.T @ np.clip(terms @ w - fit.y, -delta, delta) / len(fit.y),
        method="BFGS",
        tol=1e-12,
    )
    found, cost = fit.solve("loss " + loss.replace("D", str(delta)))
    assert cost == pytest.approx(expected.fun, rel=1e-10)
    fit.assert_same(found, fit.in_user_units(expected.x[0], expected.x[1:]))


@pytest.mark.parametrize(
    "loss, over, under",
    [
        ("mae", 1, 1),
        ("= abs(r)", 1, 1),
        ("quantile tau=0.13", 0.87, 0.13),
        ("quantile tau=0.91", 0.09, 0.91),
    ],
)
def test_absolute_losses_match_a_linear_program(regression, loss, over, under):
    fit = regression
    rows, count = fit.terms.shape
    expected = linprog(
        np.r_[np.zeros(count), np.full(rows, over), np.full(rows, under)] / rows,
        A_eq=np.hstack([fit.terms, -np.eye(rows), np.eye(rows)]),
        b_eq=fit.y,
        bounds=[(None, None)] * count + [(0, None)] * 2 * rows,
    )
    found, cost = fit.solve(f"loss {loss}")
    assert cost == pytest.approx(expected.fun, rel=1e-9)
    fit.assert_same(found, expected.x[:count])


def test_ridge(regression):
    fit = regression
    expected = Ridge(alpha=0.3 * len(fit.y)).fit(fit.standard, fit.y)
    fit.assert_same(
        fit.solve("set l2 0.3")[0], fit.in_user_units(expected.intercept_, expected.coef_)
    )


@pytest.mark.parametrize("l2", [0, 0.2])
def test_lasso_and_elastic_net(regression, l2):
    fit = regression
    l1 = round(0.1 * fit.y.std(), 2)
    expected = ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=100000)
    expected.fit(fit.standard, fit.y)
    found, _ = fit.solve(f"set l1={l1} l2={l2}")
    fit.assert_same(found, fit.in_user_units(expected.intercept_, expected.coef_))
    assert list(found[1:] == 0) == list(expected.coef_ == 0)


@pytest.mark.parametrize("loss", ["logistic", "= softplus(h) - y*h"])
@pytest.mark.parametrize("l2", [0, 0.05])
def test_logistic(classification, loss, l2):
    fit = classification
    strength = 1 / (l2 * len(fit.y)) if l2 else 1e15
    expected = LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-10, max_iter=1000)
    expected.fit(fit.standard, fit.y)
    fit.assert_same(
        fit.solve(f"loss {loss}; set l2 {l2}")[0],
        fit.in_user_units(expected.intercept_, expected.coef_),
    )


SCALES = ["standard", "range", "whiten", "none", "100"]
LOSSES = ["squared", "mse", "mae", "huber", "quantile tau=0.3", "logistic", "= w*log(cosh(r/9))"]


def random_table(ravine, seed, classes):
    random = np.random.default_rng(seed)
    a, b, noise = random.normal(size=(3, 61))
    y = a - b + 0.5 * a * b + random.standard_t(3, 61) + noise
    size, offset = 10 ** random.uniform(-1, 3, 2), random.uniform(-3, 3, 2)
    return ravine.table(
        a=(a + offset[0]) * size[0],
        b=(b + offset[1]) * size[1],
        w=random.uniform(0.5, 2, 61),
        y=(y > 0).astype(int) if classes else 40 + 7 * y,
    )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("loss", LOSSES)
def test_scale_never_changes_the_optimum(ravine, loss, seed):
    model = "y ~ a + b + a^2 + a*b" + " - 1" * (seed % 2)
    penalty = ["l2=0", "l2=0.05", "l1=0.02"][seed % 3]
    results = ravine.json(
        f"model {model}; loss {loss}; set {penalty}; "
        + "; ".join(f"set scale {scale}; solve; start best; status" for scale in SCALES),
        random_table(ravine, seed, loss == "logistic"),
    )
    first, *others = (each for each in results if each["command"] in ("solve", "status"))
    assert len(others) == 2 * len(SCALES) - 1
    for other in others:
        assert other["loss"] == pytest.approx(first["loss"], rel=1e-10)
        assert other["params"] == pytest.approx(first["params"], rel=1e-7, abs=1e-15)


@pytest.mark.parametrize("scale", ["standard", "range", "whiten"])
@pytest.mark.parametrize("loss", [loss for loss in LOSSES if loss[:3] not in ("mae", "qua")])
def test_descent_reaches_that_optimum_under_each_scale(ravine, loss, scale):
    table = random_table(ravine, 7, loss == "logistic")
    setup = f"model y ~ a + b + a*b; loss {loss}; set l2 0.01"
    solved = ravine.last(f"{setup}; set scale none; solve", table)
    ended = ravine.last(f"{setup}; set scale={scale} tol=1e-13; run", table)
    assert ended["params"] == pytest.approx(solved["params"], rel=1e-4)


def test_solve_takes_up_a_lower_minimum_that_a_run_has_found(ravine):
    # Far faster than the rows' spacing, where the search does not look.
    x = np.random.default_rng(2).uniform(0, 10, 80)
    y = x + 2 * np.sin(3000 * x) + np.random.default_rng(1).normal(0, 0.1, 80)
    expected, covariance = curve_fit(lambda x, a, b: x + a * np.sin(b * x), x, y, p0=[2, 3000])
    first, _, solved, started = ravine.json(
        "model y = x + a*sin(b*x) with a=1 b=1; solve; start a=1 b=3000.05; step 1; solve;"
        "start best; params",
        ravine.table(x=x, y=y),
    )[-4:]
    assert first["loss"] > 100 * solved["loss"]
    assert list(solved["params"].values()) == pytest.approx(expected, rel=1e-6)
    assert list(solved["stderr"].values()) == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-3)
    assert started["params"] == pytest.approx(solved["params"], rel=1e-12)


def test_solve_takes_up_a_far_pit_of_a_surface(ravine):
    pits = "surface = -exp(-x^2-y^2) - 2*exp(-(x-30)^2-y^2)"
    solved = ravine.last(f"{pits}; start x=29.5 y=0.2; solve")
    assert solved["loss"] == pytest.approx(-2) and solved["params"]["x"] == pytest.approx(30)
