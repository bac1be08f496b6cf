"""How near a merge comes to the exact union, and what many shards cost."""

import argparse
import array
import math
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Sequence

from campaigns import SEEDS, output_of, print_table, read_csv, read_stats, spread

SUBJECTS = ["mujs", "xslt"]
MOST_BRANCHES = 1 << 17
SHARDS, CASES = 200, 5000
WIDE = {**os.environ, "SIZE": "100000"}
SECONDS_WATCHED = 20


def b1_of(counts: Sequence[float]) -> float:
    total = sum(counts)
    return math.exp(-sum(count / total * math.log(count / total) for count in counts if count))


def errors_of(tool: Path, harness: Path, shards: int, seed: int) -> list[float]:
    """Returns the relative errors of the merge's B(1), and of the sum of its c(b)."""
    with tempfile.TemporaryDirectory() as name:
        out, union = Path(name, "out"), Path(name, "union")
        union.touch()
        running = [subprocess.Popen(
            [str(harness), "fuzz", "standard", f"--shard=s{number}", f"--out={out}", "--time=6s",
             f"--seed={seed}", "--shrink-time=0"], env={**os.environ, "UNION": str(union)},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for number in range(shards)]
        if max(each.wait() for each in running) > 1:
            raise RuntimeError(f"a shard of {harness} failed")
        output_of(tool, "merge", out, "--out", out)
        exact = array.array("I")
        with union.open("rb") as file:
            exact.fromfile(file, MOST_BRANCHES)
        merged = sum(float(row["traces"]) for row in read_csv(out / "branches.csv"))
        return [abs(read_stats(out)["b1"] / b1_of(exact) - 1), abs(merged / sum(exact) - 1)]


def print_errors(tool: Path, programs: Path) -> None:
    rows = []
    for subject in SUBJECTS:
        for shards, seeds in (1, SEEDS[:1]), (4, SEEDS):
            errors = [errors_of(tool, programs / "union" / subject, shards, seed) for seed in seeds]
            rows.append([subject, str(shards), *(spread(each, ".2%") for each in zip(*errors))])
    print_table(["Subject", "Shards", "Error of B(1)", "Error of Σc(b)"], rows)


def make_shard(harness: Path, folder: Path, number: int) -> None:
    """Each runs by itself, so that all their cases differ."""
    name = f"s{number}"
    output_of(harness, "fuzz", "corpus", "--strategy=random", "--seed=1", f"--shard={name}",
              f"--runs={CASES * 1.04:.0f}", f"--out={folder / name}", env=WIDE)
    (folder / name / name).rename(folder / "out" / name)


def share_of_supervisor(harness: Path, out: Path, name: str) -> float:
    """The share of a core that it uses, once its shard has imported the others' cases."""
    def busy_seconds() -> float:
        return int(Path(f"/proc/{shard.pid}/schedstat").read_bytes().split()[0]) / 1e9

    with subprocess.Popen([str(harness), "fuzz", "corpus", f"--shard={name}", f"--out={out}"],
                          env=WIDE, stdout=subprocess.DEVNULL) as shard:
        time.sleep(SECONDS_WATCHED)
        before = busy_seconds()
        time.sleep(SECONDS_WATCHED)
        share = (busy_seconds() - before) / SECONDS_WATCHED
        shard.terminate()
    return share


def merge_row(title: str, tool: Path, out: Path) -> list[str]:
    start = time.monotonic()
    merge = subprocess.Popen([str(tool), "merge", str(out), f"--out={out}"],
                             stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(merge.pid, 0)
    if status:
        raise RuntimeError("the merge failed")
    stats = read_stats(out)
    return [title, f"{stats['corpus']:,}", f"{stats['unique_traces']:,}",
            f"{time.monotonic() - start:.0f}", f"{usage.ru_maxrss / 1024:.0f}"]


def print_costs(tool: Path, programs: Path) -> None:
    harness = programs / "scaling"
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name, ThreadPoolExecutor(2) as pool:
        folder = Path(name)
        (folder / "out").mkdir()
        list(pool.map(lambda number: make_shard(harness, folder, number), range(SHARDS)))
        merges = [merge_row(f"{SHARDS} shards", tool, folder / "out")]
        shares = [share_of_supervisor(harness, folder / out, "live") for out in ("alone", "out")]
        print_table(["Other shards", "The supervisor's share of a core"],
                    [["0", f"{shares[0]:.2%}"], [str(SHARDS), f"{shares[1]:.2%}"]])
        (folder / "results").touch()
        list(pool.map(lambda number: output_of(
            programs / "traces", "fuzz", "traces", "--strategy=random", "--runs=13000000",
            f"--shard=s{number}", f"--out={folder / 'full'}",
            env={"RESULTS": str(folder / "results")}), range(2)))
        merges.append(merge_row("2 shards with the largest census", tool, folder / "full"))
    print_table(["Merge of", "Cases", "Unique traces", "Seconds", "Peak memory, MB"], merges)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="bediv's build folder")
    build = parser.parse_args().build
    print_errors(build / "bin/bediv", build / "bench")
    print_costs(build / "bin/bediv", build / "bench")


if __name__ == "__main__":
    main()
