"""Runs real libFuzzer harnesses under bediv and under libFuzzer, with one command line. Each corpus
is then run on libFuzzer's build, which counts its branches."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from campaigns import SEEDS, fuzz, print_table, spread

ROOT = Path(__file__).resolve().parents[2]
GRAMMAR = ROOT / "examples/sql.g4"
STATEMENTS = 100000


@dataclass(frozen=True)
class Arm:
    subject: str
    fuzzer: str
    options: tuple[str, ...] = ()


def inputs_of(programs: Path, subject: str, folder: Path) -> tuple[Path, Path]:
    """The seeds and the dictionary: the project's own, or for SQLite the grammar's keywords."""
    if subject == "cjson":
        return programs / "src/cjson/fuzzing/inputs", programs / "src/cjson/fuzzing/json.dict"
    if subject == "libxml2":
        return programs / "unchanged/bediv/libxml2-seeds", programs / "src/libxml2/fuzz/xml.dict"
    words = dict.fromkeys(re.findall(r"'([a-z_]\w+)'", GRAMMAR.read_text(encoding="utf-8")))
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words), encoding="ascii")
    return ROOT / "bench/unchanged/sql", folder / "words"


def run(program: Path, folder: Path, *arguments: object) -> str:
    result = subprocess.run([str(word) for word in (program, *arguments)], cwd=folder, text=True,
                            errors="replace", stdin=subprocess.DEVNULL, capture_output=True,
                            check=False)
    if "INITED" not in result.stderr:
        raise RuntimeError(result.stderr)
    return result.stderr


def trial(programs: Path, arm: Arm, seed: int, seconds: int) -> int:
    """Either fuzzer ends at its first failure, so it is started again until the time is used."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seeds, words = inputs_of(programs, arm.subject, folder)
        (folder / "corpus").mkdir()
        end = time.monotonic() + seconds
        sessions = 0
        while (left := round(end - time.monotonic())) > 0:
            sessions += 1
            run(programs / "unchanged" / arm.fuzzer / arm.subject, folder, "corpus", seeds,
                f"-dict={words}", f"-max_total_time={left}", "-timeout=2",
                f"-seed={1000 * seed + sessions}", *arm.options)
        log = run(programs / "unchanged/libfuzzer" / arm.subject, folder, "corpus", seeds,
                  "-runs=0")
        return int(re.findall(r"INITED cov: (\d+)", log)[0])


def print_statements(programs: Path) -> None:
    rows = []
    for strategy in "random", "hill":
        results = [fuzz(programs / "unchanged/bediv/statements", "statement", strategy, seed,
                        f"--runs={STATEMENTS}", env={"SQL_GRAMMAR": str(GRAMMAR)})
                   for seed in SEEDS]
        rows.append([f"`{strategy}`",
                     spread([each["valid"] / each["runs"] for each in results], ".2%")])
    print_table(["Strategy", "Statements that parse"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seconds", type=int, default=60, help="of each trial")
    arguments = parser.parse_args()
    programs = arguments.programs.resolve()
    rows = {"cJSON": Arm("cjson", "bediv"), "libxml2": Arm("libxml2", "bediv"),
            "SQLite": Arm("sqlite", "bediv"),
            "SQLite, with the grammar": Arm("sqlite", "bediv", (f"--generator={GRAMMAR}",))}
    arms = dict.fromkeys(arm for ours in rows.values()
                         for arm in (Arm(ours.subject, "libfuzzer"), ours))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = {(seed, arm): pool.submit(trial, programs, arm, seed, arguments.seconds)
                  for seed in SEEDS for arm in arms}
    counts = {arm: [trials[seed, arm].result() for seed in SEEDS] for arm in arms}
    table = []
    for title, arm in rows.items():
        theirs, ours = counts[Arm(arm.subject, "libfuzzer")], counts[arm]
        table.append([title, spread(theirs, ",.0f"), spread(ours, ",.0f"),
                      f"{median(ours) / median(theirs):.2f}"])
    print_table(["Branches", "libFuzzer", "bediv", "Ratio"], table)
    print_statements(programs)


if __name__ == "__main__":
    main()
