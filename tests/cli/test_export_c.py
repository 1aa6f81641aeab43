"""Exported C compiles cleanly and retraces ravine's run, here and on emulated microcontrollers."""

import csv
import os
import re
import subprocess

import numpy as np
import pytest
from firmware import rig

STEPS = 150


def optimizers_in_the_table():
    reference = subprocess.check_output([os.environ["RAVINE"], "--reference"], text=True)
    return re.search(r"^\| `optimizer` .*\| (.*) \|$", reference, re.M)[1].split(", ")


# With a tiny eps RMSProp ends up bouncing, in a phase that the first rounding error decides.
OPTIMIZERS = [name + " eps=0.01" * (name == "rmsprop") for name in optimizers_in_the_table()]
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
    f"{LINEAR}; set batch=7 warmup=20 decay=0.5 decay_per=epoch",
    f"{LINEAR}; optimizer gd schedule=cosine period=100 warmup=30",
    f"{LINEAR}; weights w^2; set l2=0.1 batch=7",
    f"{LINEAR}; weights w^2; set l2=3 batch=7 reduce=sum scale=whiten",
    f"{LINEAR}; bound a=..0.005; optimizer nesterov",
    f"{LINEAR}; bound intercept=..95 b=0..; set l2 0.1; optimizer asgd",
    "model y = p*w^q + k*b with p=mean(y) q=0.5 k=0; bound q=0.3..",
    f'{LINEAR}; where (colour != "red") * (w > 0.7)',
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


def stepped_on(machine, folder, columns, measured=True, language="c99", steps=STEPS):
    if not rig.MACHINES[machine].is_installed():
        pytest.skip(f"needs the tools for {machine}")
    rows = rig.rows_of(folder, columns)
    rig.write_rows(folder, rows, STEPS=steps, MEASURED_ROWS=len(rows) * measured)
    return rig.MACHINES[machine].run_with_fit(folder, "retrace.c", language)


def assert_retraces(
    ravine, columns, setup, machine="gcc", measured=False, language="c99", steps=STEPS
):
    ended = ravine.last(
        f"{setup}; step {steps}; export c fit.c; export predictions fit.csv; status",
        ravine.table(**columns),
    )
    with (ravine.folder / "fit.csv").open() as file:
        predicted = np.array([float(row["prediction"] or "nan") for row in csv.DictReader(file)])
    stepped, fitted, (loss,), *predictions = stepped_on(
        machine, ravine.folder, columns, measured, language, steps
    )
    expected = list(ended["params"].values())
    assert fitted == pytest.approx(expected, rel=1e-5)
    assert stepped == pytest.approx(expected, rel=2e-4)
    assert loss == pytest.approx(ended["loss"], rel=1e-4)
    used = ~np.isnan(predicted)
    margin = 1e-5 * abs(predicted[used]).max()
    assert np.ravel(predictions)[used] == pytest.approx(predicted[used], abs=margin)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer(ravine, columns, optimizer):
    assert_retraces(ravine, columns, f"{OFF_CENTRE}; optimizer {optimizer}")


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimizer_judges_its_whole_fit_rightly(ravine, columns, optimizer):
    ravine.json(f"{LINEAR}; optimizer {optimizer}; export c fit.c", ravine.table(**columns))
    a, b, y = (columns[name][:45] for name in "aby")
    terms = np.c_[np.ones(45), a, b, a * a, a * b]
    fit = rig.Fit(ravine.folder)
    verdict = fit.run(np.c_[a, b, y])
    least = np.linalg.lstsq(terms, y, rcond=None)[1][0]
    excess = ((terms @ fit.coefficients - y) ** 2).sum() / least - 1
    assert verdict == (rig.CONVERGED if excess <= 1e-3 else rig.BUDGET)


@pytest.mark.parametrize("setup", SETUPS)
@pytest.mark.parametrize(
    "machine, language, measured", [("gcc", "c99", True), ("clang", "c++11", False)]
)
def test_models_losses_and_settings(ravine, columns, setup, machine, language, measured):
    assert_retraces(ravine, columns, setup, machine, measured, language)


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
    stepped = stepped_on("gcc", ravine.folder, other)[0]
    assert stepped == pytest.approx(list(expected.values()), rel=2e-4)


@pytest.mark.parametrize("language", rig.LANGUAGES)
@pytest.mark.parametrize("machine", ["m0", "m4f", "avr"])
@pytest.mark.parametrize(
    "setup",
    [
        f"{OFF_CENTRE}; optimizer adam batch=5..9 schedule=cosine period=200",
        "model kind ~ a + b; loss logistic; set scale whiten",
        "model y = p + k*b with p=90 k=0; loss = log(cosh(r/9)); optimizer newton",
    ],
)
def test_on_microcontrollers(ravine, columns, setup, machine, language):
    few = {name: values[:20] for name, values in columns.items()}
    assert_retraces(ravine, few, setup, machine, True, language, steps=15)


def test_it_needs_only_the_maths_library_and_holds_the_engines_own_rule(ravine, columns):
    ravine.json(f"{LINEAR}; optimizer rmsprop batch=4; export c fit.c", ravine.table(**columns))
    text = (ravine.folder / "fit.c").read_text()
    assert text.startswith("// SPDX-License-Identifier: 0BSD\n")
    assert re.findall(r"^#include (.*)", text, re.M) == ["<stdint.h>", "<math.h>"]
    for path in "rules/rmsprop.h", "rules/order.h", "methods/newton_step.h":
        source = (rig.HERE.parents[2] / "src/optim" / path).read_text()
        assert source[source.rindex("\n#") + 1 :].partition("\n")[2] in text
    assert not re.search(r"\b(double|malloc|adam_step)\b", text)


def test_rates_of_lr_auto_are_found_without_a_run(ravine, columns):
    table = ravine.table(**columns)
    ravine.json(f"{LINEAR}; optimizer sgd; export c fit.c", table)
    before = (ravine.folder / "fit.c").read_text()
    ravine.json(f"{LINEAR}; optimizer sgd; run; export c fit.c force", table)
    after = (ravine.folder / "fit.c").read_text()
    rates = re.compile(r"RATES\[\d+\] = \{[^}]*,[^}]*\}")
    assert rates.search(before)[0] == rates.search(after)[0]


def test_one_program_holds_two_models_in_either_language(ravine, columns):
    script = f"{LINEAR}; export c one.c; optimizer newton; export c two.c"
    ravine.json(script, ravine.table(**columns))
    (ravine.folder / "main.c").write_text(
        '#define RAVINE_ONE_HEADER\n#define RAVINE_TWO_HEADER\n#include "one.c"\n#include "two.c"\n'
        "static ravine_one_state one;\nstatic ravine_two_state two;\nint main(void) {\n"
        "    return ravine_one_run(&one, 0, 0) != RAVINE_ONE_DEGENERATE ||\n"
        "           ravine_two_run(&two, 0, 0) != RAVINE_TWO_DEGENERATE;\n}\n"
    )
    gcc = rig.MACHINES["gcc"]
    sources = {"main.c": "c++11", "one.c": "c99", "two.c": "c++11"}
    gcc.execute(ravine.folder, *(gcc.compile(ravine.folder, *each) for each in sources.items()))


def test_names_stay_text(ravine):
    names = ["a */ b", "ends in \\", "trigraph ??/", "@ \u202e", "ravine_fit_step", "y"]
    random = np.random.default_rng(1)
    table = ravine.table(**dict(zip(names, random.normal(size=(6, 20)))))
    ravine.json("step; export c '2 odd-name.c'", table)
    text = (ravine.folder / "2 odd-name.c").read_text()
    assert "row[0]  a */ b\n" in text and "ravine_2_odd_name_step" in text
    assert "row[4]  ravine_fit_step\n" in text and "fit_state" not in text
    rig.MACHINES["gcc"].compile(ravine.folder, "2 odd-name.c")


@pytest.mark.parametrize(
    "setup, named",
    [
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
