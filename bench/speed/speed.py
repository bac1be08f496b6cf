"""What the engine costs: against its peers on an empty subject, and as a share on real ones."""

import argparse
import os
import re
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from campaigns import AFL_SETTINGS, SEEDS, fuzz, output_of, print_table, spread

STRATEGIES = ["hill", "bediv-structure", "random"]
SUBJECTS = {("duktape", "compile_default_profile"): "Duktape, default, ES5",
            ("duktape", "compile"): "Duktape, `paper`, ES5",
            ("duktape", "compile_with_arrows"): "Duktape, `paper`, with arrows",
            ("relaxng", "faultless"): "RELAX NG, default",
            ("relaxng", "faultless_paper"): "RELAX NG, `paper`"}
LIBFUZZER_RUNS = 5_000_000


def libfuzzer_rate(program: Path, seed: int) -> float:
    """libFuzzer reports its own rate over whole seconds, so its runs are timed from outside."""
    start = time.monotonic()
    log = subprocess.run([str(program), f"-seed={seed}", f"-runs={LIBFUZZER_RUNS}"],
                         capture_output=True, text=True, check=True).stderr
    seconds = time.monotonic() - start
    return int(re.findall(r"Done (\d+) runs", log)[0]) / seconds


def afl_rate(program: Path, seed: int, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").mkdir()
        Path(folder, "in/seed").write_bytes(b"seed")
        output_of("afl-fuzz", "-i", f"{folder}/in", "-o", f"{folder}/out", "-s", seed, "-V",
                  max(1, round(seconds)), program, env={**os.environ, **AFL_SETTINGS})
        stats = Path(folder, "out/default/fuzzer_stats").read_text(encoding="ascii")
    return float(re.findall(r"execs_per_sec +: ([\d.]+)", stats)[0])


def compare_empty(programs: Path, seconds: float) -> None:
    rates: dict[str, list[float]] = {name: [] for name in ["libFuzzer", "AFL++", *STRATEGIES]}
    for seed in SEEDS:
        rates["libFuzzer"].append(libfuzzer_rate(programs / "empty_libfuzzer", seed))
        rates["AFL++"].append(afl_rate(programs / "empty_afl", seed, seconds))
        for strategy in STRATEGIES:
            stats = fuzz(programs / "empty", "empty", strategy, seed, f"--time={seconds}s")
            rates[strategy].append(stats["runs"] / stats["seconds"])
    print_table(["Empty subject", "Runs a second", "Against libFuzzer"],
                ([name, f"{median(each):,.0f}", f"{median(each) / median(rates['libFuzzer']):.2f}×"]
                 for name, each in rates.items()))


def measure_share(program: Path, name: str, seed: int, seconds: float) -> tuple[float, ...]:
    """Returns the subject's time for a run, bediv's share of the processor time, and the part of
    that which the subject spends in repeats.

    All is bediv's that is not the subject's work on a run of the search. That includes the
    generator, the supervisor and the stopwatch."""
    with tempfile.NamedTemporaryFile() as stopwatch:
        stats = fuzz(program, name, "bediv-structure", seed, f"--time={seconds}s",
                     env={"STOPWATCH": stopwatch.name})
        in_subject, laps = struct.unpack("dQ", stopwatch.read())
    in_runs = in_subject * stats["runs"] / laps
    return (in_subject / laps, 1 - in_runs / stats["cpu_seconds"],
            (in_subject - in_runs) / stats["cpu_seconds"])


def report_shares(programs: Path, seconds: float) -> None:
    rows = []
    for (program, name), title in SUBJECTS.items():
        times, shares, repeats = zip(*(measure_share(programs / program, name, seed, seconds)
                                       for seed in SEEDS))
        rows.append([title, f"{1e6 * median(times):,.0f} µs", spread(shares, ".1%"),
                     f"{median(repeats):.1%}"])
    print_table(["Subject and profile", "Its time for a run", "bediv's share", "Of which repeats"],
                rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=10, help="of each trial on a real subject")
    arguments = parser.parse_args()
    compare_empty(arguments.programs, arguments.seconds / 5)
    report_shares(arguments.programs, arguments.seconds)


if __name__ == "__main__":
    main()
