"""libFuzzer's command line, and the ways to build a libFuzzer harness."""

import hashlib
import re
import shutil
import signal
import unittest

from support import (BUILD, CC, COMPILER, FLAGS, HARNESSES, SANITIZED, TARGET, HarnessTest,
                     execute, must)

OBEYS = {"TARGET_OBEYS": "1"}


def sha1(data):
    return hashlib.sha1(data).hexdigest()


class FrontEnd(HarnessTest):
    source = "target.c"
    flags = ["-fsanitize=fuzzer"]

    def folder(self, name, *inputs):
        (self.dir / name).mkdir(parents=True)
        for number, data in enumerate(inputs):
            self.write(f"{name}/{number}", data)
        return name

    def contents(self, name):
        return {path.name: path.read_bytes() for path in (self.dir / name).iterdir()}

    def test_the_build_check_of_oss_fuzz(self):
        output = self.run_harness("--", "-rss_limit_mb=2560", "-timeout=25", "-seed=1337",
                                  "-runs=4", "-len_control=0", "-whatever=1", "--other")
        self.assertRegex(output, r"Loaded \d+ modules +\(\d+ inline 8-bit counters\): [1-9]")
        self.assertRegex(output, r"(?s)Seed: 1337.*\tINITED.*#4\tDONE.*\nDone 4 runs in")
        self.assertEqual(re.findall("flag '(.*)' is ignored", output), ["-whatever=1", "--other"])
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_new_inputs_go_to_the_first_folder_under_their_hashes(self):
        self.write("words", '"one"\nk="two"\n')
        output = self.run_harness(self.folder("new"), self.folder("old/deep", "A", "xyz")[:3],
                                  "-runs=5000", "-seed=1", "-dict=words", "-print_final_stats=1")
        added = self.contents("new")
        self.assertEqual(added, {sha1(data): data for data in added.values()})
        self.assertIn(b"B", {data[:1] for data in added.values()})
        self.assertFalse([data for data in added.values() if data[:1] == b"R" or data == b"A"])
        self.assertEqual(len(self.contents("old/deep")), 2)
        for line in ("Dictionary: 2 entries", "INFO: seed corpus: files: 2 min: 1b max: 3b",
                     "#2\tINITED cov: ", r"#\d+\tNEW +cov: \d+ ft: \d+ corp: ", "Done 5000 runs",
                     "stat::number_of_executed_units: 5000", r"stat::average_exec_per_sec: +\d+",
                     f"stat::new_units_added: +{len(added)}$", "stat::slowest_unit_time_sec: +0",
                     r"stat::peak_rss_mb: +[1-9]"):
            self.assertRegex(output, f"(?m)^{line}")

    def test_max_len_bounds_all_inputs(self):
        seen = self.inputs(self.folder("c", "A" * 50), "-max_len=7", "-runs=3000", "-seed=1")
        self.assertEqual(max(map(len, seen)), 7)
        self.assertEqual(seen[0], b"A" * 7)

    def test_each_failure_has_its_status_lines_and_artifact(self):
        failures = [("edit", 77, "crash", "libFuzzer: fuzz target overwrites its const input"),
                    ("abort", 77, "crash", r"libFuzzer: deadly signal\n(.*\n)* +#\d 0x\w+ in obey"),
                    ("exit", 77, "crash", "libFuzzer: fuzz target exited"),
                    ("hang", 70, "timeout", r"libFuzzer: timeout after 1 seconds\n +#0 0x"),
                    ("swell", 71, "oom", r"libFuzzer: out-of-memory \(used: \d+Mb")]
        if SANITIZED:
            failures += [("overrun", 1, "crash", "AddressSanitizer: heap-buffer-overflow"),
                         ("leak", 77, "leak", "LeakSanitizer: detected memory leaks")]
        for command, status, kind, line in failures:
            with self.subTest(command):
                limits = ["-timeout=1" if command == "hang" else "-timeout=60", "-rss_limit_mb=300"]
                output = self.run_harness(self.folder(command, command), *limits, "-runs=0",
                                          "-artifact_prefix=a-", status=status, env=OBEYS)
                name = f"a-{kind}-{sha1(command.encode())}"
                self.assertRegex(output, f"ERROR: {line}(.|\n)*Test unit written to {name}\n")
                self.assertEqual((self.dir / name).read_text(), command)
                self.assertRegex(self.run_harness(name, *limits, status=status, env=OBEYS), line)

    @unittest.skipUnless(SANITIZED, "it needs LeakSanitizer")
    def test_leaks_can_be_let_pass(self):
        self.run_harness(self.folder("c", "leak"), "-runs=0", "-detect_leaks=0",
                         env={**OBEYS, "ASAN_OPTIONS": "leak_check_at_exit=0"})

    def test_names_are_right_at_each_edge_of_the_hashs_blocks(self):
        for size in 55, 56, 63, 64, 119, 120, 1000:
            data = b"abort".ljust(size, b"\xfe")
            self.run_harness(self.folder(str(size), data), "-runs=0", status=77, env=OBEYS)
            self.assertEqual((self.dir / f"crash-{sha1(data)}").read_bytes(), data)

    def test_an_artifact_that_cannot_be_written_is_printed(self):
        self.folder("taken")
        self.assertIn('Input: "abort' + "!" * 300,
                      self.run_harness(self.folder("c", "abort" + "!" * 300),
                                       "-exact_artifact_path=taken", status=77, env=OBEYS))

    def test_files_are_run_whole_and_in_order(self):
        inputs = [b"speak", b"", bytes(range(256)) * 200]
        names = [self.write(f"{i} x", data) for i, data in enumerate(inputs)]
        self.assertEqual(self.inputs(*names), inputs)
        self.assertEqual(self.inputs("-runs=3", names[0]), [b"speak"] * 3)
        result = execute(self.harness, names[0], env=OBEYS)
        self.assertEqual(result.stdout, "said aloud\n")
        self.assertRegex(result.stderr, "Running: .*0 x\nsaid aside\nExecuted .*0 x in ")
        self.assertNotIn("said", self.run_harness(self.folder("c", "speak"), "-runs=0",
                                                  "-close_fd_mask=3", env=OBEYS))

    def test_merging_survives_crashes_and_adds_only_new_coverage(self):
        self.folder("into", "A1")
        self.folder("from", "A2", "abort", "B1", "B2", "exit", "R1")
        for added in 1, 0:
            output = self.run_harness("-merge=1", "into", "from", "-merge_control_file=f",
                                      env=OBEYS)
            self.assertRegex(output, f"MERGE-OUTER: {added} new files with "
                                     + ("[1-9].* added; [1-9]" if added else "0 new features"))
            self.assertEqual(self.contents("into"), {"0": b"A1", sha1(b"B1"): b"B1"})

    def test_minimising_and_cleansing(self):
        trap = {"TARGET_TRAP": "boom"}
        self.write("big", b"some text, boom, and more")
        self.run_harness("-minimize_crash=1", "-runs=10000", "big", env=trap)
        name = "minimized-from-" + sha1(b"some text, boom, and more")
        self.assertEqual((self.dir / name).read_bytes(), b"boom")
        self.write("short", "a boom.")
        self.run_harness("-cleanse_crash=1", "-exact_artifact_path=clean", "short", env=trap)
        self.assertEqual((self.dir / "clean").read_bytes(), b"  boom ")
        self.assertIn("did not crash", self.run_harness("-minimize_crash=1", "big", status=1))

    def test_fork_goes_on_after_what_it_is_told_to_ignore(self):
        self.folder("c", "abort", "Bravely")
        arguments = ["c", "-fork=1", "-runs=2"]
        self.assertIn(b"Bravely", self.inputs(*arguments, "-ignore_crashes=1", env=OBEYS))
        self.assertNotIn(b"Bravely", self.inputs(*arguments, env=OBEYS, status=77))

    def test_the_harness_may_edit_its_arguments(self):
        self.assertIn("Done 3 runs", self.run_harness("-thrice=1"))

    def test_signals_stop_it_unless_they_are_left_alone(self):
        for number, flag, status, line in ((signal.SIGINT, "", 72, "run interrupted"),
                                           (signal.SIGUSR1, "", 0, "exiting as requested"),
                                           (signal.SIGUSR2, "", 0, "exiting as requested"),
                                           (signal.SIGTERM, "-handle_term=0", -signal.SIGTERM, ""),
                                           (signal.SIGUSR1, "-handle_usr1=0", -signal.SIGUSR1, "")):
            process = self.start("-seed=1", *flag.split())
            while "INITED" not in process.stdout.readline():
                self.assertIsNone(process.poll())
            process.send_signal(number)
            self.assertIn(line, process.stdout.read())
            self.assertEqual(process.wait(), status)

    def test_a_crash_may_be_left_alone(self):
        output = self.run_harness("-handle_abrt=0", "-runs=0", self.folder("c", "abort"), env=OBEYS,
                                  status=-signal.SIGABRT)
        self.assertNotIn("ERROR", output)

    def test_a_stop_file(self):
        self.assertIn("Done", self.run_harness(f"-stop_file={self.write('stop', 'now')}"))

    def test_the_whole_corpus_runs_whatever_the_time(self):
        self.folder("c", *(f"slow{number}" for number in range(15)), "abort, as the largest")
        self.assertIn("deadly", self.run_harness("c", "-max_total_time=1", env=OBEYS, status=77))

    def test_inputs_may_be_large(self):
        size = 20 << 20
        self.folder("c", b"abort".ljust(size))
        for arguments in ["c/0"], ["c", "-runs=0", f"-max_len={size}"]:
            self.run_harness(*arguments, env=OBEYS, status=77)
        self.assertEqual([path.stat().st_size for path in self.dir.glob("crash-*")], [size])
        with open(self.dir / "c/0", "wb") as file:
            file.truncate(257 << 20)
        self.assertIn("256", self.run_harness("c/0", status=1))

    def test_only_ascii(self):
        self.write("words", r'"\xff\x01"')
        seen = self.inputs(self.folder("c"), "-only_ascii=1", "-dict=words", "-runs=3000",
                           "-seed=1")
        used = set(b"".join([*seen, *self.contents("c").values()]))
        self.assertLessEqual(used, {*range(32, 127), *b"\t\n\v\f\r"})
        self.assertGreater(len(used), 90)

    def test_seed_inputs(self):
        self.folder("my seeds", "one", "two", "three")
        self.write("list", "my seeds/0,my seeds/2\r\n")
        for value in "my seeds/0,my seeds/2", "@list":
            self.assertLessEqual({b"one", b"three"}, set(self.inputs(f"-seed_inputs={value}",
                                                                     "-runs=0")))
        self.assertIn("names gone", self.run_harness("-seed_inputs=list,gone", status=1))

    def test_coverage_is_printed(self):
        self.folder("c", "A")
        for arguments in ["c", "-runs=0"], ["c/0"]:
            output = self.run_harness(*arguments, "-print_coverage=1")
            self.assertRegex(output, fr"\nCOVERED_FUNC: hits: 1 edges: \d+/\d+ {TARGET} "
                                     r".*target\.c:\d+\n  UNCOVERED_PC: .*target\.c:\d+\n")
            self.assertRegex(output, r"\nUNCOVERED_FUNC: hits: 0 edges: 0/\d+ obey ")
        self.assertRegex(self.run_harness("c/0", "-print_full_coverage=1"),
                         r"FULL COVERAGE:\n(.*\n)*U( \d+)+\nC( \d+)+\n")

    def test_a_generator_serves_here_too(self):
        seen = self.inputs("-runs=50", "--generator", "xml", "--damage=0")
        self.assertTrue(seen and all(data.rstrip().endswith(b">") for data in seen))

    def test_bad_use_is_named(self):
        self.folder("c")
        for arguments, message in ((["-runs=x"], "-runs takes a whole number, not 'x'"),
                                   (["-runs=1", "gone"], "no file or folder gone"),
                                   (["-merge=1", "c"], "takes a folder to add to"),
                                   (["-minimize_crash=1", "c"], "takes one file"),
                                   (["-dict=gone"], "gone: No such file"),
                                   (["-artifact_prefix=no/"], "artifact no/ does not exist")):
            self.assertIn(message, self.run_harness(*arguments, status=1))


class Building(HarnessTest):
    def finds_the_trap(self, harness):
        self.assertIn("deadly signal", self.run_harness(
            "-runs=200000", "-seed=1", harness=harness, status=77,
            env={"TARGET_TRAP": "a long secret"}))

    def test_from_an_archive_with_libfuzzers_flags(self):
        must(CC, *FLAGS, "-fsanitize=fuzzer-no-link", "-c", HARNESSES / "target.c", cwd=self.dir)
        must("ar", "rcs", "libtarget.a", "target.o", cwd=self.dir)
        harness = self.build("archived", "-fsanitize=fuzzer", self.dir / "libtarget.a")
        self.finds_the_trap(harness)
        self.assertEqual(self.run_harness("list", harness=harness), TARGET + "\n")

    @unittest.skipUnless(COMPILER.endswith("clang"), "only clang has these flags")
    def test_as_the_engine_of_a_plain_clang_build(self):
        flags = ["-fsanitize=address,fuzzer-no-link"]
        must(COMPILER, *flags, "-shared", "-fPIC", HARNESSES / "target.c", "-o", self.dir / "t.so")
        for name, code in ("whole", HARNESSES / "target.c"), ("shared", self.dir / "t.so"):
            must(shutil.which("clang++"), *flags, "-x", "c" if name == "whole" else "none", code,
                 "-x", "none", BUILD / "lib/libbediv.a", "-o", self.dir / name)
            self.finds_the_trap(self.dir / name)

    def test_a_cxx_string_against_a_literal(self):
        source = self.write("string.cc", """#include <cstdlib>
            #include <string>
            extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
            { if (std::string(data, size) == "a long secret") std::abort(); return 0; }""")
        optimised = ["-O2", "-flto"] if COMPILER.endswith("gcc") else ["-O2"]
        for number, flags in enumerate((["-O0"], optimised, ["-O1", "-static-libstdc++"])):
            self.finds_the_trap(self.build(f"string{number}", source, *flags))

    def test_all_inputs_come_from_a_custom_mutator(self):
        self.harness = self.build("mutator", "-fsanitize=fuzzer", HARNESSES / "mutator.cc")
        for env, message in ({}, "opened"), ({"MARK_CROSSES": "1"}, "crossed"):
            self.assertRegex(self.run_harness("-runs=2000000", "-seed=1", "-max_len=24", status=77,
                                              env=env), f"what\\(\\): +{message}")

    def test_the_subjects_lines_stay_whole(self):
        self.harness = self.build("talks", "-fsanitize=fuzzer", self.write("talks.c", """
            #include <stdio.h>
            #include <unistd.h>
            int LLVMFuzzerTestOneInput(const char *data, size_t size)
            {
                static int runs;
                fputs(runs ? "ends\\nbegins " : "begins ", stderr);
                usleep(5000);
                if (++runs == 20)
                    _exit(3);
                return size && *data > 'a' ? 0 : size > 3 ? -1 : 0;
            }"""))
        output = self.run_harness("-runs=100", "-seed=1", status=77)
        self.assertRegex(output, r"#\d+\tNEW")
        self.assertEqual(output.count("begins ends\n"), 19, output)
        self.assertEqual(output.count("begins "), 20, output)


class EntryPoints(HarnessTest):
    def test_a_main_that_calls_the_driver(self):
        self.harness = self.build("driven", "-fsanitize=fuzzer", self.write("driven.c", """
            #include <stdlib.h>
            #include <string.h>
            int LLVMFuzzerRunDriver(int *, char ***, int (*)(const char *, size_t));
            static const char *trap;
            static int one(const char *data, size_t size)
            { if (size >= strlen(trap) && !memcmp(data, trap, strlen(trap))) abort(); return 0; }
            int main(int argc, char **argv)
            { trap = "set in main"; return LLVMFuzzerRunDriver(&argc, &argv, one); }"""))
        self.assertIn("deadly signal", self.run_harness("-runs=200000", "-seed=1", status=77))
        failure, = self.fuzz(TARGET, "--stop-on-failure", runs=200000, status=1)["failures"]
        self.assertEqual(self.finding(failure, "input").read_text(), "set in main")
        self.assertNotEqual(execute("sh", "-c", failure["replay"]).returncode, 0)

    def test_extra_counters_steer_but_are_no_branches(self):
        self.harness = self.build("extra", self.write("extra.c", """#include <stdlib.h>
            __attribute__((section("__libfuzzer_extra_counters"))) static volatile char reached[16];
            int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
            { unsigned depth = 0;
              for (size_t i = 0; i < size; i++) depth += (depth == i) & !((data[i] ^ i) % 16);
              if (reached[depth % 16]++) abort();
              return 0; }"""), "-O1")
        stats = self.fuzz(TARGET, runs=600000)
        self.assertLess(stats["branches_total"], 16)
        self.run_harness("export", "out", "inputs")
        self.assertIn(bytes(range(10)), {bytes(byte % 16 for byte in path.read_bytes()[:10])
                                         for path in (self.dir / "inputs").iterdir()})

    def test_a_global_destructor_runs_once_and_may_fail(self):
        self.harness = self.build("ending", self.write("ending.cc", """#include <cstdio>
            #include <cstdlib>
            static bool is_spoilt;
            static struct End { ~End() { puts("the end"); if (is_spoilt) abort(); } } end;
            extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
            { is_spoilt |= size == 5 && getenv("SPOIL"); return 0; }"""))
        self.write("c/input", "spoil")
        for arguments in ["c/input"], ["c", "-runs=9"]:
            self.assertEqual(self.run_harness(*arguments).count("the end"), 1)
            self.assertIn("deadly signal",
                          self.run_harness(*arguments, env={"SPOIL": "1"}, status=77))

    def test_a_crash_of_bediv_between_inputs_is_no_pass(self):
        """This stands for a wild write: once, it spoils a function that `hill` calls."""
        self.harness = self.build("wild", self.write("wild.c", """#include <math.h>
            #include <stdlib.h>
            #include <unistd.h>
            static volatile int is_spoilt, sink;
            float powf(float x, float y) { if (is_spoilt) abort(); return exp(y * log(x)); }
            int LLVMFuzzerTestOneInput(const char *data, size_t size)
            { if (unlink("once") == 0) is_spoilt = 1;
              if (size && *data > 'A') sink++;
              return 0; }"""), "-lm")
        for arguments, status in ((["-runs=5000", "-seed=1"], 1),
                                  (["fuzz", "--runs=5000", "--seed=1"], 2)):
            self.run_harness(*arguments)
            self.write("once", "")
            self.assertRegex(self.run_harness(*arguments, status=status),
                             r"may\s+write\s+over\s+memory")

    def test_the_data_provider(self):
        source = self.write("provided.cc", """#include <fuzzer/FuzzedDataProvider.h>
            extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
            { if (FuzzedDataProvider(data, size).ConsumeIntegralInRange(0, 99) == 42) abort();
              return 0; }""")
        if shutil.which("clang"):
            self.run_harness("-runs=99999", "-seed=1", harness=self.build("provided", source),
                             status=77)
        if COMPILER.endswith("gcc"):
            without_copy = execute("g++", f"-idirafter{BUILD}/include/bediv-fallback", "-E", source)
            self.assertIn("libclang-rt-dev", without_copy.stderr)
