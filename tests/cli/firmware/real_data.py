"""How far exported fits end above the best on public data. Tests try some, the benchmark all."""

import json
import subprocess

import numpy as np

from . import rig

NINE_TERMS = "1 ~ x^2 + y^2 + z^2 + x*y + x*z + y*z + x + y + z"
SHAPE_TERMS = "x^2+y^2+z^2 ~ x + y + z + (x^2-z^2) + (y^2-z^2) + x*y + x*z + y*z"
LOSSES = {
    "sqrt(1 + (100*r)^2) - 1": lambda r: np.hypot(1, 100 * r) - 1,
    "log(cosh(r))": lambda r: np.logaddexp(r, -r) - np.log(2),
    "r^4": lambda r: r**4,
}
SENSOR_FITS = [(model, loss) for model in (NINE_TERMS, "ellipsoid(x, y, z)") for loss in LOSSES]


def results(program, folder, script):
    done = subprocess.run(
        [program, "--json"], input=script, cwd=folder, capture_output=True, text=True
    )
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def table_excess(program, folder, path, loss):
    """With the default model, by the device's own predictions. None if it is refused."""
    script = f"load {path}; loss {loss}; optimizer auto; solve; export c fit.c force"
    status, objects = results(program, folder, script)
    if status != 0:
        return None
    rows = rig.rows_of(folder, rig.read_columns(path))
    rows = rows[~np.isnan(rows).any(axis=1)]
    fit = rig.Fit(folder)
    if fit.run(rows) != rig.CONVERGED:
        return np.inf
    delta = float((folder / "fit.c").read_text().split("LOSS_OPTION ")[1].split("f")[0])
    misses = abs(rows[:, -1] - fit.predict(rows))
    within = np.minimum(misses, delta or np.inf)
    found, best = (within * (misses - within / 2)).mean(), objects[-1]["loss"]
    # An exact fit has no size of its own.
    return (found - best) / max(best, 1e-8 * rows[:, -1].var(), 1e-300)


def terms_and_target(model, points):
    if model == NINE_TERMS:
        x, y, z = points.T
        return np.c_[x * x, y * y, z * z, x * y, x * z, y * z, x, y, z], 1
    x, y, z = (points - points.mean(axis=0)).T
    terms = np.c_[x * 0 + 1, x, y, z, x * x - z * z, y * y - z * z, x * y, x * z, y * z]
    return terms, x * x + y * y + z * z


def sample_excesses(program, folder, reference, model, loss, count):
    """One file fits samples of 50 to 100 rows of both logs. Gives for each whether the verdict
    is ravine's, and the excess."""
    logs = [
        np.loadtxt(reference / "sensors/bazhin/mag_out.txt"),
        np.loadtxt(reference / "sensors/qmc5883l/noisy_raw_data.csv", delimiter=",", skiprows=3),
    ]
    random = np.random.default_rng(0)
    samples = [random.choice(logs[i % 2], random.integers(50, 101), False) for i in range(count)]
    for i, points in enumerate(samples):
        np.savetxt(folder / f"{i}.csv", points, "%g", ",", header="x,y,z", comments="")
    script = f"load 0.csv; model {model}; loss = {loss}; optimizer newton; export c fit.c force"
    files = " ".join(f"{i}.csv" for i in range(count))
    judged = results(program, folder, f"{script}; solve {files}")[1]
    states = {each["file"]: each["state"] for each in judged if "state" in each}
    # A shape's `solve` leaves out strays, so the best is that of its terms on every row.
    script = f"model {model if model == NINE_TERMS else SHAPE_TERMS}; loss = {loss}"
    script = "\n".join(f"load {i}.csv; {script}; solve" for i in range(count))
    solved = [each for each in results(program, folder, script)[1] if each["command"] == "solve"]
    assert len(solved) == count
    fit, found = rig.Fit(folder, "-O1"), []
    for i, (points, best) in enumerate(zip(samples, solved)):
        terms, target = terms_and_target(model, points)
        verdict = {rig.CONVERGED: "converged", rig.DEGENERATE: "degenerate"}.get(fit.run(points))
        ours = LOSSES[loss](terms @ fit.coefficients - target).mean()
        found.append((verdict == states[f"{i}.csv"], ours / best["loss"] - 1))
    return found
