"""How the cost of a run grows with its choices, and with the corpus."""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from campaigns import SEEDS, fuzz, fuzz_into, print_table, read_csv, spread

CHOICES = [100, 1_000, 10_000, 100_000]
STRATEGIES = ["hill", "bediv-structure", "random"]
SMALL, LARGE = 1_000, 100_000


def nanoseconds_per_choice(program: Path, strategy: str, size: int) -> float:
    trials = [fuzz(program, "choices", strategy, seed, "--time=0.5s", "--max-choices=200000",
                   env={"SIZE": str(size)}) for seed in SEEDS]
    return float(median(1e9 * each["seconds"] / each["valid"] / size for each in trials))


def rates_with_corpora(program: Path, seed: int) -> list[float]:
    """Each campaign first fills its corpus. The two are then resumed side by side, as the machine's
    load varies, and timed over their last six seconds, when the old cases have been run."""
    def campaign(size: int, limit: str) -> None:
        stats = fuzz_into(Path(folder, str(size)), program, "corpus", "bediv-structure", seed,
                          limit, env={"SIZE": str(size)})
        if stats["corpus"] < 0.99 * size:
            raise RuntimeError(f"the corpus has only {stats['corpus']} of {size} cases")

    def rate(size: int) -> float:
        campaign(size, "--time=10s")
        points = [(float(row["seconds"]), int(row["runs"]))
                  for row in read_csv(Path(folder, str(size), "timeline.csv"))]
        first, *_, last = [point for point in points[:-1] if point[0] >= points[-1][0] - 6.5]
        return (last[1] - first[1]) / (last[0] - first[0])

    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder, ThreadPoolExecutor(2) as pool:
        for size in (SMALL, LARGE):
            campaign(size, f"--runs={50 * size}")
        return list(pool.map(rate, [SMALL, LARGE]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    program = parser.parse_args().programs / "scaling"
    print_table(["Nanoseconds for a choice", *(f"{size:,} choices" for size in CHOICES)],
                ([f"`{strategy}`", *(f"{nanoseconds_per_choice(program, strategy, size):.1f}"
                                     for size in CHOICES)] for strategy in STRATEGIES))
    pairs = [rates_with_corpora(program, seed) for seed in SEEDS]
    print_table(["Corpus", "Runs a second", "Against the first"],
                [[f"{SMALL:,} cases", f"{median(small for small, _ in pairs):,.0f}", "100%"],
                 [f"{LARGE:,} cases", f"{median(large for _, large in pairs):,.0f}",
                  spread([large / small for small, large in pairs], ".0%")]])


if __name__ == "__main__":
    main()
