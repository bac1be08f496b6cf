"""What a second worker adds to a campaign on MuJS. Each trial has the machine to itself."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from campaigns import SEEDS, fuzz_into, print_table, read_csv, spread

Timeline = list[dict[str, float]]


def timeline_of(harness: Path, jobs: int, seed: int, seconds: float) -> Timeline:
    with tempfile.TemporaryDirectory() as out:
        fuzz_into(Path(out), harness, "standard", "hill", seed, f"--jobs={jobs}",
                  f"--time={seconds}s", "--shrink-time=0")
        return [{key: float(row[key]) for key in ("seconds", "runs", "b0", "b1")}
                for row in read_csv(Path(out, "timeline.csv"))]


def time_to_cover(timeline: Timeline, branches: float) -> float:
    return next((point["seconds"] for point in timeline if point["b0"] >= branches), float("inf"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=60, help="of each trial")
    arguments = parser.parse_args()
    harness = arguments.programs / "subjects/mujs"
    trials: dict[int, list[Timeline]] = {1: [], 2: []}
    for seed in SEEDS:
        for jobs, timelines in trials.items():
            timelines.append(timeline_of(harness, jobs, seed, arguments.seconds))
    runs, branches = (median(each[-1][key] for each in trials[1]) for key in ("runs", "b0"))
    print_table(["Jobs", "Runs", "Against one", "B(0)", "B(1)", "Seconds to one job's B(0)"],
                ([str(jobs), spread([each[-1]["runs"] for each in timelines], ",.0f"),
                  f"{median(each[-1]['runs'] for each in timelines) / runs:.2f}",
                  *(spread([each[-1][key] for each in timelines], ",.0f") for key in ("b0", "b1")),
                  spread([time_to_cover(each, branches) for each in timelines], ".1f")
                  if jobs > 1 else ""] for jobs, timelines in trials.items()))


if __name__ == "__main__":
    main()
