"""Runs bediv, libFuzzer or AFL++ on a libFuzzer harness that lib/fuzzers.mk built, and keeps the
results of such trials. Each fuzzer has one core, and the same seeds, words and limits."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Callable, Collection, Mapping, Sequence

from campaigns import AFL_SETTINGS, read_stats

TITLES = {"libfuzzer": "libFuzzer", "restarted": "libFuzzer, restarted", "afl": "AFL++"}
MAX_BYTES = 16384
MEMORY_MB = 2048
# AFL++ has this limit by default. To name it with -t would stop it from cutting slow runs short.
TIMEOUT_SECONDS = 1
LIMITS = (f"-max_len={MAX_BYTES}", f"-rss_limit_mb={MEMORY_MB}", "-close_fd_mask=3")
PAST_FAILURES = ("-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1")
# libFuzzer would hand the same random seed to each of its jobs.
FORK_MODE = (*PAST_FAILURES, "-seed=0")


@dataclass(frozen=True)
class Trial:
    """`suite` is a folder such as build/bench/harnesses, and `fuzzer` one of the builds in it. Any
    that is not a peer's is a build of bediv."""
    suite: Path
    subject: str
    fuzzer: str
    number: int
    seconds: int

    def program(self, build: str = "") -> Path:
        return self.suite / (build or self.fuzzer) / self.subject

    @property
    def seeds(self) -> Path:
        return self.suite / "inputs" / self.subject / "seeds"

    @property
    def dictionaries(self) -> list[Path]:
        return list(self.seeds.parent.glob("words"))

    @property
    def name(self) -> str:
        return f"{self.subject}-{self.fuzzer}-{self.seconds}s-{self.number}"


def run(folder: Path, *command: object, env: Mapping[str, str] = {}) -> str:
    """Returns all that the command printed, whatever its status."""
    return subprocess.run([str(word) for word in command], cwd=folder, text=True, errors="replace",
                          env={**os.environ, "TMPDIR": str(folder), **env},
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, check=False).stdout


def run_as_libfuzzer(trial: Trial, folder: Path, *flags: str, env: Mapping[str, str] = {}) -> Path:
    """Returns the corpus. A fuzzer that ends at a failure is started again for the time left."""
    corpus = folder / "corpus"
    corpus.mkdir()
    end = time.monotonic() + trial.seconds
    sessions = 0
    while (left := round(end - time.monotonic())) > 0:
        sessions += 1
        log = run(folder, trial.program(), corpus, trial.seeds, *LIMITS,
                  *(f"-dict={path}" for path in trial.dictionaries), "-use_value_profile=1",
                  f"-timeout={TIMEOUT_SECONDS}", f"-max_total_time={left}",
                  f"-seed={10000 * trial.number + sessions}", *flags, env=env)
        if sessions == 1 and " cov: " not in log:
            raise RuntimeError(f"{trial.name} did not start:\n{log}")
    return corpus


def run_bediv(trial: Trial, out: Path, *options: str, env: Mapping[str, str] = {}) -> Any:
    """Runs a campaign of bediv's own in `out`, or resumes it. Returns its stats."""
    log = run(out.parent, trial.program(), "fuzz", f"--out={out}", f"--seeds={trial.seeds}",
              *(f"--dict={path}" for path in trial.dictionaries), f"--seed={trial.number}",
              f"--time={trial.seconds}s", f"--timeout={TIMEOUT_SECONDS}s", "--shrink-time=0",
              f"--max-choices={MAX_BYTES}", *options, env=env)
    if "Done after" not in log:
        raise RuntimeError(f"{trial.name} ended early:\n{log[-4000:]}")
    return read_stats(out)


def run_afl(trial: Trial, folder: Path, *options: str, env: Mapping[str, str] = {}) -> Path:
    """Returns the folder that has its queue and its crashes."""
    constants = trial.program().with_name(f"{trial.subject}.constants")
    words = [*trial.dictionaries, *([constants] if constants.stat().st_size else [])]
    log = run(folder, trial.suite.parent / "src/aflplusplus/afl-fuzz", "-i", trial.seeds,
              "-o", folder, "-s", trial.number, "-V", trial.seconds, "-G", MAX_BYTES, *options,
              *(f"-x{path}" for path in words), "-c", trial.program("cmplog"), trial.program(),
              env={**AFL_SETTINGS, "AFL_NO_AFFINITY": "1", **env})
    if "Time limit was reached" not in log:
        raise RuntimeError(f"{trial.name} ended early:\n{log[-4000:]}")
    return folder / "default"


def add_options(parser: argparse.ArgumentParser, peers: Collection[str], seconds: int) -> None:
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--fuzzers", nargs="+", default=[*peers, "bediv"], metavar="NAME",
                        help=f"{', '.join(peers)}, or the NAME of any build of bediv")
    parser.add_argument("--trials", type=int, default=3, help="of each fuzzer on each subject")
    parser.add_argument("--seconds", type=int, default=seconds, help="of each trial")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)),
                        help="trials at once, each on a core of its own")
    parser.add_argument("--results", type=Path,
                        help="the folder that keeps finished trials, which are not run again")


def run_trials(arguments: argparse.Namespace, suite: str, subjects: Sequence[str],
               measure: Callable[[Trial, Path], Any]) -> dict[tuple[str, str], list[Any]]:
    """Returns what `measure` gave in each trial, by subject and fuzzer. It is called with an empty
    folder to work in. The fuzzers take turns on one subject at a time, so that other load falls on
    all alike."""
    programs = arguments.programs.resolve() / suite
    results = (arguments.results or programs / "results").resolve()
    results.mkdir(parents=True, exist_ok=True)
    cores: SimpleQueue[int] = SimpleQueue()
    for core in sorted(os.sched_getaffinity(0), reverse=True):
        cores.put(core)

    def result_of(trial: Trial) -> Any:
        kept = results / f"{trial.name}.json"
        if not kept.exists():
            with tempfile.TemporaryDirectory() as folder:
                result = measure(trial, Path(folder))
            kept.with_suffix(".new").write_text(json.dumps(result) + "\n", encoding="ascii")
            kept.with_suffix(".new").rename(kept)
            print(f"{trial.name} is done.", file=sys.stderr)
        return json.loads(kept.read_text(encoding="ascii"))

    trials = [Trial(programs, subject, fuzzer, number, arguments.seconds)
              for subject in subjects for number in range(1, arguments.trials + 1)
              for fuzzer in arguments.fuzzers]
    # A fuzzer that was interrupted must not be started again, nor its trial be kept.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    table: dict[tuple[str, str], list[Any]] = {}
    # A thread's affinity passes to the processes that it starts.
    with ThreadPoolExecutor(min(arguments.jobs, cores.qsize()),
                            initializer=lambda: os.sched_setaffinity(0, {cores.get()})) as pool:
        for trial, result in zip(trials, pool.map(result_of, trials)):
            table.setdefault((trial.subject, trial.fuzzer), []).append(result)
    return table


def title_of(fuzzer: str) -> str:
    return TITLES.get(fuzzer, fuzzer)
