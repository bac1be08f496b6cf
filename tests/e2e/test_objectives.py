"""bd_event and bd_maximize, and the cases that later ones supersede."""

import hashlib
import re

from support import HARNESSES, STRATEGIES, HarnessTest


class Objectives(HarnessTest):
    source = "objectives.c"
    flags = ["-pthread"]

    def test_the_summary_gives_each_labels_distribution(self):
        self.fuzz("quarters", "--strategy=random", runs=20000)
        [shares] = re.findall(r"event +is high \\x1b\[31m: 2 values: 0 in ([\d.]+)% of runs, "
                              r"1 in ([\d.]+)%\n", self.output)
        self.assertAlmostEqual(float(shares[0]), 75, delta=1.5)
        self.assertAlmostEqual(sum(map(float, shares)), 100, delta=0.11)
        self.assertRegex(self.output, r"remainder: 20 values, most often -?\d+ in 5\.\d% of runs")
        self.assertNotIn("setup", self.output)

    def test_a_new_pair_keeps_its_case_but_is_no_branch(self):
        for strategy in STRATEGIES:
            with self.subTest(strategy):
                stats = self.fuzz("quarters", "--strategy", strategy, out=strategy)
                self.assertIn(len(self.corpus(strategy)), (20, 21))
                self.assertEqual(stats["unique_traces"], 1)

    def test_distill_keeps_those_cases(self):
        self.fuzz("quarters")
        self.run_harness("distill", "out")
        self.assertIn(len(self.corpus()), (20, 21))

    def test_only_the_best_case_stays_and_a_later_session_has_it(self):
        stats = self.fuzz("sum", runs=20000)
        self.assertRegex(self.output, r"maximum +sum: 1250\n")
        self.assertLessEqual(len(self.corpus()), 2)
        self.assertEqual(stats["corpus"], len(self.corpus()))
        self.fuzz("sum", runs=1)
        self.assertRegex(self.output, r"maximum +sum: 1250\n")

    def test_another_shard_takes_the_best_case(self):
        self.run_harness("fuzz", "sum", "--shard=first", "--out=out", "--runs=20000", "--seed=1")
        self.assertRegex(self.run_harness("fuzz", "sum", "--shard=second", "--out=out", "--runs=1"),
                         r"maximum +sum: 1250\n")

    def test_the_best_score_is_a_valid_cases(self):
        self.assertRegex(self.run_harness("test", "highest_valid", "--seed=1"), r"number: -400\n")

    def test_a_thread_and_a_whole_program_may_call_them(self):
        self.fuzz("threaded", runs=100)
        self.assertIn("in a thread: 3 values", self.output)
        program = self.build("program", "-DPROGRAM", HARNESSES / self.source)
        self.assertIn("first bit: 2 values",
                      self.tool("fuzz", "--runs=100", "--seed=1", "--", program))

    def test_a_score_that_is_always_nan_is_shown_so(self):
        self.assertIn("quotient: none, as each score was NaN", self.run_harness("test", "no_score"))

    def test_a_custom_mutators_events_do_not_count(self):
        harness = self.build("mutator", "-fsanitize=fuzzer", self.write("mutator.c", """
            #include <bediv.h>
            size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
                bd_event(NULL, "of the mutator", 1);
                return most ? (data[0] = (uint8_t)seed, 1) : size;
            }
            int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
                bd_event(NULL, "of the harness", size && data[0] > 9);
                return 0;
            }"""))
        log = self.run_harness("-runs=2000", "-seed=1", harness=harness)
        self.assertIn("of the harness: 2 values", log)
        self.assertNotIn("of the mutator", log)

    def test_the_limits_are_named(self):
        self.fuzz("too_many", "--strategy=random", runs=60000)
        self.assertIn("over 64 labels", self.output)
        self.assertIn("wide: over 16,384 values", self.output)
        self.assertIn("'wide' has had more values than can be kept", self.output)
        self.assertIn("a label has 1 to 63 bytes", self.run_harness("test", "long_label", status=2))


class Trimming(HarnessTest):
    def setUp(self):
        super().setUp()
        self.harness = self.build("harness", "-fsanitize=fuzzer", self.write("harness.c", """
            #include <stdint.h>
            #include <string.h>
            static volatile int sink;
            int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
                if (size >= 16 && memcmp(data, "the-long-prefix:", 16) == 0 && ++sink &&
                    size >= 20 && memcmp(data + size - 4, "Tail", 4) == 0)
                    sink++;
                return 0;
            }"""))
        self.seed = b"the-long-prefix:" + bytes(range(32, 127)) * 20

    def test_libfuzzers_command_line_replaces_its_own_files_and_no_others(self):
        given = self.write("corpus/" + hashlib.sha1(self.seed).hexdigest(), self.seed)
        log = self.run_harness("corpus", "-runs=50000", "-seed=1")
        self.assertIn("REDUCE", log)
        inputs = [path.read_bytes() for path in given.parent.iterdir()]
        self.assertIn(self.seed, inputs)
        self.assertLess(max(len(data) for data in inputs if data.endswith(b"Tail")), 100)
        self.assertEqual(re.findall(r"cov: (\d+)", log)[-1],
                         re.findall(r"cov: (\d+)", self.run_harness("corpus", "-runs=0"))[-1])

    def test_a_flag_keeps_the_longer_files(self):
        self.write("corpus/seed", self.seed)
        log = self.run_harness("corpus", "-runs=50000", "-seed=1", "-reduce_inputs=0")
        self.assertNotIn("REDUCE", log)
        tails = [path for path in (self.dir / "corpus").iterdir()
                 if path.read_bytes().endswith(b"Tail")]
        self.assertGreater(len(tails), 1)

    def test_a_campaigns_corpus_has_the_shorter_case_alone(self):
        self.fuzz("LLVMFuzzerTestOneInput", "--seeds", self.write("seed", self.seed), runs=50000)
        [case] = [case for case in self.corpus().values() if 'Tail"' in case]
        self.assertLess(len(case), 400)
