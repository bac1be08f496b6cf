"""The assertions and skips of GoogleTest and cmocka are a case's verdict."""

import re

from support import HarnessTest


class Assertions:
    def check(self, name, count, **options):
        stats = self.fuzz(name, "--strategy=random", runs=100, status=1, **options)
        self.assertEqual([failure["kind"] for failure in stats["failures"]], ["check"] * count)
        for failure in stats["failures"]:
            self.assertRegex(failure["place"], re.escape(self.source) + r":\d+$")
            replay = self.start("replay", self.finding(failure, "shrunk.case"))
            self.assertNotEqual(replay.wait(60), 0)
        return "".join(failure["cause"] for failure in stats["failures"])

    def test_each_assertion_is_a_finding(self):
        self.assertIn("n != 5", self.check("asserts", 2))

    def test_so_is_one_in_a_child(self):
        self.check("asserts_in_a_child", 1)


class GoogleTest(Assertions, HarnessTest):
    source = "gtest_assertions.cc"
    flags = ["-lgtest"]

    def test_the_programs_handler_hides_none(self):
        self.check("asserts", 2, env={"TRAP_HANDLER": "1"})

    def test_a_skipped_or_rejected_case_is_invalid(self):
        for name in ("skips", "is_rejected_inside_an_assertion"):
            stats = self.fuzz(name, "--strategy=random", runs=60, out=name)
            self.assertTrue(10 < stats["invalid"] == 60 - stats["valid"] < 50, stats)

    def test_with_a_thread_each_worker_finds_its_own_test(self):
        output = self.run_harness("--gtest_filter=Each/*", "--gtest_shuffle", status=1,
                                  env={"THREAD": "1"})
        self.assertEqual(set(re.findall(r"FAILED.*GetParam\(\) = (\d+)", output)), {"5"})
        self.assertNotIn("bediv: warning", output)

    def test_cases_and_findings_stay_out_of_a_scratch_folder(self):
        self.write("bediv-cases/asserts/five.case", "bediv-case 2\nproperty asserts\nint 5\nend")
        self.assertIn("five.case fails", self.run_harness("--gtest_filter=Scratch.*", status=1))
        self.assertEqual(list((self.dir / "scratch").iterdir()), [])
        self.assertTrue((self.dir / "bediv-out/asserts/failures").exists())


class Cmocka(Assertions, HarnessTest):
    source = "cmocka_assertions.c"
    flags = ["-lcmocka"]

    def test_inside_its_runner(self):
        output = self.run_harness(status=1)
        runs, valid = re.search(r"ok    skips: ([\d,]+) runs, ([\d,]+) valid", output).groups()
        self.assertNotEqual(runs, valid)
        self.assertEqual(output.count("FAIL  asserts"), 1)
        self.assertIn("FAILED  ] asserting", output)

    def test_a_skip_needs_no_runner(self):
        self.assertGreater(self.fuzz("skips", "--strategy=random", runs=1000)["invalid"], 0)
