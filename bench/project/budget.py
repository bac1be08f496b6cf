"""One budget for the five properties of budget.c, against an equal part of it for each."""

import argparse
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from campaigns import Stats, output_of, print_table, read_stats

DEEP = "script"
ARMS = {"equal": "Equal parts", "shared": "One budget"}
Trial = dict[str, Stats]  # by property


def fuzz(harness: Path, *words: str) -> None:
    result = subprocess.run([str(harness), "fuzz", *words], capture_output=True, text=True,
                            errors="replace", check=False)
    if result.returncode not in (0, 1):
        raise RuntimeError(result.stdout + result.stderr)


def run_trial(harness: Path, names: list[str], arm: str, seed: int, seconds: float) -> Trial:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        if arm == "shared":
            fuzz(harness, f"--time={seconds:g}s", f"--seed={seed}", f"--out={out}")
        else:
            for name in names:
                fuzz(harness, name, f"--time={seconds / len(names):g}s", f"--seed={seed}",
                     f"--out={out / name}")
        return {name: read_stats(out / name) for name in names}


def total(trial: Trial, figure: str) -> float:
    return float(sum(stats[figure] for stats in trial.values()))


def print_seeds(trials: dict[str, list[Trial]]) -> None:
    columns = [([total(trial, "b0") for trial in each],
                [trial[DEEP]["seconds"] / total(trial, "seconds") for trial in each])
               for each in trials.values()]
    print_table(
        ["Seed", *(f"{ARMS[arm]}: {what}" for arm in trials
                   for what in ("branches", f"`{DEEP}`'s share"))],
        [*([str(index + 1), *(cell for branches, shares in columns
                              for cell in (f"{branches[index]:,.0f}", f"{shares[index]:.0%}"))]
           for index in range(len(columns[0][0]))),
         ["Median", *(cell for branches, shares in columns
                      for cell in (f"{median(branches):,.0f}", f"{median(shares):.0%}"))]])


def print_properties(trials: dict[str, list[Trial]], names: list[str]) -> None:
    figures = (("b0", "branches", ",.0f"), ("seconds", "seconds", ".1f"))
    print_table(
        ["Property", *(f"{ARMS[arm]}: {what}" for arm in trials for _, what, _ in figures)],
        [[f"`{name}`", *(f"{median(trial[name][figure] for trial in each):{style}}"
                         for each in trials.values() for figure, _, style in figures)]
         for name in names])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that project/Makefile built in")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--time", type=float, default=100, help="the seconds for all properties")
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--parallel", type=int, default=2)
    options = parser.parse_args()
    harness = options.build.resolve() / "budget"
    names = output_of(harness, "list").split()

    # A seed's arms run side by side, so that other work on the machine slows both.
    plan = [(arm, seed) for seed in range(1, options.seeds + 1)
            for arm in ARMS if arm in options.arms]
    trials: dict[str, list[Trial]] = {}
    with ThreadPoolExecutor(options.parallel) as pool:
        done = pool.map(lambda each: run_trial(harness, names, each[0], each[1], options.time),
                        plan)
        for (arm, _), trial in zip(plan, done):
            trials.setdefault(arm, []).append(trial)
    print_seeds(trials)
    print_properties(trials, names)
    for name in names:
        if any(trial[name]["failures"] for each in trials.values() for trial in each):
            print(f"`{name}` had findings, which took time from its search.")


if __name__ == "__main__":
    main()
