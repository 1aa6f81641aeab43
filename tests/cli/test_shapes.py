"""Circles, spheres, ellipses and ellipsoids, against NumPy, SciPy and their construction."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import optimize
from scipy.spatial.transform import Rotation

ELLIPSOID = "model ellipsoid(x, y, z)"
STRETCH = np.array([[1.1, 0.06, -0.03], [0.06, 0.92, 0.05], [-0.03, 0.05, 1.0]])
OFFSET = np.array([-900.0, 1200.0, 370.0])


def directions(rng, rows, low=-1.0, high=1.0):
    """Spread evenly over the belt of a sphere between two heights."""
    up, turn = rng.uniform(low, high, rows), rng.uniform(0, 2 * np.pi, rows)
    return np.c_[np.sqrt(1 - up**2) * np.cos(turn), np.sqrt(1 - up**2) * np.sin(turn), up]


def readings(rng, units, noise=0.01):
    return OFFSET + 3000 * (units @ STRETCH + rng.normal(0, noise, units.shape))


def sensor(seed=1, rows=80, noise=0.01):
    rng = np.random.default_rng(seed)
    return readings(rng, directions(rng, rows), noise)


def write(ravine, points, name="points.csv", **more):
    return ravine.table(name, **dict(zip("xyz", points.T.tolist())), **more)


def calibration(result):
    derived = result["derived"]
    axes = range(1, 4 if "offset3" in derived else 3)
    offset = np.array([derived[f"offset{i}"] for i in axes])
    return offset, np.array([[derived[f"matrix{i}{k}"] for k in axes] for i in axes])


def solve(ravine, points, model=ELLIPSOID, status=0):
    return ravine.last(f"{model}; solve", write(ravine, points), status=status)


def least_squares(points, weights=1):
    """The quadric of trace 3 with the least squared values, found in its own parameters."""
    middle, size = points.mean(0), points.std()
    near = (points - middle) / size

    def matrix(p):
        return np.array([[p[3], p[5], p[6]], [p[5], p[4], p[7]], [p[6], p[7], 3 - p[3] - p[4]]])

    def residuals(p):
        steps = near - p[:3]
        return np.sqrt(weights) * (((steps @ matrix(p)) * steps).sum(1) - p[8])

    start = [0, 0, 0, 1, 1, 0, 0, 0, 1]
    p = optimize.least_squares(residuals, start, xtol=1e-15, ftol=1e-15, gtol=1e-15).x
    values, vectors = np.linalg.eigh(matrix(p))
    mean = values.prod() ** (1 / 3)
    root = vectors @ np.diag(np.sqrt(values / mean)) @ vectors.T
    return middle + size * p[:3], root, size * np.sqrt(p[8] / mean)


def test_the_calibration_is_scipys(ravine):
    points = sensor()
    result = solve(ravine, points)
    offset, matrix, radius = least_squares(points)
    errors = np.linalg.norm((points - offset) @ matrix, axis=1) / radius - 1
    assert calibration(result)[0] == pytest.approx(offset, abs=1e-3)
    assert calibration(result)[1] == pytest.approx(matrix, abs=1e-6)
    assert result["derived"]["radius"] == pytest.approx(radius, rel=1e-6)
    assert result["derived"]["spread"] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-5)
    assert result["origin"] == pytest.approx(points.mean(0))
    text = ravine("points.csv", "-e", f"{ELLIPSOID}; solve").out
    assert "offset1" in text and "intercept" not in text
    spelled = "model x^2+y^2+z^2 ~ x + y + z + (x^2-z^2) + (y^2-z^2) + x*y + x*z + y*z"
    assert result["loss"] == pytest.approx(solve(ravine, points, spelled)["loss"], rel=1e-9)


@pytest.mark.parametrize(
    "model, stretch",
    [
        ("circle(x, y)", np.eye(2)),
        ("ellipse(x, y, aligned)", np.diag([2, 0.5])),
        ("ellipse(x, y)", np.array([[5, 2], [2, 1]])),
        ("sphere(x, y, z)", np.eye(3)),
        ("ellipsoid(x, y, z, aligned)", np.diag([1.25, 0.4, 2])),
        ("ellipsoid(x, y, z)", STRETCH / np.linalg.det(STRETCH) ** (1 / 3)),
    ],
)
def test_each_shape_gives_back_what_made_it(ravine, model, stretch):
    axes = len(stretch)
    units = np.random.default_rng(2).normal(size=(40, axes))
    units /= np.linalg.norm(units, axis=1)[:, None]
    result = solve(ravine, OFFSET[:axes] + 50 * units @ stretch, f"model {model}")
    assert calibration(result)[0] == pytest.approx(OFFSET[:axes], rel=1e-10)
    assert calibration(result)[1] == pytest.approx(np.linalg.inv(stretch), abs=1e-9)
    assert result["derived"]["radius"] == pytest.approx(50) and result["derived"]["spread"] < 1e-9


def test_as_many_points_as_coefficients_will_do(ravine):
    faces = np.r_[np.eye(3), -np.eye(3)] * [1010, 990, 1030] + [12, -7, 40]
    result = solve(ravine, faces, "model ellipsoid(x, y, z, aligned)")
    assert calibration(result)[0] == pytest.approx([12, -7, 40])
    assert "too few points" in solve(ravine, faces, status=1)["reason"]


@pytest.mark.parametrize(
    "commands", ["solve", "loss huber; solve", "optimizer adam; step 40; params"]
)
def test_the_origin_and_the_units_do_not_matter(ravine, commands):
    points = np.round(sensor())
    offset, matrix = calibration(ravine.last(f"{ELLIPSOID}; {commands}", write(ravine, points)))
    for shift, unit in (3e9, 1), (0, 2.0**-40), (-3e9, 2.0**30):
        moved = ravine.last(f"{ELLIPSOID}; {commands}", write(ravine, (points + shift) * unit))
        assert calibration(moved)[0] / unit - shift == pytest.approx(offset, abs=0.05)
        assert calibration(moved)[1] == pytest.approx(matrix, abs=2e-5)


@pytest.mark.parametrize("log", ["bazhin/mag_out.txt", "qmc5883l/noisy_raw_data.csv"])
def test_real_logs_agree_with_scipy_however_they_are_turned(ravine, reference, log):
    path = reference / "sensors" / log
    is_plain = path.suffix == ".txt"
    points = np.loadtxt(path) if is_plain else np.loadtxt(path, delimiter=",", skiprows=3)
    columns = ", ".join(c["name"] for c in ravine.last(f"load {path}; data")["columns"])
    result = ravine.last(f"model ellipsoid({columns}); solve", path)
    offset, radius = calibration(result)[0], result["derived"]["radius"]
    assert offset == pytest.approx(least_squares(points)[0], abs=1e-5 * radius)

    # The fit of the lengths themselves is another estimate, and lies near.
    def errors(p):
        matrix = np.array([[p[3], p[6], p[7]], [p[6], p[4], p[8]], [p[7], p[8], p[5]]])
        return np.linalg.norm((points - p[:3]) @ matrix, axis=1) - radius

    by_length = optimize.least_squares(errors, [*points.mean(0), 1, 1, 1, 0, 0, 0], x_scale="jac")
    assert offset == pytest.approx(by_length.x[:3], abs=0.03 * radius)

    turn, shift = Rotation.from_rotvec([0.4, -1.1, 0.7]).as_matrix(), 1e6 * radius
    moved = calibration(solve(ravine, points @ turn.T + shift))[0]
    assert (moved - shift) @ turn == pytest.approx(offset, abs=1e-7 * radius)


def test_errors_are_those_of_the_coefficients_carried_through(ravine):
    points = sensor(3)
    result = solve(ravine, points)
    x, y, z = (points - points.mean(0)).T
    terms = np.c_[x**0, x, y, z, x * x - z * z, y * y - z * z, x * y, x * z, y * z]
    sizes = np.linalg.norm(terms, axis=0)
    best, squares = np.linalg.lstsq(terms / sizes, x * x + y * y + z * z, rcond=None)[:2]
    root = np.linalg.inv(np.linalg.qr(terms / sizes)[1]) * np.sqrt(squares / (len(x) - 9))

    def derived(c):
        half = -c[6:] / 2
        matrix = np.diag([1 - c[4], 1 - c[5], 1 + c[4] + c[5]])
        matrix[[0, 0, 1], [1, 2, 2]] = matrix[[1, 2, 2], [0, 0, 1]] = half
        offset = np.linalg.solve(matrix, c[1:4] / 2)
        values, vectors = np.linalg.eigh(matrix)
        mean = values.prod() ** (1 / 3)
        correction = vectors @ np.diag(np.sqrt(values / mean)) @ vectors.T
        return np.r_[offset, correction.ravel(), np.sqrt((c[0] + offset @ c[1:4] / 2) / mean)]

    moves = [derived((best + s) / sizes) - derived((best - s) / sizes) for s in root.T / 200]
    errors = list(result["derived_stderr"].values())[:13]
    assert errors == pytest.approx(100 * np.linalg.norm(moves, axis=0), rel=1e-5)


def test_weights_and_where_apply(ravine):
    points, weights = sensor(4, 120), np.random.default_rng(4).uniform(0.2, 3, 120)
    name = write(ravine, points, w=weights.tolist(), t=range(120))
    result = ravine.last(f"{ELLIPSOID}; where t < 90; weights w; solve", name)
    offset = least_squares(points[:90], weights[:90])[0]
    assert calibration(result)[0] == pytest.approx(offset, abs=1e-3)


@pytest.mark.parametrize("low, high", [(-1, 1), (0, 1), (-0.6, 0.6), (-0.5, 1)])
def test_coverage_is_the_share_of_the_sphere(ravine, low, high):
    rng = np.random.default_rng(5)
    result = solve(ravine, readings(rng, directions(rng, 3000, low, high), 0.002))
    assert result["derived"]["coverage"] == pytest.approx((high - low) / 2, abs=0.03)


def flawed(kind, rng, rows, noise):
    units = directions(rng, rows, *{"cap": (0.85, 1), "plane": (0.5, 0.5)}.get(kind, (-1, 1)))
    if kind == "still":
        units[:] = units[0]
    elif kind == "two circles":
        units = directions(rng, rows, 0, 0)
        units[::2] = units[::2, ::-1]
    elif kind == "hyperboloid":
        units[:, :2] *= np.sqrt((1 + units[:, 2:] ** 2) / (1 - units[:, 2:] ** 2))
    points = readings(rng, units, noise)
    if kind == "dead":
        points[:, 2] = 370
    return points


FLAWS = {
    "dead": "a dead axis: z is always 370",
    "plane": "in one plane; tilt the sensor so that z reads",
    "cap": "too small a patch; turn the sensor so that z reads low",
    "hyperboloid": "not an ellipsoid: the points lie on a hyperboloid",
    "two circles": "too little of the ellipsoid",
    "still": "the points fill a cloud",
}


@pytest.mark.parametrize("kind", FLAWS)
def test_a_flaw_is_degenerate_and_named(ravine, kind):
    points = flawed(kind, np.random.default_rng(6), 100, 0.01)
    result = solve(ravine, points, status=1)
    assert result["state"] == "degenerate" and FLAWS[kind] in result["reason"]
    assert ravine.last(f"{ELLIPSOID}; run", "points.csv", status=4)["state"] == "degenerate"
    refusal = ravine("points.csv", "-e", f"{ELLIPSOID}; step 5; predict points.csv")
    assert refusal.status == 1 and FLAWS[kind] in refusal.err


def test_a_shape_that_is_too_simple_names_the_next(ravine):
    points = sensor() * [1, 1, 3]
    assert "`ellipsoid(x, y, z)`" in solve(ravine, points, "model sphere(x, y, z)", 1)["reason"]


def solve_all(ravine, rng, clouds):
    """Each in units and about an origin of its own. Gives its offset in the first ones, or None."""
    frames = [(10 ** rng.uniform(-8, 5), rng.choice([0, 1e4, 1e9])) for _ in clouds]
    points = np.vstack([(cloud + shift) * unit for cloud, (unit, shift) in zip(clouds, frames)])
    write(ravine, points, unit=np.repeat(range(len(clouds)), [len(cloud) for cloud in clouds]))
    results = ravine("--json", "-e", f"{ELLIPSOID}; solve points.csv by=unit").objects[:-1]
    assert len(results) == len(clouds) and "error" not in {r["state"] for r in results}
    return [
        calibration(result)[0] / unit - shift if result["state"] == "converged" else None
        for result, (unit, shift) in zip(results, frames)
    ], results


def test_one_of_many_sets_is_solved_as_it_is_alone(ravine):
    alone = solve(ravine, sensor())
    write(ravine, np.r_[sensor(2), sensor()], unit=[1] * 80 + [2] * 80)
    among = ravine.json(f"{ELLIPSOID}; solve points.csv by=unit")[1]
    for key in "params stderr derived derived_stderr loss rmse mae r_squared".split():
        assert among[key] == pytest.approx(alone[key], rel=1e-8), key


def test_no_flawed_sensor_passes(ravine):
    rng = np.random.default_rng(7)
    cases = [
        (kind, rows, noise)
        for kind in FLAWS
        for rows in (20, 75, 1000)
        for noise in (0.005, 0.02, 0.08) * 3
    ]
    offsets = solve_all(ravine, rng, [flawed(kind, rng, *rest) for kind, *rest in cases])[0]
    assert [case for case, offset in zip(cases, offsets) if offset is not None] == []


def test_no_good_sensor_fails_or_loses_a_row(ravine):
    rng = np.random.default_rng(8)
    cases = [(rows, noise, -1) for rows in (40, 75, 500) for noise in (0, 0.001, 0.01, 0.04)]
    cases += [(20, 0.003, -1), (75, 0.005, 0), (500, 0.01, 0), (75, 0.0001, 0.6)]
    clouds = [readings(rng, directions(rng, n, low), noise) for n, noise, low in cases * 20]
    offsets, results = solve_all(ravine, rng, clouds)
    assert [case for case, offset in zip(cases * 20, offsets) if offset is None] == []
    assert sum(result["derived"]["strays"] for result in results) == 0


def test_a_patch_passes_only_if_its_offset_is_near(ravine):
    rng = np.random.default_rng(9)
    clouds = [
        readings(rng, directions(rng, rng.integers(20, 300), rng.uniform(-0.5, 0.95)), noise)
        for noise in 10 ** rng.uniform(-4, -1.2, 400)
    ]
    passed = [offset for offset in solve_all(ravine, rng, clouds)[0] if offset is not None]
    assert 150 < len(passed) < 350
    assert np.linalg.norm(np.array(passed) - OFFSET, axis=1).max() < 0.15 * 3000


@pytest.mark.parametrize("loss", ["squared", "huber", "mae"])
@pytest.mark.parametrize("stray", [(32767, 1200, 370), (3400, 1200, 370), (0, 0, 0), (3e38, 1, 1)])
def test_a_stray_is_named_and_left_out(ravine, loss, stray):
    points = sensor()
    clean = solve(ravine, np.delete(points, 30, 0), f"loss {loss}; {ELLIPSOID}")
    points[30] = stray
    outcome = ravine("--json", write(ravine, points), "-e", f"loss {loss}; {ELLIPSOID}; solve")
    assert outcome.status == 0 and "left out line 32 " in outcome.err
    assert outcome.objects[-1]["derived"] == pytest.approx({**clean["derived"], "strays": 1})


def test_strays_that_hide_each_other_are_found(ravine):
    points = sensor()
    points[10:20, 0] = 32767
    outcome = ravine("--json", write(ravine, points), "-e", f"{ELLIPSOID}; solve")
    assert "left out lines 12, 13, 14, 15, 16 and 5 more" in outcome.err
    offset = least_squares(np.delete(points, range(10, 20), 0))[0]
    assert calibration(outcome.objects[-1])[0] == pytest.approx(offset, abs=1e-3)


def test_the_rows_of_an_axis_that_clips_are_left_out(ravine):
    points = np.minimum(sensor(rows=200), [np.inf, 3100, np.inf])
    result = solve(ravine, points)
    assert result["derived"]["strays"] == np.sum(points[:, 1] == 3100) > 20
    assert calibration(result)[0] == pytest.approx(OFFSET, abs=25)


def test_a_sensor_that_mostly_lay_still_keeps_its_rows(ravine):
    rng = np.random.default_rng(10)
    units = np.r_[np.tile([0.6, 0, 0.8], (900, 1)), directions(rng, 100)]
    points = readings(rng, units, 0.003)
    points[950, 1] = -32768
    result = solve(ravine, points)
    assert result["derived"]["strays"] == 1
    assert calibration(result)[0] == pytest.approx(OFFSET, abs=10)


def test_predict_corrects_points_about_the_fits_own_offset(ravine):
    offset, matrix, _ = least_squares(sensor())
    other = sensor(11, 5) + 500
    write(ravine, other, "other.csv")
    commands = f"{ELLIPSOID}; solve; predict other.csv; export predictions out.csv"
    results = ravine.json(commands, write(ravine, sensor()))
    result = next(result for result in results if result["command"] == "predict")
    corrected = (other - offset) @ matrix
    assert np.array(result["corrected"]) == pytest.approx(corrected, abs=0.01)
    assert result["predictions"] == pytest.approx(np.linalg.norm(corrected, axis=1), abs=0.01)
    rows = list(csv.DictReader((ravine.folder / "out.csv").open()))
    assert [[float(row[f"corrected{i}"]) for i in "123"] for row in rows] == result["corrected"]


def test_a_saved_run_replays(ravine):
    points = sensor() + 1e7
    points[3] = 0
    commands = f"{ELLIPSOID}; optimizer adam; step 30; save fit.rv; params"
    first = ravine.last(commands, write(ravine, points))
    assert ravine.last("source fit.rv; params") == first


def test_a_saved_degenerate_run_replays_as_degenerate(ravine):
    cap = write(ravine, flawed("cap", np.random.default_rng(1), 80, 0.01))
    first = ravine(cap, "--json", "-e", f"{ELLIPSOID}; optimizer rmsprop; run; save fit.rv")
    again = ravine("--json", "fit.rv")
    assert (first.status, again.status, again.objects[-1]["state"]) == (4, 4, "degenerate")


def test_a_stream_waits_for_the_sensor_to_turn_and_skips_what_is_wild(ravine):
    rng = np.random.default_rng(12)
    units = np.r_[np.tile([0.6, 0, 0.8], (500, 1)), directions(rng, 6000)]
    points = readings(rng, units) + 1e7
    points[4000, 0] += 60000
    write(ravine, points)
    write(ravine, OFFSET[None] + 1e7, "centre.csv")
    outcome = ravine("--json", "-e", f"{ELLIPSOID}; stream points.csv; predict centre.csv")
    assert outcome.status == 0 and "left out line 4002 " in outcome.err
    assert outcome.objects[0]["skipped"] == 1 and outcome.objects[1]["predictions"][0] < 30


def test_a_stream_that_never_fixes_the_shape_is_degenerate(ravine):
    write(ravine, flawed("plane", np.random.default_rng(13), 500, 0.01))
    assert ravine.last(f"{ELLIPSOID}; stream points.csv", status=4)["state"] == "degenerate"


def test_a_survey_measures_each_file_from_its_own_middle(ravine):
    for k in range(3):
        write(ravine, np.round(sensor()) + 10 ** (4 * k), f"unit{k}.csv")
    lines = ravine.json(f"{ELLIPSOID}; optimizer gd lr=0.5; survey unit*.csv")
    files = [line for line in lines if "verdict" in line]
    assert [line["verdict"] for line in files] == ["keep"] * 3
    assert len({line["best"]["steps"] for line in files}) == 1


@pytest.mark.parametrize(
    "model, words",
    [
        ("ellipsoid", "write ellipsoid(x, y, z) or ellipsoid(x, y, z, aligned)"),
        ("ellipsoid(x, y)", "write ellipsoid(x, y, z)"),
        ("circle(x, y, z)", "write circle(x, y)"),
        ("sphere(x, y, z, aligned)", "write sphere(x, y, z)"),
        ("sphere(x, y, 3)", "an axis is a column"),
        ("sphere(x, y, `x`)", "its axes must differ"),
        ("sphere(x, y, w)", "unknown column"),
        ("sphere(x, y, label)", "'label' is text"),
        ("circle(x, y) + z", "nothing follows it"),
        ("circle(x*1e100, y)", "too large"),
    ],
)
def test_a_bad_shape_says_why(ravine, model, words):
    outcome = ravine(write(ravine, sensor(), label="ab" * 40), "-e", f"model {model}")
    assert outcome.status == 1 and words in outcome.err


def test_an_axis_may_be_an_expression_and_a_column_may_be_called_circle(ravine):
    points = sensor()
    result = solve(ravine, points, "model ellipsoid(x/10, y/10 - 1, -z/10)")
    offset = least_squares(points)[0] / [10, 10, -10] - [0, 1, 0]
    assert calibration(result)[0] == pytest.approx(offset, abs=1e-3)
    name = ravine.table(circle=[1, 3, 5, 7], r=[0, 1, 2, 3])
    assert ravine.last("model circle ~ r; solve", name)["params"]["r"] == pytest.approx(2)


def test_the_picture_shows_the_spread_before_and_after(ravine):
    points = sensor()
    ravine.json(f"{ELLIPSOID}; run; view fit; export picture fit.svg", write(ravine, points))
    texts = ElementTree.parse(ravine.folder / "fit.svg").iter("{http://www.w3.org/2000/svg}text")
    words = " ".join(text.text.strip() for text in texts)
    shown = re.search(r"before ±([\d.]+)% after ±([\d.]+)%", words)
    offset, matrix, _ = least_squares(points)
    for text, cloud in zip(shown.groups(), (points, (points - offset) @ matrix)):
        lengths = np.linalg.norm(cloud, axis=1)
        assert float(text) == pytest.approx(100 * lengths.std() / lengths.mean(), rel=0.06)
