"""Java subjects under bediv-jvm: their counters, their findings and the commands."""

import os
import re
import shlex
import shutil
import signal
import unittest
from collections import Counter
from pathlib import Path

from support import BUILD, DIVERSITY, HARNESSES, STRATEGIES, HarnessTest, must, wait_until

JVM = BUILD / "bin/bediv-jvm"
SOURCES = HARNESSES / "java"
RHINO = "/usr/share/java/rhino.jar"
SHAPES = "sample.Shapes.run"


@unittest.skipUnless(JVM.exists(), "bediv-jvm is not built")
class JavaTest(HarnessTest):
    harness = JVM

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.classes = cls.bin / "classes"
        must("javac", "--release", 11, "-d", cls.classes, *SOURCES.glob("sample/*.java"))
        os.environ.update(CLASSPATH=str(cls.classes), XDG_CACHE_HOME=str(cls.bin / "cache"))

    def campaign(self, target, *arguments, **options):
        return self.fuzz(target, "--target", target, *arguments, **options)

    def compile(self, name, source, *options):
        must("javac", *options, "-d", self.dir / "own", self.write(name + ".java", source))

    def functions(self):
        return {row["function"] for row in self.table("branches.csv")}

    def replay_of(self, report):
        return shlex.split(report.split("\nreplay:\n")[1].split(" && ")[1])


class Counters(JavaTest):
    def test_each_arm_and_entry_has_a_counter_on_its_line(self):
        stats = self.campaign(SHAPES, "--instrument", "sample.Shapes", "--strategy", "random")
        text = (SOURCES / "sample/Shapes.java").read_text()
        marks = {number: found for number, line in enumerate(text.splitlines(), 1)
                 if (found := re.search(r"// (\d) of (\d)", line))}
        rows = self.table("branches.csv")
        self.assertEqual(Counter(int(row["line"]) for row in rows),
                         {number: int(mark[1]) for number, mark in marks.items() if int(mark[1])})
        self.assertEqual(stats["branches_total"], sum(int(mark[2]) for mark in marks.values()))
        self.assertEqual({row["file"] for row in rows}, {"sample/Shapes.java"})
        self.assertIn("sample.Shapes$Late.value", self.functions())
        self.assertEqual((stats["stability"], stats["noisy_branches"]), (1, 0))
        self.assertGreater(stats["invalid"], 0)

    def test_numbers_hold_across_workers_and_sessions(self):
        first = self.campaign(SHAPES, "--jobs", 2, runs=6000)
        shutil.rmtree(self.bin / "cache")
        second = self.campaign(SHAPES, "--strategy", "zest", seed=2)
        self.assertEqual(second["runs"], 8000)
        self.assertEqual([first[key] for key in DIVERSITY], [second[key] for key in DIVERSITY])

    def test_a_seed_gives_one_campaign_under_each_strategy_despite_failures(self):
        for strategy in STRATEGIES:
            both = [self.campaign("sample.Faults.failsOften", "--strategy", strategy,
                                  "--shrink-time=0", runs=200, out=f"{strategy}-{i}", status=1)
                    for i in range(1 + (strategy == "hill"))]
            self.assertEqual(both[0]["valid"], both[-1]["valid"])
            self.assertEqual(both[0]["valid"] + both[0]["failures"][0]["count"], 200)
            self.assertEqual((both[0]["unique_traces"], both[0]["b0"]), (1, 2))

    def test_a_throw_in_a_repeat_loses_no_coverage(self):
        """The second call with three bytes is the repeat of the first."""
        self.compile("A", """public class A {
            static int calls;
            static void rare() { int unused = 1 / (++calls - 2); }
            public static void f(byte[] b) {
                if (b.length == 3) rare();
                else for (int i = 0; i < b.length; i++) continue; } }""")
        stats = self.campaign("A.f", "--classpath=own", "--strategy=random", "--shrink-time=0",
                              runs=500, status=1)
        self.assertEqual([each["count"] for each in stats["failures"]], [1])
        self.assertEqual([row["traces"] for row in self.table("branches.csv")
                          if row["function"] == "A.rare"], ["1"])
        self.run_harness("export", "out", "inputs", "--target=A.f", "--classpath=own")
        self.assertIn(3, [path.stat().st_size for path in (self.dir / "inputs").iterdir()])

    def test_a_prefix_may_name_classes_of_the_jdk(self):
        self.campaign("sample.Faults.formats", "--instrument", "java/sql/**", runs=100)
        self.assertIn("java.sql.Date.valueOf", self.functions())

    def test_a_changed_class_is_another_build(self):
        source = "public class A { public static boolean f(byte[] b) { return %s; } }"
        self.compile("A", source % "true")
        self.assertEqual(self.campaign("A.f", "--classpath=own", runs=50)["b0"], 1)
        self.compile("A", source % "b.length != 1")
        self.assertEqual(self.campaign("A.f", "--classpath=own", runs=500)["b0"], 3)
        self.assertIn("Counting starts afresh", self.output)

    def test_a_damaged_cache_is_made_again_and_a_missing_one_only_costs_the_places(self):
        cache = {"env": {"XDG_CACHE_HOME": str(self.dir / "cache")}}
        builds = {self.campaign(SHAPES, runs=10, **cache)["build"]}
        for name in "classes", "stamp":
            [path] = self.dir.glob("cache/bediv/*/" + name)
            path.write_bytes(path.read_bytes()[:-7])
            builds.add(self.campaign(SHAPES, runs=10, **cache)["build"])
        stats = self.campaign(SHAPES, env={"XDG_CACHE_HOME": str(path)}, out="other")
        self.assertIn("branches will have no places", self.output)
        self.assertEqual((builds, stats["b0"]), ({stats["build"]}, 16))

    def test_jars_are_found_by_wildcards_and_manifests(self):
        manifest = self.write("manifest", "Class-Path: ../deep%20down/real.jar\n")
        for folder in "lib", "deep down":
            (self.dir / folder).mkdir()
        must("jar", "cf", self.dir / "deep down/real.jar", "-C", self.classes, ".")
        must("jar", "cfm", self.dir / "lib/front.jar", manifest)
        self.assertGreater(self.campaign(SHAPES, "--classpath=lib/*", runs=100)["b0"], 5)

    def test_a_method_that_counters_would_overfill_runs_as_it_is(self):
        tests = "if (b.length == 7) n++;\n" * 6000
        self.compile("A", "public class A { static int big(byte[] b) { int n = 0; %s return n; }\n"
                     "public static void f(byte[] b) { assert big(b) %% 6000 == 0; } }" % tests)
        self.campaign("A.f", "--classpath=own", runs=100)
        self.assertEqual(self.functions(), {"A.f"})

    def test_old_and_bare_class_files(self):
        source = "public class A { public static boolean f(String s) { return !s.isEmpty(); } }"
        self.compile("A", source, "-g:none", "--release", 8)
        old = bytearray((self.dir / "own/A.class").read_bytes())
        old[7] = 49
        self.write("own/A.class", bytes(old))
        self.write("own/Damaged.class", "no class")
        self.assertEqual(self.campaign("A.f", "--classpath=own", runs=300)["b0"], 3)


class Findings(JavaTest):
    def find(self, method, kind, *arguments):
        """Returns the report of the one finding, which must have shrunk to an x."""
        stats = self.campaign("sample.Faults." + method, "--stop-on-failure", *arguments, status=1)
        [failure] = stats["failures"]
        self.assertEqual((failure["kind"], failure["reproducible"]), (kind, True))
        self.assertEqual(self.finding(failure, "input").read_bytes(), b"x")
        return self.finding(failure, "report.txt").read_text()

    def replay(self, report):
        program, *arguments = self.replay_of(report)
        return self.run_harness(*arguments, harness=program, status=1, env={"CLASSPATH": "none"})

    def test_throwables_are_told_apart_by_type_and_cost_no_restart(self):
        stats = self.campaign("sample.Faults.twoTypes", "--jvm-option=-Dstarts=starts", status=1)
        inputs = [self.finding(each, "input").read_text() for each in stats["failures"]]
        self.assertEqual(sorted(inputs), ["x", "y"])
        self.assertGreater(min(each["count"] for each in stats["failures"]), 10)
        # The search's JVM, and for each finding one to confirm, one to shrink and one to confirm.
        self.assertEqual((self.dir / "starts").read_text(), "." * 7)
        self.assertNotIn("\x1b", self.output)

    def test_a_wrapped_throwable_is_known_by_its_first_cause(self):
        report = self.find("wrapped", "crash")
        self.assertIn("cause: java.lang.RuntimeException: outer, caused by "
                      'java.lang.NumberFormatException: For input string: "x"\n', report)
        self.assertRegex(report, r"\n    sample.Faults.wrapped  sample/Faults.java:\d+\n")
        self.assertRegex(report, r"place: sample/Faults.java:\d+\n")
        self.assertIn("second line", report)
        self.assertIn("\tat sample.Faults.wrapped(Faults.java:", self.replay(report))

    def test_assertions_are_on_unless_they_are_turned_off(self):
        self.assertIn("java.lang.AssertionError", self.find("asserts", "crash"))
        self.campaign("sample.Faults.asserts", "--jvm-option=-da", "--jvm-option=-XX:+UseG1GC",
                      out="other")

    def test_another_thread(self):
        self.assertIn("sample.Faults.lambda$inThread", self.find("inThread", "crash"))

    def test_a_failed_initialiser_does_not_affect_later_cases(self):
        stats = self.campaign("sample.Faults.loadsBadly", "--shrink-time=0", runs=40, status=1)
        [failure] = stats["failures"]
        self.assertGreater(failure["count"], 1)

    def test_a_stack_overflow(self):
        self.assertIn("more frames that repeat the last 2", self.find("recurs", "stack-overflow"))

    def test_a_full_heap(self):
        report = self.find("hoards", "out-of-memory", "--jvm-option=-Xmx24m", "--timeout=60s")
        self.assertIn("sample.Faults.hoards  ", report)
        self.assertIn("failed: java.lang.OutOfMemoryError", self.replay(report))

    def test_an_exit(self):
        report = self.find("exits", "exit")
        self.assertRegex(report, r"java.lang.System.exit .*\n    sample.Faults.exits ")
        self.assertIn("failed: the subject called exit", self.replay(report))

    def test_a_loop_is_named_by_the_method_that_holds_it(self):
        self.assertIn("stack:\n    sample.Faults.spins  ", self.find("spins", "timeout"))

    def test_a_sleep(self):
        self.assertIn("sample.Faults.sleeps  ", self.find("sleeps", "timeout", "--timeout=300ms"))

    def test_a_slow_initialiser_is_no_hang(self):
        self.assertEqual(self.campaign("sample.Faults.loadsSlowly", "--timeout=500ms")["cut"], 0)
        self.assertIn("sample.Faults.has", self.functions())

    def test_a_crash_in_native_code(self):
        stats = self.campaign("sample.Faults.crashesNatively", "--stop-on-failure",
                              "--shrink-time=0", status=1)
        self.assertIn(stats["failures"][0]["kind"], ("crash", "sanitizer"))
        self.assertFalse(list(self.dir.glob("hs_err*")))

    def test_a_string_is_read_as_utf8(self):
        seed = self.write("seed", "\0é\U0001f600".encode() + b"\xff")
        self.campaign("sample.Faults.decodes", "--seeds", seed, "--shrink-time=0", runs=1, status=1)
        self.assertIn("AssertionError: decoded", self.output)


class Commands(JavaTest):
    def test_test_list_sample_and_shrink(self):
        target = "--target=sample.Faults.asserts"
        self.assertEqual(self.run_harness("list", target), "sample.Faults.asserts\n")
        self.assertIn("failed (crash): java.lang.AssertionError",
                      self.run_harness("sample", target, "--seed=1", "-n", 60, status=1))
        self.assertIn("FAIL", self.run_harness(target, "--seed=1", "--shrink-time=0", status=1))
        [case] = self.dir.glob("bediv-out/sample.Faults.asserts/failures/*/original.case")
        self.assertIn("input (1 byte)", self.run_harness("shrink", case, target, status=1))
        self.assertIn("a saved case fails", self.run_harness(target, status=1))

    def test_the_tool_needs_only_the_folder(self):
        stats = self.campaign("sample.Faults.asserts", runs=300, status=1)
        no_classpath = {"env": {"CLASSPATH": "none"}}
        self.tool("export", "out", "inputs", **no_classpath)
        self.assertEqual(len(list((self.dir / "inputs").iterdir())), stats["corpus"])
        self.tool("distill", "out", **no_classpath)
        self.tool("merge", "out", "--out", "merged")
        report = self.finding(stats["failures"][0], "report.txt", "merged").read_text()
        self.assertIn("AssertionError", self.run_harness(*self.replay_of(report)[1:], status=1,
                                                         **no_classpath))

    def test_a_report_has_the_sources_and_what_was_never_covered(self):
        self.campaign(SHAPES)
        self.assertNotIn("warning", self.tool("report", "out", "--sources", SOURCES, "--lcov=lcov"))
        self.assertIn("wide += Late.value()", (self.dir / "out/report.html").read_text())
        self.assertIn("FNDA:0,sample.Shapes$Early.square", (self.dir / "lcov").read_text())
        shutil.copytree(SOURCES, self.dir / "src/main/java")
        self.tool("report", "out", "--lcov=lcov")
        self.assertIn("src/main/java/sample/Shapes.java", (self.dir / "lcov").read_text())
        shutil.rmtree(self.bin / "cache")
        self.assertIn("never covered are left out", self.tool("report", "out"))

    def test_compare_and_slurm_pass_the_subject_on(self):
        subject = "bediv-jvm", "--target", SHAPES, "--classpath", self.classes
        self.tool("compare", *subject, "--strategy=hill,zest", "--trials=1", "--runs=200")
        self.assertEqual([row["subject"] for row in self.table("trials.csv", "bediv-compare")],
                         [SHAPES] * 2)
        self.assertIn(f"--target={SHAPES}", self.tool("slurm", *subject, "--print"))
        self.assertIn("no class a.B", self.tool("compare", *subject, "--target=a.B.c", status=2))

    def test_an_interruption_ends_every_jvm(self):
        process = self.start("fuzz", "--target=sample.Faults.failsOften", "--out=out",
                             start_new_session=True)
        wait_until(lambda: list(self.dir.glob("out/failures/*/shrunk.case")))
        process.send_signal(signal.SIGINT)
        self.assertIn("Interrupted", process.communicate()[0])
        self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)

    def test_what_is_missing_is_named(self):
        self.write("old/release", 'JAVA_VERSION="1.8.0"\n')
        self.write("broken.jar", "no jar")
        shapes = "--target=" + SHAPES
        for arguments, env, message in [
                ([], {}, "--target pkg.Class.method"),
                (["--target=run"], {}, "not 'run'"),
                (["--target=sample.Shapes"], {}, "add a method to the class sample.Shapes"),
                (["--target=sample.Nope.run"], {}, "no class sample.Nope on the class path /"),
                (["--target=sample.Shapes.nope"], {}, "no method nope. Its targets are: run"),
                (["--target=sample.Faults.counts"], {}, "counts(java.lang.String)' cannot be"),
                (["--target=sample.Faults.has"], {}, "A target is public and static"),
                (["--target=sample.Faults.Broken.run"], {}, 'For input string: "broken"'),
                (["--target=sample.Faults.refuses"], {}, "does not return false"),
                ([shapes, "--classpath=gone.jar"], {}, "gone.jar, which does not exist"),
                ([shapes, "--classpath=broken.jar"], {}, "broken.jar as a jar"),
                ([shapes, "--instrument=org.none"], {}, "--instrument org.none matches no class"),
                ([shapes, "--jvm-option=-Xnonsense"], {}, "Unrecognized option: -Xnonsense"),
                ([shapes, "--clsspath=."], {}, "the nearest is --classpath"),
                ([shapes], {"JAVA_HOME": "/nowhere"}, "no JDK in /nowhere"),
                ([shapes], {"JAVA_HOME": "old"}, "needs Java 11"),
                ([shapes], {"JAVA_HOME": "", "PATH": "/nowhere"}, "JAVA_HOME is not set")]:
            with self.subTest(arguments):
                self.assertIn(message, self.run_harness("fuzz", "--runs=20", *arguments, env=env,
                                                        status=2))

    def test_an_installation_can_be_moved(self):
        must("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        moved = (self.dir / "first").rename(self.dir / "moved here")
        self.assertGreater(self.campaign(SHAPES, harness=moved / "bin/bediv-jvm")["b0"], 5)


@unittest.skipUnless(Path(RHINO).exists(), "Rhino is not installed")
class Rhino(JavaTest):
    def test_its_illegal_state_is_found_and_shrunk(self):
        must("javac", "-cp", RHINO, "-d", self.classes, SOURCES / "Script.java")
        stats = self.campaign(
            "Script.compiles", f"--classpath={self.classes}:{RHINO}", "--generator=js",
            "--generator-option=profile=paper", "--strategy=random", "--stop-on-failure",
            "--timeout=60s", "--shrink-time=2m", runs=20000, status=1)
        failure = stats["failures"][0]
        self.assertIn("cause: java.lang.IllegalStateException",
                      self.finding(failure, "report.txt").read_text())
        self.assertLess(len(self.finding(failure, "input").read_text()), 60)
        self.assertGreater(stats["b0"], 1000)
