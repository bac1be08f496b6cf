"""What failing allocations add to the branches of real libFuzzer harnesses. One campaign goes on
twice, for half its time again: with --fail-allocations, and without."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import median

from campaigns import print_table, spread
from fuzzers import Trial, add_options, run_bediv, run_trials
from harnesses import GROUPS

ARMS = {"without": (), "with": ("--fail-allocations",)}


def measure(trial: Trial, folder: Path) -> dict[str, int]:
    run_bediv(trial, folder / "first")
    rest = replace(trial, seconds=trial.seconds // 2)
    return {arm: run_bediv(rest, shutil.copytree(folder / "first", folder / arm), *options)["b0"]
            for arm, options in ARMS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser, (), seconds=20)
    arguments = parser.parse_args()
    titles = GROUPS["tuning"]
    results = run_trials(arguments, "harnesses", list(titles), measure)
    print_table(["Branches", "Without", "With", "Ratio in a pair"], [
        [titles[subject], *(f"{median(pair[arm] for pair in pairs):,.0f}" for arm in ARMS),
         spread([pair["with"] / pair["without"] for pair in pairs], ".3f")]
        for (subject, _), pairs in results.items()])


if __name__ == "__main__":
    main()
