"""The screen as a terminal sees it: start-up, frames, bytes, key echo and idle CPU."""

import fcntl
import os
import pty
import random
import select
import signal
import statistics
import struct
import termios
import time
from pathlib import Path

from harness import RAVINE, report

FRAME_BEGIN, FRAME_END = b"\x1b[?2026h", b"\x1b[?2026l"
DOSE = Path(os.environ["RAVINE_DATA"]) / "dose.csv"


class Screen:
    """ravine on a 200x50 pseudo-terminal."""

    def __init__(self, folder, *arguments):
        env = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": str(folder)}
        env["COLORTERM"] = "truecolor"
        env.pop("XDG_STATE_HOME", None)
        env.pop("NO_COLOR", None)
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
            os.execve(RAVINE, [RAVINE, *map(str, arguments)], env)
        self.began = time.perf_counter()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)

    def read(self, seconds, wanted=None):
        """What it sends in that time, or until `wanted` comes."""
        sent, end = bytearray(), time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.terminal], [], [], left)[0]:
                sent += os.read(self.terminal, 1 << 16)
            if wanted and wanted in sent:
                return sent
        if wanted:
            raise RuntimeError(f"the screen never showed {wanted}")
        return sent

    def cpu_seconds(self):
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def frame_sizes(sent):
    """The size of each whole frame that changed something."""
    parts = sent.split(FRAME_END)[1:-1]
    return [len(part + FRAME_END) for part in parts if part != FRAME_BEGIN]


def first_frame(folder):
    times = []
    for _ in range(11):
        with Screen(folder) as screen:
            sent = screen.read(10, b"running")
            if FRAME_END not in sent.partition(b"running")[2]:
                screen.read(10, FRAME_END)
            times.append(1000 * (time.perf_counter() - screen.began))
    median = statistics.median(times)
    report("start to the demo's first picture", f"{median:.1f} ms", "50 ms", median <= 50)


def frame_rate(folder, work, commands, seconds=5):
    with Screen(folder, DOSE, "-i", "-e", f"set scale=none speed=200; {commands}") as screen:
        screen.read(10, b"running")
        screen.read(0.5)
        cpu = screen.cpu_seconds()
        sizes = frame_sizes(screen.read(seconds))
        share = (screen.cpu_seconds() - cpu) / seconds
    rate = (len(sizes) + 1) / seconds
    figure = f"{rate:.1f} frames a second, {share:.0%} of a core"
    report(f"{work} at 200x50", figure, "60 a second", round(rate) >= 60)


def output(folder, work, *arguments):
    with Screen(folder, *arguments) as screen:
        sizes = frame_sizes(screen.read(60, b"converged at"))
    mean = statistics.mean(sizes)
    figure = f"{mean:.0f} bytes a frame, at most {max(sizes):,}"
    report(f"output of {work} at 200x50", figure, "4 KB on average", mean < 4096)


def write_table(path, rows):
    dice = random.Random(1)
    with open(path, "w") as table:
        table.write("x,y\n")
        for _ in range(rows):
            x = dice.uniform(1, 4)
            table.write(f"{x:.4f},{5 + x + dice.gauss(0, 1):.4f}\n")


def key_echo(folder, rows):
    """Huber loss keeps the worker on the rows, and the speed keeps it flat out."""
    write_table(folder / "echo.csv", rows)
    commands = "loss huber; set speed=1e9 lr=1e-7; step 1000000000000"
    dice, times = random.Random(1), []
    with Screen(folder, folder / "echo.csv", "-i", "-e", commands) as screen:
        screen.read(60, b"running")
        for key in [b"Q", b"W"] * 150:
            screen.read(dice.uniform(0.005, 0.025))
            began = time.perf_counter()
            os.write(screen.terminal, key)
            screen.read(10, key)
            times.append(1000 * (time.perf_counter() - began))
            os.write(screen.terminal, b"\x7f")
    worst = statistics.quantiles(times, n=100)[98]
    figure = f"{worst:.1f} ms at the 99th percentile, median {statistics.median(times):.1f}"
    report(f"key echo during a run on {rows:,} rows", figure, "20 ms", worst <= 20)


def idle(folder, seconds=3):
    with Screen(folder, DOSE, "-i", "-e", "set speed 1e6; run") as screen:
        screen.read(10, b"converged")
        screen.read(1)
        cpu = screen.cpu_seconds()
        sent = screen.read(seconds)
        used = screen.cpu_seconds() - cpu
    figure = f"{1000 * used:.3g} ms of CPU and {len(sent)} bytes in {seconds} s"
    report("idle", figure, "none", used == 0 and not sent)


def run(folder):
    first_frame(folder)
    frame_rate(folder, "an ordinary run", "optimizer gd lr=0.01; step 100000")
    frame_rate(folder, "an 8-way race in rotating 3D", "race all; view 3d; view spin on; step 9999")
    output(folder, "a default run", DOSE.with_name("sensor.csv"))
    output(folder, "the demo")
    for rows in (100, 1_000_000):
        key_echo(folder, rows)
    idle(folder)
