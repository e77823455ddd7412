"""Sets evofarm's tuner against Optuna's TPE and irace, on the salesman's outside solver.

usage: compare.py SALESMAN_PROGRAM SOLVER_FOLDER PROBLEM...

The problems are in TSPLIB's format. It needs python3-optuna, python3-yaml and r-cran-irace.
All three tuners get the solver's ranges and defaults, and the same number of runs.
"""

import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy
import optuna
import yaml

BUDGETS = (100, 400)
REPEATS = 5
T_QUANTILE = 2.776  # for a 95% interval from five repeats
MILLISECONDS = 30
FRESH_SEEDS = 30

Setting = dict[str, str]

program, folder, *problems = (str(Path(arg).resolve()) for arg in sys.argv[1:])
declared = yaml.safe_load(Path(folder, "game.yaml").read_text())["solvers"][0]["parameters"]
for declaration in declared.values():
    if isinstance(declaration["default"], bool):
        declaration.update(choices=["0", "1"], default=str(int(declaration["default"])))
    declaration["whole"] = all(isinstance(declaration.get(key), int) for key in ("default", "min", "max"))
defaults: Setting = {name: str(p["default"]) for name, p in declared.items()}


@cache
def cities_of(problem: str) -> numpy.ndarray:
    lines = Path(problem).read_text().split("NODE_COORD_SECTION")[1].replace("EOF", "")
    return numpy.array(lines.split(), dtype=float).reshape(-1, 3)[:, 1:]


def run(setting: Setting, problem: str, seed: int) -> float:
    """Returns the tour's length."""
    fixed = [f"{folder}/anneal", problem, "/dev/null", str(seed), str(MILLISECONDS), "0", "1"]
    output = subprocess.run(fixed + [setting[name] for name in declared], capture_output=True, check=True).stdout
    tour = cities_of(problem)[numpy.array(output.split(), dtype=int) - 1]
    return float(numpy.floor(numpy.hypot(*(tour - numpy.roll(tour, 1, axis=0)).T) + 0.5).sum())


def fresh_lengths(setting: Setting) -> list[float]:
    return [statistics.mean(run(setting, problem, 2_000_000_000 + seed) for seed in range(FRESH_SEEDS)) for problem in problems]


def by_evofarm(budget: int, seed: int, _: list[float]) -> Setting:
    with tempfile.TemporaryDirectory() as scratch:
        command = [program, "tune", *problems, "--game", folder, "--trials", str(budget), "--trial-time", f"{MILLISECONDS}ms"]
        command += ["--threads", "1", "--seed", str(seed), "--out", f"{scratch}/tuned.yaml", "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["best"]


def by_optuna(budget: int, seed: int, usual: list[float]) -> Setting:
    """A trial is one run on each problem, since TPE compares its trials with each other."""
    seeds = random.Random(seed)

    def suggest(trial: optuna.Trial, name: str) -> str:
        p = declared[name]
        if "choices" in p:
            return str(trial.suggest_categorical(name, p["choices"]))
        draw = trial.suggest_int if p["whole"] else trial.suggest_float
        return str(draw(name, p["min"], p["max"], log=p.get("log", False)))

    def objective(trial: optuna.Trial) -> float:
        setting = {name: suggest(trial, name) for name in declared}
        return statistics.mean(run(setting, problem, seeds.randrange(1, 10**9)) / length for problem, length in zip(problems, usual))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({name: p["default"] for name, p in declared.items()})
    study.optimize(objective, n_trials=budget // len(problems))
    return {name: str(value) for name, value in study.best_params.items()}


def by_irace(budget: int, seed: int, _: list[float]) -> Setting:
    def line(name: str) -> str:
        p = declared[name]
        if "choices" in p:
            return f'{name} "" c ({", ".join(p["choices"])})'
        return f'{name} "" {"i" if p["whole"] else "r"}{",log" if p.get("log") else ""} ({p["min"]}, {p["max"]})'

    command = ["Rscript", str(Path(__file__).with_name("irace.R")), f"{folder}/anneal", str(MILLISECONDS), str(budget), str(seed)]
    command += ["; ".join(map(line, declared)), " ".join(defaults.values()), *problems]
    output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    return dict(zip(declared, output.splitlines()[-1].split()))


def main() -> None:
    tuners = {"evofarm": by_evofarm, "Optuna": by_optuna, "irace": by_irace}
    usual = fresh_lengths(defaults)
    print("mean lengths with the defaults:", usual)
    with ProcessPoolExecutor() as pool:
        for budget in BUDGETS:
            tuned = {(name, seed): pool.submit(tuner, budget, seed, usual) for seed in range(1, REPEATS + 1) for name, tuner in tuners.items()}
            lengths = {key: pool.submit(fresh_lengths, setting.result()) for key, setting in tuned.items()}
            for name in tuners:
                gains = [
                    100 * statistics.mean(1 - own / length for own, length in zip(lengths[name, seed].result(), usual))
                    for seed in range(1, REPEATS + 1)
                ]
                margin = T_QUANTILE * statistics.stdev(gains) / math.sqrt(REPEATS)
                each = ", ".join(f"{gain:.2f}" for gain in gains)
                print(f"{budget} runs, {name}: {statistics.mean(gains):.2f}% ± {margin:.2f} shorter than with the defaults ({each})", flush=True)


if __name__ == "__main__":
    main()
