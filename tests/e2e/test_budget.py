"""Stated bounds are reached, and a case that never ends is blamed on the right side."""

from support import HarnessTest


class Budget(HarnessTest):
    source = "budget.c"

    def test_the_bounds_of_a_draw_are_reached(self):
        for name in ("long_bytes", "two_long_strings", "long_loop"):
            with self.subTest(name):
                stats = self.fuzz(name, "--stop-on-failure", "--shrink-time=0", "--timeout=30s",
                                  runs=12000000, out=name, status=1)
                [failure] = stats["failures"]
                self.assertEqual((failure["kind"], failure["reproducible"]), ("check", True))
                self.run_harness("replay", self.finding(failure, "original.case", name), status=1)

    def test_so_they_are_in_samples(self):
        output = self.run_harness("sample", "two_long_strings", "-n", 3, "--seed=1", status=1)
        self.assertEqual(output.count("failed (check)"), 3)

    def test_a_budget_that_is_given_is_fixed(self):
        self.fuzz("two_long_strings", "--max-choices=50000", runs=20, status=2)
        self.assertIn("--max-choices", self.output)

    def test_a_generator_that_runs_away_is_no_finding(self):
        for name in ("huge_count", "retries_until_distinct", "leaf_comes_last"):
            with self.subTest(name):
                stats = self.fuzz(name, "--strategy=random", runs=200, out=name)
                self.assertGreater(stats["over_budget"], 0)

    def test_a_subject_that_never_ends_through_a_mock_is_one(self):
        for name, kind, function in (("loops_through_a_mock", "timeout", "skip_comment"),
                                     ("recurses_through_a_mock", "stack-overflow", "read_nested")):
            with self.subTest(name):
                stats = self.fuzz(name, "--strategy=random", "--timeout=300ms", "--shrink-time=1s",
                                  out=name, status=1)
                [failure] = stats["failures"]
                self.assertEqual((failure["kind"], failure["reproducible"]), (kind, True))
                self.assertIn(function, self.finding(failure, "report.txt", name).read_text())
                self.run_harness("test", name, "--runs=0", "--timeout=300ms", "--out", name,
                                 status=1)
