"""What the engine costs, beside its peers: on an empty subject, and as a share on real ones."""

import argparse
import os
import re
import resource
import shutil
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Callable

from campaigns import AFL_SETTINGS, SEEDS, fuzz, output_of, print_table, spread

ROOT = Path(__file__).resolve().parents[2]
TARGET = "LLVMFuzzerTestOneInput"
SANITIZERS = {"none": "", "address": ", ASan"}
LIBFUZZER_RUNS = 5_000_000
# Each parser's seeds, among the sources.
PARSERS = {"cJSON": "cjson/fuzzing/inputs/*", "libxml2": "libxml2/doc/examples/t*.xml",
           "libpng": "libpng1.6/contrib/pngsuite/basn*.png"}
GENERATORS = {"SQLite's parser": ("sql", "parse"),
              "The same in a new schema": ("sql", "parse_in_schema"),
              "Duktape's compiler": ("compiler", "compile")}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_afl(program: Path, seeds: Path, seed: int, seconds: float, env: dict[str, str]) -> str:
    """Returns its fuzzer_stats."""
    with tempfile.TemporaryDirectory() as out:
        output_of("afl-fuzz", "-i", seeds, "-o", out, "-s", seed, "-V", max(1, round(seconds)), program,
                  env={**os.environ, **AFL_SETTINGS, "AFL_NO_AFFINITY": "1", **env})
        return Path(out, "default/fuzzer_stats").read_text(encoding="ascii")


# ---- Runs a second ----

def libfuzzer_rate(program: Path, seed: int) -> float:
    """libFuzzer reports its own rate over whole seconds, so its runs are timed from outside."""
    start = time.monotonic()
    output_of(program, f"-seed={seed}", f"-runs={LIBFUZZER_RUNS}")
    return LIBFUZZER_RUNS / (time.monotonic() - start)


def afl_rate(program: Path, seed: int, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as seeds:
        Path(seeds, "seed").write_bytes(b"seed")
        stats = run_afl(program, Path(seeds), seed, seconds, {})
    return float(re.findall(r"execs_per_sec +: ([\d.]+)", stats)[0])


def bediv_rate(program: Path, name: str, strategy: str, seed: int, seconds: float) -> float:
    stats = fuzz(program, name, strategy, seed, f"--time={seconds}s")
    return float(stats["runs"] / stats["seconds"])


def rate_cells(rounds: list[dict[str, float]], name: str, reference: str) -> list[str]:
    return [f"{median(rates[name] for rates in rounds):,.0f}",
            spread([rates[name] / rates[reference] for rates in rounds], ".2f")]


def empty_rates(folder: Path, seed: int, seconds: float) -> dict[str, float]:
    return {"`hill`": bediv_rate(folder / "empty", "empty", "hill", seed, seconds),
            "`hill`, libFuzzer's harness": bediv_rate(folder / "empty-bediv", TARGET, "hill", seed, seconds),
            "libFuzzer": libfuzzer_rate(folder / "empty-libfuzzer", seed),
            "AFL++": afl_rate(folder / "empty-afl", seed, seconds),
            **{f"`{strategy}`": bediv_rate(folder / "empty", "empty", strategy, seed, seconds)
               for strategy in ("bediv-structure", "random")}}


def report_empty(programs: Path, seconds: float) -> None:
    plain, sanitized = ([empty_rates(programs / "speed" / sanitizer, seed, seconds) for seed in SEEDS]
                        for sanitizer in SANITIZERS)
    print_table(["Empty subject", "Runs a second", "Against libFuzzer", "With ASan", "Against libFuzzer"],
                ([name, *rate_cells(plain, name, "libFuzzer"), *rate_cells(sanitized, name, "libFuzzer")]
                 for name in plain[0]))


def report_trees(programs: Path, seconds: float) -> None:
    rounds = [{strategy: bediv_rate(programs / "trees", "trees", strategy, seed, seconds)
               for strategy in ("hill", "bediv-structure", "zest", "rlcheck", "random")}
              for seed in SEEDS]
    print_table(["The paper's tree", "Runs a second", "Against `random`"],
                ([f"`{name}`", *rate_cells(rounds, name, "random")] for name in rounds[0]))


# ---- Shares ----

@dataclass(frozen=True)
class Trial:
    program: Path
    name: str
    seeds: Path
    seed: int
    seconds: float
    env: dict[str, str]


@dataclass(frozen=True)
class Usage:
    """Of one campaign."""
    runs: float
    subject_seconds: float
    seconds: float


def timed_hill(trial: Trial) -> tuple[int, float]:
    """These return the runs of the search, and the processor's seconds."""
    stats = fuzz(trial.program, trial.name, "hill", trial.seed, f"--time={trial.seconds}s",
                 "--shrink-time=0", f"--seeds={trial.seeds}", env=trial.env)
    return stats["runs"], stats["cpu_seconds"]


def timed_libfuzzer(trial: Trial) -> tuple[int, float]:
    before = processor_seconds()
    log = subprocess.run([trial.program, f"-seed={trial.seed}", f"-max_total_time={trial.seconds:.0f}",
                          "-print_final_stats=1", "-close_fd_mask=3", trial.seeds],
                         env={**os.environ, **trial.env}, cwd=trial.seeds, capture_output=True, text=True, errors="replace",
                         check=False).stderr
    return int(re.findall(r"executed_units: (\d+)", log)[0]), processor_seconds() - before


def timed_afl(trial: Trial) -> tuple[int, float]:
    """AFL++ and its target take turns, and it does not wait for the target's last process. So the
    time on the clock stands for theirs."""
    stats = run_afl(trial.program, trial.seeds, trial.seed, trial.seconds, trial.env)
    return int(re.findall(r"execs_done +: (\d+)", stats)[0]), trial.seconds


FUZZERS = {"bediv": timed_hill, "libfuzzer": timed_libfuzzer, "afl": timed_afl}


def measure(fuzzer: Callable[[Trial], tuple[int, float]], program: Path, name: str, seeds: list[Path], seed: int,
            seconds: float) -> Usage:
    """A harness adds up its own time. Its part in runs that are not the search's is the fuzzer's."""
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as stopwatch:
        for path in seeds:
            shutil.copy(path, folder)
        runs, total = fuzzer(Trial(program, name, Path(folder), seed, seconds,
                                   {"STOPWATCH": stopwatch.name, "SQL_GRAMMAR": str(ROOT / "examples/sql.g4")}))
        in_subject, laps = struct.unpack("dQ", stopwatch.read())
    return Usage(runs, in_subject * min(runs / laps, 1), total)


def share_cells(usages: list[Usage]) -> list[str]:
    return [f"{median(usage.runs / usage.seconds for usage in usages):,.0f}",
            f"{median(1e6 * usage.subject_seconds / usage.runs for usage in usages):,.1f}",
            spread([1 - usage.subject_seconds / usage.seconds for usage in usages], ".0%")]


def report_shares(programs: Path, seconds: float) -> None:
    rows = []
    for sanitizer, suffix in SANITIZERS.items():
        folder = programs / "speed" / sanitizer
        for parser, pattern in PARSERS.items():
            seeds = sorted((programs / "src").glob(pattern))
            cells = [share_cells([measure(fuzzer, folder / f"{parser.lower()}-{name}", TARGET, seeds, seed, seconds)
                                  for seed in SEEDS]) for name, fuzzer in FUZZERS.items()]
            rows.append([parser + suffix, *cells[0], cells[1][0], cells[2][0]])
        for title, (program, name) in GENERATORS.items():
            rows.append([title + suffix,
                         *share_cells([measure(timed_hill, folder / program, name, [], seed, seconds)
                                       for seed in SEEDS]), "", ""])
    print_table(["Subject", "`hill`'s runs a second", "Subject's µs for a run", "bediv's share",
                 "libFuzzer's runs a second", "AFL++'s"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=10, help="of each trial on a real subject")
    arguments = parser.parse_args()
    report_empty(arguments.programs, arguments.seconds / 5)
    report_trees(arguments.programs, arguments.seconds / 5)
    report_shares(arguments.programs, arguments.seconds)


if __name__ == "__main__":
    main()
