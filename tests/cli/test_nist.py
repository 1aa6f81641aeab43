"""`solve` against the certified values of NIST's Statistical Reference Datasets."""

import re

import pytest

LINEAR = {
    "Filip": "poly(x, 10)",
    "Longley": ".",
    "NoInt1": "x - 1",
    "NoInt2": "x - 1",
    "Norris": "x",
    "Pontius": "poly(x, 2)",
    **{f"Wampler{number}": "poly(x, 5)" for number in range(1, 6)},
}
NONLINEAR = """Bennett5 BoxBOD Chwirut1 Chwirut2 DanWood ENSO Eckerle4 Gauss1 Gauss2 Gauss3 Hahn1
    Kirby2 Lanczos1 Lanczos2 Lanczos3 MGH09 MGH10 MGH17 Misra1a Misra1b Misra1c Misra1d Nelson Rat42
    Rat43 Roszman1 Thurber""".split()

# Lanczos1's residuals are near 1e-13, so rounding its data to doubles moves them by 1e-3 of that.
ERROR_TOLERANCE = {"Lanczos1": 1e-2}


def read(path):
    """The description, and the data as columns of text."""
    description, _, data = path.read_text().rpartition("Data:")
    names, *rows = (line.split() for line in data.splitlines() if line.strip())
    return description, dict(zip(names, zip(*rows)))


def assert_digits(found, certified, digits):
    assert list(found.values()) == pytest.approx(list(map(float, certified)), 10.0**-digits, 0)


@pytest.mark.parametrize("name", LINEAR)
def test_linear_set_to_seven_digits(ravine, reference, name):
    description, columns = read(reference / f"nist/linear/{name}.dat")
    values, errors = zip(*re.findall(r"^ +B\d+ +(\S+) +(\S+) *$", description, re.M))
    solved = ravine.last(f"model y ~ {LINEAR[name]}; solve", ravine.table(**columns))
    assert_digits(solved["params"], values, 7)
    if any(map(float, errors)):
        assert_digits(solved["stderr"], errors, 7)
    else:
        assert max(solved["stderr"].values()) < 1e-9


def nonlinear_set(ravine, reference, name):
    """The formula, each parameter's (name, two starts, value, error), the file and its loss."""
    description, columns = read(reference / f"nist/nonlinear/{name}.dat")
    formula = re.search(r"^ +((?:y|log\[y\]) += .*?)\+ +e *$", description, re.M | re.S)[1]
    formula = " ".join(formula.split()).translate(str.maketrans("[]", "()"))
    rows = re.findall(r"^ +(b\d+) += +(\S+) +(\S+) +(\S+) +(\S+) *$", description, re.M)
    squares = float(re.search(r"Residual Sum of Squares: +(\S+)", description)[1])
    loss = squares / 2 / len(columns["y"])
    return formula.replace("arctan", "atan"), rows, ravine.table(**columns), loss


@pytest.mark.parametrize("name", NONLINEAR)
def test_nonlinear_set_with_no_start(ravine, reference, name):
    formula, rows, table, loss = nonlinear_set(ravine, reference, name)
    solved = ravine.last(f"model {formula} with {' '.join(row[0] for row in rows)}; solve", table)
    assert solved["loss"] == pytest.approx(loss, ERROR_TOLERANCE.get(name, 1e-8), 0)


@pytest.mark.parametrize("start", [1, 2])
@pytest.mark.parametrize("name", NONLINEAR)
def test_nonlinear_set_to_six_digits(ravine, reference, name, start):
    formula, rows, table, _ = nonlinear_set(ravine, reference, name)
    starts = " ".join(f"{row[0]}={row[start]}" for row in rows)
    solved = ravine.last(f"model {formula} with {starts}; solve", table)
    assert_digits(solved["params"], [row[3] for row in rows], 6)
    assert list(solved["stderr"].values()) == pytest.approx(
        [float(row[4]) for row in rows], ERROR_TOLERANCE.get(name, 1e-6), 0
    )
