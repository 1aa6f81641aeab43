"""Exported C compiles cleanly and retraces ravine's run, here and on an emulated Cortex-M."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
STRICT = "-std=c99 -O1 -Wall -Wextra -Wpedantic -Wdouble-promotion -Wshadow -Werror".split()
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
STEPS = 150

# With a tiny eps RMSProp ends up bouncing, in a phase that the first rounding error decides.
OPTIMIZERS = (
    ["rmsprop eps=0.01"]
    + """gd sgd minibatch momentum nesterov asgd adagrad adam adamw
    amsgrad nadam adamax adadelta radam adabelief lion""".split()
)
LINEAR = "model y ~ a + b + a^2 + a*b"
# At the usual start the intercept's gradient is only rounding, which Adam's kin would magnify.
OFF_CENTRE = f"{LINEAR}; start intercept=90"
SETUPS = [
    "model 1 ~ a^2 + b^2 + a + b",
    "model y ~ 1",
    "model log(y) ~ sqrt(abs(a)) + (b > 2000) + a^3 + max(a, b)/-w + a*colour + colour",
    "model y ~ a + 2*a + b",
    "model y = p*sigmoid(q*a) - softplus(-b/s) + if(w > 1, k, -k) with p=90 q=0.001 s=500 k=1",
    "model y = p*w^q + k*b with p=50 q=0.5 k=0; set scale whiten; set l2 0.1",
    "model kind ~ a + b; loss logistic",
    "model sign ~ a + b; loss logistic; set l2 0.01",
    f"{LINEAR}; loss mse; set reduce sum",
    f"{LINEAR}; set reduce=sum l2=30 batch=7",
    f"{LINEAR}; loss huber; set scale range",
    f"{LINEAR}; loss mae; optimizer gd lr=0.001",
    f"{LINEAR}; loss quantile tau=0.8; optimizer gd lr=0.001",
    f"{LINEAR}; loss = w*sqrt(1 + r^2) + (h - y)^2/100",
    f"{LINEAR}; set scale whiten; set l1=0.5 l2=0.1; optimizer gd lr=0.01",
    f"{LINEAR}; set scale 1000; start intercept=50 a=0.01",
    f"{LINEAR}; set scale none; optimizer adam lr=1e-8",
    f"{LINEAR}; set clip=0.05 warmup=20",
    f"{LINEAR}; set batch=7 shuffle=off reduce=sum decay=0.5 decay_per=epoch",
    f"{LINEAR}; set batch=5..9 seed=77 precision=f32",
    *(
        f"{LINEAR}; optimizer gd schedule={schedule} decay=0.05 every=10 period=100"
        for schedule in ("inverse", "exp", "sqrt", "step", "cosine")
    ),
]


@pytest.fixture
def columns():
    """Synthetic, with raw values in the thousands."""
    random = np.random.default_rng(5)
    a, b = np.round(random.normal([[500], [2000]], 900, (2, 60)))
    y = np.round(100 + a / 70 - b / 150 + a * b / 9e5 + random.normal(0, 4, 60), 1)
    high = y + random.normal(0, 15, 60) > 95
    return {
        "a": a,
        "b": b,
        "w": np.round(random.uniform(0.5, 2, 60), 2),
        "colour": random.choice(["red", "green", "blue"], 60),
        "kind": np.where(high, "yes", "no"),
        "sign": np.where(high, 1, -1),
        "y": y,
    }


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_rows(folder, columns, measured=True):
    """Writes rows.h with the columns that fit.c lists, and text as the numbers that it gives."""
    listed = re.findall(r"^// +row\[\d+\]  (\w+)(.*)", (folder / "fit.c").read_text(), re.M)
    numbers = []
    for name, labels in listed:
        codes = {label: code for code, label in re.findall(r"(\d+) for (\w+)", labels)}
        numbers.append([float(codes.get(value, value)) for value in columns[name]])
    rows = ",\n".join(", ".join(f"{value}f" for value in row) for row in zip(*numbers))
    (folder / "rows.h").write_text(
        f"enum {{ ROWS = {len(numbers[0])}, STEPS = {STEPS} }};\n"
        f"enum {{ MEASURED_ROWS = {'ROWS' if measured else 0} }};\n"
        f"static const float rows[] = {{\n{rows}}};\n"
    )


def on_this_machine(folder):
    for compiler in COMPILERS:
        run([compiler, *STRICT, "-I.", HERE / "firmware/main.c", "fit.c", "-lm"], folder)
    return run(["./a.out"], folder)


def on_cortex_m(board, *cpu):
    def build_and_run(folder):
        if not (shutil.which("arm-none-eabi-gcc") and shutil.which("qemu-system-arm")):
            pytest.skip("needs arm-none-eabi-gcc and qemu-system-arm")
        sources = [HERE / "firmware/main.c", HERE / "firmware/cortex_m.c", "fit.c"]
        link = ["--specs=rdimon.specs", "-Wl,--section-start=.vectors=0", "-lm"]
        run(["arm-none-eabi-gcc", "-mthumb", *cpu, *STRICT, "-I.", *sources, *link], folder)
        emulator = f"qemu-system-arm -M {board} -semihosting -display none -serial null"
        return run([*emulator.split(), "-monitor", "none", "-kernel", "a.out"], folder)

    return build_and_run


def assert_retraces(ravine, columns, setup, machine=on_this_machine, measured=False):
    ended = ravine.last(
        f"{setup}; step {STEPS}; export c fit.c; export predictions fit.csv; status",
        ravine.table(**columns),
    )
    with (ravine.folder / "fit.csv").open() as file:
        predicted = np.array([float(row["prediction"]) for row in csv.DictReader(file)])
    write_rows(ravine.folder, columns, measured)
    lines = [np.array(line.split(), float) for line in machine(ravine.folder).splitlines()]
    stepped, fitted, (loss,), predictions = lines
    expected = list(ended["params"].values())
    assert fitted == pytest.approx(expected, rel=1e-5)
    assert stepped == pytest.approx(expected, rel=2e-4)
    assert loss == pytest.approx(ended["loss"], rel=1e-4)
    assert predictions == pytest.approx(predicted, abs=1e-5 * abs(predicted).max())


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer(ravine, columns, optimizer):
    assert_retraces(ravine, columns, f"{OFF_CENTRE}; optimizer {optimizer}")


@pytest.mark.parametrize("setup", SETUPS)
@pytest.mark.parametrize("measured", [True, False])
def test_models_losses_and_settings(ravine, columns, setup, measured):
    assert_retraces(ravine, columns, setup, measured=measured)


@pytest.mark.parametrize(
    "setup",
    [
        "model 1 ~ a^2 + b^2 + a + b",
        "model 1 ~ a^2 + b^2 + a + b; set scale whiten",
        "model 1 ~ a^2 + b^2 + a + b; set scale range; set l2 0.01",
        "model y = p*w^q + k*b with p=50 q=0.5 k=0",
        "model y = p*w^q + k*b with p=50 q=0.5 k=0; set scale whiten",
        "model kind ~ a + b; loss logistic",
        LINEAR,
        f"{LINEAR}; set scale whiten; start intercept=50 a=0.01 b=0 a^2=0 a*b=0",
        f"{LINEAR}; loss huber delta=3; set scale range; set l2 0.1",
        "model y ~ w; set scale none; set l2 0.1",
    ],
)
def test_other_rows_descend_as_they_would_in_ravine(ravine, columns, setup):
    setup += "; optimizer nesterov lr=0.02"
    ravine.json(f"{setup}; export c fit.c", ravine.table(**columns))
    other = {name: values[:40] for name, values in columns.items()}
    other.update(a=other["a"] * 3 - 800, b=other["b"] / 2, y=other["y"] * 2, w=other["w"] * 1.5)
    expected = ravine.last(f"{setup}; step {STEPS}", ravine.table(**other))["params"]
    write_rows(ravine.folder, other)
    stepped = np.array(on_this_machine(ravine.folder).splitlines()[0].split(), float)
    assert stepped == pytest.approx(list(expected.values()), rel=2e-4)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_on_a_cortex_m4_with_floating_point(ravine, columns, optimizer):
    machine = on_cortex_m("mps2-an386", "-mcpu=cortex-m4", "-mfloat-abi=hard")
    assert_retraces(ravine, columns, f"{OFF_CENTRE}; optimizer {optimizer}", machine)


@pytest.mark.parametrize("setup", SETUPS[2:7:2])
def test_on_a_cortex_m3_without(ravine, columns, setup):
    machine = on_cortex_m("mps2-an385", "-mcpu=cortex-m3")
    assert_retraces(ravine, columns, setup, machine, measured=True)


def test_it_needs_only_the_maths_library_and_holds_the_engines_own_rule(ravine, columns):
    ravine.json(f"{LINEAR}; optimizer rmsprop batch=4; export c fit.c", ravine.table(**columns))
    text = (ravine.folder / "fit.c").read_text()
    assert text.startswith("// SPDX-License-Identifier: 0BSD\n")
    assert re.findall(r"^#include (.*)", text, re.M) == ["<stdint.h>", "<math.h>"]
    assert (HERE.parents[1] / "src/optim/rules/rmsprop.h").read_text().split("\n\n")[1] in text
    assert not re.search(r"\b(double|malloc|adam_step)\b", text)


def test_rates_of_lr_auto_are_found_without_a_run(ravine, columns):
    table = ravine.table(**columns)
    ravine.json(f"{LINEAR}; optimizer sgd; export c fit.c", table)
    before = (ravine.folder / "fit.c").read_text()
    ravine.json(f"{LINEAR}; optimizer sgd; run; export c fit.c force", table)
    after = (ravine.folder / "fit.c").read_text()
    rates = re.compile(r"rates\[\] = \{[^}]*,[^}]*\}")
    assert rates.search(before)[0] == rates.search(after)[0]


def test_names_stay_text(ravine):
    names = ["a */ b", "ends in \\", "trigraph ??/", "@name@ \u202e", "adam_step", "y"]
    random = np.random.default_rng(1)
    table = ravine.table(**dict(zip(names, random.normal(size=(6, 20)))))
    ravine.json("step; export c '2 odd-name.c'", table)
    text = (ravine.folder / "2 odd-name.c").read_text()
    assert "row[0]  a */ b\n" in text and "ravine_2_odd_name_step" in text
    for compiler in COMPILERS:
        run([compiler, *STRICT, "-c", "2 odd-name.c"], ravine.folder)


@pytest.mark.parametrize(
    "setup, named",
    [
        ("optimizer auto", "optimizer auto"),
        ("set schedule plateau", "schedule plateau"),
        ("set precision q16.16", "precision q16.16"),
        ("surface beale", "a surface"),
        ("model y ~ a^20", "a^20"),
        ("model y ~ (a + 1e10)", "(a+1e10)"),
    ],
)
def test_what_cannot_be_exported_is_refused_by_name(ravine, columns, setup, named):
    outcome = ravine(ravine.table(**columns), "-e", f"{setup}; export c fit.c")
    assert outcome.status == 1 and f"cannot export {named} as C" in outcome.err
    assert not (ravine.folder / "fit.c").exists()
