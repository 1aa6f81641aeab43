"""The bundled lessons check their own claims; the bundled data is what its script makes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "data"
LESSONS = sorted(path.stem for path in DATA.glob("lessons/*.rv"))


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_bears_out_its_claims(ravine, name):
    text = (DATA / f"lessons/{name}.rv").read_text()
    assert text.startswith("# ") and re.search("^expect ", text, re.MULTILINE)
    assert set(re.findall(r"`lesson (\w+)`", text)) <= set(LESSONS)
    outcome = ravine("-e", f"lesson {name}")
    assert outcome.status == 0, outcome.err


def test_lessons_do_not_depend_on_what_came_before(ravine):
    plays = "; ".join(f"lesson {name}" for name in LESSONS + LESSONS[::-1])
    outcome = ravine("-e", f"set l2=5 batch=2 seed=9; loss mae; {plays}")
    assert outcome.status == 0, outcome.err


@pytest.mark.parametrize("name", LESSONS)
def test_nothing_of_a_lesson_outlasts_it(ravine, name):
    moves = "surface rosenbrock; step 50"
    assert ravine.last(f"decay 0.01; lesson {name}; {moves}") == ravine.last(f"decay 0.01; {moves}")


def test_another_model_keeps_the_data_of_the_demo_and_nothing_else(ravine):
    moves = "model response ~ dose + dose^2; step 50"
    assert ravine.last(f"lesson demo; {moves}") == ravine.last(moves, DATA / "dose.csv")


def test_a_folder_of_ones_own_lessons(ravine):
    (ravine.folder / "mine.rv").write_text("# Mine\nsay hello\n")
    outcome = ravine("-e", "lesson; lesson mine", env={"RAVINE_DATA": str(ravine.folder)})
    assert "Mine" in outcome.out and outcome.out.endswith("hello\n")


def test_every_set_and_lesson_is_installed():
    listed = set(re.findall(r"data/(\S+\.(?:csv|rv))", (DATA / "local.mk").read_text()))
    present = {str(path.relative_to(DATA)) for path in [*DATA.rglob("*.csv"), *DATA.rglob("*.rv")]}
    assert listed == present


def test_the_sets_are_what_their_script_makes(tmp_path):
    subprocess.run([sys.executable, DATA / "generate.py", tmp_path], check=True)
    for path in DATA.rglob("*.csv"):
        assert path.read_text() == (tmp_path / path.relative_to(DATA)).read_text()
        assert path.read_text().startswith("# Synthetic")
