"""The coverage of libFuzzer and AFL++ beside that of `hill`, each corpus measured on one build."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from campaigns import AFL_SETTINGS, SEEDS, fuzz_into, output_of, print_table

SEED_FOLDER = Path(__file__).resolve().parents[1] / "subjects/seeds"
SEED_FILES = {"duktape": "script.js", "mujs": "script.js", "quickjs": "script.js",
              "relaxng": "relaxng.xml", "xslt": "xslt.xml", "fontconfig": "fontconfig.xml"}
SAMPLES = 3000
LONGEST_WORD = 64  # that libFuzzer takes


@dataclass
class Trial:
    programs: Path
    subject: str
    seed: int
    seconds: int
    folder: Path

    def program(self, build: str) -> Path:
        return self.programs / build / self.subject


def words_of(programs: Path, subject: str) -> list[str]:
    """The JavaScript generator has its words built in, so they are read from what it writes."""
    words = output_of(programs / "coverage" / subject).splitlines()
    if words:
        return words
    text = output_of(programs / "subjects" / subject, "sample", "standard", f"-n={SAMPLES}",
                     "--seed=1")
    counts = Counter(re.findall(r"(?<!\\)\b[A-Za-z_]{2,}\w*", text))
    return [word for word, count in counts.items() if count > 2]


def write_dictionary(path: Path, words: list[str]) -> None:
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode())
               for word in dict.fromkeys(words) if 0 < len(word.encode()) <= LONGEST_WORD)
    path.write_text("".join(f'"{word}"\n' for word in escaped), encoding="ascii")


def seed_corpus(trial: Trial) -> Path:
    corpus = trial.folder / "corpus"
    corpus.mkdir()
    shutil.copy(SEED_FOLDER / SEED_FILES[trial.subject], corpus)
    if not coverage_of(trial, corpus)[1]:
        raise RuntimeError(f"the seed for {trial.subject} is not valid")
    return corpus


def run_hill(trial: Trial) -> Path:
    fuzz_into(trial.folder / "out", trial.program("subjects"), "standard", "hill", trial.seed,
              f"--time={trial.seconds}s", "--shrink-time=0")
    output_of(trial.program("subjects"), "export", trial.folder / "out", trial.folder / "corpus")
    return trial.folder / "corpus"


def run_libfuzzer(trial: Trial) -> Path:
    """It ends at its first failure, so it is started again until the time is used."""
    corpus = seed_corpus(trial)
    end = time.monotonic() + trial.seconds
    sessions = 0
    while (left := round(end - time.monotonic())) > 0:
        sessions += 1
        result = subprocess.run(
            [trial.program("libfuzzer"), corpus, f"-max_total_time={left}", "-timeout=1",
             f"-seed={1000 * trial.seed + sessions}", f"-dict={trial.program('coverage')}.dict"],
            cwd=trial.folder, capture_output=True, check=False)
        if b"INITED" not in result.stderr and sessions == 1:
            raise RuntimeError(result.stderr.decode(errors="replace"))
    return corpus


def run_afl(trial: Trial) -> Path:
    output_of("afl-fuzz", "-i", seed_corpus(trial), "-o", trial.folder / "out", "-s", trial.seed,
              "-V", trial.seconds, "-x", f"{trial.program('coverage')}.dict",
              "-c", trial.program("cmplog"), trial.program("afl"),
              env={**os.environ, **AFL_SETTINGS, "AFL_NO_AFFINITY": "1"})
    return trial.folder / "out/default/queue"


FUZZERS = {"`hill`": run_hill, "libFuzzer": run_libfuzzer, "AFL++": run_afl}


def coverage_of(trial: Trial, corpus: Path) -> tuple[int, int]:
    """Returns the branches that all its inputs cover, and that the valid ones do."""
    names = sorted(path.name for path in corpus.iterdir() if path.is_file())
    result = subprocess.run([trial.program("coverage"), *names], cwd=corpus, capture_output=True,
                            check=True)
    total, valid = map(int, result.stdout.split())
    return total, valid


def measure(programs: Path, seconds: int) -> dict[tuple[int, str, str], tuple[int, int]]:
    def run(job: tuple[int, str, str]) -> tuple[int, int]:
        seed, subject, fuzzer = job
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(programs, subject, seed, seconds, Path(folder))
            return coverage_of(trial, FUZZERS[fuzzer](trial))

    jobs = [(seed, subject, fuzzer)
            for seed in SEEDS for subject in SEED_FILES for fuzzer in FUZZERS]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(jobs, pool.map(run, jobs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=int, default=20, help="of each trial")
    arguments = parser.parse_args()
    programs = arguments.programs.resolve()
    for subject in SEED_FILES:
        write_dictionary(programs / "coverage" / f"{subject}.dict", words_of(programs, subject))
    results = measure(programs, arguments.seconds)

    for title, side in ("Valid inputs' branches", 1), ("All branches", 0):
        rows = {subject: [median(results[seed, subject, fuzzer][side] for seed in SEEDS)
                          for fuzzer in FUZZERS] for subject in SEED_FILES}
        leads = {subject: row[0] / max(row[1:]) for subject, row in rows.items()}
        print_table([title, *FUZZERS, "Against the better"],
                    [*([subject, *(f"{count:,}" for count in row), f"{leads[subject]:.2f}"]
                       for subject, row in rows.items()),
                     ["Geometric mean", *[""] * len(FUZZERS),
                      f"{geometric_mean(leads.values()):.2f}"]])


if __name__ == "__main__":
    main()
