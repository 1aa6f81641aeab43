"""What a survey says of all its files together: one model, the shared setting and its margin, the
unseen units, and data sets within a file."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

STORED = Path(__file__).parent / "saved"


def unit_columns(seed, apart=1.0, rows=40):
    """Synthetic. The nearer `apart` is to 0, the longer the ravine."""
    random = np.random.default_rng(seed)
    a = random.normal(size=rows)
    b = a + apart * random.normal(size=rows)
    return {"a": a, "b": b, "y": 1 + a + (b - a) / apart + 0.3 * random.normal(size=rows)}


@pytest.fixture
def units(ravine):
    spreads = [1, 2, 0.7, 0.4, 0.25, 0.15, 1e-3, 2e-3]
    return [ravine.table(f"u{i}.csv", **unit_columns(i, apart)) for i, apart in enumerate(spreads)]


def spiked_line(ravine, name, height):
    """y = 3 + 0.05x with little noise, and one gross outlier."""
    x = np.arange(50.0)
    y = 3 + 0.05 * x + np.random.default_rng(1).normal(0, 0.05, 50)
    y[17] = height
    return ravine.table(name, x=x, y=y)


def grid_of(line):
    """Each trial's settings, in the order of `trials`."""
    trials = [{}]
    for axis in line["search"]["grid"]:
        trials = [{**trial, axis["key"]: value} for trial in trials for value in axis["values"]]
    return trials


def test_the_text_leads_with_the_summary_and_groups_the_files(ravine, units):
    out = ravine("-e", "optimizer gd lr=0.47; survey u*.csv").out
    assert out.startswith("8 files: 6 keep, 0 change, 2 unreachable, 0 error\n")
    assert "`set scale=whiten lr=auto decay=0` serves 2 of 2" in out
    assert "in u6.csv, u7.csv\n" in out and out.count("no setting gets there") == 1
    assert all(out.count(name) == 1 for name in units) and max(map(len, out.splitlines())) <= 80


def test_a_long_list_is_cut_short_and_figures_do_not_split_a_kind(ravine):
    for seed in range(15):
        ravine.table(f"u{seed:02}.csv", **unit_columns(seed))
    out = ravine("-e", "loss huber; optimizer gd lr=0.47; survey u*.csv decay=0").out
    assert out.count("delta is") == 1 and "and 3 more" in out and "`export survey" in out


def test_each_optimizer_has_its_best_shared_setting(ravine, units):
    *lines, last = ravine.json("survey u*.csv gd momentum adam")
    rows, grid = last["summary"]["optimizers"], grid_of(lines[0])
    assert sorted(row["optimizer"] for row in rows) == ["adam", "gd", "momentum"]
    steps = np.array([[t if type(t) is int else np.nan for t in x["trials"]] for x in lines])
    served = np.isfinite(steps).sum(axis=0)
    for row in rows:
        own = [i for i, trial in enumerate(grid) if trial["optimizer"] == row["optimizer"]]
        (chosen,) = [i for i in own if all(float(grid[i][k]) == row[k] for k in ("lr", "decay"))]
        assert row["files"] == served[chosen] == served[own].max()
        assert row["worst_steps"] == np.nanmax(steps[:, chosen])
    order = [(-row["files"], row["worst_steps"]) for row in rows]
    assert order == sorted(order) and last["summary"]["best"].items() <= rows[0].items()


def test_the_shared_setting_keeps_a_margin(ravine):
    # With one input a step of 1 lands on the optimum, and the limit is 2.
    ravine.table("line.csv", x=[1, 2, 3, 4], y=[2, 5, 5, 9])
    summary = ravine.last("survey line.csv gd lr=0.1,0.3,1,3 decay=0")["summary"]
    assert (summary["best"]["lr"], summary["optimizers"][0]["with_margin"]) == (0.3, 1)


def test_the_unseen_share_is_that_of_surveys_that_each_leave_one_out(ravine, units):
    # Three nearly equal inputs are steeper than two, so this unit needs a rate of its own.
    steep = unit_columns(9, 0.5)
    ravine.table("u8.csv", **steep, c=steep["a"] + np.random.default_rng(0).normal(0, 0.5, 40))
    names, setup = [*units, "u8.csv"], "model y ~ .; optimizer gd"
    search = "lr=0.01,0.1,0.47,0.9 decay=0"
    served = 0
    for name in names:
        others = " ".join(other for other in names if other != name)
        rate = ravine.last(f"{setup}; survey {others} {search}")["summary"]["best"]["lr"]
        served += ravine.json(f"{setup}; survey {name} lr={rate} decay=0")[0]["verdict"] == "keep"
    summary = ravine.last(f"{setup}; survey u*.csv {search}")["summary"]
    assert summary["unseen"] == {"served": served, "files": 9, "share": pytest.approx(served / 9)}
    assert ravine.last(f"{setup}; survey u0.csv")["summary"]["unseen"] is None


def test_a_survey_can_rank_by_arithmetic(ravine, units):
    search = "survey u0.csv u1.csv gd sgd target=0.5"
    by_steps, by_arithmetic = (
        ravine.last(f"{search} rank={rank}; export survey {rank}.jsonl")["summary"]
        for rank in ("steps", "arithmetic")
    )
    assert (by_steps["best"]["optimizer"], by_arithmetic["best"]["optimizer"]) == ("gd", "sgd")
    assert ravine.last("survey merge arithmetic.jsonl")["summary"] == by_arithmetic
    assert "steps or arithmetic" in ravine("-e", f"{search} rank=speed").err


def test_it_says_when_no_constant_rate_serves(ravine, units):
    commands = "optimizer rmsprop; survey u0.csv u1.csv target=1e-5"
    assert "no constant rate serves any file" in ravine("-e", commands).out
    *lines, last = ravine.json(commands)
    assert last["summary"]["no_rate_serves"] and last["summary"]["current"]["lr"] < 1
    assert [line["moves"] for line in lines] == [["decay"], ["decay"]]


@pytest.mark.parametrize("height", [1e5, 3e5])
def test_the_rates_go_on_where_a_file_needs_them(ravine, height):
    setup, file = "loss huber; lr 0.01", spiked_line(ravine, "spike.csv", height)
    line, last = ravine.json(f"{setup}; survey {file}")
    tuned = ravine.last(f"{setup}; tune", file)["best"]
    assert line["verdict"] == "change" and tuned["steps"] and tuned["lr"] > 15
    for best in line["best"], last["summary"]["best"], tuned:
        fit = ravine.last(f"{setup}; set lr={best['lr']} decay={best['decay']}; step 1000", file)
        # The spike must not widen the target.
        assert list(fit["params"].values()) == pytest.approx([3, 0.05], rel=0.02)
    given = ravine.json(f"{setup}; survey {file} lr=0.01,0.1")[0]
    assert given["verdict"] == "unreachable" and "at the end of those given" in given["reason"]


@pytest.mark.parametrize("loss", ["mae", "huber"])
def test_an_outlier_does_not_earn_a_poor_setting_a_keep(ravine, loss):
    setup, file = f"loss {loss}; optimizer gd lr=0.001", spiked_line(ravine, "spike.csv", 1e5)
    assert abs(ravine.last(f"{setup}; step 1000", file)["params"]["x"] - 0.05) > 0.005
    line = ravine.json(f"{setup}; survey {file}; export survey one.jsonl")[0]
    tuned = ravine.last(f"{setup}; tune", file)["best"]
    assert line["verdict"] == ("change" if tuned["steps"] else "unreachable")
    assert ravine.json("survey merge one.jsonl")[0] == line


def without_excess(lines):
    return [{**x, "best": {**x["best"], "excess": 0}} if x.get("best") else x for x in lines]


def test_shards_with_further_rates_merge_to_the_whole(ravine):
    names = [spiked_line(ravine, f"s{i}.csv", height) for i, height in enumerate([4, 3e5, 1e6])]
    setup = "loss huber"
    for name in names:
        ravine.json(f"{setup}; survey {name}; export survey {name}.jsonl")
    whole = ravine.json(f"{setup}; survey s?.csv")
    assert [line["format"] for line in whole[:-1]] == [1, 2, 2]
    assert without_excess(ravine.json("survey merge s?.csv.jsonl")) == without_excess(whole)


ODD_FILES = {
    "empty target": (lambda c: {**c, "y": [""] * 40}, "error"),
    "empty input": (lambda c: {**c, "b": [""] * 40}, "error"),
    "missing input": (lambda c: {"a": c["a"], "y": c["y"]}, "error"),
    "target first": (lambda c: {"y": c["y"], "a": c["a"], "b": c["b"]}, "keep"),
    "one more column": (lambda c: {**c, "z": c["a"] ** 2}, "keep"),
}


@pytest.mark.parametrize("oddity", ODD_FILES)
def test_all_files_get_one_model(ravine, oddity):
    change, verdict = ODD_FILES[oddity]
    ravine.table("u0.csv", **change(unit_columns(0)))
    for seed in 1, 2:
        ravine.table(f"u{seed}.csv", **unit_columns(seed))
    *lines, last = ravine.json("survey u*.csv", status=int(verdict == "error"))
    assert [line["verdict"] for line in lines] == [verdict, "keep", "keep"]
    assert {line["model"] for line in lines if line["verdict"] != "error"} == {"y ~ a + b"}
    assert last["summary"]["default_model"] == "y ~ a + b"
    ravine.json("survey u0.csv; export survey a.jsonl; survey u1.csv u2.csv; export survey b.jsonl")
    odd, *_ = ravine.json("survey merge a.jsonl b.jsonl", status=1)
    assert odd["verdict"] == "error" and "most files as `y ~ a + b`" in odd["reason"]


def test_of_two_default_models_the_fuller_is_taken(ravine):
    ravine.table("a.csv", **{**unit_columns(0), "y": [""] * 40})
    ravine.table("b.csv", **unit_columns(1))
    lines = ravine.json("survey a.csv b.csv", status=1)[:-1]
    assert [line["verdict"] for line in lines] == ["error", "keep"]


def test_a_degenerate_file_gets_no_setting(ravine):
    ravine.table("apart.csv", x=[1, 2, 3, 4, 5, 6], y=[0, 0, 0, 1, 1, 1])
    ravine.table("mixed.csv", x=[1, 2, 3, 4, 5, 6], y=[0, 0, 1, 0, 1, 1])
    apart, mixed, _ = ravine.json("loss logistic; survey apart.csv mixed.csv", status=1)
    assert (apart["verdict"], apart["best"], mixed["verdict"]) == ("error", None, "keep")
    assert apart["reason"].startswith("degenerate: ")


@pytest.fixture
def bench(ravine, units):
    """The first three units in one file, their rows mixed."""
    tables = {
        label: (ravine.folder / name).read_text().splitlines()[1:]
        for label, name in zip(["A1", "007", "B 2"], units)
    }
    rows = [f"{label},{table[i]}\n" for i in range(40) for label, table in tables.items()]
    (ravine.folder / "bench.csv").write_text("unit,a,b,y\n" + "".join(rows))
    return "bench.csv"


@pytest.mark.parametrize("form", ["survey bench.csv by=unit", "load bench.csv; survey by=unit"])
def test_groups_are_surveyed_as_files_would_be(ravine, bench, form):
    files = ravine.json("survey u0.csv u1.csv u2.csv")[:-1]
    *groups, last = ravine.json(f"{form}; export survey s.csv; export survey s.jsonl")[-4:]
    assert [(x["file"], x["group"]) for x in groups] == [(bench, g) for g in ("A1", "007", "B 2")]
    assert [x["trials"] for x in groups] == [x["trials"] for x in files]
    assert [x["group"] for x in files] == [None] * 3
    rows = csv.DictReader(open(ravine.folder / "s.csv"))
    assert [row["group"] for row in rows] == ["A1", "007", "B 2"]
    assert ravine.json("survey merge s.jsonl s.jsonl") == [*groups, last]


def test_an_unknown_by_is_refused(ravine, bench):
    outcome = ravine("-e", "survey bench.csv by=unti")
    assert outcome.status == 1 and "did you mean 'unit'" in outcome.err


def test_results_of_an_earlier_release_join_new_ones_with_a_note(ravine):
    setup = "model 1 ~ x^2+y^2+z^2+x+y+z; optimizer gd lr=0.68"
    search = f"survey {ravine.data}/sensors/unit02.csv lr=0.22,0.47,0.68,1 decay=0,0.01"
    ravine.json(f"{setup}; {search}; export survey new.jsonl")
    merged = ravine("--json", "-e", f"survey merge new.jsonl {STORED}/survey-1.jsonl")
    assert merged.objects[-1]["summary"]["files"] == 6
    assert "4 of these results are from a release that did not check" in merged.err


def test_a_stored_survey_of_format_2_still_opens(ravine):
    stored = [json.loads(line) for line in (STORED / "survey-2.jsonl").read_text().splitlines()]
    assert any("further" in line for line in stored) and stored[0]["group"]
    merged = ravine.json(f"survey merge {STORED}/survey-2.jsonl", status=1)
    for old, new in zip(stored, merged, strict=True):
        for key in "file", "group", "verdict", "reason", "best", "operations":
            assert old.get(key) == new.get(key)
        assert old.get("summary", {}).items() <= new.get("summary", {}).items()


def test_the_clauses_apply_to_each_set_and_shards_must_share_them(ravine, bench):
    clauses = "let wide = 2*a; where wide > 0"
    survey = "model y ~ wide + b; survey bench.csv by=unit"
    lines = ravine.json(f"{clauses}; {survey}; export survey some.jsonl")[:-1]
    assert [line["rows"] for line in lines] == [sum(unit_columns(i)["a"] > 0) for i in range(3)]
    assert lines[0]["search"]["where"] == "wide > 0"
    assert ravine.json("survey merge some.jsonl")[:-1] == lines
    ravine.json(f"let wide = 2*a; {survey}; export survey all.jsonl")
    assert "cannot be joined" in ravine("-e", "survey merge some.jsonl all.jsonl").err
    refused = ravine("-e", "let wide = a; model y ~ wide + b; survey merge some.jsonl; apply")
    assert f"`{clauses}`" in refused.err


def test_expect_reaches_the_counts(ravine, units):
    survey = "optimizer gd lr=0.47; survey u*.csv"
    assert ravine("-e", f"{survey}; expect unreachable == 2").status == 0
    assert ravine("-e", f"{survey}; expect unreachable == 0").status == 1


def test_weights_and_bounds_hold_in_every_trial(ravine, bench):
    task = "model y ~ a + b; weights 1 + a^2; bound a=..-0.5"
    *lines, _ = ravine.json(f"{task}; survey bench.csv by=unit; export survey one.jsonl")
    assert (lines[0]["search"]["weights"], lines[0]["search"]["bound"]) == (
        "1 + a^2",
        {"a": "..-0.5"},
    )
    assert ravine.json("survey merge one.jsonl")[:-1] == lines
    a, b, y = unit_columns(0).values()
    root = np.sqrt(1 + a**2)
    held = np.linalg.lstsq(np.column_stack([root, root * b]), root * (y + 0.5 * a), rcond=None)
    least = held[1][0] / (root @ root) / 2
    best = lines[0]["best"]
    replay = f"{task}; load u0.csv; set lr={best['lr']} decay={best['decay']}"
    before, there = ravine.json(f"{replay}; step {best['steps'] - 1}; step 1")[-2:]
    assert before["loss"] > 1.001 * least >= there["loss"]
