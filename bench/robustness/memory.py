"""A campaign of over 100 million unique traces: its memory, its speed, and its estimates' error."""

import argparse
import csv
import json
import math
import os
import re
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence

from campaigns import SEEDS, print_table, spread

BRANCHES = 5000  # as in traces.c


def hill_numbers(counts: Sequence[int]) -> tuple[float, float]:
    total = sum(counts)
    shares = [count / total for count in counts if count]
    return math.exp(-sum(p * math.log(p) for p in shares)), 1 / sum(p * p for p in shares)


def memory_of(pid: int) -> int:
    """Of a process and its children, in bytes. A page that they share counts once."""
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text(encoding="ascii")
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text(encoding="ascii")
    except OSError:
        return 0
    own = sum(int(size) for size in re.findall(r"^Pss: +(\d+) kB", rollup, re.M)) * 1024
    return own + sum(memory_of(int(child)) for child in children.split())


def rate_in_tenth(timeline: Path, tenth: int) -> float:
    with timeline.open(newline="", encoding="ascii") as file:
        points = [(int(row["runs"]), float(row["seconds"])) for row in csv.DictReader(file)]
    size = points[-1][0] / 10
    inside = [point for point in points if size * (tenth - 1) <= point[0] <= size * tenth]
    return (inside[-1][0] - inside[0][0]) / (inside[-1][1] - inside[0][1])


def trial(program: Path, seed: int, runs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out, tempfile.NamedTemporaryFile() as results:
        peak = 0
        with subprocess.Popen([str(program), "fuzz", "traces", "--strategy=random",
                               f"--seed={seed}", f"--runs={runs}", f"--out={out}"],
                              env={**os.environ, "RESULTS": results.name},
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as campaign:
            while campaign.poll() is None:
                peak = max(peak, memory_of(campaign.pid))
                time.sleep(0.5)
        if campaign.returncode:
            raise RuntimeError(f"the campaign ended with status {campaign.returncode}")
        stats = json.loads(Path(out, "stats.json").read_bytes())
        counts = struct.unpack_from(f"{2 * BRANCHES}Q", results.read())
        timeline = Path(out, "timeline.csv")
        slowdown = rate_in_tenth(timeline, 10) / rate_in_tenth(timeline, 2)
    exact: dict[str, float] = {"unique_traces": counts[0]}
    exact["b1"], exact["b2"] = hill_numbers(counts[:BRANCHES])
    exact["valid_b1"], exact["valid_b2"] = hill_numbers(counts[BRANCHES:])
    return {"Unique traces, in millions": counts[0] / 1e6,
            "Peak memory, in MB": peak / 1e6,
            "Speed of the last tenth, in % of the second's": 100 * slowdown,
            **{f"Error of `{key}`, in %": 100 * abs(stats[key] / value - 1)
               for key, value in exact.items()}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--runs", type=int, default=130_000_000)
    arguments = parser.parse_args()
    trials = [trial(arguments.programs / "traces", seed, arguments.runs) for seed in SEEDS]
    print_table(["Figure", "Median"],
                ([name, spread([each[name] for each in trials], ".2f")] for name in trials[0]))


if __name__ == "__main__":
    main()
