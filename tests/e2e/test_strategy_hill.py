"""The strategy hill, on failures that chance does not reach."""

import shutil

from support import HARNESSES, HarnessTest

PROPERTIES = ["magic_number", "magic_halves", "negative_case", "bytes_compared", "letters_compared",
              "keywords", "equal_keys", "plain_tree"]


class Steering(HarnessTest):
    source = "steering.c"
    flags = ["-O2"]

    def find(self, name, seed=1, **options):
        runs = 1000000 if name == "plain_tree" else 100000  # one seed in ten needs over 100,000
        stats = self.fuzz(name, "--stop-on-failure", "--shrink-time=0", runs=runs, seed=seed,
                          out=f"{name}-{seed}", status=1, **options)
        self.assertEqual(stats["strategy"], "hill")
        [failure] = stats["failures"]
        self.assertEqual((failure["kind"], failure["reproducible"]), ("check", True))
        return failure["first_run"]

    def test_the_default_strategy_finds_each(self):
        for name in PROPERTIES:
            for seed in 1, 2, 3:
                with self.subTest(name=name, seed=seed):
                    self.find(name, seed)

    def test_chance_finds_none(self):
        for name in PROPERTIES:
            with self.subTest(name):
                self.fuzz(name, "--strategy=random", runs=100000, out=name,
                          status=2 if name == "keywords" else 0)

    def test_input_to_state_depends_on_no_address(self):
        self.assertEqual(self.find("keywords"), self.find("keywords", seed="01"))

    def test_comparisons_are_followed_without_optimisation(self):
        harness = self.build("unoptimised", "-O0", HARNESSES / "steering.c")
        for name in "magic_number", "negative_case", "bytes_compared":
            with self.subTest(name):
                self.find(name, harness=harness)

    def test_comparisons_are_followed_in_a_shared_object(self):
        source = self.write("gate.c", """
            #include <string.h>
            int opens(long long key, const char *word)
            {
                return key == 0x1b873593cc9e2d51 && strcmp(word, "xyzzy-plugh") == 0;
            }""")
        library = self.build("libgate.so", "-O2", "-shared", "-fPIC", source)
        harness = self.build("gated", self.write("gated.c", """
            #include <bediv.h>
            int opens(long long key, const char *word);
            BD_PROPERTY(gate, c)
            {
                int64_t key = bd_int64(c, INT64_MIN, INT64_MAX);
                BD_CHECK(c, !opens(key, bd_string(c, NULL, 0, 30).data));
            }"""), library)
        self.find("gate", harness=harness)

    def test_a_harness_may_wrap_a_function_for_itself(self):
        harness = self.build("wrapping", "-Wl,--wrap=strcmp", self.write("wrapping.c", """
            #include <bediv.h>
            #include <string.h>
            int __real_strcmp(const char *a, const char *b);
            int __wrap_strcmp(const char *a, const char *b)
            {
                return __real_strcmp(a, "mock") == 0 ? 42 : __real_strcmp(a, b);
            }
            BD_PROPERTY(mocked, c)
            {
                BD_CHECK_EQ(c, strcmp("mock", bd_word(c).data), 42);
            }"""))
        self.assertEqual(self.fuzz("mocked", harness=harness)["valid"], 2000)

    def test_a_campaign_builds_on_the_corpus_that_it_finds(self):
        """Seeds are no runs, so all of B(0) is from the cases that were made of them."""
        self.fuzz("plain_tree", runs=self.find("plain_tree") // 2, out="long")
        shutil.copytree(self.dir / "long/corpus", self.dir / "seeded/corpus")
        self.assertGreater(self.fuzz("plain_tree", runs=150, out="seeded")["b0"],
                           self.fuzz("plain_tree", runs=150, out="fresh")["b0"])
