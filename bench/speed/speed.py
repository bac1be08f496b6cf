"""What the engine costs, beside its peers: on an empty subject, and as a share on real ones."""

import argparse
import os
import re
import shutil
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Iterator

from campaigns import AFL_SETTINGS, SEEDS, best_of_turns, fuzz, output_of, print_table, spread

ROOT = Path(__file__).resolve().parents[2]
TARGET = "LLVMFuzzerTestOneInput"
SANITIZERS = {"none": "Subject", "address": "Subject with ASan"}
LIBFUZZER_RUNS = 3_000_000
# Each parser's seeds, among the sources.
PARSERS = {"cJSON": "cjson/fuzzing/inputs/*", "libxml2": "libxml2/doc/examples/t*.xml",
           "libpng": "libpng1.6/contrib/pngsuite/basn*.png"}
GENERATORS = {"SQLite's parser": ("sql", "parse"),
              "The same in a new schema": ("sql", "parse_in_schema"),
              "Duktape's compiler": ("compiler", "compile")}


def afl_rate(program: Path, seeds: Path, seed: int, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as out:
        output_of("afl-fuzz", "-i", seeds, "-o", out, "-s", seed, "-V", max(1, round(seconds)),
                  program, env=os.environ | AFL_SETTINGS)
        stats = Path(out, "default/fuzzer_stats").read_text(encoding="ascii")
    return float(re.findall(r"execs_per_sec +: ([\d.]+)", stats)[0])


# ---- Subjects that take no time ----

def libfuzzer_rate(program: Path, seed: int) -> float:
    """libFuzzer reports its own rate over whole seconds, so its runs are timed from outside."""
    start = time.monotonic()
    output_of(program, f"-seed={seed}", f"-runs={LIBFUZZER_RUNS}")
    return LIBFUZZER_RUNS / (time.monotonic() - start)


def empty_afl_rate(program: Path, seed: int, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as seeds:
        Path(seeds, "seed").write_bytes(b"seed")
        return afl_rate(program, Path(seeds), seed, seconds)


def bediv_rate(program: Path, name: str, strategy: str, seed: int, seconds: float) -> float:
    stats = fuzz(program, name, strategy, seed, f"--time={seconds}s")
    return float(stats["runs"] / stats["seconds"])


def rate_cells(rounds: list[dict[str, float]], name: str, reference: str) -> list[str]:
    return [f"{median(rates[name] for rates in rounds):,.0f}",
            spread([rates[name] / rates[reference] for rates in rounds], ".2f")]


def empty_rates(folder: Path, seed: int, seconds: float) -> dict[str, float]:
    return {"`hill`": bediv_rate(folder / "empty", "empty", "hill", seed, seconds),
            "`hill`, libFuzzer's harness":
                bediv_rate(folder / "empty-bediv", TARGET, "hill", seed, seconds),
            "libFuzzer": libfuzzer_rate(folder / "empty-libfuzzer", seed),
            "AFL++": empty_afl_rate(folder / "empty-afl", seed, seconds),
            **{f"`{strategy}`": bediv_rate(folder / "empty", "empty", strategy, seed, seconds)
               for strategy in ("bediv-structure", "random")}}


def report_empty(programs: Path, seconds: float) -> None:
    plain, sanitized = (
        [best_of_turns(max, partial(empty_rates, programs / "speed" / sanitizer, seed, seconds))
         for seed in SEEDS]
        for sanitizer in SANITIZERS)
    print_table(
        ["Empty subject", "Runs a second", "Against libFuzzer", "With ASan", "Against libFuzzer"],
        ([name, *rate_cells(plain, name, "libFuzzer"), *rate_cells(sanitized, name, "libFuzzer")]
         for name in plain[0]))


def tree_rates(program: Path, seed: int, seconds: float) -> dict[str, float]:
    return {strategy: bediv_rate(program, "trees", strategy, seed, seconds)
            for strategy in ("hill", "bediv-structure", "zest", "rlcheck", "random")}


def report_trees(programs: Path, seconds: float) -> None:
    rounds = [best_of_turns(max, partial(tree_rates, programs / "trees", seed, seconds))
              for seed in SEEDS]
    print_table(["The paper's tree", "Runs a second", "Against `random`"],
                ([f"`{name}`", *rate_cells(rounds, name, "random")] for name in rounds[0]))


# ---- Real subjects ----

@dataclass(frozen=True)
class Trial:
    program: Path
    name: str
    seed: int
    seconds: float
    seeds: Path
    stopwatch: Path

    def env(self) -> dict[str, str]:
        return {"STOPWATCH": str(self.stopwatch), "SQL_GRAMMAR": str(ROOT / "examples/sql.g4")}


def trials(program: Path, name: str, seeds: list[Path], seconds: float) -> Iterator[Trial]:
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as stopwatch:
            for path in seeds:
                shutil.copy(path, folder)
            yield Trial(program, name, seed, seconds, Path(folder), Path(stopwatch.name))


def run_hill(trial: Trial) -> tuple[float, float, float]:
    """Returns the runs a second, the subject's microseconds for one, and bediv's share.

    The harness adds up its own time. All else is bediv's, and so are runs that it repeats."""
    stats = fuzz(trial.program, trial.name, "hill", trial.seed, f"--time={trial.seconds}s",
                 "--shrink-time=0", f"--seeds={trial.seeds}", env=trial.env())
    in_subject, laps = struct.unpack("dQ", trial.stopwatch.read_bytes())
    return (stats["runs"] / stats["seconds"], 1e6 * in_subject / laps,
            1 - in_subject / laps * stats["runs"] / stats["cpu_seconds"])


def run_libfuzzer(trial: Trial) -> float:
    """A campaign that ends in a failure counts up to there."""
    start = time.monotonic()
    log = subprocess.run(
        [trial.program, f"-seed={trial.seed}", f"-max_total_time={trial.seconds:.0f}",
         "-print_final_stats=1", "-close_fd_mask=3", trial.seeds], env=os.environ | trial.env(),
        cwd=trial.seeds, capture_output=True, text=True, errors="replace", check=False).stderr
    return int(re.findall(r"executed_units: (\d+)", log)[0]) / (time.monotonic() - start)


def run_afl(trial: Trial) -> float:
    return afl_rate(trial.program, trial.seeds, trial.seed, trial.seconds)


def hill_cells(each: Iterator[Trial]) -> list[str]:
    rates, times, shares = zip(*map(run_hill, each))
    return [f"{median(times):,.1f}", spread(shares, ".0%"), f"{median(rates):,.0f}"]


def report_subjects(programs: Path, sanitizer: str, seconds: float) -> None:
    folder = programs / "speed" / sanitizer
    rows = []
    for parser, pattern in PARSERS.items():
        seeds = sorted((programs / "src").glob(pattern))
        ours, libfuzzer, afl = (
            trials(folder / f"{parser.lower()}-{fuzzer}", TARGET, seeds, seconds)
            for fuzzer in ("bediv", "libfuzzer", "afl"))
        rows.append([parser, *hill_cells(ours), f"{median(map(run_libfuzzer, libfuzzer)):,.0f}",
                     f"{median(map(run_afl, afl)):,.0f}"])
    for title, (program, name) in GENERATORS.items():
        rows.append([title, *hill_cells(trials(folder / program, name, [], seconds)), "", ""])
    print_table([SANITIZERS[sanitizer], "Its µs for a run", "bediv's share",
                 "Runs a second, `hill`", "libFuzzer", "AFL++"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=10, help="of each trial on a real subject")
    arguments = parser.parse_args()
    report_empty(arguments.programs, arguments.seconds / 10)
    report_trees(arguments.programs, arguments.seconds / 10)
    for sanitizer in SANITIZERS:
        report_subjects(arguments.programs, sanitizer, arguments.seconds)


if __name__ == "__main__":
    main()
