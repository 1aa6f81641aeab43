"""One run against its peers, on the same data and to the same loss."""

import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import optax_peer
import synthetic
from harness import Warm, agree, fastest, report_ratio
from sklearn.linear_model import SGDRegressor

STEPS, RATE, DELTA = 200_000, 1e-4, 0.5
NANO = 1e9


@numba.njit(fastmath=True)
def numba_adam(terms, target, steps, rate):
    rows, size = terms.shape
    theta, m, v, gradient = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    history = np.empty(steps)
    power1 = power2 = 1.0
    for step in range(steps):
        gradient[:] = 0
        squares = 0.0
        for i in range(rows):
            residual = -target[i]
            for j in range(size):
                residual += terms[i, j] * theta[j]
            squares += residual * residual
            for j in range(size):
                gradient[j] += residual * terms[i, j]
        history[step] = squares / (2 * rows)
        power1 *= 0.9
        power2 *= 0.999
        for j in range(size):
            g = gradient[j] / rows
            m[j] = 0.9 * m[j] + 0.1 * g
            v[j] = 0.999 * v[j] + 0.001 * g * g
            theta[j] -= rate * m[j] / (1 - power1) / (np.sqrt(v[j] / (1 - power2)) + 1e-8)
    return history


def ensmallen_adam(folder, table):
    program, prefix = folder / "ensmallen_peer", Path(sys.prefix)
    source = Path(__file__).with_name("ensmallen_peer.cpp")
    flags = ["-O3", "-march=native", "-DNDEBUG", "-DARMA_NO_DEBUG", "-DARMA_DONT_USE_WRAPPER"]
    places = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    subprocess.run(
        ["c++", *flags, *places, source, "-o", program, "-lblas", "-llapack"], check=True
    )
    numbers = [*table.terms.shape, STEPS, RATE, *np.c_[table.terms, table.target].flat]
    done = subprocess.run([program], input=" ".join(map(str, numbers)), text=True, stdout=-1)
    return map(float, done.stdout.split())


def our_steps(table, setup, steps):
    with Warm(f"load {table.path}; set scale=none; {setup}") as ravine:
        seconds, objects = fastest(lambda: ravine(f"reset; step {steps}"))
    return seconds, objects[-1]["loss"]


def against_optax(work, ours, loss, size, steps, goal, rate=RATE):
    seconds, (last, _) = fastest(optax_peer.one_run(loss, np.zeros(size), steps, rate))
    agree(ours[1], last)
    report_ratio(work, ours[0] / steps * NANO, seconds / steps * NANO, "ns a step", goal)


def small_adam(folder):
    table = synthetic.linear(folder, 100, 6)
    adam = f"optimizer adam lr={RATE}"
    ours = our_steps(table, adam, STEPS)
    numba_adam(table.terms, table.target, 1, RATE)
    looped, history = fastest(lambda: numba_adam(table.terms, table.target, STEPS, RATE))
    compiled, last = ensmallen_adam(folder, table)
    for name, seconds, loss in ("a Numba loop", looped, history[-1]), ("ensmallen", compiled, last):
        agree(ours[1], loss)
        work = f"Adam, squared, 100 x 6: {name}"
        report_ratio(work, ours[0] / STEPS * NANO, seconds / STEPS * NANO, "ns a step", 8)
    against_optax("  Optax under jit", ours, optax_peer.squared(table), 6, STEPS, 16)
    against_optax("  Optax given X'X", ours, optax_peer.squared_from_gram(table), 6, STEPS, 2.5)

    huber = our_steps(table, f"{adam}; loss huber delta={DELTA}", STEPS)
    against_optax("Adam, Huber, 100 x 6: Optax", huber, optax_peer.huber(table, DELTA), 6, STEPS, 4)
    formula = f"if(abs(r) <= {DELTA}, r^2/2, {DELTA}*(abs(r) - {DELTA}/2))"
    typed = our_steps(table, f"{adam}; loss = {formula}", STEPS)
    agree(typed[1], huber[1])
    times = typed[0] / STEPS * NANO, huber[0] / STEPS * NANO
    report_ratio("Typed Huber: the built-in one", *times, "ns a step", 0.5)


def shuffled_sgd(folder, rows, parameters, epochs):
    table = synthetic.linear(folder, rows, parameters)
    steps = rows * epochs
    seconds, loss = our_steps(table, f"optimizer sgd lr={RATE}", steps)
    inputs = np.ascontiguousarray(table.terms[:, 1:])
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=RATE, max_iter=epochs, tol=None, random_state=0
    )
    theirs, fitted = fastest(lambda: peer.fit(inputs, table.target), repeats=3)
    # The two shuffle differently, so they agree only down to the noise floor.
    agree(loss, np.mean((fitted.predict(inputs) - table.target) ** 2) / 2, 1e-2)
    work = f"Shuffled SGD, {rows:,} x {parameters}: scikit-learn"
    report_ratio(work, seconds / steps * NANO, theirs / steps * NANO, "ns a row", 2)


def large_logistic(folder):
    table = synthetic.linear(folder, 100_000, 50, classes=True)
    ours = our_steps(table, "loss logistic; optimizer adam lr=0.01", 200)
    work = "Adam, logistic, 100,000 x 50: Optax"
    against_optax(work, ours, optax_peer.logistic(table), 50, 200, 2, rate=0.01)


def run(folder):
    small_adam(folder)
    shuffled_sgd(folder, 100, 6, epochs=20_000)
    shuffled_sgd(folder, 1_000_000, 20, epochs=3)
    large_logistic(folder)
