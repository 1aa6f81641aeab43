"""Narrow formats against NumPy."""

import numpy as np
import pytest


def bfloat16(values):
    """NumPy has no such type: it is eight significant bits, with the exponents of a float32."""
    _, exponent = np.frexp(values)
    unit = np.ldexp(1.0, np.maximum(exponent, -125) - 8)
    return np.rint(values / unit) * unit


def fixed_point(bits):
    unit, top = 2.0**-bits, 2.0 ** (bits - 1)
    return lambda values: np.clip(np.rint(values / unit) * unit, -top, top - unit)


FORMATS = {
    "f32": lambda values: values.astype(np.float32).astype(float),
    "f16": lambda values: values.astype(np.float16).astype(float),
    "bf16": bfloat16,
    "q16.16": fixed_point(16),
    "q8.8": fixed_point(8),
}
# The powers of two that the values span: from under the smallest subnormal to near the largest.
EXPONENTS = {
    "f32": (-152, 126),
    "f16": (-27, 15),
    "bf16": (-136, 126),
    "q16.16": (-19, 14),
    "q8.8": (-11, 6),
}


@pytest.mark.parametrize("name", FORMATS)
def test_stored_parameters_round_to_nearest_and_ties_to_even(ravine, name):
    random = np.random.default_rng(1)
    # Short mantissas make many ties, and a nudge tells rounding once from rounding twice.
    bits = random.choice([8, 11, 24, 50], 600)
    mantissas = 1 + np.floor(random.random(600) * 2.0**bits) / 2.0**bits
    mantissas += random.choice([0, 0, 2.0**-45, -(2.0**-45)], 600)
    values = random.choice([-1, 1], 600) * np.ldexp(
        mantissas, random.integers(*EXPONENTS[name], 600)
    )
    script = f"surface = 0*x + 0*y\noptimizer gd lr=1 precision={name}\n" + "".join(
        f"start x={x} y={y}\nstep\n" for x, y in values.reshape(-1, 2).tolist()
    )
    outcome = ravine("--json", stdin=script)
    steps = [each["params"] for each in outcome.objects if each["command"] == "step"]
    assert [value for step in steps for value in step.values()] == list(FORMATS[name](values))


@pytest.mark.parametrize("name", FORMATS)
def test_a_run_rounds_data_gradient_parameters_and_memory(ravine, name):
    rounded = FORMATS[name]
    random = np.random.default_rng(2)
    x = random.normal(size=(16, 2))
    y = x @ [1.3, -0.7] + random.normal(size=16) / 5
    ended = ravine.last(
        f"model y ~ a + b - 1; optimizer momentum lr=0.05 scale=none precision={name}; step 30",
        ravine.table(a=x[:, 0], b=x[:, 1], y=y),
    )
    x, y, theta, velocity = rounded(x), rounded(y), np.zeros(2), np.zeros(2)
    for _ in range(30):
        velocity = 0.9 * velocity + 0.05 * rounded(x.T @ (x @ theta - y) / 16)
        theta, velocity = rounded(theta - velocity), rounded(velocity)
    assert list(ended["params"].values()) == list(theta)
