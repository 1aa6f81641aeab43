"""Seeded random tables, written as serial monitors, loggers and spreadsheets write them.

Each must read back as the same numbers, by `load` and by `stream`. Where the form is ambiguous it
may instead be refused with the option that settles it, or a doubtful row may be pointed out.
"""

import datetime
import os
import random
import statistics
from dataclasses import dataclass

import pytest

TABLES = int(os.environ.get("RAVINE_VARIATIONS", 400))
NAMES = ["ax", "Temp", "rh", "P_2", "load", "Flow"]
UNITS = ["V", "kg", "m/s", "°C", "hPa", "mA"]
MESSAGES = ["ZEROED", "Sensor not found!", "WARNING: battery low, 3.2V", "E (512) wifi: lost"]
PEOPLE = "Ann Robert Carla Dimitri Eve Fatima Gus Hanna Ivo Jasmine Karl Lena Moe Nadia".split()
SUMMARIES = {
    "Summe": sum,
    "Moyenne": statistics.mean,
    "Desviación": statistics.stdev,
    "最小": min,
    "Highest": max,
    "Antal": len,
}


@dataclass
class Written:
    text: str
    columns: list  # the numbers that must be read
    names: list = None
    is_ambiguous: bool = False


def make_columns(chance, rows, width):
    draws = [
        lambda: str(chance.randint(0, 1023)),
        lambda: str(chance.randint(-3000, 3000)),
        lambda: f"{chance.uniform(-90, 90):.2f}",
        lambda: f"{chance.uniform(10, 40):.1f}",
    ]
    return [[draw() for _ in range(rows)] for draw in chance.choices(draws, k=width)]


def numbers(columns):
    return [list(map(float, column)) for column in columns]


def serial_log(chance):
    rows, width = chance.choice([12, 40, 130]), chance.choice([2, 3, 5])
    columns, names = make_columns(chance, rows, width), chance.sample(NAMES, width)
    stamp = chance.choice(["", "", "{}.120 -> ", "[{}] ", "{} ", "2024-03-01 {}.5 "])
    label = chance.choice(["", "", "{}:", "{}: ", "{}=", "{} = "])
    before, after = chance.choice([("", ""), ("", ""), "[]", "()", "<>", ("Raw: ", "")])
    gaps = [chance.choice([",", ", ", "\t", " ", ";"])] * width
    gaps = chance.choices([", ", "\t", " ", "; "], k=width) if chance.random() < 0.2 else gaps
    has_header = not label and len(set(gaps)) == 1 and chance.random() < 0.3

    def stamped(i, text):
        return stamp.format(f"14:{i // 60:02}:{i % 60:02}") + text

    def line(cells):
        pairs = [label.format(name) + cell for name, cell in zip(names, cells)]
        return before + pairs[0] + "".join(map("".join, zip(gaps, pairs[1:]))) + after

    lines = [stamped(i, line(cells)) for i, cells in enumerate(zip(*columns))]
    for _ in range(chance.choice([0, 0, 1, 3])):
        lines.insert(chance.randint(4, len(lines)), stamped(7, chance.choice(MESSAGES)))
    if has_header:
        lines.insert(0, stamped(0, gaps[0].join(names)))
    elif chance.random() < 0.3:
        lines.insert(0, columns[-1][1][-2:] + after)
    # A time, a space and 199,39 is also how one number with a decimal comma is logged.
    is_ambiguous = stamp == "{} " and gaps[0] == "," and width == 2 and not label
    names = names if label or has_header else None
    return Written("\r\n".join(lines) + "\r\n", numbers(columns), names, is_ambiguous)


def logger_file(chance):
    rows, width = chance.choice([5, 30, 130]), chance.choice([2, 3, 6])
    columns, names = make_columns(chance, rows, width), chance.sample(NAMES, width)
    units = [chance.choice(["{}", "({})", "[{}]"]).format(unit) for unit in UNITS[:width]]
    above = [["Model", "DL-20"], ["Interval", "0.5"], ["Logged on the north mast"]]
    below = [units, *chance.choice([[], [["Avg"] * width], [["Scale", *["2"] * (width - 1)]]])]
    header = names + chance.choice([[], [], ["Comment"]])
    block = [*above[: chance.randint(0, 3)], header, *chance.choice([[], below])]
    separator, end = chance.choice(",;\t"), chance.choice(["\n", "\r\n"])
    end = chance.choice(["", "", separator]) + end
    text = "".join(separator.join(row) + end for row in [*block, *zip(*columns)])
    return Written(text, numbers(columns), names)


def spreadsheet(chance):
    sizes = chance.choice([[6], [14], [120], [5, 7], [4, 6, 8]])
    width = chance.choice([2, 3, 4])
    columns, names = make_columns(chance, sum(sizes), width), chance.sample(NAMES, width)
    day = datetime.date(2024, 1, 10)
    labels = chance.choice(
        [
            lambda i, group: f"n{i}",
            lambda i, group: PEOPLE[i % len(PEOPLE)] + "son" * (i // len(PEOPLE)),
            lambda i, group: ["North", "South", "West"][group],
            lambda i, group: f"{day + datetime.timedelta(i):%d/%m/%Y}",
        ]
    )
    first = chance.choice(["Summe", "Moyenne"])
    kinds = chance.choice([[], [first], [first, *chance.sample(list(SUMMARIES)[2:], 2)]])
    is_blank, in_brackets = chance.random() < 0.2, chance.random() < 0.3

    def summary(kind, rows):
        values = [SUMMARIES[kind](column[rows]) for column in numbers(columns)]
        return ["" if is_blank else kind, *(f"{value:.4f}" for value in values)]

    table, start = [], 0
    for group, size in enumerate(sizes):
        rows = slice(start, start + size)
        table += [[labels(i, group), *row] for i, row in list(enumerate(zip(*columns)))[rows]]
        table += [summary(kind, rows) for kind in kinds]
        start += size
    table += [summary("Summe", slice(None))] if kinds and len(sizes) > 1 else []
    separator, mark = chance.choice([",.", ";,", "\t."])

    def cell(text):
        text = text.replace(".", mark)
        return f"({text[1:]})" if in_brackets and text.startswith("-") else text

    lines = [separator.join(map(cell, row)) + "\n" for row in [["what", *names], *table]]
    return Written("".join(lines), numbers(columns), names)


def misreading(written, data, streamed):
    if not data:
        return None if written.is_ambiguous else "refused"
    found = [c for c in data["columns"] if c["type"] == "number" and c["missing"] < data["rows"]]
    expected = [(min(c), max(c), pytest.approx(statistics.mean(c))) for c in written.columns]
    if [(column["min"], column["max"], column["mean"]) for column in found] != expected:
        return f"{data['rows']} rows of {[(c['name'], c['type']) for c in data['columns']]}"
    if written.names and [column["name"] for column in found] != written.names:
        return f"named {[column['name'] for column in found]}"
    return None if streamed == data["rows"] else f"{streamed} rows were streamed"


@pytest.mark.parametrize("write", [serial_log, logger_file, spreadsheet])
def test_forms_combine(ravine, write):
    chance = random.Random(1)
    cases = [write(chance) for _ in range(TABLES)]
    for i, written in enumerate(cases):
        (ravine.folder / f"{i}.txt").write_bytes(written.text.encode())
    script = "".join(f"load {i}.txt\ndata\nstream {i}.txt\n" for i in range(TABLES))
    outcome = ravine("--json", "-k", stdin=script)
    loaded, streamed, name = {}, {}, None
    for result in outcome.objects:
        name = result["file"] if result["command"] == "load" else name
        if result["command"] == "data":
            loaded.setdefault(result["file"], result)
        elif result["command"] == "stream":
            streamed.setdefault(name, result["rows"])
    wrong, doubted = [], 0
    for i, written in enumerate(cases):
        name = f"{i}.txt"
        fault = misreading(written, loaded.get(name), streamed.get(name))
        if fault and "which may summarise" in ravine(name, "-e", "data").err:
            doubted += 1
        elif fault or (name not in loaded and f"{name} may have decimal commas" not in outcome.err):
            wrong.append(f"{name} {written.text[:110]!r}: {fault}")
    if wrong:
        pytest.fail(f"{len(wrong)} misread:\n" + "\n".join(wrong[:40]), pytrace=False)
    assert doubted == 0


def test_no_real_row_is_taken_for_a_summary(ravine):
    """Small whole numbers and exact lines often equal a sum or a mean by chance."""
    chance = random.Random(2)
    sizes = []
    for i in range(5 * TABLES):
        rows, top = chance.choice([3, 4, 6, 12, 60]), chance.choice([2, 10, 100])
        x = chance.choice([range(1, rows + 1), [chance.randrange(top) for _ in range(rows)]])
        slope, noise = chance.choice([2, 2.5, 0.37]), chance.choice([0, 0.1, 3])
        y = [round(slope * value + chance.gauss(0, noise), 1) for value in x]
        size = chance.choice([5, 6] if rows > 12 else [2, 3])
        labels = chance.choice(
            [
                {},
                {"name": [f"n{k}" for k in range(rows)]},
                {"name": [PEOPLE[k % len(PEOPLE)] for k in range(rows)]},
                {"name": [PEOPLE[k // size] for k in range(rows)]},
            ]
        )
        ravine.table(f"{i}.csv", **labels, x=x, y=y)
        sizes.append(rows)
    outcome = ravine("--json", stdin="".join(f"load {i}.csv\n" for i in range(len(sizes))))
    lost = [read["file"] for read, rows in zip(outcome.objects, sizes) if read["rows"] != rows]
    # Chance can match any arithmetic, so only a rate can be promised.
    assert len(outcome.objects) == len(sizes) and not lost, lost


def test_a_missing_label_makes_no_summary(ravine):
    """1 and 2 are the columns' standard errors, rounded to one digit."""
    rows = [f"A,{x},{2 * x}.1\n" for x in range(12)] + [f"B,{x},{3 * x}.9\n" for x in range(12)]
    (ravine.folder / "units.csv").write_text("unit,x,y\n" + "".join(rows) + ",1,2\n")
    assert ravine.last("data", "units.csv")["rows"] == 25


def test_names_that_begin_late_make_no_summaries(ravine):
    x, y = [0.25, 0, 0, 0.25] * 4, [0.25, 0.25, 0.25, 0] * 4
    assert ravine.last("data", ravine.table(a=["", "", *PEOPLE], x=x, y=y))["rows"] == 16


def test_a_stream_points_out_a_doubtful_row(ravine):
    names = [*PEOPLE[:4], "Mean"]
    table = ravine.table(a=names, x=[41, 88, 24, 18, 43], y=[95, 15, 28, 63, 50])
    assert "kept line 6, which may summarise" in ravine("-e", f"stream {table}").err


def default_reading(ravine, lines):
    (ravine.folder / "log.txt").write_text("\n".join(lines) + "\n")
    (read,) = ravine("--json", "-e", "load log.txt").objects
    return read["rows"], read["model"]


def test_settings_beside_the_rows_stay_out_of_the_model(ravine):
    """The fourth row has no setting, and is the sum of the times and the mean of the volts."""
    settings = ["Points,300", "Step,4e-3", "Trigger,0", ",", ",", ",", "Input,CH2", "Gain,10"]
    volts = [1.84, 1.12, 1.51, 1.49] + [i % 7 / 4 for i in range(296)]
    settings += [","] * (len(volts) - len(settings))
    lines = [f"{settings[i]},,  {i * 0.004:.6f},  {v:.5f}," for i, v in enumerate(volts)]
    assert default_reading(ravine, lines) == (300, "c5 ~ c4")


def test_a_syslog_stamp_stays_out_of_the_model(ravine):
    lines = [f"Mar {14 + i // 9} 13:00:{i:02} pi probe[812]: t={i}.5 rh={i % 7}" for i in range(20)]
    assert default_reading(ravine, lines) == (20, "rh ~ t")


def test_a_column_of_row_numbers_stays_out_of_the_model(ravine):
    lines = [f"{i + 1},11/{i + 13}/23 02:30:00 AM,{60 + i % 4}.5," for i in range(9)]
    header = ['"Plot Title: Pond"', '"#","When","Temp","Stopped"']
    assert default_reading(ravine, header + lines) == (9, "Temp ~ When")


def test_bracketed_values_are_no_row_of_units(ravine):
    lines = [f"[14:00:{i:02}] ({i * 37}, {i}.58 36.8\t20.6, -{i + 5})" for i in range(40)]
    for place in 4, 20, 34:
        lines.insert(place, "[14:00:07] E (512) wifi: lost")
    assert default_reading(ravine, lines) == (40, "c5 ~ c1 + c2 + c3 + c4")
