"""`solve` over many data sets, `export fits` and `expect each`."""

import csv
import json
import math
import random
import statistics

import pytest
from pytest import approx

DECAY = "model y = a*exp(-k*x) + c with a=1 k=1 c=0"


def lines(labels, rows=12, seed=0):
    """Rows (label, x, y), on a noisy line of its own for each label."""
    dice = random.Random(seed)
    return [
        (label, x, round(i + (i + 2) * x + dice.gauss(0, 0.1), 4))
        for i, label in enumerate(labels)
        for x in range(rows)
    ]


def decays(count):
    dice = random.Random(1)
    shapes = [(dice.uniform(4, 6), dice.uniform(0.5, 0.9)) for _ in range(count)]
    return [
        (f"u{i}", x / 4, round(a * math.exp(-k * x / 4) + 1 + dice.gauss(0, 0.02), 4))
        for i, (a, k) in enumerate(shapes)
        for x in range(30)
    ]


def write(ravine, rows, name="bench.csv", header=("unit", "x", "y")):
    with open(ravine.folder / name, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def exported(ravine, name="fits.csv"):
    with open(ravine.folder / name, newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("rows", [12, 300])
def test_each_group_gets_its_own_least_squares(ravine, shuffled, rows):
    table = lines("CAB", rows)
    if shuffled:
        random.Random(2).shuffle(table)
    *sets, last = ravine.json(f"solve {write(ravine, table)} by=unit")
    assert [one["group"] for one in sets] == list(dict.fromkeys(row[0] for row in table))
    assert last["summary"] == {
        "sets": 3,
        "converged": 3,
        "doubtful": 0,
        "degenerate": 0,
        "error": 0,
    }
    for one in sets:
        x, y = zip(*[row[1:] for row in table if row[0] == one["group"]])
        slope, intercept = statistics.linear_regression(x, y)
        squares = sum((b - intercept - slope * a) ** 2 for a, b in zip(x, y))
        variance = squares / (rows - 2) / statistics.pvariance(x) / rows
        assert (one["file"], one["state"], one["reason"]) == ("bench.csv", "converged", None)
        assert one["params"] == approx({"intercept": intercept, "x": slope}, abs=1e-10)
        assert one["rmse"] == approx(math.sqrt(squares / rows))
        assert one["stderr"]["x"] == approx(math.sqrt(variance))
        assert one["covariance"][0][1] == approx(-statistics.mean(x) * variance)


@pytest.mark.parametrize(
    "task",
    [
        "model y ~ poly(x,3)",
        "model y ~ x - 1; loss mse; reduce sum",
        "model y ~ (x+100000) + (x+100000)^2",
        "model y ~ x; loss huber",
        "model y ~ x; l2 0.1",
        "model y ~ x; holdout 0.2",
        DECAY,
        f"{DECAY}; loss huber delta=0.02",
        f"{DECAY}; loss huber",
        f"{DECAY}; l2 0.01",
        f"{DECAY}; weights 1/(1+x)",
        f"{DECAY}; bound k=0.6..0.8",
        "model y ~ x; weights x; bound x=..-0.5",
    ],
)
def test_a_set_among_many_is_solved_as_it_is_alone(ravine, task):
    sets = ravine.json(f"{task}; solve {write(ravine, decays(9))} by=unit")[-10:-1]
    for one in sets[2::3]:
        alone = ravine.last(f"{task}; load bench.csv by=unit group={one['group']}; solve")
        assert set(one) == {*alone, "file", "group", "notes"}
        for key in set(alone) - {"covariance"}:
            assert one[key] == approx(alone[key], rel=1e-5), key


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_a_set_that_the_shared_start_does_not_serve_is_searched(ravine, loss):
    dice = random.Random(3)
    places = [50 + dice.uniform(-1, 1) for _ in range(20)]
    places[7] = 72
    rows = [
        (i, x, round(10 * math.exp(-((x - m) ** 2) / 18) + dice.gauss(0, 0.05), 3))
        for i, m in enumerate(places)
        for x in range(30, 80)
    ]
    model = f"model y = a*exp(-(x-m)^2/(2*s^2)) with a m s; loss {loss}"
    sets = ravine.json(f"{model}; solve {write(ravine, rows)} by=unit")[-21:-1]
    assert [one["params"]["m"] for one in sets] == approx(places, abs=0.05)


PEAK_ON_SLOPE = "model y = a*exp(-((x-m)/w)^2) + c*x with a m w c"
CHARGE = "model y = a*(1 - exp(-b*x)) + c with a b c"


def peaks_on_a_slope(places, noises, seed):
    dice = random.Random(seed)
    return [
        (i, x / 6, math.exp(-(((x / 6 - m) / 0.3) ** 2)) + x / 2 + dice.gauss(0, noise))
        for i, (m, noise) in enumerate(zip(places, noises))
        for x in range(60)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_noisy_sets_do_not_excuse_a_quiet_one_at_a_wrong_minimum(ravine, seed):
    places, noises = [3] * 40, [0.15] * 40
    for i in range(1, 40, 2):
        places[i], noises[i] = 5 + i / 10, 0.02
    file = write(ravine, peaks_on_a_slope(places, noises, seed))
    sets = ravine.json(f"{PEAK_ON_SLOPE}; solve {file} by=unit")[-41:-1]
    assert [one["params"]["m"] for one in sets] == approx(places, abs=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_noisy_sets_with_unlike_solutions_are_each_searched(ravine, seed):
    places = [1 + (7 * i % 40) / 5 for i in range(40)]
    file = write(ravine, peaks_on_a_slope(places, [0.17] * 40, seed))
    sets = ravine.json(f"{PEAK_ON_SLOPE}; solve {file} by=unit")[-41:-1]
    assert [one["params"]["m"] for one in sets] == approx(places, abs=0.25)


@pytest.mark.parametrize("slope, bounds", [(0, "b=0.."), (0, "a=0.."), (-1, "a=0.. b=0..")])
def test_a_factor_of_zero_is_degenerate_alone_and_among_others(ravine, slope, bounds):
    """With a = 0, every b gives the same curve."""
    dead = [("dead", x / 3, slope * x) for x in range(30)]
    good = [("good", x / 3, round(4 - 4 * math.exp(-x / 6), 2)) for x in range(30)]
    task = f"{CHARGE}; bound {bounds}"
    for rows in dead, good + dead:
        commands = f"{task}; solve {write(ravine, rows)} by=unit; export fits fits.csv force"
        ravine.json(commands, status=1)
        row = exported(ravine)[-1]
        assert (row["state"], row["b"]) == ("degenerate", "")
    alone = ravine.last(f"{task}; load bench.csv by=unit group=dead; solve", status=1)
    assert alone["state"] == "degenerate"


@pytest.mark.parametrize("starts, status", [("a m s", 1), ("a=9 m=40 s=3", 0)])
def test_a_doubtful_set_fails_where_it_would_alone(ravine, starts, status):
    dice = random.Random(4)
    rows = [
        (unit, x, sum(a * math.exp(-((x - m) ** 2) / 18) for a, m in peaks) + dice.gauss(0, 0.05))
        for unit, peaks in [("one", [(10, 40)]), ("two", [(10, 40), (7, 65)])]
        for x in range(100)
    ]
    model = f"model y = a*exp(-(x-m)^2/(2*s^2)) with {starts}"
    ravine.json(f"{model}; load {write(ravine, rows)} by=unit group=two; solve", status=status)
    outcome = ravine("--json", "-e", f"{model}; solve bench.csv by=unit")
    assert [one["state"] for one in outcome.objects[-3:-1]] == ["converged", "doubtful"]
    assert outcome.status == status and ("give a start" in outcome.err) == bool(status)
    (ravine.folder / "shard.jsonl").write_text(outcome.out)
    ravine.json("solve merge shard.jsonl", status=status)


def test_a_mistyped_let_is_named(ravine):
    outcome = ravine("-e", f"model y ~ x; let p=xx*2; solve {write(ravine, lines('AB'))} by=unit")
    assert "unknown coefficient 'xx'" in outcome.err


def test_a_file_that_is_named_twice_is_taken_once(ravine):
    file = write(ravine, lines("AB"))
    assert ravine.last(f"solve {file} ./{file} *.csv by=unit")["summary"]["sets"] == 2


@pytest.mark.parametrize("miss", [0, 0.1])
def test_rounding_makes_no_set_odd(ravine, miss):
    """The sets differ by a constant, so their residuals are the same."""
    rows = [(i, x, round(0.7 * x + i * i + miss * (x % 2), 1)) for i in range(15) for x in range(4)]
    outcome = ravine("-e", f"model y ~ x; solve {write(ravine, rows)} by=unit")
    assert "15 converged" in outcome.out and "far from" not in outcome.out


def test_the_results_do_not_depend_on_the_threads(ravine):
    commands = f"{DECAY}; solve {write(ravine, decays(600))} by=unit; export fits fits.csv force"
    results = [(ravine.json(commands, "-j", jobs), exported(ravine)) for jobs in (1, 4)]
    assert results[0] == results[1]
    assert [row["group"] for row in results[0][1]] == [f"u{i}" for i in range(600)]


def test_a_bad_set_never_stops_the_rest(ravine):
    rows = [list(row) for row in lines(["negative", "good", "word", "empty", "gap", "word2"])]
    rows[3][1], rows[26][2], rows[50][2], rows[61][2] = -5, "ERR", "", "OVL"
    for row in rows[36:48]:
        row[2] = ""
    commands = f"model y ~ log(x+1); solve {write(ravine, rows)} by=unit; export fits fits.csv"
    assert ravine.last(commands, status=1)["summary"]["error"] == 4
    negative, good, word, empty, gap, word2 = exported(ravine)
    assert good["state"] == gap["state"] == "converged" and "left out 1 of 12" in gap["notes"]
    assert "line 5" in negative["reason"] and "no whole row" in empty["reason"]
    assert "line 28: 'ERR'" in word["reason"] and "line 63" in word2["reason"]
    assert word["intercept"] == ""


def test_a_set_that_fixes_less_than_the_others_is_degenerate(ravine):
    write(ravine, [("one", 1, 2), *lines("AB"), *[("stuck", 3, y) for y in range(5)]])
    for model in "y ~ x", "y ~ x + 2*x", "y = a + b*x with a b":
        sets = ravine.json(f"model {model}; solve bench.csv by=unit", status=1)[:-1]
        assert [one["state"] == "converged" for one in sets] == [False, True, True, False], model


def test_a_pipe_is_a_data_set(ravine):
    outcome = ravine("--json", "-e", "solve -", stdin="x,y\n0,1\n1,3\n2,5\n")
    assert outcome.objects[0]["params"] == approx({"intercept": 1, "x": 2})


def test_labels_stay_text(ravine):
    labels = ["007", "7", "1e3", "1000", "12345678901234567890", "12345678901234567891"]
    more = ['a,"b"', "=1+1", "é\x1b[2J", "it's; quit"]
    for name, known in ("numbers.csv", labels), ("mixed.csv", labels + more):
        write(ravine, lines(known), name)
        for commands in f"solve {name} by=unit", f"load {name}; model y ~ x; solve by=Unit":
            sets = ravine.json(commands)[-len(known) - 1 : -1]
            assert [one["group"] for one in sets] == known
            assert all(list(one["params"]) == ["intercept", "x"] for one in sets)
    outcome = ravine("-e", "solve mixed.csv by=unit; export fits fits.csv; export fits f.json")
    assert "\x1b" not in outcome.out
    assert [row["group"] for row in exported(ravine)][6:8] == ['a,"b"', "'=1+1"]
    assert [row["group"] for row in json.loads((ravine.folder / "f.json").read_text())] == known


def test_a_piped_table_is_split_in_memory(ravine):
    text = "unit,x,y\n" + "".join(f"{u},{x},{y}\n" for u, x, y in lines([2.5, 1]))
    outcome = ravine("--json", "-", "-e", "model y ~ x; solve by=unit", stdin=text)
    assert [one.get("group") for one in outcome.objects[-3:]] == ["2.5", "1", None]


def test_rows_with_no_label_are_counted(ravine):
    outcome = ravine("-e", f"solve {write(ravine, [*lines('AB'), ('', 7.3, 41.7)])} by=unit")
    assert outcome.status == 0 and "left out 1 row with no unit" in outcome.err


def test_one_model_serves_all_files(ravine):
    ravine.table("a.csv", x=[1, 2, 3], z=[1, 2, 4], y=["", "", ""])
    for name in "b.csv", "c.csv":
        ravine.table(name, x=[1, 2, 3, 4, 5], z=[1, 0, 4, 1, 1], y=[4, 5, 11, 10, 12])
    a, b, c, missing, last = ravine.json("solve *.csv none.csv", status=1)
    assert [one["state"] for one in (a, b, c, missing)] == ["error", *["converged"] * 2, "error"]
    assert b["params"] == approx({"intercept": 1, "x": 2, "z": 1}) and b["group"] is None
    assert last["model"] == "y ~ x + z"


def test_a_text_term_has_the_labels_of_all_groups(ravine):
    rows = [(u, k, v) for u, kinds in (("A", "pq"), ("B", "pqr")) for k in kinds for v in (1, 2)]
    write(ravine, rows, header=("unit", "kind", "y"))
    a, b, _ = ravine.json("model y ~ kind; solve bench.csv by=unit", status=1)
    assert (a["state"], b["state"], len(b["params"])) == ("degenerate", "converged", 3)


@pytest.mark.parametrize(
    "commands, message",
    [
        ("solve bench.csv by=unti", "did you mean 'unit'"),
        ("solve by=unit", "`load` one"),
        ("solve bench.csv lr=1", "neither by=COLUMN"),
        ("solve no*.csv", "no file matches"),
        ("load bench.csv by=unit group=Z", "no rows whose unit is 'Z'"),
        ("load bench.csv by=unit", "group=A17"),
        ("export fits f.csv", "no fits to export"),
        ("expect each x > 0", "no data sets"),
        ("solve bench.csv by=unit; expect each rsme < 1", "did you mean 'rmse'"),
    ],
)
def test_bad_input(ravine, commands, message):
    write(ravine, lines("AB"))
    outcome = ravine("-e", commands)
    assert outcome.status == 1 and message in outcome.err


def test_too_many_groups_are_refused(ravine):
    (ravine.folder / "many.csv").write_text("n,y\n" + "".join(f"{i},1\n" for i in range(1000001)))
    assert "limit of 1,000,000" in ravine("-e", "solve many.csv by=n").err


def test_expect_each_names_the_sets_that_fail(ravine):
    solve = f"solve {write(ravine, lines('ABCD'))} by=unit"
    gate = "expect each rmse < 0.2; expect each state == converged; expect converged == sets"
    assert ravine("-e", f"{solve}; {gate}; expect error == 0").status == 0
    outcome = ravine("-e", f"{solve}; expect each x < 3.5; say passed")
    assert outcome.status == 1 and "passed" not in outcome.out
    assert "2 of 4 sets: C (" in outcome.err and ", D (" in outcome.err
    assert "but sets is 4" in ravine("-e", f"{solve}; expect sets == 5").err


@pytest.mark.parametrize("claim", ["rmse < 1", "x != 0"])
def test_a_set_with_no_fit_fails_the_gate(ravine, claim):
    write(ravine, [*lines("AB"), ("C", 1, "")])
    assert "C (error)" in ravine("-e", f"solve bench.csv by=unit; expect each {claim}").err


def shard(ravine, name, commands):
    (ravine.folder / name).write_text(ravine("--json", "-e", commands).out)


def test_merged_shards_are_the_whole(ravine):
    write(ravine, lines("BA"), "1.csv")
    write(ravine, [*lines("AC", seed=1), ("D", 1, "")], "2.csv")
    for name in "12":
        shard(ravine, f"{name}.jsonl", f"loss huber; solve {name}.csv by=unit")
    whole = ravine.json("loss huber; solve ?.csv by=unit; export fits whole.csv", status=1)
    merged = ravine.json("solve merge 2.jsonl 1.jsonl 2.jsonl; export fits fits.csv", status=1)
    assert merged == whole and exported(ravine) == exported(ravine, "whole.csv")


def test_unlike_or_broken_shards_are_refused(ravine):
    write(ravine, lines("AB"))
    for name, task in ("a", ""), ("loss", "loss mae"), ("model", "model y ~ x^2"), ("l2", "l2 1"):
        shard(ravine, f"{name}.jsonl", f"{task}; solve bench.csv by=unit")
    first, second, summary = (ravine.folder / "a.jsonl").read_text().splitlines(keepends=True)
    (ravine.folder / "cut.jsonl").write_text(first + second)
    (ravine.folder / "holed.jsonl").write_text(first + summary)
    unlike = dict.fromkeys(["loss", "model", "l2"], "cannot be joined")
    for name, message in {**unlike, "cut": "cut short", "holed": "not a whole"}.items():
        outcome = ravine("-e", f"solve merge a.jsonl {name}.jsonl")
        assert outcome.status == 1 and message in outcome.err and f"{name}.jsonl" in outcome.err


def test_the_whole_job_on_the_bench_file(ravine):
    job = "export fits fits.csv; export picture fits.png; expect each spread < 0.02"
    bench = ravine.data / "bench.csv"
    outcome = ravine("-e", f"model ellipsoid(x, y, z); solve {bench} by=unit; {job}")
    assert outcome.status == 1 and "3 of 40 sets: U13 (0.0" in outcome.err
    rows = {row["group"]: row for row in exported(ravine)}
    bad = [unit for unit, row in rows.items() if row["state"] == "degenerate"]
    assert bad == ["U29", "U34"] and all(rows[unit]["offset1"] == "" for unit in bad)
    # The generator's noise over its radius.
    assert float(rows["U07"]["spread"]) == approx(25 / 2800, rel=0.3)
    alone = ravine.last(f"model ellipsoid(x, y, z); load {bench} by=unit group=U07; solve")
    assert {name: float(rows["U07"][name]) for name in alone["derived"]} == approx(alone["derived"])
    assert float(rows["U07"]["radius_stderr"]) == approx(alone["derived_stderr"]["radius"])


@pytest.mark.parametrize("count", [40, 41])
def test_the_summary_gives_each_values_range_and_median(ravine, count):
    slopes = [i * i % 53 + i / 64 for i in range(count)]
    write(ravine, [(i, x, slope * x) for i, slope in enumerate(slopes) for x in range(3)])
    row = ravine("-e", "solve bench.csv by=unit").out.splitlines()[-1].split()
    wanted = [min(slopes), statistics.median(slopes), max(slopes)]
    assert row[0] == "x" and list(map(float, row[1:])) == approx(wanted, rel=1e-5)


def test_a_let_is_a_column_with_its_error(ravine):
    write(ravine, decays(8))
    task = f"{DECAY}; let tau = 1/k; where x < 6"
    ravine.json(f"{task}; solve bench.csv by=unit; export fits fits.csv; expect each tau < 2.1")
    for row in exported(ravine):
        k, error = float(row["k"]), float(row["k_stderr"])
        assert (float(row["tau"]), float(row["tau_stderr"])) == approx((1 / k, error / k**2))
        assert row["rows"] == "24"


def test_a_merged_set_opens_under_the_task_that_solved_it(ravine):
    write(ravine, lines(["A", "it's; B"]))
    shard(ravine, "a.jsonl", "model y ~ x^2; where x > 2; l2 0.5; solve bench.csv by=unit")
    *_, solved, _, _, run = ravine.json("""loss mae; solve merge a.jsonl; solve open "it's; B" """)
    assert (run["rows"], run["state"]) == (9, "converged")
    assert run["params"] == approx(solved["params"], rel=1e-3)


def test_an_opened_set_saves_and_the_whole_file_can_be_solved_again(ravine):
    write(ravine, lines("ABC"))
    opened = "solve bench.csv by=unit; optimizer adam; solve open B; save b.rv"
    *_, run, _, _, _, again = ravine.json(f"{opened}; solve by=unit")
    assert run["optimizer"] == "adam" and again["summary"]["sets"] == 3
    assert ravine("--json", "b.rv").objects[-1]["params"] == run["params"]


def test_a_degenerate_solve_gives_its_state_and_says_why_once(ravine):
    table = ravine.table(x=[1, 2, 3, 4], y=[0, 0, 1, 1])
    outcome = ravine("--json", table, "-e", "loss logistic; solve")
    assert (outcome.status, outcome.objects[-1]["state"]) == (1, "degenerate")
    assert outcome.err.count(outcome.objects[-1]["reason"]) == 1


def test_expect_reaches_the_counts_of_a_survey(ravine):
    survey = f"survey {write(ravine, lines('AB'))} by=unit"
    assert ravine("-e", f"{survey}; expect files == 2; expect error == 0").status == 0
    assert "but files is 2" in ravine("-e", f"{survey}; expect files == 3").err
