"""Kills campaigns at random moments, and checks that nothing is lost and no process is left.

The harness is six_bugs.c. A benchmark imports this too, so it has types and needs no support.py.
"""

import json
import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

Stats = dict[str, Any]
STRATEGIES = ["random", "zest", "bediv-simple", "bediv-structure", "hill"]
KILLS_PER_FOLDER = 10
PLANTED_BUGS = 6


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


def processes_in(folder: Path) -> list[int]:
    """Only the caller's campaigns, and whatever they start, work in its scratch folder."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if Path(os.readlink(entry / "cwd")) == folder:
                found.append(int(entry.name))
        except OSError:
            continue
    return found


def kill_a_worker(supervisor: "subprocess.Popen[str]", harness: Path) -> None:
    """There may be none at the moment, and one may end by itself before the signal."""
    while supervisor.poll() is None:
        children = Path(f"/proc/{supervisor.pid}/task/{supervisor.pid}/children")
        for child in children.read_text(encoding="ascii").split():
            try:
                if Path(os.readlink(f"/proc/{child}/exe")) == harness:
                    os.kill(int(child), signal.SIGKILL)
                    return
            except OSError:
                continue


def start_and_kill(harness: Path, folder: Path, rng: random.Random) -> None:
    """After a worker is killed the campaign must go on, until its supervisor is killed too."""
    with subprocess.Popen(
            [str(harness), "fuzz", "six_bugs", "--out=out", f"--seed={rng.randrange(1000)}",
             f"--strategy={rng.choice(STRATEGIES)}", "--timeout=1m"],
            cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as supervisor:
        time.sleep(rng.uniform(0, 0.7))
        if rng.random() < 0.5:
            kill_a_worker(supervisor, harness)
            time.sleep(0.05)
        require(supervisor.poll() is None, "the campaign ended by itself")
        supervisor.kill()
        output = supervisor.communicate()[0]
    require("bediv: " not in output and "fixed" not in output, output)
    deadline = time.monotonic() + 30
    while processes_in(folder):
        require(time.monotonic() < deadline, "a process is left")
        time.sleep(0.01)


def saved_cases(out: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in out.glob("**/[!.]*.case")}


def stats_of(out: Path) -> Stats:
    path = out / "stats.json"
    stats: Stats = json.loads(path.read_bytes()) if path.exists() else {"runs": 0, "failures": []}
    return stats


def check_nothing_lost(out: Path, cases: dict[Path, bytes], before: Stats) -> None:
    after = stats_of(out)
    counts = {each["id"]: each["count"] for each in after["failures"]}
    require(cases.items() <= saved_cases(out).items(), "a saved case is gone or changed")
    require(after["runs"] >= before["runs"], "runs were lost")
    require(all(counts.get(each["id"], 0) >= each["count"] for each in before["failures"]),
            "a finding was lost")


def check_last_session(harness: Path, folder: Path) -> None:
    """A session that is not killed must list, confirm and shrink every saved finding."""
    result = subprocess.run([str(harness), "fuzz", "six_bugs", "--out=out", "--runs=0"], cwd=folder,
                            capture_output=True, text=True, check=False)
    require(result.returncode in (0, 1) and not result.stderr, result.stderr)
    failures = stats_of(folder / "out")["failures"]
    require(len(failures) <= PLANTED_BUGS, "a kill became a finding")
    require(all(each["reproducible"] for each in failures), "a finding is unconfirmed")
    for name in ("original.case", "shrunk.case", "input", "report.txt"):
        saved = {path.parent.name for path in folder.glob(f"out/failures/*/{name}")}
        require(saved == {each["id"] for each in failures}, f"a finding has no {name}")
    require(not list(folder.glob("out/**/.*.draft")), "a partial file is left")


def survive(harness: Path, kills: int, seed: int) -> tuple[int, int]:
    """Raises AssertionError at any loss. Returns the numbers of cases and findings that were kept.

    Findings are made and shrunk only while a campaign is young, so there are several folders."""
    rng = random.Random(seed)
    kept_cases = kept_findings = 0
    for _ in range(kills // KILLS_PER_FOLDER):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            out = folder / "out"
            for _ in range(KILLS_PER_FOLDER):
                cases, before = saved_cases(out), stats_of(out)
                start_and_kill(harness.resolve(), folder, rng)
                check_nothing_lost(out, cases, before)
            cases, before = saved_cases(out), stats_of(out)
            check_last_session(harness.resolve(), folder)
            check_nothing_lost(out, cases, before)
            kept_cases += len(cases)
            kept_findings += len(stats_of(out)["failures"])
    return kept_cases, kept_findings
