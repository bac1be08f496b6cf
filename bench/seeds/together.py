"""The branches that a generator and real files cover together, and that each does alone."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from campaigns import fuzz, print_table, spread


class Subject(NamedTuple):
    harness: str
    generator: str
    seeds: str
    dictionary: str


# The paths are in the folder of the built benchmarks. Every arm has the project's own dictionary.
SUBJECTS = {
    "libxslt": Subject("subjects/xslt", "fed", "src/libxslt/tests/REC/*.xsl",
                       "src/libxslt/tests/fuzz/xslt.dict"),
    "libpng": Subject("png", "png", "src/libpng1.6/contrib/pngsuite/*.png",
                      "src/libpng1.6/contrib/oss-fuzz/png.dict")}
ARMS = ["Generator", "Seeded bytes", "Both"]


def branches(built: Path, subject: Subject, arm: str, seed: int, seconds: float) -> float:
    seeds = sorted(built.glob(subject.seeds)) if arm != "Generator" else []
    stats = fuzz(built / subject.harness, "bytes" if arm == "Seeded bytes" else subject.generator,
                 "hill", seed, f"--time={seconds}s", "--shrink-time=0",
                 f"--dict={built / subject.dictionary}", *(f"--seeds={path}" for path in seeds))
    return float(stats["b0"] + stats["saved_only_branches"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--subjects", nargs="+", choices=SUBJECTS, default=list(SUBJECTS))
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=60, help="of each trial")
    arguments = parser.parse_args()
    rows = []
    for name in arguments.subjects:
        with ThreadPoolExecutor(2) as pool:
            trials = [[pool.submit(branches, arguments.built, SUBJECTS[name], arm, seed,
                                   arguments.seconds) for arm in ARMS]
                      for seed in range(1, arguments.trials + 1)]
        counts = [[trial[i].result() for trial in trials] for i in range(len(ARMS))]
        rows.append([name, *(spread(each, ",.0f") for each in counts),
                     *(f"{median(counts[-1]) / median(each):.2f}" for each in counts[:-1])])
    print_table(["Branches", *ARMS, "Both ÷ generator", "Both ÷ bytes"], rows)


if __name__ == "__main__":
    main()
