"""What the engine costs: against libFuzzer on an empty subject, and as a share on Duktape."""

import argparse
import re
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from campaigns import SEEDS, fuzz, print_table

STRATEGIES = ["bediv-structure", "random"]
PROFILES = {"compile_default_profile": "default, ES5", "compile": "`paper`, ES5",
            "compile_with_arrows": "`paper`, with arrows"}
LIBFUZZER_RUNS = 10_000_000


def libfuzzer_rate(program: Path, seed: int) -> float:
    """libFuzzer reports its own rate over whole seconds, so its runs are timed from outside."""
    start = time.monotonic()
    log = subprocess.run([str(program), f"-seed={seed}", f"-runs={LIBFUZZER_RUNS}"],
                         capture_output=True, text=True, check=True).stderr
    seconds = time.monotonic() - start
    return int(re.findall(r"Done (\d+) runs", log)[0]) / seconds


def compare_empty(programs: Path, seconds: float) -> None:
    rates: dict[str, list[float]] = {name: [] for name in ["libFuzzer", *STRATEGIES]}
    for seed in SEEDS:
        rates["libFuzzer"].append(libfuzzer_rate(programs / "empty_libfuzzer", seed))
        for strategy in STRATEGIES:
            stats = fuzz(programs / "empty", "empty", strategy, seed, f"--time={seconds}s")
            rates[strategy].append(stats["runs"] / stats["seconds"])
    print_table(["Empty subject", "Runs a second", "Against libFuzzer"],
                ([name, f"{median(each):,.0f}", f"{median(each) / median(rates['libFuzzer']):.2f}×"]
                 for name, each in rates.items()))


def measure_share(program: Path, name: str, seed: int, seconds: float) -> tuple[float, float]:
    """Returns the runs a second, and bediv's share of the processor time.

    All is bediv's that is not the subject's work on a run of the search. That includes the
    generator, the supervisor, the stopwatch, and the subject's time in repeats."""
    with tempfile.NamedTemporaryFile() as stopwatch:
        Path(stopwatch.name).write_bytes(struct.pack("QQ", 0, 0))
        stats = fuzz(program, name, "bediv-structure", seed, f"--time={seconds}s",
                     {"STOPWATCH": stopwatch.name})
        nanoseconds, laps = struct.unpack("QQ", Path(stopwatch.name).read_bytes())
    in_subject = nanoseconds / 1e9 * stats["runs"] / laps
    return stats["runs"] / stats["seconds"], 1 - in_subject / stats["cpu_seconds"]


def report_shares(programs: Path, seconds: float) -> None:
    rows = []
    for name, profile in PROFILES.items():
        rates, shares = zip(*(measure_share(programs / "duktape", name, seed, seconds)
                              for seed in SEEDS))
        rows.append([profile, f"{median(rates):,.0f}",
                     f"{median(shares):.1%} ({min(shares):.1%}–{max(shares):.1%})"])
    print_table(["Duktape compiling, by profile", "Runs a second", "bediv's share"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=10, help="of each trial on Duktape")
    arguments = parser.parse_args()
    compare_empty(arguments.programs, arguments.seconds / 5)
    report_shares(arguments.programs, arguments.seconds)


if __name__ == "__main__":
    main()
