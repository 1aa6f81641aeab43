"""Files as people have them, read through the program."""

import contextlib
import csv
import json
import math
import os
import resource
import subprocess
from datetime import datetime

import numpy as np
import pytest

# price = 5 + 2 size - 0.5 age, exactly
CLEAN = "size,age,price\n1.5,2,7\n2.5,8,6\n4,1,12.5\n7.25,3,18\n"
FIT = {"intercept": 5, "size": 2, "age": -0.5}

SAVED_AS = {
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), ""),
    "continental": (CLEAN.replace(",", ";").replace(".", ","), "decimal commas"),
    "aligned": (CLEAN.replace(",", "    "), "spaces"),
    "titled": ("Prices, by size\n\n" + CLEAN, "begins on line 3"),
    "indexed": ("".join(f"{i or ''},{row}\n" for i, row in enumerate(CLEAN.split())), ""),
    "with gaps": (CLEAN + "\n3,NA,1\n#N/A,2,2\n", "2 of 6 rows"),
}


def write(ravine, text, name="table.csv"):
    (ravine.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


@pytest.mark.parametrize("text, said", SAVED_AS.values(), ids=SAVED_AS)
def test_a_variation_gives_the_clean_fit(ravine, text, said):
    outcome = ravine("--json", write(ravine, text), "-e", "solve")
    assert outcome.objects[-1]["params"] == pytest.approx(FIT)
    assert said in outcome.err if said else outcome.err == ""


def test_standard_input_is_a_file(ravine):
    outcome = ravine("--json", "-e", "load -; solve", stdin=CLEAN)
    assert outcome.objects[-1]["params"] == pytest.approx(FIT)


def test_a_fifo_is_read_when_its_writer_comes(ravine):
    os.mkfifo(ravine.folder / "fifo")
    with subprocess.Popen(["sh", "-c", 'printf %s "$0" > fifo', CLEAN], cwd=ravine.folder):
        assert ravine.last("solve", "fifo")["params"] == pytest.approx(FIT)


def test_a_stray_word_stops_only_a_model_that_uses_its_column(ravine):
    name = write(ravine, CLEAN.replace("2.5,8", "2.5,old"))
    outcome = ravine(name, "-e", "solve")
    assert outcome.status == 1 and "line 3: 'old' in column age" in outcome.err
    assert ravine.last("model price ~ size; step", name)["rows"] == 4


@pytest.mark.parametrize("mark, slope", [("point", 0.001), ("comma", 1)])
def test_an_ambiguous_number_is_settled_by_the_option_that_it_names(ravine, mark, slope):
    name = write(ravine, "x;y\n1,000;1\n2,000;2\n4,000;4\n")
    outcome = ravine(name, "-e", "solve")
    assert outcome.status == 1 and f"decimal={mark}" in outcome.err
    assert ravine.last(f"load {name} decimal={mark}; solve")["params"]["x"] == pytest.approx(slope)


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_asked_for(ravine, encoding):
    name = write(ravine, CLEAN.replace("age", "âge").encode(encoding))
    outcome = ravine("-e", f"load {name}")
    assert outcome.status == 1 and f"encoding={encoding}" in outcome.err
    assert ravine.last(f"load {name} encoding={encoding}")["columns"] == ["size", "âge", "price"]


@pytest.mark.parametrize(
    "words, reason",
    [
        (".", "is a directory"),
        ("absent.csv", "No such file"),
        ("table.csv sep=ab", "sep must be"),
        ("table.csv decimal=x", "point or comma"),
        ("table.csv header=maybe", "yes, no or auto"),
        ("table.csv skip=-1", "count of lines"),
        ("table.csv names=a,,b", "names must be"),
        ("table.csv encoding=klingon", "unknown encoding"),
        ("table.csv seperator=tab", "did you mean 'sep'"),
    ],
)
def test_a_failed_load_says_why_and_keeps_the_table(ravine, words, reason):
    outcome = ravine("--json", "-k", write(ravine, CLEAN), "-e", f"load {words}; solve")
    assert outcome.status == 1 and reason in outcome.err
    assert outcome.objects[-1]["params"] == pytest.approx(FIT)


@pytest.mark.parametrize("rows", ["yes 1,2,3,4", "seq -f 'label-%.0f,1' 1e9"])
def test_running_out_of_memory_is_an_error(ravine, rows):
    def capped(*call):
        return subprocess.run(
            call,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20)),
        )

    if capped(ravine.path, "--version").returncode != 0:
        pytest.skip("this build cannot start under a cap, as with a sanitizer")
    done = capped("sh", "-c", f'{rows} | "$0" -e "load -"', ravine.path)
    assert done.returncode == 1 and "not enough memory" in done.stderr


def number(cell):
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def moment(cell):
    """Days since 1970, or seconds since 0:00."""
    if ":" in cell:
        return sum(int(part) * unit for part, unit in zip(cell.split(":"), [3600, 60, 1]))
    for form in "%Y-%m-%d", "%m/%d/%Y", "%d-%b-%y":
        with contextlib.suppress(ValueError):
            return (datetime.strptime(cell, form) - datetime(1970, 1, 1)).days


def check_columns(data, names, rows):
    """Compares what `data` reports with the cells as Python split them."""
    assert data["rows"] == len(rows)
    assert [column["name"] for column in data["columns"]] == [name or "c1" for name in names]
    for column, cells in zip(data["columns"], zip(*rows)):
        present = [cell.strip() for cell in cells if cell.strip() not in ("", "NA", "N/A", "?")]
        numbers = [value for value in map(number, present) if value is not None]
        where = data["file"], column["name"]
        assert column["missing"] == len(cells) - len(present), where
        if column["type"] == "time":
            assert column["fault"] or column["min"] == min(map(moment, present)), where
        elif 2 * len(numbers) < len(present):
            assert column["levels"] == len(set(present)), where
        elif len(numbers) < len(present):
            assert "is not a number" in column["fault"], where
        elif numbers:
            assert (column["min"], column["max"]) == (min(numbers), max(numbers)), where
            mean = math.fsum(numbers) / len(numbers)
            assert column["mean"] == pytest.approx(mean, abs=1e-11 * np.abs(numbers).max()), where


def csv_rows(path, separator=","):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


def read_all(ravine, paths, options=""):
    script = "".join(f"load {json.dumps(str(path))} {options}; data; " for path in paths)
    return ravine.json(script)[1::2]


@pytest.mark.parametrize("folder", ["everyday", "rdatasets", "csv-spectrum/csvs"])
def test_public_csv_files(ravine, reference, folder):
    paths = sorted((reference / folder).glob("*.csv"))
    assert paths
    for path, data in zip(paths, read_all(ravine, paths), strict=True):
        names, *rows = csv_rows(path, ";" if "wine" in path.name else ",")
        check_columns(data, names, rows)


def test_public_files_with_no_header_or_with_details(ravine, reference):
    cars = reference / "everyday/auto-mpg.data"
    bare = reference / "sensors/bazhin/mag_out.txt"
    detailed = reference / "sensors/qmc5883l/noisy_raw_data.csv"
    found = read_all(ravine, [cars, bare, detailed])
    rows = [[*numbers.split(), name] for numbers, name in csv_rows(cars, "\t")]
    check_columns(found[0], [f"c{j}" for j in range(1, 10)], rows)
    check_columns(found[1], ["c1", "c2", "c3"], csv_rows(bare, " "))
    check_columns(found[2], ["mx", "my", "mz"], csv_rows(detailed)[3:])


@pytest.mark.parametrize("options", ["", "skip=60"])
def test_nist_files_below_their_prose(ravine, reference, options):
    paths = sorted(reference.glob("nist/*/*.dat"))
    assert paths
    for path, data in zip(paths, read_all(ravine, paths, options), strict=True):
        header, *rows = [
            line.split() for line in path.read_text().splitlines()[59:] if line.strip()
        ]
        names = [f"c{j}" for j in range(1, len(header))] if options else header[1:]
        check_columns(data, names, rows)


LOGGED = [(1000 + 37 * i, 2500 + 74 * i) for i in range(12)]  # ref = 500 + 2 adc


@pytest.mark.parametrize("header", ["adc,ref\n", ""])
@pytest.mark.parametrize("row", ["{}mK,{}", "{}K,{}g", "{} counts,{}C"])
def test_a_suffix_that_a_whole_column_shares_is_its_unit(ravine, header, row):
    text = header + "".join(row.format(*pair) + "\n" for pair in LOGGED)
    solved = ravine.last("solve", write(ravine, text))
    assert list(solved["params"].values()) == pytest.approx([500, 2])


@pytest.mark.parametrize("header", ["adc,t,ref\n", ""])
def test_rows_may_end_in_a_semicolon(ravine, header):
    text = header + "".join(f"{adc},{adc % 7},{ref};\n" for adc, ref in LOGGED)
    solved = ravine.last("solve", write(ravine, text))
    assert list(solved["params"].values()) == pytest.approx([500, 2, 0], abs=1e-6)


def test_numbers_with_differing_suffixes_stay_labels(ravine):
    text = "seat,y\n" + "".join(f"{i}{'AAAB'[i % 4]},{i}\n" for i in range(1, 15))
    assert ravine.last("data", write(ravine, text))["columns"][0]["type"] == "text"


def test_a_last_number_that_looks_cut_short_is_pointed_out(ravine):
    whole = "adc,ref\n" + "\n".join(f"{adc},{ref}" for adc, ref in LOGGED)
    assert ravine(write(ravine, whole), "-e", "data").err == ""
    assert ravine(write(ravine, whole[:-1] + "\n"), "-e", "data").err == ""
    assert "cut short, remove line 13" in ravine(write(ravine, whole[:-1]), "-e", "data").err


def test_predict_refuses_other_units(ravine):
    volts = write(ravine, "x,y\n" + "".join(f"{i} V,{1 + 2 * i}\n" for i in range(9)))
    for text in "x\n500 mV\n", "x,n\nmV,s\n500,1\n":
        outcome = ravine(volts, "-e", f"run; predict {write(ravine, text, 'new.csv')}")
        assert outcome.status == 1 and "x in mV" in outcome.err and "in V" in outcome.err
    for text in "x\n0.5 V\n", "x\n0.5\n":
        assert ravine(volts, "-e", f"run; predict {write(ravine, text, 'new.csv')}").status == 0


def test_a_date_is_an_input_if_it_is_named_or_alone(ravine):
    days = [f"2024-02-{day}" for day in (26, 27, 29)] + ["2024-03-02"]
    alone = ravine.table(day=days, y=[1, 3, 7, 11])
    assert ravine.last("solve", alone)["params"]["day"] == pytest.approx(2)
    beside = ravine.table(day=days, x=[1, 0, 5, 2], y=[1, 3, 7, 11])
    assert list(ravine.last("solve", beside)["params"]) == ["intercept", "x"]
    assert ravine.last("model y ~ day; solve", beside)["params"]["day"] == pytest.approx(2)


def test_true_and_false_fit_as_one_and_zero(ravine):
    x, passed = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    words = ravine.table("words.csv", x=x, ok=[["FALSE", "TRUE"][i] for i in passed])
    digits = ravine.table("digits.csv", x=x, ok=passed)
    fits = [ravine.last("loss logistic; solve", name)["params"] for name in (words, digits)]
    assert fits[0] == fits[1]
