"""Data and starts at the edges of what can be fitted."""

import math

import pytest

X = [1, 2, 3, 4]
Y = [3, 5, 7.2, 9]  # 1 + 2.02x, by the normal equations


@pytest.mark.parametrize("x_unit, y_unit", [(1e-200, 1), (1e200, 1e100), (1e-12, 1e-100)])
def test_units_do_not_matter(ravine, x_unit, y_unit):
    table = ravine.table(x=[x * x_unit for x in X], y=[y * y_unit for y in Y])
    for result in ravine.json("run; solve", table)[1:]:
        expected = [y_unit, 2.02 * y_unit / x_unit]
        assert list(result["params"].values()) == pytest.approx(expected, rel=1e-5, abs=0)


@pytest.mark.parametrize("unit, word", [(1e-200, "small"), (1e200, "large")])
def test_a_target_whose_squares_are_no_doubles_is_refused(ravine, unit, word):
    outcome = ravine(ravine.table(x=X, y=[y * unit for y in Y]), "-e", "run")
    assert outcome.status == 1 and f"y is too {word}" in outcome.err


def test_parameters_that_the_data_cannot_tell_apart_are_named(ravine):
    commands = "model y = a*b*x + c with a=1 b=1 c=0; solve"
    outcome = ravine(ravine.table(x=X, y=Y), "--json", "-e", commands)
    solved = outcome.objects[-1]
    assert "cannot fix a and b" in outcome.err and not solved.get("stderr")
    assert solved["params"]["a"] * solved["params"]["b"] == pytest.approx(2.02)


def test_classes_that_separate_never_converge(ravine):
    table = ravine.table(x=[-2, -1, 1, 2], y=[0, 0, 1, 1])
    run = ravine.last("loss logistic; optimizer auto; run", table, status=4)
    assert run["advice"]["diagnosis"] == "no optimum"


def test_a_start_with_no_finite_loss_is_named(ravine):
    run = ravine.last("start x=1e300; run", ravine.table(x=X, y=Y), status=3)
    assert (run["step"], run["advice"]["command"]) == (0, "start auto")


def test_an_exact_line_is_found_under_mae(ravine):
    run = ravine.json("loss mae; run 20000", ravine.table(x=X, y=[3, 5, 7, 9]))[-1]
    assert list(run["params"].values()) == pytest.approx([1, 2], abs=1e-12)


@pytest.mark.parametrize("cost", ["log(cosh(r))", "log(1 + exp(2*r)) - r - log(2)"])
def test_a_smooth_absolute_loss_survives_residuals_in_the_thousands(ravine, cost):
    table = ravine.table(y=[1000, 5000, 9000])
    solved = ravine.last(f"model y ~ 1; loss = {cost}; solve", table)
    assert solved["loss"] == pytest.approx((8000 - 2 * math.log(2)) / 3, rel=1e-12)


def test_hexadecimal_readings_are_numbers(ravine):
    table = ravine.table(x=["0x10", "0x1F", "0X20"], y=[33, 63, 65])
    assert list(ravine.last("solve", table)["params"].values()) == pytest.approx([1, 2])


def test_commas_after_a_time_stamp_part_values(ravine):
    lines = (f"12:00:0{i} -> 10{i},207,897\n" for i in range(5))
    (ravine.folder / "log.txt").write_text("".join(lines))
    columns = ravine.last("data", "log.txt")["columns"]
    assert [(column["name"], column["max"]) for column in columns] == [
        ("time", 12 * 3600 + 4),
        ("c1", 104),
        ("c2", 207),
        ("c3", 897),
    ]


def test_a_faulty_column_has_no_statistics(ravine):
    table = ravine.table(x=[1, 2, 3, 4], y=[2, 4, 7, "ERR"])
    column = ravine.last("data", table)["columns"][1]
    assert column["mean"] is None and "ERR" in column["fault"]


def test_batches_under_sum_descend_to_the_penalised_optimum(ravine):
    # Ridge: with l2 equal to the count of rows, the slope of 2.02 is halved.
    setup = "set reduce=sum l2=4; optimizer sgd lr=0.0001; step 300000"
    assert ravine.last(setup, ravine.table(x=X, y=Y))["params"]["x"] == pytest.approx(
        1.01, rel=1e-3
    )


@pytest.mark.parametrize("optimizer", ["momentum", "adam", "adamw"])
def test_a_formula_whose_optimum_is_far_down_a_valley_makes_progress(ravine, optimizer):
    table = ravine.table(x=[1, 2, 3, 4, 5, 6], y=[1.1, 1.9, 3.1, 3.9, 5.1, 6.2])
    setup = f"model y = a*(1-exp(-b*x)) with a=5 b=0.3; optimizer {optimizer}"
    first, last = ravine.json(f"{setup}; status; step 10000", table)[1:]
    assert last["loss"] < first["loss"] / 10


def test_a_step_decay_cannot_take_more_than_the_rate(ravine):
    outcome = ravine("-e", "set schedule=step decay=1.5")
    assert outcome.status == 1 and "from 0 to 1" in outcome.err
