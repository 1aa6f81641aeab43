"""`tune` scores trials as an ordinary run would, and `apply` gives what it reported."""

import csv
import json
import math

import numpy as np
import pytest

RULES = (
    "gd sgd minibatch momentum nesterov asgd adagrad rmsprop adam adamw amsgrad nadam adamax "
    "adadelta radam adabelief lion"
).split()


def trials_of(ravine, commands, *arguments):
    result = ravine.json(f"{commands}; export tune trials.json force", *arguments)[-1]
    return result, json.loads((ravine.folder / "trials.json").read_text())


def steps_to_target(path, rate, decay, steps=1000):
    """Gradient descent on standardised data, in NumPy."""
    values = np.loadtxt(path, delimiter=",", skiprows=1)
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    terms, target = values[:, :-1], values[:, -1]
    best = np.linalg.lstsq(terms, target, rcond=None)[1][0]
    theta, settled = np.zeros(terms.shape[1]), 0
    for step in range(steps + 1):
        residuals = terms @ theta - target
        if residuals @ residuals > 1e10 * (target @ target):
            return None
        if residuals @ residuals > best * 1.001:
            settled = step + 1
        theta -= rate / (1 + decay * step) * terms.T @ residuals / len(target)
    return settled if settled <= steps else None


def test_scores_are_the_steps_that_numpy_counts(ravine, plane):
    result, trials = trials_of(ravine, "tune gd lr=0.003..3:7 decay=0,0.01,0.5", plane)
    assert result["trials"] == len(trials) == 21
    expected = [steps_to_target(ravine.folder / plane, t["lr"], t["decay"]) for t in trials]
    assert [trial["steps"] for trial in trials] == expected
    assert {"best", "reached", "missed", "diverged"} == {trial["outcome"] for trial in trials}


def assert_lanes_match_runs(ravine, plane, setup, search):
    _, trials = trials_of(ravine, f"{setup}; tune {search} steps=40 seeds=1", plane)
    keys = [key for key in trials[0] if key not in ("steps", "epochs", "excess", "outcome")]
    runs = "; ".join(
        "reset; set " + " ".join(f"{key}={trial[key]}" for key in keys) + "; step 40"
        for trial in trials
    )
    found = [run["excess"] for run in ravine.json(f"{setup}; {runs}", plane)[1:]]
    assert [trial["excess"] for trial in trials] == pytest.approx(found, rel=1e-7, abs=1e-10)


@pytest.mark.parametrize("optimizer", RULES)
def test_every_rule_is_the_same_in_lanes(ravine, plane, optimizer):
    assert_lanes_match_runs(ravine, plane, "seed 2", f"{optimizer} lr=0.001..0.01:9 decay=0,0.1")


@pytest.mark.parametrize(
    "setup, search",
    [
        ("loss huber", "batch=full,1,5,3..9"),
        ("clip 2", "gd nesterov precision=f32,f16,q8.8 batch=full,5"),
        ("loss quantile tau=0.3", "gd nesterov"),
        ("loss = (1 + a)*r^2", "batch=full,7"),
        ("model y ~ a; l2 0.3; l1 0.1", "scale=standard,range,whiten,none"),
        ("model y = p*a + q*b + exp(c) with p=1 q=-1 c=1", "batch=full,4"),
        ("surface beale", "adam beta1=0.5,0.9 beta2=0.9..0.99:3"),
        (
            "clip 0.2; warmup 10; every 7; period 50",
            "schedule=inverse,exp,sqrt,step,cosine,plateau",
        ),
        ("decay_per epoch; batch 5; reduce sum", "momentum=0.1,0.8"),
        ("holdout 0.25", "precision=f64,f16,q16.16"),
    ],
)
def test_every_kind_of_problem_is_the_same_in_lanes(ravine, plane, setup, search):
    assert_lanes_match_runs(ravine, plane, setup, f"{search} lr=0.001,0.003 decay=0,0.1")


@pytest.mark.parametrize("words", ["", "adam", "sgd", "all decay=0,0.1", "gd batch=full,2..8"])
def test_apply_then_step_gives_the_reported_result(ravine, plane, words):
    best = ravine.last(f"tune {words}", plane)["best"]
    steps = best["steps"]
    commands = f"step 7; tune {words}; apply; step {steps - 1}; step 1; step {1000 - steps}"
    before, there, end = ravine.json(commands, plane)[-3:]
    assert before["excess"] > 1e-3 >= there["excess"]
    assert (end["optimizer"], end["step"], end["excess"]) == (
        best["optimizer"],
        1000,
        best["excess"],
    )


def test_the_winner_keeps_off_the_cliff(ravine):
    # The fastest rate on this ravine is just under the limit of 0.04.
    best = ravine.last("surface ravine; tune gd lr=0.001..0.05:200 decay=0")["best"]
    assert 0.03 < best["lr"] <= 0.04 / 1.25


def test_a_noisy_trial_scores_its_worst_seed(ravine, plane):
    search = "tune sgd lr=0.05 decay=0 steps=100 target=1e-12"
    _, trials = trials_of(ravine, f"{search} seeds=4", plane)
    runs = [f"reset; optimizer sgd lr=0.05 seed={seed}; step 100" for seed in (1, 2, 3, 4)]
    excesses = [run["excess"] for run in ravine.json("; ".join(runs), plane)[1:]]
    assert trials[0]["excess"] == pytest.approx(max(excesses), rel=1e-9)


def test_batch_sizes_compete_by_rows_evaluated(ravine, plane):
    result = ravine.last("tune gd batch=full,12,4 epochs=200 target=0.1", plane)
    groups = result["groups"]
    for group in groups:
        rows = 24 if group["batch"] == "full" else group["batch"]
        assert group["epochs"] == pytest.approx(group["steps"] * rows / 24)
    assert [group["epochs"] for group in groups] == sorted(group["epochs"] for group in groups)


def test_a_missed_target_is_null(ravine, plane):
    best = ravine.last("tune gd lr=1e-6,1e-5 decay=0", plane)["best"]
    assert (best["lr"], best["steps"]) == (1e-5, None) and best["excess"] > 1


def test_ranges_are_spaced_by_ratio_for_rates_and_evenly_for_factors(ravine, plane):
    _, trials = trials_of(ravine, "tune lr=1e-4..1:5 decay=0 momentum=0.1..0.9:3", plane)
    assert sorted({trial["lr"] for trial in trials}) == [1e-4, 1e-3, 0.01, 0.1, 1]
    assert sorted({trial["momentum"] for trial in trials}) == [0.1, 0.5, 0.9]


def test_unscaled_data_gets_rates_that_suit_it(ravine):
    best = ravine.last("scale none; model y ~ x - 1; tune gd", ravine.table(x=[3e6, 4e6], y=[7, 8]))
    assert math.isclose(best["best"]["lr"], 1 / 1.25e13, rel_tol=0.3)


def test_results_are_the_same_for_any_number_of_jobs(ravine, plane):
    for jobs in 1, 3:
        ravine.json(
            f"loss huber; tune adam sgd steps=200; export tune {jobs}.csv", plane, "-j", jobs
        )
    one, three = (list(csv.reader(open(ravine.folder / f"{jobs}.csv"))) for jobs in (1, 3))
    assert one == three and len(one) > 500


@pytest.mark.parametrize(
    "words, message",
    [
        ("adamm", "did you mean 'adam'"),
        ("lr=1..0.1", "LO below HI"),
        ("lr=0..1", "above 0"),
        ("beta1=0.5..1:3", "below 1"),
        ("step=10", "did you mean 'steps'"),
        ("steps=0", "whole number above 0"),
        ("lr=1e-9..1:9999 decay=1e-9..1:9999", "1,000,000 trials"),
        ("gd lr=100,1000 decay=0", "every trial diverged"),
    ],
)
def test_bad_searches_are_refused_and_change_nothing(ravine, plane, words, message):
    outcome = ravine(plane, "--json", "-k", "-e", f"step 3\ntune {words}\napply\nstatus")
    assert outcome.status == 1 and message in outcome.err and "nothing to apply" in outcome.err
    assert outcome.objects[-1]["step"] == 3


def test_apply_takes_a_trial_by_its_row_in_the_export(ravine, plane):
    search = "tune gd lr=0.1,0.2,0.3 decay=0,0.5 steps=20"
    trial = trials_of(ravine, search, plane)[1][3]
    applied = ravine.last(f"{search}; apply 4; status", plane)
    assert (applied["optimizer"], applied["lr"]) == ("gd", trial["lr"])
    stepped = ravine.last(f"{search}; apply 4; step 20", plane)
    assert stepped["excess"] == pytest.approx(trial["excess"])
    assert "from 1 to 6" in ravine(plane, "-e", f"{search}; apply 7").err


def test_the_winner_reaches_the_target_even_if_only_trials_on_the_edge_do(ravine):
    # The limit is 0.04, and 0.02 is too slow for this budget.
    search = "surface ravine; tune gd lr=0.02,0.036,0.1 decay=0"
    slow, fast = (
        ravine.last(f"surface ravine; optimizer gd lr={rate}; step 2000")["loss"]
        for rate in (0.02, 0.036)
    )
    assert fast < slow
    outcome = ravine("--json", "-e", f"{search} steps=600")
    best = outcome.objects[-1]["best"]
    assert outcome.objects[-1]["reached"] == 1 and best["lr"] == 0.036 and best["steps"]
    assert "a quarter higher" in outcome.err


def test_a_safe_winner_is_found_behind_hundreds_on_the_edge(ravine):
    best = ravine.last("surface ravine; tune gd lr=0.03..0.04:2000 decay=0")["best"]
    assert 0.0315 < best["lr"] <= 0.04 / 1.25 and best["steps"]


def test_with_no_optimum_trials_are_scored_against_the_lowest(ravine):
    apart = ravine.table(x=[1, 2, 3, 4, 5, 6], y=[0, 0, 0, 1, 1, 1])
    setup, rates = "loss logistic; optimizer gd", (0.1, 0.5, 1)
    losses = [ravine.last(f"{setup} lr={rate}; step 1000", apart)["loss"] for rate in rates]
    result, trials = trials_of(ravine, f"{setup}; tune lr=0.1,0.5,1 decay=0", apart)
    assert result["scored_against"] == "lowest trial" and result["best"]["lr"] == 1
    assert [trial["excess"] for trial in trials] == pytest.approx(
        [loss / min(losses) - 1 for loss in losses], abs=1e-9
    )
    assert "against the lowest loss that any reached" in ravine(apart, "-e", f"{setup}; tune").err


def test_a_trial_that_ends_below_the_best_becomes_the_best(ravine):
    # A narrow well far from the bowl's floor, which only a run that starts in it finds.
    setup = (
        "surface = 1 + (x^2 + y^2)/1e6 - 0.9*exp(-((x-313)^2 + (y+271)^2)); start x=313.5 y=-271"
    )
    result, trials = trials_of(ravine, f"{setup}; tune gd lr=1e-6,0.1 decay=0")
    assert result["best_loss"] == pytest.approx(0.1 + (313**2 + 271**2) / 1e6, rel=1e-4)
    assert [trial["outcome"] for trial in trials] == ["missed", "best"]
