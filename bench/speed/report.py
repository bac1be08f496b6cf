"""The time that `bediv report` takes on a large subject, for one property and for fifty."""

import argparse
import tempfile
import time
from pathlib import Path

from campaigns import SEEDS, output_of, print_table, read_stats, spread

FILES, FUNCTIONS, TESTS = 50, 100, 10
PROPERTIES = 50
FILES_OF_SMALL_HARNESS = 10


def build_parts(compiler: Path, folder: Path) -> None:
    """Each function is a row of tests, which come true ever more rarely."""
    for file in range(FILES):
        tests = "".join(f"    if (x % {3 ** n + 1} == 0)\n        sink += {n};\n"
                        for n in range(TESTS))
        names = [f"f{file}_{n}" for n in range(FUNCTIONS)]
        source = folder / f"part{file}.c"
        source.write_text(
            "static volatile int sink;\n"
            + "".join(f"static void {name}(unsigned long x)\n{{\n{tests}}}\n" for name in names)
            + f"void (*part{file}[])(unsigned long) = {{{', '.join(names)}}};\n")
        output_of(compiler, "-O0", "-c", source, "-o", source.with_suffix(".o"))


def build_harness(compiler: Path, path: Path, files: range, properties: range) -> Path:
    parts = [f"part{file % FILES}" for file in files]
    path.with_suffix(".c").write_text(
        "#include <bediv.h>\ntypedef void (*function)(unsigned long);\n"
        f"extern function {'[], '.join(parts)}[];\n"
        f"static function *parts[] = {{{', '.join(parts)}}};\n"
        + "".join(f"BD_PROPERTY(p{number}, c) {{ BD_REPEAT(c, 1, 9) {{\n"
                  f"function f = BD_PICK(c, parts)[bd_choose(c, {FUNCTIONS})];\n"
                  "f(bd_choose(c, 1000000)); } }\n" for number in properties))
    output_of(compiler, "-O0", path.with_suffix(".c"),
              *(path.with_name(f"{part}.o") for part in parts), "-o", path)
    return path


def measure(bediv: Path, harnesses: list[Path], properties: int) -> list[str]:
    times = []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as name:
            out = Path(name)
            output_of(bediv, "fuzz", *harnesses, "--strategy=random", f"--seed={seed}",
                      f"--runs={5_000 * properties}", f"--out={out}")
            start = time.monotonic()
            output_of(bediv, "report", out, "--lcov", out / "lcov.info")
            times.append(time.monotonic() - start)
            size = (out / "report.html").stat().st_size
            branches = read_stats(out / "p0")["branches_total"]
    return [str(properties), str(len(harnesses)), f"{branches:,}", spread(times, ".1f"),
            f"{size / 1e6:.1f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of bediv and bediv-cc")
    tools = parser.parse_args().bin
    compiler, bediv = tools / "bediv-cc", tools / "bediv"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_parts(compiler, folder)
        one = build_harness(compiler, folder / "one", range(FILES), range(1))
        many = build_harness(compiler, folder / "many", range(FILES), range(PROPERTIES))
        small = [build_harness(compiler, folder / f"small{n}",
                               range(n, n + FILES_OF_SMALL_HARNESS), range(n, n + 1))
                 for n in range(PROPERTIES)]
        print_table(["Properties", "Harnesses", "Branches of each", "Seconds", "Page"],
                    [measure(bediv, [one], 1), measure(bediv, [many], PROPERTIES),
                     measure(bediv, small, PROPERTIES)])


if __name__ == "__main__":
    main()
