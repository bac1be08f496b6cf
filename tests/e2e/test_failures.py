import subprocess
import unittest
from xml.etree import ElementTree

from support import SANITIZED, HarnessTest, execute


class Failures(HarnessTest):
    source = "failures.c"
    flags = ["-O1"]

    def find(self, name, kind, *arguments, runs=200):
        """The campaign must go on to its end, with one confirmed finding. Returns its report."""
        stats = self.fuzz(name, "--strategy", "random", *arguments, runs=runs, out=name, status=1)
        [failure] = stats["failures"]
        self.assertEqual((failure["kind"], failure["reproducible"]), (kind, True), self.output)
        self.assertEqual(stats["runs"], runs)
        self.assertEqual(stats["valid"] + failure["count"], runs)
        self.assertGreater(failure["count"], 1)
        self.assertEqual(self.finding(failure, "input", name).read_text(), "7")
        self.assertIn(failure["id"], self.output)
        report = self.finding(failure, "report.txt", name).read_text()
        self.assertIn("the digit is 7", report)
        return report

    def paste_replay_command(self, report):
        command = report.split("replay:\n")[1]
        return subprocess.run(command, shell=True, capture_output=True, text=True, cwd="/")

    def test_check(self):
        report = self.find("check", "check")
        self.assertRegex(report, r"BD_CHECK\(!is_bad\(c\)\) failed\nplace: .*failures.c:\d+")
        replay = self.paste_replay_command(report)
        self.assertEqual((replay.returncode, replay.stderr), (1, ""))
        self.assertRegex(replay.stdout, r"input.*\n    7\nnote: the digit is 7\nfailed: BD_CHECK")

    def test_crash(self):
        report = self.find("crash", "crash")
        self.assertRegex(report,
                         r"stack:\n    write_to .*failures.c:\d+\n    bd_property_crash .*\ni")
        self.assertIn("last output:\n    about to crash\n", report)
        replay = self.paste_replay_command(report)
        self.assertNotEqual(replay.returncode, 0)
        self.assertIn("the digit is 7", replay.stdout)

    def test_hang(self):
        report = self.find("hang", "timeout", "--timeout", "200ms", runs=30)
        self.assertIn("bd_property_hang", report)
        self.assertEqual(self.stats("hang")["cut"], self.stats("hang")["failures"][0]["count"])

    def test_hang_with_signals_blocked(self):
        stats = self.fuzz("deaf_hang", "--timeout", "100ms", "--stop-on-failure", status=1)
        self.assertEqual(stats["failures"][0]["kind"], "timeout")

    def test_stack_overflow(self):
        report = self.find("overflow", "stack-overflow", runs=50)
        self.assertLess(report.count("recurse"), 5)

    def test_exit(self):
        self.assertEqual(self.paste_replay_command(self.find("exits", "exit")).returncode, 1)
        self.find("exits_silently", "exit")

    def test_memory(self):
        self.find("eats_memory", "out-of-memory", "--memory", "80M", "--timeout", "20s", runs=30)

    def test_memory_that_grows_over_many_cases_replaces_the_worker(self):
        """The property fails in a worker that lives for 25,000 cases."""
        self.fuzz("grows_slowly", "--memory", "80M", runs=26000)

    def test_output_that_floods_and_closes(self):
        self.assertLess(len(self.find("floods_and_closes", "crash")), 200000)
        self.assertLess(len(self.output), 5000)

    def test_expect_on_another_thread(self):
        self.assertIn("BD_EXPECT(1 + 1 == 3)", self.find("expects_on_thread", "check"))

    def test_signals_work_as_they_would_without_bediv(self):
        self.assertIn("signal 15", self.find("raises_sigterm", "crash"))
        self.fuzz("terminates_a_child", runs=20)

    def test_a_crash_past_the_budget_is_a_finding(self):
        self.find("crashes_past_budget", "crash", "--max-choices", 150)

    def test_two_bugs_are_two_findings(self):
        failures = self.fuzz("two_bugs", "--strategy", "random", runs=300, status=1)["failures"]
        self.assertEqual([failure["kind"] for failure in failures], ["crash", "crash"])
        again = self.fuzz("two_bugs", seed=2, runs=1000, out="again", status=1)["failures"]
        self.assertEqual({each["id"] for each in again}, {each["id"] for each in failures})

    def test_a_failure_that_needs_earlier_cases_is_kept_with_a_warning(self):
        [failure] = self.fuzz("needs_history", runs=200, status=1)["failures"]
        self.assertFalse(failure["reproducible"])
        self.assertIn("warning", self.finding(failure, "report.txt").read_text())

    def test_the_subjects_own_children_are_not_workers(self):
        stats = self.fuzz("forks", runs=100)
        self.assertEqual((stats["runs"], stats["valid"]), (100, 100))

    def test_text_stays_text(self):
        [failure] = self.fuzz("hostile_text", runs=1, status=1)["failures"]
        self.assertEqual(self.finding(failure, "input").read_bytes(), b"\033[2J\0\xff")
        for shown in (self.output, self.finding(failure, "report.txt").read_text(),
                      self.run_harness("sample", "hostile_text", status=1),
                      self.run_harness("replay", self.finding(failure, "original.case"), status=1)):
            self.assertNotIn("\033", shown)
            self.assertIn("\\x1b[31mred", shown)

    def test_test_replays_a_kept_failure_first(self):
        self.assertIn("FAIL  check", self.run_harness("test", "check", status=1))
        self.assertIn("a saved case fails", self.run_harness("check", "--runs", 0, status=1))

    def test_junit(self):
        self.write("bediv-out/crash", "a file, where a folder should be")
        self.run_harness("forks", "hostile_text", "crash", "--runs=50", "--junit=r.xml", status=2)
        suite = ElementTree.parse(self.dir / "r.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")],
                         ["3", "1", "1"])
        self.assertEqual([case[0].tag for case in suite], ["system-out", "failure", "error"])
        self.assertEqual(suite[1][0].get("message"), "\\x1b[31mred<&\"")
        self.assertIn("replay:", suite[1][0].text)

    def test_test_replays_the_users_cases(self):
        self.run_harness("check", "--runs", 0)
        self.write("bediv-cases/check/seven.case", 'bediv-case 1\nproperty check\nstring "7"\nend')
        self.run_harness("check", "--runs", 0, status=1)

    def test_a_failure_that_cannot_be_saved_is_printed_whole(self):
        self.write("out/failures", "")
        output = self.run_harness("check", "--out", "out", status=2)
        self.assertIn("out/failures", output)

    def test_sample_survives_failures(self):
        output = self.run_harness("sample", "crash", "-n", 60, "--seed", 1, status=1)
        self.assertEqual(output.count("\n#"), 60)
        self.assertEqual(output.count("failed (crash)"), output.count("the digit is 7"))


class Sanitizers(HarnessTest):
    """UBSan is left to its default here, which is to report and go on."""

    source = "failures.c"
    flags = ["-O1", "-fsanitize=address,undefined", "-fsanitize-recover=undefined"]

    def test_each_error_is_a_finding(self):
        for name, cause in (("overruns_alloc", "heap-buffer-overflow"),
                            ("overruns_bytes", "AddressSanitizer"),
                            ("overruns_text", "use-after-poison"),
                            ("undefined", "signed integer overflow")):
            stats = self.fuzz(name, "--stop-on-failure", out=name, status=1)
            [failure] = stats["failures"]
            self.assertEqual((failure["kind"], failure["reproducible"]), ("sanitizer", True))
            report = self.finding(failure, "report.txt", name).read_text()
            self.assertRegex(report, f"cause: .*{cause}.*\nplace: .*failures.c")
            self.assertIn("the digit is 7", report)
            self.run_harness("replay", self.finding(failure, "original.case", name), status=1)

    def test_an_earlier_verdict_stands(self):
        stats = self.fuzz("fails_then_overruns", "--stop-on-failure", status=1)
        self.assertEqual(stats["failures"][0]["kind"], "check")


@unittest.skipIf(SANITIZED, "ThreadSanitizer does not mix with AddressSanitizer")
class Races(HarnessTest):
    source = "failures.c"
    flags = ["-fsanitize=thread"]

    def test_a_race_is_a_finding(self):
        if execute(self.harness, "list").returncode:
            self.skipTest("ThreadSanitizer cannot start under this kernel's address layout")
        [failure] = self.fuzz("races", "--stop-on-failure", status=1)["failures"]
        self.assertEqual(failure["kind"], "sanitizer")
        self.assertIn("data race", self.output)
