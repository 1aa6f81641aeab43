"""Seeded synthetic tables for the benchmarks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass
class Table:
    path: Path
    terms: np.ndarray  # with a first column of ones
    target: np.ndarray

    @property
    def optimum(self):
        return np.linalg.lstsq(self.terms, self.target, rcond=None)[0]


def write(path, names, values):
    header = "# synthetic\n" + ",".join(names)
    with open(path, "w") as file:
        np.savetxt(file, values, fmt="%.4f", delimiter=",", header=header, comments="")


def linear(folder, rows, parameters, seed=0, classes=False, name=None):
    """Correlated inputs of size about 1, and a noisy target with a few outliers."""
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(rows, parameters - 1)) + 0.5 * random.normal(size=(rows, 1))
    signal = 1 + inputs @ random.normal(size=parameters - 1) / np.sqrt(parameters)
    if classes:
        target = (signal + random.logistic(size=rows) > 0).astype(float)
    else:
        target = signal + 0.3 * random.standard_t(4, size=rows)
    values = np.column_stack([inputs, target]).round(4)
    path = folder / (name or f"linear-{rows}-{parameters}-{seed}-{classes:d}.csv")
    if not path.exists():
        write(path, [f"x{j}" for j in range(1, parameters)] + ["y"], values)
    return Table(path, np.column_stack([np.ones(rows), values[:, :-1]]), values[:, -1])


def saturating(folder, rows):
    """y = 2(1 - exp(-1.5x)) + 0.5 with noise. Its one term is x."""
    random = np.random.default_rng(0)
    x = random.uniform(0, 3, rows)
    values = np.column_stack([x, 2 * (1 - np.exp(-1.5 * x)) + 0.5 + random.normal(0, 0.1, rows)])
    values = values.round(4)
    path = folder / f"saturating-{rows}.csv"
    write(path, ["x", "y"], values)
    return Table(path, values[:, 0], values[:, 1])
