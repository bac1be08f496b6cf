"""Runs campaigns for the benchmarks, and prints their results as Markdown."""

import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import Any, Callable, Iterable, Mapping, Optional, Sequence

Stats = dict[str, Any]
SEEDS = range(1, 6)
TURNS = 3
ALPHA = 0.01
# These only skip checks of the machine's settings, which need root to change.
AFL_SETTINGS = dict.fromkeys(
    ["AFL_NO_UI", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"], "1")


def read_stats(campaign: Path) -> Stats:
    stats: Stats = json.loads((campaign / "stats.json").read_text(encoding="utf-8"))
    return stats


def fuzz_into(out: Path, harness: Path, name: str, strategy: str, seed: int, *options: str,
              env: Optional[Mapping[str, str]] = None) -> Stats:
    """Runs one campaign with options such as --time=5s, and returns its stats.json."""
    result = subprocess.run(
        [str(harness), "fuzz", name, f"--strategy={strategy}", f"--seed={seed}", *options,
         f"--out={out}"],
        env={**os.environ, **(env or {})}, capture_output=True, text=True, check=False)
    # A campaign with no valid case is a result too.
    if result.returncode not in (0, 1) and "runs was valid" not in result.stderr:
        raise RuntimeError(result.stdout + result.stderr)
    return read_stats(out)


def fuzz(harness: Path, name: str, strategy: str, seed: int, *options: str,
         env: Optional[Mapping[str, str]] = None) -> Stats:
    """The same in a fresh folder, which is then removed."""
    with tempfile.TemporaryDirectory() as out:
        return fuzz_into(Path(out), harness, name, strategy, seed, *options, env=env)


def output_of(*command: object, env: Optional[Mapping[str, str]] = None) -> str:
    result = subprocess.run([str(word) for word in command], env=env, capture_output=True,
                            text=True, errors="replace", check=False)
    if result.returncode:
        raise RuntimeError(result.stdout + result.stderr)
    return result.stdout


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def best_of_turns(best: Callable[[Iterable[float]], float],
                  measure: Callable[[], dict[str, float]]) -> dict[str, float]:
    """Each name keeps its best figure, as other work on the machine can only spoil one."""
    turns = [measure() for _ in range(TURNS)]
    return {name: best(figures[name] for figures in turns) for name in turns[0]}


def spread(values: Sequence[float], style: str) -> str:
    """The median, with the range in brackets."""
    return f"{median(values):{style}} ({min(values):{style}}–{max(values):{style}})"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (heading, ["---"] + ["---:"] * (len(heading) - 1), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)
