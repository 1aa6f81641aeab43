"""Writes rule_values.json: where PyTorch or Optax takes each update rule on a synthetic table.

Run it with a Python that has torch and optax. PyTorch is the reference wherever it has the same
rule; Optax is for those that PyTorch lacks or defines differently.
"""

import json
from importlib.metadata import version
from pathlib import Path

import jax
import optax
import torch

jax.config.update("jax_enable_x64", True)
torch.set_default_dtype(torch.float64)

TABLE = {
    "a": [0.5, -1.25, 2.0, 3.5, -0.75, 1.0, 2.25, -2.0],
    "b": [1.5, -2.0, 4.5, 6.0, -0.5, 1.75, 5.0, -4.5],
    "y": [4.0, 1.5, 9.25, 7.0, 5.5, 2.0, 11.0, -3.25],
}
ROWS = [[1.0, a, b] for a, b in zip(TABLE["a"], TABLE["b"])]
START = [0.25, -0.5, 0.125]
KEPT_STEPS = [1, 2, 3, 4, 5, 6, 7, 10, 20, 50, 100, 150, 200]


def cost(theta, array):
    return ((array(ROWS) @ theta - array(TABLE["y"])) ** 2).mean() / 2


def by_torch(kind, report=lambda theta, optimizer: theta, **options):
    theta = torch.tensor(START, requires_grad=True)
    optimizer = kind([theta], **options)
    while True:
        optimizer.zero_grad()
        cost(theta, torch.tensor).backward()
        optimizer.step()
        yield report(theta, optimizer).tolist()


def by_optax(optimizer):
    theta = jax.numpy.array(START)
    state = optimizer.init(theta)
    gradient = jax.jit(jax.grad(lambda at: cost(at, jax.numpy.array)))
    while True:
        updates, state = optimizer.update(gradient(theta), state, theta)
        theta = optax.apply_updates(theta, updates)
        yield theta.tolist()


def behind_look_ahead(theta, optimizer):
    """PyTorch's Nesterov keeps the look-ahead point, and ravine the point itself."""
    group = optimizer.param_groups[0]
    return theta + group["momentum"] * group["lr"] * optimizer.state[theta]["momentum_buffer"]


def averaged(path, after):
    seen = []
    for theta in path:
        seen.append(theta)
        yield torch.tensor(seen[after:] or [theta]).mean(0).tolist()


# No setting is a default, so that a rule which ignored one would be caught.
SGD, BETAS, EPS = torch.optim.SGD, (0.8, 0.95), 1e-3
ADAM = "lr=0.02 beta1=0.8 beta2=0.95 eps=1e-3"
TORCH_ADAM = {"lr": 0.02, "betas": BETAS, "eps": EPS}
PATHS = {
    "gd lr=0.03": by_torch(SGD, lr=0.03),
    "momentum lr=0.01 momentum=0.8": by_torch(SGD, lr=0.01, momentum=0.8),
    "nesterov lr=0.01 momentum=0.8": by_torch(
        SGD, behind_look_ahead, lr=0.01, momentum=0.8, nesterov=True
    ),
    "asgd lr=0.03": averaged(by_torch(SGD, lr=0.03), 0),
    "asgd lr=0.03 average_from=15": averaged(by_torch(SGD, lr=0.03), 15),
    "adagrad lr=0.2 eps=1e-3": by_torch(torch.optim.Adagrad, lr=0.2, eps=EPS),
    "rmsprop lr=0.005 rho=0.85 eps=1e-3": by_optax(optax.rmsprop(0.005, 0.85, EPS)),
    f"adam {ADAM}": by_torch(torch.optim.Adam, **TORCH_ADAM),
    f"adamw {ADAM} weight_decay=0.1": by_torch(torch.optim.AdamW, weight_decay=0.1, **TORCH_ADAM),
    f"amsgrad {ADAM}": by_torch(torch.optim.Adam, amsgrad=True, **TORCH_ADAM),
    f"nadam {ADAM}": by_optax(optax.nadam(0.02, *BETAS, EPS)),
    f"adamax {ADAM}": by_torch(torch.optim.Adamax, **TORCH_ADAM),
    "adadelta lr=0.1 rho=0.85 eps=1e-3": by_torch(torch.optim.Adadelta, lr=0.1, rho=0.85, eps=EPS),
    f"radam {ADAM}": by_optax(optax.radam(0.02, *BETAS, EPS)),
    f"adabelief {ADAM}": by_optax(optax.adabelief(0.02, *BETAS, eps=EPS, eps_root=EPS)),
    "lion lr=0.02 beta1=0.8 beta2=0.95": by_optax(optax.lion(0.02, *BETAS, weight_decay=0)),
}


def main():
    about = f"synthetic; made by torch {version('torch')} and optax {version('optax')}"
    lines = [json.dumps({"about": about, "table": TABLE, "start": START})]
    for optimizer, path in PATHS.items():
        steps = zip(range(1, KEPT_STEPS[-1] + 1), path)
        kept = {step: theta for step, theta in steps if step in KEPT_STEPS}
        lines.append(json.dumps({"optimizer": optimizer, "path": kept}))
    Path(__file__).with_name("rule_values.json").write_text("[" + ",\n".join(lines) + "]\n")


if __name__ == "__main__":
    main()
