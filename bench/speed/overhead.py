"""What measuring costs: the instrumented subject's own time, and the scan of its counters."""

import argparse
import os
from collections import defaultdict
from pathlib import Path

from campaigns import SEEDS, best_of_turns, output_of, print_table, spread

SCRIPTS = {"Duktape, mixed": ("duktape", "mixed.js"), "Duktape, loops": ("duktape", "loops.js"),
           "Lua": ("lua", "mixed.lua")}
# Each row is one build's time against another's.
ROWS = {"`bediv-cc`, clang": ("bediv-clang", "clang"),
        "`bediv-cc`, gcc": ("bediv-gcc", "gcc"),
        "libFuzzer's flags": ("libfuzzer", "clang"),
        "`afl-clang-fast`": ("afl", "clang")}
FURTHER_ROWS = {"`bediv-cc` against its counters alone, clang": ("bediv-clang", "counters-clang"),
                "`bediv-cc` against its counters alone, gcc": ("bediv-gcc", "counters-gcc"),
                "`bediv-cc` with callbacks, clang": ("callbacks-clang", "clang"),
                "`bediv-cc` with callbacks, gcc": ("callbacks-gcc", "gcc")}


def seconds_of(program: Path, script: str) -> float:
    output = output_of(program, "sample", "-n=1", "--timeout=1m",
                       env={**os.environ, "SCRIPT": str(Path(__file__).with_name(script))})
    return float(output.split()[-1])


def time_builds(programs: Path, interpreter: str, script: str,
                builds: list[str]) -> dict[str, float]:
    return best_of_turns(min, lambda: {
        build: seconds_of(programs / f"{interpreter}-{build}", script) for build in builds})


def report_instrumentation(programs: Path, heading: str, rows: dict[str, tuple[str, str]]) -> None:
    builds = sorted({build for pair in rows.values() for build in pair})
    columns = [[time_builds(programs, interpreter, script, builds) for _ in SEEDS]
               for interpreter, script in SCRIPTS.values()]
    print_table([heading, *SCRIPTS],
                ([title, *(spread([times[build] / times[reference] for times in column], ".2f")
                           for column in columns)]
                 for title, (build, reference) in rows.items()))


def report_scans(programs: Path) -> None:
    ratios: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in SEEDS:
        for line in output_of(programs / "scan").splitlines():
            variant, size, hits, ratio = line.split()
            ratios[variant][f"{int(size):,} counters, {int(hits):,} hits"].append(float(ratio))
    print_table(["Scan against `memchr`", *ratios["portable"]],
                ([variant, *(spread(each, ".2f") for each in maps.values())]
                 for variant, maps in ratios.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    programs = parser.parse_args().programs
    report_instrumentation(programs / "speed/none", "Time against a plain build",
                           ROWS | FURTHER_ROWS)
    report_instrumentation(programs / "speed/address", "With ASan, against ASan alone", ROWS)
    report_scans(programs)


if __name__ == "__main__":
    main()
