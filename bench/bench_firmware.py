"""Exported C on emulated Cortex-M cores: instructions, flash and RAM, beside cminpack.

SENSOR names a file of x, y and z with a radius near 3000, in place of the synthetic one.
CMINPACK names a folder of cminpack's source; without it the peer is left out.
"""

import os
import re
import sys
from pathlib import Path

import numpy as np
import synthetic
from harness import agree, ravine, report

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests/cli"))
from firmware import rig  # noqa: E402

FORMULA = "3000 = sqrt((gx*(x-bx))^2 + (gy*(y-by))^2 + (gz*(z-bz))^2) with"
# Each with its parameters where the peer has it, and the most instructions on an M4F.
FITS = {
    "Nine terms": ("1 ~ x^2 + y^2 + z^2 + x*y + x*z + y*z + x + y + z", 9, 50_000),
    "Nine terms with an intercept": (
        "x^2+y^2+z^2 ~ x+y+z + (x^2-z^2) + (y^2-z^2) + x*y+x*z+y*z",
        0,
        50_000,
    ),
    "Six-parameter formula": (
        f"{FORMULA} bx=mean(x) by=mean(y) bz=mean(z) gx=1 gy=1 gz=1",
        6,
        60_000,
    ),
    "Ellipsoid, with its calibration and verdict": ("ellipsoid(x, y, z)", 0, 50_000),
}
PEER_FILES = "lmder1 lmder lmpar qrfac qrsolv enorm dpmpar".split()


def sensor(folder):
    if "SENSOR" in os.environ:
        return Path(os.environ["SENSOR"]).resolve()
    random = np.random.default_rng(0)
    points = random.normal(size=(76, 3))
    points *= 3000 / np.linalg.norm(points, axis=1, keepdims=True) * [0.95, 1.05, 1]
    points += [-900, 1200, 370] + random.normal(0, 35, points.shape)
    synthetic.write(folder / "sensor.csv", "xyz", points)
    return folder / "sensor.csv"


def by_peer(folder, machine):
    sources = [f"{os.environ['CMINPACK']}/{name}.c" for name in PEER_FILES]
    peer = machine.compile(folder, HERE / "firmware/minpack_peer.c")
    # As it stands it would take its roots and constants in double, which these cores do slowly.
    (folder / "single.h").write_text("#include <math.h>\n#define sqrt sqrtf\n#define fabs fabsf\n")
    options = "-D__cminpack_float__ -fsingle-precision-constant -include single.h".split()
    (instructions,), coefficients = machine.execute(folder, peer, *sources, *options)
    return instructions, coefficients


def flash(folder, machine, level):
    """The code and constants that a whole fit links, without libm and the compiler's helpers."""
    fit = machine.compile(folder, "fit.c", "c99", level, "-ffunction-sections", "-fdata-sections")
    kept = [f"-uravine_fit_{name}" for name in ("run", "coefficients", "derived")]
    rig.run(["arm-none-eabi-ld", "-r", "--gc-sections", *kept, fit, "-o", "kept.o"], folder)
    return int(re.search(r"\n\s*(\d+)", rig.run(["arm-none-eabi-size", "kept.o"], folder))[1])


def measure(folder, name, core, parameters, most):
    machine = rig.MACHINES[core]
    figures, coefficients = machine.run_with_fit(folder, "count.c")
    verdict, instructions, state, stack = map(int, figures)
    assert verdict == rig.CONVERGED
    figure, goal = f"{instructions:,} instructions", most if core == "m4f" else None
    if parameters and "CMINPACK" in os.environ:
        theirs, their_coefficients = by_peer(folder, machine)
        agree(coefficients, their_coefficients, 2e-3)
        figure += f" against {theirs:,.0f}: {theirs / instructions:.1f}x"
        goal = goal or theirs / 2
    report(f"{name}, {core}", figure, goal and f"{goal:,.0f}", not goal or instructions <= goal)
    code, ram = flash(folder, machine, "-O2"), state + stack
    figure = f"flash {code:,} ({flash(folder, machine, '-Os'):,} at -Os), RAM {state} + {stack}"
    goal = "" if parameters == 6 else "4 KB, 1 KB"
    report(f"{name}, {core}", figure, goal, code < 4096 and ram < 1024)


def run(folder):
    if not rig.MACHINES["m4f"].is_installed():
        print("skipped: needs arm-none-eabi-gcc and qemu-system-arm")
        return
    path = sensor(folder)
    for name, (model, parameters, most) in FITS.items():
        ravine(f"model {model}; optimizer newton; export c {folder}/fit.c force", path)
        rig.write_rows(folder, rig.rows_of(folder, rig.read_columns(path)), PARAMETERS=parameters)
        for core in "m4f", "m0":
            measure(folder, name, core, parameters, most)
