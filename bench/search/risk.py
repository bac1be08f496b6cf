"""The estimates of residual risk in a comparison's trials, against what each trial then did."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Iterator, Sequence

from campaigns import print_table, read_csv

FACTOR, FEWEST = 3, 5


@dataclass
class Interval:
    """From some moment to the first one at which the runs have doubled."""

    estimated: float
    discoveries: float
    good_turing: float
    new_branches: float


def timeline_of(trial: dict[str, str]) -> list[dict[str, float]]:
    return [{name: float(text) for name, text in row.items() if name != "exact"}
            for row in read_csv(Path(trial["folder"], "timeline.csv")) if int(row["runs"])]


def intervals_of(timeline: list[dict[str, float]]) -> Iterator[Interval]:
    """The intervals do not overlap. One that a sparse timeline makes far longer is left out."""
    start = timeline[0]
    for end in timeline:
        runs = end["runs"] - start["runs"]
        if runs >= start["runs"]:
            if runs <= 2 * start["runs"]:
                yield Interval(start["risk"] * runs, end["discoveries"] - start["discoveries"],
                               start["singletons"] / start["runs"] * runs, end["b0"] - start["b0"])
            start = end


def accuracy(pairs: Sequence[tuple[float, float]]) -> list[str]:
    large = [(estimate, seen) for estimate, seen in pairs if max(estimate, seen) >= FEWEST]
    if not large:
        return ["0", "–", "–"]
    close = sum(estimate <= FACTOR * seen and seen <= FACTOR * estimate for estimate, seen in large)
    ratio = median(estimate / seen if seen else float("inf") for estimate, seen in large)
    return [str(len(large)), f"{close / len(large):.0%}", f"{ratio:.2f}"]


def share_of_bounds_that_hold(timelines: list[list[dict[str, float]]]) -> str:
    """How often the unseen branches at half time were at least as many as were then found."""
    halves = [(next(row for row in each if row["runs"] >= each[-1]["runs"] / 2), each[-1])
              for each in timelines]
    held = sum(half["unseen_branches"] >= last["b0"] - half["b0"] for half, last in halves)
    return f"{held / len(halves):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", type=Path, help="a folder that `bediv compare` wrote")
    trials = read_csv(parser.parse_args().comparison / "trials.csv")
    rows = []
    for strategy in [*dict.fromkeys(trial["strategy"] for trial in trials), None]:
        timelines = [timeline_of(each) for each in trials if strategy in (None, each["strategy"])]
        intervals = [interval for each in timelines for interval in intervals_of(each)]
        rows.append([f"`{strategy}`" if strategy else "All",
                     *accuracy([(each.estimated, each.discoveries) for each in intervals]),
                     *accuracy([(each.good_turing, each.new_branches) for each in intervals])[1:],
                     share_of_bounds_that_hold(timelines)])
    print_table(["Strategy", "Intervals", f"Within {FACTOR}×", "Median ratio",
                 f"Good-Turing within {FACTOR}×", "Its ratio", "Unseen ≥ found"], rows)


if __name__ == "__main__":
    main()
