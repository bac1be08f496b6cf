"""The runs that `hill` takes to pass comparisons that chance does not."""

import argparse
from pathlib import Path

from campaigns import SEEDS, fuzz, output_of, print_table, spread


def runs_to_failure(harness: Path, name: str, seed: int) -> int:
    runs: int = fuzz(harness, name, "hill", seed, "--runs=1000000", "--stop-on-failure",
                     "--shrink-time=0")["runs"]
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, help="a build of tests/harnesses/steering.c")
    harness = parser.parse_args().harness
    print_table(["Secret", "Runs"],
                ([f"`{name}`",
                  spread([runs_to_failure(harness, name, seed) for seed in SEEDS], ",.0f")]
                 for name in output_of(harness, "list").split()))


if __name__ == "__main__":
    main()
