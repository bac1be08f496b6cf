"""bd_fail_allocations and --fail-allocations."""

import re
import shutil

from support import STRATEGIES, TARGET, HarnessTest, execute


class Properties(HarnessTest):
    source = "allocations.c"
    flags = ["-O1", "-pthread"]

    def find(self, name, *arguments, **options):
        stats = self.fuzz(name, "--stop-on-failure", *arguments, runs=20000, status=1, **options)
        [failure] = stats["failures"]
        self.assertTrue(failure["reproducible"])
        return failure

    def test_the_report_has_the_stack_of_the_allocation_that_failed(self):
        report = self.finding(self.find("careless"), "report.txt").read_text()
        self.assertRegex(report, r"allocation 2 was made to fail, at:\n.*allocate.*\n"
                                 r".*name_carelessly.*\n.*read_items.*allocations\.c:\d+\n")
        self.assertIn("input (1 byte):\n    !\n", report)

    def test_the_shrinker_follows_the_site_as_its_allocation_comes_earlier(self):
        case = self.write("long.case", 'bediv-case 1\nproperty careless\n'
                                       f'bytes "{"x" * 300}!{"y" * 50}"\nallocation 302\nend\n')
        self.assertIn("input (1 byte):\n    !\n", self.run_harness("shrink", case, status=1))

    def test_a_site_that_has_never_failed_is_aimed_at(self):
        for seed in 1, 2, 3:
            failure = self.find("careless_after_thousands", "--shrink-time=0", seed=seed,
                                out=str(seed))
            self.assertRegex(self.finding(failure, "original.case", str(seed)).read_text(),
                             r"allocation -?3002\b")

    def test_all_later_allocations_may_fail_too(self):
        report = self.finding(self.find("retries_once"), "report.txt").read_text()
        self.assertIn("allocation 1 and all later ones were made to fail", report)

    def test_every_strategy_has_them_fail_and_bediv_itself_is_spared(self):
        for strategy in STRATEGIES:
            with self.subTest(strategy):
                self.fuzz("careful", "--strategy", strategy, out=strategy)
                self.assertRegex(self.output,
                                 r"malloc +failed in [1-9][\d.]*% of runs, at 1 site\n")

    def test_each_function_fails_as_its_manual_says(self):
        self.fuzz("each_function")
        self.assertIn("failed: 8 values", self.output)
        self.assertIn("succeeded: 8 values", self.output)

    def test_a_seed_is_whole_after_the_call(self):
        self.write("seeds/one", "from a seed")
        self.run_harness("test", "careful", "--seeds=seeds", "--runs=0", env={"SEEDED": "1"},
                         status=1)

    def test_a_campaign_resumes_with_its_cases_unchanged(self):
        self.fuzz("careful")
        before = self.corpus()
        self.assertTrue(any("allocation" in case for case in before.values()))
        self.fuzz("careful", runs=1)
        self.assertLessEqual(before.items(), self.corpus().items())
        self.assertNotIn("stale", self.output)

    def test_it_is_no_pass_if_none_could_fail(self):
        self.assertIn("no allocation could be made to fail",
                      self.run_harness("test", "never_allocates", status=2))

    def test_a_kept_failure_outlives_a_change_in_the_allocations_before_it(self):
        case = self.finding(self.find("edited"), "shrunk.case")
        self.write("cases/edited/kept.case", case.read_text())
        for before in "0", "6", "3000":
            with self.subTest(before):
                shutil.copytree(self.dir / "out", self.dir / before)
                self.assertIn("a saved case fails",
                              self.run_harness("test", "edited", "--runs=0", f"--out={before}",
                                               env={"BEFORE": before}, status=1))
                self.run_harness("test", "edited", "--runs=0", "--cases=cases",
                                 f"--out=new{before}", env={"BEFORE": before}, status=1)
                replay = execute(self.harness, "replay", case, env={"BEFORE": before})
                self.assertNotEqual(replay.returncode, 0)
                self.assertIn("others are made to fail", replay.stdout)

    def test_a_kept_failure_is_fixed_only_if_allocations_can_still_fail(self):
        case = self.finding(self.find("edited"), "shrunk.case")
        self.run_harness("replay", case, env={"FIXED": "1"})
        self.assertIn("no allocation that could be made to fail",
                      self.run_harness("replay", case, env={"NO_CALL": "1"}, status=2))

    def test_a_thread_may_allocate_between_cases(self):
        self.run_harness("test", "has_a_thread_that_allocates", "--runs=300000", "--time=60s")

    def test_a_wrong_call_is_no_finding_and_no_pass(self):
        for name in "asks_from_a_thread", "asks_with_null":
            self.assertIn("it takes the property's own case",
                          self.run_harness("test", name, status=2))

    def test_the_option_is_not_for_properties(self):
        self.assertIn("A property calls bd_fail_allocations",
                      self.run_harness("test", "careful", "--fail-allocations", status=2))

    def test_a_shared_objects_allocations_fail(self):
        library = self.build("libcopy.so", "-shared", "-fPIC", self.write("copy.c", """
            #include <stdlib.h>
            void *make(void) { return malloc(8); }"""))
        harness = self.build("user", self.write("user.c", """
            #include <bediv.h>
            #include <stdlib.h>
            void *make(void);
            BD_PROPERTY(p, c) {
                bd_fail_allocations(c);
                void *made = make();
                BD_CHECK(c, made);
                free(made);
            }"""), library)
        self.assertRegex(self.run_harness("test", harness=harness, status=1),
                         r"made to fail, at:\n.*make.*copy\.c:3")


class Harness(HarnessTest):
    source = "allocations.c"
    flags = ["-O1", "-pthread", "-DTARGET", "-fsanitize=fuzzer"]

    def test_none_fails_without_the_option(self):
        self.fuzz(TARGET, runs=20000)
        self.assertNotIn("malloc", self.output)

    def test_a_kept_failure_still_fails_without_the_option(self):
        stats = self.fuzz(TARGET, "--fail-allocations", "--stop-on-failure", runs=20000, status=1)
        case = self.finding(stats["failures"][0], "shrunk.case")
        replay = execute(self.harness, "replay", case)
        self.assertNotEqual(replay.returncode, 0)
        self.assertIn("allocation 2 is made to fail", replay.stdout)
        self.assertIn("a saved case fails", self.run_harness("test", TARGET, "--out=out", status=1))

    def test_a_corpus_with_failures_leads_to_no_new_ones_without_the_option(self):
        self.write("out/corpus/0.case", f'bediv-case 1\nproperty {TARGET}\ngenerator "bytes"\n'
                                        'bytes "ab"\nallocation 2\nend\n')
        for strategy in "hill", "zest":
            shutil.copytree(self.dir / "out", self.dir / strategy)
            self.fuzz(TARGET, "--strategy", strategy, runs=30000, out=strategy)

    def run_libfuzzer(self, *arguments, **env):
        result = execute(self.harness, *arguments, cwd=self.dir, env=env)
        return result.returncode, result.stderr

    def test_libfuzzers_command_line_saves_a_case_that_fails_again(self):
        status, log = self.run_libfuzzer("--fail-allocations", "-runs=20000", "-seed=1")
        self.assertNotEqual(status, 0)
        self.assertRegex(log, "(was|were) made to fail")
        [case] = re.findall(r"To have the same allocation fail, run (\S+)", log)
        self.assertEqual(self.run_libfuzzer(case)[0], status)
        self.assertEqual(self.run_libfuzzer(case, MORE="1")[0], status)
        self.assertEqual(self.run_libfuzzer(case.removesuffix(".case"))[0], 0)

    def test_a_single_file_has_each_allocation_fail_in_turn(self):
        status, log = self.run_libfuzzer("--fail-allocations", self.write("safe", "abc"))
        self.assertEqual(status, 0)
        self.assertIn("each of 3 allocations", log)
        status, log = self.run_libfuzzer("--fail-allocations", self.write("unsafe", "abc!"))
        self.assertNotEqual(status, 0)
        self.assertIn("allocation 5 was made to fail", log)

    def test_a_single_file_has_all_later_allocations_fail_too(self):
        status, log = self.run_libfuzzer("--fail-allocations", self.write("any", "a"), RETRIES="1")
        self.assertNotEqual(status, 0)
        self.assertIn("allocation 1 and all later ones", log)

    def test_a_corpus_that_is_only_run_has_each_fail_in_turn(self):
        self.write("corpus/safe", "abc")
        self.assertEqual(self.run_libfuzzer("--fail-allocations", "-runs=0", "corpus")[0], 0)
        self.write("corpus/unsafe", "abc!")
        status, log = self.run_libfuzzer("--fail-allocations", "-runs=0", "corpus")
        self.assertNotEqual(status, 0)
        self.assertIn("allocation 5 was made to fail", log)

    def test_libfuzzers_command_line_does_not_pass_if_none_could_fail(self):
        for last in "-runs=50", self.write("any", "a"):
            status, log = self.run_libfuzzer("--fail-allocations", last, NO_ALLOCATIONS="1")
            self.assertEqual(status, 1)
            self.assertIn("no allocation could be made to fail", log)

    def test_a_minimised_or_cleansed_input_keeps_its_failing_allocation(self):
        unsafe = self.write("unsafe", "abc!def")
        for mode, result in ("minimize", b"!"), ("cleanse", b"   !   "):
            with self.subTest(mode):
                self.assertEqual(self.run_libfuzzer("--fail-allocations", f"-{mode}_crash=1",
                                                    f"-exact_artifact_path={mode}", unsafe)[0], 0)
                self.assertEqual((self.dir / mode).read_bytes(), result)
                self.assertRegex(self.run_libfuzzer(f"{mode}.case")[1], "was made to fail")
