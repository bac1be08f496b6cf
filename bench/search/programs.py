"""Fuzzes three of Debian's programs under bediv and under AFL++ with its comparison log. The two
run at once, each on a core of its own. Both corpora are then run on AFL++'s build, which counts its
edges."""

import argparse
import math
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Callable

from campaigns import AFL_SETTINGS, SEEDS, print_table, read_stats, spread

LARGEST_SEED = 4096
DOCUMENT = '{"name": "a", "list": [1, 2.5, null, {"b": [true, "c"]}], "empty": {}}'


@dataclass(frozen=True)
class Subject:
    title: str
    name: str
    arguments: tuple[str, ...]
    share_of_time: float = 1


SUBJECTS = [Subject("`bc -q`", "bc", ("-q",)),
            Subject("`jq -f @@ FILE`", "jq", ("-f", "@@", "DOCUMENT")),
            Subject("`tiffinfo -D @@`", "tiff", ("-D", "@@")),
            Subject("A program that reads one byte", "reader", ("@@",), 1 / 6)]


@dataclass(frozen=True)
class Trial:
    programs: Path
    subject: Subject
    seed: int
    seconds: int
    folder: Path

    def command(self, build: str) -> list[object]:
        return [self.programs / "programs" / build / self.subject.name,
                *(self.folder / "document" if word == "DOCUMENT" else word
                  for word in self.subject.arguments)]


def write_seeds(trial: Trial) -> None:
    """The package's own small samples. jq's are the filters of its first tests. One of bc's never
    ends without a user."""
    source, seeds = trial.programs / "src" / trial.subject.name, trial.folder / "seeds"
    seeds.mkdir()
    (trial.folder / "document").write_text(DOCUMENT, encoding="ascii")
    for path in *source.glob("Examples/*.b"), *source.glob("test/images/*.tif*"):
        if path.stat().st_size <= LARGEST_SEED and path.name != "ckbook.b":
            shutil.copy(path, seeds)
    if trial.subject.name == "reader":
        (seeds / "word").write_text("word", encoding="ascii")
    if trial.subject.name == "jq":
        tests = (source / "tests/jq.test").read_text(encoding="utf-8")
        for number, text in enumerate(re.findall(r"\n\n([^#%\n].*)", tests)[:100:10]):
            (seeds / str(number)).write_text(text, encoding="utf-8")


def run(trial: Trial, core: int, *command: object) -> str:
    result = subprocess.run(["taskset", "-c", str(core), *map(str, command)], cwd=trial.folder,
                            env={**os.environ, **AFL_SETTINGS, "AFL_NO_AFFINITY": "1"},
                            stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace", check=False)
    if result.returncode not in ((0,) if command[0] == "afl-fuzz" else (0, 1)):
        raise RuntimeError(result.stdout + result.stderr)
    return result.stdout + result.stderr


def run_bediv(trial: Trial, core: int) -> tuple[Path, float]:
    tool = trial.programs.parent / "bin/bediv"
    run(trial, core, tool, "fuzz", f"--time={trial.seconds}s", f"--seed={trial.seed}",
        "--seeds=seeds", "--out=bediv", "--", *trial.command("bediv"))
    run(trial, core, tool, "export", "bediv", "exported")
    stats = read_stats(trial.folder / "bediv")
    return trial.folder / "exported", stats["runs"] / stats["seconds"]


def run_afl(trial: Trial, core: int) -> tuple[Path, float]:
    run(trial, core, "afl-fuzz", "-i", "seeds", "-o", "afl", "-s", trial.seed, "-V", trial.seconds,
        "-c", trial.command("cmplog")[0], "--", *trial.command("afl"))
    text = (trial.folder / "afl/default/fuzzer_stats").read_text(encoding="utf-8")
    stats = dict(re.findall(r"(\w+) +: (.*)", text))
    return trial.folder / "afl/default/queue", int(stats["execs_done"]) / int(stats["run_time"])


def count_edges(trial: Trial, core: int, corpus: Path) -> int:
    inputs = Path(tempfile.mkdtemp(dir=trial.folder))
    for number, path in enumerate((*corpus.iterdir(), *(trial.folder / "seeds").iterdir())):
        if path.is_file():
            shutil.copy(path, inputs / str(number))
    log = run(trial, core, "afl-showmap", "-C", "-e", "-t", 2000, "-i", inputs,
              "-o", f"{inputs}.map", "--", *trial.command("afl"))
    return int(re.findall(r"coverage of (\d+) edges", log)[0])


def compare(trial: Trial) -> list[tuple[int, float]]:
    """The edges and the runs a second of AFL++ and of bediv. They swap cores from seed to seed."""
    fuzzers: list[Callable[[Trial, int], tuple[Path, float]]] = [run_afl, run_bediv]
    cores = sorted(os.sched_getaffinity(0))[:2][::1 if trial.seed % 2 else -1]
    write_seeds(trial)
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(fuzzer, trial, core) for fuzzer, core in zip(fuzzers, cores)]
        results = [job.result() for job in jobs]
    return [(count_edges(trial, cores[0], corpus), rate) for corpus, rate in results]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=int, default=60, help="of each trial")
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    parser.add_argument("--only", choices=[subject.name for subject in SUBJECTS])
    arguments = parser.parse_args()
    rows = []
    for subject in (each for each in SUBJECTS if arguments.only in (None, each.name)):
        pairs = []
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory() as folder:
                seconds = math.ceil(arguments.seconds * subject.share_of_time)
                pairs.append(compare(Trial(arguments.programs.resolve(), subject, seed, seconds,
                                           Path(folder))))
        row = [subject.title]
        for figure in 0, 1:
            theirs, ours = ([pair[side][figure] for pair in pairs] for side in (0, 1))
            row += [spread(theirs, ",.0f"), spread(ours, ",.0f"),
                    f"{median(ours) / median(theirs):.2f}"]
        rows.append(row)
    print_table(["Program", "Edges: AFL++", "bediv", "Ratio", "Runs a second: AFL++", "bediv",
                 "Ratio"], rows)


if __name__ == "__main__":
    main()
