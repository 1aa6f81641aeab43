"""What every benchmark needs: running ravine, timing, and one way to report."""

import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass

RAVINE = os.environ["RAVINE"]


@dataclass
class Process:
    seconds: float
    megabytes: float
    objects: list


def ravine(commands, *arguments, stdin=None):
    """Runs the commands with --json; returns the whole process's time and peak memory."""
    # GNU time starts it, since a child of this process would inherit its peak memory.
    with tempfile.NamedTemporaryFile("r") as peak:
        call = ["time", "-qf%M", "-o", peak.name, RAVINE, "--json", *map(str, arguments)]
        began = time.perf_counter()
        done = subprocess.run([*call, "-e", commands], stdin=stdin, capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode not in (0, 4):
            raise RuntimeError(f"ravine -e '{commands}': {done.stderr}")
        objects = [json.loads(line) for line in done.stdout.splitlines()]
        return Process(seconds, int(peak.read()) / 1024, objects)


def fastest(work, repeats=5):
    """The least time that `work` takes, and its last result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def report(work, figure, goal="", met=True):
    verdict = f"{'met' if met else 'MISSED'}: {goal}" if goal else ""
    print(f"{work:<58} {figure:<42} {verdict}", flush=True)


def report_ratio(work, ours, theirs, unit, goal=None):
    """Reports two times in the same unit; `goal` is the least ratio wanted."""
    ratio = theirs / ours
    figure = f"{ours:.3g} against {theirs:.3g} {unit}: {ratio:.1f}x"
    report(work, figure, f"{goal}x" if goal else "", goal is None or ratio >= goal)


class Warm:
    """A ravine that stays open, so that a command is timed without the start or the loading."""

    def __init__(self, setup, *arguments):
        self.process = subprocess.Popen(
            [RAVINE, "--json", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self(setup)

    def __call__(self, commands):
        """The objects that the commands print."""
        # Asking for a setting costs nothing, and its answer marks the end.
        print(f"{commands}\nset speed", file=self.process.stdin, flush=True)
        objects = []
        for line in self.process.stdout:
            objects.append(json.loads(line))
            if objects[-1]["command"] == "set":
                return objects[:-1]
        raise RuntimeError(f"ravine failed at '{commands}'")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()


def agree(ours, theirs, tolerance=1e-6):
    """Stops the benchmark unless both sides reached the same numbers."""
    pairs = zip(ours, theirs) if hasattr(ours, "__len__") else [(ours, theirs)]
    for our, their in pairs:
        if not math.isclose(our, their, rel_tol=tolerance):
            raise RuntimeError(f"ravine reached {our}, and its peer {their}")
