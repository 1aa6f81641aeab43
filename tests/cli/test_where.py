"""`where` and `let`. The tables are synthetic."""

import numpy as np
import pytest

UNITS = np.array(["A17", "B 2", 'C"3'] * 10)
X = np.arange(30) / 3
Y = 1 + 2 * X + 5 * (UNITS == "A17") + np.random.default_rng(1).normal(size=30)


@pytest.fixture
def bench(ravine):
    units = ['"' + unit.replace('"', '""') + '"' for unit in UNITS]
    return ravine.table("bench.csv", unit=units, x=X, y=Y)


def line(kept):
    slope, intercept = np.polyfit(X[kept], Y[kept], 1)
    return pytest.approx({"intercept": intercept, "x": slope})


@pytest.mark.parametrize(
    "condition, kept",
    [
        ('unit == "A17"', UNITS == "A17"),
        ("unit != 'B 2'", UNITS != "B 2"),
        (r'unit == "C\"3"', UNITS == 'C"3'),
        ("x > 2 and x <= 8", (X > 2) & (X <= 8)),
        ('x < 2 or x > 5 and not unit == "A17"', (X < 2) | ((X > 5) & (UNITS != "A17"))),
        ("(x < 2) | (x > 8) && y > 0", (X < 2) | ((X > 8) & (Y > 0))),
    ],
)
def test_where_keeps_the_rows_where_it_holds(ravine, bench, condition, kept):
    assert ravine.last(f"where {condition}; solve", bench)["params"] == line(kept)
    assert ravine.last(f"where {condition}; load {bench}; solve")["params"] == line(kept)
    run = ravine.last(f"where {condition}; step 5; save s.rv force; status", bench)
    assert ravine.last("source s.rv")["params"] == run["params"]


def test_where_is_shown_and_cleared(ravine, bench):
    shown = ravine.json("where x > 2; where; where off; where; where x > 3; forget; where", bench)
    assert [each["where"] for each in shown[1:]] == ["x > 2", None, None]


def test_where_passes_over_a_stray_word_in_a_row_that_it_leaves_out(ravine):
    file = ravine.table(ok=[1] * 9 + [0], x=range(10), y=[*range(0, 18, 2), "ERR"])
    fit = ravine.last(f"where ok; model y ~ x; load {file}; solve")
    assert fit["params"] == pytest.approx({"intercept": 0, "x": 2}, abs=1e-12)


def test_predict_takes_every_row(ravine, bench):
    other = ravine.table("other.csv", x=[0, 100])
    result = ravine.last(f'where unit == "A17"; solve; predict {other}', bench)
    slope, intercept = np.polyfit(X[UNITS == "A17"], Y[UNITS == "A17"], 1)
    assert result["predictions"] == pytest.approx([intercept, intercept + 100 * slope])


@pytest.mark.parametrize(
    "command, message",
    [
        ("where x > 99", "`where x > 99` leaves no row"),
        ("where unit == A17", 'as in unit == "A17"'),
        ("where unit > 3", "'unit' is text"),
        ('where x == "a"', "'x' holds numbers"),
        ('where unit == "A17', "never closed"),
        ("where z > 0", "unknown column 'z'"),
        ("let a = a + 1", "'a' refers to itself"),
        ("let b = 2*c", "'b' refers to itself through 'c'"),
        ("let 2 = x", "a new name"),
        ("let u off", "unknown column 'u'"),
        ('model y ~ (unit == "A17")', "only `where` and `weights` compare text"),
    ],
)
def test_bad_input_gets_a_clear_error_and_loses_nothing(ravine, bench, command, message):
    script = f"let c = b; let u = x; model y ~ u; where x > 2; step 3\n{command}\nstatus\n"
    outcome = ravine("--json", "-k", bench, stdin=script)
    assert message in outcome.err + outcome.out
    assert (outcome.objects[-1]["step"], outcome.objects[-1]["rows"]) == (3, np.sum(X > 2))


def test_a_let_stands_for_its_expression(ravine, bench):
    fit = ravine.last("let v = u^2; let u = x - 1; model y ~ u + v; solve", bench)
    assert list(fit["params"].values()) == pytest.approx(np.polyfit(X - 1, Y, 2)[::-1])
    fit = ravine.last("let x = `x`/2; let g = a*x; model y = g + b with a=1 b=0; solve", bench)
    assert list(fit["params"].values()) == pytest.approx(np.polyfit(X / 2, Y, 1))


def test_a_let_restarts_the_run_only_if_the_fit_depends_on_it(ravine, bench):
    script = "let u = x; model y ~ u; step 3; let k = 1/u; status; let u = 2*x; status"
    assert [each["step"] for each in ravine.json(script, bench)[-2:]] == [3, 0]


def test_a_lesson_sets_the_clauses_aside(ravine, bench):
    script = f"where x > 2; weights x; let k = 2*x; bound x=0..; lesson rate; load {bench}; solve"
    fit = ravine.last(script)
    slope, intercept = np.polyfit(X[X > 2], Y[X > 2], 1, w=np.sqrt(X[X > 2]))
    assert fit["params"] == pytest.approx({"intercept": intercept, "x": slope})
    assert fit["derived"] == pytest.approx({"k": 2 * slope})


def test_the_clauses_apply_to_each_of_many_sets(ravine, bench):
    script = f'model y ~ x; where x > 2 and unit != "B 2"; weights x; solve {bench} by=unit'
    *fits, _ = ravine.json(script, status=1)
    for fit in fits:
        kept = (X > 2) & (UNITS == fit["group"])
        if fit["group"] == "B 2":
            assert fit["state"] == "error" and "leaves no row" in fit["reason"]
        else:
            wanted = np.polyfit(X[kept], Y[kept], 1, w=np.sqrt(X[kept]))[::-1]
            assert list(fit["params"].values()) == pytest.approx(wanted)
    assert len(fits) == 3


@pytest.mark.parametrize("first", [99, 700])
def test_a_stream_waits_for_the_rows_that_where_keeps(ravine, first):
    t = np.arange(3000)
    x = np.sin(t)
    file = ravine.table(t=t, x=x, y=np.where(t >= first, 1 + 2 * x, 50))
    run = ravine.last(f"model y ~ x; where t >= {first}; stream {file}")
    assert run["params"] == pytest.approx({"intercept": 1, "x": 2}, abs=1e-3)
    assert (run["rows"], run["missing"]) == (3000 - first, 0)
