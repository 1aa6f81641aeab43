"""Seeded random tables, each saved with several habits at once, must read as the clean table."""

import os
import random

import pytest

TABLES = int(os.environ.get("RAVINE_VARIATIONS", 600))
TITLES = ["Bench log of the second week, by night", "Rate: 50", "Exported 2024-03-01 12:30"]
LABELS = ["north", "Old Bay", "b, c", "run 12", "2024-W09", "d; e"]


def make_column(chance, rows, with_labels):
    kind = chance.choice(["whole", "small", "wide", "label"][: 3 + with_labels])
    draw = {
        "whole": lambda: str(chance.randint(-3000, 3000)),
        "small": lambda: f"{chance.uniform(-9, 9):.2f}",
        "wide": lambda: f"{chance.uniform(-9, 9) * 10 ** chance.randint(-9, 9):.6g}",
        "label": lambda: chance.choice(LABELS),
    }[kind]
    cells = [draw() for _ in range(rows)]
    if kind != "label" and chance.random() < 0.3:
        cells[chance.randrange(rows)] = "NA"
    return cells


def spell(chance, rows):
    """The rows as lines, and the separator."""
    separator = chance.choice([",", ", ", ";", "\t", " ", "   "])
    mark = chance.choice(".,") if "," not in separator else "."
    quotes_all = chance.random() < 0.2
    ending = chance.choice(["", "", separator])

    def cell(text):
        text = text.replace(".", mark)
        needs_quotes = (separator.strip(" ") or " ") in text
        return f'"{text}"' if quotes_all or needs_quotes else text

    return [separator.join(map(cell, row)) + ending for row in rows], separator


def save(chance, names, columns):
    lines, separator = spell(chance, [*([names] if names else []), *zip(*columns)])
    for extra in ["", "# checked; it's fine, 2 of them"]:
        if chance.random() < 0.3:
            lines.insert(chance.randint(1, len(lines)), extra)
    if chance.random() < 0.3 and len(columns) > 2:
        lines[:0] = [f"Gain{separator}4", f"Offset{separator}17"]
    if chance.random() < 0.3:
        lines[:0] = [chance.choice(TITLES), *chance.choice([[], [""]])]
    end = chance.choice(["\n", "\r\n", "\r"])
    return chance.choice(["", "\ufeff"]) + end.join(lines) + chance.choice(["", end])


def summary(name, cells):
    if cells[0] in LABELS:
        return name, None, None, 0, len(set(cells))
    numbers = [float(cell) for cell in cells if cell != "NA"]
    return name, min(numbers), max(numbers), len(cells) - len(numbers), None


def test_habits_combine(ravine):
    chance = random.Random(1)
    cases = []
    for i in range(TABLES):
        rows, width = chance.choice([4, 8, 30]), chance.choice([2, 3, 6])
        numeric = chance.randrange(width)
        columns = [make_column(chance, rows, j != numeric) for j in range(width)]
        names = chance.sample(["x", "y", "top speed", "Größe", "T_2", "mass (kg)"], width)
        # Without a header, a first label and number cannot be told from a detail line.
        names = names if chance.random() < 0.7 or columns[0][0] in LABELS else None
        text = save(chance, names, columns)
        (ravine.folder / f"{i}.csv").write_bytes(text.encode())
        names = names or [f"c{j + 1}" for j in range(width)]
        cases.append((text, rows, list(map(summary, names, columns))))
    script = "".join(f"load {i}.csv; data\n" for i in range(TABLES))
    outcome = ravine("--json", "-k", stdin=script)
    found = {data["file"]: data for data in outcome.objects if data["command"] == "data"}
    keys = "name", "min", "max", "missing", "levels"
    wrong = []
    for i, (text, rows, columns) in enumerate(cases):
        data = found.get(f"{i}.csv", {"rows": 0, "columns": []})
        read = [tuple(column[key] for key in keys) for column in data["columns"]]
        if (data["rows"], read) != (rows, columns):
            wrong.append(f"{text[:150]!r} gave {data['rows']} of {rows} {[c[0] for c in read]}")
    if wrong:
        pytest.fail(f"{len(wrong)} misread:\n" + "\n".join(wrong[:40]), pytrace=False)
