"""A report marks the draws that can be anything, and no others."""

import re

from support import HarnessTest


class Marks(HarnessTest):
    source = "free_parts.c"

    def marks(self, output):
        return ["/* any */" in line for line in re.findall(r"(?m)^    .* free_parts.c:\d+", output)]

    def test_a_threshold_one_value_and_a_difference_all_matter(self):
        for seed in (1, 2):
            output = self.run_harness("mixed", "--seed", seed, "--out", seed, status=1)
            self.assertEqual(self.marks(output)[2:], [True, True, True, False, False], output)
            self.assertFalse(self.marks(output)[0])
            if "in 256 runs" in output:  # a slow build makes fewer, which may miss the one value
                self.assertFalse(self.marks(output)[1])

    def test_a_kept_failure_and_the_command_shrink_have_them_too(self):
        self.run_harness("noted", status=1)
        case, = self.dir.glob("bediv-out/noted/failures/*/original.case")
        for command in (["noted"], ["shrink", case]):
            self.assertRegex(self.run_harness(*command, status=1),
                             r"put 9 0\ndraws that do not matter:\n    int 0 /\* any \*/ "
                             r".*value.*\nreplay:")
            self.assertIn("varied:", case.with_name("report.txt").read_text())

    def test_nothing_is_marked_without_other_values_that_fail_alike(self):
        for name in ("other_failure", "only_valid_value"):
            self.assertNotIn("any */", self.run_harness(name, "--seed=1", status=1))
