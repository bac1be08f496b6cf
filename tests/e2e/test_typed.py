"""<bediv.hpp>: derived values, their text, and what a failure says of them."""

import re
import shutil

from support import CXX, HARNESSES, ROOT, STRICT, HarnessTest, execute, must, plain_build


def arguments(output):
    return re.findall(r"(?m)^    (.* = .*;)$", output)


class Derived(HarnessTest):
    source = "typed.cc"
    flags = ["-std=c++17", *STRICT, "-Wold-style-cast", "-Wsign-conversion"]

    def failure(self, name, *options):
        return self.run_harness(name, "--seed=1", "--runs=200000", *options, status=1)

    def test_values_equal_their_copies_and_keep_their_bounds(self):
        self.run_harness("values", "other_values", "own_rules_hold", "keeps_bounds", "--runs=300",
                         "--seed=1")

    def test_a_conversion_does_not_make_two_structs_equal(self):
        self.assertIn("1} != Converts{false, 0}", self.failure("conversion_is_no_equality"))

    def test_recursions_end(self):
        stats = self.fuzz("recursions_end", "--strategy=random", runs=500)
        self.assertGreater(stats["valid"], 450)

    def test_awkward_values_are_reached(self):
        self.fuzz("reaches_awkward_values", "--strategy=random", runs=20000)
        self.assertRegex(self.output, r"awkward: 13 values")

    def test_generators_and_printers_are_not_measured(self):
        for name, traces in (("has_no_branch", 1), ("measures_around_draws", 4)):
            self.assertEqual(self.fuzz(name, runs=500, out=name)["unique_valid_traces"], traces)

    def test_a_failure_lists_its_arguments_and_marks_the_free_parts(self):
        output = self.failure("round_trip")
        self.assertEqual(arguments(output), [
            'Order order = {"" /* any */, shop::Side::sell, 0.0f /* any */, '
            '{0 /* any */, 0 /* any */}, std::nullopt /* any */};',
            "bool pretty = false /* any */;"])
        self.assertIn('failed: shop::Order{"", shop::Side::sell, 0.0f, {0}, std::nullopt} != ',
                      output)
        replayed = execute("sh", "-c", output.split("replay:\n")[1].splitlines()[0])
        self.assertEqual(replayed.returncode, 1)
        self.assertIn("bool pretty = false;", replayed.stdout)

    def test_a_tree_shrinks(self):
        self.assertEqual(arguments(self.failure("deep_tree").replace(" /* any */", "")), [
            "Tree tree = {0, std::make_unique<Tree>(Tree{0, nullptr, "
            "std::make_unique<Tree>(Tree{6, nullptr, nullptr})}), nullptr};"])

    def test_a_level_goes_together_with_an_index(self):
        case = self.write("a.case", "bediv-case 1\nproperty index_is_not_depth\n" +
                          "chance true\n" * 4 + "chance false\nint 4\n" + "int 0\n" * 4 + "end")
        output = self.run_harness("shrink", case, status=1).replace(" /* any */", "")
        self.assertEqual(arguments(output),
                         ["Nest nest = {std::make_unique<Nest>(Nest{nullptr, 1}), 0};"])

    def test_a_string_that_is_too_long_shrinks_to_plain_letters(self):
        for seed in range(5):
            self.assertEqual(arguments(self.failure("is_short", "--seed", seed, "--out", seed)),
                             [f'std::string text = "{"a" * 20}";'])

    def test_values_that_must_differ_are_not_free(self):
        self.assertEqual(arguments(self.failure("is_absent")),
                         ["std::vector<int> numbers = {0};", "int wanted = 1;"])

    @plain_build
    def test_nor_are_those_with_a_few_values_that_pass(self):
        self.assertNotIn("/* any */", self.failure("rare_values_pass"))

    def test_of_two_that_are_free_only_alone_one_is_marked(self):
        self.assertEqual("".join(arguments(self.failure("either_zero"))).count("/* any */"), 1)

    def test_a_crash_has_its_arguments_and_only_the_users_frames(self):
        output = self.failure("crashes")
        self.assertEqual(arguments(output),
                         ['std::string word = "boom";', "int other = 0 /* any */;"])
        self.assertRegex(output, r"crashes\(.*basic_string<\.\.\.>.*typed.cc:\d+\narguments:")

    def test_a_value_drawn_in_the_body_is_one_draw(self):
        self.assertRegex(self.failure("draws_in_body"),
                         r"draws:\n    \{\} /\* any \*/ +typed.cc:\d+: auto sides.*\n"
                         r"    15 +typed.cc:\d+: int n.*\nreplay")

    def test_long_values_are_shown_where_they_differ(self):
        self.assertRegex(self.failure("long_vectors_differ"), r"!= \.\.\.[7, ]{100,130}8, 7")

    def test_bounds_that_cannot_be_met_are_errors(self):
        self.assertIn("enough different elements",
                      self.run_harness("impossible_set", "--runs=20", status=2))
        self.assertIn("did not grow", self.run_harness("cannot_grow", status=2))
        self.assertRegex(self.run_harness("backward_range", status=2),
                         r"lo is above hi.*typed.cc:\d+")

    def test_a_saved_case_makes_the_value_that_it_did(self):
        sample = ROOT / "tests/samples/typed-1"
        output = self.run_harness("replay", sample / "values.case")
        output = output.replace("<int, std::vector<int>>", "<int>")  # as clang spells it
        self.assertEqual(arguments(output), (sample / "values.txt").read_text().splitlines())

    def test_pasted_arguments_are_the_same_values(self):
        output = "".join(self.run_harness("sample", name, "-n", 25, "--seed=1")
                         for name in ("values", "other_values"))
        lines = [line for line in arguments(output) if len(line) < 2500]
        program = "".join(
            f"{{ {line} puts(bd::show({line.split(' = ')[0].split()[-1]}).c_str()); }}\n"
            for line in lines)
        source = self.write("pasted.cc", f'#include "{HARNESSES}/typed.hpp"\n'
                                         f"int main() {{\n{program}}}\n")
        shown = must(self.build("pasted", "-std=c++17", "-Wall", "-Werror", source)).splitlines()
        self.assertGreater(len(lines), 150)
        for line, again in zip(lines, shown, strict=True):
            self.assertTrue(again.endswith(line.split(" = ", 1)[1][:-1]), f"{line}\n{again}")


@plain_build
class Compilers(HarnessTest):
    def compile(self, text, *flags, compiler=None):
        source = self.write("a.cc", text)
        return execute(CXX, "-fsyntax-only", "-std=c++17", *flags, source,
                       env=compiler and {"BEDIV_CXX": compiler})

    def test_each_standard_has_no_warning(self):
        for compiler in filter(shutil.which, ["g++", "clang++", "clang++-19"]):
            for flags in (["-std=c++20"], ["-fno-exceptions", "-fno-rtti"]):
                result = self.compile(f'#include "{HARNESSES}/typed.cc"', *STRICT, *flags,
                                      compiler=compiler)
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_a_type_that_cannot_serve_gets_one_short_error(self):
        types = ("enum class E { a }; class C { int x; public: C(int); }; struct S { int n; C c; };"
                 "struct B { virtual ~B() = 0; }; struct D : S { int m; };")
        for header, code, advice in [
                ("hpp", "BD_FORALL(p, c, E) {}", "BD_ENUM"),
                ("hpp", "BD_FORALL(p, c, C) {}", "bd::arbitrary<T>"),
                ("hpp", "BD_FORALL(p, c, std::vector<S>) {}", "bd::arbitrary<T>"),
                ("hpp", "BD_PROPERTY(p, c) { bd::any<std::optional<std::pair<int, E>>>(c); }",
                 "BD_ENUM"),
                ("hpp", "BD_FORALL(p, c, D) {}", "bd::arbitrary<T>"),
                ("hpp", "BD_FORALL(p, c, int *) {}", "bd::arbitrary<T>"),
                ("hpp", "BD_FORALL(p, c, std::unique_ptr<B>) {}", "bd::arbitrary<T>"),
                ("hpp", "BD_PROPERTY(p, c) { BD_CHECK_EQ(c, C(1), C(2)); }", "operator=="),
                ("hpp", "BD_PROPERTY(p, c) { BD_CHECK_EQ(c, std::vector<int>(), 1); }",
                 "operator=="),
                ("h", "BD_PROPERTY(p, c) { std::vector<int> v; BD_CHECK_EQ(c, v, v); }",
                 "include <bediv.hpp>")]:
            with self.subTest(code):
                errors = self.compile(f"#include <bediv.{header}>\n#include <vector>\n"
                                      f"{types}\n{code}\n").stderr
                self.assertEqual(errors.count("error:"), 1, errors)
                self.assertIn(advice, errors)
                self.assertLess(errors.count("\n"), 25, errors)

    def test_without_exceptions_a_rejected_case_leaks_no_argument(self):
        source = self.write("a.cc", "#include <bediv.hpp>\nBD_FORALL(p, c, const std::string &s)"
                                    "{ BD_ASSUME(c, s.size() < 20); }")
        self.run_harness("--runs=500", "--seed=1", harness=self.build(
            "a", "-std=c++17", "-fno-exceptions", "-fsanitize=address", source))

    def test_each_file_keeps_its_own_generator(self):
        files = [self.write(f"{name}.cc", f"""#include <bediv.hpp>
            template <> struct bd::arbitrary<int> {{
                static int draw(bd_case *) {{ return {n}; }} }};
            BD_FORALL({name}, c, std::pair<int, bool> p) {{ BD_CHECK_EQ(c, p.first, {n}); }}""")
                 for name, n in (("one", 1), ("two", 2))]
        self.run_harness("--runs=5", harness=self.build("both", "-std=c++17", *files))
