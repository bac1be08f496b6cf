"""The public API, from C and C++: verdicts, misuse, compile errors and bd_test."""

from support import CC, CXX, HARNESSES, ROOT, STRICT, HarnessTest, execute, must


class Verdicts:
    def test_the_other_properties_pass(self):
        names = [name for name in self.run_harness("list").split()
                 if not name.startswith(("fails_", "misuses_", "runs_"))]
        output = self.run_harness("test", *names, "--seed", 1, "--runs", 2000)
        self.assertEqual([line.split()[:2] for line in output.splitlines()],
                         [["ok", name + ":"] for name in names])

    def expect(self, status, messages):
        for name, message in messages.items():
            self.assertRegex(self.run_harness(name, "--seed", 1, status=status), message)


class C(Verdicts, HarnessTest):
    source = "api.c"
    flags = ["-std=c11", *STRICT]

    def test_failures_say_why(self):
        self.expect(1, {
            "fails_on_sign": r"BD_CHECK_EQ\(-1, UINT64_MAX\) failed: -1 != 18446744073709551615",
            "fails_on_fraction": "1.25 != 1.5",
            "fails_on_text": r'"a\\x00b" != "a"',
            "fails_first": r"cause: BD_EXPECT\(5 % 2 == 0\) failed",
            "fails_when_deferred": "cause: in a deferred call"})

    def test_misuse_says_why(self):
        self.expect(2, {
            "misuses_bounds": r"bd_int: lo \(5\) is above hi \(3\), at .*api.c:\d+",
            "misuses_counts": r"bd_bytes: min \(5\) is above max \(3\)",
            "misuses_chance": r"p \(50\) is not between 0 and 1",
            "misuses_root": "the root \"no name\" is not an element's name",
            "misuses_depth": "above the limit of 1000",
            "misuses_thread": "outside the property's thread",
            "misuses_assumptions": r"none of .* was valid.* assumes 2 \+ 2 == 5",
            "misuses_choose": "bd_weighted assumes there is something to choose from"})
        for command in ("fuzz", "sample"):
            self.assertIn("lo (5)", self.run_harness(command, "misuses_bounds", status=2))

    def test_a_generator_that_runs_away_is_invalid(self):
        stats = self.fuzz("runs_away", "--strategy", "random", runs=100)
        self.assertTrue(20 < stats["over_budget"] == stats["invalid"] < 80)
        self.assertIn("--max-choices", self.output)

    def test_a_failing_setup_is_an_error(self):
        output = self.run_harness("equal_things", status=2, env={"BREAK_SETUP": "1"})
        self.assertRegex(output, "BD_SETUP.*\n    no such database")
        self.fuzz("equal_things", "--time", "100ms", status=2, env={"HANG_IN_SETUP": "1"})
        self.assertIn("before BD_SETUP ended", self.output)


class Cxx(Verdicts, HarnessTest):
    source = "api.cc"
    flags = ["-std=c++11", "-Wold-style-cast", "-Wzero-as-null-pointer-constant", *STRICT]

    def test_failures_say_why(self):
        self.expect(1, {
            "fails_by_exception": r"index 9 of 3\nplace: .*\(std::out_of_range\)",
            "fails_by_any_throw": "no std::exception",
            "fails_though_caught": r'"one" != "two"(.|\n)*caught',
            "fails_inside_noexcept": r"cause: BD_CHECK\(alive < 0\)"})


class CxxWithoutExceptions(Verdicts, HarnessTest):
    source = "api.cc"
    flags = ["-std=c++20", "-O2", "-fno-exceptions", "-fno-rtti", *STRICT]


class CompileErrors(HarnessTest):
    def refuses(self, compiler, language, body, message):
        source = f"#include <bediv.h>\nBD_PROPERTY(p, c) {{ {body} }}"
        result = execute(compiler, "-fsyntax-only", "-x", language, "-", stdin=source)
        self.assertNotEqual(result.returncode, 0, body)
        self.assertRegex(result.stderr, "error.*" + message)

    def test_misuse_does_not_compile(self):
        for compiler, language in ((CC, "c"), (CXX, "c++")):
            for body in ("goto in; { BD_SPAN(c); in:; }", "goto in; BD_REPEAT(c, 0, 1) { in:; }",
                         "switch (bd_choose(c, 2)) { case 0:; BD_SPAN(c); case 1:; }"):
                self.refuses(compiler, language, body, "jump")
            self.refuses(compiler, language, "int *p = 0; BD_PICK(c, p);", "array")
            self.refuses(compiler, language,
                         "struct big { long a[8]; } (*f)(bd_case *) = 0; BD_DEFER(c, f, c);",
                         "so large a result")
        self.refuses(CXX, "c++", "struct s { ~s() {} }; BD_NEW(c, s);", "no constructor")
        for kind in ("__int128", "double _Complex"):
            self.refuses(CC, "c", kind + " n = 0; BD_CHECK_EQ(c, n, 0);", "too many arguments")

    def test_the_header_stands_alone(self):
        for compiler, language in ((CC, "c"), (CXX, "c++")):
            must(compiler, *STRICT, "-fsyntax-only", "-x", language, ROOT / "include/bediv.h")


class Host(HarnessTest):
    source = "host.c"

    def test_bd_test_returns_and_leaves_the_host_alone(self):
        self.write("saved.case", "bediv-case 1\nproperty passes\nint 1\nend")
        self.assertIn("results 0 1 2 0, handlers 5", self.run_harness())
        self.assertEqual((self.dir / "log").read_text(), "buffered\n")
        self.assertEqual((self.dir / "goodbyes").read_text(), "goodbye\n")

    def test_unused_properties_get_a_warning(self):
        self.assertIn("has the property 'passes' but never ran it", self.run_harness("0"))
        self.assertEqual(self.run_harness("list"), "passes\nexits\n")

    def test_two_properties_of_one_name_are_refused(self):
        twin = self.write("twin.c", "#include <bediv.h>\nBD_PROPERTY(passes, c) {}")
        harness = self.build("twins", HARNESSES / "host.c", twin)
        self.assertIn("two properties", self.run_harness("list", harness=harness, status=2))
