"""Each update rule against values from PyTorch or Optax; see make_rule_values.py."""

import json
from pathlib import Path

import pytest

SETUP, *CASES = json.loads(Path(__file__).with_name("rule_values.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["optimizer"].split()[0])
def test_rule_follows_the_reference_for_200_steps(ravine, case):
    steps = [0, *map(int, case["path"])]
    results = ravine.json(
        f"model y ~ a + b; optimizer {case['optimizer']} batch=full scale=none; "
        + "start intercept={} a={} b={}; ".format(*SETUP["start"])
        + "; ".join(f"step {later - earlier}" for earlier, later in zip(steps, steps[1:])),
        ravine.table(**SETUP["table"]),
    )
    found = {str(each["step"]): each["params"] for each in results if each["command"] == "step"}
    for step, theta in case["path"].items():
        assert list(found[step].values()) == pytest.approx(theta, rel=0, abs=1e-10), step


def test_every_rule_has_reference_values():
    folder = Path(__file__).resolve().parents[2] / "src/optim/rules"
    rules = {file.stem for file in folder.glob("*.h")} - {"all", "factors", "order", "schedules"}
    assert rules == {case["optimizer"].split()[0] for case in CASES}
