"""Behavioural diversity of each strategy on Duktape, with the paper's JavaScript generator."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from campaigns import SEEDS, STRATEGIES, Stats, fuzz, print_table

SUBJECTS = {"run": "Compile and run, a fresh heap", "compile": "Compile only, one heap"}


def row(strategy: str, trials: list[Stats], baseline: list[Stats]) -> list[str]:
    def middle(key: str, of: list[Stats] = trials) -> float:
        return float(median(stats[key] for stats in of))

    def against_random(key: str) -> str:
        values = [stats[key] for stats in trials]
        return (f"{middle(key):,.0f} ({min(values):,.0f}–{max(values):,.0f}), "
                f"{middle(key) / middle(key, baseline):.2f}×")

    share = median(stats["unique_valid_traces"] / stats["runs"] for stats in trials)
    return [f"`{strategy}`", f"{middle('runs'):,.0f}",
            f"{middle('unique_valid_traces'):,.0f} ({share:.0%})", f"{middle('b0'):,.0f}",
            against_random("b1"), against_random("b2"), f"{middle('stability'):.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=20, help="of each trial")
    arguments = parser.parse_args()
    for name, title in SUBJECTS.items():
        # The strategies take turns, so that a change in the machine's load hits them all alike.
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            pending = [pool.submit(fuzz, arguments.programs / "duktape", name, strategy, seed,
                                   f"--time={arguments.seconds}s")
                       for seed in SEEDS for strategy in STRATEGIES]
        done = [trial.result() for trial in pending]
        trials = {strategy: [stats for stats in done if stats["strategy"] == strategy]
                  for strategy in STRATEGIES}
        print_table([title, "Runs", "Diverse valid", "B(0)", "B(1)", "B(2)", "Stability"],
                    (row(strategy, trials[strategy], trials["random"]) for strategy in STRATEGIES))


if __name__ == "__main__":
    main()
