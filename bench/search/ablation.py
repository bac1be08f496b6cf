"""What each part of `hill` contributes: campaigns that each leave out a part, by ablation.h."""

import argparse
import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import exp, log, sqrt
from operator import itemgetter
from pathlib import Path
from random import Random
from statistics import NormalDist, mean, stdev
from typing import Callable

import puzzles
from campaigns import ALPHA, Stats, fuzz, output_of, print_table
from fuzzers import MAX_BYTES, TIMEOUT_SECONDS
from harnesses import GROUPS
from planted import seconds_to_failure

GENERATORS = ("subjects", "faults")
BYTES = ("bytes",)
# Each part's name in WITHOUT, its title, and the groups that it bears on. All get the puzzles.
PARTS = {"nothing": ("Nothing", GENERATORS + BYTES),
         "climbing": ("Climbing", GENERATORS + BYTES),
         "new_traces": ("The rate of new traces", GENERATORS),
         "exploring": ("Exploring", GENERATORS),
         "seeking": ("Seeking", GENERATORS),
         "sizes": ("Growing valid cases", GENERATORS),
         "fresh": ("Fresh cases", GENERATORS),
         "splices": ("Splices", GENERATORS),
         "spans": ("Other span mutations", GENERATORS),
         "echoes": ("Echoes", GENERATORS),
         "bias": ("Bias", GENERATORS),
         "adaptation": ("Adaptive shares", GENERATORS + BYTES),
         "timing": ("Timing", BYTES),
         "cost_limits": ("Limits on cost", BYTES),
         "input_to_state": ("Input-to-state", GENERATORS + BYTES),
         "neighbours": ("Neighbours", BYTES),
         "digits": ("Digits", BYTES),
         "colourising": ("Colourising", BYTES),
         "distances": ("Local search for comparisons", BYTES),
         "depths": ("Local search for depth", ()),
         "fields": ("Lengths and offsets", BYTES),
         "checksums": ("Checksums", BYTES),
         "trimming": ("Trimming", BYTES)}
SUBJECTS = ["mujs", "relaxng", "xslt", "libyaml"]
TOO_DEEP = {"inheritance", "reassociation", "simplification"}  # no strategy finds these in seconds
COLUMNS: list[tuple[str, str, Callable[[Stats], float]]] = [
    ("B(0)", "subjects", itemgetter("b0")),
    ("B(1)", "subjects", itemgetter("b1")),
    ("Diverse valid", "subjects", lambda stats: max(float(stats["unique_valid_traces"]), 1)),
    ("Time to faults", "faults", seconds_to_failure),
    ("Branches from bytes", "bytes",
     lambda stats: float(stats["b0"] + stats["saved_only_branches"]))]


@dataclass(frozen=True)
class Task:
    group: str
    harness: Path
    name: str
    options: tuple[str, ...] = ()


def list_tasks(bench: Path) -> list[Task]:
    programs = bench / "ablated/harnesses"

    def properties(group: str, names: list[str], *options: str) -> list[Task]:
        return [Task(group, programs / name, each, options) for name in names
                for each in output_of(programs / name, "list").split() if each not in TOO_DEEP]

    def on_bytes(subject: str) -> Task:
        inputs = bench / "harnesses/inputs" / subject
        return Task("bytes", bench / "harnesses/ablated" / subject, "LLVMFuzzerTestOneInput",
                    ("--time=5s", f"--seeds={inputs / 'seeds'}", f"--max-choices={MAX_BYTES}",
                     f"--timeout={TIMEOUT_SECONDS}s",
                     *(f"--dict={path}" for path in inputs.glob("words"))))

    until_failure = ("--time=2s", "--stop-on-failure")
    return [*(Task("subjects", programs / name, "standard", ("--time=4s",)) for name in SUBJECTS),
            *properties("faults", ["interpreter", "tree", "config"], *until_failure),
            *map(on_bytes, GROUPS["tuning"]), *properties("puzzles", ["puzzles", "steering"])]


def run(task: Task, part: str, seed: int, results: Path) -> Stats:
    kept = results / f"{task.harness.name}-{task.name}-{part}-{seed}.json"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as folder:
            options = task.options or puzzles.options_of(task.name, Path(folder))
            kept.write_text(json.dumps(fuzz(task.harness, task.name, "hill", seed, *options,
                                            "--shrink-time=0", env={"WITHOUT": part})), "ascii")
    stats: Stats = json.loads(kept.read_text("ascii"))
    return stats


def ratio_cell(own: list[float], whole: list[float]) -> str:
    """The geometric mean of the pairs' ratios, with a star if it differs from 1 significantly."""
    logs = [log(one / other) for one, other in zip(own, whole)]
    if not logs:
        return ""
    margin = NormalDist().inv_cdf(1 - ALPHA / 2) * stdev(logs) / sqrt(len(logs))
    return f"{exp(mean(logs)):.2f}" + ("\\*" if abs(mean(logs)) > margin else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    bench = arguments.programs.resolve()
    results = bench / "ablated/results"
    results.mkdir(exist_ok=True)
    tasks = list_tasks(bench)
    # Each task runs for all parts in turn, so that a change in the load falls on all alike. No part
    # is always first.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = [(part, task.group, pool.submit(run, task, part, seed, results))
                  for seed in range(1, arguments.seeds + 1) for task in tasks
                  for part in Random(seed).sample(list(PARTS), len(PARTS))
                  if task.group in (*PARTS[part][1], "puzzles")]

    def figures(part: str, group: str, figure: Callable[[Stats], float]) -> list[float]:
        return [figure(trial.result()) for *key, trial in trials if key == [part, group]]

    def unsolved(part: str) -> list[float]:
        return figures(part, "puzzles", lambda stats: not stats["failures"])

    print_table(["Left out", *(title for title, *_ in COLUMNS),
                 f"Puzzles unsolved, of {len(unsolved('nothing'))}"],
                ([title, *(ratio_cell(figures(part, group, figure),
                                      figures("nothing", group, figure))
                           for _, group, figure in COLUMNS), f"{sum(unsolved(part)):.0f}"]
                 for part, (title, _) in PARTS.items()))


if __name__ == "__main__":
    main()
