"""Formulas with poor starts or none, against SciPy started from the truth."""

import numpy as np
import pytest
from scipy.optimize import curve_fit, least_squares
from sklearn.linear_model import PoissonRegressor

import curves

PEAK = "model y = a*exp(-(x-m)^2/(2*s^2))+c with"
X = np.linspace(640, 670, 120)


def peak(x, a, m, s, c):
    return a * np.exp(-((x - m) ** 2) / (2 * s**2)) + c


def noise(size, rows=len(X), seed=1):
    return np.random.default_rng(seed).normal(0, size, rows)


def values(result):
    return list(result["params"].values())


@pytest.fixture
def spectrum(ravine):
    """A file with one narrow peak, and its least squares."""
    y = peak(X, 700, 661.2, 0.7, 50) + noise(9)
    return ravine.table(x=X, y=y), curve_fit(peak, X, y, [700, 661.2, 0.7, 50])[0]


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_curves_of_any_kind_unit_and_offset_need_no_start(ravine, first):
    for seed in range(first, first + 30):
        curve = curves.draw(seed)
        solved = ravine.last(f"{curve.model}; solve", ravine.table(x=curve.x, y=curve.y))
        assert solved["loss"] <= 1.001 * curve.lowest_loss(), seed


@pytest.mark.parametrize(
    "starts", ["a m s c", "a=700 m=645 s=1 c=50", "a m=645 s c", "a=0 m=0 s=1 c=0"]
)
def test_best_is_the_lowest_minimum_whatever_the_start(ravine, spectrum, starts):
    file, expected = spectrum
    assert values(ravine.last(f"{PEAK} {starts}; solve", file)) == pytest.approx(expected, rel=1e-5)


def test_a_run_begins_where_it_is_told_and_else_at_round_numbers_nearby(ravine, spectrum):
    file, expected = spectrum
    start, end = ravine.json(f"{PEAK} a m s c=40; params; run", file)[-2:]
    assert start["params"]["c"] == pytest.approx(40, rel=1e-12)
    assert values(start) == pytest.approx([float(f"{x:.4g}") for x in values(start)], rel=1e-12)
    assert end["step"] > 10 and values(end) == pytest.approx(expected, rel=1e-4)


def test_a_run_in_a_higher_minimum_has_not_converged(ravine):
    x = np.linspace(0, 10, 70)
    file = ravine.table(x=x, y=x + 2 * np.sin(3 * x) + noise(0.1, 70))
    end = ravine.last("model y = x + a*sin(b*x) with a=1 b=2.2; run", file, status=4)
    assert end["best"] < 0.01 < end["loss"] and end["advice"]["diagnosis"] == "local minimum"


@pytest.mark.parametrize("loss", ["huber delta=10", "mae", "= log(1 + (r/20)^2)"])
def test_the_search_goes_by_the_loss(ravine, loss):
    y = peak(X, 700, 661.2, 0.7, 50) + noise(9)
    y[[5, 30]] = 9e4, -3e4
    solved = ravine.last(f"{PEAK} a m s c; loss {loss}; solve", ravine.table(x=X, y=y))
    assert values(solved) == pytest.approx([700, 661.2, 0.7, 50], rel=0.05)


def test_of_a_waves_aliases_the_slowest_is_chosen(ravine):
    x = np.arange(200.0)
    file = ravine.table(x=x, y=3 * np.sin(0.9 * x + 1) + noise(0.2, 200))
    solved = ravine.last("model y = a*sin(b*x+d) with a b d; solve", file)
    assert values(solved) == pytest.approx([3, 0.9, 1], rel=0.05)


def test_a_fit_that_leaves_a_pattern_is_doubtful(ravine):
    y = peak(X, 700, 661, 1, 50) + peak(X, 500, 648, 1.5, 0) + noise(5)
    file = ravine.table(x=X, y=y)
    assert ravine.last(f"{PEAK} a m s c; solve", file, status=1)["state"] == "doubtful"
    assert ravine.last(f"{PEAK} a=1 m=660 s=1 c=0; solve", file)["state"] == "doubtful"


def test_starts_may_come_from_the_data(ravine, spectrum):
    file, _ = spectrum
    x, y = np.loadtxt(ravine.folder / file, delimiter=",", skiprows=1).T
    start = ravine.last(f"{PEAK} a=max(y)-min(y) m=mean(x) s=sd(x)/2 c=median(y); params", file)
    expected = [np.ptp(y), x.mean(), x.std(ddof=1) / 2, np.median(y)]
    assert values(start) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    "starts, message",
    [
        ("a m=mean(z) s c", "'z'"),
        ("a m=x s c", "mean, median"),
        ("a m=1/(max(x)-max(x)) s c", "start of m"),
        ("a m s c a", "named twice"),
    ],
)
def test_a_bad_start_is_named(ravine, spectrum, starts, message):
    outcome = ravine(spectrum[0], "-e", f"{PEAK} {starts}; solve")
    assert outcome.status == 1 and message in outcome.err


def test_a_formula_with_no_value_anywhere_is_an_error(ravine, spectrum):
    outcome = ravine(spectrum[0], "-e", "model y = a*log(-1 - (b*x)^2) with a b; solve")
    assert outcome.status == 1 and "no values were found" in outcome.err


@pytest.mark.parametrize("starts", ["a m s c", "a=max(y) m=661 s=sd(x)/9 c"])
@pytest.mark.parametrize("steps", ["step 9; loss mae; step 9", "race gd, adam loss=mae; step 9"])
def test_a_saved_script_has_the_starts_as_numbers(ravine, spectrum, starts, steps):
    original = ravine.last(f"{PEAK} {starts}; {steps}; save s.rv; status", spectrum[0])
    model = next(x for x in (ravine.folder / "s.rv").read_text().splitlines() if "with" in x)
    assert [float(word.split("=")[1]) for word in model.split("with")[1].split()]
    replayed = ravine("--json", "s.rv").objects[-1]
    assert [run["params"] for run in replayed.get("runs", [replayed])] == [
        run["params"] for run in original.get("runs", [original])
    ]


STRANDED = [
    ("a*exp(-c*x)+d", "a=1 c=1 d=1", [8, 0.01, 3], np.linspace(9, 400, 30)),
    ("a*x^b", "a=0 b=0", [3, 0.7], np.arange(15.0)),
    ("A*exp(-E/(8.314*x))", "A=1 E=1", [5e9, 6e4], np.linspace(290, 340, 12)),
    ("K/(1+exp((m-x)/s))", "K=1 m=1 s=1", [300, 1950, 35], np.linspace(1800, 2020, 23)),
    ("1/(A+B*log(x)+C*log(x)^3)", "A=1 B=1 C=1", [1e-3, 2e-4, 9e-8], np.geomspace(1e3, 4e4, 9)),
]


@pytest.mark.parametrize("formula, starts, truth, x", STRANDED)
def test_a_run_from_a_poor_start_or_its_advice_gets_there(ravine, formula, starts, truth, x):
    curve = curves.Curve(formula, dict(zip((s[0] for s in starts.split()), truth)), x, None)
    curve.y = curve.predict(truth) * (1 + noise(1e-4 if "log" in formula else 0.01, len(x)))
    file, commands = ravine.table(x=x, y=curve.y), f"model y = {formula} with {starts}; run"
    end = ravine("--json", file, "-e", commands).objects[-1]
    if end["state"] != "converged":
        assert end["advice"]["diagnosis"] != "local minimum"
        end = ravine.last(f"{commands}; {end['advice']['command']}; run", file)
    assert end["loss"] == pytest.approx(curve.lowest_loss(), rel=1e-6)


def test_a_run_that_stays_flat_blames_its_start(ravine):
    x = np.linspace(1800, 2020, 23)
    file = ravine.table(x=x, y=300 / (1 + np.exp((1950 - x) / 35)) + noise(2, 23))
    end = ravine.last("model y = K/(1+exp((m-x)/s)) with K=1 m=1 s=1; run", file, status=4)
    assert "start is to blame" in end["advice"]["explanation"]


SPHERE = "model 3000 = sqrt((gx*(x-bx))^2+(gy*(y-by))^2+(gz*(z-bz))^2) with"


def sensor(ravine, centre, lowest=-1.0, spike=None):
    """Points on a sphere, from the height `lowest` up, and the geometric fit nearest the truth."""
    random = np.random.default_rng(3)
    height, turn = random.uniform(lowest, 1, 70), random.uniform(0, 2 * np.pi, 70)
    ring = np.sqrt(1 - height**2)
    points = 3000 * np.c_[ring * np.cos(turn), ring * np.sin(turn), height] / [1.03, 0.98, 1]
    points += centre + random.normal(0, 40, points.shape)
    points[9, 0] = spike or points[9, 0]

    def fit(**options):
        return least_squares(
            lambda p: np.linalg.norm((points - p[:3]) * p[3:], axis=1) - 3000,
            [*centre, 1, 1, 1],
            x_scale="jac",
            **options,
        ).x

    return ravine.table(**dict(zip("xyz", points.T))), fit


def test_a_limit_at_infinity_is_never_the_best(ravine):
    """This cost tends to 0 as the offsets grow without end."""
    file, fit = sensor(ravine, [1900, -2100, -1400])
    for result in ravine.json(f"{SPHERE} bx=0 by=0 bz=0 gx=1 gy=1 gz=1; solve; run", file)[-2:]:
        assert values(result) == pytest.approx(fit(), rel=1e-4)
        assert result["state"] == "converged"


@pytest.mark.parametrize("loss", ["mae", "quantile tau=0.3"])
@pytest.mark.parametrize("centre", [[-560, 0, 140], [150, 380, -180], [-370, 20, -60]])
def test_nor_is_it_under_a_loss_with_kinks(ravine, loss, centre):
    file, fit = sensor(ravine, centre)
    solved = ravine.last(f"{SPHERE} bx=0 by=0 bz=0 gx=1 gy=1 gz=1; loss {loss}; solve", file)
    assert values(solved)[:3] == pytest.approx(fit()[:3], abs=25)


@pytest.mark.parametrize("starts", ["bx=0 by=0 bz=0 gx=1 gy=1 gz=1", "bx by bz gx gy gz"])
def test_a_real_log_far_from_the_origin_is_calibrated(ravine, reference, starts):
    path = reference / "sensors/qmc5883l/noisy_raw_data.csv"
    points = np.loadtxt(path, delimiter=",", skiprows=3)
    expected = least_squares(
        lambda p: np.linalg.norm((points - p[:3]) * p[3:], axis=1) - 3000,
        [*points.mean(0), *(1700 / points.std(0))],
        x_scale="jac",
    )
    solved = ravine.last(f"{SPHERE} {starts}; load {path} names=x,y,z; solve")
    assert values(solved) == pytest.approx(expected.x, rel=1e-3)


def test_a_run_towards_that_limit_is_degenerate(ravine):
    file, fit = sensor(ravine, [1900, -2100, -1400])
    commands = f"{SPHERE} bx=9e5 by=9e5 bz=9e5 gx=0.0019 gy=0.0019 gz=0.0019; run"
    end = ravine.last(commands, file, status=4)
    assert end["state"] == "degenerate" and end["loss"] < end["best"] and end["excess"] is None
    followed = ravine.last(f"{commands}; {end['advice']['command']}; run", file)
    assert values(followed) == pytest.approx(fit(), rel=1e-4)


def test_an_outlier_does_not_drag_hubers_delta_off_to_that_limit(ravine):
    file, fit = sensor(ravine, [-800, 1100, 400], spike=32767)
    solved = ravine.last(f"{SPHERE} bx=-800 by=1100 bz=400 gx=1 gy=1 gz=1; loss huber; solve", file)
    assert 20 < solved["delta"] < 90
    assert values(solved) == pytest.approx(fit(loss="huber", f_scale=solved["delta"]), rel=1e-3)


def test_a_dead_axis_is_degenerate_though_the_model_can_collapse_onto_it(ravine):
    x, y = 1000 + noise(1500, 140).reshape(2, 70)
    file = ravine.table(x=x, y=y, z=np.full(70, 412))
    solved = ravine.last(f"{SPHERE} bx=0 by=0 bz=0 gx=1 gy=1 gz=1; solve", file, status=1)
    assert solved["state"] == "degenerate"


def test_too_small_a_patch_is_degenerate(ravine):
    file, _ = sensor(ravine, [0, 0, 0], lowest=0.93)
    solved = ravine.last(f"{SPHERE} bx=0 by=0 bz=0 gx=1 gy=1 gz=1; solve", file, status=1)
    assert solved["state"] == "degenerate" and "bz" in solved["reason"] and "gz" in solved["reason"]


@pytest.mark.parametrize(
    "formula, curve, named",
    [
        ("a*tanh(k*x) with a k", np.sign, "k"),
        ("a*(1-exp(-k*x)) with a k; bound k=0..", lambda x: x + 0.02 * x**2, "a"),
        ("a*exp(-(x-m)^2/s^2) with a m s", lambda x: np.exp(x / 5 + x**2 / 500), "a"),
        ("a/(1+exp((m-x)/s)) with a m s", lambda x: np.exp(x / 5 + x**2 / 500), "a"),
        ("a*(1-exp(-k^2*x)) with a=1 k=1", lambda x: x + 0.02 * x**2, "a"),
    ],
)
def test_coefficients_that_run_away_are_named(ravine, formula, curve, named):
    x = np.r_[-10:0, 1:11].astype(float)
    outcome = ravine("--json", ravine.table(x=x, y=curve(x)), "-e", f"model y = {formula}; solve")
    assert outcome.status == 1 and f"does not fix {named}" in outcome.objects[-1]["reason"]


@pytest.mark.parametrize("loss", ["squared", "huber delta=1e9"])
def test_growth_over_calendar_years_has_a_tiny_but_finite_factor(ravine, loss):
    t = np.arange(25.0)
    y = 50 * np.exp(0.2 * t) + noise(30, 25)
    (a, b), covariance = curve_fit(lambda t, a, b: a * np.exp(b * t), t, y, [50, 0.2])
    file = ravine.table(x=t + 1990, y=y)
    solved = ravine.last(f"model y = a*exp(b*x) with a b; loss {loss}; solve", file)
    assert values(solved) == pytest.approx([a * np.exp(-1990 * b), b], rel=1e-3, abs=0)
    if loss == "squared":
        assert solved["stderr"]["b"] == pytest.approx(covariance[1, 1] ** 0.5, rel=1e-3)


def test_a_loss_with_no_value_at_zero_needs_no_start(ravine):
    x = np.linspace(0, 5, 40)
    y = np.random.default_rng(1).poisson(4000 * np.exp(-0.6 * x))
    solved = ravine.last(
        "model y = a*exp(-k*x) with a k; loss = h - y*log(h); solve", ravine.table(x=x, y=y)
    )
    fit = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12).fit(x[:, None], y)
    assert values(solved) == pytest.approx([np.exp(fit.intercept_), -fit.coef_[0]], rel=1e-6)


def test_a_narrow_line_under_mae_is_not_doubtful(ravine):
    file = ravine.table(x=X, y=peak(X, 100, 655, 0.3, 50) + noise(5))
    assert ravine.last(f"{PEAK} a m s c; loss mae; solve", file)["state"] == "converged"


def test_a_network_gets_no_figure_that_it_then_belies(ravine):
    file = ravine.table(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=[0, 1, 1, 0])
    model = (
        "model y = v*tanh(p*a+q*b+c)+w*tanh(s*a+t*b+d) with v=.1 w=-.2 p=.3 q=.1 c=0 s=.2 t=.4 d=.1"
    )
    for steps in 10, 2000:
        why, end = ravine("--json", file, "-e", f"{model}; step {steps}; why; run").objects[-2:]
        assert why["steps_to_go"] in (None, end["step"] - steps)
