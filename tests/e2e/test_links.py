"""Link lines as builds really have them. Each must give a harness that finds a keyword, and that
has no more branches than its code."""

import re
import shutil
import unittest

from support import (BUILD, CC, COMPILER, CXX, FLAGS, HARNESSES, HarnessTest, execute, must,
                     plain_build)

TRAP = {"TARGET_TRAP": "a long secret"}
STRINGS = """#include <cstdlib>
    #include <string>
    extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
    { if (std::string(data, size).compare("a long secret") == 0) std::abort(); return 0; }"""
LINKERS = [name for name in ("bfd", "gold", "lld", "mold") if shutil.which(f"ld.{name}")]
IS_CLANG = COMPILER.endswith("clang")


class Links(HarnessTest):
    def link(self, *arguments, compiler=CC):
        must(compiler, *FLAGS, *arguments, "-o", "linked", cwd=self.dir)
        # mold's output can be busy for a moment after mold has ended, even with --no-fork.
        shutil.copy(self.dir / "linked", self.dir / "harness")
        output = self.run_harness("-runs=200000", "-seed=1", harness=self.dir / "harness",
                                  status=77, env=TRAP)
        self.assertIn("deadly signal", output)
        self.assertLess(int(re.findall(r"\((\d+) inline 8-bit counters", output)[0]), 400)

    def test_each_linker_with_either_cxx_library(self):
        must(CXX, *FLAGS, "-O1", "-c", self.write("strings.cc", STRINGS), cwd=self.dir)
        for linker in LINKERS:
            for flags in [], ["-static-libstdc++"], ["-Wl,--gc-sections,--as-needed", "-no-pie"]:
                with self.subTest(linker, flags=flags):
                    self.link("strings.o", f"-fuse-ld={linker}", *flags, compiler=CXX)

    def test_a_c_compiler_links_cxx_objects_for_libfuzzer(self):
        must(CXX, *FLAGS, "-c", self.write("strings.cc", STRINGS), cwd=self.dir)
        self.link("-fsanitize=fuzzer", "strings.o")

    @plain_build
    def test_flags_that_change_the_layout(self):
        choices = [["-gsplit-dwarf"], ["-Wl,-z,noseparate-code", "-fsanitize=address"], ["-static"],
                   ["-flto"], ["-mcmodel=large"], ["-s"], ["-fno-plt", "-fcf-protection"]]
        choices += [["-flto=thin", "-fuse-ld=lld"]] * (IS_CLANG and "lld" in LINKERS)
        for flags in choices:
            with self.subTest(flags):
                self.link("-O1", HARNESSES / "target.c", *flags)

    def test_a_library_as_libtool_links_it(self):
        must(CC, *FLAGS, "-O1", "-shared", "-fPIC", "-nostdlib", HARNESSES / "target.c", "-lc",
             "-o", "libtarget.so", cwd=self.dir)
        self.link("-fsanitize=fuzzer", self.dir / "libtarget.so")

    def test_response_files(self):
        self.write("inner flags", "'-fsanitize=fuzzer'\r\n")
        self.write("compile",
                   f'-c "{HARNESSES}/target.c" -o my\\ target.o -fsanitize=fuzzer-no-link')
        self.assertEqual(execute(CC, *FLAGS, "@compile", cwd=self.dir).stderr, "")
        self.write("link", '"@inner flags" "my target.o"' + " -Wl,-O1" * 30000)
        self.link("@link")

    @unittest.skipUnless(shutil.which("clang"), "only clang has libFuzzer's flags")
    @plain_build
    def test_a_plugin_that_was_compiled_for_libfuzzer(self):
        must("clang", "-fsanitize=fuzzer-no-link", "-DLLVMFuzzerTestOneInput=plugin", "-shared",
             "-fPIC", HARNESSES / "target.c", "-o", self.dir / "plugin.so")
        self.harness = self.build("host", self.write("host.c", """#include <dlfcn.h>
            #include <stddef.h>
            int LLVMFuzzerTestOneInput(const char *data, size_t size)
            { void *object = dlopen("./plugin.so", RTLD_NOW);
              return ((int (*)())dlsym(object, "plugin"))(data, size); }"""))
        self.assertGreater(self.fuzz("LLVMFuzzerTestOneInput")["invalid"], 0)
        self.assertIn("plugin", {row["function"] for row in self.table("branches.csv")})

    def test_cmake_with_googletests_main(self):
        must("cmake", "--install", BUILD, "--prefix", self.dir / "prefix")
        self.write("t.cc", """#include <bediv.h>
            #include <gtest/gtest.h>
            BD_PROPERTY(p, c) { BD_CHECK(c, std::string(bd_string(c, "ab", 0, 3).data) != "c"); }
            TEST(Suite, Holds) { EXPECT_EQ(bd_test("p"), 0); }""")
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(user CXX)
            find_package(bediv REQUIRED)
            find_package(GTest REQUIRED)
            add_executable(before t.cc)
            target_link_libraries(before PRIVATE GTest::gtest_main)
            bediv_instrument(before)
            add_executable(after t.cc)
            bediv_instrument(after)
            target_link_libraries(after PRIVATE GTest::gtest_main)
            add_executable(by_hand t.cc)
            target_link_libraries(by_hand PRIVATE bediv::bediv GTest::gtest_main)""")
        must("cmake", "-S", ".", "-B", "b", f"-DCMAKE_PREFIX_PATH={self.dir / 'prefix'}",
             f"-DCMAKE_CXX_FLAGS={' '.join(FLAGS)}", cwd=self.dir,
             env={"CXX": "clang++" if IS_CLANG else "g++"})
        must("cmake", "--build", "b", cwd=self.dir)
        for name in "before", "after":
            self.assertIn("PASSED  ] 1 test", self.run_harness(harness=self.dir / "b" / name))
        self.assertIn("Link gtest_main before bediv",
                      self.run_harness(harness=self.dir / "b/by_hand", status=2))
