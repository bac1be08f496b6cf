import shlex

from support import BUILD, FLAGS, ROOT, HarnessTest, must


class Parsers(HarnessTest):
    def passes(self, name, runs):
        """Returns how many properties ran to the end."""
        must("make", "-C", ROOT / "tests/properties", name, f"BUILD={BUILD}",
             f"OUT={self.dir / name}", f"FLAGS={shlex.join(FLAGS)}")
        output = self.run_harness("--strategy", "zest", "--runs", runs, "--seed", 1,
                                  "--timeout", "60s", harness=self.dir / name)
        return output.count(f"{runs:,} runs")

    def test_bediv_finds_nothing_in_its_own_parsers(self):
        self.assertEqual(self.passes("parsers", 20000), 18)

    def test_nor_in_its_rewriting_of_assembly(self):
        self.assertEqual(self.passes("assembly", 20000), 3)

    def test_nor_in_those_of_its_tool(self):
        self.assertEqual(self.passes("tool", 5000), 4)

    def test_nor_in_grammars(self):
        self.assertEqual(self.passes("grammars", 2000), 3)

    def test_nor_in_what_serves_a_libfuzzer_harness(self):
        self.assertEqual(self.passes("bytes", 10000), 2)

    def test_nor_in_patterns(self):
        self.assertEqual(self.passes("patterns", 5000), 1)

    def test_nor_in_what_turns_files_into_choices(self):
        self.assertEqual(self.passes("files", 3000), 3)

    def test_nor_in_what_serves_projects(self):
        self.assertEqual(self.passes("projects", 5000), 6)
