"""Several runs from one start."""

import pytest

ENTRIES = ["gd scale=none", "gd", "adam precision=f16", "sgd seed=5", "nesterov loss=mae"]


def without_names(result):
    return {key: value for key, value in result.items() if key not in ("command", "name")}


@pytest.mark.parametrize(
    "moves", ["step 30", "run 3000", "step 9; lr /2; decay 0.1; step 9; back 3"]
)
def test_each_racer_does_what_it_would_do_alone(ravine, plane, moves):
    runs = ravine.last(f"start a=1 b=1 intercept=0; race {', '.join(ENTRIES)}; {moves}", plane)
    for entry, run in zip(ENTRIES, runs["runs"], strict=True):
        commands = f"start a=1 b=1 intercept=0; optimizer {entry}; {moves}"
        alone = ravine("--json", plane, "-e", commands).objects[-1]
        assert without_names(run) == without_names(alone)


def test_standings_name_what_sets_each_racer_apart(ravine, plane):
    result = ravine.last("decay 1e-9; race gd scale=none, gd, adam lr=0.1; run", plane)
    slow, fast, adam = result["runs"]
    assert [run["name"] for run in result["runs"]] == ["gd scale=none", "gd", "adam lr=0.1"]
    assert fast["target_step"] < slow["target_step"] == slow["target_epoch"] < slow["step"]
    assert (fast["cost"]["state_bytes"], adam["cost"]["state_bytes"]) == (0, 2 * 3 * 8)
    assert result["excess"] == min(run["excess"] for run in result["runs"])


@pytest.mark.parametrize("more", ["", ", gd scale=none lr=1e-7 precision=f32 seed=2"])
def test_the_standings_fit_80_columns(ravine, plane, more):
    out = ravine(plane, "-e", f"race all{more}; run").out
    assert max(map(len, out.splitlines())) <= 80 and out.count("converged") >= 5
    assert ("precision=f32" in out) == bool(more)


def test_advice_in_a_race_is_addressed_to_its_racer(ravine, plane):
    race = "race adam, gd lr=100; run"
    advice = ravine(plane, "-e", race).err.split("Try: ")[1]
    runs = ravine.last(f"{race}; {advice}run", plane)["runs"]
    assert [run["state"] for run in runs] == ["converged"] * 2 and "racer 2 " in advice


@pytest.mark.parametrize(
    "race", ["race gd scale=none, gd", "race gd, gd; status; racer 1 scale none"]
)
def test_racers_share_a_start_whatever_their_scale(ravine, plane, race):
    for run in ravine.last(f"{race}; status", plane)["runs"]:
        assert list(run["params"].values()) == pytest.approx([0, 0, 0], abs=1e-14)
    assert ravine.last(f"{race}; step; race off; step", plane) == ravine.last("step", plane)


def test_one_racer_can_be_addressed(ravine, plane):
    commands = "race gd lr=0.1, gd lr=0.1; racer 2 lr *2; racer 1 step 3; status"
    assert [(r["lr"], r["step"]) for r in ravine.last(commands, plane)["runs"]] == [
        (0.1, 3),
        (0.2, 0),
    ]
    for command, message in ("racer 3 status", "from 1 to 2"), ("racer 1 reset", "not for one"):
        assert message in ravine(plane, "-e", f"race gd, adam; {command}").err


def test_race_off_keeps_the_changes_that_went_to_all(ravine, plane):
    result = ravine.last("race gd, adam; step 5; lr 0.03; race off; status", plane)
    assert (result["optimizer"], result["lr"], result["step"]) == ("momentum", 0.03, 0)
    assert "runs" not in result


def test_race_tuned_replaces_a_poor_rate(ravine, plane):
    runs = ravine.last("lr 1e-7; race tuned; step 1000", plane)["runs"]
    assert len(runs) >= 5 and len({run["lr"] for run in runs}) > 1
    assert all(run["target_step"] for run in runs if run["epoch"] == 1000)


def test_where_the_best_is_zero_the_target_is_a_millionth_of_the_first_loss(ravine):
    # Each step takes x to half, and so the loss to a quarter; 4^10 is just over a million.
    run = ravine.last("surface = x^2 + y^2; start x=1 y=1; optimizer gd lr=0.25; step 30")
    assert run["target_step"] == 10


@pytest.mark.parametrize("change", ["loss mae", "loss = 2 * r^2", "set l2=0.5"])
def test_a_rewind_keeps_an_early_finisher_on_the_cost_of_the_rest(ravine, change):
    dose = ravine.data / "dose.csv"
    plain = ravine.last("solve", dose)["loss"]
    race = f"race auto, gd lr=0.01; run 40; {change}; run 10; back 20"
    for after in "status", "reset; status", "save one.rv force; source one.rv; status":
        assert [run["best"] for run in ravine.last(f"{race}; {after}", dose)["runs"]] == [plain] * 2
    assert ravine.last(f"{race}; race off; status", dose)["best"] == plain


def test_racers_that_are_alike_have_different_names(ravine):
    ended = ravine.last(
        "race gd, adam; step 5; racer 1 optimizer adam; status", ravine.data / "dose.csv"
    )
    assert len({run["name"] for run in ended["runs"]}) == 2


def test_a_rewind_takes_back_the_steps_of_an_early_finisher_under_an_undone_change(ravine):
    dose = ravine.data / "dose.csv"
    race = "race auto, gd lr=0.01"
    rewound = ravine.last(f"{race}; run 40; loss mae; run 10; back 20", dose)
    assert rewound["runs"][0] == ravine.last(f"{race}; run 40", dose)["runs"][0]
    assert rewound["runs"][1] == ravine.last(f"{race}; step 30", dose)["runs"][1]


def test_a_race_has_one_leader(ravine):
    # The first racer has the lower loss, and the second is nearer its own optimum.
    race = "race gd loss=mae lr=0.0001, gd loss=squared; step 50"
    show = "export params p.csv; params"
    *_, standings, params = ravine.json(f"{race}; {show}", ravine.data / "outliers.csv")
    leader = standings["runs"][1]
    assert (params["name"], params["params"]) == (leader["name"], leader["params"])
    assert repr(leader["params"]["intercept"]) in (ravine.folder / "p.csv").read_text()


@pytest.mark.parametrize(
    "moves",
    [
        "race all; run",
        "race gd lr=0.001, gd lr=50, auto, adam loss=huber; run 70",
        "decay 0.01; race gd, gd scale=none, sgd; step 5; lr /2; run 300; racer 1 lr *3",
        "race tuned gd, adam; run; back 3",
        "race sgd, rmsprop lr=0.1, lion; run",
        "loss mae; race all; run",
        "optimizer gd lr=0.001; run 5",
        "race lion lr=0.1, gd; run",
    ],
)
def test_a_saved_race_replays_with_the_same_names_and_states(ravine, plane, moves):
    def standings(outcome):
        result = outcome.objects[-1]
        runs = result.get("runs", [result])
        return [(run.get("name"), run["state"], run["step"], run["loss"]) for run in runs]

    original = ravine("--json", plane, "-e", f"{moves}; save s.rv; status")
    assert standings(ravine("--json", "s.rv")) == standings(original)


def test_a_given_name_lasts_until_the_racer_changes(ravine, plane):
    named = "race gd, adam; racer 1 name 'slow; sure'; step 2"
    assert ravine.last(named, plane)["runs"][0]["name"] == "slow; sure"
    assert (
        ravine.last(f"{named}; racer 1 optimizer lion; status", plane)["runs"][0]["name"] == "lion"
    )
