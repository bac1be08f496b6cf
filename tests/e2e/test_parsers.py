from support import ROOT, HarnessTest

SUBJECT = ["src/base/*.c", "src/strategy/*.c", "src/cli/options.c", "tools/counts.c",
           "tools/request.c", "tools/assembly.c", "src/diversity/*.c", "src/coverage/branches.c",
           *(f"src/case/{name}.c" for name in "casefile choice dictionary domain stream".split())]


class Parsers(HarnessTest):
    def test_bediv_finds_nothing_in_its_own_parsers(self):
        sources = [path for pattern in SUBJECT for path in sorted(ROOT.glob(pattern))]
        harness = self.build("parsers", "-D_GNU_SOURCE", "-I", ROOT / "src", "-I", ROOT / "tools",
                             ROOT / "tests/properties/parsers.c", *sources)
        output = self.run_harness("--strategy", "zest", "--runs", 20000, "--seed", 1,
                                  harness=harness)
        self.assertEqual(output.count("20,000 runs"), 13)
