"""Reading 200 MB of synthetic CSV against pandas and Polars, small files, and a long stream."""

import subprocess

import numpy as np
import pandas
import polars
from harness import fastest, ravine, report, report_ratio

COLUMNS = 10
STREAMED = 10_000_000


def write(path, rows, decimals):
    cells = np.random.default_rng(1).normal(0, 1000, (rows, COLUMNS))
    polars.DataFrame(cells).write_csv(path, float_precision=decimals)


def large_file(path, name, rows, decimals):
    write(path, rows, decimals)
    ours, process = fastest(lambda: ravine(f"load {path}"))
    polars_seconds, frame = fastest(lambda: polars.read_csv(path))
    pandas_seconds, _ = fastest(lambda: pandas.read_csv(path), repeats=2)

    data = ravine(f"load {path}; data").objects[-1]
    assert data["rows"] == frame.height
    assert [column["max"] for column in data["columns"]] == list(frame.max().row(0))

    work = f"load {path.stat().st_size / 1e6:.0f} MB, {name}"
    report_ratio(f"{work}, whole process, against pandas", ours, pandas_seconds, "s", goal=2)
    report_ratio(f"{work}, whole process, against Polars", ours, polars_seconds, "s", goal=2)
    numbers = rows * COLUMNS * 8 / 2**20
    ratio = process.megabytes / numbers
    figure = f"{process.megabytes:.0f} MB for {numbers:.0f} MB of numbers: {ratio:.2f}x"
    report(f"{work}, peak memory", figure, "under 1.5x", ratio < 1.5)


def small_file(path, repeats=2000):
    write(path, 100, 3)
    script = path.with_suffix(".rv")
    script.write_text(f"load {path}\n" * repeats)
    ours, _ = fastest(lambda: ravine(f"source {script}"))
    theirs, _ = fastest(lambda: [polars.read_csv(path) for _ in range(repeats)])
    report_ratio(
        "load 100 rows, against Polars", 1e6 * ours / repeats, 1e6 * theirs / repeats, "us", goal=2
    )


def long_stream(path):
    random = np.random.default_rng(1)
    inputs = random.normal(0, 1000, (STREAMED, 3))
    target = inputs @ [1, -2, 3] + random.normal(0, 10, STREAMED)
    polars.DataFrame(np.column_stack([inputs, target])).write_csv(path, float_precision=1)
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as source:
        process = ravine("stream -", stdin=source.stdout)
    result = process.objects[-1]
    assert result["rows"] == STREAMED
    assert np.allclose(list(result["params"].values())[1:], [1, -2, 3], atol=0.02)
    figure = f"{process.seconds:.2f} s, {process.megabytes:.1f} MB"
    report("stream ten million rows from a pipe", figure, "under 20 MB", process.megabytes < 20)


def run(folder):
    path = folder / "synthetic.csv"
    large_file(path, "4 decimals", 2_060_000, 4)
    large_file(path, "17 digits", 1_060_000, None)
    small_file(path)
    long_stream(path)
