"""Campaigns on libxml2's RELAX NG compiler, and the findings that they make."""

import argparse
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from campaigns import SEEDS, Stats, fuzz_into, print_table, spread

WORDS = Path(__file__).with_name("relaxng.dict")
UNCHANGED = ["relaxng-bytes", "LLVMFuzzerTestOneInput"]
XML = ["--generator=xml", f"--dict={WORDS}"]
# The harness, its property, the strategy and any options.
ARMS = {"`bediv-structure`": ["relaxng", "relaxng", "bediv-structure"],
        "`zest`": ["relaxng", "relaxng", "zest"],
        "`hill`, unchanged harness": [*UNCHANGED, "hill", *XML],
        "`random`, unchanged harness": [*UNCHANGED, "random", *XML]}


def findings_of(programs: Path, arm: list[str], seed: int, seconds: float) -> list[Stats]:
    harness, name, strategy, *options = arm
    with tempfile.TemporaryDirectory() as out:
        findings: list[Stats] = fuzz_into(Path(out), programs / harness, name, strategy, seed,
                                          *options, f"--time={seconds}s")["failures"]
        for finding in findings:
            folder = Path(out, "failures", finding["id"])
            report = (folder / "report.txt").read_text(encoding="utf-8")
            finding["size"] = (folder / "input").stat().st_size
            finding["function"] = re.findall(r"^    (xml\w+)  ", report, re.M)[0]
    return findings


def rows_of(title: str, findings: list[Stats]) -> list[list[str]]:
    rows = []
    for name in sorted({each["id"] for each in findings}):
        alike = [each for each in findings if each["id"] == name]
        sizes = [each["size"] for each in alike]
        rows.append([title, f"`{alike[0]['kind']}` in `{alike[0]['function']}`",
                     f"{len(alike)} of {len(SEEDS)}",
                     f"{median(each['first_run'] for each in alike):,.0f}",
                     spread(sizes, ".0f")])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=float, default=60, help="of each trial")
    arguments = parser.parse_args()
    rows = []
    with ThreadPoolExecutor(2) as pool:
        trials = {title: [pool.submit(findings_of, arguments.programs, arm, seed, arguments.seconds)
                          for seed in SEEDS] for title, arm in ARMS.items()}
        for title, futures in trials.items():
            rows += rows_of(title, [each for future in futures for each in future.result()])
    print_table(["Strategy", "Finding", "Campaigns", "First run", "Shrunk input, bytes"], rows)


if __name__ == "__main__":
    main()
