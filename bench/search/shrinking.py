"""The shrinker on the twelve problems of the public shrinking challenge."""

import argparse
import re
from pathlib import Path
from statistics import mean

from campaigns import print_table
from challenges import CHALLENGES, shrink


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seeds", type=int, default=100)
    arguments = parser.parse_args()
    rows = []
    for name, (minimum, listed) in CHALLENGES.items():
        results = [shrink(arguments.programs / "challenges", name, seed)
                   for seed in range(1, arguments.seeds + 1)]
        misses = [text for text, _ in results if not re.fullmatch(minimum, text)]
        rows.append([name, str(len(results) - len(misses)),
                     f"{mean(runs for _, runs in results):.0f}", str(listed), " ".join(misses[:2])])
    print_table(["Problem", "Seeds at the minimum", "Mean runs", "Listed", "Other results"], rows)


if __name__ == "__main__":
    main()
