"""MemorySanitizer, ThreadSanitizer, and what all the sanitizers leave to the subject."""

import shutil
import unittest

from support import CC, HARNESSES, ROOT, TARGET, HarnessTest, execute, must, plain_build


@plain_build
@unittest.skipUnless(shutil.which("clang"), "only clang has MemorySanitizer")
class Memory(HarnessTest):
    @classmethod
    def build(cls, name, *arguments):
        must(CC, "-O1", "-fsanitize=memory", *arguments, "-o", cls.bin / name,
             env={"BEDIV_CC": "clang"})
        return cls.bin / name

    source = "uninitialized.c"

    def test_nothing_of_bedivs_counts_as_uninitialised(self):
        for name, runs in ("draws", 1000), ("generators", 1000), ("forks", 15):
            for strategy in "hill", "zest", "rlcheck":
                stats = self.fuzz(name, "--strategy", strategy, runs=runs, out=name + strategy)
                self.assertEqual((stats["runs"], stats["failures"]), (runs, []))
            self.run_harness("sample", name)
            self.run_harness("replay", *(self.dir / f"{name}hill/corpus").iterdir())

    def test_a_read_is_one_finding_shrunk(self):
        for name, shrunk, function in (("reads_in_a_branch", 'bytes "secre', " use  "),
                                       ("reads_in_a_check", "int 17", "_reads_in_a_check  "),
                                       ("reads_in_the_c_library", "int 17", "_c_library  ")):
            with self.subTest(name):
                failure, = self.fuzz(name, runs=2000 if "branch" in name else 30, out=name,
                                     status=1)["failures"]
                self.assertRegex(failure["cause"], "MemorySanitizer: use-of-uninitialized-value")
                self.assertIn("uninitialized.c", failure["place"])
                self.assertIn(shrunk, self.finding(failure, "shrunk.case", name).read_text())
                self.assertIn(function, self.finding(failure, "report.txt", name).read_text())
                self.assertIn("MemorySanitizer", execute("sh", "-c", failure["replay"]).stderr)

    def test_a_libfuzzer_harness_under_each_generator(self):
        self.harness = self.build("target", "-fsanitize=fuzzer", HARNESSES / "target.c")
        trap = {"TARGET_TRAP": "a long secret", "TARGET_LOG": "/dev/null"}
        self.assertIn("deadly signal",
                      self.run_harness("-seed=1", "-runs=200000", status=77, env=trap))
        for number, generator in enumerate(("js", "xml", "json", ROOT / "examples/sql.g4")):
            self.fuzz(TARGET, "--generator", generator, runs=300, out=str(number),
                      env={"TARGET_LOG": "/dev/null"})

    def test_a_custom_mutator(self):
        self.harness = self.build("mutator", self.write("mutator.c", """#include <stddef.h>
            size_t LLVMFuzzerMutate(char *data, size_t size, size_t room);
            static volatile int sink;
            int LLVMFuzzerTestOneInput(const char *data, size_t size)
            { while (size--) if (data[size] == 'x') sink++; return 0; }
            size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t room, unsigned seed)
            { char copy[64]; size = size < 64 ? size : 64; if (seed & 1) sink++;
              __builtin_memcpy(copy, data, size);
              size = LLVMFuzzerMutate(copy, size, room < 64 ? room : 64);
              LLVMFuzzerTestOneInput(copy, size);
              __builtin_memcpy(data, copy, size); return size; }"""))
        self.assertIn("Done 5000 runs", self.run_harness("-runs=5000", "-seed=1"))

    def test_a_whole_program(self):
        program = self.build("program", self.write("program.c", """#include <stdio.h>
            #include <string.h>
            int main(void) { char line[80]; volatile int unset;
            if (!fgets(line, 80, stdin)) return 0;
            if (strncmp(line, "secret", 6) == 0 && unset) puts("set"); }"""), "-w")
        self.tool("fuzz", "--runs=20", "--seed=1", "--seeds", self.write("seed", "secrets"),
                  "--out=out", "--", program, status=1)
        failure, = self.stats()["failures"]
        self.assertEqual(self.finding(failure, "input").read_text(), "secret")


@plain_build
class Threads(HarnessTest):
    source = "races.c"
    flags = ["-O1", "-fsanitize=thread"]

    def setUp(self):
        super().setUp()
        if execute(self.harness, "list").returncode:
            self.skipTest("ThreadSanitizer does not run on this kernel")

    def test_a_subject_that_locks_has_no_finding(self):
        self.assertEqual(self.fuzz("locks", "--jobs=2", runs=300)["valid"], 300)

    def test_each_race_is_one_finding_whatever_the_seed(self):
        found = [{(failure["id"], failure["place"].split("/")[-1])
                  for failure in self.fuzz("races", runs=100, seed=seed, out=str(seed),
                                           status=1)["failures"]} for seed in (1, 2)]
        self.assertEqual(found[0], found[1])
        self.assertEqual({place for _, place in found[0]}, {"races.c:15", "races.c:21"})
        for failure in self.stats("1")["failures"]:
            self.assertRegex(self.finding(failure, "shrunk.case", "1").read_text(), "int [89]0 ")
            self.assertRegex(self.finding(failure, "report.txt", "1").read_text(),
                             "(?s)cause: ThreadSanitizer: data race.*stack:\n +(deposit|visit)  ")

    def test_its_other_reports(self):
        for name, function, words in (("inverts", "deposit_in_order", "lock-order-inversion"),
                                      ("crashes", "bd_property_crashes", "WRITE memory access")):
            failure, = self.fuzz(name, runs=50, out=name, status=1)["failures"]
            self.assertIn("int 80 ", self.finding(failure, "shrunk.case", name).read_text())
            self.assertRegex(self.finding(failure, "report.txt", name).read_text(),
                             f"(?s)stack:.* {function}  .*{words}")


@plain_build
class Address(HarnessTest):
    source = "target.c"
    flags = ["-fsanitize=fuzzer,address"]

    def test_a_bad_access_gets_the_sanitizers_report(self):
        output = self.run_harness(self.write("input", "wild"), env={"TARGET_OBEYS": "1"}, status=1)
        self.assertRegex(output, "(?s)AddressSanitizer: SEGV.*WRITE memory access.*#0 .* in obey")
        self.assertNotIn("deadly signal", output)
        self.assertIn("AddressSanitizer: stack-overflow", self.run_harness(
            self.write("input", "recur"), env={"TARGET_OBEYS": "1"}, status=1))

    def test_one_allocation_has_a_limit(self):
        self.write("seeds/1", "huge")
        obeys = {"env": {"TARGET_OBEYS": "1"}}
        self.run_harness("seeds/1", **obeys)
        for flag in "-malloc_limit_mb=400", "-rss_limit_mb=400":
            self.assertRegex(self.run_harness(flag, "seeds/1", status=71, **obeys),
                             r"(?s)out-of-memory \(malloc\(524288000\)\).* in obey")
        self.run_harness("-malloc_limit_mb=600", "-rss_limit_mb=400", "seeds/1", **obeys)
        failure, = self.fuzz(TARGET, "--seeds=seeds", "--memory=400M", runs=0, status=1,
                             **obeys)["failures"]
        self.assertRegex(f"{failure['kind']} {failure['place']}", r"out-of-memory .*target\.c")

    def test_the_subjects_own_hooks_run(self):
        hooks = self.write("hooks.c", """#include <stddef.h>
            #include <unistd.h>
            #define SAY(text) (void)!write(2, text "\\n", sizeof text)
            void __sanitizer_set_death_callback(void (*)(void));
            static void on_death(void) { SAY("own death"); }
            __attribute__((constructor)) static void start(void)
            { __sanitizer_set_death_callback(on_death); }
            void __asan_on_error(void) { SAY("own error"); }
            void __sanitizer_on_print(const char *text) { if (text[0] == 'S') SAY("own print"); }
            void __sanitizer_weak_hook_memcmp(void *pc, const char *a, const char *b,
                                              size_t n, int r)
            { if (n == 7 && !r && b[0] == 'o') SAY("own memcmp"); }
            const char *__asan_default_options(void) { return "exitcode=33"; }""")
        self.harness = self.build("hooked", *self.flags, HARNESSES / self.source, hooks)
        seed = self.write("seed", "overrun and more")
        output = self.run_harness(seed, env={"TARGET_OBEYS": "1"}, status=33)
        for hook in "death", "error", "print", "memcmp":
            self.assertIn(f"own {hook}\n", output)
        failure, = self.fuzz(TARGET, "--seeds", seed, runs=0, env={"TARGET_OBEYS": "1"},
                             status=1)["failures"]
        self.assertRegex(failure["cause"], "heap-buffer-overflow")
        self.assertEqual(self.finding(failure, "input").read_text(), "overrun")
