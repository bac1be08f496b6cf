"""How the cost of a run grows with its choices, and with the corpus."""

import argparse
import csv
import tempfile
from pathlib import Path
from statistics import median

from campaigns import SEEDS, fuzz, fuzz_into, print_table, spread

CHOICES = [100, 1_000, 10_000, 100_000]
STRATEGIES = ["bediv-structure", "random"]
SMALL, LARGE = 1_000, 100_000


def nanoseconds_per_choice(program: Path, strategy: str, size: int) -> float:
    trials = [fuzz(program, "choices", strategy, seed, "--time=0.5s", "--max-choices=200000",
                   env={"SIZE": str(size)}) for seed in SEEDS]
    return float(median(1e9 * each["seconds"] / each["valid"] / size for each in trials))


def rate_with_corpus(program: Path, size: int, seed: int) -> float:
    """From when 99% of the corpus is on disk."""
    with tempfile.TemporaryDirectory() as out:
        fuzz_into(Path(out), program, "corpus", "bediv-structure", seed,
                  f"--time={3 if size == SMALL else 12}s", env={"SIZE": str(size)})
        with Path(out, "timeline.csv").open(newline="", encoding="ascii") as file:
            rows = [row for row in csv.DictReader(file) if int(row["corpus"]) >= 0.99 * size]
    first, last = rows[0], rows[-1]
    return ((int(last["runs"]) - int(first["runs"])) /
            (float(last["seconds"]) - float(first["seconds"])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    program = parser.parse_args().programs / "scaling"
    print_table(["Nanoseconds for a choice", *(f"{size:,} choices" for size in CHOICES)],
                ([f"`{strategy}`", *(f"{nanoseconds_per_choice(program, strategy, size):.1f}"
                                     for size in CHOICES)] for strategy in STRATEGIES))
    pairs = [(rate_with_corpus(program, SMALL, seed), rate_with_corpus(program, LARGE, seed))
             for seed in SEEDS]
    print_table(["Corpus", "Runs a second", "Against the first"],
                [[f"{SMALL:,} cases", f"{median(small for small, _ in pairs):,.0f}", "100%"],
                 [f"{LARGE:,} cases", f"{median(large for _, large in pairs):,.0f}",
                  spread([large / small for small, large in pairs], ".0%")]])


if __name__ == "__main__":
    main()
