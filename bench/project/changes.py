"""Times to the faults that small changes plant, for campaigns with and without --diff.

Each change is changes/LIBRARY/NAME.sed, and NAME.input is an input that shows its fault. The fault
is any crash on a line that the change adds.
"""

import argparse
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Optional

from campaigns import Stats, fuzz, fuzz_into, print_table, read_stats

CHANGES = Path(__file__).resolve().parent / "changes"
# Each library's property, in subjects/harness.c.
SETS = {"tuning": {"duktape": "standard", "expat": "bytes"},
        "held-out": {"mujs": "standard", "libyaml": "bytes"}}
ARMS = {"unaimed": "Unaimed", "aimed": "`--diff`"}
CORPUS_SEED = 0  # no trial has it
POLL_SECONDS = 0.02
GRACE_SECONDS = 30


@dataclass(frozen=True)
class Change:
    library: str
    name: str
    property: str
    build: Path

    def __str__(self) -> str:
        return f"{self.library}/{self.name}"

    def harness(self) -> Path:
        return self.build / "changes" / self.library / self.name

    def unchanged(self) -> Path:
        return self.harness().with_name("unchanged")

    def diff(self) -> Path:
        return self.harness().with_suffix(".diff")

    def campaign(self) -> Path:
        """The one that made the starting corpus."""
        return self.build / "corpora" / self.library


def added_lines(diff: Path) -> set[str]:
    """Each as FILE:LINE, with no folder."""
    added = set()
    file, number = "", 0
    for line in diff.read_text(encoding="utf-8", errors="replace").split("\n"):
        if line.startswith("+++ "):
            file = Path(line[4:]).name
        elif hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif line.startswith(("+", " ")):
            if line.startswith("+"):
                added.add(f"{file}:{number}")
            number += 1
    return added


def planted(stats: Stats, added: set[str]) -> list[Stats]:
    return [failure for failure in stats["failures"] if failure["kind"] == "crash"
            and not added.isdisjoint(re.findall(r"[\w.]+:\d+", failure["place"] or ""))]


def make_corpus(change: Change, seconds: float) -> None:
    """The folder appears only once its campaign has ended."""
    if not change.campaign().exists():
        draft = change.campaign().with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        fuzz_into(draft, change.unchanged(), change.property, "hill", CORPUS_SEED,
                  f"--time={seconds}s", "--shrink-time=0")
        draft.rename(change.campaign())


def check_reproducer(change: Change) -> None:
    reproducer = CHANGES / change.library / f"{change.name}.input"
    options = (f"--seeds={reproducer}", "--runs=0", "--shrink-time=0")
    if not planted(fuzz(change.harness(), "bytes", "hill", 1, *options),
                   added_lines(change.diff())):
        raise SystemExit(f"{reproducer} does not crash on a line that its change adds.")
    if fuzz(change.unchanged(), "bytes", "hill", 1, *options)["failures"]:
        raise SystemExit(f"{reproducer} fails without its change.")


def wait_for_fault(process: subprocess.Popen[bytes], out: Path, added: set[str],
                   deadline: float) -> bool:
    while time.monotonic() < deadline:
        has_ended = process.poll() is not None
        if (out / "stats.json").exists() and planted(read_stats(out), added):
            return True
        if has_ended:
            break
        time.sleep(POLL_SECONDS)
    return False


def stop(process: subprocess.Popen[bytes]) -> None:
    """An interrupted campaign ends its own workers."""
    process.send_signal(signal.SIGINT)
    try:
        process.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()


def run_trial(change: Change, arm: str, seed: int, cap: float) -> Optional[float]:
    """The seconds from the start of the process until stats.json has the fault, if it does."""
    added = added_lines(change.diff())
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        out = Path(folder)
        shutil.copytree(change.campaign() / "corpus", out / "corpus")
        command = [str(change.harness()), "fuzz", change.property, f"--seed={seed}",
                   f"--time={cap}s", "--shrink-time=0", f"--out={out}",
                   *([f"--diff={change.diff()}"] if arm == "aimed" else [])]
        start = time.monotonic()
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            try:
                is_found = wait_for_fault(process, out, added, start + cap)
                seconds = time.monotonic() - start
                status = process.poll()
            finally:
                stop(process)
        if not is_found and status not in (None, 0, 1):
            log.seek(0)
            raise RuntimeError(f"{change}: {log.read().decode(errors='replace')}")
        if is_found and any(each["first_run"] == 0 for each in planted(read_stats(out), added)):
            print(f"The starting corpus already shows the fault of {change}.", file=sys.stderr)
    return min(seconds, cap) if is_found else None


def kept_trial(results: Optional[Path], change: Change, arm: str, seed: int,
               cap: float) -> Optional[float]:
    if results is None:
        return run_trial(change, arm, seed, cap)
    path = results / f"{arm}-{change.library}-{change.name}-{cap:g}s-{seed}.json"
    if not path.exists():
        seconds = run_trial(change, arm, seed, cap)
        results.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"seconds": seconds}), encoding="utf-8")
    kept: Optional[float] = json.loads(path.read_text(encoding="utf-8"))["seconds"]
    return kept


def print_times(times: dict[Change, dict[str, list[Optional[float]]]], arms: list[str],
                cap: float) -> None:
    """A trial that found nothing counts as the cap."""
    medians = {change: {arm: median(cap if each is None else each for each in trials[arm])
                        for arm in arms} for change, trials in times.items()}
    means = {arm: geometric_mean(each[arm] for each in medians.values()) for arm in arms}
    has_ratio = len(arms) == len(ARMS)

    def ratio(seconds: dict[str, float]) -> list[str]:
        return [f"{seconds['aimed'] / seconds['unaimed']:.2f}"] if has_ratio else []

    def cells(change: Change, arm: str) -> list[str]:
        trials = times[change][arm]
        return [f"{medians[change][arm]:.1f}",
                f"{sum(each is not None for each in trials)} of {len(trials)}"]

    print_table(
        ["Change", *(cell for arm in arms for cell in (f"{ARMS[arm]}, s", "Found")),
         *(["Ratio"] if has_ratio else [])],
        [*([str(change), *(cell for arm in arms for cell in cells(change, arm)),
            *ratio(medians[change])] for change in times),
         ["Geometric mean", *(cell for arm in arms for cell in (f"{means[arm]:.1f}", "")),
          *ratio(means)]])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that project/Makefile built in")
    parser.add_argument("--set", choices=SETS, default="tuning")
    parser.add_argument("--only", nargs="+", metavar="NAME",
                        help="a library, a change, or both as in expat/encoding-name")
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--cap", type=float, default=60, help="the most seconds of a trial")
    parser.add_argument("--corpus-time", type=float, default=60,
                        help="the seconds to make a starting corpus, if corpora/ lacks it")
    parser.add_argument("--parallel", type=int, default=2)
    parser.add_argument("--results", type=Path,
                        help="a folder that keeps finished trials, which are then not run again")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    arms = [arm for arm in ARMS if arm in options.arms]
    changes = [Change(library, script.stem, name, options.build.resolve())
               for library, name in SETS[options.set].items()
               for script in sorted((CHANGES / library).glob("*.sed"))]
    if options.only:
        changes = [change for change in changes
                   if {change.library, change.name, str(change)} & set(options.only)]
    if not changes:
        raise SystemExit(f"The {options.set} set has no such change.")
    for change in changes:
        check_reproducer(change)
        make_corpus(change, options.corpus_time)

    def measure(trial: tuple[Change, str, int]) -> Optional[float]:
        change, arm, seed = trial
        return kept_trial(options.results, change, arm, seed, options.cap)

    # A seed's arms run side by side, so that other work on the machine slows both.
    trials = [(change, arm, seed) for change in changes
              for seed in range(1, options.seeds + 1) for arm in arms]
    times: dict[Change, dict[str, list[Optional[float]]]] = {
        change: {arm: [] for arm in arms} for change in changes}
    with ThreadPoolExecutor(options.parallel) as pool:
        for (change, arm, _), seconds in zip(trials, pool.map(measure, trials)):
            times[change][arm].append(seconds)
    print_times(times, arms, options.cap)


if __name__ == "__main__":
    main()
