"""The shrinker's results, on the shrinking challenges and on each kind of finding."""

import re

from challenges import CHALLENGES, shrink
from support import HarnessTest


class Challenges(HarnessTest):
    source = "challenges.c"

    def test_each_reaches_its_minimum(self):
        for name, (minimum, _) in CHALLENGES.items():
            for seed in range(1, 4):
                self.assertRegex(shrink(self.harness, name, seed)[0], f"^{minimum}$", name)


class Findings(HarnessTest):
    source = "failures.c"

    def shrunk(self, name, *arguments):
        stats = self.fuzz(name, "--strategy=random", "--stop-on-failure", *arguments, runs=100000,
                          status=1)
        return stats["failures"]

    def test_a_crash_is_shrunk_and_the_original_kept(self):
        [failure] = self.shrunk("crashes_on_json")
        self.assertRegex(self.finding(failure, "input").read_text(), r'^{"a?":\[true\]}$')
        self.assertGreater(self.finding(failure, "original.case").stat().st_size,
                           self.finding(failure, "shrunk.case").stat().st_size)
        self.assertIn(str(self.finding(failure, "shrunk.case")),
                      self.finding(failure, "report.txt").read_text())

    def test_a_subtree_rises_from_the_limit_on_depth(self):
        smallest = {"no_is_leaf": "(32)", "yes_is_leaf": "(32)", "coins_after": "(1(3)(2))",
                    "empty_spans": "(1(3)(2))"}
        for name, text in smallest.items():
            for seed in range(1, 9):
                with self.subTest(name=name, seed=seed):
                    self.assertEqual(shrink(self.harness, name, seed)[0], text)

    def test_a_hang_is_shrunk(self):
        [failure] = self.shrunk("hangs_on_text", "--timeout=300ms")
        self.assertEqual(self.finding(failure, "input").read_text(), "zé")

    def test_a_hang_does_not_shrink_to_a_case_that_is_only_slow(self):
        case = self.write("slow.case", "bediv-case 1\nproperty slower_with_size\nint 5\nend\n")
        self.assertIn("int 3 ", self.run_harness("shrink", case, "--timeout=400ms", status=1))

    def test_doubles_and_bytes(self):
        [failure] = self.shrunk("needs_double_and_bytes")
        self.assertIn('any-double 1235\nbytes "\\x00N\\x00" from',
                      self.finding(failure, "shrunk.case").read_text())

    def test_it_never_slides_to_another_bug_and_keeps_that_too(self):
        results = [re.search(r"int \d+", self.finding(failure, "shrunk.case").read_text())[0]
                   for failure in self.shrunk("bug_behind_bug")]
        self.assertEqual(results, ["int 100", "int 0"])

    def test_the_command(self):
        text = "bediv-case 2\nproperty bug_behind_bug\nint 777\nend\n"
        case = self.write("mine.case", text)
        self.assertIn("budget ran out", self.run_harness("shrink", case, "--runs", 3, status=1))
        self.run_harness("shrink", case, status=1)
        self.assertRegex((self.dir / "mine.shrunk.case").read_text(), r"\nint 100 from .*\nend\n")
        self.assertEqual(case.read_text(), text)
        result = self.write("mine.shrunk.case", "# my note\n" + text)
        self.run_harness("shrink", case, status=1)
        self.assertRegex(result.read_text(), "(?s)\nint 100 .*\n# my note\n")
        self.write("mine.shrunk.case", text.replace("int 777\n", ""))
        self.assertIn("is shorter than this result", self.run_harness("shrink", case, status=1))
        self.write("mine.case", text.replace("777", "7"))
        self.assertIn("does not fail", self.run_harness("shrink", case, status=2))
