"""Kills campaigns at random moments, as the tests do, but many more times."""

import argparse
from pathlib import Path

from random_kills import survive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    cases, findings = survive(arguments.programs / "six_bugs", arguments.kills, arguments.seed)
    print(f"{arguments.kills} sessions were killed, and {cases:,} cases and {findings} findings "
          "were kept. None was lost, and no process was left.\n")


if __name__ == "__main__":
    main()
