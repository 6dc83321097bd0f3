"""Optuna's TPE, one point at a time. The caller scores each point, so both sides share one function.

Reads a line that describes a search, then prints each point and reads its loss (null if it failed).
"""

import json
import sys
import time
import warnings

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution


def distribution(dimension):
    if "choices" in dimension:
        return CategoricalDistribution(dimension["choices"])
    kind = IntDistribution if dimension["integer"] else FloatDistribution
    return kind(dimension["low"], dimension["high"], log=dimension["log"])


def search(space, points, seed, multivariate):
    distributions = {key: distribution(dimension) for key, dimension in space.items()}
    sampler = optuna.samplers.TPESampler(seed=seed, multivariate=multivariate)
    study = optuna.create_study(sampler=sampler)
    for _ in range(points):
        start = time.perf_counter()
        trial = study.ask(distributions)
        print(json.dumps({"point": trial.params, "seconds": time.perf_counter() - start}), flush=True)
        loss = json.loads(sys.stdin.readline())
        # Optuna learns nothing from a failed trial, and avoids one that is told as infinitely bad.
        study.tell(trial, float("inf") if loss is None else loss)


warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
optuna.logging.set_verbosity(optuna.logging.ERROR)
print(json.dumps(f"Optuna {optuna.__version__}"), flush=True)
while line := sys.stdin.readline():
    search(**json.loads(line))
