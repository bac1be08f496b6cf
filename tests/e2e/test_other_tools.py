"""bediv under gdb, with lcov, and in a build for gcov or llvm-cov."""

import re
import unittest

from support import CC, COMPILER, HARNESSES, TARGET, HarnessTest, execute, must, plain_build


@plain_build
class Debugger(HarnessTest):
    def stops(self, harness, *arguments, env=None):
        """The stack at which gdb stops."""
        result = execute("gdb", "-q", "-batch", "-ex", "run", "-ex", "echo STACK\\n", "-ex", "bt",
                         "--args", harness, *arguments, cwd=self.dir, env=env)
        return result.stdout.split("STACK")[1]

    def test_replay_stops_at_each_kind_of_failure(self):
        flags = "-fsanitize=address,undefined"
        self.harness = self.build("stops", flags, self.write("stops.cc", """
            #include <bediv.h>
            #include <stdexcept>
            static volatile int one = 1;
            static void check(bd_case *c) { BD_CHECK(c, !one); }
            static void equal(bd_case *c) { BD_CHECK_EQ(c, one, 2); }
            static void overrun(bd_case *) { int *block = new int; block[one] = 0; delete block; }
            static void overflow(bd_case *) { one = 2147483647 + one; }
            static void raise_error(bd_case *) { throw std::runtime_error("no"); }
            static void leave(bd_case *) { exit(0); }
            #define CALL(name) BD_PROPERTY(name##_fails, c) { bd_maybe(c); name(c); }
            CALL(check) CALL(equal) CALL(overrun) CALL(overflow) CALL(raise_error) CALL(leave)"""))
        for name in "check", "equal", "overrun", "overflow", "raise_error", "leave":
            with self.subTest(name):
                case = self.write("a.case", f"bediv-case 1\nproperty {name}_fails\nmaybe true\nend")
                self.assertRegex(self.stops(self.harness, "replay", case),
                                 fr"in {name} \(.*stops\.cc:\d+\n.*{name}_fails")

    def test_so_does_a_file_under_libfuzzers_command_line(self):
        harness = self.build("target", "-fsanitize=address", HARNESSES / "target.c")
        for text in "overrun", "abort":
            self.assertIn("in obey", self.stops(harness, self.write("input", text),
                                                env={"TARGET_OBEYS": "1"}))


@plain_build
class Profiles(HarnessTest):
    """A build for gcov or llvm-cov writes its own profile."""

    def setUp(self):
        super().setUp()
        for number, text in enumerate(("A", "B", "Zabort")):
            self.write(f"seeds/{number}", text)

    def lines_run(self):
        """The lines of target.c that have run, and then none has."""
        notes, = self.dir.glob("*.gcno")
        gcov = ["llvm-cov", "gcov"] if COMPILER.endswith("clang") else ["gcov"]
        listing = must(*gcov, "-t", notes, cwd=self.dir)
        notes.with_suffix(".gcda").unlink()
        rows = [line.split(":", 2) for line in listing.splitlines() if line.count(":") >= 2]
        return {code.strip() for count, _, code in rows if count.strip()[0].isdigit()}

    def test_gcov_under_replay_and_export(self):
        plain = self.build("plain", HARNESSES / "target.c")
        self.fuzz(TARGET, "--seeds=seeds", runs=0, harness=plain)
        must(CC, "--coverage", "-c", HARNESSES / "target.c", cwd=self.dir)
        self.harness = self.build("counted", "--coverage", self.dir / "target.o")
        self.run_harness("replay", *(self.dir / "out/corpus").iterdir())
        self.assertLessEqual({"sink = 1;", "sink = 2;"}, self.lines_run())
        self.run_harness("export", "out", "inputs")
        self.assertLessEqual({"sink = 1;", "sink = 2;"}, self.lines_run())
        for trap, kept in ("A", "sink = 2;"), ("B", "sink = 1;"):
            self.run_harness("export", "out", trap, env={"TARGET_TRAP": trap})
            self.assertIn(kept, self.lines_run())

    @unittest.skipUnless(COMPILER.endswith("clang"), "it is clang's")
    def test_llvm_cov_under_replay_and_export(self):
        self.harness = self.build("counted", "-fprofile-instr-generate", HARNESSES / "target.c")
        self.fuzz(TARGET, "--seeds=seeds", runs=0)
        cases = list((self.dir / "out/corpus").iterdir())
        for number, command in enumerate((["replay", *cases], ["export", "out", "inputs"])):
            self.run_harness(*command, env={"LLVM_PROFILE_FILE": f"{number}.profraw"})
            shown = must("llvm-profdata", "show", f"--function={TARGET}", f"{number}.profraw",
                         cwd=self.dir)
            self.assertIn(f"Function count: {len(cases)}\n", shown)


class Lcov(HarnessTest):
    def test_the_tracefile_is_as_consistent_as_lcov_2_demands(self):
        """A function lasts until the next, and is hit just if one of those lines is."""
        self.harness = self.build("nested", "-O2", self.write("nested.cc", """#include <algorithm>
            #include <map>
            #include <string>
            #include <vector>
            static volatile int sink;
            extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
            {
                std::vector<int> all(data, data + size);
                void (*volatile unused)(int) = [](int n) { if (n) sink++; };
                std::sort(all.begin(), all.end(),
                          [](int a, int b) { sink += a == 5; return a < b; });
                std::map<std::string, int> counts;
                for (int each : all)
                    if (counts[std::to_string(each)]++) sink--;
                return !unused;
            }"""))
        self.fuzz(TARGET, runs=500)
        self.tool("report", "out", "--lcov=info")
        records = (self.dir / "info").read_text().split("end_of_record")
        self.assertIn("nested.cc", "".join(records))
        for record in records:
            starts = re.findall(r"(?m)^FN:(\d+),(.*)", record)
            hits = {name: int(count) for count, name in re.findall(r"(?m)^FNDA:(\d+),(.*)", record)}
            covered = [int(line) for line in re.findall(r"(?m)^DA:(\d+),[1-9]", record)]
            lines = sorted({int(line) for line, _ in starts})
            self.assertEqual(len(hits), len(starts))
            self.assertEqual([name for name in hits if re.search(r"\.cold|\[clone", name)], [])
            for start, end in zip(lines, [*lines[1:], 1 << 30]):
                self.assertEqual(any(hits[name] for line, name in starts if int(line) == start),
                                 any(start <= line < end for line in covered), record)
