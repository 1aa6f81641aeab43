"""The table of many fits, steered by keys and the mouse."""

import re
import shutil

import pytest


@pytest.fixture
def table(terminal, ravine):
    shutil.copy(ravine.data / "bench.csv", ravine.folder)
    terminal.start("-i", "-e", "model ellipsoid(x, y, z); solve bench.csv by=unit", size=(80, 24))
    terminal.wait_for("1 of 40")
    return terminal


def units(terminal):
    return re.findall(r"^│ [^U]?\s+(U\d\d) ", terminal.text(), re.M)


def test_bad_and_odd_units_come_first(table):
    assert units(table)[:4] == ["U29", "U34", "U13", "U01"]
    assert all(words in table.text() for words in ("2 degenerate", "dead axis", "1 odd"))
    table.quit()


def test_the_plot_follows_the_sorted_column(table):
    table.press("Right", "Right")
    table.until(lambda: units(table)[:2] == ["U40", "U39"])
    table.enter("view sort coverage")
    table.wait_for(r"↑coverage[\s\S]*median 0\.88")


def test_a_row_opens_and_the_table_comes_back(table):
    table.press("Down", "Down")
    table.wait_for("3 of 40")
    table.press("Enter")
    table.wait_for("bench.csv: U13")
    table.enter("view fits")
    table.wait_for("3 of 40")


def test_a_click_in_the_plot_picks_the_nearest_unit(table):
    lines = table.text().splitlines()
    row = next(i for i, line in enumerate(lines) if "U13" in line[45:])
    table.mouse(0, lines[row].index("U13", 45), row + 1)
    table.wait_for("3 of 40")


@pytest.mark.parametrize("size", [(40, 14), (63, 16), (200, 50)])
def test_any_size(table, size):
    table.resize(*size)
    table.until(lambda: units(table)[:1] == ["U29"])
    table.quit()
