"""Calibrating the units of one bench file. ravine's time is its whole process; peers are warm."""

import csv
import subprocess
import tempfile
import time

import numpy as np
import polars as pl
from harness import RAVINE, agree, fastest, report, report_ratio
from scipy.optimize import least_squares

RADIUS = 3000
ELLIPSOID = "model ellipsoid(x, y, z)"
FORMULA = f"model {RADIUS} = sqrt((gx*(x-bx))^2 + (gy*(y-by))^2 + (gz*(z-bz))^2) with " + (
    "bx=0 by=0 bz=0 gx=1 gy=1 gz=1"
)
OFFSETS = ["offset1", "offset2", "offset3"]


def bench_file(folder, units):
    """Synthetic readings, 50 to 100 for each unit, with its own offsets and gains."""
    random = np.random.default_rng(0)
    unit = np.repeat(np.arange(units), random.integers(50, 101, units))
    directions = random.normal(size=(len(unit), 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    gains, offsets = random.uniform(0.9, 1.1, (units, 3)), random.normal(0, 300, (units, 3))
    points = (
        RADIUS * gains[unit] * directions + offsets[unit] + random.normal(0, 25, (len(unit), 3))
    )
    table = pl.DataFrame(points.round().astype(int), schema=["x", "y", "z"])
    path = folder / f"bench-{units}.csv"
    table.select(pl.format("U{}", pl.Series(unit)).alias("unit"), pl.all()).write_csv(path)
    return path


def ravine(commands, repeats=9):
    """The least time of the whole process, and its peak megabytes."""
    with tempfile.NamedTemporaryFile("r") as peak:
        call = ["time", "-qf%M", "-o", peak.name, RAVINE, "-e", commands]
        seconds, _ = fastest(lambda: subprocess.run(call, check=True, capture_output=True), repeats)
        return seconds, int(peak.read()) / 1024


def exported(path, names):
    with open(path) as file:
        return np.array([[float(row[name]) for name in names] for row in csv.DictReader(file)])


def read_units(path):
    """The labels, the points, and each unit's first row and count. Its rows stand together."""
    table = pl.read_csv(path)
    runs = table["unit"].rle().struct.unnest()
    counts = runs["len"].to_numpy().astype(int)
    points = table.select("x", "y", "z").to_numpy().astype(float)
    return runs["value"], points, np.cumsum(counts) - counts, counts


def batched_ellipsoids(path, output=None):
    """Pads the units to one length, and solves all their normal equations at once."""
    labels, points, firsts, counts = read_units(path)
    present = np.arange(counts.max()) < counts[:, None]
    origin = np.add.reduceat(points, firsts) / counts[:, None]
    padded = np.zeros((3, *present.shape))
    padded[:, present] = (points - np.repeat(origin, counts, axis=0)).T / RADIUS
    x, y, z = padded
    xx, yy, zz = x * x, y * y, z * z
    terms = np.stack(
        [present, x, y, z, xx - zz, yy - zz, x * y, x * z, y * z, xx + yy + zz], axis=1
    )
    sums = terms @ terms.transpose(0, 2, 1)
    inverse = np.linalg.inv(sums[:, :9, :9])
    fit = (inverse @ sums[:, :9, 9:])[..., 0]
    variance = (sums[:, 9, 9] - (fit * sums[:, 9, :9]).sum(axis=1)) / (counts - 9)
    errors = np.sqrt(variance[:, None] * np.diagonal(inverse, axis1=1, axis2=2))
    a, b, xy, xz, yz = fit[:, 4:].T
    rows = [[1 - a, -xy / 2, -xz / 2], [-xy / 2, 1 - b, -yz / 2], [-xz / 2, -yz / 2, 1 + a + b]]
    form = np.moveaxis(np.array(rows), 2, 0)
    centre = np.linalg.solve(form, fit[:, 1:4, None] / 2)[..., 0]
    level = fit[:, 0] + (centre * fit[:, 1:4]).sum(axis=1) / 2
    values, vectors = np.linalg.eigh(form)
    size = values.prod(axis=1) ** (1 / 6)
    matrix = (vectors * (np.sqrt(values) / size[:, None])[:, None]) @ vectors.transpose(0, 2, 1)
    radius = np.sqrt(level) / size
    corrected = matrix @ (padded.transpose(1, 0, 2) - centre[..., None])
    misses = np.sqrt(np.einsum("uar,uar->ur", corrected, corrected)) / radius[:, None] - 1
    spread = np.sqrt((misses * misses * present).sum(axis=1) / counts)
    offsets = origin + RADIUS * centre
    if output:
        found = np.column_stack([fit, errors, offsets, matrix.reshape(-1, 9), radius, spread])
        pl.DataFrame(found).with_columns(labels).write_csv(output)
    return np.column_stack([offsets, spread])


def looped_formulas(path):
    """Levenberg-Marquardt on each unit, with the exact Jacobian."""

    def residuals(p, points):
        return np.linalg.norm(p[3:] * (points - p[:3]), axis=1) - RADIUS

    def jacobian(p, points):
        centred = points - p[:3]
        slopes = p[3:] * centred
        slopes /= np.linalg.norm(slopes, axis=1, keepdims=True)
        return np.hstack([-slopes * p[3:], slopes * centred])

    _, points, firsts, _ = read_units(path)
    start = np.array([0.0, 0, 0, 1, 1, 1])
    units = np.split(points, firsts[1:])
    return np.array(
        [least_squares(residuals, start, jacobian, method="lm", args=(u,)).x for u in units]
    )


def run(folder):
    path, table = bench_file(folder, 10_000), folder / "cal.csv"
    solve, export = f"solve {path} by=unit", f"export fits {table} force"

    seconds, _ = ravine(f"{ELLIPSOID}; {solve}")
    theirs, found = fastest(lambda: batched_ellipsoids(path), 9)
    report_ratio("10,000 ellipsoids, against Polars and NumPy", seconds, theirs, "s", 2)
    job = f"{export}; expect each spread < 0.02"
    seconds, megabytes = ravine(f"{ELLIPSOID}; {solve}; {job}")
    theirs, _ = fastest(lambda: batched_ellipsoids(path, folder / "peer.csv"), 9)
    agree(exported(table, [*OFFSETS, "spread"]).ravel(), found.ravel(), 1e-5)
    report_ratio("The same, with the table written", seconds, theirs, "s", 2)

    ours, _ = ravine(f"{FORMULA}; {solve}; {export}", 5)
    began = time.perf_counter()
    found = looped_formulas(path)
    theirs = time.perf_counter() - began
    agree(exported(table, ["gx", "gy", "gz"]).ravel(), found[:, 3:].ravel(), 1e-5)
    report_ratio("10,000 six-parameter formulas, against a SciPy loop", ours, theirs, "s", 10)

    many, most = ravine(f"{ELLIPSOID}; solve {bench_file(folder, 100_000)} by=unit; {job}", 3)
    time_growth, growth = many / seconds, most / megabytes
    figure = f"{many:.2f} s, {most:.0f} MB: {time_growth:.1f} and {growth:.1f} times"
    report("100,000 ellipsoids", figure, "linear", max(time_growth, growth) < 11)
