"""The paper's six subjects under bediv-jvm, set beside the paper's own results."""

import argparse
import re
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean

from campaigns import fuzz, fuzz_into, output_of, print_table, read_csv, read_stats, spread
from lead import Comparison

PAPERS = ["random", "rlcheck", "zest", "bediv-simple", "bediv-structure"]
ALL = [*PAPERS, "hill"]
# Mean B(2) after an hour, in the order of PAPERS, from Nguyen and Grunske's analysis notebooks.
PUBLISHED = {"Ant": (2362, 1315, 2955, 2959, 2997), "Maven": (1645, 538, 1750, 1818, 1849),
             "Tomcat": (2963, 874, 3089, 3083, 3036), "Rhino": (2426, 2577, 2865, 3800, 3734),
             "Closure": (6967, 6389, 7135, 9999, 10095), "Nashorn": (199, 23, 200, 245, 245)}
SLOW = {"Closure", "Nashorn"}
TRIALS = 3
MEASURES = {"runs": "Runs", "diverse_valid": "Diverse valid", "b0": "B(0)", "b1": "B(1)",
            "b2": "B(2)", "well_tested": "Well tested", "mean_input_bytes": "Bytes"}


class Subject:
    def __init__(self, build: Path, name: str) -> None:
        self.name = name
        self.target = f"paper.{name}.run"
        self.harness = build / "bin/bediv-jvm"
        self.home = build / "bench/jvm"
        self.compared = self.home / "compared" / name
        self.options = (self.home / f"{name}.options").read_text(encoding="utf-8").splitlines()
        self.seconds, self.warm_seconds = (120, 20) if name in SLOW else (40, 5)
        self.strategies = ["zest", "bediv-simple", "hill"] if name in SLOW else ALL

    def trial_options(self) -> list[str]:
        """Every trial warms up on the same inputs: the corpus of a short campaign under `zest`."""
        inputs = self.home / "warm-up" / self.name
        if not inputs.exists():
            with tempfile.TemporaryDirectory() as out:
                fuzz_into(Path(out), self.harness, self.target, "zest", 1000, *self.options,
                          "--time=10s", "--shrink-time=0")
                output_of(self.harness.with_name("bediv"), "export", out, inputs)
        return [*self.options, f"--time={self.seconds}s", "--shrink-time=0",
                f"--jvm-option=-Dwarm.inputs={inputs}",
                f"--jvm-option=-Dwarm.seconds={self.warm_seconds}"]

    def median(self, strategy: str, measure: str) -> float:
        return Comparison(self.compared).medians[self.target, strategy, measure]

    def trials(self, strategy: str) -> list[Path]:
        return [Path(row["folder"]) for row in read_csv(self.compared / "trials.csv")
                if row["strategy"] == strategy]


def compare(subjects: list[Subject]) -> None:
    for subject in subjects:
        output_of(subject.harness.with_name("bediv"), "compare", subject.harness,
                  *subject.trial_options(), "--strategy", ",".join(subject.strategies),
                  "--baseline=zest", f"--trials={TRIALS}", "--jobs=1", "--out", subject.compared)


def print_medians(subjects: list[Subject]) -> None:
    def cell(subject: Subject, strategy: str, measure: str) -> str:
        if measure == "b1":
            return spread([read_stats(each)["b1"] for each in subject.trials(strategy)], ",.0f")
        return f"{subject.median(strategy, measure):,.0f}"

    print_table(["Subject", "Strategy", *MEASURES.values(), "Stable"],
                ([subject.name if strategy == subject.strategies[0] else "", f"`{strategy}`",
                  *(cell(subject, strategy, measure) for measure in MEASURES),
                  f"{subject.median(strategy, 'stability'):.0%}"]
                 for subject in subjects for strategy in subject.strategies))


def print_ratios(subjects: list[Subject]) -> None:
    """B(2) over `zest`'s, with the paper's ratio in brackets."""
    def cell(subject: Subject, strategy: str) -> str:
        published = dict(zip(PAPERS, PUBLISHED[subject.name]))
        ours = (f"{subject.median(strategy, 'b2') / subject.median('zest', 'b2'):.2f}"
                if strategy in subject.strategies else "–")
        return ours + (f" ({published[strategy] / published['zest']:.2f})"
                       if strategy in published else "")

    others = [strategy for strategy in ALL if strategy != "zest"]
    print_table(["Subject", *(f"`{strategy}`" for strategy in others)],
                ([subject.name, *(cell(subject, strategy) for strategy in others)]
                 for subject in subjects))


def print_lead(subjects: list[Subject]) -> None:
    shown = ["b0", "b1", "b2", "well_tested", "diverse_valid"]
    ratios = [[Comparison(subject.compared).ratio(subject.target, measure) for measure in shown]
              for subject in subjects]
    ratios.append([geometric_mean(column) for column in zip(*ratios)])
    print_table(["`hill` over the best other", *(MEASURES[measure] for measure in shown)],
                ([name, *(f"{ratio:.2f}" for ratio in row)] for name, row
                 in zip([*(subject.name for subject in subjects), "Geometric mean"], ratios)))


def tables(subjects: list[Subject]) -> None:
    print_medians(subjects)
    print_ratios(subjects)
    print_lead(subjects)


def thrown_by(finding: Path) -> str:
    """The simple name of the first cause, or else the finding's kind."""
    cause = (finding / "report.txt").read_text(encoding="utf-8").splitlines()[1]
    names = re.findall(r"(?:^cause: |, caused by )[\w.]+\.(\w+(?:Exception|Error))", cause)
    return str(names[-1]) if names else finding.name.rsplit("-", 1)[0]


def input_size(finding: Path) -> int:
    return (finding / "input").stat().st_size


def shrink(subject: Subject, finding: Path) -> str:
    """The input, after at most a minute's shrinking of a copy."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(finding, Path(scratch) / finding.name))
        result = subprocess.run([subject.harness, "shrink", copy / "original.case", "--time=1m",
                                 *subject.options], capture_output=True, check=False)
        text = " ".join((copy / "input").read_text(encoding="utf-8").split())
    if result.returncode != 1:
        return "does not shrink"
    return "`" + text.replace("|", "\\|") + "`" if len(text) <= 200 else f"{len(text):,} bytes"


def fault_rows(subject: Subject) -> list[list[str]]:
    """As in the paper's Table 1, a row is a type of exception."""
    runs: dict[str, dict[str, dict[Path, int]]] = {}
    findings: dict[str, list[Path]] = {}
    for strategy in subject.strategies:
        for trial in subject.trials(strategy):
            for failure in read_stats(trial)["failures"]:
                finding = trial / "failures" / failure["id"]
                thrown = thrown_by(finding)
                runs.setdefault(thrown, {}).setdefault(strategy, {}).setdefault(
                    trial, failure["first_run"])
                findings.setdefault(thrown, []).append(finding)
    return [[subject.name, thrown, str(len({each.name for each in findings[thrown]})),
             *(f"{mean(found.values()):,.0f} ({len(found)})" if found else
               "–" if strategy in subject.strategies else ""
               for strategy in ALL for found in [runs[thrown].get(strategy, {})]),
             shrink(subject, min(findings[thrown], key=input_size))]
            for thrown in sorted(runs)]


def faults(subjects: list[Subject]) -> None:
    print_table(["Subject", "Thrown", "IDs", *(f"`{name}`" for name in ALL), "Shrunk"],
                (row for subject in subjects for row in fault_rows(subject)))


def time_trial(subject: Subject, seed: int) -> tuple[float, float]:
    """The runs a second, and the share of the time that was not spent in the driver."""
    with tempfile.NamedTemporaryFile() as clock:
        stats = fuzz(subject.harness, subject.target, "bediv-simple", seed,
                     *subject.trial_options(), f"--jvm-option=-Dclock={clock.name}")
        whole, inside = struct.unpack("qq", clock.read())
    return stats["runs"] / subject.seconds, 1 - inside / whole


def speed(subjects: list[Subject]) -> None:
    results = {subject.name: [time_trial(subject, seed) for seed in range(1, TRIALS + 1)]
               for subject in subjects if subject.name in ("Rhino", "Maven")}
    print_table(["Subject", "Runs a second", "Outside the JVM"],
                ([name, spread([each[0] for each in trials], ",.0f"),
                  spread([each[1] for each in trials], ".1%")] for name, trials in results.items()))


def main() -> None:
    steps = {step.__name__: step for step in (compare, tables, faults, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="bediv's build folder")
    parser.add_argument("steps", nargs="+", choices=steps)
    arguments = parser.parse_args()
    for step in arguments.steps:
        steps[step]([Subject(arguments.build.resolve(), name) for name in PUBLISHED])


if __name__ == "__main__":
    main()
