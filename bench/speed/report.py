"""The time that `bediv report` takes on a subject of 100,000 branches."""

import argparse
import tempfile
import time
from pathlib import Path

from campaigns import SEEDS, fuzz_into, output_of, print_table, spread

FILES, FUNCTIONS, TESTS = 50, 100, 10


def write_subject(folder: Path) -> list[Path]:
    """Each function is a row of tests, which come true ever more rarely."""
    for file in range(FILES):
        tests = "".join(f"    if (x % {3 ** n + 1} == 0)\n        sink += {n};\n"
                        for n in range(TESTS))
        names = [f"f{file}_{n}" for n in range(FUNCTIONS)]
        (folder / f"part{file}.c").write_text(
            "static volatile int sink;\n"
            + "".join(f"static void {name}(unsigned long x)\n{{\n{tests}}}\n" for name in names)
            + f"void (*part{file}[])(unsigned long) = {{{', '.join(names)}}};\n")
    parts = [f"part{file}" for file in range(FILES)]
    (folder / "main.c").write_text(
        "#include <bediv.h>\ntypedef void (*function)(unsigned long);\n"
        f"extern function {'[], '.join(parts)}[];\n"
        f"static function *parts[] = {{{', '.join(parts)}}};\n"
        "BD_PROPERTY(wide, c) { BD_REPEAT(c, 1, 9) { function *part = BD_PICK(c, parts);\n"
        f"function f = part[bd_choose(c, {FUNCTIONS})]; f(bd_choose(c, 1000000)); }} }}\n")
    return sorted(folder.glob("*.c"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of bediv and bediv-cc")
    tools = parser.parse_args().bin
    times = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output_of(tools / "bediv-cc", "-O0", *write_subject(folder), "-o", folder / "wide")
        for seed in SEEDS:
            out = folder / str(seed)
            stats = fuzz_into(out, folder / "wide", "wide", "random", seed, "--time=2s")
            start = time.monotonic()
            output_of(tools / "bediv", "report", out, "--lcov", out / "lcov.info")
            times.append(time.monotonic() - start)
        size = (out / "report.html").stat().st_size
    print_table(["Branches", "Covered", "Seconds for the page and lcov", "Page"],
                [[f"{stats['branches_total']:,}", f"{stats['b0']:,}", spread(times, ".1f"),
                  f"{size / 1e6:.1f} MB"]])


if __name__ == "__main__":
    main()
