"""Searches against Optax with vmap, and against an Optuna script."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import optax_peer
import synthetic
from harness import RAVINE, Warm, agree, fastest, report_ratio

STEPS, DELTA = 1000, 0.5
GRID = "tune adam lr=1e-5..1e-2:32 decay=1e-4..1:32"


def our_search(folder, table, setup):
    """The seconds that the search takes, and each trial's rate, decay and last loss."""
    with Warm(f"load {table.path}; set scale=none; {setup}") as ravine:
        seconds, _ = fastest(lambda: ravine(GRID))
        best = ravine(f"export tune {folder}/trials.json force; status")[-1]["best"]
    trials = json.loads((folder / "trials.json").read_text())
    return seconds, np.array([[t["lr"], t["decay"], best * (1 + t["excess"])] for t in trials]).T


def against_optax(work, ours, loss, start, goal):
    seconds, (rates, decays, losses) = ours
    theirs, (last, _) = fastest(optax_peer.many_runs(loss, start, STEPS, rates, decays), repeats=3)
    agree(losses, last, 1e-3)
    per_step = 1e9 / (len(rates) * STEPS)
    report_ratio(work, seconds * per_step, theirs * per_step, "ns a trial's step", goal)


def against_optuna(table):
    def whole_process(*call):
        return json.loads(subprocess.run(call, stdout=-1, check=True).stdout.splitlines()[-1])

    ours, tuned = fastest(lambda: whole_process(RAVINE, "--json", table.path, "-e", "tune"), 20)
    script = Path(__file__).with_name("optuna_peer.py")
    trials = str(tuned["trials"])
    theirs, found = fastest(lambda: whole_process(sys.executable, script, table.path, trials), 2)
    agree(tuned["best"]["steps"], found["steps"], 0.25)
    report_ratio("File to tuned rates, whole process: Optuna", ours * 1e3, theirs * 1e3, "ms", 100)


def run(folder):
    table, zeros = synthetic.linear(folder, 100, 6), np.zeros(6)
    ours = our_search(folder, table, "loss squared")
    against_optax("1,024 Adam trials, squared: Optax", ours, optax_peer.squared(table), zeros, 20)
    against_optax("  Optax given X'X", ours, optax_peer.squared_from_gram(table), zeros, 2.5)
    ours = our_search(folder, table, f"loss huber delta={DELTA}")
    against_optax("The same under Huber: Optax", ours, optax_peer.huber(table, DELTA), zeros, 4)
    curve = synthetic.saturating(folder, 100)
    ours = our_search(folder, curve, "model y = a*(1 - exp(-b*x)) + c with a=1 b=1 c=0")
    against_optax(
        "A typed nonlinear model: Optax", ours, optax_peer.saturating(curve), [1, 1, 0], 2
    )
    against_optuna(table)
