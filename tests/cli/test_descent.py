"""Update rules, batches, schedules and live changes, against the manual's formulas in NumPy."""

import csv
import math
import random

import numpy as np
import pytest
from pytest import approx


class Descent:
    """Unscaled descent on squared loss, with batches taken in the file's order."""

    def __init__(self, path, optimizer):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        self.terms, self.target = (
            np.column_stack([np.ones(len(table)), table[:, :-1]]),
            table[:, -1],
        )
        self.theta, self.cursor, self.slope = np.zeros(self.terms.shape[1]), 0, lambda r: r
        self.switch(optimizer)

    def switch(self, optimizer):
        self.rule, self.count, self.hidden = getattr(self, optimizer), 0, self.theta
        self.first = self.second = 0

    def step(self, rate, size=24):
        rows = np.arange(self.cursor, self.cursor + size) % len(self.target)
        terms, target = self.terms[rows], self.target[rows]
        self.cursor += size
        self.count += 1
        self.theta = self.rule(lambda at: terms.T @ self.slope(terms @ at - target) / size, rate)

    def gd(self, gradient, rate):
        return self.theta - rate * gradient(self.theta)

    sgd = minibatch = gd

    def momentum(self, gradient, rate):
        self.first = 0.9 * self.first + rate * gradient(self.theta)
        return self.theta - self.first

    def nesterov(self, gradient, rate):
        self.first = 0.9 * self.first + rate * gradient(self.theta - 0.9 * self.first)
        return self.theta - self.first

    def asgd(self, gradient, rate):
        self.hidden = self.hidden - rate * gradient(self.hidden)
        self.first = self.first + self.hidden
        return self.first / self.count

    def adagrad(self, gradient, rate):
        g = gradient(self.theta)
        self.second = self.second + g * g
        return self.theta - rate * g / (np.sqrt(self.second) + 1e-8)

    def rmsprop(self, gradient, rate):
        g = gradient(self.theta)
        self.second = 0.9 * self.second + 0.1 * g * g
        return self.theta - rate * g / np.sqrt(self.second + 1e-8)

    def adam(self, gradient, rate):
        g = gradient(self.theta)
        self.first = 0.9 * self.first + 0.1 * g
        self.second = 0.999 * self.second + 0.001 * g * g
        mean, square = self.first / (1 - 0.9**self.count), self.second / (1 - 0.999**self.count)
        return self.theta - rate * mean / (np.sqrt(square) + 1e-8)


def trace(ravine, data, commands):
    ravine.json(f"set scale=none shuffle=off; {commands}; export trace trace.csv force", data)
    with open(ravine.folder / "trace.csv") as file:
        return list(csv.DictReader(file))


def theta_of(row):
    return [float(row[name]) for name in ("intercept", "a", "b")]


@pytest.mark.parametrize("batch", ["full", "1", "5", "2..9"])
@pytest.mark.parametrize(
    "optimizer", "gd sgd minibatch momentum nesterov asgd adagrad rmsprop adam".split()
)
def test_each_rule_with_each_kind_of_batch(ravine, plane, optimizer, batch):
    rows = trace(ravine, plane, f"optimizer {optimizer} lr=0.002 batch={batch}; step 100")
    sizes = np.rint(np.diff([24 * float(row["epoch"]) for row in rows])).astype(int)
    assert set(sizes) == {"full": {24}, "1": {1}, "5": {5}, "2..9": set(range(2, 10))}[batch]
    expected = Descent(ravine.folder / plane, optimizer)
    for size, row in zip(sizes, rows[1:]):
        expected.step(0.002, size)
        assert theta_of(row) == approx(expected.theta, rel=1e-10, abs=1e-12)
        residuals = expected.terms @ expected.theta - expected.target
        assert float(row["loss"]) == approx(np.mean(residuals**2) / 2, rel=1e-10)


@pytest.mark.parametrize("batch", ["auto", "full", "1", "5", "2..9"])
def test_every_optimizer_descends_with_every_kind_of_batch(ravine, plane, batch):
    count = ravine("--reference").out.split("## Optimizers")[1].split("##")[0].count("\n| `")
    results = ravine.json(f"batch {batch}" + "; optimizer next; run 2e5; reset" * count, plane)
    assert len({result["optimizer"] for result in results[1:]}) == count >= 18
    assert not {r["optimizer"]: r["excess"] for r in results[1:] if not r["excess"] < 0.01}


@pytest.mark.parametrize("optimizer, sizes", [("gd", {24}), ("sgd", {1}), ("asgd", {1})])
def test_the_usual_batch(ravine, plane, optimizer, sizes):
    assert {ravine.last(f"optimizer {optimizer}; step 24", plane)["epoch"]} == sizes


def test_a_seed_fixes_the_random_batches(ravine, plane):
    first, again, other = (
        ravine.last(f"optimizer minibatch seed={seed}; step 50", plane, f"-j{jobs}")
        for seed, jobs in [(3, 1), (3, 2), (4, 1)]
    )
    assert first == again and first["params"] != other["params"]
    assert 2 * 50 <= first["epoch"] * 24 <= 8 * 50


SCHEDULES = {
    "schedule=inverse decay=0.1": lambda t: 1 / (1 + 0.1 * t),
    "schedule=exp decay=0.1": lambda t: math.exp(-0.1 * t),
    "schedule=sqrt decay=0.1": lambda t: 1 / math.sqrt(1 + 0.1 * t),
    "schedule=step decay=0.1 every=7": lambda t: 0.9 ** (t // 7),
    "schedule=cosine period=30": lambda t: (1 + math.cos(math.pi * min(t, 30) / 30)) / 2,
}


@pytest.mark.parametrize("settings", SCHEDULES)
def test_schedules(ravine, plane, settings):
    expected = Descent(ravine.folder / plane, "gd")
    for step, row in enumerate(trace(ravine, plane, f"optimizer gd lr=0.01 {settings}; step 40")):
        rate = 0.01 * SCHEDULES[settings](step)
        assert float(row["lr"]) == approx(rate, rel=1e-12, abs=1e-17)
        assert theta_of(row) == approx(expected.theta, rel=1e-10)
        expected.step(rate)


def rates(ravine, plane, commands):
    return [float(row["lr"]) for row in trace(ravine, plane, commands)]


def test_a_schedule_counts_from_the_end_of_the_warmup(ravine, plane):
    found = rates(ravine, plane, "set lr=0.01 schedule=cosine period=10 warmup=4; step 14")
    rising = [0.01 * (t + 1) / 4 for t in range(4)]
    falling = [0.005 * (1 + math.cos(math.pi * t / 10)) for t in range(11)]
    assert found == pytest.approx(rising + falling, abs=1e-15)


def test_doubling_the_rate_during_a_warmup_doubles_the_full_rate(ravine):
    for steps in 0, 30:
        commands = "surface bowl; optimizer gd lr=0.1 warmup=100; " + "step; " * steps
        assert ravine.last(commands + "lr *2; step 200")["lr"] == 0.2


def test_a_stream_obeys_the_plateau_schedule(ravine):
    noise = random.Random(1)
    x = [noise.uniform(0, 1) for _ in range(3000)]
    table = ravine.table(x=x, y=[2 * each + noise.gauss(0, 1) for each in x])
    end = ravine.last(f"optimizer sgd lr=0.0625 schedule=plateau patience=200; stream {table}")
    assert math.log2(end["lr"]) in range(-18, -6)


def test_warmup_rises_evenly_to_the_rate(ravine, plane):
    found = rates(ravine, plane, "set lr=0.01 warmup=5; step 8")
    assert found == approx([0.002, 0.004, 0.006, 0.008] + [0.01] * 5)


def test_plateau_lowers_the_rate_only_once_progress_stops(ravine, plane):
    found = rates(ravine, plane, "optimizer sgd lr=0.005 schedule=plateau; step 20000")
    assert found[:10] == [0.005] * 10 and found[-1] < 0.005 and found == sorted(found)[::-1]


def test_a_new_rate_restarts_the_schedule(ravine, plane):
    found = rates(ravine, plane, "set lr=0.01 decay=0.5; step 4; lr 0.006; step 2")
    assert found[3:] == approx([0.01 / 2.5, 0.006, 0.006 / 1.5, 0.003])


def test_a_new_decay_or_schedule_makes_no_jump(ravine, plane):
    commands = "set lr=0.01 decay=0.5; step 2; decay 1; step 3; schedule exp; step"
    assert rates(ravine, plane, commands)[2:] == approx(
        [0.005, 0.005 / 2, 0.005 / 3, 0.005 / 4, 0.005 / 4 / math.e]
    )


def use_absolute_loss(descent):
    descent.slope = np.sign
    descent.switch("momentum")


@pytest.mark.parametrize(
    "change, effect",
    [
        ("optimizer adam", lambda descent: descent.switch("adam")),
        ("optimizer momentum", lambda descent: descent.switch("momentum")),
        ("loss mae", use_absolute_loss),
        ("set tol=1e-3 speed=5 beta2=0.5", lambda descent: None),
    ],
)
def test_what_a_live_change_keeps(ravine, plane, change, effect):
    expected = Descent(ravine.folder / plane, "momentum")
    for step in range(20):
        if step == 10:
            effect(expected)
        expected.step(0.002)
    found = trace(ravine, plane, f"lr 0.002; step 10; {change}; step 10")[-1]
    assert theta_of(found) == approx(expected.theta, rel=1e-10)


def test_a_new_scale_keeps_the_coefficients_and_clears_the_memory(ravine, plane):
    _, before, after, last = ravine.json("lr 0.002; step 10; scale none; status; step", plane)
    assert after["params"] == approx(before["params"], rel=1e-12)
    expected = Descent(ravine.folder / plane, "momentum")
    expected.theta = np.array(list(before["params"].values()))
    expected.step(0.002)
    assert list(last["params"].values()) == approx(expected.theta, rel=1e-10)


def test_reduce_sum_sums_the_gradient_and_the_loss(ravine, plane):
    mean = ravine.last("optimizer gd scale=none lr=0.0024; step 9", plane)
    total = ravine.last("optimizer gd scale=none lr=0.0001 reduce=sum; step 9", plane)
    assert total["params"] == approx(mean["params"]) and total["loss"] == approx(24 * mean["loss"])


def test_momentum_has_not_converged_while_it_flies_through_the_optimum(ravine):
    houses = ravine.data / "houses.csv"
    passing, ended, later = ravine.json("step; run; step 5", houses)[-3:]
    assert passing["excess"] < 1e-10 and passing["state"] == "paused"
    assert ended["state"] == "converged" and later["excess"] < 1e-3
    assert ravine.last("optimizer gd; run", houses)["step"] == 1
