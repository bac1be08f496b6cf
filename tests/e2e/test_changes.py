import difflib
import json
import re
import os

from support import CC, FLAGS, HARNESSES, TOOL, HarnessTest, execute, must

SOURCE = (HARNESSES / "changed.c").read_text().splitlines(keepends=True)
MARKS = ["inlined", "unreachable", "always", "first case", "missing case", "only a comment",
         "after the loop"]


def line_of(mark):
    return next(number for number, line in enumerate(SOURCE, 1) if f"/* {mark} */" in line)


def without(*marks):
    return [line for number, line in enumerate(SOURCE, 1) if number not in map(line_of, marks)]


def diff_of(old, name="tests/harnesses/changed.c", context=3):
    return "".join(difflib.unified_diff(old, SOURCE, f"a/{name}", f"b/{name}", n=context))


class Changes(HarnessTest):
    source = "changed.c"

    def changes(self, diff, name="lines", *arguments, out="out", **options):
        self.fuzz(name, "--diff", self.write("change.diff", diff), *arguments, out=out, **options)
        return self.reported(out)

    def reported(self, out):
        report = json.loads(must(TOOL, "report", self.dir / out, "--json"))
        return {each["line"]: each for each in report["changes"]}

    def test_each_line_has_the_traces_that_ran_it(self):
        """There is a trace for each of 5 kinds and 10 numbers."""
        for level in ("-O0", "-O1", "-O2", "-O2 -no-pie -fno-pie"):
            harness = self.build("leveled", HARNESSES / "changed.c", *level.split(),
                                 "-fno-unroll-loops")
            lines = self.changes(diff_of(without(*MARKS)), harness=harness, out=level)
            traces = {mark: lines.get(line_of(mark), {}).get("traces") for mark in MARKS}
            self.assertIn(traces.pop("after the loop"), (45, 50), level)
            self.assertEqual(traces, {"inlined": 10, "unreachable": 0, "always": 50,
                                      "first case": 10, "missing case": 0, "only a comment": None},
                             level)
        self.assertIn("Changed lines: 4 of 6 with code ran", self.output)
        self.assertRegex(self.output, rf"never +\S+changed.c:{line_of('missing case')} +sink %= 17")
        self.assertRegex(self.output,
                         rf"not measured:\n +\S+changed.c: {line_of('only a comment')}\n")
        self.tool("report", self.dir / level)
        rows = self.browse(f"{level}/report.html").one("table", "changes").rows
        self.assertIn([f"tests/harnesses/changed.c:{line_of('first case')}", "10",
                       SOURCE[line_of("first case") - 1].rstrip()], rows)

    def test_optimising_and_sanitizers_change_no_verdict(self):
        lines = (HARNESSES / "error_paths.c").read_text().splitlines(keepends=True)
        diff = "".join(difflib.unified_diff([], lines, "/dev/null", "b/error_paths.c"))
        marks = {number: "/* runs */" in text for number, text in enumerate(lines, 1)
                 if re.search(r"/\* (runs|never) \*/", text)}
        for number, flags in enumerate(("-O0", "-O1", "-O1 -fsanitize=address,undefined")):
            harness = self.build("paths", HARNESSES / "error_paths.c", *flags.split())
            got = self.changes(diff, "paths", harness=harness, out=f"out{number}")
            ran = {line for line, each in got.items() if each["traces"]}
            self.assertEqual(ran & set(marks), {line for line in marks if marks[line]}, flags)

    def test_a_harness_with_no_lines_is_refused(self):
        harness = self.build("stripped", HARNESSES / "changed.c", "-s")
        self.assertIn("has no table of lines", self.run_harness(
            "fuzz", "lines", "--runs=10", "--diff", self.write("diff", diff_of(without("always"))),
            harness=harness, status=2))

    def test_the_search_spends_its_runs_on_the_change(self):
        def share(out, *arguments):
            self.fuzz("wide", *arguments, runs=20000, out=out)
            details = json.loads((self.dir / out / "details.json").read_text())
            return details["generator"]["events"][0]["values"][0]["runs"] / 20000
        aimed = share("aimed", "--diff", self.write("d", diff_of(without("one of many"))))
        self.assertGreater(aimed, 2 * share("unaimed"))

    def test_a_diff_may_be_saved_in_any_way(self):
        plain = diff_of(without("first case"))
        coloured = "".join(f"\033[32m{line}\033[m\n" for line in plain.splitlines())
        for number, diff in enumerate((
                "\ufeff" + plain.replace("\n", "\r\n"), plain.encode("utf-16"), coloured,
                f"From: me\nSubject: a fix\n\n---\n{plain}-- \n2.39\n", plain.rstrip(),
                plain.replace("\n", "  \n"),
                plain.replace("a/", "").replace("b/", ""),
                diff_of(without("first case"), context=0),
                plain.replace("b/tests/harnesses/changed.c", "/other/new/changed.c\t2026-01-01"))):
            lines = self.changes(diff, out=f"out{number}", runs=1000)
            self.assertEqual([(line, each["traces"]) for line, each in lines.items()],
                             [(line_of("first case"), 10)], diff)
        piped = execute(self.harness, "fuzz", "--diff", "-", "--runs", 100, "lines", "elsewhere",
                        cwd=self.dir, stdin=plain)
        self.assertIn("Changed lines: 1 of 1", piped.stdout)

    def test_what_is_no_diff_of_this_source_is_refused(self):
        plain = diff_of(without("first case"))
        for diff, message in (("12c12\n< a\n---\n> b\n", "not a unified diff"),
                              (plain[:plain.index("+        sink")], "middle of a hunk"),
                              (plain.replace("sink ^= 5", "sink ^= 6"), "does not fit")):
            self.assertIn(message, self.run_harness("fuzz", "lines", "--runs", 10, "--diff",
                                                    self.write("d", diff), status=2))

    def test_a_change_to_nothing_that_is_built_says_so(self):
        self.assertEqual(self.changes(diff_of(without("always"), "src/other.c")), {})
        self.assertIn("none has instrumented code", self.output)
        self.assertEqual(self.changes(""), {})
        self.assertIn("there are none", self.output)

    def test_a_removal_stands_for_the_next_line(self):
        at = line_of("first case") - 1
        lines = self.changes(diff_of([*SOURCE[:at], "check();\n", *SOURCE[at:]], context=0))
        self.assertEqual([(line, each["traces"], each["beside_removal"])
                          for line, each in lines.items()], [(at + 1, 10, True)])

    def test_a_line_that_only_fails_is_not_called_unreached(self):
        lines = self.changes(diff_of(without("fails")), "failing", status=1)
        self.assertTrue(lines[line_of("fails")]["in_failure"])
        self.assertIn("only failing!", self.output)

    def test_in_a_project_those_that_reach_it_get_the_budget(self):
        self.output = self.run_harness("fuzz", "wide", "lines", "elsewhere", "--runs", 30000,
                                       "--seed", 1, "--out", "out",
                                       "--diff", self.write("d", diff_of(without("always"))))
        self.assertGreater(self.stats("out/lines")["runs"], 20000)
        self.assertEqual(self.reported("out")[line_of("always")]["traces"], 50)
        self.assertRegex(self.output, r" 50 +\S+changed.c")

    def test_a_revision_counts_edits_and_new_files(self):
        def git(*arguments):
            must("git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments,
                 cwd=self.dir)
        self.assertIn("git repository", self.run_harness(
            "fuzz", "lines", "--changed", "HEAD", status=2,
            env={"GIT_CEILING_DIRECTORIES": str(self.bin)}))
        source = self.write("my source/é.c", "".join(without("first case")))
        git("init")
        git("add", ".")
        git("commit", "-m", "first")
        source.write_text("".join(SOURCE))
        extra = self.write("extra.c", "#include <bediv.h>\nBD_PROPERTY(extra, c)\n{\n"
                                      "    bd_maybe(c);\n}\n")
        must(CC, *FLAGS, source, extra, "-o", self.dir / "harness")
        self.dir /= "my source"
        self.fuzz("lines", "--changed", "HEAD", harness="../harness")
        self.assertRegex(self.output, rf" 10 +my source/é.c:{line_of('first case')} ")
        self.assertRegex(self.output, r"never +../extra.c:4")
        self.assertIn("cannot compare with 'nowhere'",
                      self.run_harness("fuzz", "lines", "--changed", "nowhere", status=2))
        os.utime(source, (2e9, 2e9))
        self.fuzz("lines", "--changed", "HEAD", harness="../harness")
        self.assertIn("was written after the harness was built", self.output)

    def test_a_whole_program_and_its_shared_library(self):
        library = self.write("library.c", "int twice(int x)\n{\n    if (x == 'q')\n"
                                          "        return x * x;\n    return 2 * x;\n}\n")
        main = self.write("main.c", "#include <stdio.h>\nint twice(int);\n"
                                    "int main(void) { return twice(getchar()) == 1; }\n")
        must(CC, *FLAGS, "-O0", "-shared", "-fPIC", library, "-o", self.dir / "libtwice.so")
        must(CC, *FLAGS, main, self.dir / "libtwice.so", "-o", self.dir / "program")
        diff = self.write("d", "--- library.c\n+++ library.c\n"
                               "@@ -3,0 +4 @@\n+        return x * x;\n")
        self.assertRegex(self.tool("fuzz", "--diff", diff, "--runs=3000", "--seed=1", "--out=out",
                                   "--", "./program"), r" 1 +library.c:4")
