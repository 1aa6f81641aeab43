"""Every command with every kind of model, loss and batch, from small tables to large ones.

It prints milliseconds, to show what grows faster than its job. SIZES=100x2,10000x20 picks sizes.
"""

import os
import time

import synthetic
from harness import Warm

SIZES = "100x2,100x20,10000x2,10000x20,10000x200,1000000x2,1000000x20,1000000x200"


def formula(parameters):
    terms = "".join(f" + b{j}*x{j}" for j in range(1, parameters))
    starts = "".join(f" b{j}=0" for j in range(1, parameters))
    return f"model y = 5*tanh((b0{terms})/5) with b0=0{starts}"


def kinds(parameters):
    yield "squared", "loss squared"
    yield "squared, batch 1", "batch 1"
    yield "huber", "loss huber"
    yield "huber, batch 10..30", "loss huber; batch 10..30"
    yield "mae", "loss mae"
    yield "l1", "l1 0.01"
    yield "logistic", "model (y > 1) ~ .; loss logistic; l2 1e-4"
    yield "typed loss", "loss = sqrt(1 + r^2)"
    yield "formula", formula(parameters)


def commands(folder):
    return {
        "prepare": "status",
        "step 100": "step 100",
        "back": "back 1",
        "params": "params",
        "solve": "solve",
        "why": "why",
        "tune": "tune lr=0.001..0.1:16 decay=0 steps=20 seeds=1",
        "race": "race all; step 10; race off; step 10",
        "auto": "optimizer auto; step 10",
        "save": f"save {folder}/run.rv force",
        "trace": f"export trace {folder}/trace.csv force",
        "picture": f"export picture {folder}/picture.png force",
    }


def milliseconds(ravine, command):
    began = time.perf_counter()
    ravine(command)
    return 1e3 * (time.perf_counter() - began)


def run(folder):
    for size in os.environ.get("SIZES", SIZES).split(","):
        rows, parameters = map(int, size.split("x"))
        path = synthetic.linear(folder, rows, parameters).path
        print(
            f"\n{f'{rows:,} x {parameters}':<20}", *(f"{n:>8}" for n in ["load", *commands(folder)])
        )
        for name, setup in kinds(parameters):
            with Warm("forget") as ravine:
                lines = [f"load {path}; {setup}", *commands(folder).values()]
                times = [milliseconds(ravine, line) for line in lines]
            print(f"{name:<20}", *(f"{each:8.1f}" for each in times), flush=True)
        path.unlink()
