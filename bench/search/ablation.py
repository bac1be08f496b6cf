"""What each part of `hill` contributes: campaigns that each leave out a part, by ablation.h."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from campaigns import Stats, fuzz, output_of, print_table
from planted import seconds_to_failure

ROWS = {"Nothing": "",
        "Climbing": "climbing",
        "Exploring": "exploring",
        "Seeking": "seeking",
        "Fresh cases": "fresh",
        "Splices": "splices",
        "Other span mutations": "spans",
        "Echoes": "echoes",
        "Bias": "bias",
        "Input-to-state": "input_to_state",
        "Structure inference": "inference",
        "Adaptive shares": "adaptation",
        "Nearly all but splices": "climbing seeking fresh spans echoes choices bias input_to_state"}
SUBJECTS = ["mujs", "relaxng", "xslt"]
PLANTED = ["interpreter", "tree", "config"]
FIGURES = {"b0": "B(0)", "b1": "B(1)", "valid_b1": "Valid B(1)",
           "unique_valid_traces": "Diverse valid"}
SEEDS = [1, 2, 3]

Job = tuple[Path, str, int, tuple[str, ...]]


def properties_of(harness: Path) -> list[str]:
    return output_of(harness, "list").split()


def plan(programs: Path) -> dict[str, list[Job]]:
    def faults(names: list[str]) -> list[Job]:
        return [(programs / name, fault, seed, ("--time=2s", "--stop-on-failure"))
                for seed in SEEDS for name in names for fault in properties_of(programs / name)]

    return {
        "subjects": [(programs / subject, "standard", seed, ("--time=8s",))
                     for seed in SEEDS for subject in SUBJECTS],
        "faults": faults(PLANTED),
        "plain": faults(["interpreter-plain"]),
        "secrets": [(programs / "steering", secret, seed, ("--runs=100000", "--stop-on-failure"))
                    for seed in SEEDS for secret in properties_of(programs / "steering")]}


def run_all(jobs: list[Job]) -> dict[str, list[Stats]]:
    """Each job runs for all rows in turn, so that a change in the load falls on all alike."""
    def run(pair: tuple[Job, str]) -> Stats:
        (harness, name, seed, options), parts = pair
        return fuzz(harness, name, "hill", seed, "--shrink-time=0", *options,
                    env={"WITHOUT": parts})

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(run, [(job, parts) for job in jobs for parts in ROWS.values()]))
    return {title: results[i::len(ROWS)] for i, title in enumerate(ROWS)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the harnesses of that build")
    results = {group: run_all(jobs) for group, jobs in plan(parser.parse_args().programs).items()}

    def figures(title: str) -> list[float]:
        return [*(geometric_mean(max(stats[key], 1) for stats in results["subjects"][title])
                  for key in FIGURES),
                *(geometric_mean(map(seconds_to_failure, results[group][title]))
                  for group in ("faults", "plain"))]

    def secrets(title: str) -> str:
        trials = results["secrets"][title]
        return f"{sum(bool(stats['failures']) for stats in trials)} of {len(trials)}"

    whole = figures("Nothing")
    print_table(["Left out", *FIGURES.values(), "Time to faults", "The same, `bd_int` alone",
                 "Secrets"],
                ([title, *(f"{own / base:.2f}" for own, base in zip(figures(title), whole)),
                  secrets(title)] for title in ROWS))


if __name__ == "__main__":
    main()
