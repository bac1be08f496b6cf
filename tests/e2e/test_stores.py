"""Campaigns whose cases fill their stores several times over."""

import re

from support import DIVERSITY, HarnessTest, execute, wait_until

PLACES = set(range(128))
SMALL = "--store-size=1M"
BUDGET = "--max-choices=21000"
HUGE = {"env": {"CASE_BYTES": "600000"}}


class StoreTest(HarnessTest):
    source = "large.c"
    flags = ["-O0"]

    def places(self, out="out"):
        """Those that the saved cases of the property `spread` visit."""
        return {int(re.search(r"\nint (\d+)", path.read_text())[1])
                for path in (self.dir / out / "corpus").glob("*.case")}


class Campaigns(StoreTest):
    def test_the_corpus_is_saved_whole(self):
        self.fuzz("spread", BUDGET, "--strategy=random", out="roomy")
        stats = self.fuzz("spread", BUDGET, "--strategy=random", SMALL)
        self.assertNotIn("warning", self.output)
        self.assertEqual(self.corpus(), self.corpus("roomy"))
        self.assertEqual((self.places(), stats["corpus"], stats["runs"]), (PLACES, 128, 2000))

    def test_several_jobs_lose_no_case(self):
        for strategy in "random", "hill":
            stats = self.fuzz("spread", "--max-choices=90000", "--strategy", strategy, SMALL,
                              "--jobs=4", runs=6000, out=strategy, env={"CASE_BYTES": "80000"})
            self.assertNotIn("warning", self.output)
            self.assertEqual(stats["runs"], 6000)
            self.assertGreater(stats["unique_traces"], 120)
            self.assertEqual(len(self.places(strategy)), stats["unique_traces"])

    def climb(self, seed, out):
        execute(self.harness, "fuzz", "levels", BUDGET, SMALL, "--stop-on-failure", "--seed", seed,
                "--shrink-time=0", "--runs=150000", "--out", out, cwd=self.dir)
        return self.stats(out)

    def test_hill_goes_on_learning_and_a_seed_gives_one_campaign(self):
        """The store holds 50 levels, and the failure is at 128. A few seeds never get under way."""
        for seed in range(1, 5):
            first = self.climb(seed, f"first-{seed}")
            if first["failures"]:
                break
        self.assertEqual(len(first["failures"]), 1)
        second = self.climb(seed, "second")
        self.assertEqual(self.corpus(f"first-{seed}"), self.corpus("second"))
        for key in "runs", *DIVERSITY:
            self.assertEqual(first[key], second[key])

    def test_a_corpus_that_is_larger_than_the_store_resumes(self):
        self.fuzz("spread", BUDGET, "--strategy=random")
        stats = self.fuzz("spread", BUDGET, SMALL, "--jobs=2", runs=100)
        self.assertNotIn("warning", self.output)
        self.assertEqual((stats["corpus"], stats["runs"]), (128, 2100))

    def test_a_test_saves_nothing(self):
        output = self.run_harness("test", "spread", BUDGET, SMALL, "--runs=2000", "--seed=1")
        self.assertNotIn("warning", output)
        self.assertEqual(list(self.dir.rglob("*.case")), [])

    def test_a_case_that_can_never_fit_is_told_of(self):
        stats = self.fuzz("spread", "--max-choices=700000", SMALL, runs=3, **HUGE)
        self.assertEqual((stats["runs"], stats["corpus"]), (3, 0))
        for store in "the corpus", "the archive of hill":
            self.assertRegex(self.output, f"{store} takes no case of over 0.5 MiB.*--store-size")

    def test_a_full_queue_takes_no_more(self):
        self.fuzz("spread", BUDGET, "--strategy=random", out="seeds")
        stats = self.fuzz("spread", BUDGET, SMALL, "--strategy=zest", "--seeds=seeds/corpus")
        self.assertRegex(self.output, r"the strategy's queue is full, so \d+ cases did not")
        self.assertLess(stats["corpus"] * 20000, 2**20)

    def test_the_size_has_limits(self):
        self.fuzz("spread", BUDGET, "--store-size=4095M", runs=5)
        for size in "4G", "1023K", "1000000", "":
            self.assertIn("--store-size takes a size of at least 1M and below 4G",
                          self.run_harness("fuzz", "spread", f"--store-size={size}", status=2))


class Shards(StoreTest):
    def shard(self, name, *arguments, runs=0, subject="spread", **options):
        self.output = self.run_harness("fuzz", subject, "--shard", name, "--out=out", "--seed=1",
                                       "--strategy=random", "--runs", runs, *arguments, **options)

    def test_a_digest_lists_the_cases_that_have_left_the_store(self):
        self.shard("a", BUDGET, SMALL, runs=2000)
        self.shard("b", BUDGET)
        self.assertEqual(self.corpus("out/b"), self.corpus("out/a"))
        self.assertEqual(self.places("out/b"), PLACES)

    def test_imports_that_do_not_fit_are_taken_later(self):
        """The second shard cannot guess the key, and so finds no place by itself."""
        self.shard("a", BUDGET, runs=2000, subject="keyed", env={"KNOWS_KEY": "1"})
        process = self.start("fuzz", "keyed", "--shard=b", "--out=out", "--strategy=random",
                             "--jobs=2", BUDGET, SMALL)
        wait_until(lambda: self.corpus("out/a").keys() <=
                   {path.name for path in self.dir.glob("out/b/corpus/*")})
        process.terminate()
        self.assertNotIn("warning", process.communicate()[0])
        self.assertEqual(self.places("out/b"), PLACES)

    def test_an_import_that_can_never_fit_is_told_of(self):
        self.shard("a", "--max-choices=700000", runs=1, **HUGE)
        self.shard("b", "--max-choices=700000", SMALL, **HUGE)
        self.assertIn("other shards takes no case of over 0.5 MiB, so 1 of their", self.output)


class LibFuzzer(StoreTest):
    flags = ["-O0", "-DAS_TARGET"]

    def first_bytes(self, folder):
        return {path.read_bytes()[0] % 128 for path in (self.dir / folder).iterdir()
                if path.stat().st_size >= 20000}

    def test_a_merge_takes_every_input(self):
        for place in PLACES:
            self.write(f"from/{place}", bytes([place]) * 30000)
        (self.dir / "to").mkdir()
        output = self.run_harness("-merge=1", SMALL, "to", "from")
        self.assertNotIn("warning", output)
        self.assertEqual(self.first_bytes("to"), PLACES)

    def test_the_workers_new_inputs_are_all_saved(self):
        self.write("corpus/seed", b"\0" * 30000)
        output = self.run_harness("-runs=300000", "-seed=1", "-fork=2", SMALL, "corpus")
        self.assertNotIn("warning", output)
        self.assertGreater(len(self.first_bytes("corpus")) * 20000, 2**20)
        again = self.run_harness("-runs=0", "corpus")
        self.assertEqual(*(re.search(r"DONE +cov: (\d+)", text)[1] for text in (output, again)))
