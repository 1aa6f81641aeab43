"""`back` and `save` return to the very same numbers."""

import random
import shutil
from pathlib import Path

import pytest

SAVED = Path(__file__).parent / "saved"


def numbers(result):
    return [
        {key: run[key] for key in ("optimizer", "step", "epoch", "lr", "loss", "params")}
        for run in result.get("runs", [result])
    ]


@pytest.mark.parametrize("optimizer", ["momentum", "minibatch", "asgd", "adam batch=3..7", "auto"])
@pytest.mark.parametrize("steps, back", [(10, 1), (10, 10), (50000, 31234)])
def test_back_is_exact(ravine, plane, optimizer, steps, back):
    begin = f"optimizer {optimizer}"
    rewound = ravine.json(f"{begin}; step {steps}; back {back}; step 7", plane)[-2:]
    direct = ravine.json(f"{begin}; step {steps - back}; step 7", plane)[-2:]
    assert list(map(numbers, rewound)) == list(map(numbers, direct))


def test_back_undoes_the_changes_that_it_passes(ravine, plane):
    changes = "optimizer adam lr=0.3 scale=range; loss mae"
    rewound = ravine.json(f"step 10; {changes}; step 10; back 15; step 20; loss; set", plane)
    assert rewound[-3:] == ravine.json("step 25; loss; set", plane)[-3:]


def test_back_takes_a_share_and_stops_at_the_start(ravine, plane):
    results = ravine.json("step 200; back 10%; back; back 1e6", plane)
    assert [result["step"] for result in results[1:]] == [200, 180, 179, 0]


def test_back_good_returns_to_before_a_divergence(ravine, plane):
    commands = "optimizer gd lr=0.01; step 30; lr 50; run; back good; lr auto; run"
    _, good, bad, returned, end = ravine.json(commands, plane)
    assert bad["state"] == "diverged" and returned["loss"] <= good["loss"]
    assert end["state"] == "converged"


def random_command(pick):
    optimizer = pick("gd sgd minibatch momentum nesterov asgd rmsprop adam lion auto".split())
    setting = pick(
        ["lr *2", "lr /2", "lr 0.02", "lr auto", "lr 30", "decay *2", "decay 0.01", "warmup 9"]
        + ["schedule exp", "schedule plateau", "decay_per epoch", "momentum 0.5", "beta1 0.7"]
        + ["batch 4", "batch 2..9", "batch full", "shuffle off", "seed 7", "holdout 0.25"]
        + ["scale whiten", "scale range", "l2 0.1", "clip 1", "precision f32", "speed *2"]
        + ["loss huber", "loss mae", "loss squared", "loss = r^4 + r^2", "tol 1e-3"]
        + [f"optimizer {optimizer}"] * 8
    )
    move = pick(["step", "step 13", "step 700", "run 3000"])
    back = pick(["back", "back 9", "back 40%", "back good"])
    race = f"race {optimizer}, adam batch=3..6, gd scale=none"
    rare = pick([race, race, race, "race off", "reset", "start a=1.5", "model y ~ a*b + a"])
    command = pick([setting] * 6 + [move] * 6 + [back] * 2 + [rare])
    return pick([""] * 5 + ["racer 2 "]) + command


@pytest.mark.parametrize("seed", range(60))
def test_random_commands_replay_to_identical_numbers(ravine, plane, seed):
    pick = random.Random(seed).choice
    commands = ["model y ~ poly(a,5) + poly(b,4)"] * (seed % 2)
    commands += [random_command(pick) for _ in range(40)]
    script = "\n".join([*commands, "save saved.rv", "export trace first.csv", "status"])
    original = ravine("--json", "-k", plane, "-e", script).objects[-1]
    replay = ravine("--json", "saved.rv", "-e", "export trace second.csv")
    assert replay.status in (0, 3), replay.err
    assert numbers(replay.objects[-1]) == numbers(original), script
    first, second = (
        [line.split(",")[-3:] for line in (ravine.folder / name).read_text().splitlines()]
        for name in ("first.csv", "second.csv")
    )
    assert first == second


def test_a_saved_script_is_resolved_and_writes_nothing(ravine, plane):
    commands = "loss huber; run 20; export params p.csv; optimizer adam; step 9; back 4; save s.rv"
    ravine.json(commands, plane)
    lines = (ravine.folder / "s.rv").read_text().splitlines()
    assert lines[0] == "# ravine script, format 1"
    assert [line for line in lines if line.startswith("step")] == ["step 20", "step 5"]
    assert not [line for line in lines if "auto" in line or line.startswith(("export", "save"))]
    assert any(line.startswith("loss huber delta=") for line in lines)


def test_a_saved_script_ignores_what_came_before_it(ravine, plane):
    original = ravine.last("step 9; save s.rv; status", plane)
    after = ravine.last("surface bowl; race gd, adam; set decay=1 scale=none; source s.rv")
    assert numbers(after) == numbers(original)


def test_a_saved_surface(ravine):
    original = ravine.last("surface rosenbrock; start x=0 y=2; step 90; save s.rv; status")
    assert numbers(ravine("--json", "s.rv").objects[-1]) == numbers(original)


def test_a_saved_script_moves_with_its_data_and_notices_a_change(ravine, plane):
    for name in "old/data", "old/scripts":
        (ravine.folder / name).mkdir(parents=True)
    shutil.move(ravine.folder / plane, ravine.folder / "old/data")
    original = ravine.last("step 9; save old/scripts/s.rv; status", f"old/data/{plane}")
    shutil.move(ravine.folder / "old", ravine.folder / "new")
    data = ravine.folder / "new/data" / plane
    data.write_text(data.read_text().replace("\n", "\r\n"))
    moved = ravine("--json", "new/scripts/s.rv")
    assert numbers(moved.objects[-1]) == numbers(original) and "changed" not in moved.err
    data.write_text(data.read_text().replace("1.75", "1.76"))
    assert "has changed" in ravine("new/scripts/s.rv").err


@pytest.mark.parametrize("text", ["a b", "it's", 'q"q', "a; quit #", "new\nline", "b\\s", "é\x1b"])
def test_names_and_paths_stay_text_in_a_saved_script(ravine, text):
    heading = '"' + text.replace('"', '""') + '"'
    table = ravine.table(f"{text}.csv", **{heading: [1, 2, 4], "y": [2, 5, 7]})
    original = ravine.last("start intercept=1; step 3; save s.rv; status", table)
    assert numbers(ravine("--json", "s.rv").objects[-1]) == numbers(original)
    assert "\x1b" not in (ravine.folder / "s.rv").read_text()


def test_a_script_of_format_1_replays_for_ever(ravine):
    """The script and its numbers are a promise to users' saved files: never make them again."""
    outcome = ravine("--json", SAVED / "format1.rv")
    assert (outcome.status, outcome.err) == (0, "")
    losses = [run["loss"] for run in outcome.objects[-1]["runs"]]
    assert losses == pytest.approx(
        [0.22738099431190748, 0.1936427416641869, 0.1641829789285121], rel=1e-9
    )


@pytest.mark.parametrize("optimizer", ["adam", "amsgrad", "momentum", "auto"])
@pytest.mark.parametrize("degree", [2, 4, 8, 10])
def test_back_keeps_the_memory_of_parameters_that_span_several_vectors(
    ravine, plane, optimizer, degree
):
    begin = f"model y ~ poly(a,{degree}); loss huber; optimizer {optimizer}; step 3; seed 2"
    rewound = ravine.last(f"{begin}; step 9; back 6", plane)
    assert numbers(rewound) == numbers(ravine.last(f"{begin}; step 3", plane))
