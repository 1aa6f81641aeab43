"""Builds and runs an exported fit.c: here, on emulated Cortex-M cores and on an ATmega328P."""

import csv
import ctypes
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
CONVERGED, BUDGET, DIVERGED, DEGENERATE = range(4)
WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror".split()
LANGUAGES = {"c99": ["-std=c99"], "c++11": ["-xc++", "-std=c++11"]}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout + done.stderr


@dataclass
class Machine:
    compiler: str
    flags: str
    board: str = ""  # a file here, and what linking it needs
    emulator: str = ""

    def is_installed(self):
        return all(shutil.which(tool) for tool in [self.compiler, *self.emulator.split()[:1]])

    def compile(self, folder, source, language="c99", *options):
        made = f"{Path(source).stem}.o"
        flags = [*self.flags.split(), *LANGUAGES[language], *WARNINGS, "-I.", f"-I{HERE}", *options]
        run([self.compiler, *flags, "-c", source, "-o", made], folder)
        return made

    def execute(self, folder, *objects):
        """Links the objects and runs them. Gives each line that they report, as numbers."""
        board, *link = self.board.split()
        flags = [*self.flags.split(), "-std=gnu99", HERE / board, *objects, *link, "-lm"]
        run([self.compiler, *flags, "-o", "program"], folder)
        output = run([*self.emulator.split(), "./program"], folder)
        # simavr breaks lines where it likes, and colours them.
        lines = re.sub(r"\x1b\[\d+m|[.\n]", "", output).split(";")[:-1]
        return [
            np.array([int(word, 16) for word in re.findall(r"=(\w{8})", line)], "u4").view("f4")
            for line in lines
        ]

    def run_with_fit(self, folder, program, language="c99"):
        """Runs a program of this folder, which is C, with fit.c built in the language."""
        objects = self.compile(folder, HERE / program), self.compile(folder, "fit.c", language)
        return [line.astype(float) for line in self.execute(folder, *objects)]


def cortex_m(cpu):
    # This board's core runs the M0's instructions too. Each takes a nanosecond of its clock.
    return Machine(
        "arm-none-eabi-gcc",
        f"-O2 -Wdouble-promotion -mthumb {cpu}",
        "cortex_m.c --specs=rdimon.specs -Wl,--section-start=.vectors=0",
        "qemu-system-arm -M mps2-an386 -icount shift=0 -semihosting -display none -serial null "
        "-monitor none -kernel",
    )


MACHINES = {
    "gcc": Machine("gcc", "-O1 -Wdouble-promotion", "host.c"),
    "clang": Machine("clang", "-O1 -Wdouble-promotion", "host.c"),
    "m0": cortex_m("-mcpu=cortex-m0"),
    "m4f": cortex_m("-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"),
    "avr": Machine(
        "avr-gcc",
        "-Os -mmcu=atmega328p -ffunction-sections",
        "atmega.c -Wl,--gc-sections",
        "simavr -m atmega328p -f 16000000",
    ),
}


def read_columns(path):
    with open(path, newline="") as file:
        names, *rows = csv.reader(line for line in file if not line.startswith("#"))
    return dict(zip(names, zip(*rows)))


def listed(folder, array):
    """What fit.c's first lines say of each element of an array."""
    return re.findall(rf"^// +{array}\[\d+\]  (.*)", (folder / "fit.c").read_text(), re.M)


def rows_of(folder, columns):
    """The columns that fit.c lists, with text as the numbers that it gives."""
    numbers = []
    for line in listed(folder, "row"):
        name, _, labels = line.partition(": 0 for ")
        codes = {label: code for code, label in enumerate(re.split(r", \d+ for ", labels))}
        codes.update({"": "nan", "NA": "nan"})
        numbers.append([float(codes.get(value, value)) for value in columns[name]])
    return np.array(numbers).T


def write_rows(folder, rows, **constants):
    values = ",\n".join(", ".join(f"{float(value)!r}f" for value in row) for row in rows)
    names = ", ".join(f"{name} = {value}" for name, value in constants.items())
    (folder / "rows.h").write_text(
        f"enum {{ ROWS = {len(rows)}, {names} }};\nstatic const float rows[] = {{\n{values}}};\n"
    )


class Fit:
    """The folder's fit.c, built here and called on arrays."""

    built = 0

    def __init__(self, folder, *options):
        Fit.built += 1
        library = folder / f"fit{Fit.built}.so"
        run(
            ["gcc", "-std=c99", *options, "-shared", "-fPIC", "fit.c", "-lm", "-o", library], folder
        )
        self.library = ctypes.CDLL(library)
        self.library.ravine_fit_predict.restype = (
            self.library.ravine_fit_loss.restype
        ) = ctypes.c_float
        self.names = {array: listed(folder, array) for array in ("coefficients", "derived")}
        self.state = np.zeros(1 << 16, "f4")

    def call(self, name, *arguments):
        given = [each.ctypes if isinstance(each, np.ndarray) else each for each in arguments]
        return getattr(self.library, f"ravine_fit_{name}")(*given)

    def on(self, name, rows):
        return self.call(name, self.state, np.ascontiguousarray(rows, "f4"), len(rows))

    def run(self, rows):
        return self.on("run", rows)

    def solve(self, rows):
        sums = np.zeros(1 << 12, "f4")
        for row in np.ascontiguousarray(rows, "f4"):
            self.call("add", sums, row)
        return self.call("solve", sums, self.state)

    def predict(self, rows):
        rows = np.ascontiguousarray(rows, "f4")
        return np.array([self.call("predict", self.state, row) for row in rows])

    def values(self, array):
        values = np.zeros(len(self.names[array]), "f4")
        self.call(array, self.state, values)
        return dict(zip(self.names[array], values.astype(float)))

    @property
    def coefficients(self):
        return np.array(list(self.values("coefficients").values()))
