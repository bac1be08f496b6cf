"""The toolchains that the README says are tested. `scripts/setup toolchains` installs them."""

import itertools
import re
import shutil
import unittest
from pathlib import Path

from support import (CC, COMPILER, CXX, HARNESSES, ROOT, SANITIZED, TARGET, HarnessTest, execute,
                     must)

COMPILERS = [("gcc", "g++"), ("clang-14", "clang++-14"), ("clang-19", "clang++-19")]
LINKERS = ["bfd", "gold", "lld"]
SANITIZERS = ["", "address,undefined", "memory"]
TRAP = {"TARGET_TRAP": "a long secret"}
CROSS = "aarch64-linux-gnu"
QEMU = ["qemu-aarch64", "-L", f"/usr/{CROSS}"]


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    if SANITIZED or not COMPILER.endswith("gcc"):
        return unittest.skip("one build of bediv serves all the toolchains")
    return unittest.skipIf(missing, f"it needs {' and '.join(missing)}")


@needs(*itertools.chain(*COMPILERS), *(f"ld.{name}" for name in LINKERS))
class Matrix(HarnessTest):
    def branches(self, wrapper, flags, env):
        """Links, and returns how many branches the campaign that found the keyword has."""
        must(wrapper, *flags, "harness.o", "-o", "harness", cwd=self.dir, env=env)
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        stats = self.fuzz(TARGET, "--stop-on-failure", "--timeout=1m", runs=200000,
                          harness=self.dir / "harness", env=TRAP, status=1)
        failure, = stats["failures"]
        self.assertEqual(self.finding(failure, "input").read_text(), "a long secret")
        self.assertRegex(failure["place"], r"(target\.c|keyword\.cc):\d+$")
        return stats["branches_total"]

    def test_each_finds_a_keyword_and_counts_the_same_branches(self):
        for (c, cxx), (wrapper, source) in itertools.product(
                COMPILERS, ((CC, "target.c"), (CXX, "keyword.cc"))):
            env = {"BEDIV_CC": c, "BEDIV_CXX": cxx}
            counts = {}
            for sanitizer in SANITIZERS[:2 if c == "gcc" else 3]:
                with self.subTest(c, source=source, sanitizer=sanitizer):
                    flags = ["-O1", f"-fsanitize=fuzzer,{sanitizer}".rstrip(",")]
                    must(wrapper, *flags, *["-std=c++17"] * (wrapper == CXX), "-c",
                         HARNESSES / source, "-o", "harness.o", cwd=self.dir, env=env)
                    counts[sanitizer], = {self.branches(wrapper, [*flags, f"-fuse-ld={name}"], env)
                                          for name in LINKERS}
                    self.assertTrue(3 < counts[sanitizer] < 3 * counts[""] < 400, counts)


@needs(f"{CROSS}-gcc", QEMU[0])
class Aarch64(HarnessTest):
    def test_it_builds_with_no_warning_and_runs_a_campaign(self):
        """The machine's other headers must stay out of the build, so xxHash's is copied."""
        self.write("xxhash/xxhash.h", Path("/usr/include/xxhash.h").read_bytes())
        must("cmake", "-S", ROOT, "-B", "b", "-DBEDIV_WERROR=ON", "-DCMAKE_SYSTEM_NAME=Linux",
             "-DCMAKE_SYSTEM_PROCESSOR=aarch64", f"-DCMAKE_C_COMPILER={CROSS}-gcc",
             f"-DXXHASH_INCLUDE_DIR={self.dir / 'xxhash'}", cwd=self.dir)
        built = execute("cmake", "--build", "b", "--parallel", 2, cwd=self.dir)
        self.assertEqual((built.returncode, built.stderr), (0, ""))
        # The cross compiler cannot start a wrapper that needs qemu.
        must(*QEMU, "b/bin/bediv-cc", "-wrapper", "env", "-O1", HARNESSES / "target.c", "-o",
             "harness", cwd=self.dir, env={"BEDIV_CC": f"{CROSS}-gcc"})
        self.run_harness(*QEMU[1:], "harness", "fuzz", "--runs=20000", "--seed=1", "--out=out",
                         "--timeout=1m", "--stop-on-failure", harness=QEMU[0], env=TRAP, status=1)
        stats = self.stats()
        failure, = stats["failures"]
        self.assertEqual(self.finding(failure, "input").read_text(), "a long secret")
        self.assertTrue(10 < stats["b0"] < stats["branches_total"] < 200)
        self.assertTrue(re.search(r"target\.c:\d+$", failure["place"]))
