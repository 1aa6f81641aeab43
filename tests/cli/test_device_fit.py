"""What exported C does by itself: whole fits, their verdicts, and fits that keep no rows."""

import re

import numpy as np
import pytest
from firmware import real_data, rig
from firmware.rig import BUDGET, CONVERGED, DEGENERATE, DIVERGED
from scipy.optimize import least_squares, linprog, lsq_linear

NINE_TERMS = "model 1 ~ x^2 + y^2 + z^2 + x*y + x*z + y*z + x + y + z"
FORMULA = "model 3000 = sqrt((gx*(x-bx))^2 + (gy*(y-by))^2 + (gz*(z-bz))^2) with"
OFFSETS = np.array([-900, 1200, 370])


def exported(ravine, setup, **columns):
    ravine.json(f"{setup}; export c fit.c force", ravine.table(**columns))
    return rig.Fit(ravine.folder)


def plane(seed, rows=60):
    """Synthetic, with heavy-tailed noise. Gives the columns, and the terms of y ~ a + b."""
    random = np.random.default_rng(seed)
    a, b = random.normal([[400], [-3]], [[50], [0.2]], (2, rows))
    y = 7 + 0.05 * a - 9 * b + random.standard_t(3, rows)
    return {"a": a, "b": b, "y": y}, np.c_[np.ones(rows), a, b]


def sensor(seed, offsets=OFFSETS, squash=1, lowest=-1, rows=70):
    """Synthetic readings in all directions whose z is above `lowest`, with that times `squash`."""
    random = np.random.default_rng(seed)
    points = random.normal(size=(100 * rows, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points = points[points[:, 2] > lowest][:rows] * [1, 1, squash]
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return points * [2800, 3200, 3000] + offsets + random.normal(0, 15, points.shape)


def named(points):
    return dict(zip("xyz", points.T))


def test_auto_exports_newton_and_says_so(ravine):
    outcome = ravine(ravine.table(**plane(0)[0]), "-e", "optimizer auto; run; export c fit.c")
    assert "uses newton in place of auto" in outcome.err and "multiplies" in outcome.err


@pytest.mark.parametrize(
    "setup",
    [
        f"{NINE_TERMS}; optimizer newton",
        f"{NINE_TERMS}; loss huber; optimizer adam batch=20",
        "model ellipsoid(x, y, z); optimizer newton",
        "model sphere(x, y, z); optimizer gd",
        f"{FORMULA} bx=-900 by=1200 bz=0 gx=1 gy=1 gz=1; optimizer newton",
    ],
)
def test_the_ram_that_it_states_is_what_it_takes(ravine, setup):
    if not rig.MACHINES["m4f"].is_installed():
        pytest.skip("needs the tools for m4f")
    said = ravine(ravine.table(**named(sensor(0))), "-e", f"{setup}; export c fit.c").err
    figures = re.search(r"RAM: (\d+) bytes of state and about (\d+)", said.replace(",", ""))
    rig.write_rows(ravine.folder, sensor(0), UNUSED=0)
    _, _, state, stack = rig.MACHINES["m4f"].run_with_fit(ravine.folder, "count.c")[0]
    assert state == int(figures[1]) and stack <= int(figures[2]) <= 1.6 * stack


@pytest.mark.parametrize("loss", ["squared", "huber delta=1", "= sqrt(1 + r^2)"])
def test_other_rows_reach_scipys_fit(ravine, loss):
    fit = exported(ravine, f"loss {loss}; optimizer newton", **plane(0)[0])
    for seed in range(1, 20):
        columns, terms = plane(seed, 10 * seed)
        kind = {"s": "linear", "h": "huber", "=": "soft_l1"}[loss[0]]
        tight = {"x_scale": "jac", "ftol": 1e-14, "xtol": 1e-14}
        best = least_squares(lambda b: terms @ b - columns["y"], [0, 0, 0], loss=kind, **tight).x
        assert fit.run(rig.rows_of(ravine.folder, columns)) == CONVERGED
        assert terms @ fit.coefficients == pytest.approx(terms @ best, abs=3e-3)


@pytest.mark.parametrize("loss, low, high", [("mae", -1, 1), ("quantile tau=0.8", -0.2, 0.8)])
def test_kinked_losses_reach_the_linear_programs_optimum(ravine, loss, low, high):
    fit = exported(ravine, f"loss {loss}; optimizer newton", **plane(0)[0])
    for seed in range(1, 20):
        columns, terms = plane(seed)
        least = -linprog(-columns["y"], A_eq=terms.T, b_eq=np.zeros(3), bounds=(low, high)).fun
        assert fit.run(rig.rows_of(ravine.folder, columns)) == CONVERGED
        misses = columns["y"] - terms @ fit.coefficients
        assert np.maximum(low * misses, high * misses).sum() == pytest.approx(least, rel=1e-4)


def test_a_gross_outlier_does_not_widen_the_verdict(ravine):
    columns, terms = plane(1)
    fit = exported(ravine, "loss huber delta=1; optimizer newton", **columns)
    columns["y"][5] = 1e3
    tight = {"x_scale": "jac", "ftol": 1e-14, "xtol": 1e-14, "loss": "huber"}
    best = least_squares(lambda b: terms @ b - columns["y"], [0, 0, 0], **tight).x
    for outlier in 1e3, 1e6, 1e9:
        columns["y"][5] = outlier
        verdict = fit.run(rig.rows_of(ravine.folder, columns))
        is_right = terms @ fit.coefficients == pytest.approx(terms @ best, abs=0.02)
        assert (verdict == CONVERGED) == is_right and (is_right or outlier > 1e6)


@pytest.mark.parametrize("optimizer", ["newton", "momentum", "adam batch=8"])
@pytest.mark.parametrize("model", ["y ~ a + b", "y ~ a + max(b, -3) + (b > -2.9)"])
def test_a_row_that_is_not_finite_is_never_a_success(ravine, optimizer, model):
    columns, _ = plane(0)
    fit = exported(ravine, f"model {model}; optimizer {optimizer}", **columns)
    for column, value in enumerate([np.inf, np.nan, np.nan]):
        rows = rig.rows_of(ravine.folder, columns)
        rows[7, column] = value
        assert fit.run(rows) == DIVERGED and fit.solve(rows) == DIVERGED
        fit.call("init_fitted", fit.state)
        before = fit.coefficients
        assert fit.on("step", rows[7:8]) == 0 and (fit.coefficients == before).all()


@pytest.mark.parametrize("optimizer", ["newton", "nesterov"])
@pytest.mark.parametrize(
    "model",
    [NINE_TERMS, "model ellipsoid(x, y, z)", f"{FORMULA} bx=-900 by=1200 bz=0 gx=1 gy=1 gz=1"],
)
def test_a_dead_axis_a_plane_and_too_few_rows_are_degenerate(ravine, optimizer, model):
    fit = exported(ravine, f"{model}; optimizer {optimizer}", **named(sensor(0)))
    assert fit.run(sensor(1)) == CONVERGED
    dead = sensor(2) * [1, 1, 0] + [0, 0, 370]
    flat = sensor(3, squash=0) * [1, 1, 0.2] + [0, 0, 1500]
    for points in dead, flat, sensor(4)[:5], sensor(4)[:0]:
        # An update rule may fail first, where the trouble shows only at the end of the fit.
        shows = optimizer == "newton" or ("=" not in model and points is not flat)
        assert fit.run(points) in ([DEGENERATE] if shows else [BUDGET, DIVERGED, DEGENERATE])


def test_classes_that_separate_are_degenerate(ravine):
    columns, _ = plane(0)
    columns["y"] = 1 * (columns["y"] > 54)
    fit = exported(ravine, "loss logistic; optimizer newton", **columns)
    assert fit.run(rig.rows_of(ravine.folder, columns)) == CONVERGED
    assert fit.run(rig.rows_of(ravine.folder, {**columns, "y": columns["a"] > 400})) == DEGENERATE
    columns["b"] = columns["y"] * (np.arange(60) < 20)
    assert fit.run(rig.rows_of(ravine.folder, columns)) == DEGENERATE


def test_an_update_rule_knows_whether_it_has_arrived(ravine):
    columns, terms = plane(0)
    fit = exported(ravine, "optimizer gd lr=0.5", **columns)
    verdicts = set()
    # The more b follows a, the narrower the ravine, and the smaller the gradient on its floor.
    for share in 0, 0.003, 0.01, 0.03, 0.1:
        terms[:, 2] = columns["b"] + share * columns["a"]
        verdict = fit.run(np.c_[terms[:, 1:], columns["y"]])
        least = np.linalg.lstsq(terms, columns["y"], rcond=None)[1][0]
        excess = ((terms @ fit.coefficients - columns["y"]) ** 2).sum() / least - 1
        assert verdict == (CONVERGED if excess <= 1e-3 else BUDGET)
        verdicts.add(verdict)
    assert len(verdicts) == 2
    too_fast = exported(ravine, "optimizer gd lr=1.5", **columns)
    assert too_fast.run(np.c_[terms[:, 1:], columns["y"]]) == DIVERGED


def test_it_carries_the_tuned_budget(ravine):
    fit = exported(ravine, "tune nesterov steps=77; apply", **plane(0)[0])
    assert "#define RAVINE_FIT_STEPS 77\n" in (ravine.folder / "fit.c").read_text()
    assert fit.run(rig.rows_of(ravine.folder, plane(1)[0])) == CONVERGED


@pytest.mark.parametrize("optimizer", ["newton", "gd scale=whiten", "adam scale=none"])
def test_least_squares_with_no_rows_kept(ravine, optimizer):
    fit = exported(ravine, f"optimizer {optimizer}", **plane(0)[0])
    columns, terms = plane(1, 5000)
    rows = rig.rows_of(ravine.folder, columns)
    best = terms @ np.linalg.lstsq(terms, columns["y"], rcond=None)[0]
    assert fit.solve(rows) == CONVERGED
    assert terms @ fit.coefficients == pytest.approx(best, abs=1e-3)
    assert fit.predict(rows[:9]) == pytest.approx(best[:9], abs=1e-3)
    assert fit.solve(rows[:2]) == fit.solve(rows[:0]) == DEGENERATE


@pytest.mark.parametrize("rows", [1, 2, 7, 40])
def test_starts_come_from_the_devices_own_rows(ravine, rows):
    starts = "p=mean(a) q=median(b) s=1/(1 + sd(a)) t=max(a) - min(b) u=2"
    model = f"model y = p + q*a + s*b + t*a*b + u*b^2 with {starts}; where a != 0"
    fit = exported(ravine, f"{model}; optimizer gd lr=1e-3", **plane(0)[0])
    columns, _ = plane(1, rows)
    a, b = columns["a"], columns["b"]
    fit.on("init", np.r_[rig.rows_of(ravine.folder, columns), [[0, -99, 0]]])
    spread = a.std(ddof=1) if rows > 1 else 0
    expected = [a.mean(), np.median(b), 1 / (1 + spread), a.max() - b.min(), 2]
    assert fit.coefficients == pytest.approx(expected, rel=1e-5)


def test_where_weights_and_lets_apply_to_the_devices_own_rows(ravine):
    def with_units(seed):
        columns, terms = plane(seed)
        return {**columns, "unit": ["A17", "B2", "C9"] * 20, "sigma": 1 + np.arange(60) % 4}, terms

    setup = 'model y ~ a + b; where unit != "B2"; weights 1/sigma^2; let ratio = a/b'
    fit = exported(ravine, f"{setup}; optimizer newton", **with_units(0)[0])
    columns, terms = with_units(1)
    roots = (np.array(columns["unit"]) != "B2") / columns["sigma"]
    best = np.linalg.lstsq(terms * roots[:, None], columns["y"] * roots, rcond=None)[0]
    for whole_fit in fit.run, fit.solve:
        assert whole_fit(rig.rows_of(ravine.folder, columns)) == CONVERGED
        assert fit.coefficients == pytest.approx(best, rel=1e-4)
        assert fit.values("derived") == pytest.approx({"ratio": best[1] / best[2]}, rel=1e-4)


@pytest.mark.parametrize("optimizer", ["newton", "nesterov"])
@pytest.mark.parametrize(
    "bounds, low, high",
    [
        ("a=..0.045 b=-8.5..", [-np.inf, -np.inf, -8.5], [np.inf, 0.045, np.inf]),
        ("intercept=10..20 a=0.04", [10, 0.04, -np.inf], [20, 0.04 + 1e-12, np.inf]),
    ],
)
def test_bounds_hold(ravine, optimizer, bounds, low, high):
    fit = exported(ravine, f"bound {bounds}; optimizer {optimizer}", **plane(0)[0])
    for seed in range(1, 12):
        columns, terms = plane(seed)
        best = lsq_linear(terms, columns["y"], (low, high), method="bvls")
        assert fit.run(rig.rows_of(ravine.folder, columns)) == CONVERGED
        found = fit.coefficients
        assert (np.float32(low) <= found).all() and (found <= np.float32(high)).all()
        cost = ((terms @ found - columns["y"]) ** 2).sum() / 2
        assert cost == pytest.approx(best.cost, rel=1e-5 if optimizer == "newton" else 1e-3)


def test_powers_of_a_year_are_centred_or_refused(ravine):
    year = np.arange(1960, 2021)
    y = 2e-4 * (year - 1990) ** 3 + np.random.default_rng(0).normal(0, 0.02, 61)
    table, model = ravine.table(year=year, y=y), "model y ~ poly(year, 3)"
    refused = ravine(table, "-e", f"{model}; scale whiten; run; export c fit.c")
    assert refused.status == 1 and "optimizer newton" in refused.err
    assert (
        "centres the inputs" in ravine(table, "-e", f"{model}; optimizer auto; export c fit.c").err
    )
    fit, best = rig.Fit(ravine.folder), np.polynomial.Polynomial.fit(year, y, 3)
    for whole_fit in fit.run, fit.solve:
        assert whole_fit(np.c_[year, y]) == CONVERGED
        assert fit.predict(year[:, None]) == pytest.approx(best(year), abs=1e-5)
        assert fit.coefficients == pytest.approx(best.convert().coef, rel=1e-5)


def test_terms_that_a_float_cannot_tell_apart_are_refused_by_name(ravine):
    columns, _ = plane(0)
    table = ravine.table(c=columns["a"] + 1e-3 * np.sin(columns["a"]), **columns)
    outcome = ravine(table, "-e", "model y ~ a + c; optimizer newton; export c fit.c")
    assert outcome.status == 1 and "do not fix c;" in outcome.err
    assert not (ravine.folder / "fit.c").exists()


@pytest.mark.parametrize("machine", rig.MACHINES)
@pytest.mark.parametrize("language", rig.LANGUAGES)
def test_a_sensor_gets_its_calibration_from_one_call(ravine, machine, language):
    if not rig.MACHINES[machine].is_installed():
        pytest.skip(f"needs the tools for {machine}")
    setup = "model ellipsoid(x, y, z); let height = 2*offset3; optimizer newton"
    ravine.json(f"{setup}; export c fit.c", ravine.table(**named(sensor(0))))
    offsets = [16000, -2000, 5000]
    points = sensor(1, offsets, rows=40)
    rig.write_rows(ravine.folder, points, UNUSED=0)
    verdict, _, values = rig.MACHINES[machine].run_with_fit(ravine.folder, "whole_fit.c", language)
    derived = dict(zip(rig.listed(ravine.folder, "derived"), values))
    assert verdict == CONVERGED and values[:3] == pytest.approx(offsets, abs=15)
    solved = ravine.last(f"{setup}; solve", ravine.table(**named(points)))["derived"]
    assert derived == pytest.approx(solved, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize(
    "setup",
    [
        "model ellipsoid(x, y, z); optimizer newton",
        "model ellipsoid(x, y, z, aligned); optimizer momentum",
        "model ellipsoid(x, y, z); loss huber delta=1e5; optimizer newton",
    ],
)
def test_a_shape_is_judged_as_ravine_judges_it(ravine, setup):
    fit = exported(ravine, setup, **named(sensor(0)))
    points = sensor(1, [0, 9000, 0])
    solved = ravine.last(f"{setup}; solve", ravine.table(**named(points)))["derived"]
    for whole_fit in [fit.run] + [fit.solve] * ("huber" not in setup):
        assert whole_fit(points) == CONVERGED
        assert fit.values("derived") == pytest.approx(
            solved, rel=3e-3, abs=1e-3 + 1 * ("mom" in setup)
        )
        assert whole_fit(sensor(2, lowest=0.9)) != CONVERGED
        saturated = np.r_[points, [[32767, 9000, 0]]]
        offset = whole_fit(saturated) == CONVERGED and fit.values("derived")["offset1"]
        assert abs(offset) < 25


@pytest.mark.parametrize(
    "setup", ["optimizer newton", "optimizer momentum", "loss huber delta=1e5; optimizer newton"]
)
def test_a_sensor_that_saturates_or_clips_is_no_success(ravine, setup):
    fit = exported(ravine, f"model ellipsoid(x, y, z); {setup}", **named(sensor(0)))
    for seed in range(1, 10):
        points = sensor(seed).round()
        assert fit.run(points) == CONVERGED
        saturated = np.r_[points, [[4095, 0, 0]]]
        jolted = np.r_[points, OFFSETS + 0.7 * (points[:4] - OFFSETS)]
        clipped = [np.minimum(points, [9999, top, 9999]) for top in (2047, 3600)]
        for spoilt in saturated, jolted, *clipped, -clipped[1]:
            assert fit.run(spoilt) in ([DEGENERATE] if "newton" in setup else [BUDGET, DEGENERATE])


def test_noise_ties_and_rows_left_out_are_not_strays(ravine):
    setup = "model ellipsoid(x, y, z); where x < 4095; optimizer newton"
    fit = exported(ravine, setup, **named(sensor(0)))
    for seed in range(1, 20):
        points = sensor(seed, rows=150)
        noisy = points + np.random.default_rng(seed).normal(0, 150, points.shape)
        for healthy in noisy, (points / 200).round(), np.r_[points, [[4095, 0, 0]] * 3]:
            assert fit.run(healthy) == CONVERGED


@pytest.mark.parametrize("setup", ["optimizer newton", "loss huber; optimizer newton"])
@pytest.mark.parametrize("base", ["c with a b c", "c with a=0 b=1 c=0", "2 with a b"])
def test_a_stuck_sensor_fixes_no_rate(ravine, setup, base):
    t = np.linspace(0.2, 10, 30)
    rise = 3 * (1 - np.exp(-0.4 * t))
    v = 2 + rise + np.random.default_rng(0).normal(0, 0.05, 30)
    fit = exported(ravine, f"model v = a*(1 - exp(-b*t)) + {base}; {setup}", t=t, v=v)
    for stuck in 0, 1, 2, 3.3, 5, *np.random.default_rng(1).uniform(0, 10, 30):
        assert fit.run(np.c_[t, 0 * t + stuck]) == DEGENERATE
    # A small rise is still one, and an offset of 0 is as well fixed as any.
    for healthy in [2 + rise, 2 + rise / 1000] + [rise] * ("c" in base):
        assert fit.run(np.c_[t, healthy]) == CONVERGED
        assert fit.coefficients[1] == pytest.approx(0.4, rel=1e-3)


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_some_real_tables(ravine, reference, loss):
    for path in sorted((reference / "rdatasets").glob("*.csv"))[::25]:
        assert real_data.table_excess(ravine.path, ravine.folder, path, loss) < 1e-4, path


@pytest.mark.parametrize("model, loss", real_data.SENSOR_FITS)
def test_some_samples_of_real_sensor_logs(ravine, reference, model, loss):
    found = real_data.sample_excesses(ravine.path, ravine.folder, reference, model, loss, 20)
    assert all(agrees and excess < 1e-4 for agrees, excess in found)
