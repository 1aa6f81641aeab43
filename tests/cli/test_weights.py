"""`weights`, against NumPy, SciPy and tables whose rows are repeated. The tables are synthetic."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

RANDOM = np.random.default_rng(2)
X, Z = RANDOM.uniform(0, 5, (2, 150))
SIGMA = RANDOM.uniform(0.05, 1, 150)
COUNTS = RANDOM.integers(0, 5, 150)
Y = 3 + 2 * X - Z + SIGMA * RANDOM.normal(size=150)
DECAY = 4 * np.exp(-0.7 * X) + 0.2 * SIGMA * RANDOM.normal(size=150)
CLASS = (X - Z + RANDOM.logistic(size=150) > 0).astype(int)
COLUMNS = dict(x=X, z=Z, sigma=SIGMA, n=COUNTS, y=Y, decay=DECAY, c=CLASS)
TERMS = np.c_[np.ones(150), X, Z]
LINE, CURVE = "model y ~ x + z", "model decay = a*exp(-k*x) with a=1 k=1"


@pytest.fixture
def table(ravine):
    return ravine.table(**COLUMNS)


@pytest.fixture
def repeated(ravine):
    return ravine.table("repeated.csv", **{k: np.repeat(v, COUNTS) for k, v in COLUMNS.items()})


def values(result, key="params"):
    return np.array(list(result[key].values()))


def test_weighted_least_squares_is_numpys(ravine, table):
    fit = ravine.last(f"{LINE}; weights 1/sigma^2; solve", table)
    weights, scaled = SIGMA**-2, TERMS / SIGMA[:, None]
    wanted, (squares,), *_ = np.linalg.lstsq(scaled, Y / SIGMA, rcond=None)
    covariance = np.linalg.inv(scaled.T @ scaled) * squares / (150 - 3)
    assert values(fit) == pytest.approx(wanted, rel=1e-12)
    assert values(fit, "stderr") == pytest.approx(np.sqrt(np.diag(covariance)))
    assert fit["loss"] == pytest.approx(squares / weights.sum() / 2)
    assert fit["mae"] == pytest.approx(np.average(abs(TERMS @ wanted - Y), weights=weights))
    total = weights @ (Y - np.average(Y, weights=weights)) ** 2
    assert fit["r_squared"] == pytest.approx(1 - squares / total)
    summed = ravine.last(f"{LINE}; weights 1/sigma^2; loss mse; reduce sum; solve", table)
    assert summed["loss"] == pytest.approx(squares)
    assert summed["stderr"] == pytest.approx(fit["stderr"])


def test_a_weighted_formula_is_scipys(ravine, table):
    fit = ravine.last(f"{CURVE}; weights 1/sigma^2; solve", table)
    wanted, covariance = curve_fit(lambda x, a, k: a * np.exp(-k * x), X, DECAY, sigma=SIGMA)
    assert values(fit) == pytest.approx(wanted, rel=1e-5)
    assert values(fit, "stderr") == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-4)


TASKS = [
    LINE,
    f"{LINE}; scale whiten",
    f"{LINE}; l2 0.1; l1 0.1",
    f"{LINE}; reduce sum; loss huber delta=0.4",
    f"{LINE}; loss quantile tau=0.3",
    f"{LINE}; let q = r/sigma; loss = log(cosh(q))",
    "model c ~ x + z; loss logistic",
    CURVE,
    f"{CURVE}; loss mae",
]


@pytest.mark.parametrize("task", TASKS)
def test_whole_weights_are_repeated_rows(ravine, table, repeated, task):
    script = f"{task}; solve; optimizer adam; lr 0.02; step 30; params"
    weighted = ravine.json(f"weights n; {script}", table)[1:]
    for found, wanted in zip(weighted, ravine.json(script, repeated)[1:], strict=True):
        for key in "params", "loss", "rmse", "r_squared", "accuracy":
            assert found.get(key) == pytest.approx(wanted.get(key), rel=1e-6), key


def test_logistic_weights_count_observations(ravine, table, repeated):
    script = "model c ~ x + z; loss logistic; solve"
    wanted = ravine.last(script, repeated)["stderr"]
    assert ravine.last(f"weights n; {script}", table)["stderr"] == pytest.approx(wanted)


def test_hubers_delta_follows_the_weights(ravine, table, repeated):
    script = f"{LINE}; loss huber; solve"
    wanted = ravine.last(script, repeated)["delta"]
    assert ravine.last(f"weights n; {script}", table)["delta"] == pytest.approx(wanted, rel=0.02)


@pytest.mark.parametrize("setting", ["optimizer auto", "optimizer sgd", "optimizer adam; batch 16"])
@pytest.mark.parametrize("task", [LINE, f"{LINE}; loss huber", CURVE])
def test_a_run_finds_the_weighted_optimum(ravine, table, task, setting):
    run = ravine.last(f"{task}; weights 1/sigma^2; {setting}; run", table)
    assert run["state"] == "converged"
    assert run["params"] == pytest.approx(
        ravine.last(f"{task}; weights 1/sigma^2; solve", table)["params"], rel=0.01
    )


@pytest.mark.parametrize(
    "task", [LINE, f"{LINE}; loss huber delta=0.3; batch 8", f"{LINE}; precision f32"]
)
def test_a_tuned_setting_does_what_its_trial_did(ravine, table, task):
    script = f"{task}; weights 1/sigma^2; tune gd; apply; run"
    *_, tuned, run = ravine.json(script, table)
    assert run["state"] == "converged"
    assert run["target_step"] <= tuned["best"]["steps"]


@pytest.mark.parametrize("loss", ["squared", "huber delta=9"])
def test_rows_held_out_have_their_own_weighted_mean(ravine, loss):
    # At the start every prediction is 0, so a row's cost tells which rows were held out.
    file = ravine.table(w=[1, 10, 100, 1000], x=[1, 2, 3, 4], y=[1, 2, 3, 5])
    status = ravine.last(f"model y ~ x - 1; weights w; loss {loss}; holdout 0.5; status", file)
    w, costs = np.array([1, 10, 100, 1000]), np.array([1, 4, 9, 25]) / 2
    halves = [np.isin(range(4), [i, j]) for i in range(4) for j in range(i)]
    pairs = [[np.average(costs[k], weights=w[k]) for k in (half, ~half)] for half in halves]
    assert pytest.approx([status["loss"], status["holdout_loss"]]) in pairs


def test_a_stream_follows_the_weights(ravine):
    x = np.tile(np.linspace(-1, 1, 101), 200)
    good = np.arange(x.size) % 2 == 0
    file = ravine.table(w=np.where(good, 9, 1), x=x, y=2 * x + np.where(good, 0, 1))
    run = ravine.last(f"model y ~ x; weights w; optimizer gd; lr 0.01; stream {file}")
    assert run["params"] == pytest.approx({"intercept": 0.1, "x": 2}, abs=0.02)
    assert run["loss"] == pytest.approx((0.9 * 0.1**2 + 0.1 * 0.9**2) / 2, rel=0.05)


@pytest.mark.parametrize(
    "weights, message",
    [
        ("1 - x", "line 4 of table.csv: `weights 1 - x` is -1"),
        ("1/x", "line 2 of table.csv: `weights 1/x` is infinite"),
        ("0", "leaves no row"),
    ],
)
def test_a_bad_weight_is_refused_and_nothing_is_lost(ravine, weights, message):
    file = ravine.table(x=[0, 1, 2, 3], y=[1, 3, 4, 8])
    script = f"weights 1 + x; step 2\nweights {weights}\nweights; status\n"
    outcome = ravine("--json", "-k", file, stdin=script)
    assert message in outcome.err + outcome.out
    assert (outcome.objects[-2]["weights"], outcome.objects[-1]["step"]) == ("1 + x", 2)


@pytest.mark.parametrize("reduce, unit", [("mean", np.mean(SIGMA)), ("sum", 1)])
@pytest.mark.parametrize("batch", [1, 3])
def test_a_batch_scales_each_rows_gradient(ravine, table, batch, reduce, unit):
    w = np.zeros(3)
    for rows in np.arange(30).reshape(-1, batch):
        gradient = TERMS[rows].T @ (SIGMA[rows] / unit * (TERMS[rows] @ w - Y[rows]))
        w -= 0.01 * gradient / (batch if reduce == "mean" else 1)
    settings = f"set optimizer=gd lr=0.01 scale=none shuffle=off batch={batch} reduce={reduce}"
    run = ravine.last(f"{LINE}; weights sigma; {settings}; step {30 // batch}", table)
    assert values(run) == pytest.approx(w)
