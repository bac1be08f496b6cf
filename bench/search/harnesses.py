"""The branches that bediv, libFuzzer and AFL++ cover in real libFuzzer harnesses, each corpus
counted on libFuzzer's build."""

import argparse
import re
from pathlib import Path
from statistics import geometric_mean, median

from campaigns import print_table, spread
from fuzzers import (FORK_MODE, LIMITS, MEMORY_MB, PAST_FAILURES, Trial, add_options, run, run_afl,
                     run_as_libfuzzer, run_trials, title_of)

PEERS = ("libfuzzer", "afl")
GROUPS = {"tuning": {"harfbuzz": "HarfBuzz", "libpng": "libpng", "libsndfile": "libsndfile",
                     "libxml2": "libxml2", "mbedtls": "Mbed TLS", "sqlite": "SQLite"},
          "held-out": {"freetype": "FreeType", "libjpeg-turbo": "libjpeg-turbo",
                       "libtiff": "libtiff", "mruby": "mruby", "re2": "RE2", "woff2": "woff2"}}
TITLES = {subject: title for group in GROUPS.values() for subject, title in group.items()}
# libFuzzer's build is the slowest, so an input that passed in another needs longer there.
COUNTING_TIMEOUT_SECONDS = 10
FAILING_INPUTS = ("crash-", "leak-", "oom-", "timeout-")


def branches_of(trial: Trial, folder: Path, corpus: Path) -> int:
    """A merge runs every input, and goes on after any that fails."""
    (folder / "merged").mkdir()
    log = run(folder, trial.program("libfuzzer"), "-merge=1", "merged", corpus, trial.seeds,
              *LIMITS, f"-timeout={COUNTING_TIMEOUT_SECONDS}")
    count = re.search(r"^MERGE-OUTER: .* (\d+) new coverage edges", log, re.MULTILINE)
    if not count:
        raise RuntimeError(f"{trial.name} could not be counted:\n{log[-4000:]}")
    return int(count[1])


def branches_of_libfuzzer(trial: Trial, folder: Path) -> int:
    """Its fork mode covers less, unless restarts are costly. So a trial that met a failure is run
    in that mode too, and the larger count stands."""
    count = branches_of(trial, folder, run_as_libfuzzer(trial, folder))
    if not any(path.name.startswith(FAILING_INPUTS) for path in folder.iterdir()):
        return count
    again = folder / "again"
    again.mkdir()
    return max(count, branches_of(trial, again, run_as_libfuzzer(trial, again, *FORK_MODE)))


def measure(trial: Trial, folder: Path) -> int:
    if trial.fuzzer == "libfuzzer":
        return branches_of_libfuzzer(trial, folder)
    if trial.fuzzer == "afl":
        return branches_of(trial, folder, run_afl(trial, folder, f"-m{MEMORY_MB}") / "queue")
    return branches_of(trial, folder, run_as_libfuzzer(trial, folder, *PAST_FAILURES))


def print_branches(counts: dict[tuple[str, str], list[int]], subjects: list[str],
                   fuzzers: list[str]) -> None:
    peers = [fuzzer for fuzzer in fuzzers if fuzzer in PEERS]
    ours = [fuzzer for fuzzer in fuzzers if peers and fuzzer not in PEERS]
    ratios = {(subject, fuzzer): median(counts[subject, fuzzer])
              / max(median(counts[subject, peer]) for peer in peers)
              for subject in subjects for fuzzer in ours}
    rows = [[TITLES[subject], *(spread(counts[subject, fuzzer], ",.0f") for fuzzer in fuzzers),
             *(f"{ratios[subject, fuzzer]:.2f}" for fuzzer in ours)] for subject in subjects]
    if ours:
        rows.append(["Geometric mean", *[""] * len(fuzzers),
                     *(f"{geometric_mean(ratios[subject, fuzzer] for subject in subjects):.2f}"
                       for fuzzer in ours)])
    print_table(["Branches", *map(title_of, fuzzers),
                 *(f"{fuzzer} against the better" for fuzzer in ours)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser, PEERS, seconds=60)
    parser.add_argument("--subjects", nargs="+", default=["tuning"], choices=[*GROUPS, *TITLES],
                        metavar="NAME", help="any of: %(choices)s")
    arguments = parser.parse_args()
    subjects = list(dict.fromkeys(subject for name in arguments.subjects
                                  for subject in GROUPS.get(name, [name])))
    print_branches(run_trials(arguments, "harnesses", subjects, measure), subjects,
                   arguments.fuzzers)


if __name__ == "__main__":
    main()
