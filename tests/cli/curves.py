"""Seeded synthetic curves of many kinds, at any offset and in any units."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

FUNCTIONS = {"exp": np.exp, "sin": np.sin, "cos": np.cos, "tanh": np.tanh, "log": np.log}
FUNCTIONS |= {"max": np.maximum, "abs": abs, "pi": np.pi, "sigmoid": expit, "sqrt": np.sqrt}

# A kind's formula, whether x may lie far from zero, and its true values. Those are given by
# at(low, high), a place within the data; span(low, high), a length along x; size(low, high), a
# height; and by(low, high), a pure number.
KINDS = {
    "gaussian": (
        "a*exp(-(x-m)^2/(2*s^2))+c",
        True,
        "a=size(1,2) m=at(.1,.9) s=span(.015,.2) c=base",
    ),
    "lorentzian": ("a/(1+((x-m)/w)^2)+c", True, "a=-size(1,2) m=at(.1,.9) w=span(.02,.2) c=base"),
    "two peaks": (
        "a*exp(-((x-m)/s)^2)+b*exp(-((x-n)/t)^2)+c",
        True,
        "a=size(1,2) m=at(.15,.45) s=span(.03,.12) "
        "b=size(.4,2) n=at(.55,.9) t=span(.03,.12) c=base",
    ),
    "decay": ("a*exp(-k*x)+c", False, "a=size(1,2) k=1/span(.05,.7) c=base"),
    "two decays": (
        "a*exp(-x/t)+b*exp(-x/u)",
        False,
        "a=size(1,2) t=span(.03,.08) b=size(.5,2) u=span(.4,1.5)",
    ),
    "wave": ("a*sin(w*x+p)+c", True, "a=size(1,2) w=6.28/span(.07,.8) p=by(.1,6) c=base"),
    "damped wave": (
        "a*exp(-x/t)*cos(2*pi*f*x+p)+c",
        False,
        "a=size(1,2) t=span(.3,1) f=1/span(.08,.4) p=by(.1,6) c=base",
    ),
    "logistic": ("a/(1+exp(-(x-m)/s))+c", True, "a=size(1,2) m=at(.25,.75) s=span(.02,.1) c=base"),
    "hill": ("a*x^n/(k^n+x^n)", False, "a=size(1,2) n=by(1,5) k=span(.1,.5)"),
    "saturation": ("v*x/(k+x)", False, "v=size(1,2) k=span(.03,.5)"),
    "power law": ("a*x^b+c", False, "b=by(.3,3) a=size(1,2)/span(1,1)**b c=base"),
    "hinge": (
        "c+a*x+b*max(0,x-k)",
        True,
        "a=size(.1,1)/span(1,1) b=-size(1.5,3)/span(1,1) k=at(.2,.8) c=base-a*at(.5,.5)",
    ),
}


@dataclass
class Curve:
    formula: str
    truth: dict
    x: np.ndarray
    y: np.ndarray

    @property
    def model(self):
        return f"model y = {self.formula} with {' '.join(self.truth)}"

    def predict(self, values):
        names = {**FUNCTIONS, **dict(zip(self.truth, values)), "x": self.x}
        return eval(self.formula.replace("^", "**"), names)

    def lowest_loss(self):
        """That of SciPy's least squares, from the true values."""
        truth, unit = np.array(list(self.truth.values())), self.y.std()
        with np.errstate(all="ignore"):
            fit = least_squares(
                lambda shares: (self.predict(truth * shares) - self.y) / unit,
                np.ones(len(truth)),
                x_scale="jac",
            )
        return fit.cost * unit**2 / len(self.x)


def draw(seed, kinds=KINDS):
    random = np.random.default_rng(seed)
    formula, may_shift, values = list(kinds.values())[seed % len(kinds)]
    width, height = 10 ** random.uniform(-9, 9, 2)
    left = width * random.choice([0, -0.5, 3, -40, 1000]) * may_shift
    rows = random.integers(40, 200)
    places = random.uniform(0, 1, rows) if random.random() < 0.4 else np.linspace(0.005, 1, rows)

    def by(low, high):
        return low * (high / low) ** random.random()

    names = {
        "by": by,
        "at": lambda low, high: left + width * random.uniform(low, high),
        "span": lambda low, high: width * by(low, high),
        "size": lambda low, high: height * by(low, high),
        "base": height * random.choice([0.1, -3, 100, 1e4]),
    }
    truth = {}
    for name, value in (each.split("=") for each in values.split()):
        truth[name] = eval(value, {**names, **truth})
    curve = Curve(formula, truth, left + width * places, None)
    clean = curve.predict(truth.values())
    curve.y = clean + random.normal(0, by(0.001, 0.05) * clean.std(), rows)
    return curve
