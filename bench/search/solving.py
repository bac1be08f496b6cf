"""How many runs `hill` needs for each puzzle of tests/harnesses/puzzles.c."""

import argparse
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import puzzles
from campaigns import fuzz, output_of, print_table

SEEDS = range(1, 11)


def runs_to_solve(harness: Path, name: str, seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        options = puzzles.options_of(name, Path(folder))
        failures = fuzz(harness, name, "hill", seed, "--shrink-time=0", *options)["failures"]
    return float(failures[0]["first_run"]) if failures else float("inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path)
    harness = parser.parse_args().harness
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = {name: [pool.submit(runs_to_solve, harness, name, seed) for seed in SEEDS]
                  for name in output_of(harness, "list").split()}
    runs = {name: [trial.result() for trial in each] for name, each in trials.items()}
    print_table(["Puzzle", f"Solved, of {len(SEEDS)}", "Median runs"],
                ([f"`{name}`", str(sum(count <= puzzles.RUNS for count in counts)),
                  f"{median(counts):,.0f}"] for name, counts in runs.items()))


if __name__ == "__main__":
    main()
