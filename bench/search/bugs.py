"""How soon bediv, libFuzzer and AFL++ find real bugs, in libraries built without Debian's fixes. A
failing input's bug is the first patch of Debian's series after which it no longer fails."""

import argparse
import re
import time
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median
from typing import Callable, Optional

from campaigns import print_table
from fuzzers import (FORK_MODE, MEMORY_MB, Trial, add_options, run, run_afl, run_as_libfuzzer,
                     run_bediv, run_trials, title_of)

TITLES = {"audiofile": "Audio File Library", "libpng": "libpng", "sdl": "SDL", "sox": "SoX"}
# Leaks and huge allocations are not the bugs that are sought. No fuzzer waits for a symbolizer.
SANITIZER = "detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=64:symbolize=0"
REPLAY_TIMEOUT_SECONDS = 10
FAILURE = re.compile(r"SUMMARY: \w+: (?!timeout|out-of-memory|allocation-size-too-big|fuzz target)"
                     r"(deadly signal|\S+)")
STACK_DEPTH = 3
# The fuzzers start their clocks at different points, so the mean tells no shorter times apart.
SHORTEST_SECONDS = 1

Findings = list[tuple[float, Path]]  # when each input was found, in seconds
Times = dict[str, float]  # when each bug was first found


def findings_of_restarts(trial: Trial, folder: Path, *flags: str) -> Findings:
    """libFuzzer, started again on its whole corpus after each failure. Where failures are common,
    this finds more than its fork mode, in which each job has only a few of the inputs."""
    start = time.time()
    run_as_libfuzzer(replace(trial, fuzzer="libfuzzer"), folder, *flags,
                     env={"ASAN_OPTIONS": SANITIZER})
    return [(path.stat().st_mtime - start, path) for path in folder.glob("crash-*")]


def findings_of_libfuzzer(trial: Trial, folder: Path) -> Findings:
    return findings_of_restarts(trial, folder, *FORK_MODE)


def findings_of_afl(trial: Trial, folder: Path) -> Findings:
    """Its limit on memory does not work with ASan, so a subject that leaks is started afresh
    often. The further options are those that afl-fuzz demands, or sets by default."""
    out = run_afl(trial, folder, env={
        "ASAN_OPTIONS": f"{SANITIZER}:abort_on_error=1:malloc_context_size=0:handle_segv=0:"
                        "handle_sigbus=0:handle_sigfpe=0:handle_sigill=0",
        "AFL_FUZZER_LOOPCOUNT": "10000"})
    return [(int(re.findall(r"time:(\d+)", path.name)[0]) / 1000, path)
            for path in out.glob("crashes/id:*")]


def findings_of_bediv(trial: Trial, folder: Path) -> Findings:
    stats = run_bediv(trial, folder / "out", f"--memory={MEMORY_MB}M",
                      env={"ASAN_OPTIONS": SANITIZER})
    return [(failure["first_seconds"], folder / "out/failures" / failure["id"] / "input")
            for failure in stats["failures"]
            if failure["kind"] not in ("timeout", "out-of-memory")]


PEERS: dict[str, Callable[[Trial, Path], Findings]] = {
    "libfuzzer": findings_of_libfuzzer, "restarted": findings_of_restarts, "afl": findings_of_afl}


class Replays:
    """A subject's builds: number 0 has no patch, and each further one has the next as well."""

    def __init__(self, trial: Trial, folder: Path) -> None:
        self.stem = trial.program("replays")
        self.folder = folder
        self.patches = Path(f"{self.stem}.series").read_text(encoding="utf-8").split()
        self.names: dict[tuple[str, ...], str] = {}

    def report(self, build: int, path: Path, options: str = "") -> Optional[str]:
        """Returns None unless the input crashes, or makes the sanitizer report a fault."""
        log = run(self.folder, f"{self.stem}.{build}", f"-timeout={REPLAY_TIMEOUT_SECONDS}",
                  "-exact_artifact_path=/dev/null", path, env={"ASAN_OPTIONS": SANITIZER + options})
        return log if FAILURE.search(log) else None

    def patch_of(self, path: Path) -> str:
        """The input must fail on the first build, and pass on the last."""
        return self.patches[bisect_left(range(1, len(self.patches)), True,
                                        key=lambda build: not self.report(build, path))]

    def stack_of(self, path: Path, report: str) -> str:
        """The fault and the subject's innermost functions, on the last build."""
        offsets = tuple(re.findall(r"\+(0x\w+)\)", report.split("\n\n")[0]))
        if offsets not in self.names:
            report = self.report(len(self.patches), path, ":symbolize=1") or report
            functions = re.findall(r"#\d+ \w+ in (?:\S+ )??([\w:~]+)\S*.* \S+/replays/\S+\.d/",
                                   report.split("\n\n")[0])
            self.names[offsets] = " ".join([FAILURE.findall(report)[0], *functions[:STACK_DEPTH]])
        return self.names[offsets]


def measure(trial: Trial, folder: Path) -> dict[str, Times]:
    findings = PEERS.get(trial.fuzzer, findings_of_bediv)(trial, folder)
    replays = Replays(trial, folder)
    bugs: Times = {}
    unmended: Times = {}
    for seconds, path in sorted(findings):
        if seconds > trial.seconds or not replays.report(0, path):
            continue
        if report := replays.report(len(replays.patches), path):
            unmended.setdefault(replays.stack_of(path, report), seconds)
        else:
            bugs.setdefault(replays.patch_of(path), seconds)
    return {"bugs": bugs, "unmended": unmended}


def print_bugs(results: dict[tuple[str, str], list[dict[str, Times]]],
               arguments: argparse.Namespace) -> None:
    """A trial that missed a bug counts as having taken all its time."""
    bugs = sorted({(subject, patch) for (subject, _), trials in results.items()
                   for trial in trials for patch in trial["bugs"]})

    def times(fuzzer: str, subject: str, patch: str) -> list[float]:
        return [trial["bugs"].get(patch, arguments.seconds) for trial in results[subject, fuzzer]]

    def cell(fuzzer: str, subject: str, patch: str) -> str:
        found = sum(patch in trial["bugs"] for trial in results[subject, fuzzer])
        return (f"{median(times(fuzzer, subject, patch)):.1f} s, {found} of {arguments.trials}"
                if found else "–")

    def count(fuzzer: str, kind: str) -> str:
        """In any trial, and in the mean trial."""
        found = [(subject, name) for subject in arguments.subjects
                 for trial in results[subject, fuzzer] for name in trial[kind]]
        return f"{len(set(found))} ({len(found) / arguments.trials:.1f})"

    def mean_time(fuzzer: str) -> str:
        seconds = [max(each, SHORTEST_SECONDS) for bug in bugs for each in times(fuzzer, *bug)]
        return f"{geometric_mean(seconds):.1f} s" if seconds else "–"

    fuzzers = arguments.fuzzers
    print_table(["Subject", "Patch", *map(title_of, fuzzers)], [
        *([TITLES[subject], f"`{patch.removesuffix('.patch')}`",
           *(cell(fuzzer, subject, patch) for fuzzer in fuzzers)] for subject, patch in bugs),
        ["Bugs in any trial (in the mean trial)", "", *(count(each, "bugs") for each in fuzzers)],
        ["Geometric mean of the times", "", *map(mean_time, fuzzers)],
        ["Stacks that no patch mends", "", *(count(each, "unmended") for each in fuzzers)]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser, PEERS, seconds=300)
    parser.add_argument("--subjects", nargs="+", default=list(TITLES), choices=TITLES,
                        metavar="NAME", help="any of: %(choices)s")
    arguments = parser.parse_args()
    print_bugs(run_trials(arguments, "bugs", arguments.subjects, measure), arguments)


if __name__ == "__main__":
    main()
