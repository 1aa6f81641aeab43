"""`survey`: its verdicts hold when they are run, and shards join to the same result."""

import csv
import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

STORED = Path(__file__).parent / "saved"
# The tables of `files` differ in their columns.
ALL = "model y ~ ."


@pytest.fixture
def files(ravine):
    """Tables that range from round to a hopeless ravine, and from gentle to steep."""
    random = np.random.default_rng(3)
    names = []
    for index, (copies, apart) in enumerate(
        [(1, 1), (2, 1), (6, 0.5), (3, 0.1), (9, 0.2), (2, 1e-3)]
    ):
        shared = random.normal(size=60)
        own = {f"x{j}": random.normal(size=60) for j in range(copies)}
        columns = {name: 1000 * (shared + apart * values) for name, values in own.items()}
        target = shared + own["x0"] + 0.3 * random.normal(size=60)
        names.append(ravine.table(f"set{index}.csv", **columns, y=target))
    return names


def set_command(setting):
    skipped = ("steps", "excess", "files")
    return "set " + " ".join(
        f"{key}={value}" for key, value in setting.items() if key not in skipped
    )


def replay(ravine, setup, file, setting):
    """The step from which an ordinary run stays on target, or None; and its last excess."""
    commands = f"{setup}; load {file}; {set_command(setting)}; step 1000; export trace t.csv force"
    outcome = ravine("--json", "-e", commands)
    if outcome.objects[-1]["state"] == "diverged":
        return None, None
    best = outcome.objects[-1]["best"]
    with open(ravine.folder / "t.csv") as trace:
        missed = [
            int(row["step"]) for row in csv.DictReader(trace) if float(row["loss"]) > best * 1.001
        ]
    return (missed[-1] + 1 if missed[-1] < 1000 else None), outcome.objects[-1]["excess"]


@pytest.mark.parametrize(
    "setup",
    [
        "optimizer gd lr=0.68",
        "optimizer gd",
        "optimizer momentum lr=0.001 decay=0.3",
        "optimizer rmsprop lr=0.1",
        "optimizer adam lr=2; loss huber",
        "optimizer momentum lr=0.1 batch=30",
        "optimizer gd lr=0.3 precision=f16",
        "optimizer gd; loss = 1e-6*r^2",
    ],
)
def test_every_recommendation_gives_the_promised_result(ravine, files, setup):
    setup = f"{ALL}; {setup}"
    *lines, last = ravine.json(f"{setup}; survey set*.csv")
    summary = last["summary"]
    assert [line["file"] for line in lines] == files
    for line in lines:
        steps, excess = replay(ravine, setup, line["file"], line["best"])
        assert excess == pytest.approx(line["best"]["excess"], rel=1e-6, abs=1e-9)
        if line["verdict"] != "unreachable":
            assert steps == line["best"]["steps"] is not None
        moved = [key for key in ("lr", "decay") if line["best"][key] != summary["current"][key]]
        if line["verdict"] != "unreachable":
            assert line["moves"] == moved and bool(moved) == (line["verdict"] == "change")
    left = [line["file"] for line in lines if line["verdict"] != "unreachable"]
    for setting in summary["cover"]:
        served = [file for file in left if replay(ravine, setup, file, setting)[0] is not None]
        # A noisy setting counts only if it serves under the other seeds too.
        assert (
            len(served) >= setting["files"] if "batch" in setup else len(served) == setting["files"]
        )
        left = [file for file in left if file not in served or "batch" in setup]
    assert (
        sum(setting["files"] for setting in summary["cover"]) == summary["keep"] + summary["change"]
    )


def test_verdicts_say_what_must_move(ravine, files):
    lines = ravine.json(f"{ALL}; optimizer gd lr=0.68; survey set*.csv")[:-1]
    # Standardised, the steepest curvature is nearly the number of copies, and the limit 2 over it.
    verdicts = ["keep", "keep", "change", "change", "change", "unreachable"]
    assert [line["verdict"] for line in lines] == verdicts
    assert "the rate must move" in lines[2]["reason"] and "diverges" in lines[2]["reason"]
    assert "scale=whiten" in lines[5]["reason"]
    assert (
        ravine.last(f"{ALL}; optimizer gd; scale whiten; survey set*.csv")["summary"]["keep"] == 6
    )


def test_under_lr_auto_it_judges_the_rate_that_serves_most(ravine, files):
    outcome = ravine("-e", f"{ALL}; optimizer gd; survey set*.csv")
    assert "lr is auto" in outcome.out
    picked = ravine.last(f"{ALL}; optimizer gd; survey set*.csv")["summary"]
    for rate in 0.01, 0.1, 0.22, 0.47, 1:
        assert (
            ravine.last(f"{ALL}; optimizer gd lr={rate}; survey set*.csv")["summary"]["keep"]
            <= picked["keep"]
        )


def test_a_bad_file_is_an_error_alone(ravine, files):
    (ravine.folder / "set9.csv").write_text("x,y\n" + "1,2\n2,3\n" * 10 + "oops,4\n")
    commands = f"{ALL}; survey set*.csv absent.csv; export survey out.csv"
    *lines, last = ravine.json(commands, status=1)
    assert [line["verdict"] for line in lines[-2:]] == ["error", "error"]
    assert "line 22" in lines[-2]["reason"] and lines[-2]["best"] is None
    assert (last["summary"]["files"], last["summary"]["error"]) == (8, 2)
    rows = list(csv.DictReader(open(ravine.folder / "out.csv")))
    assert [(row["file"], row["verdict"]) for row in rows] == [
        (x["file"], x["verdict"]) for x in lines
    ]


def test_the_model_and_load_options_apply_to_each_file(ravine):
    (ravine.folder / "a.txt").write_text("1|3\n2|9\n3|19\n4|34\n")
    line = ravine.json("model v ~ u^2; survey a.txt sep=| names=u,v")[0]
    assert (line["verdict"], line["rows"]) == ("keep", 4)


def test_apply_adopts_the_setting_that_serves_most(ravine, files):
    *_, last, _, status = ravine.json(
        f"{ALL}; optimizer gd; survey set*.csv; load set0.csv; apply; status"
    )
    assert status["lr"] == last["summary"]["best"]["lr"]


def test_results_are_the_same_for_any_number_of_jobs(ravine, files):
    one, four = (
        ravine("--json", "-j", jobs, "-e", f"{ALL}; survey set*.csv adam").out for jobs in (1, 4)
    )
    assert one == four


def without_excess(lines):
    for line in lines[:-1]:
        del line["best"]["excess"]
    return lines


def test_shards_from_gnu_parallel_merge_to_the_whole(ravine, files):
    shard = f"{ravine.path} --json -j 1 -e '{ALL}; optimizer gd; survey {{}}' > shard{{#}}.jsonl"
    call = ["parallel", "--will-cite", "-m", "-n2", shard, ":::", *reversed(files)]
    subprocess.run(call, cwd=ravine.folder, env=ravine.env, check=True)
    assert len(list(ravine.folder.glob("shard*.jsonl"))) >= 3
    whole = ravine.json(f"{ALL}; optimizer gd; survey set*.csv")
    assert without_excess(ravine.json("survey merge shard*.jsonl shard1.jsonl")) == without_excess(
        whole
    )


def test_shards_that_do_not_belong_together_are_refused(ravine, files):
    ravine.json(
        "survey set0.csv; export survey a.jsonl; survey set1.csv adam; export survey b.jsonl"
    )
    whole = (ravine.folder / "a.jsonl").read_text()
    (ravine.folder / "cut.jsonl").write_text(whole[:500])
    (ravine.folder / "open.jsonl").write_text(whole.splitlines()[0])
    (ravine.folder / "empty.jsonl").touch()
    (ravine.folder / "new.jsonl").write_text(whole.replace('"format": 1', '"format": 3'))
    for names, message in [
        ("a.jsonl b.jsonl", "b.jsonl:1: set1.csv was surveyed with another"),
        ("cut.jsonl", "cut.jsonl:1: this is not a whole line"),
        ("a.jsonl empty.jsonl", "empty.jsonl does not end in a survey's summary"),
        ("open.jsonl", "empty or cut short"),
        ("new.jsonl", "newer ravine"),
        ("set0.csv", "not a whole line of JSON"),
    ]:
        outcome = ravine("-e", f"survey merge {names}")
        assert outcome.status == 1 and message in outcome.err


def test_a_stored_survey_of_format_1_still_opens(ravine):
    stored = [json.loads(line) for line in (STORED / "survey-1.jsonl").read_text().splitlines()]
    merged = ravine.json(f"survey merge {STORED}/survey-1.jsonl", status=1)
    assert {line["verdict"] for line in stored[:-1]} == {"keep", "change", "unreachable", "error"}
    for old, new in zip(stored, merged, strict=True):
        for key in "file", "verdict", "best":
            assert old.get(key) == new.get(key)
        assert old.get("summary", {}).items() <= new.get("summary", {}).items()


def bytes_read(process):
    return int(Path(f"/proc/{process.pid}/io").read_text().split()[1])


def test_an_interrupt_keeps_what_is_finished(ravine, files):
    # The third file would take minutes, so the survey stands there once it has read that much.
    x, y = np.random.default_rng(0).normal(size=(2, 100000))
    size = (ravine.folder / ravine.table("slow.csv", x=x, y=y)).stat().st_size
    commands = f"{ALL}; loss huber; survey set0.csv set1.csv slow.csv set2.csv"
    call = [ravine.path, "--json", "-j", "1", "-e", commands]
    process = subprocess.Popen(call, cwd=ravine.folder, stdout=-1, stderr=-1, text=True)
    while bytes_read(process) < size and process.poll() is None:
        os.sched_yield()
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line.get("file") for line in lines] == ["set0.csv", "set1.csv", None]
    assert "stopped after 2 of 4" in err and process.returncode != 0
    assert sorted(lines[-1]["summary"]["unfinished"])[-1] == "slow.csv"
    (ravine.folder / "part.jsonl").write_text(out)
    merged = ravine.last("survey merge part.jsonl", status=1)
    assert merged["summary"]["unfinished"] == lines[-1]["summary"]["unfinished"]


@pytest.mark.parametrize("loss", ["1e6*r^2", "1e-6*r^2"])
def test_a_factor_in_a_typed_loss_changes_no_verdict(ravine, files, loss):
    lines = ravine.json(f"{ALL}; loss = {loss}; survey set0.csv set1.csv")[:-1]
    assert [line["verdict"] for line in lines] == ["keep", "keep"]


def test_the_remedy_for_an_unreachable_file_works_from_the_start(ravine, files):
    for setup in "optimizer gd", "optimizer gd; loss = r^4", "optimizer sgd":
        line = ravine.json(f"{setup}; survey set5.csv; export survey one.jsonl force")[0]
        remedy = line["advice"]
        assert line["reason"].endswith(f"Try: {remedy}")
        assert ravine.json("survey merge one.jsonl")[0]["advice"] == remedy
        assert ravine.last(f"{setup}; {remedy}; step 1000", "set5.csv")["excess"] <= 1e-3


def test_doubts_about_a_file_are_noted_and_survive_a_merge(ravine):
    ravine.table("dead.csv", a=[1, 2, 3, "NA", 5], b=[7] * 5, y=[2, 4, 7, 8, 9])
    assert "b is constant" in ravine("-e", "survey dead.csv; export survey one.jsonl").out
    notes = " ".join(ravine.json("survey merge one.jsonl")[0]["notes"])
    assert "1 of 5 rows" in notes and "b is constant" in notes


def test_doubts_of_the_reader_reach_the_verdict(ravine):
    (ravine.folder / "points.csv").write_text("x;y\n1.735;3.227\n2.191;4.010\n3.004;6.500\n")
    assert "decimal=comma" in ravine.json("survey points.csv", status=1)[0]["reason"]
    (ravine.folder / "sums.csv").write_text("x,y\n1,3\n2,6\n3,7\n5,12\nTotal,28\n")
    line = ravine.json("survey sums.csv")[0]
    assert line["rows"] == 4 and "line 6" in line["notes"][0]


def test_apply_after_a_merge_keeps_to_what_the_shards_were_surveyed_under(ravine, files):
    model, loss = "model y ~ x0 + x1", "loss = sqrt(1+r^2)"
    surveyed = ravine.json(
        f"{model}; {loss}; set scale whiten; optimizer gd; survey set5.csv; export survey one.jsonl"
    )
    for setup, missing in (model, loss), (loss, model):
        refused = ravine("set5.csv", "-e", f"{setup}; survey merge one.jsonl; apply")
        assert refused.status == 1 and f"`{missing}`" in refused.err
    ran = ravine.last(f"{model}; {loss}; survey merge one.jsonl; apply; step 1000", "set5.csv")
    assert ran["optimizer"] == "gd" and ran["excess"] <= surveyed[-1]["summary"]["target"]
