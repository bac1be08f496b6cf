"""Comparisons are followed in each kind of build, and tracing them changes nothing else."""

import platform
import subprocess
import unittest
from pathlib import Path

from support import (BUILD, CC, COMPILER, FLAGS, HARNESSES, HarnessTest, execute, must, plain_build)

IS_GCC = COMPILER.endswith("gcc")
SECRETS = ["sparse_switch", "jump_table", "range", "six_bytes", "in_memory", "reserved_fields",
           "float_in_bytes"]
CALLBACKS = ["-wrapper", "env"] if IS_GCC else ["-fintegrated-as"]
SOURCE = HARNESSES / "comparisons.c"


@unittest.skipUnless(platform.machine() == "x86_64", "only code for x86-64 has sites")
class Sites(HarnessTest):
    def solve(self, harness, names=SECRETS):
        for name in names:
            self.run_harness("test", name, "--runs=200000", "--seed=1", "--shrink-time=0",
                             harness=harness, status=1)

    def uses(self, *flags):
        names = must("nm", self.build("object.o", "-c", SOURCE, *flags))
        return "bd_impl_site_stub" in names, "__sanitizer_cov_trace_const_cmp" in names

    def test_each_form_is_solved_and_no_register_changes(self):
        builds = ["-O0", "-O1", "-O2", "-Os -no-pie -fno-pie",
                  "-O3 -fcf-protection -ffunction-sections -Wl,--gc-sections"]
        if " avx2 " in Path("/proc/cpuinfo").read_text():
            builds.append("-O2 -mavx2")
        for flags in builds:
            with self.subTest(flags):
                harness = self.build("harness", SOURCE, *flags.split())
                self.solve(harness)
                self.run_harness("test", "joined", "--runs=500000", "--seed=1", "--shrink-time=0",
                                 harness=harness, status=1)
                self.run_harness("test", "keeps_registers", "--runs=50000", harness=harness)

    def test_callbacks_serve_where_assembly_is_not_rewritten(self):
        self.assertEqual(self.uses(), (True, False))
        for flags in (CALLBACKS, ["-masm=intel"]):
            self.assertEqual(self.uses(*flags), (False, True))
        for flags in (CALLBACKS, ["-flto"] + ([] if IS_GCC else ["-fuse-ld=lld"])):
            self.solve(self.build("harness", "-O2", SOURCE, *flags), ["sparse_switch", "six_bytes"])

    def test_a_constant_that_reads_as_a_site_or_a_call_is_left_alone(self):
        source = self.write("constant.c", """#include <bediv.h>
            BD_PROPERTY(p, c) {
                unsigned long constant;
                __asm__ volatile(".byte 0x48, 0xb8, " BD_IMPL_QUOTE(FIRST) "; .long "
                                 BD_IMPL_QUOTE(TARGET) " - . - 4; .byte 0, 0, 0" : "=a"(constant));
                BD_CHECK_EQ(c, constant & 0xff, FIRST);
                BD_CHECK(c, bd_int(c, 0, 1 << 30) != 0x1c91e2a5);
            }""")
        for first, target, flags in (("0xa9", "bd_impl_site_stub", []),
                                     ("0xe8", "__sanitizer_cov_trace_cmp4", CALLBACKS)):
            harness = self.build("constant", source, f"-DFIRST={first}", f"-DTARGET={target}",
                                 *flags)
            self.assertIn("!= 0x1c91e2a5) failed",
                          self.run_harness("test", "--runs=200000", "--seed=1", "--out", first,
                                           harness=harness, status=1))

    @unittest.skipIf(IS_GCC, "its counters do")
    def test_a_shared_object_needs_no_help_from_its_linker(self):
        source = self.write("secret.c", "int is_secret(unsigned n) { return n == 0x7c91e2a5; }")
        must(CC, *FLAGS, "-O2", "-fPIC", "-c", source, cwd=self.dir)
        must(COMPILER, *FLAGS, "-shared", "secret.o", "-o", "libsecret.so", cwd=self.dir)
        main = self.write("main.c", """#include <bediv.h>
            int is_secret(unsigned n);
            BD_PROPERTY(p, c) { BD_CHECK(c, !is_secret((unsigned)bd_uint64(c, 0, ~0U))); }""")
        self.solve(self.build("main", main, self.dir / "libsecret.so"), ["p"])

    def test_stripped_objects_are_still_measured(self):
        must(CC, *FLAGS, "-O2", "-c", SOURCE, cwd=self.dir)
        must("strip", "--strip-unneeded", "comparisons.o", cwd=self.dir)
        self.solve(self.build("harness", self.dir / "comparisons.o"), ["reserved_fields"])

    def test_addresses_do_not_change_a_campaign(self):
        for flags in ([], ["-no-pie", "-fno-pie"]):
            harness = self.build("harness", "-O2", SOURCE, *flags)
            corpora = []
            for out in "abc":
                out += str(len(flags))
                self.fuzz("compares_addresses", runs=20000, out=out, harness=harness)
                corpora.append(self.corpus(out))
            self.assertEqual(corpora, [corpora[0]] * 3)

    @plain_build
    def test_a_system_that_forbids_changing_code_is_named(self):
        source = self.write("deny.c", """#include <sys/prctl.h>
            #include <unistd.h>
            int main(int argc, char **argv) {
                enum { SET_MDWE = 65 };
                return argc < 2 || prctl(SET_MDWE, 1L, 0L, 0L, 0L) || execv(argv[1], argv + 1);
            }""")
        must(COMPILER, source, "-o", self.dir / "deny")
        if execute(self.dir / "deny", "/bin/true").returncode:
            self.skipTest("this kernel cannot forbid it")
        arguments = ["test", "six_bytes", "--runs=20000", "--seed=1"]
        self.assertIn("comparisons are not followed", self.run_harness(
            self.build("harness", SOURCE), *arguments, harness=self.dir / "deny"))
        self.assertNotIn("not followed", self.run_harness(
            self.build("harness", SOURCE, *CALLBACKS), *arguments, harness=self.dir / "deny",
            status=1))


@unittest.skipIf(IS_GCC or platform.machine() != "x86_64", "only clang needs the assembler")
class Assembler(HarnessTest):
    def test_debug_information_keeps_its_version_and_its_paths(self):
        source = self.write("a b/f.c", "int f(int n) { return n == 77; }")
        for version in (4, 5):
            must(CC, f"-gdwarf-{version}", f"-ffile-prefix-map={self.dir}=/mapped", "-gz", "-c",
                 source, "-o", "f.o", cwd=self.dir)
            lines = must("readelf", "--debug-dump=rawline", "f.o", cwd=self.dir)
            self.assertRegex(lines, rf"DWARF Version: +{version}")
            self.assertNotIn(str(self.dir), lines)

    def test_the_assemblers_options_and_errors_come_through(self):
        self.write("parts/value.s", ".set value, 5\n")
        source = self.write("f.c", 'asm(".include \\"value.s\\"\\n.byte value, other");')
        must(CC, "-Wa,-Iparts", "-Wa,-defsym,other=6", "-c", source, cwd=self.dir)
        result = execute(CC, "-c", self.write("bad.c", 'asm("no_such_op");'), cwd=self.dir)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, r"(?s)no_such_op.*bad\.o.*-fintegrated-as")

    def test_a_time_trace_is_written(self):
        must(CC, "-ftime-trace", "-c", self.write("f.c", "int x;"), cwd=self.dir)
        self.assertTrue((self.dir / "f.json").exists())

    def test_it_refuses_to_be_run_by_hand(self):
        result = subprocess.run([BUILD / "libexec/bediv/as", "f.s"], capture_output=True, text=True)
        self.assertEqual(result.returncode, 2)
        self.assertIn("only for clang", result.stderr)
