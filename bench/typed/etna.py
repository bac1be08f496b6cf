"""bediv's derived generators against RapidCheck's type-directed ones, on tasks like Etna's.

A task is a fault and a property that can expose it. Both tools are measured by the log that
trial.hpp describes. Finished trials are kept; remove a tool's folder to measure it again.
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median_high, median_low
from typing import Callable, NamedTuple, Optional, Sequence

from campaigns import print_table
from etna_tasks import TASKS

TOOLS = {"bediv": "bediv", "random": "bediv, `random`", "rapidcheck": "RapidCheck"}
BASELINE = "rapidcheck"
# RapidCheck's size is the number of successes modulo MAX_SIZE + 1, plus a tenth of the discards
# since the last one, so it cycles however many successes are asked for. An int has 0.32 bits for
# each unit of size. Under the default of 100, keys seldom collide and indexes are seldom bound, and
# RapidCheck finds fewer faults, and later.
MAX_SIZE = 20
# The limit on discards is the product of these two in an int, which must not overflow.
MAX_SUCCESS = 21_000_000
MAX_DISCARD_RATIO = 100
# RapidCheck has no limit on time, so it is killed this long after its budget.
GRACE_SECONDS = 0.1


class Task(NamedTuple):
    workload: str
    fault: str
    property: str


class Find(NamedTuple):
    """The times are to the first failure, and the sizes are those of the shrunk arguments."""

    seconds: float  # from the first case
    launch_seconds: float  # from the program's launch
    nodes: int
    magnitude: int


Trials = Sequence[Optional[Find]]
Results = dict[Task, dict[str, Trials]]
Measure = Callable[[Find], float]

TIMES: dict[str, Measure] = {"the first case": lambda find: find.seconds,
                             "launch": lambda find: find.launch_seconds}
SIZES: dict[str, Measure] = {"Nodes": lambda find: find.nodes,
                             "Magnitudes": lambda find: find.magnitude}


class Trial:
    """One tool on one task with one seed, in an empty folder."""

    def __init__(self, programs: Path, task: Task, seed: int, seconds: float, folder: Path):
        self.programs, self.task, self.seed, self.seconds = programs, task, seed, seconds
        self.folder = folder
        self.log, self.output = folder / "log", folder / "output"
        self.log.touch()

    def start(self, side: str, *arguments: str) -> "subprocess.Popen[bytes]":
        env = {**os.environ, "FAULT": self.task.fault, "TRIAL_LOG": str(self.log),
               "RC_PARAMS": f"seed={self.seed} max_size={MAX_SIZE} max_success={MAX_SUCCESS} "
                            f"max_discard_ratio={MAX_DISCARD_RATIO}"}
        with self.output.open("ab") as output:
            return subprocess.Popen([str(self.programs / side / self.task.workload), *arguments],
                                    cwd=self.folder, env=env, stdout=output, stderr=output)

    def logged(self, kind: str) -> list[list[str]]:
        lines = map(str.split, self.log.read_text(encoding="ascii").splitlines())
        return [words[1:] for words in lines if words[0] == kind]

    def require(self, condition: object, problem: str) -> None:
        """A crash, or a tool that gives up, is no result."""
        if not condition:
            raise RuntimeError(f"{' '.join(self.task)}, seed {self.seed}: {problem}\n"
                               + self.output.read_text(encoding="utf-8", errors="replace"))

    def run_rapidcheck(self) -> None:
        """It keeps each shrink that fails, so the last failure in the log is its result."""
        with self.start("rapidcheck", self.task.property) as process:
            try:
                process.wait(self.seconds + GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                if not self.logged("fail"):
                    process.kill()
                    return
        self.require(process.returncode == 1 and self.logged("fail"), "RapidCheck stopped early")

    def run_bediv(self, *options: str) -> None:
        """A replay of the shrunk case makes that the last failure in the log."""
        status = self.start("bediv", "test", self.task.property, f"--seed={self.seed}",
                            f"--time={self.seconds * 1000:.0f}ms", "--out=out", *options).wait()
        failures = len(self.logged("fail"))
        self.require(status == (1 if failures else 0), f"bediv exited with {status}")
        if failures:
            cases = list(self.folder.glob("out/failures/*/shrunk.case"))
            self.require(len(cases) == 1, f"bediv left {len(cases)} shrunk cases")
            self.start("bediv", "replay", str(cases[0])).wait()
            self.require(len(self.logged("fail")) > failures, "the shrunk case does not fail")

    def run(self, tool: str) -> Optional[Find]:
        launch = time.clock_gettime(time.CLOCK_MONOTONIC)
        if tool == "rapidcheck":
            self.run_rapidcheck()
        else:
            self.run_bediv(*([] if tool == "bediv" else [f"--strategy={tool}"]))
        self.require(self.logged("start"), "no case ran")
        failures = self.logged("fail")
        if not failures:
            return None
        found = float(failures[0][0])
        _, nodes, magnitude = failures[-1]
        find = Find(found - float(self.logged("start")[0][0]), found - launch, int(nodes),
                    int(magnitude))
        return find if find.seconds <= self.seconds else None


def kept_trial(arguments: argparse.Namespace, task: Task, tool: str, seed: int) -> Optional[Find]:
    path = arguments.results / tool / f"{'-'.join(task)}-{arguments.seconds:g}s-{seed}.json"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            find = Trial(arguments.programs, task, seed, arguments.seconds, Path(folder)).run(tool)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(find and find._asdict()), encoding="ascii")
        draft.replace(path)
    fields = json.loads(path.read_text(encoding="ascii"))
    return Find(**fields) if fields else None


def run_trials(arguments: argparse.Namespace) -> Results:
    tasks = [Task(workload, fault, name) for workload in arguments.workloads
             for fault, names in TASKS[workload].items() for name in names]
    seeds = range(1, arguments.seeds + 1)
    keys = [(task, tool, seed) for seed in seeds for task in tasks for tool in arguments.tools]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        finds = dict(zip(keys, pool.map(lambda key: kept_trial(arguments, *key), keys)))
    return {task: {tool: [finds[task, tool, seed] for seed in seeds] for tool in arguments.tools}
            for task in tasks}


def median_time(trials: Trials, measure: Measure = TIMES["the first case"]) -> float:
    """It is finite if more than half of the seeds found the fault."""
    return median_high(measure(find) if find else math.inf for find in trials)


def solved(trials: Trials) -> bool:
    return math.isfinite(median_time(trials))


def median_size(trials: Trials, measure: Measure) -> float:
    return median_low(measure(find) for find in trials if find)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f}"


def by_workload(results: Results) -> dict[str, list[dict[str, Trials]]]:
    groups: dict[str, list[dict[str, Trials]]] = {}
    for task, tools in results.items():
        groups.setdefault(task.workload.upper(), []).append(tools)
    return {**groups, "All": list(results.values())}


def print_solved(results: Results, tools: Sequence[str]) -> None:
    print("Tasks solved in all seeds / in the median seed:\n")
    print_table(["Workload", "Tasks", *(TOOLS[tool] for tool in tools)],
                ([name, str(len(tasks)),
                  *(f"{sum(all(task[tool]) for task in tasks)} / "
                    f"{sum(solved(task[tool]) for task in tasks)}" for tool in tools)]
                 for name, tasks in by_workload(results).items()))


def time_cells(pairs: Sequence[tuple[Trials, Trials]], measure: Measure) -> list[str]:
    ours, theirs = (geometric_mean(median_time(trials, measure) for trials in side)
                    for side in zip(*pairs))
    return [f"{milliseconds(ours)} / {milliseconds(theirs)}", f"{ours / theirs:.2f}"]


def size_cells(pairs: Sequence[tuple[Trials, Trials]], measure: Measure) -> list[str]:
    ours, theirs = ([median_size(trials, measure) for trials in side] for side in zip(*pairs))
    signs = [(our > their) - (our < their) for our, their in zip(ours, theirs)]
    return [" / ".join(str(signs.count(sign)) for sign in (-1, 0, 1)),
            f"{sum(ours):,} / {sum(theirs):,}"]


def print_against_baseline(results: Results, tool: str) -> None:
    both = {name: pairs for name, tasks in by_workload(results).items()
            if (pairs := [(task[tool], task[BASELINE]) for task in tasks
                          if solved(task[tool]) and solved(task[BASELINE])])}
    versus = f"{TOOLS[tool]} / {TOOLS[BASELINE]}"
    print(f"Geometric mean of the median times on the tasks that both solve, {versus}:\n")
    print_table(["Workload", "Tasks",
                 *(cell for start in TIMES for cell in (f"From {start}, ms", "Ratio"))],
                ([name, str(len(pairs)),
                  *(cell for measure in TIMES.values() for cell in time_cells(pairs, measure))]
                 for name, pairs in both.items()))
    print(f"Median shrunk sizes on the same tasks, {versus}:\n")
    print_table(["Workload", *(cell for size in SIZES
                               for cell in (f"{size}: smaller / equal / larger", "Totals"))],
                ([name, *(cell for measure in SIZES.values()
                          for cell in size_cells(pairs, measure))] for name, pairs in both.items()))


def task_cells(trials: Trials) -> list[str]:
    found = sum(map(bool, trials))
    if not found:
        return ["–", "–"]
    taken = milliseconds(median_time(trials)) if solved(trials) else "–"
    return [taken if found == len(trials) else f"{taken} ({found})",
            " / ".join(f"{median_size(trials, measure):,}" for measure in SIZES.values())]


def print_each(results: Results, tools: Sequence[str]) -> None:
    print("Medians, with the number of seeds that found the fault where only some did:\n")
    print_table(["Task", *(cell for tool in tools
                           for cell in (f"{TOOLS[tool]}, ms", "Nodes / magnitudes"))],
                ([f"{task.workload.upper()} `{task.fault}`, `{task.property}`",
                  *(cell for tool in tools for cell in task_cells(trials[tool]))]
                 for task, trials in results.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built benchmarks")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--workloads", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--results", type=Path, help="by default, PROGRAMS/typed/results")
    parser.add_argument("--each", action="store_true", help="also print a row for each task")
    arguments = parser.parse_args()
    arguments.programs = arguments.programs.resolve() / "typed"
    arguments.results = arguments.results or arguments.programs / "results"
    results = run_trials(arguments)
    print_solved(results, arguments.tools)
    for tool in arguments.tools:
        if tool != BASELINE and BASELINE in arguments.tools:
            print_against_baseline(results, tool)
    if arguments.each:
        print_each(results, arguments.tools)


if __name__ == "__main__":
    main()
