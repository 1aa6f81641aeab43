"""A setting that is recommended or kept stays on target to twice the budget, under fresh seeds
and in exported C. Best losses come from NumPy."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
SENSOR_MODEL = "model 1 ~ x^2 + y^2 + z^2 + x + y + z"


def words(setting):
    scores = ("steps", "epochs", "excess", "files")
    return " ".join(f"{key}={value}" for key, value in setting.items() if key not in scores)


def least_loss(terms, target):
    return np.linalg.lstsq(terms, target, rcond=None)[1][0] / len(target) / 2


def noisy_plane(ravine, seed):
    """A synthetic table's name, and its best loss."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, 50 + 7 * seed))
    b += 0.2 * seed * a
    y = 1 + a - 2 * b + 0.2 * (1 + seed) * random.normal(size=len(a))
    name = ravine.table(f"unit{seed}.csv", a=a, b=b, y=y)
    return name, least_loss(np.column_stack([a * 0 + 1, a, b]), y)


def highest_late_loss(ravine, commands):
    ravine.json(f"{commands}; step 2000; export trace trace.csv force")
    with open(ravine.folder / "trace.csv") as trace:
        column = trace.readline().split(",").index("loss")
        return np.loadtxt(trace, delimiter=",", usecols=column, skiprows=1000).max()


def test_noisy_recommendations_last_under_fresh_seeds(ravine):
    tables = dict(noisy_plane(ravine, seed) for seed in range(4))
    misses = []
    for setup in "optimizer adam batch=8", "optimizer minibatch", "optimizer momentum batch=20":
        *lines, _ = ravine.json(f"{setup}; lr 0.1; survey unit*.csv target=0.01")
        found = [(line["file"], line["best"]) for line in lines]
        found += [(f, ravine.last(f"{setup}; tune target=0.01", f)["best"]) for f in tables]
        for file, best in found:
            assert best["steps"] is not None
            for seed in range(70, 75):
                commands = f"{setup}; load {file}; set {words(best)} seed={seed}"
                misses.append(highest_late_loss(ravine, commands) > 1.01 * tables[file])
    assert np.mean(misses) <= 0.02


def exported_excess(ravine, setup, file):
    """The greatest excess of the compiled export, from step 1,000 to 2,000."""
    ravine.json(f"{SENSOR_MODEL}; load {file}; {setup}; export c fit.c force")
    build = ["gcc", "-O1", "-I.", HERE / "firmware/window.c", "fit.c", "-lm", "-o", "window"]
    subprocess.run(build, cwd=ravine.folder, check=True)
    lines = [line for line in Path(file).read_text().splitlines() if line[0] != "#"]
    points = np.loadtxt(lines[1:], delimiter=",")
    rows = points.astype(np.float32).tobytes()
    printed = subprocess.run("./window", cwd=ravine.folder, input=rows, stdout=-1, check=True)
    terms = np.column_stack([points**2, points])
    residuals = np.frombuffer(printed.stdout, np.float32).reshape(1001, 6) @ terms.T - 1
    return (residuals**2).mean(axis=1).max() / 2 / least_loss(terms, np.ones(len(terms))) - 1


def test_the_shared_setting_for_adam_lasts_in_exported_c(ravine):
    files = [f"{ravine.data}/sensors/unit0{unit}.csv" for unit in (1, 3, 6)]
    survey = f"{SENSOR_MODEL}; optimizer adam; survey {' '.join(files)}"
    best = ravine.last(survey)["summary"]["best"]
    assert best["files"] == 3
    assert max(exported_excess(ravine, f"set {words(best)}", file) for file in files) <= 1e-3


def test_a_setting_that_bursts_after_the_budget_is_not_kept(ravine):
    file, best = noisy_plane(ravine, 0)
    # Adam's steps grow as its memory of the first gradients fades, until they overshoot.
    setup = f"load {file}; optimizer adam lr=0.1 beta2=0.99"
    assert ravine.last(f"{setup}; step 500")["loss"] < 1.001 * best
    ravine.json(f"{setup}; step 1000; export trace trace.csv")
    trace = np.genfromtxt(ravine.folder / "trace.csv", delimiter=",", names=True)
    assert trace["loss"][500:].max() > 1.001 * best
    line = ravine.json(f"{setup}; survey {file} steps=500; export survey one.jsonl")[1]
    assert line["verdict"] == "change" and line["reason"].endswith("does not last")
    assert ravine.json("survey merge one.jsonl")[0]["reason"] == line["reason"]


def test_a_rate_just_above_the_limit_is_not_kept_before_it_blows_up(ravine):
    # The target lies all but wholly along the flat direction, so the steep one starts tiny.
    a, b = np.array([3, -3, 2, -2, 1, -1.0]), np.array([2, -2, 3, -3, 1, -1.0])
    file = ravine.table(a=a, b=b, y=a - b + 0.5 * np.array([1, 1, -1, -1, 0, 0]) + 1e-9 * a)
    rate = 1.006 * 2 / (1 + np.corrcoef(a, b)[0, 1])
    setup = f"load {file}; optimizer gd lr={rate}"
    early, late = ravine.json(f"{setup}; step 1000; step 1000")[1:]
    assert early["excess"] < 1e-3 < late["excess"]
    assert ravine.json(f"{setup}; survey {file}")[1]["verdict"] == "change"


def test_a_setting_that_stalls_in_float_is_not_kept(ravine):
    # Each step is under half the spacing of floats near the intercept.
    file = ravine.table(y=[999.9, 1000.1] * 5)
    setup = f"load {file}; model y ~ 1; set scale=none; start intercept=999.99"
    setup += "; optimizer gd lr=0.002"
    assert ravine.last(f"{setup}; step 1000")["excess"] < 1e-3
    assert ravine.last(f"{setup}; precision f32; step 1000")["excess"] > 1e-3
    best = ravine.last(f"{setup}; tune lr=0.002 decay=0")["best"]
    assert best["steps"] is None and best["lapses"]


def test_a_target_finer_than_a_float_is_checked_in_doubles_and_says_so(ravine):
    outcome = ravine(ravine.table(x=[1, 2, 3, 5], y=[3, 5, 7, 11]), "--json", "-e", "tune")
    assert outcome.objects[-1]["best"]["steps"] and "checked in doubles" in outcome.err


def test_where_nothing_lasts_the_reason_says_so(ravine):
    file, _ = noisy_plane(ravine, 0)
    line = ravine.json(f"optimizer adam beta2=0.99; survey {file} lr=0.1 decay=0 steps=500")[0]
    assert (line["verdict"], line["diagnosis"]) == ("unreachable", "does not last")
    raced = ravine(file, "-e", "race tuned sgd, gd")
    assert "no rate keeps sgd" in raced.err and "keeps gd" not in raced.err


@pytest.mark.parametrize("setup", ["optimizer sgd", "optimizer rmsprop", "optimizer adam batch=2"])
def test_the_advice_for_an_unreachable_file_lasts(ravine, setup):
    file, best = noisy_plane(ravine, 2)
    line = ravine.json(f"{setup}; survey {file} lr=1 decay=0")[0]
    assert line["verdict"] == "unreachable" and line["remedies"]
    for remedy in line["remedies"]:
        commands = f"{setup}; load {file}; {remedy}; seed 50"
        assert highest_late_loss(ravine, commands) <= 1.001 * best
