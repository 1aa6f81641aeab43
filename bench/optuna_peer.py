"""From a file to a tuned rate and decay for momentum, as an Optuna user would write it."""

import json
import sys

import numpy as np
import optuna

STEPS, TARGET = 1000, 1e-3


def main(path, trials):
    values = np.loadtxt(path, delimiter=",", skiprows=2)
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    terms, target = np.c_[np.ones(len(values)), values[:, :-1]], values[:, -1]
    gram = terms.T @ terms / len(target)
    optimum = np.linalg.lstsq(terms, target, rcond=None)[0]
    best = np.mean((terms @ optimum - target) ** 2) / 2

    def steps_to_target(trial):
        rate = trial.suggest_float("lr", 1e-4, 15, log=True)
        decay = trial.suggest_categorical("decay", [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1])
        error, velocity, settled = -optimum, 0, 0
        for step in range(STEPS):
            gradient = gram @ error
            excess = error @ gradient / 2 / best
            if excess > 1e10:
                return 2 * STEPS
            if excess > TARGET:
                settled = step + 1
            velocity = 0.9 * velocity + rate / (1 + decay * step) * gradient
            error = error - velocity
        return settled

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(steps_to_target, n_trials=trials)
    print(json.dumps({**study.best_params, "steps": study.best_value}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
