"""What failing allocations add to the branches of real libFuzzer harnesses. One campaign goes on
twice, for half its time again: with --fail-allocations, and without."""

import argparse
import shutil
from pathlib import Path
from statistics import median

from campaigns import print_table, read_stats, spread
from fuzzers import MAX_BYTES, TIMEOUT_SECONDS, Trial, add_options, run, run_trials
from harnesses import GROUPS

ARMS = {"without": (), "with": ("--fail-allocations",)}


def branches_after(trial: Trial, out: Path, seconds: int, *options: str) -> int:
    log = run(out.parent, trial.program(), "fuzz", f"--out={out}", f"--seeds={trial.seeds}",
              *(f"--dict={path}" for path in trial.dictionaries), f"--seed={trial.number}",
              f"--time={seconds}s", f"--timeout={TIMEOUT_SECONDS}s", "--shrink-time=0",
              f"--max-choices={MAX_BYTES}", *options)
    if "Done after" not in log:
        raise RuntimeError(f"{trial.name} ended early:\n{log[-4000:]}")
    return int(read_stats(out)["b0"])


def measure(trial: Trial, folder: Path) -> dict[str, int]:
    branches_after(trial, folder / "first", trial.seconds)
    return {arm: branches_after(trial, shutil.copytree(folder / "first", folder / arm),
                                trial.seconds // 2, *options) for arm, options in ARMS.items()}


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
