"""Races and surveys count all the arithmetic of a fit."""

import pytest


def costs(ravine, commands, file):
    return [run["cost"] for run in ravine.last(commands, file)["runs"]]


def test_the_gradient_dominates_a_step(ravine):
    race = "model 1 ~ x^2 + y^2 + z^2 + x + y + z; race gd, adam, sgd; status"
    gd, adam, sgd = costs(ravine, race, ravine.data / "sensor.csv")
    # On each of 80 rows: three squares, then six products and sums forward and six back.
    assert 1 <= gd["step"] / (80 * (3 + 12 + 12)) < 1.5
    assert 1.02 < adam["step"] / gd["step"] < 1.06 and sgd["step"] < gd["step"] / 20
    assert (adam["multiplies"], adam["divides"], adam["roots"]) == (8, 1, 1)
    assert gd["to_target"] is None


def test_the_total_is_the_set_up_and_the_steps_to_the_target(ravine, plane):
    runs = ravine.last("race gd scale=none, gd, gd scale=whiten, adam batch=6; run", plane)["runs"]
    for run in runs:
        cost = run["cost"]
        assert cost["to_target"] == pytest.approx(cost["setup"] + run["target_step"] * cost["step"])
    unscaled, standard, whitened, _ = (run["cost"]["setup"] for run in runs)
    assert 0 == unscaled < standard < whitened


def test_a_function_in_the_loss_or_the_model_is_paid_for_on_every_row(ravine, plane):
    plain, in_loss, in_model = (
        ravine.last(f"{setup}; status", plane)["cost"]["step"]
        for setup in (
            "model y ~ a + b",
            "model y ~ a + b; loss = exp(r) - r",
            "model y ~ exp(a) + b",
        )
    )
    assert in_model - plain == 24 * 25 <= in_loss - plain


@pytest.mark.parametrize("optimizer", ["gd lr=0.47", "adam lr=0.1 decay=0.01", "newton", "auto"])
def test_a_survey_counts_as_a_run_does(ravine, plane, optimizer):
    setup = f"loss huber; optimizer {optimizer}"
    line = ravine.json(f"{setup}; survey {plane}")[0]
    run = ravine.last(f"{setup}; step 1000", plane)
    assert line["verdict"] == "keep"
    assert line["operations"] == pytest.approx(run["cost"]["to_target"], abs=1)
