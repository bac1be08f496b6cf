"""What measuring costs: the instrumented subject's own time, and the scan of its counters."""

import argparse
import os
from collections import defaultdict
from pathlib import Path

from campaigns import SEEDS, output_of, print_table, spread

BUILDS = {"clang": {"bediv-clang": "`bediv-cc`, clang", "counters-clang": "its counters alone",
                    "libfuzzer": "libFuzzer's flags, clang", "afl": "`afl-clang-fast`"},
          "gcc": {"bediv-gcc": "`bediv-cc`, gcc", "counters-gcc": "its counters alone",
                  "callback": "`bediv-cc`, gcc's callback"}}


def report_instrumentation(programs: Path) -> None:
    def seconds(build: str) -> float:
        output = output_of(programs / f"script-{build}", "sample", "-n=1", "--timeout=1m",
                           env={**os.environ, "SCRIPT": str(Path(__file__).with_name("script.js"))})
        return float(output.split()[-1])

    ratios = defaultdict(list)
    for _ in SEEDS:
        for plain, builds in BUILDS.items():
            reference = seconds(plain)
            for build, title in builds.items():
                ratios[plain, title].append(seconds(build) / reference)
    print_table(["Duktape built with", "Time against the plain compiler's"],
                ([title, spread(each, ".2f")] for (_, title), each in ratios.items()))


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
    report_instrumentation(programs)
    report_scans(programs)


if __name__ == "__main__":
    main()
