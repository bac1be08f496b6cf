"""bediv-cc, the counters that it puts in line, and an installed bediv."""

import platform
import re
import shlex
import shutil
import subprocess
import unittest

from support import (BUILD, CC, COMPILER, CXX_COMPILER, FLAGS, HARNESSES, ROOT, HarnessTest,
                     execute, must)

PROPERTY = "#include <bediv.h>\nBD_PROPERTY(p, c) { if (bd_maybe(c)) bd_int(c, 0, 9); }\n"


class Wrapper(HarnessTest):
    def test_a_program_without_properties_is_left_alone(self):
        source = self.write("plain.c", """#include <stdio.h>
            #ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
            int main(int argc, char **argv) { puts(argv[argc - 1]); return 7; }
            #endif""")
        program = self.build("plain", source)
        self.assertEqual(self.run_harness("--help", harness=program, status=7), "--help\n")
        self.assertNotIn("bd_main", must("nm", program))

    def test_it_links_only_when_the_compiler_would(self):
        source = self.write("p.c", PROPERTY)
        self.write("p.h", "int f(void);\n")
        self.write("compile.rsp", "-c\n'p.c'\n")
        for arguments in (["-c", source], ["-S", source], ["-E", source], ["-M", source],
                          ["@compile.rsp"], ["p.h"], ["--version"], ["-dumpmachine"],
                          [*FLAGS, "-x", "c", source, "-o", "p"], [*FLAGS, "p.o", "-o", "p"]):
            result = execute(CC, "-Wall", "-Werror", *arguments, cwd=self.dir)
            self.assertEqual((result.returncode, result.stderr), (0, ""), arguments)
        self.assertEqual(execute(CC, "-v").returncode, 0)
        self.assertEqual(self.fuzz("p", harness=self.dir / "p")["unique_traces"], 2)

    def test_a_wrong_compiler_is_named(self):
        for compiler, message in (("no-such-cc", "cannot run the compiler no-such-cc"),
                                  (str(CC), "must name the real compiler")):
            result = execute(CC, "-c", "x.c", env={"BEDIV_CC": compiler})
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)

    def test_a_compiler_under_another_name_is_recognised(self):
        script = self.write("my cc", f'#!/bin/sh\nexec {COMPILER} "$@"\n')
        script.chmod(0o755)
        for compiler in (str(script), f"env {COMPILER}"):
            must(CC, *FLAGS, self.write("p.c", PROPERTY), "-o", self.dir / "p",
                 env={"BEDIV_CC": compiler})
            self.assertEqual(self.fuzz("p", harness=self.dir / "p")["unique_traces"], 2)

    def test_plain_objects_link_in_and_are_not_measured(self):
        must(COMPILER, *FLAGS, "-I", BUILD / "include", "-c", self.write("p.c", PROPERTY),
             cwd=self.dir)
        self.harness = self.build("uninstrumented", self.dir / "p.o")
        stats = self.fuzz("p")
        self.assertEqual((stats["runs"], stats["b0"]), (2000, 0))
        process = self.start("fuzz", "p", stdout=subprocess.DEVNULL,
                             stderr=subprocess.PIPE)
        self.assertRegex(process.stderr.readline(), "no code is instrumented.*bediv-cc")

    def test_bd_test_inside_cmocka(self):
        self.harness = self.build("in_cmocka", HARNESSES / "in_cmocka.c", "-lcmocka")
        self.assertRegex(self.run_harness(status=1),
                         r"(?s)OK \] passing.*FAIL  crashes.*FAILED  \] crashing.*OK \] passing")

    def test_bd_test_inside_googletest(self):
        self.harness = self.build("in_gtest", HARNESSES / "in_gtest.cc", "-lgtest_main", "-lgtest")
        self.assertRegex(self.run_harness(status=1),
                         r"(?s)thrown on 3.*FAILED  \] Fuzz.Throwing.*OK \] Fuzz.Passing")

    def test_the_library_links_into_a_shared_object(self):
        tests = self.write("tests.c", """#include <bediv.h>
            BD_PROPERTY(small, c) { BD_CHECK(c, bd_int(c, 0, 9) < 9); }
            int run_tests(void) { return bd_test(0); }""")
        main = self.write("main.c", "int run_tests(void); int main(void) { return run_tests(); }")
        must(COMPILER, *FLAGS, "-shared", "-fPIC", "-I", ROOT / "include", tests,
             BUILD / "lib/libbediv.a", "-lm", "-o", self.dir / "libtests.so")
        must(COMPILER, *FLAGS, main, self.dir / "libtests.so", "-o", self.dir / "main")
        self.assertIn("FAIL  small", self.run_harness(harness=self.dir / "main", status=1))

    def test_the_library_exports_only_its_own_names(self):
        names = re.findall(r"^\w+ [A-Z] (\S+)$",
                           must("nm", "-g", "--defined-only", BUILD / "lib/libbediv.a"), re.M)
        self.assertIn("bd_main", names)
        allowed = (r"bd_|__sanitizer_(cov_|on_print|weak_hook_)|__sancov_lowest_stack$|"
                   r"__(ubsan_on_report$|odr_asan|wrap_)|LLVMFuzzer|main$|_ZNKSt7.*7compareEPKc$")
        self.assertEqual([name for name in names if not re.match(allowed, name)], [])

    def test_shared_objects_in_any_order(self):
        exports = self.write("exports", "{ global: plugin; linked; local: *; };")
        shared = [*FLAGS, "-shared", "-fPIC", HARNESSES / "plugin.c"]
        must(CC, *shared, "-DNAME=linked", "-o", self.dir / "liblinked.so")
        must(CC, *shared, "-o", self.dir / "liba.so")
        must(CC, *shared, f"-Wl,--version-script={exports}", "-Wl,-Bsymbolic", "-Wl,--no-undefined",
             "-o", self.dir / "libb.so", env={"BEDIV_CC": "gcc"})
        harness = self.build("plugins", HARNESSES / "plugins.c", self.dir / "liblinked.so")
        tables = []
        for order in ("ab", "ba"):
            stats = self.fuzz("plugins", "--strategy", "random", runs=300, out=order,
                              harness=harness, env={"PLUGINS": order})
            self.assertEqual(stats["unique_traces"], 8)
            tables.append(sorted(tuple(row.values()) for row in self.table("branches.csv", order)))
        self.assertEqual(tables[0], tables[1])
        self.assertEqual({row[0].split(":")[0] for row in tables[0]},
                         {"program", "liblinked.so", "liba.so", "libb.so"})
        self.check_resuming_with_plugins(harness, shared)
        source = self.write("main.c", "void linked(int); int main(void) { linked(1); }")
        must(COMPILER, *FLAGS, source, self.dir / "liblinked.so", "-o", self.dir / "unaware")
        must(self.dir / "unaware")

    def check_resuming_with_plugins(self, harness, shared):
        def resume():
            return self.fuzz("plugins", runs=300, out="ab", harness=harness, env={"PLUGINS": "ba"})

        branches = self.table("branches.csv", "ab")
        self.assertEqual(resume()["runs"], 600)
        self.assertEqual(self.table("branches.csv", "ab"), branches)
        must(CC, *shared, "-O2", "-o", self.dir / "liba.so")
        self.assertEqual(resume()["runs"], 300)
        self.assertIn("Counting starts afresh for this build", self.output)


@unittest.skipUnless(COMPILER.endswith("gcc") and platform.machine() == "x86_64",
                     "only gcc's code for x86-64 is rewritten")
class InlineCounters(HarnessTest):
    def branches(self, name, *flags):
        """Returns whether the callback is linked, and what was counted on which line."""
        harness = self.build(name, "-O2", HARNESSES / "metric.c", *flags)
        self.assertEqual(self.fuzz("ifs", harness=harness, out=name)["unique_traces"], 8)
        rows = self.table("branches.csv", name)
        return (" t __sanitizer_cov_trace_pc\n" in must("nm", harness).replace(" T ", " t "),
                sorted((row["function"], row["line"], row["traces"]) for row in rows))

    def test_they_count_what_the_callback_does_but_for_the_joins(self):
        calls_back, expected = self.branches("callback", "-wrapper", "env")
        self.assertTrue(calls_back)
        _, pruned = self.branches("pruned")
        self.assertLess(set(pruned), set(expected))
        self.assertEqual([row for row in pruned if row[2] == "4"],
                         [row for row in expected if row[2] == "4"])
        for number, flags in enumerate((
                "", "-pipe", "-fPIC -fno-plt -fverbose-asm", "-masm=intel -fno-plt",
                "-no-pie -fno-pie", "-ffunction-sections -Wl,--gc-sections", "-save-temps=obj")):
            with self.subTest(flags):
                self.assertEqual(self.branches(str(number), *flags.split()), (False, pruned))

    def test_a_tail_call_becomes_a_return(self):
        self.assertFalse(self.branches("tail", "-foptimize-sibling-calls")[0])

    def test_the_callback_serves_under_lto(self):
        self.assertTrue(self.branches("lto", "-flto")[0])

    def test_assembly_output_is_rewritten_and_assembles(self):
        assembly = must(CC, *FLAGS, "-S", self.write("p.c", PROPERTY), "-o", "-")
        self.assertNotRegex(assembly, r"call\s+__sanitizer_cov_trace_pc")
        must(CC, *FLAGS, "-S", "p.c", cwd=self.dir)
        self.assertEqual((self.dir / "p.s").read_text().count("incb"), assembly.count("incb"))
        harness = self.build("assembled", self.dir / "p.s")
        self.assertEqual(self.fuzz("p", harness=harness)["unique_traces"], 2)

    def test_an_inline_function_has_one_set_of_counters(self):
        inline = "inline int f(int n) { static volatile int v; if (n) v = 1; return v; }\n"
        main = self.write("a.cc", inline + PROPERTY.replace("bd_int(c, 0, 9)", "f(1)"))
        totals = []
        for name, other in (("one", "int f(int);\n"), ("two", inline)):
            other = self.write(f"{name}.cc", other + "int g() { return f(0); }")
            harness = self.build(name, "-fno-exceptions", main, other)
            totals.append(self.fuzz("p", harness=harness, out=name)["branches_total"])
        self.assertEqual(totals[0], totals[1])

    def test_the_compilers_errors_come_through(self):
        result = execute(CC, "-c", self.write("bad.c", "int x = ;"), cwd=self.dir)
        self.assertEqual(result.returncode, 1)
        self.assertIn("expected expression", result.stderr)
        result = execute(CC, "-S", self.write("p.c", PROPERTY), "-o", "/dev/full")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("No space left", result.stderr)


class Installed(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        must("cmake", "--install", BUILD, "--prefix", cls.bin / "first")
        cls.prefix = cls.bin / "moved"
        shutil.move(cls.bin / "first", cls.prefix)

    def test_the_readme_example(self):
        readme = (ROOT / "README.md").read_text()
        source = self.write("example.c", re.search(r"```c\n(.*?)```", readme, re.S)[1])
        must(self.prefix / "bin/bediv-cc", *FLAGS, "example.c", "-o", "example", cwd=self.dir)
        output = self.run_harness("--seed", 2, harness=source.with_suffix(""), status=1)
        self.assertIn(re.search(r"check-\w+ in property.*?replay:", readme, re.S)[0], output)
        self.assertIn("bediv 0.", must(self.prefix / "bin/bediv", "--version"))

    def test_pkg_config(self):
        flags = must("pkg-config", "--cflags", "--libs", "bediv",
                     env={"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")})
        must(COMPILER, *FLAGS, self.write("p.c", PROPERTY), *shlex.split(flags),
             "-o", self.dir / "p")
        self.assertIn("ok", self.run_harness(harness=self.dir / "p"))

    def test_cmake_instruments_a_target_of_an_outer_folder(self):
        self.write("secret.c", "int is_secret(int n) { return n == 0x7c91e2a5; }")
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.18)
            project(user C)
            add_library(secret SHARED secret.c)
            add_subdirectory(fuzz)""")
        self.write("fuzz/p.c", """#include <bediv.h>
            int is_secret(int n);
            BD_PROPERTY(p, c) { BD_CHECK(c, !is_secret(bd_int(c, 0, 0x7fffffff))); }""")
        self.write("fuzz/CMakeLists.txt", """find_package(bediv REQUIRED)
            add_executable(p p.c)
            target_link_libraries(p PRIVATE secret)
            bediv_instrument(secret)
            bediv_instrument(p)""")
        must("cmake", "-S", ".", "-B", "b", f"-DCMAKE_PREFIX_PATH={self.prefix}",
             f"-DCMAKE_C_COMPILER={COMPILER}", f"-DCMAKE_C_FLAGS={shlex.join(FLAGS)}",
             "-DCMAKE_C_COMPILER_LAUNCHER=env", cwd=self.dir)
        must("cmake", "--build", "b", cwd=self.dir)
        self.run_harness("--seed=1", harness=self.dir / "b/fuzz/p", status=1)

    def test_cmake_package(self):
        self.write("p.c", PROPERTY + "BD_PROPERTY(q, c) { BD_CHECK(c, bd_int(c, 0, 9) != 7); }")
        self.write("bediv-cases/q/a.case", "bediv-case 1\nproperty q\nint 7\nend")
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.18)
            project(user C)
            find_package(bediv 0.1 REQUIRED)
            add_executable(p p.c)
            bediv_instrument(p)
            enable_testing()
            bediv_add_tests(p --runs=0)
            bediv_add_campaign(nightly p OPTIONS --runs 500 --seed 1 --out "our results")""")
        must("cmake", "-S", ".", "-B", "b", f"-DCMAKE_PREFIX_PATH={self.prefix}",
             f"-DCMAKE_C_COMPILER={COMPILER}", f"-DCMAKE_C_FLAGS={shlex.join(FLAGS)}", cwd=self.dir)
        must("cmake", "--build", "b", cwd=self.dir)
        self.assertEqual(self.fuzz("p", harness=self.dir / "b/p")["unique_traces"], 2)
        if platform.machine() == "x86_64":
            self.assertIn("bd_impl_site_stub", must("nm", self.dir / "b/p"))
        self.assertRegex(execute("ctest", cwd=self.dir / "b").stdout,
                         r"p\.p \.+ +Passed(.|\n)*p\.q \.+\*+Failed")
        self.assertIn("p: 7 runs", must("ctest", "-V", "-R", r"p\.p", cwd=self.dir / "b",
                                        env={"BEDIV_OPTIONS": "--runs '7'"}))
        nightly = execute("cmake", "--build", "b", "--target", "nightly", cwd=self.dir)
        self.assertNotEqual(nightly.returncode, 0)
        self.assertRegex(nightly.stdout, r"\n  p .* ok\n  q .* FAIL, 1 new\n")
        self.assertTrue((self.dir / "b/our results/q/stats.json").exists())

    def test_the_cpp_pages_example(self):
        page = (ROOT / "docs/cpp.md").read_text()
        self.write("orders.cc", re.search(r"```cpp\n(.*?)```", page, re.S)[1])
        must(self.prefix / "bin/bediv-c++", *FLAGS, "-std=c++17", "orders.cc", "-o", "orders",
             cwd=self.dir)
        output = self.run_harness("--seed=1", harness=self.dir / "orders", status=1)
        for line in re.search(r"```console\n.*?\n(.*?)```", page, re.S)[1].splitlines():
            self.assertIn(line, output)

    def test_the_googletest_example_finds_its_cases_under_ctest(self):
        shutil.copytree(ROOT / "examples/gtest", self.dir / "my source")
        build = self.dir / "b"
        flags = shlex.join([*FLAGS, f"-fmacro-prefix-map=/{self.dir.parts[1]}=/elsewhere"])
        must("cmake", "-S", "my source", "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}",
             f"-DCMAKE_CXX_COMPILER={CXX_COMPILER}", f"-DCMAKE_CXX_FLAGS={flags}", cwd=self.dir)
        must("cmake", "--build", build)
        options = {"BEDIV_OPTIONS": "--runs=300 --seed=1"}
        output = must("ctest", "-V", cwd=build, env=options)
        self.assertEqual(output.count(": 300 runs"), 3)
        self.assertRegex(output, "Patch.TurnsOneIntoTheOther: .*after 1 saved")
        self.write("my source/bediv-cases/Text.RoundTrip/torn.case", "bediv-case 2\nproperty")
        self.assertIn("torn.case", execute("ctest", "--output-on-failure", cwd=build,
                                           env=options).stdout)
