"""What failures cost a campaign: the time to replace a worker, and the time that hangs take."""

import argparse
import struct
import tempfile
from pathlib import Path
from statistics import median

from campaigns import SEEDS, fuzz, print_table, spread

STRATEGIES = ["random", "zest", "bediv-simple", "bediv-structure", "hill"]
SUBJECT_SECONDS = 0.0005  # as in faults.c
FAULTS = {"spins": "an endless loop", "sleeps": "an endless sleep", "crashes": "a crash"}
RESTARTS_AT, RESTARTS = 2 * 5000 * 8, 100  # in struct results of traces.c


def restart_times(program: Path, name: str, seed: int, runs: int) -> list[float]:
    with tempfile.NamedTemporaryFile() as results:
        fuzz(program, name, "random", seed, f"--runs={runs}", env={"RESULTS": results.name})
        *times, count = struct.unpack_from(f"{RESTARTS}dQ", results.read(), RESTARTS_AT)
    return [1000 * each for each in times[:count]]


def report_restarts(programs: Path) -> None:
    young = [each for seed in SEEDS
             for each in restart_times(programs / "traces", "young", seed, 100_000)]
    full = [restart_times(programs / "traces", "full", seed, 17_000_000) for seed in SEEDS]
    rows = {"young, 1,000 runs between crashes": young,
            "full, 100,000 runs between crashes": [each for times in full for each in times[1:]],
            "full, after 15 million runs in one worker": [times[0] for times in full]}
    print_table(["From a crash to the next case", "Crashes", "Median", "Worst"],
                ([name, str(len(times)), f"{median(times):.2f} ms", f"{max(times):.2f} ms"]
                 for name, times in rows.items()))


def useful_share(program: Path, name: str, strategy: str, seed: int, seconds: float) -> float:
    stats = fuzz(program, name, strategy, seed, f"--time={seconds}s")
    if len(stats["failures"]) != 1:
        raise RuntimeError(f"one bug gave these findings: {stats['failures']}")
    return float(stats["valid"] * SUBJECT_SECONDS / stats["seconds"])


def report_shares(programs: Path, seconds: float) -> None:
    def cell(name: str, strategy: str) -> str:
        return spread([useful_share(programs / "faults", name, strategy, seed, seconds)
                       for seed in SEEDS[:3]], ".0%")

    print_table(["One input in 100 has", *(f"`{each}`" for each in STRATEGIES)],
                ([fault, *(cell(name, each) for each in STRATEGIES)]
                 for name, fault in FAULTS.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=10, help="of each trial with hangs")
    arguments = parser.parse_args()
    report_restarts(arguments.programs)
    report_shares(arguments.programs, arguments.seconds)


if __name__ == "__main__":
    main()
