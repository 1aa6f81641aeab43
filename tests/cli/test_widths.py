"""Any count of rows and terms fills the vector lanes rightly, under every instruction set."""

import json
import random

import numpy as np
import pytest

SLOPES = {
    "squared": lambda r: r,
    "huber delta=0.5": lambda r: np.clip(r, -0.5, 0.5),
    "= sqrt(1 + r^2)": lambda r: r / np.sqrt(1 + r * r),
}


def adam(terms, target, slope, batch, steps):
    """Batches in the order of the rows, in NumPy."""
    theta, m, v = np.zeros((3, terms.shape[1]))
    for step in range(steps):
        rows = np.arange(step * batch, (step + 1) * batch) % len(target)
        gradient = terms[rows].T @ slope(terms[rows] @ theta - target[rows]) / batch
        m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
        corrected = m / (1 - 0.9 ** (step + 1)), v / (1 - 0.999 ** (step + 1))
        theta = theta - 0.03 * corrected[0] / (np.sqrt(corrected[1]) + 1e-8)
    return theta


@pytest.mark.parametrize("isa", ["baseline", "avx2", "widest"])
@pytest.mark.parametrize("width", [*range(1, 19), 33, 41])
def test_runs_rewinds_and_trials_agree_with_numpy(ravine, isa, width):
    dice = random.Random(f"{isa} {width}")
    count = dice.randrange(width + 3, 300)
    values = np.random.default_rng(width).normal(size=(count, width + 1))
    table = ravine.table(**{f"x{j}": values[:, j] for j in range(width)}, y=values[:, -1])
    for loss, slope in SLOPES.items():
        batch = dice.choice([1, dice.randrange(2, count), count, count])
        setup = f"model y ~ . - 1; loss {loss}; set scale=none shuffle=off batch={batch}"
        search = "tune lr=0.03,0.01 decay=0 steps=20; export tune trials.json force"
        commands = f"{setup}; optimizer adam lr=0.03; {search}; step 9; seed 2; step 30; back 19"
        outcome = ravine("--json", table, "-e", commands, env={"RAVINE_ISA": isa})
        run = outcome.objects[-1]
        expected = adam(values[:, :-1], values[:, -1], slope, batch, 20)
        assert list(run["params"].values()) == pytest.approx(expected, abs=1e-9), commands
        trials = json.loads((ravine.folder / "trials.json").read_text())
        trial = next(trial for trial in trials if trial["lr"] == 0.03)
        assert trial["excess"] == pytest.approx(run["excess"], abs=1e-9), commands
