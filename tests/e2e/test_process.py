"""The subject sees the process that it expects, and is blamed only for what it does itself."""

import re
import signal

from support import (COMPILER, FLAGS, HARNESSES, SANITIZED, HarnessTest, execute, must, plain_build,
                     wait_until)


class Threads(HarnessTest):
    source = "threads.c"

    def variant(self, *flags):
        self.harness = self.build(self.dir.name + "-threads", HARNESSES / self.source, *flags)

    def check(self, *arguments):
        self.assertEqual(self.fuzz("squares", *arguments, runs=300)["valid"], 300)
        [failure] = self.fuzz("crashes", *arguments, runs=100, out="crashes", status=1)["failures"]
        self.assertEqual((failure["kind"], failure["reproducible"]), ("crash", True))
        self.assertGreater(failure["count"], 1)
        self.assertIn("int 18 ", self.finding(failure, "shrunk.case", "crashes").read_text())
        self.assertIn("bd_property_crashes",
                      self.finding(failure, "report.txt", "crashes").read_text())

    def test_a_constructors_thread_is_in_each_worker(self):
        self.check("--jobs=2")
        self.assertGreater(self.stats()["b0"], 3)
        self.fuzz("squares", runs=10)
        self.assertRegex(self.output, r"(\d+) of \1 saved cases")
        self.assertNotIn("warning", self.output)
        self.run_harness("distill", "out")
        self.run_harness("sample", "squares")

    def test_so_is_that_of_a_library_from_a_plain_compiler(self):
        library = self.dir / "libserver.so"
        must(COMPILER, "-shared", "-fPIC", "-DLIBRARY", HARNESSES / self.source, "-o", library)
        self.variant("-DLINKED", library)
        self.check()

    @plain_build
    def test_under_sanitizers(self):
        for sanitizer in ("address", "thread"):
            with self.subTest(sanitizer):
                self.setUp()
                self.variant("-fsanitize=" + sanitizer)
                if execute(self.harness, "list").returncode:
                    self.skipTest("this sanitizer does not run on this kernel")
                self.check()

    def test_a_program_with_its_own_main_prints_once_and_goes_on(self):
        for flags in ([], ["-fPIC"]):
            self.variant("-DOWN_MAIN", *flags)
            output = self.run_harness()
            self.assertEqual(re.findall("(?m)^(?:before|results).*", output),
                             ["before", "results 1 0 9"])

    def test_what_main_used_before_is_not_the_cases_memory(self):
        self.variant("-DOWN_MAIN")
        self.run_harness("squares", "--runs=50", "--memory=50M")

    def test_a_main_that_cannot_run_twice_gets_plain_forks_and_a_warning(self):
        self.variant("-DOWN_MAIN")
        for variable, cause in (("READS", "reads its standard input"), ("LOCKS", "hangs before")):
            result = execute(self.harness, cwd=self.dir, env={variable: "1"}, stdin="x")
            self.assertIn("FAIL  needs_no_thread", result.stdout)
            self.assertIn(cause, result.stderr)

    def test_a_thread_that_crashes_after_its_case_is_one_finding(self):
        stats = self.fuzz("leaves_a_thread_that_crashes", "--strategy=random", "--shrink-time=0",
                          runs=300000, status=1)
        [failure] = stats["failures"]
        self.assertIn("crash_soon", self.finding(failure, "report.txt").read_text())

    def test_under_libfuzzers_command_line(self):
        self.variant("-DFOR_LIBFUZZER")
        self.run_harness("-runs=100000", "-seed=1", status=1 if SANITIZED else 77)
        [artifact] = self.dir.glob("crash-*")
        self.assertEqual(artifact.read_bytes()[:1], b"x")

    def test_a_childs_coverage_counts(self):
        self.assertEqual(self.fuzz("forks", "--strategy=random", runs=100)["unique_traces"], 3)

    def test_an_interruption_ends_it_in_order(self):
        process = self.start("fuzz", "squares", "--out=out")
        wait_until((self.dir / "out/stats.json").exists)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), 0)
        self.assertEqual(self.stats()["stopped_by"], "interruption")


class Process(HarnessTest):
    source = "process.cc"

    def find(self, name, kind, *arguments, runs=60, **options):
        stats = self.fuzz(name, "--strategy=random", *arguments, runs=runs, out=name, status=1,
                          **options)
        [failure] = stats["failures"]
        self.assertEqual(failure["kind"], kind)
        return failure, self.finding(failure, "report.txt", name).read_text()


class Plain(Process):
    def test_the_subjects_signal_handlers_work(self):
        self.assertEqual(self.fuzz("handles_its_faults", runs=50)["valid"], 50)

    def test_a_fault_that_they_pass_on_is_a_finding(self):
        _, report = self.find("passes_a_fault_on", "crash")
        self.assertRegex(report, r"stack:\n    bd_property_passes_a_fault_on")

    def test_waiting_for_a_processor_is_no_timeout(self):
        pin = self.load_a_processor(8)
        test = self.start("computes_for_40_ms", "--runs=3", "--timeout=150ms", preexec_fn=pin)
        self.assertEqual(test.wait(120), 0, test.stdout.read())

    def test_nor_is_waiting_for_a_process_that_does(self):
        pin = self.load_a_processor(12)
        test = self.start("waits_for_a_daemon", "--runs=1", "--timeout=600ms", preexec_fn=pin)
        self.assertEqual(test.wait(120), 0, test.stdout.read())

    def test_a_deadlock_is_one(self):
        self.find("deadlocks", "timeout", "--timeout=100ms", "--stop-on-failure")

    def test_a_brief_peak_is_seen(self):
        failure, _ = self.find("peaks_briefly", "out-of-memory", "--memory=50M", "--timeout=30s",
                               "--shrink-time=0", runs=4000)
        self.assertIn("int 500 ",
                      self.finding(failure, "original.case", "peaks_briefly").read_text())

    def test_what_follows_a_peak_does_not_name_it(self):
        self.find("works_after_a_peak", "out-of-memory", "--memory=50M", "--timeout=30s",
                  "--shrink-time=0", runs=8)

    def test_a_wider_limit_fixes_nothing(self):
        self.find("computes_for_40_ms", "timeout", "--timeout=10ms", "--stop-on-failure")
        output = self.run_harness("computes_for_40_ms", "--runs=0", "--out=computes_for_40_ms")
        self.assertIn("may still be there", output)

    def test_the_hosts_memory_is_not_the_cases(self):
        stats = self.fuzz("is_modest", "--memory=100M", runs=100, env={"LARGE_HOST": "1"})
        self.assertEqual(stats["valid"], 100)

    def test_a_child_may_abort(self):
        self.assertEqual(self.fuzz("child_aborts_as_it_should", runs=20)["valid"], 20)

    def test_replay_does_not_pass_a_subject_that_exits(self):
        failure, _ = self.find("leaves_at_once", "exit")
        case = self.finding(failure, "shrunk.case", "leaves_at_once")
        self.assertIn("failed: the subject called _exit",
                      self.run_harness("replay", case, status=1))


class Sanitized(Process):
    flags = [] if FLAGS else ["-fsanitize=address"]

    def test_a_leak_that_shows_only_after_static_destructors(self):
        failure, report = self.find("leaks_at_exit", "leak")
        self.assertRegex(report, r"\n    bd_property_leaks_at_exit")
        self.assertIn("int 6 ", self.finding(failure, "shrunk.case", "leaks_at_exit").read_text())
        self.run_harness("leaks_at_exit", "--runs=0", "--out=leaks_at_exit", status=1)
        self.run_harness("replay", self.finding(failure, "shrunk.case", "leaks_at_exit"), status=1)

    def test_a_run_that_checks_no_leaks_fixes_none(self):
        self.find("leaks_at_exit", "leak")
        self.assertIn("may still be there", self.run_harness(
            "leaks_at_exit", "--runs=0", "--out=leaks_at_exit",
            env={"ASAN_OPTIONS": "detect_leaks=0"}))

    def test_what_they_free_is_none(self):
        self.fuzz("frees_at_exit", runs=100)

    def test_a_leak_that_no_check_between_cases_saw(self):
        self.find("leaks_late", "leak", runs=200)
        self.run_harness("leaks_late", "--runs=200", status=1)

    def test_each_exit_handler_takes_effect_once_in_its_own_process(self):
        self.write("scratch", "")
        self.fuzz("frees_at_exit", runs=100, env={"LOGS_EXITS": "1"})
        self.assertEqual((self.dir / "exits").read_text(), "worker\nhost\n")

    def test_a_destructor_that_saves_a_file_hides_no_leak(self):
        self.assertIn("leak-", self.run_harness("leaks_at_exit", "--runs=100", status=1,
                                                env={"SAVES": "1"}))

    def test_nor_is_it_blamed_when_the_file_is_not_there(self):
        self.harness = self.build("process-undefined", HARNESSES / self.source,
                                  "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
        self.fuzz("frees_at_exit", runs=100, env={"SAVES": "1", "READS_BACK": "1"})
        self.assertEqual((self.dir / "saved").read_text(), "wa")

    def test_a_childs_leak_is_a_finding_and_what_it_holds_is_none(self):
        failure, report = self.find("child_leaks", "leak", runs=30)
        self.assertRegex(report, r"\n    bd_property_child_leaks")
        case = self.finding(failure, "shrunk.case", "child_leaks")
        self.assertIn("int 4 ", case.read_text())
        self.run_harness("replay", case, status=1)

    def test_a_childs_report_is_a_finding(self):
        failure, report = self.find("child_overflows", "sanitizer", runs=30)
        self.assertIn("heap-buffer-overflow", failure["cause"])
        self.assertRegex(report, r"\n    bd_property_child_overflows")
        self.run_harness("replay", self.finding(failure, "shrunk.case", "child_overflows"),
                         status=1)
