"""BD_TEST, --bediv and BEDIV_OPTIONS, in programs that have their own main."""

import re
import signal
from xml.etree import ElementTree

from support import BUILD, HARNESSES, STRICT, HarnessTest, execute, wait_until


def paste_replay(output):
    return execute("sh", "-c", output.split("replay:\n")[1].splitlines()[0], cwd="/")


class GoogleTest(HarnessTest):
    source = "typed_gtest.cc"
    flags = ["-std=c++17", *STRICT, "-lgmock", "-lgtest"]

    def gtest(self, pattern, *options, status=0, given="--runs=2000 --seed=1", **env):
        return self.run_harness(f"--gtest_filter={pattern}", *options, status=status,
                                env={"BEDIV_OPTIONS": given, **env})

    def steps(self):
        log = self.dir / "steps.log"
        return log.read_text().splitlines() if log.exists() else []

    def test_each_verdict_is_in_the_xml(self):
        output = self.gtest("-*.Die", "--gtest_output=xml:out.xml", status=1)
        cases = {f"{case.get('classname')}.{case.get('name')}": case
                 for case in ElementTree.parse(self.dir / "out.xml").iter("testcase")}
        self.assertEqual({name for name, case in cases.items() if case.find("failure") is not None},
                         {"Numbers.AreSmall", "Numbers.AreAllRejected", "Numbers.FailOnAThread",
                          "bediv.without_a_suite", "Store.FailsInTearDown", "Mocks.ExpectACall"})
        self.assertEqual(cases["Numbers.AreAllSkipped"].get("result"), "skipped")
        message = cases["Numbers.AreSmall"].find("failure").get("message")
        for part in ("only contains elements that is < 100", "in <a> & b", "typed_gtest.cc:",
                     "std::vector<int> numbers = {100};", "bool other = false /* any */;"):
            self.assertIn(part, message)
        self.assertEqual(output.count("FAIL  Numbers.AreSmall"), 1)
        self.assertRegex(output, r"ok    Numbers.Pass: 2,000 runs, [\d,]+ valid")
        self.assertNotIn("never ran", output)

    def test_a_listing_runs_nothing(self):
        self.assertIn("Store.\n  Plain\n  IsFresh\n", self.run_harness("--gtest_list_tests"))
        self.assertIn("Store.IsFresh\n", self.run_harness("--bediv", "list"))
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_the_replay_command_works_as_pasted(self):
        for env in ({}, {"THREAD": "1"}):
            replayed = paste_replay(self.gtest("*.AreSmall", status=1, **env))
            self.assertEqual(replayed.returncode, 1)
            self.assertIn("only contains elements that is < 100", replayed.stdout)
            self.assertNotIn("[ RUN", replayed.stdout)

    def test_a_campaign_has_mains_setup_and_runs_no_other_test(self):
        for out, env in (("plain", {}), ("threads", {"THREAD": "1"})):
            self.run_harness("--bediv", "fuzz", "Numbers.AreSmall", "--runs=50", "--seed=1",
                             "--out", out, status=1, env=env)
            failure, = self.stats(out)["failures"]
            self.assertEqual(failure["kind"], "check")
            self.assertEqual(execute("sh", "-c", failure["replay"]).returncode, 1)
        self.assertIn("{100}", self.run_harness(
            "--bediv", "shrink", self.finding(failure, "original.case", out), status=1))
        self.tool("report", out)
        weak = (self.dir / out / "report.html").read_text().split("May I stop")[0]
        self.assertEqual(set(re.findall(r"<small>([\w.-]+):", weak)), {"typed_gtest.cc"})
        self.assertIn("Kept", self.tool("distill", out))
        self.assertEqual(self.steps(), [])

    def test_a_suite_is_set_up_and_torn_down(self):
        self.run_harness("--bediv", "test", "Store.IsFresh", "--runs=10")
        self.assertEqual(self.steps(), ["suite torn down"])
        self.run_harness("--bediv", "test", "Numbers.Pass", "Store.IsFresh", "--runs=50")

    def test_death_tests_work_under_either_style(self):
        self.gtest("*.Die", "--gtest_death_test_style=threadsafe", given="--runs=5")

    def test_a_disabled_test_runs_if_it_is_named(self):
        self.run_harness("--bediv", "test", "Numbers.DISABLED_Fail", status=1)

    def test_a_main_that_does_not_get_there_is_an_error(self):
        self.assertRegex(self.run_harness("--bediv", "Numbers.Pass", status=2, env={"REFUSE": "1"}),
                         r"ended before it called bediv for 'Numbers.Pass'.*\nmain refuses")

    def test_bad_options_fail_the_test(self):
        for given, cause in (("--rnus 5", "nearest is --runs"), ("'--runs", "open quote"),
                             ("runs=5", "no option"), ("--out x", "same place"),
                             ("--help", "no test would run"), ("--shard a", "does not apply")):
            self.assertRegex(self.gtest("*.Pass", given=given, status=1), f"BEDIV_OPTIONS.*{cause}")

    def test_the_command_line_counts_for_more_than_the_environment(self):
        self.assertRegex(self.run_harness("--bediv", "Store.IsFresh", "--runs=7",
                                          env={"BEDIV_OPTIONS": "--runs 9\t--seed '4'"}),
                         "7 runs.*seed 4")

    def test_the_tool_compares_it(self):
        self.tool("compare", self.harness, "--property=Store.IsFresh", "--trials=1", "--runs=20",
                  "--strategy=random,hill", "--out=study")
        self.assertEqual(self.steps(), ["suite torn down"] * 2)


class Cmocka(HarnessTest):
    source = "takeover.c"
    flags = ["-lcmocka"]

    def test_the_replay_command_has_the_fixture_and_the_programs_arguments(self):
        output = self.run_harness("sm*", status=1)
        self.assertIn("'sm*' --bediv replay", output)
        replayed = paste_replay(output)
        self.assertEqual(replayed.returncode, 1)
        self.assertIn("BD_CHECK(n < *limit) failed", replayed.stdout)

    def test_paths_are_the_users_though_the_fixture_has_moved(self):
        output = self.run_harness("--bediv", "fuzz", "is_small", "--runs=50", "--out=out", status=1)
        self.assertNotIn("main has started", output)
        self.assertNotIn("later test", output)
        failure, = self.stats()["failures"]
        self.assertEqual(failure["kind"], "check")
        self.run_harness("--bediv", "replay", f"out/failures/{failure['id']}/shrunk.case", status=1)
        self.assertEqual(list((self.dir / "scratch").iterdir()), [])

    def test_a_property_that_no_test_calls_runs_before_main(self):
        self.assertRegex(self.run_harness("--bediv", "is_never_called", "--runs=5"),
                         r"(?s)ok    is_never_called: 5 runs.*had not called bediv")

    def test_a_crash_of_main_is_an_error(self):
        self.assertRegex(self.run_harness("--bediv", "is_small", status=2, env={"CRASH": "1"}),
                         r"crashed before.*\nmain has started")

    def test_a_campaign_stops_in_order(self):
        process = self.start("--bediv", "fuzz", "is_small", "--out=out")
        wait_until(lambda: list(self.dir.glob("out/failures/*/shrunk.case")))
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(60), 1)
        self.assertEqual(self.stats()["stopped_by"], "interruption")

    def test_bad_use_needs_no_main(self):
        for words, cause in ((["fuzz", "nope"], "no property"), (["replay", "nope"], "nope"),
                             (["--rnus"], "unknown option")):
            self.assertIn(cause, self.run_harness("--bediv", *words, status=2, env={"CRASH": "1"}))

    def test_cases_are_found_above_the_source_up_to_the_repositorys_root(self):
        source = self.write("top/repo/tests/t.c", (HARNESSES / "takeover.c").read_bytes())
        (self.dir / "top/repo/.git").mkdir()
        for folder in ("top", "top/repo", "top/repo/tests", "."):
            self.write(f"{folder}/bediv-cases/is_small/a.case",
                       f"bediv-case 2\nproperty is_small\nint {len(folder)}\nend")
        harness = self.build("in_repo", source, "-lcmocka")
        self.assertIn("after 3 saved", self.run_harness(
            harness=harness, env={"BEDIV_OPTIONS": "--runs=1 --seed=2 --strategy=random"},
            status=0))

    def test_a_harness_takes_it_too(self):
        harness = self.build("plain", HARNESSES / "free_parts.c")
        self.assertIn("noted", self.run_harness("--bediv", "list", harness=harness))

    def test_a_later_constructor_still_counts(self):
        late = self.build("late.o", "-c", HARNESSES / "free_parts.c")
        harness = self.build("late", HARNESSES / "takeover.c", "-Wl,-u,bd_impl_link_preinit",
                             "-lbediv", late, "-lcmocka", f"-L{BUILD}/lib")
        self.assertEqual(len(re.findall("noted", self.run_harness("--bediv", "list",
                                                                  harness=harness))), 1)
