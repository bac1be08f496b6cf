"""Times to the planted faults, from the trials of `bediv compare --stop-on-failure`."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from campaigns import Stats, print_table, read_csv, read_stats

CLOCK_STEP = 0.001  # of stats.json


def seconds_to_failure(stats: Stats) -> float:
    """A trial that found nothing counts with its whole time."""
    first: float = min((failure["first_seconds"] for failure in stats["failures"]),
                       default=stats["seconds"])
    return max(first, CLOCK_STEP)


def read_trials(comparison: Path) -> dict[str, dict[str, list[Stats]]]:
    trials: dict[str, dict[str, list[Stats]]] = defaultdict(lambda: defaultdict(list))
    for row in read_csv(comparison / "trials.csv"):
        trials[row["subject"]][row["strategy"]].append(read_stats(Path(row["folder"])))
    return trials


def median_seconds(trials: list[Stats]) -> float:
    return median(map(seconds_to_failure, trials))


def cell(trials: list[Stats]) -> str:
    found = sum(bool(stats["failures"]) for stats in trials)
    seconds = f"{median_seconds(trials):.2f}" if 2 * found > len(trials) else "–"
    return seconds if found in (0, len(trials)) else f"{seconds} ({found})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", type=Path, help="a folder that `bediv compare` wrote")
    faults = read_trials(parser.parse_args().comparison)
    strategies = list(next(iter(faults.values())))
    means = (geometric_mean(median_seconds(trials[name]) for trials in faults.values())
             for name in strategies)
    print_table(["Fault", *(f"`{name}`" for name in strategies)],
                [*([fault, *(cell(trials[name]) for name in strategies)]
                   for fault, trials in faults.items()),
                 ["Geometric mean", *(f"{mean:.2f}" for mean in means)]])


if __name__ == "__main__":
    main()
