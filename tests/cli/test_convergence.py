"""With nothing set, runs reach the optimum of real tables."""

import csv
import json
import statistics

import numpy as np
import pytest

# Each has a few words in a column of numbers, which is an error while that column is in use.
MIXED_COLUMNS = {"MASS_Cars93.csv": "Cylinders", "datasets_attenu.csv": "station"}


def numeric_columns(path):
    with open(path, newline="") as file:
        names, *rows = csv.reader(file)
    columns = {}
    for name, cells in list(zip(names, zip(*rows)))[1:]:
        try:
            columns[name] = [float("nan" if cell in ("", "NA") else cell) for cell in cells]
        except ValueError:
            pass
    return columns


def least_loss(path):
    values = np.array(list(numeric_columns(path).values())).T
    values = values[~np.isnan(values).any(axis=1)]
    inputs = values[:, :-1] - values[:, :-1].mean(axis=0)
    inputs /= np.maximum(inputs.std(axis=0), 1e-300)
    target = values[:, -1] - values[:, -1].mean()
    return np.mean((inputs @ np.linalg.lstsq(inputs, target, rcond=1e-12)[0] - target) ** 2) / 2


@pytest.fixture
def on_every_table(ravine, reference):
    """Gives each table's path and the object that the last of the commands prints for it."""
    paths = sorted((reference / "rdatasets").glob("*.csv"))

    def results(setup, commands):
        kind = commands.split(";")[-1].split()[0]
        script = [setup] + [f"load {p}; {commands}" for p in paths if p.name not in MIXED_COLUMNS]
        for path in (p for p in paths if p.name in MIXED_COLUMNS):
            *inputs, target = numeric_columns(path)
            model = f"model `{target}` ~ " + " + ".join(f"`{name}`" for name in inputs)
            script.append(f"load {path}; {model}; {commands}")
        outcome = ravine("--json", stdin="\n".join(script))
        found = [each for each in outcome.objects if each["command"] == kind]
        assert len(found) == len(paths) == 198, outcome.err
        return list(zip(sorted(paths, key=lambda path: path.name in MIXED_COLUMNS), found))

    return results


def test_defaults_converge_on_nearly_all_and_never_diverge(on_every_table):
    runs = on_every_table("", "run")
    for path, run in runs:
        assert run["best"] == pytest.approx(least_loss(path), rel=1e-7, abs=1e-20), path
        assert run["state"] != "diverged", path
        if run["state"] != "converged":
            assert run["excess"] > 0 and run["advice"]["command"], path
    assert sum(run["state"] == "converged" for _, run in runs) >= 0.95 * len(runs)


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_auto_converges_on_all_in_a_fifth_of_adams_passes(on_every_table, loss):
    runs = on_every_table(f"loss {loss}; optimizer auto", "run")
    assert [path.name for path, run in runs if run["state"] != "converged"] == []
    # Adam is asked for far less: an excess of 1e-6, where `auto` went on to 1e-10.
    searches = on_every_table(f"loss {loss}", "tune adam lr=0.01..3:8 decay=0,0.02 target=1e-6")
    passes = [search["best"]["steps"] or 1000 for _, search in searches]
    assert statistics.median(run["epoch"] for _, run in runs) <= statistics.median(passes) / 5


@pytest.mark.parametrize("name", sorted(MIXED_COLUMNS))
def test_words_among_numbers_are_named(ravine, reference, name):
    outcome = ravine(reference / "rdatasets" / name, "-e", "run")
    assert outcome.status == 1 and f"in column {MIXED_COLUMNS[name]}" in outcome.err


def test_auto_solves_rosenbrock(ravine):
    run = ravine.last("surface rosenbrock; optimizer auto; run")
    assert run["state"] == "converged" and run["epoch"] < 100 and run["lr"] is None
    assert list(run["params"].values()) == pytest.approx([1, 1], abs=1e-8)


def test_auto_solves_a_logistic_fit(ravine):
    from sklearn.linear_model import LogisticRegression

    path = ravine.data / "classes.csv"
    run = ravine.last("loss logistic; optimizer auto; run", path)
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    rows = np.array(list(csv.reader(lines[1:])))
    fit = LogisticRegression(C=1e12, tol=1e-12).fit(rows[:, :2].astype(float), rows[:, 2])
    assert run["state"] == "converged" and run["epoch"] < 30
    assert list(run["params"].values()) == pytest.approx([*fit.intercept_, *fit.coef_[0]], 1e-4)


@pytest.mark.parametrize("loss", ["h - y*log(h)", "exp(h) - y*h", "r^4", "(r/y)^2"])
def test_typed_losses_converge_with_nothing_set(ravine, loss):
    table = ravine.table(x=range(1, 31), y=[2 + i + i * 7 % 5 for i in range(30)])
    assert ravine.last(f"loss = {loss}; run", table)["state"] == "converged"


def test_a_loss_without_a_floor_never_converges(ravine, plane):
    outcome = ravine(plane, "--json", "-e", "loss = r; optimizer adam; run 2000")
    assert "falls without end" in outcome.err
    assert (outcome.objects[-1]["state"], outcome.objects[-1]["best"]) == ("unfinished", None)


@pytest.mark.parametrize("setup", ["loss squared", "loss huber; batch 5", "loss = r^4; l2 0.1"])
def test_instruction_sets_agree_to_rounding(ravine, plane, setup):
    commands = f"{setup}; optimizer nesterov lr=0.002; step 100"
    runs = [
        json.loads(
            ravine(plane, "--json", "-e", commands, env={"RAVINE_ISA": isa}).out.split("\n")[1]
        )
        for isa in ("baseline", "avx2", "avx512")
    ]
    for run in runs[1:]:
        assert run["params"] == pytest.approx(runs[0]["params"], rel=1e-11)
