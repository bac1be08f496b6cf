"""What counts as a branch: none of a sanitizer's checks, and all that a forked child runs."""

import platform
import shutil
import unittest

from support import CC, COMPILER, CXX, FLAGS, HARNESSES, SANITIZED, HarnessTest, must

IS_CLANG = "clang" in COMPILER
UBSAN = "-fsanitize=undefined"
FATAL = "-fno-sanitize-recover=all"
TRAP = "-fsanitize-undefined-trap-on-error"
WAYS = {"checked.c": {"straight": 1, "nested": 8, "loops": 13, "table": 7, "leaves": 3,
                      "threaded": 6},
        "checked.cc": {"straight": 1, "guarded": 4, "throws": 2}}


@unittest.skipUnless(platform.machine() == "x86_64", "checks are found in x86-64 code only")
class Checks(HarnessTest):
    def make(self, source, *flags, compiler=None, link=()):
        """The subject gets only these flags, whichever sanitizers the engine needs."""
        driver = CXX if source.endswith(".cc") else CC
        must(compiler or driver, *flags, "-I", CC.parents[1] / "include", "-c", HARNESSES / source,
             "-o", self.dir / "subject.o")
        self.harness = self.dir / "harness"
        sanitizers = [flag for flag in flags if "sanitize" in flag and "fuzzer" not in flag]
        must(driver, *(FLAGS if SANITIZED else sanitizers), *link, self.dir / "subject.o", "-o",
             self.harness)

    def measure(self, name):
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        return self.fuzz(name, "--strategy", "random", runs=400)

    def compare(self, source, plain, checked, **options):
        """The checks add next to no branch, and hide none. They also sway the optimiser."""
        self.make(source, *plain, **options)
        expected = self.measure("straight")
        self.make(source, *plain, *checked, **options)
        for name, ways in WAYS[source].items():
            with self.subTest(name, flags=[*plain, *checked]):
                stats = self.measure(name)
                self.assertEqual(stats["unique_traces"], ways)
                if name == "straight":
                    self.assertLessEqual(stats["b0"], expected["b0"] + 1)
                    self.assertLessEqual(stats["branches_total"], expected["branches_total"] + 6)

    def test_each_level_of_optimisation(self):
        for level in ["-O0", "-O1", "-O2"]:
            self.compare("checked.c", [level], [UBSAN])

    def test_checks_that_abort_or_trap(self):
        self.compare("checked.c", ["-O0"], [UBSAN, TRAP])
        self.compare("checked.c", ["-O1"], [UBSAN, TRAP])
        self.compare("checked.c", ["-O1"], [UBSAN, FATAL])

    def test_with_address_sanitizer(self):
        self.compare("checked.c", ["-O1"], ["-fsanitize=address,undefined"])

    def test_cxx(self):
        self.compare("checked.cc", ["-O0"], [UBSAN])
        self.compare("checked.cc", ["-O1"], ["-fsanitize=address,undefined"])

    def test_other_ways_to_call_a_handler(self):
        self.compare("checked.c", ["-O1", "-fPIC", "-fno-plt"], [UBSAN])
        self.compare("checked.c", ["-O1", "-fno-pie"], [UBSAN], link=["-no-pie", "-s"])
        if not IS_CLANG and not SANITIZED:
            self.compare("checked.c", ["-O1"], [UBSAN], link=["-static-libubsan"])

    def test_objects_from_the_plain_compiler(self):
        flag = "-fsanitize=fuzzer-no-link" if IS_CLANG else "-fsanitize-coverage=trace-pc"
        self.compare("checked.c", ["-O1", flag], [UBSAN], compiler=COMPILER)

    def test_a_shared_object(self):
        for flags in [[], ["-fno-plt"]]:
            totals = []
            for checks in [[], [UBSAN]]:
                must(CC, "-O0", "-fPIC", "-shared", *flags, *checks, HARNESSES / "checked.c", "-o",
                     self.dir / "subject.so")
                self.harness = self.dir / "harness"
                must(CC, *FLAGS, UBSAN, "-Wl,--no-as-needed", self.dir / "subject.so", "-o",
                     self.harness)
                stats = self.measure("nested")
                self.assertEqual(stats["unique_traces"], 8)
                totals.append(stats["branches_total"])
            self.assertLessEqual(totals[1], totals[0] + 6)

    def test_other_sanitizers_add_nothing(self):
        totals = []
        for flags in [[], ["-fsanitize=address"], *([] if SANITIZED else [["-fsanitize=thread"]])]:
            self.make("checked.c", "-O0", *flags)
            totals.append(self.measure("nested")["branches_total"])
        self.assertEqual(set(totals), {totals[0]})

    def test_a_failed_check_is_still_a_finding(self):
        for flags in [[UBSAN], [UBSAN, TRAP]]:
            self.make("checked.c", "-O1", *flags)
            shutil.rmtree(self.dir / "out", ignore_errors=True)
            self.assertEqual(len(self.fuzz("overflows", status=1)["failures"]), 1)

    def test_branches_keep_their_lines(self):
        self.make("checked.c", "-O0", UBSAN)
        self.measure("nested")
        lines = (HARNESSES / "checked.c").read_text().splitlines()
        start = lines.index("APART static void choose(struct account *account, int bits)") + 1
        end = lines.index("BD_PROPERTY(loops, c)")
        covered = [int(row["line"]) for row in self.table("branches.csv") if int(row["traces"])]
        self.assertGreaterEqual(sum(start <= line < end for line in covered), 7)
        self.assertEqual([line for line in covered if line >= end], [])


class Children(HarnessTest):
    source = "forks.c"
    flags = ["-O0"]

    def check(self, name, ways, *arguments, runs=60, **options):
        stats = self.fuzz(name, "--strategy", "random", *arguments, runs=runs, out=name, **options)
        self.assertEqual(stats["unique_traces"], ways)
        self.assertEqual(stats["stability"], 1)

    def test_however_the_child_ends(self):
        for name in "ends_at_once ends_normally ends_by_exec ends_by_signal is_killed".split():
            with self.subTest(name):
                self.check(name, 4, runs=25)

    def test_grandchildren(self):
        self.check("grandchild", 4)

    def test_a_fork_in_a_thread(self):
        self.check("from_a_thread", 4)

    def test_more_children_in_all_than_are_measured_at_once(self):
        self.check("many", 4, runs=100)

    def test_a_child_that_outlives_the_cases(self):
        """The server may count on after its reply, so only the branches that it covers are sure."""
        self.fuzz("server", runs=200, env={"FORKS_SERVER": "1"})
        rows = [row for row in self.table("branches.csv") if row["function"] == "work"]
        self.assertGreaterEqual(sum(int(row["traces"]) > 0 for row in rows), 3)

    def test_hits_before_the_fork_count_once(self):
        self.check("before_or_after", 1)

    def test_each_process_keeps_its_own_data(self):
        self.check("data_is_private", 4)

    def test_each_job_has_its_own_children(self):
        self.check("grandchild", 4, "--jobs", 2, runs=200)

    def test_windows(self):
        self.check("window", 2, harness=self.build("windows", HARNESSES / "forks.c", "-DWINDOWS"))

    def test_a_shared_object_with_checks(self):
        library = self.build("forks.so", HARNESSES / "forks.c", "-fPIC", "-shared", UBSAN)
        harness = self.build("shared", UBSAN, "-Wl,--no-as-needed", library)
        self.check("grandchild", 4, harness=harness)
