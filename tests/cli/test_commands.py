"""Each command's ordinary use, its JSON, and what it makes of bad input."""

import numpy as np
import pytest
from pytest import approx

RUN_KEYS = set("state optimizer step epoch rows lr loss best excess holdout_loss params".split())


def least_squares(ravine, name):
    a, b, y = np.loadtxt(ravine.folder / name, delimiter=",", skiprows=1).T
    terms = np.column_stack([np.ones_like(a), a, b])
    fit, (squares,), *_ = np.linalg.lstsq(terms, y, rcond=None)
    errors = np.sqrt(np.diag(np.linalg.inv(terms.T @ terms)) * squares / (len(y) - 3))
    return fit, errors, squares / len(y), y


def test_load_reports_the_table_and_the_model_it_chose(ravine, plane):
    (load,) = ravine.json(f"load {plane}")
    assert (load["command"], load["rows"], load["columns"]) == ("load", 24, ["a", "b", "y"])
    assert ravine("-e", f"load {plane}").out == "plane.csv: 24 rows, 3 columns\nmodel y ~ a + b\n"


def test_load_succeeds_where_no_model_can_be_made(ravine):
    words = ravine.table(word=["x", "y"], other=["u", "v"])
    outcome = ravine(words, "-e", "data")
    assert outcome.status == 0 and "no model yet" in outcome.err
    assert ravine(words, "-e", "run").status == 1


def test_a_model_applies_to_each_file_read(ravine):
    first = ravine.table("first.csv", y=[2, 4, 6], x=[1, 2, 3])
    second = ravine.table("second.csv", y=[3, 6, 9], x=[1, 2, 3])
    results = ravine.json(f"model y ~ x - 1; load {first}; solve; load {second}; solve")
    assert [r["params"] for r in results[1::2]] == [approx({"x": 2}), approx({"x": 3})]


def test_a_model_that_misfits_a_new_file_can_be_replaced(ravine, plane):
    other = ravine.table(u=[1, 2, 3], v=[2, 4, 6])
    begin = f"model y ~ a; load {other}"
    stuck = ravine(plane, "-e", f"{begin}; run")
    assert stuck.status == 1 and "does not fit" in stuck.err
    assert ravine.last(f"{begin}; model default; solve", plane)["params"]["u"] == approx(2)


def test_data_summarises_each_column(ravine):
    table = ravine.table(x=[1, "", 5, 3], kind=["p", "q", "p", "p"], y=[1, 2, 3, 5])
    x, kind, _ = ravine.last("data", table)["columns"]
    assert (x["min"], x["mean"], x["max"], x["missing"]) == (1, approx(3), 5, 1)
    assert (kind["type"], kind["levels"]) == ("text", 2)


@pytest.mark.parametrize("command", ["run", "step", "status"])
def test_run_step_and_status_have_the_documented_keys(ravine, plane, command):
    result = ravine.last(command, plane)
    assert result["command"] == command and RUN_KEYS <= set(result)
    assert result["rows"] == 24 and result["holdout_loss"] is None


def test_run_and_solve_find_the_least_squares_fit(ravine, plane):
    fit, errors, mean_square, y = least_squares(ravine, plane)
    _, solve, before, run, params = ravine.json("solve; status; run; params", plane)
    assert list(solve["params"].values()) == approx(fit, rel=1e-10)
    assert list(solve["stderr"].values()) == approx(errors, rel=1e-9)
    assert solve["loss"] == approx(mean_square / 2)
    assert solve["r_squared"] == approx(1 - mean_square / y.var())
    assert (before["state"], before["step"]) == ("ready", 0)
    assert run["state"] == "converged" and run["params"] == params["params"]
    assert list(run["params"].values()) == approx(fit, rel=1e-4)


def test_step_goes_on_past_convergence_and_run_stops_at_its_limit(ravine, plane):
    assert ravine.last("step 5,000", plane)["step"] == 5000
    limited = ravine.last("run 3", plane)
    assert (limited["step"], limited["state"]) == (3, "unfinished")


def test_reset_returns_to_the_start_and_keeps_the_settings(ravine, plane):
    _, first, again = ravine.json("optimizer adam lr=0.05; step 9; reset; step 9", plane)
    assert first == again and again["optimizer"] == "adam"


def test_forget_returns_to_the_defaults(ravine, plane):
    changed = f"model y ~ a; loss mae; lr 0.001; race gd, adam; forget; load {plane}; step 5"
    assert ravine.last(changed, plane) == ravine.last("step 5", plane)


def test_start_is_in_the_users_units(ravine, plane):
    commands = "start intercept=1 a=2 b=3; step 4; start a=-7; status"
    assert ravine.last(commands, plane)["params"] == approx({"intercept": 1, "a": -7, "b": 3})
    assert ravine.last("start best; status", plane)["excess"] < 1e-12
    assert ravine.last("start a=9; start auto; step", plane) == ravine.last("step", plane)


def test_surfaces_need_no_data(ravine):
    result = ravine.last("surface = (x - 1)^2 + 3*(y + 2)^2; run")
    assert result["params"] == approx({"x": 1, "y": -2}, abs=1e-6)
    assert ravine.last("surface booth; start x=0 y=0; status")["loss"] == 74


@pytest.mark.parametrize(
    "change",
    ["set lr 0.25", "set lr=0.25", "set lr = 0.25", "lr 0.25", "lr=0.25", "lr 1; lr /4"]
    + ["lr 0.125; lr * 2", "lr 0.125; lr*2", "set decay=0 lr 0.25", "opt gd lr=0.25"],
)
def test_ways_to_change_a_setting(ravine, plane, change):
    assert ravine.last(f"{change}; status", plane)["lr"] == 0.25


def test_a_relative_rate_scales_the_automatic_one(ravine, plane):
    _, before, after = ravine.json("status; lr /2; status", plane)
    assert after["lr"] == before["lr"] / 2 == ravine.last("lr /2; status", plane)["lr"]


def test_set_lists_the_settings(ravine):
    settings = ravine.last("decay *2; speed 30; set")["settings"]
    wanted = {"optimizer": "momentum", "lr": "auto", "decay": 0.001, "seed": 1, "speed": 30}
    assert wanted.items() <= settings.items()
    assert ravine("-e", "beta2").out.split() == ["beta2", "0.999"]


def test_optimizer_next_and_previous_go_round(ravine):
    assert ravine.last("optimizer gd; opt previous; opt next; opt")["settings"] == {
        "optimizer": "gd"
    }


def test_predict_keeps_a_place_for_a_row_with_a_gap(ravine):
    line = ravine.table("line.csv", x=[0, 1, 2], y=[1, 3, 5])
    new = ravine.table("new.csv", name=["p", "q", "r"], x=[10, "NA", -1])
    predictions = ravine.last(f"start best; predict {new}", line)["predictions"]
    assert predictions == [approx(21), None, approx(-1)]
    text = ravine(line, "-e", f"start best; predict {new}").out
    assert text.split()[-8:] == "row prediction 1 21 2 - 3 -1".split()
    assert "still at its start" in ravine(line, "-e", f"solve; predict {new}").err


def test_predict_gives_classes_under_the_logistic_loss(ravine):
    exam = ravine.table(x=[-2, -1, 1, -1, 1, 2], y=["no"] * 3 + ["yes"] * 3)
    new = ravine.table("new.csv", x=[0, -5, 5])
    result = ravine.last(f"loss logistic; model y ~ x; load {exam}; start best; predict {new}")
    assert result["probabilities"][0] == approx(0.5) and result["classes"][1:] == ["no", "yes"]


@pytest.mark.parametrize(
    "claim, holds",
    [
        ("state == converged", True),
        ("state != converged", False),
        ("step > 0", True),
        ("loss < best", False),
        ("excess <= tol", True),
        ("a ~ 2 within=0.1", True),
        ("params.a ~ 2", False),
        ("r_squared >= 0.9", True),
        ("holdout_loss == null", True),
        ("holdout_loss < 1", False),
        ("scale == standard", True),
    ],
)
def test_expect(ravine, plane, claim, holds):
    outcome = ravine(plane, "-e", f"run; expect {claim}")
    assert outcome.status == (0 if holds else 1)
    assert holds or f"expected {' '.join(claim.split()[:3])}, but" in outcome.err


def test_say_takes_its_whole_line_and_wait_needs_a_screen(ravine):
    outcome = ravine("-e", "wait; wait 1e5; say it's; all # text\nquit\nsay never")
    assert (outcome.status, outcome.out) == (0, "it's; all # text\n")


def test_what_a_lesson_sets_ends_at_the_next_load(ravine, plane):
    folder = ravine.folder / "lessons"
    folder.mkdir()
    (folder / "own.csv").write_text("u,v\n1,2\n2,5\n3,5\n")
    (folder / "one.rv").write_text(
        "# A title\nload own.csv; expect optimizer == momentum\n"
        "model v ~ u^2; loss mae; lr 1e-5; race gd, sgd\n"
    )
    there = {"RAVINE_DATA": str(folder)}
    assert ravine("-e", "lesson", env=there).out.split()[:3] == ["one", "A", "title"]
    after = ravine("--json", "-e", f"optimizer adam; lesson one; load {plane}; step 3", env=there)
    assert after.objects[-1] == ravine.last("optimizer adam; step 3", plane)


def test_an_uninstalled_program_finds_its_data(ravine):
    assert ravine("-e", "lesson demo", env={"RAVINE_DATA": ""}).status == 0


def test_notes_are_printed_once(ravine):
    gaps = ravine.table(x=[1, 2, 3, "NA", 4], one=[1] * 5, y=[2, 4, 7, 8, 8])
    notes = ravine(gaps, "-e", "step; scale none; lr 0.01; step; reset; loss mae; step").err
    assert notes and len(notes.splitlines()) == len(set(notes.splitlines()))


BAD_INPUT = [
    ("stauts", "did you mean 'status'"),
    ("adam", "did you mean 'optimizer adam'"),
    ("xyzzy", "`help` lists them"),
    ("s", "could be any of"),
    ("set betta1 0.5", "did you mean 'beta1'"),
    ("optimizer adan", "did you mean 'adam'"),
    ("optimizer adam lr=-1", "lr"),
    ("set momentum=0.5 beta1=1", "beta1"),
    ("lr nan", "lr"),
    ("set lr 0.1 decay", "not KEY=VALUE"),
    ("holdout 0.999", "row"),
    ("model y ~ aa", "did you mean 'a'"),
    ("model y ~ a +* b", "^"),
    ("model y ~ log(a - 3)", "line"),
    ("loss hubber", "did you mean 'huber'"),
    ("loss = r^2 * weight", "weight"),
    ("loss logistic", "two"),
    ("surface rosenbrok", "did you mean 'rosenbrock'"),
    ("load nowhere.csv", "nowhere.csv"),
    ("load my file.csv", "in quotes"),
    ("load 'open", "left open"),
    ("load plane.csv sepp=tab", "did you mean 'sep'"),
    ("start a=1 intercep=2", "did you mean 'intercept'"),
    ("start a=inf", "finite"),
    ("step -1", "whole number"),
    ("run 1.5", "whole number"),
    ("step 1 2", "usage: step [N]"),
    ("status now", "takes nothing"),
    ("back 120%", "share"),
    ("race gd, adan", "did you mean 'adam'"),
    ("race lr=1", "name an optimizer"),
    ("race" + " gd," * 9, "room for 8"),
    ("racer 1 status", "no race"),
    ("predict nowhere.csv", "nowhere.csv"),
    ("export parms p.csv", "did you mean 'params'"),
    ("export params p.xlsx", "must end in .csv or .json"),
    ("export params no/folder.csv", "cannot write"),
    ("save script.txt", "must end in .rv"),
    ("source nowhere.rv", "nowhere.rv"),
    ("source .", "cannot read"),
    ("expect los < 1", "did you mean 'loss'"),
    ("wait soon", "seconds"),
    ("help optimisers", "did you mean 'optimizers'"),
]


@pytest.mark.parametrize("command, message", BAD_INPUT)
def test_bad_input_is_explained_and_changes_nothing(ravine, plane, command, message):
    outcome = ravine("--json", "-k", plane, "-e", f"step 5\n{command}\nstep 5; set")
    assert outcome.status == 1 and message in outcome.err
    assert outcome.objects[-2:] == ravine.json("step 10; set", plane)[-2:]
    assert [path.name for path in ravine.folder.iterdir()] == [plane]


@pytest.mark.parametrize("command", ["run", "status", "solve", "data", "back", "save s.rv"])
def test_commands_say_when_there_is_nothing_to_work_on(ravine, command):
    outcome = ravine("-e", command)
    assert outcome.status == 1 and "`load`" in outcome.err


def test_escape_codes_never_reach_the_terminal(ravine):
    table = ravine.table(**{"x\x1b[2J\x9b\x7f": [1, 2, 3], "y": [2, 4, 7]})
    commands = "data; model; run; solve; say \x1b]0;title\a\nbad\x1b[1m"
    for options in [], ["--json"]:
        outcome = ravine(*options, table, "-e", commands)
        assert not set(outcome.out + outcome.err) & set("\x1b\x9b\x7f\a")
    assert outcome.objects[0]["columns"][0] == "x\x1b[2J\x9b\x7f"
