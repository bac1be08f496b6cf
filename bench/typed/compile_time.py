"""The time to compile the same ten properties for bediv and for RapidCheck."""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from campaigns import output_of, print_table

SOURCES = Path(__file__).parent


def seconds_to_compile(command: list[object], compiler: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        output_of(*command, "-std=c++17", "-c", "-o", Path(folder) / "properties.o",
                  env={**os.environ, "BEDIV_CXX": compiler})
        return time.perf_counter() - start


def row(build: Path, compiler: str, level: str, repeats: int) -> list[str]:
    """The commands take turns, so that other work on the machine slows them alike."""
    commands: list[list[object]] = [
        [compiler, level, SOURCES / "compile_rapidcheck.cc"],
        [compiler, level, "-I", build / "include", SOURCES / "compile_bediv.cc"],
        [build / "bin/bediv-c++", level, SOURCES / "compile_bediv.cc"]]
    turns = [[seconds_to_compile(command, compiler) for command in commands]
             for _ in range(repeats)]
    baseline, *others = (median(turn[i] for turn in turns) for i in range(len(commands)))
    return [f"`{compiler} {level}`", f"{baseline:.2f}",
            *(f"{figure:.2f}" for seconds in others for figure in (seconds, seconds / baseline))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="bediv's build folder")
    parser.add_argument("--compilers", nargs="+", default=["g++", "clang++"])
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    print_table(["Compiler", "RapidCheck, s", "bediv, s", "Ratio", "With `bediv-c++`, s", "Ratio"],
                [row(arguments.build, compiler, level, arguments.repeats)
                 for compiler in arguments.compilers for level in ("-O0", "-O2")])


if __name__ == "__main__":
    main()
