"""Unique traces and Hill numbers, on subjects whose traces are known."""

import math

from support import STRATEGIES, TOOL, HarnessTest, must


class Metric(HarnessTest):
    source = "metric.c"
    flags = ["-O2"]

    def test_three_ifs_give_eight_traces(self):
        for strategy in STRATEGIES:
            stats = self.fuzz("ifs", "--strategy", strategy, out=strategy)
            self.assertEqual((stats["unique_traces"], stats["unique_valid_traces"]), (8, 8))
            self.assertEqual((stats["runs"], stats["valid"], stats["stability"]), (2000, 2000, 1))

    def test_hill_numbers_follow_from_the_branch_table(self):
        stats = self.fuzz("half_valid", "--strategy", "random")
        self.assertEqual((stats["unique_traces"], stats["unique_valid_traces"]), (8, 4))
        self.assertEqual(stats["valid"] + stats["invalid"], 2000)
        rows = self.table("branches.csv")
        self.assertEqual({row["traces"] for row in rows}, {"4", "8"})
        self.assertIn("three_ifs", {row["function"] for row in rows})
        self.assertTrue(all(row["file"].endswith("metric.c") for row in rows))
        for prefix in ("", "valid_"):
            counts = [int(row[prefix + "traces"]) for row in rows if row[prefix + "traces"] != "0"]
            shares = [count / sum(counts) for count in counts]
            self.assertEqual(stats[prefix + "b0"], len(counts))
            self.assertAlmostEqual(stats[prefix + "b1"],
                                   math.exp(-sum(p * math.log(p) for p in shares)), 5)
            self.assertAlmostEqual(stats[prefix + "b2"], 1 / sum(p * p for p in shares), 5)
        self.assertEqual(must(TOOL, "hill", self.dir / "out/branches.csv"),
                         "B(0) {b0}\nB(1) {b1:.6f}\nB(2) {b2:.6f}\n".format(**stats))

    def test_hit_counts_are_not_bucketed(self):
        self.assertEqual(self.fuzz("hit_counts", "--strategy", "random")["unique_traces"], 40)

    def test_noise_leaves_the_hash_and_stays_in_the_counts(self):
        for strategy in STRATEGIES:
            stats = self.fuzz("noisy", "--strategy", strategy, runs=20000, out=strategy)
            self.assertEqual(stats["unique_traces"], 8)
            self.assertGreater(stats["noisy_branches"], 0)
            self.assertTrue(0.9 < stats["stability"] < 1)
            rows = self.table("branches.csv", strategy)
            spin = [row for row in rows if row["function"] == "spin"]
            self.assertGreaterEqual(sum(row["traces"] == "8" for row in spin), 2)

    def test_a_stable_subject_is_repeated_ever_less(self):
        stats = self.fuzz("many_buckets", "--strategy", "random", runs=5000)
        self.assertGreater(stats["corpus"], 250)
        self.assertTrue(128 < stats["repeats"] < 0.7 * stats["corpus"], stats)

    def test_low_stability_gets_a_warning(self):
        self.assertLess(self.fuzz("never_settles", runs=40)["stability"], 0.5)
        self.assertIn("B(q) are inflated", self.output)

    def test_a_full_store_gets_a_warning(self):
        self.fuzz("many_states", "--strategy=rlcheck", runs=100, out="short")
        self.assertNotIn("is full", self.output)
        self.assertEqual(self.fuzz("many_states", "--strategy=rlcheck", runs=5000)["runs"], 5000)
        self.assertRegex(self.output, r"RLCheck's table is full, so [\d,]+ states and actions were")

    def test_only_windows_are_measured(self):
        stats = self.fuzz("windows", "--strategy", "random", runs=5000)
        self.assertEqual(stats["unique_valid_traces"], 16)
        self.assertEqual(stats["b0"], stats["valid_b0"])
        functions = {row["function"] for row in self.table("branches.csv")}
        self.assertNotIn("generate_or_tear_down", functions)
        self.assertLessEqual({"three_ifs", "spin"}, functions)

    def test_threads_are_measured(self):
        self.assertEqual(self.fuzz("threaded", runs=1000)["unique_traces"], 8)

    def test_feedback_finds_what_chance_cannot(self):
        for strategy in STRATEGIES:
            status = 0 if strategy in ("random", "rlcheck") else 1
            self.fuzz("ladder", "--strategy", strategy, "--stop-on-failure", runs=100000,
                      out=strategy, status=status)

    def campaign(self, strategy, seed, out):
        stats = self.fuzz("json_with_a_bug", "--strategy", strategy, seed=seed, runs=1500, out=out,
                          status=1)
        for key in ("seconds", "cpu_seconds", "harness", "seed", "starts"):
            del stats[key]
        for failure in stats["failures"]:
            del failure["first_seconds"], failure["replay"]
        return stats, self.corpus(out), self.table("branches.csv", out)

    def test_one_seed_gives_one_campaign(self):
        for strategy in STRATEGIES:
            first = self.campaign(strategy, 5, strategy + "-a")
            self.assertGreater(first[0]["failures"][0]["count"], 1)
            self.assertEqual(first, self.campaign(strategy, 5, strategy + "-b"))
            self.assertNotEqual(first, self.campaign(strategy, 6, strategy + "-c"))

    def test_bediv_structure_saves_each_shape_once(self):
        structural = ("maybe", "chance", "repeat", "choose", "weighted")
        for strategy, unique in (("bediv-structure", True), ("bediv-simple", False)):
            self.fuzz("json_with_a_bug", "--strategy", strategy, runs=3000, out=strategy, status=1)
            shapes = [tuple(line for line in map(str.strip, text.splitlines())
                            if line.startswith(structural))
                      for text in self.corpus(strategy).values()]
            self.assertEqual(len(set(shapes)) == len(shapes), unique)


class Unoptimised(HarnessTest):
    source = "metric.c"

    def test_three_ifs_give_eight_traces(self):
        self.assertEqual(self.fuzz("ifs")["unique_traces"], 8)
