"""`bound`, against SciPy. The tables are synthetic."""

import numpy as np
import pytest
from scipy.optimize import curve_fit, linprog, lsq_linear, minimize

RANDOM = np.random.default_rng(3)
X = RANDOM.uniform(1, 6, 80)
Z = 0.6 * X + RANDOM.normal(size=80)
Y = 3 + 2 * X - Z + 0.5 * RANDOM.normal(size=80)
DECAY = 1 + 4 * np.exp(-0.7 * X) + 0.02 * RANDOM.normal(size=80)
TERMS = np.c_[np.ones(80), X, Z]
INF = np.inf
LINE, CURVE = "model y ~ x + z", "model decay = c + a*exp(-k*x) with c=0.5 a=1 k=1"
OPTIMIZERS = "gd momentum nesterov adam amsgrad nadam radam adamax adagrad adabelief auto newton"

BOXES = {
    "z=0..": ([-INF, -INF, 0], [INF, INF, INF]),
    "x=..1.7 z=-0.5..0.5": ([-INF, -INF, -0.5], [INF, 1.7, 0.5]),
    "intercept=4..9": ([4, -INF, -INF], [9, INF, INF]),
    "intercept=..0 x=0..2.5 z=-5..5": ([-INF, 0, -5], [0, 2.5, 5]),
    "intercept=0.. x=1..": ([0, 1, -INF], [INF, INF, INF]),
}


@pytest.fixture
def table(ravine):
    return ravine.table(x=X, z=Z, y=Y, decay=DECAY, c=(X > 3.5).astype(int))


def values(result, key="params"):
    return np.array(list(result[key].values()))


def within(result, box):
    return np.all((box[0] <= values(result)) & (values(result) <= box[1]))


def least_squares(box):
    return lsq_linear(TERMS, Y, box, method="bvls").x


@pytest.mark.parametrize("scale", ["standard", "range", "whiten", "none"])
@pytest.mark.parametrize("bounds", BOXES)
def test_bounded_least_squares_is_scipys_under_every_scale(ravine, table, bounds, scale):
    script = f"{LINE}; bound {bounds}; scale {scale}; solve; run; optimizer auto; reset; run"
    solved, *runs = ravine.json(script, table)[1:]
    assert values(solved) == pytest.approx(least_squares(BOXES[bounds]), rel=1e-9)
    for run in runs:
        assert values(run) == pytest.approx(values(solved), abs=1e-3)
        assert within(run, BOXES[bounds]) and within(solved, BOXES[bounds])


@pytest.mark.parametrize("optimizer", [*OPTIMIZERS.split(), "sgd", "asgd", "adam; batch 10"])
def test_every_optimizer_stays_within_bounds_and_arrives(ravine, table, optimizer):
    bounds = "x=..1.7 z=-0.5..0.5"
    script = f"{LINE}; bound {bounds}; optimizer {optimizer}; {'step 3; ' * 10} run"
    results = ravine.json(script, table)[1:]
    assert all(within(each, BOXES[bounds]) for each in results)
    assert values(results[-1]) == pytest.approx(least_squares(BOXES[bounds]), abs=0.03)


def test_a_step_is_the_projection_of_the_plain_one(ravine, table):
    low, high = BOXES["intercept=..0 x=0..2.5 z=-5..5"]
    w = np.zeros(3)
    for _ in range(40):
        w = np.clip(w - 0.05 * TERMS.T @ (TERMS @ w - Y) / 80, low, high)
    script = "bound intercept=..0 x=0..2.5 z=-5..5; scale none; optimizer gd; lr 0.05; step 40"
    run = ravine.last(f"{LINE}; {script}; save s.rv; status", table)
    assert values(run) == pytest.approx(w)
    assert ravine.last("source s.rv")["params"] == run["params"]


@pytest.mark.parametrize("bounds", BOXES)
def test_bounded_absolute_errors_are_a_linear_program(ravine, table, bounds):
    limits = [*zip(*BOXES[bounds]), *[(0, INF)] * 160]
    equations = np.c_[TERMS, np.eye(80), -np.eye(80)]
    wanted = linprog([0] * 3 + [1 / 80] * 160, A_eq=equations, b_eq=Y, bounds=limits)
    fit = ravine.last(f"{LINE}; loss mae; bound {bounds}; solve", table)
    assert fit["loss"] == pytest.approx(wanted.fun, rel=1e-9) and within(fit, BOXES[bounds])


@pytest.mark.parametrize("bounds", BOXES)
def test_a_bounded_smooth_loss_is_scipys(ravine, table, bounds):
    wanted = minimize(
        lambda w: np.mean(np.sqrt(1 + (TERMS @ w - Y) ** 2)),
        np.clip(np.zeros(3), *BOXES[bounds]),
        bounds=list(zip(*BOXES[bounds])),
        tol=1e-14,
    )
    fit = ravine.last(f"{LINE}; loss = sqrt(1 + r^2); bound {bounds}; solve", table)
    assert fit["loss"] == pytest.approx(wanted.fun, rel=1e-9) and within(fit, BOXES[bounds])


def test_a_bound_gives_classes_that_separate_an_optimum(ravine, table):
    fit = ravine.last("model c ~ x; loss logistic; bound x=..8; solve", table)
    wanted = minimize(
        lambda b: np.mean(np.logaddexp(0, b + 8 * X) - (X > 3.5) * (b + 8 * X)), -28, tol=1e-12
    )
    assert fit["params"] == pytest.approx({"intercept": wanted.x[0], "x": 8}, rel=1e-5)


def curve(x, c, a, k):
    return c + a * np.exp(-k * x)


@pytest.mark.parametrize("model", [CURVE, "model decay = c + a*exp(-k*x) with c a k"])
@pytest.mark.parametrize(
    "bounds, box",
    [
        ("k=0.8..2", ([-INF, -INF, 0.8], [INF, INF, 2])),
        ("a=0..3", ([-INF, 0, -INF], [INF, 3, INF])),
        ("c=..0.9 a=0.. k=0..", ([-INF, 0, 0], [0.9, INF, INF])),
        ("c=0..2 a=0..9 k=0..5", ([0, 0, 0], [2, 9, 5])),
    ],
)
def test_a_bounded_formula_is_scipys(ravine, table, model, bounds, box):
    tight = dict(xtol=1e-14, ftol=1e-14, gtol=1e-14)
    wanted, covariance = curve_fit(curve, X, DECAY, [0.5, 1, 1], bounds=box, **tight)
    script = "solve; optimizer auto; run; optimizer newton; reset; run; optimizer adam; reset; run"
    solved, *runs = ravine.json(f"{model}; bound {bounds}; {script}", table)[1:]
    assert values(solved) == pytest.approx(wanted, rel=1e-6)
    assert values(solved, "stderr") == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-4)
    for run in runs:
        assert values(run) == pytest.approx(wanted, rel=1e-3) and within(run, box)


@pytest.mark.parametrize(
    "fixed, without",
    [
        (f"{LINE}; bound z=-0.7", "model y + 0.7*z ~ x"),
        (f"{LINE}; bound intercept=2; scale whiten", "model y - 2 ~ x + z - 1"),
        (f"{LINE}; bound z=0; loss huber delta=1", "model y ~ x; loss huber delta=1"),
        ("model y ~ x + 2*x; bound x=1", "model y - x ~ 2*x"),
        ("model y ~ x + (x > 0); bound (x>0)=5", "model y - 5 ~ x"),
        (f"{CURVE}; bound k=0.6", "model decay = c + a*exp(-0.6*x) with c=1 a=1"),
        ("model y = a*b*x + c with a=1 b c=1; bound b=3", "model y = a*3*x + c with a=1 c=1"),
    ],
)
def test_a_fixed_coefficient_is_a_number_in_the_model(ravine, table, fixed, without):
    found, wanted = (ravine.last(f"{each}; solve", table) for each in (fixed, without))
    for key in "params", "stderr":
        assert {name: found[key][name] for name in wanted[key]} == pytest.approx(wanted[key])
    (name,) = set(found["params"]) - set(wanted["params"])
    assert f"{name}={found['params'][name]:g}" in fixed and found["stderr"][name] == 0


@pytest.mark.parametrize("optimizer", ["nesterov", "adam; batch 8"])
def test_trials_take_the_steps_of_a_run(ravine, table, optimizer):
    name = optimizer.split(";")[0]
    script = f"{LINE}; bound z=0..; optimizer {optimizer}; tune {name} steps=2000; apply; run"
    *_, tuned, run = ravine.json(script, table)
    assert run["state"] == "converged" and run["params"]["z"] == 0
    assert run["target_step"] <= tuned["best"]["steps"]


def test_a_stream_keeps_within_bounds(ravine):
    file = ravine.table(x=np.tile(X, 50), z=np.tile(Z, 50), y=np.tile(Y, 50))
    run = ravine.last(f"bound z=0..; optimizer gd; lr 0.01; stream {file}")
    assert values(run) == pytest.approx(least_squares(BOXES["z=0.."]), abs=0.1)
    assert run["params"]["z"] >= 0


@pytest.mark.parametrize("optimizer", ["momentum", "auto", "newton"])
def test_a_surface_has_bounds_too(ravine, optimizer):
    script = f"surface rosenbrock; bound x=..0.5; optimizer {optimizer}; solve; run; save s.rv"
    for result in *ravine.json(script), ravine.last("source s.rv"):
        assert result["params"] == pytest.approx({"x": 0.5, "y": 0.25}, abs=1e-4)


def test_bounds_are_shown_and_cleared(ravine, table):
    script = "bound x = 0..pi z=..1; bound x=1..; bound; bound z=off; bound; bound off; bound"
    shown = [each["bounds"] for each in ravine.json(f"{LINE}; {script}", table)[1:]]
    x = {"low": 1, "high": None}
    assert shown == [{"x": x, "z": {"low": None, "high": 1}}, {"x": x}, {}]


@pytest.mark.parametrize(
    "bounds, message",
    [
        ("x=0..1 z=2..1", "the bounds of z are crossed"),
        ("q=0..", "unknown coefficient 'q'"),
        ("x=a..b", "is no range"),
        ("x=inf", "is no range"),
        ("x>=0", "is not NAME=LO..HI"),
    ],
)
def test_bad_bounds_are_refused_and_nothing_is_lost(ravine, table, bounds, message):
    script = f"{LINE}; bound z=0..; step 2\nbound {bounds}\nbound; status\n"
    outcome = ravine("--json", "-k", table, stdin=script)
    assert message in outcome.err
    assert (list(outcome.objects[-2]["bounds"]), outcome.objects[-1]["step"]) == (["z"], 2)
