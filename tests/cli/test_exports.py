"""What `export` writes, and that a write that fails loses nothing."""

import csv
import json
import resource
import signal
import subprocess

import pytest
from pytest import approx


def read(ravine, name):
    with open(ravine.folder / name, newline="") as file:
        return json.load(file) if name.endswith(".json") else list(csv.DictReader(file))


def names_in(ravine):
    return sorted(path.name for path in ravine.folder.iterdir())


@pytest.mark.parametrize("name", ["out.csv", "out.json"])
def test_params_read_back_exactly(ravine, plane, name):
    params = ravine.last(f"run; export params {name}", plane)["params"]
    assert {row["name"]: float(row["value"]) for row in read(ravine, name)} == params


@pytest.mark.parametrize("name", ["out.csv", "out.json"])
def test_a_trace_holds_every_step(ravine, plane, name):
    commands = f"optimizer sgd; step 12345; optimizer adam; step 7655; export trace {name}; status"
    _, middle, end, after = ravine.json(commands, plane)
    rows = read(ravine, name)
    assert [int(row["step"]) for row in rows] == list(range(20001))
    for result in middle, end, after:
        row = rows[result["step"]]
        assert (float(row["loss"]), float(row["a"])) == (result["loss"], result["params"]["a"])


def test_the_trace_of_a_race_names_each_run(ravine, plane):
    ravine.json("race gd, adam; step 2; export trace t.csv", plane)
    assert [row["run"] for row in read(ravine, "t.csv")] == ["gd"] * 3 + ["adam"] * 3


def test_predictions_line_up_with_the_rows_of_the_table(ravine):
    x = [*range(150), "NA", *range(150, 300)]
    table = ravine.table(x=x, y=[0 if value == "NA" else 1 + 2 * value for value in x])
    new = ravine.table("new.csv", x=[-4])
    commands = "holdout 0.1; start intercept=2 x=2; export predictions own.json"
    ravine.json(f"{commands}; predict {new}; export predictions new.json", table)
    own = read(ravine, "own.json")
    assert own.pop(150)["prediction"] is None
    assert [row["actual"] for row in own] == list(range(1, 600, 2))
    assert [row["residual"] for row in own] == approx([1] * 300)
    assert sum(row["held_out"] for row in own) == 30
    assert read(ravine, "new.json") == [{"row": 1, "prediction": approx(-6)}]


def test_names_stay_text_and_stay_apart(ravine):
    columns = {"=1+1": [1, 2, 3, 5, 9], '"a,""b"""': [0, 1, 0, 2, 1], "loss": [3, 1, 4, 1, 5]}
    table = ravine.table(**columns, y=[1, 2, 3, 4, 6])
    ravine.json("step; export params p.csv; export trace t.csv; export params p.json", table)
    assert [row["name"] for row in read(ravine, "p.csv")][1:] == ["'=1+1", 'a,"b"', "loss"]
    assert list(read(ravine, "t.csv")[0])[-3:] == ["'=1+1", 'a,"b"', "loss_"]
    assert read(ravine, "p.json")[1]["name"] == "=1+1"


def test_diverged_coefficients_are_not_exported(ravine, plane):
    commands = "lr 50; run; export params p.csv; export predictions q.csv; export trace t.csv"
    assert ravine("-k", plane, "-e", commands).err.count("has diverged, so") == 2
    assert names_in(ravine) == [plane, "t.csv"]
    *_, last_good, last = read(ravine, "t.csv")
    assert last_good["a"] != "" and last["a"] == ""


@pytest.mark.parametrize("command, name", [("export params", "old.csv"), ("save", "old.rv")])
def test_only_force_replaces_a_file(ravine, plane, command, name):
    old = ravine.folder / name
    old.write_text("precious")
    old.chmod(0o600)
    (ravine.folder / f"link{old.suffix}").symlink_to(name)
    refused = ravine(plane, "-e", f"{command} {name}")
    assert refused.status == 1 and "`force`" in refused.err and old.read_text() == "precious"
    ravine.json(f"{command} link{old.suffix} force", plane)
    assert old.read_text() != "precious" and old.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("command, name", [("export trace", "old.csv"), ("save", "old.rv")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(ravine, plane, command, name):
    (ravine.folder / name).write_text("precious")
    done = subprocess.run(
        [ravine.path, plane, "-e", f"step 5000; {command} {name} force"],
        cwd=ravine.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert done.returncode == 1 and f"cannot write {name}: File too large" in done.stderr
    assert names_in(ravine) == [name, plane] and (ravine.folder / name).read_text() == "precious"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_a_write_does_the_same(ravine, plane, number):
    (ravine.folder / "old.csv").write_text("precious")
    call = [ravine.path, plane, "-e", "step 1e6; export trace old.csv force"]
    with subprocess.Popen(call, cwd=ravine.folder, stdout=subprocess.DEVNULL) as process:
        while len(names_in(ravine)) < 3 and process.poll() is None:
            pass
        process.send_signal(number)
    assert process.returncode == -number
    assert names_in(ravine) == ["old.csv", plane]
    assert (ravine.folder / "old.csv").read_text() == "precious"


def test_after_solve_a_run_that_has_not_moved_exports_the_solution(ravine):
    line = ravine.table(x=[0, 1, 2, 3], y=[3, 5, 7, 9])
    ravine.json("solve; export params p.csv; export predictions h.csv", line)
    rows = dict(csv.reader((ravine.folder / "p.csv").read_text().splitlines()[1:]))
    assert {k: float(v) for k, v in rows.items()} == pytest.approx({"x": 2, "intercept": 3})
    predicted = csv.DictReader((ravine.folder / "h.csv").read_text().splitlines())
    assert [float(row["prediction"]) for row in predicted] == approx([3, 5, 7, 9])
    ravine.json("solve; start x=7 intercept=1; export params p.csv force", line)
    assert "x,7" in (ravine.folder / "p.csv").read_text()


@pytest.mark.parametrize("force", ["", "force"])
def test_a_dangling_link_is_kept(ravine, plane, force):
    link = ravine.folder / "p.csv"
    link.symlink_to("gone.csv")
    outcome = ravine(plane, "-e", f"step; export params p.csv {force}")
    assert outcome.status == 1 and "leads nowhere" in outcome.err and link.is_symlink()


def test_a_file_that_appears_during_an_export_is_kept(ravine, plane):
    commands = "lr 1e-9; step 100000; export trace t.csv"
    with subprocess.Popen(
        [ravine.path, plane, "-e", commands], cwd=ravine.folder, stderr=subprocess.PIPE, text=True
    ) as process:
        while process.poll() is None and not list(ravine.folder.glob(".ravine-*")):
            pass
        (ravine.folder / "t.csv").write_text("mine")
        assert "t.csv exists" in process.communicate()[1] and process.returncode == 1
    assert (ravine.folder / "t.csv").read_text() == "mine"
    assert not list(ravine.folder.glob(".ravine-*"))
