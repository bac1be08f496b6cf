from support import ROOT, HarnessTest

COMMON = ["src/base/*.c", "src/diversity/*.c", "src/coverage/branches.c", "src/coverage/object.c",
          "tests/properties/modules.c"]
LIBRARY = ["src/strategy/**/*.c", "src/cli/options.c", "tools/request.c", "tools/assembly.c",
           *(f"src/case/{name}.c" for name in "casefile choice dictionary domain stream".split()),
           "src/case/record.c", "src/case/replay.c"]
TOOL = ["src/coverage/symbols.c",
        *(f"tools/bediv/{name}.c" for name in "counts csv html layout measure plot result".split()),
        *(f"tools/bediv/report/{name}.c" for name in "lcov outline page places sites".split())]


class Parsers(HarnessTest):
    def passes(self, name, subject, runs, *flags):
        """Returns how many properties ran to the end."""
        sources = [path for pattern in COMMON + subject for path in sorted(ROOT.glob(pattern))]
        harness = self.build(name, "-D_GNU_SOURCE", "-I", ROOT / "src", "-I", ROOT / "tools",
                             ROOT / f"tests/properties/{name}.c", *sources, *flags)
        output = self.run_harness("--strategy", "zest", "--runs", runs, "--seed", 1,
                                  harness=harness)
        return output.count(f"{runs:,} runs")

    def test_bediv_finds_nothing_in_its_own_parsers(self):
        self.assertEqual(self.passes("parsers", LIBRARY, 20000), 13)

    def test_nor_in_those_of_its_tool(self):
        flags = ["-I", ROOT / "tools/bediv", "-ljansson"]
        self.assertEqual(self.passes("tool", TOOL, 5000, *flags), 3)
