"""`optimizer newton`: its steps by hand, and where it ends beside NumPy, SciPy and NIST."""

import re

import numpy as np
import pytest
from scipy.optimize import linprog, rosen_der, rosen_hess
from test_nist import NONLINEAR, read


def params(result):
    return np.array(list(result["params"].values()))


@pytest.fixture
def noisy(ravine):
    """Synthetic: a plane with heavy-tailed noise. Gives the file, the terms and the target."""
    random = np.random.default_rng(3)
    a, b = random.normal([[40], [-3]], [[5], [0.2]], (2, 400))
    y = 7 + 0.5 * a - 9 * b + random.standard_t(2, 400)
    return ravine.table(a=a, b=b, y=y), np.c_[np.ones(400), a, b], y


@pytest.mark.parametrize("damping", [0, 0.5])
def test_a_fixed_damping_takes_the_textbooks_step(ravine, damping):
    point = np.array([-1.2, 1])
    hessian = rosen_hess(point)
    point -= np.linalg.solve(hessian + damping * hessian.max() * np.eye(2), rosen_der(point))
    script = f"surface rosenbrock; start x=-1.2 y=1; optimizer newton damping={damping}; step"
    assert params(ravine.last(script)) == pytest.approx(point, rel=1e-12)


def test_a_saddle_attracts_it_only_without_damping(ravine):
    setup = "surface = x^2 - y^2 + y^4/4; start x=1 y=0.2; optimizer newton"
    assert params(ravine.last(f"{setup} damping=0; step 8")) == pytest.approx([0, 0], abs=1e-12)
    assert params(ravine.last(f"{setup}; run")) == pytest.approx([0, 2**0.5], abs=1e-5)


def test_least_squares_takes_one_step(ravine, noisy):
    table, terms, y = noisy
    ended = ravine.last("optimizer newton; run", table)
    assert (ended["state"], ended["step"], ended["epoch"], ended["lr"]) == ("converged", 1, 2, None)
    assert params(ended) == pytest.approx(np.linalg.lstsq(terms, y, rcond=None)[0], rel=1e-10)


def test_epochs_count_the_steps_that_it_tried_and_refused(ravine):
    # The full step would land at x = 130.
    ended = ravine.last(
        "surface = sqrt(1 + (x - 5)^2) + y^2; start x=0 y=0; optimizer newton; step"
    )
    assert ended["epoch"] > 2 and 0 < ended["params"]["x"] < 10


@pytest.mark.parametrize("tau", [0.5, 0.9])
def test_kinked_losses_reach_the_linear_programs_optimum(ravine, noisy, tau):
    table, terms, y = noisy
    least = -linprog(-y, A_eq=terms.T, b_eq=np.zeros(3), bounds=(tau - 1, tau)).fun / len(y)
    ended = ravine.last(f"loss quantile tau={tau}; optimizer newton; step 300", table)
    assert ended["loss"] == pytest.approx(least, rel=1e-8)


@pytest.mark.parametrize(
    "setup",
    [
        "loss huber",
        "loss mae; set l2 0.1",
        "set l1 0.8",
        "set l1=0.3 l2=0.2 scale=whiten reduce=sum",
        "set batch 5",
        "set scale none",
        "loss = log(cosh(100*r))",
        "loss = log(1 + r^2)",
        "loss = exp(h/20) - y*h/20",
        "loss = max(0, abs(r) - 0.5)",
        "model (y > 54) ~ a + b; loss logistic",
        "model y = p*a^q + k*b with p=1 q=1 k=0; loss huber",
    ],
)
def test_it_converges_with_nothing_set(ravine, noisy, setup):
    ended = ravine.last(f"{setup}; optimizer newton; run", noisy[0])
    assert ended["state"] == "converged" and ended["step"] < 100


def test_going_back_and_saving_give_the_same_numbers(ravine, noisy):
    setup = "loss mae; optimizer newton; step 5; set damping 0.1; step 3; set damping auto"
    straight = ravine.last(f"{setup}; step 4; save fit.rv; status", noisy[0])
    assert ravine.last(f"{setup}; step 9; back 7; step 2", noisy[0])["params"] == straight["params"]
    assert ravine.last("source fit.rv; status")["params"] == straight["params"]


@pytest.mark.parametrize("batch", ["auto", "1", "7"])
def test_a_stream_ends_at_the_least_squares_of_all_its_rows(ravine, noisy, batch):
    table, terms, y = noisy
    ended = ravine.last(f"optimizer newton batch={batch}; stream {table}; status")
    assert params(ended) == pytest.approx(np.linalg.lstsq(terms, y, rcond=None)[0], rel=1e-7)


@pytest.mark.parametrize("name", NONLINEAR)
def test_from_both_of_nists_starts(ravine, reference, name):
    description, columns = read(reference / f"nist/nonlinear/{name}.dat")
    formula = re.search(r"^ +((?:y|log\[y\]) += .*?)\+ +e *$", description, re.M | re.S)[1]
    formula = " ".join(formula.split()).translate(str.maketrans("[]", "()"))
    rows = re.findall(r"^ +(b\d+) += +(\S+) +(\S+) +(\S+)", description, re.M)
    for start in 1, 2:
        starts = " ".join(f"{row[0]}={row[start]}" for row in rows)
        model = f"model {formula.replace('arctan', 'atan')} with {starts}"
        ended = ravine.last(f"{model}; optimizer newton; step 1000", ravine.table(**columns))
        assert params(ended) == pytest.approx([float(row[3]) for row in rows], rel=1e-5)
