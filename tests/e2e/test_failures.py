"""Each kind of failure must become a finding with a report, while the campaign goes on."""

import re
import resource
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from random_kills import processes_in
from support import HARNESSES, SANITIZED, STRATEGIES, HarnessTest, execute, wait_until


class Failures(HarnessTest):
    source = "failures.c"
    flags = ["-O1"]

    def find(self, name, kind, *arguments, runs=200):
        """The campaign must go on to its end, with one confirmed finding. Returns its report."""
        stats = self.fuzz(name, "--strategy", "random", *arguments, runs=runs, out=name, status=1)
        [failure] = stats["failures"]
        self.assertEqual((failure["kind"], failure["reproducible"]), (kind, True), self.output)
        self.assertEqual(stats["runs"], runs)
        self.assertEqual(stats["valid"] + max(failure["count"], stats["cut"]), runs)
        self.assertGreater(max(failure["count"], stats["cut"]), 1)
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
        self.assertGreater(self.stats("hang")["failures"][0]["count"], 1)

    def test_hangs_are_told_apart_by_the_function_that_loops(self):
        stats = self.fuzz("three_hangs", "--strategy=random", "--timeout=200ms", runs=200, status=1)
        loops = [re.search(r"\bouter_loop|inlined_loop|bd_property", report)[0] for report in
                 (self.finding(each, "report.txt").read_text() for each in stats["failures"])]
        self.assertEqual(sorted(loops), ["bd_property", "inlined_loop", "outer_loop"])

    def test_later_hangs_are_shrunk_only_if_there_is_time(self):
        options = ["--strategy=random", "--timeout=100ms", "--shrink-time=1h"]
        self.run_harness("fuzz", "three_hangs", "--time=2s", "--seed=1", "--out=out", *options,
                         status=1)
        self.assertGreater(len(self.stats()["failures"]), 1)
        self.assertEqual(len(list(self.dir.glob("out/failures/*/shrunk.case"))), 1)
        self.fuzz("three_hangs", *options, runs=200, status=1)
        self.assertEqual(len(list(self.dir.glob("out/failures/*/shrunk.case"))), 3)

    def test_a_known_hang_is_cut_before_its_timeout(self):
        """The finding's cases are removed, as they would get all of the hour."""
        self.fuzz("hang", "--timeout=100ms", "--stop-on-failure", status=1)
        [finding] = (self.dir / "out/failures").iterdir()
        for case in finding.glob("*.case"):
            case.unlink()
        for strategy in STRATEGIES:
            before = self.stats()["failures"][0]["count"]
            stats = self.fuzz("hang", "--timeout=1h", "--strategy", strategy, runs=100, status=1)
            self.assertGreater(stats["failures"][0]["count"], before)
        loaded = self.start("fuzz", "hang", "--timeout=1h", "--strategy=random", "--runs=30",
                            "--seed=1", "--out=out", preexec_fn=self.load_a_processor(4))
        self.assertEqual(loaded.wait(120), 1)

    def test_a_slow_run_that_sleeps_is_not_disturbed(self):
        stats = self.fuzz("hang_beside_slow_runs", "--strategy=random", "--timeout=200ms", runs=100,
                          status=1)
        self.assertEqual([failure["kind"] for failure in stats["failures"]], ["timeout"])

    def test_a_hang_leaves_no_child(self):
        self.fuzz("hangs_with_a_child", "--timeout=100ms", "--stop-on-failure", status=1)
        wait_until(lambda: not processes_in(self.dir.resolve()))

    def test_ctrl_c_does_not_wait_for_a_hang(self):
        process = self.start("fuzz", "hang", "--strategy=random", "--timeout=1h", "--out=out")
        wait_until(lambda: (self.dir / "out/stats.json").exists() and self.stats()["runs"])
        process.send_signal(signal.SIGINT)
        self.assertRegex(process.communicate(timeout=60)[0], "(?s)Interrupted.*again resumes")
        self.assertEqual((process.returncode, self.stats()["cut"]), (0, 1))

    def test_hang_with_signals_blocked(self):
        stats = self.fuzz("hangs_with_signals_blocked", "--timeout", "100ms", "--stop-on-failure",
                          status=1)
        self.assertEqual(stats["failures"][0]["kind"], "timeout")

    def test_stack_overflow(self):
        report = self.find("overflow", "stack-overflow", runs=50)
        self.assertLess(report.count("recurse"), 5)

    def test_a_generator_that_runs_away_is_invalid(self):
        for budget in (100, 1000000):
            stats = self.fuzz("generator_runs_away", "--strategy=random", "--max-choices", budget,
                              runs=50, out=str(budget))
            self.assertGreater(stats["invalid"], 0)
            self.assertEqual(stats["valid"] + stats["invalid"], 50)

    def test_sigkill_is_a_finding_if_the_case_brings_it_about(self):
        self.assertIn("signal 9", self.find("kills_itself", "crash"))

    def test_draws_stand_in_for_input_and_notes(self):
        report = self.run_harness("only_draws", "--seed=1", status=1)
        self.assertRegex(report, r"""draws:
    repeat true +failures.c:\d+: BD_REPEAT\(c, 0, 5\)
    int 7 +failures.c:\d+: sum \+= bd_int\(c, 0, 9\);
    repeat false /\* any \*/ +failures.c:\d+: BD_REPEAT.*
    json "\[\]" +failures.c:\d+: bd_slice json = bd_json\(c, NULL\);
replay:""")
        self.assertIn("sum += bd_int", self.paste_replay_command(report).stdout)

    def test_exit(self):
        self.assertEqual(self.paste_replay_command(self.find("exits", "exit")).returncode, 1)
        self.find("exits_silently", "exit")

    def test_memory(self):
        self.find("eats_memory", "out-of-memory", "--memory", "80M", "--timeout", "20s", runs=30)

    def test_memory_that_grows_over_many_cases_replaces_the_worker(self):
        """The property fails in a worker that lives for 25,000 cases."""
        self.fuzz("grows_slowly", "--memory", "80M", runs=26000)

    def test_no_case_is_blamed_for_the_memory_of_earlier_ones(self):
        stats = self.fuzz("grows_in_slow_cases", "--memory=200M", "--timeout=20s", runs=12)
        self.assertGreater(stats["cut"], 0)

    def test_a_case_that_fills_memory_is_no_hang(self):
        stats = self.fuzz("eats_memory_slowly", "--memory=200M", "--timeout=400ms", runs=1,
                          status=1)
        self.assertEqual(stats["failures"][0]["kind"], "out-of-memory")

    def test_output_that_trickles_and_bursts_is_all_passed_on(self):
        source = self.write("chatty.c", r"""#include <stdio.h>
            int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
                static int runs;
                fprintf(stderr, "run %d %*s\n", runs, runs % 5000 == 4999 ? 300000 : 0, "");
                return runs++ < 0;
            }""")
        output = self.run_harness("-runs=20000", "-seed=1", harness=self.build("chatty", source))
        numbers = [int(number) for number in re.findall(r"run (\d+) ", output)]
        self.assertGreaterEqual(len(numbers), 20000)
        self.assertEqual(numbers, list(range(len(numbers))))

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

    def test_a_failure_that_needs_earlier_cases_is_saved_with_a_warning(self):
        [failure] = self.fuzz("needs_history", runs=200, status=1)["failures"]
        self.assertFalse(failure["reproducible"])
        self.assertIn("warning", self.finding(failure, "report.txt").read_text())
        self.assertEqual(self.fuzz("needs_history", runs=0, status=1)["failures"], [failure])
        self.assertIn(failure["id"] + " did not fail this time", self.output)
        self.assertIn("BD_CHECK(++cases < 50) failed, at ", self.output)

    def test_such_a_finding_takes_a_later_case_that_fails_by_itself(self):
        stats = self.fuzz("sometimes_needs_history", "--strategy=random", runs=5000, status=1)
        [failure] = stats["failures"]
        self.assertTrue(failure["reproducible"])
        self.assertEqual(self.finding(failure, "input").read_text(), "7")
        self.assertTrue(self.finding(failure, "former-1.case").exists())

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

    def test_test_replays_a_regression_first(self):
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
        process = self.start("check", "--out=out", preexec_fn=lambda:
                             resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
        output = process.communicate()[0]
        self.assertEqual(process.returncode, 2)
        self.assertRegex(output, "cannot write out/failures/check-.*/original.case: File too large")
        self.assertEqual([path for path in self.dir.rglob("*") if path.is_file()], [])
        case = self.write("printed.case", re.search("(?s)bediv-case .*?\nend\n", output)[0])
        self.run_harness("replay", case, status=1)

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


class Leaks(HarnessTest):
    source = "leaks.c"
    flags = ["-O1", "-fsanitize=address"]

    def test_a_cache_and_the_setup_do_not_leak(self):
        self.fuzz("keeps_a_cache")
        self.assertNotIn("warning", self.output)

    def test_a_common_leak_does_not_hide_a_rare_one(self):
        stats = self.fuzz("common_and_rare_leak", "--strategy=random", runs=10000, status=1)
        self.assertEqual([(each["kind"], each["reproducible"]) for each in stats["failures"]],
                         [("leak", True)] * 2)
        for failure, (size, function, n) in zip(stats["failures"], ((1000, "lose_large", "[5-9].."),
                                                                    (10, "lose_small", 333))):
            self.assertRegex(self.finding(failure, "report.txt").read_text(),
                             f"(?s)cause: {size} byte.*stack:.*{function}.*n is {n}\n")
            self.assertIn("failed: ", self.run_harness(
                "replay", self.finding(failure, "shrunk.case"), status=1))

    def test_a_leak_on_the_way_out_of_an_invalid_case_suggests_bd_defer(self):
        self.assertIn("BD_DEFER", self.run_harness("leaves_without_freeing", status=1))

    def test_a_host_that_leaks_is_no_finding_and_hides_none(self):
        harness = self.build("leaky", HARNESSES / self.source, "-DLEAKY_HOST", *self.flags)
        env = {"LSAN_OPTIONS": "leak_check_at_exit=0"}
        self.assertNotIn("warning", self.run_harness("keeps_a_cache", harness=harness, env=env))
        self.assertIn("cause: memory leaked by an invalid case", self.run_harness(
            "leaves_without_freeing", harness=harness, env=env, status=1))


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
