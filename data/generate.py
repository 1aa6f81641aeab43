#!/usr/bin/env python3
"""Writes the synthetic sets beside this script, or into the folder given.

Only Random.random() is drawn on: Python keeps its sequence the same in every release.
"""

import math
import random
import sys
from pathlib import Path
from statistics import NormalDist


class Dice(random.Random):
    def between(self, low, high):
        return low + (high - low) * self.random()

    def noise(self, spread):
        return NormalDist(0, spread).inv_cdf(self.random())


def dose(dice):
    """response = 5 + 1.2 dose + noise. Unscaled, its cost is a ravine."""
    yield "dose", "response"
    for x in sorted(dice.between(1, 4) for _ in range(60)):
        yield f"{x:.2f}", f"{5 + 1.2 * x + dice.noise(0.3):.2f}"


def spring(dice):
    """stretch = 3 + 2 force + noise. The force is centred, so the cost is a round bowl."""
    yield "force", "stretch"
    for row in range(41):
        x = (row - 20) * 0.085
        yield f"{x:.3f}", f"{3 + 2 * x + dice.noise(0.6):.2f}"


def houses(dice):
    """price = 50000 + 1200 area + noise. Unscaled, no rate suits both coefficients."""
    yield "area", "price"
    for _ in range(50):
        area = round(dice.between(40, 220))
        yield area, int(round(50000 + 1200 * area + dice.noise(15000), -2))


def outliers(dice):
    """minutes = 10 + 2 km + noise, and five long trips took about 35 minutes more."""
    yield "km", "minutes"
    for row in range(50):
        km = 1 + 0.38 * row
        delay = dice.between(28, 42) if row in (36, 40, 43, 46, 48) else 0
        yield f"{km:.1f}", f"{10 + 2 * km + dice.noise(1.2) + delay:.1f}"


def classes(dice):
    """Two overlapping classes, for `loss logistic`."""
    yield "study", "sleep", "passed"
    for row in range(100):
        passed = row % 2
        study, sleep = 4 + 3 * passed + dice.noise(1.4), 6 + 1.3 * passed + dice.noise(0.9)
        yield f"{study:.1f}", f"{sleep:.1f}", passed


def charge(dice):
    """volts = 5 (1 - exp(-0.4 seconds)) + noise."""
    yield "seconds", "volts"
    for row in range(1, 49):
        seconds = row / 4
        yield seconds, f"{5 * (1 - math.exp(-0.4 * seconds)) + dice.noise(0.1):.3f}"


def ellipsoid(rows, radius, offset, noise, cover=1.0, spikes=0):
    """A three-axis sensor turned in a steady field; `cover` is the share of the sphere seen."""

    def readings(dice):
        centre = [dice.between(-offset, offset) for _ in range(3)]
        gains = [radius * dice.between(0.9, 1.1) for _ in range(3)]
        yield "x", "y", "z"
        for row in range(rows):
            up, turn = dice.between(1 - 2 * cover, 1), dice.between(0, math.tau)
            ring = math.sqrt(1 - up * up)
            direction = ring * math.cos(turn), ring * math.sin(turn), up
            spread = radius / 5 if row % 10 == 9 and row < 10 * spikes else noise
            axes = zip(centre, gains, direction)
            yield [round(mid + gain * part + dice.noise(spread)) for mid, gain, part in axes]

    readings.__doc__ = (
        f"Readings on {cover:.0%} of an ellipsoid of radius about {radius}, "
        f"with noise of {noise}{f' and {spikes} spikes' if spikes else ''}."
    )
    return readings


def compass(dice):
    """A two-axis magnetometer turned level beside iron, so its circle is moved and stretched."""
    yield "east", "north"
    for row in range(90):
        turn = math.radians(4 * row + dice.noise(1))
        x, y = 400 * math.cos(turn), 400 * math.sin(turn)
        east, north = 310 + 1.2 * x + 0.25 * y, -140 + 0.25 * x + 0.85 * y
        yield round(east + dice.noise(5)), round(north + dice.noise(5))


def bench(dice):
    """40 sensors on a test bench. U13 is noisy, U29 has a dead axis, U34 was hardly turned."""
    yield "unit", "x", "y", "z"
    for unit in range(1, 41):
        noise, cover = 140 if unit == 13 else 25, 0.04 if unit == 34 else 1
        _, *rows = ellipsoid(50, 2800, 300, noise, cover)(dice)
        for x, y, z in rows:
            yield f"U{unit:02}", x, y, 0 if unit == 29 else z


SETS = {
    "dose": dose,
    "spring": spring,
    "houses": houses,
    "outliers": outliers,
    "classes": classes,
    "charge": charge,
    "compass": compass,
    "bench": bench,
    "sensor": ellipsoid(80, 2800, 300, 25),
    "sensors/unit01": ellipsoid(80, 2800, 300, 25),
    "sensors/unit02": ellipsoid(60, 3000, 150, 10),
    "sensors/unit03": ellipsoid(100, 2500, 600, 60),
    "sensors/unit04": ellipsoid(50, 900, 100, 15),
    "sensors/unit05": ellipsoid(70, 6000, 500, 40),
    "sensors/unit06": ellipsoid(90, 2800, 300, 25, cover=0.5),
    "sensors/unit07": ellipsoid(55, 2800, 300, 20, cover=0.25),
    "sensors/unit08": ellipsoid(75, 2000, 1500, 30),
    "sensors/unit09": ellipsoid(85, 2800, 300, 25, spikes=5),
    "sensors/unit10": ellipsoid(65, 3200, 200, 150),
    "sensors/unit11": ellipsoid(95, 1500, 3000, 10),
    "sensors/unit12": ellipsoid(50, 3000, 400, 5, cover=0.1),
}


def main():
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for name, rows in SETS.items():
        path = folder / f"{name}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = ["# Synthetic data, made by generate.py.", f"# {rows.__doc__}"]
        lines += [",".join(map(str, row)) for row in rows(Dice(name))]
        path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
