"""A libFuzzer harness under bediv's own commands."""

import json
from xml.etree import ElementTree

from support import HARNESSES, ROOT, STRATEGIES, TARGET, HarnessTest

FRESH = ["fuzz", "--strategy=random", "--seed=1", "--out=fresh"]


def is_json(data):
    try:
        return json.loads(data.decode(), parse_float=str, parse_int=str) or True
    except ValueError:
        return False


class Targets(HarnessTest):
    source = "target.c"

    def test_it_is_a_property_under_each_strategy(self):
        for strategy in STRATEGIES:
            stats = self.fuzz(TARGET, "--strategy", strategy, runs=5000, out=strategy)
            self.assertEqual(stats["generator"], "bytes")
            self.assertGreater(stats["valid"], stats["invalid"], strategy)
            self.assertGreater(stats["unique_traces"], 2, strategy)

    def test_a_finding_is_shrunk_and_replays_with_no_options(self):
        for generator, trap in ("bytes", "a long secret"), ("json", "true"), ("xml", "CDATA"):
            env = {"TARGET_TRAP": trap}
            failure, = self.fuzz(TARGET, "--generator", generator, "--stop-on-failure", runs=200000,
                                 out=generator, env=env, status=1)["failures"]
            shrunk = self.finding(failure, "input", generator).read_bytes()
            self.assertLessEqual(len(shrunk), len(trap) + 25 * (generator == "xml"), shrunk)
            case = self.finding(failure, "shrunk.case", generator)
            self.assertEqual(self.inputs("replay", case), [shrunk])
            self.assertNotIn("bd_impl", self.finding(failure, "report.txt", generator).read_text())

    def test_a_generators_options(self):
        seen = self.inputs(*FRESH, "--runs=50", "--generator=xml", "--damage=0",
                           "--generator-option", "root=top", "--generator-option=max-depth=1")
        for data in seen:
            root = ElementTree.fromstring(data)
            self.assertEqual((root.tag, root.findall("*/*")), ("top", []))
        for arguments, message in (
                (["--generator=yaml"], "bytes, js, xml, json or a grammar's file, not 'yaml'"),
                (["--generator=js", "--start=a"], "js has no option 'start'; it has profile, es5"),
                (["--damage=0.5"], "bytes has no option 'damage'"),
                (["--generator=js", "--damage=2"], "--damage takes a number from 0 to 1"),
                (["--generator=json", "--generator-option=max_depth=0"], "from 1 to 1000"),
                (["--seeds=gone"], "gone: No such file")):
            self.assertIn(message, self.run_harness("fuzz", *arguments, status=2))

    def test_xml_takes_its_namespace_from_the_dictionary(self):
        self.write("words", 'a\n" xmlns=\\"urn:one\\""\nhttp://two/\n'
                            "http://www.w3.org/2000/xmlns/")
        seen = self.inputs(*FRESH, "--runs=200", "--generator=xml", "--damage=0", "--dict=words")
        self.assertEqual({ElementTree.fromstring(data).tag.rpartition("}")[0] for data in seen},
                         {"", "{urn:one", "{http://two/", "{urn:example"})

    def test_xml_finds_the_one_namespace_in_a_large_dictionary(self):
        self.write("words", "".join(f"w{i}\n" for i in range(5000)) + "urn:only")
        seen = self.inputs(*FRESH, "--runs=200", "--generator=xml", "--damage=0", "--dict=words")
        within = sum(ElementTree.fromstring(data).tag.startswith("{urn:only}") for data in seen)
        self.assertGreater(within, 0.75 * len(seen))

    def test_the_share_of_damage_holds_under_hill_too(self):
        """There its fed cases come on top."""
        for strategy, damage, least, most in (("random", 0.4, 0.25, 0.42), ("hill", 0.4, 0.25, 0.6),
                                              ("hill", 0.05, 0.03, 0.4)):
            seen = self.inputs("fuzz", "--runs=3000", "--seed=1", "--generator=json",
                               f"--damage={damage}", "--strategy", strategy,
                               f"--out={strategy}{damage}")
            share = sum(not is_json(data) for data in seen) / len(seen)
            self.assertTrue(least < share < most, share)

    def test_a_damaged_case_shrinks_and_replays(self):
        failure, = self.fuzz(TARGET, "--generator=json", "--stop-on-failure", runs=100000, status=1,
                             env={"TARGET_TRAP": "[,"})["failures"]
        shrunk = self.finding(failure, "input").read_bytes()
        self.assertTrue(b"[," in shrunk and len(shrunk) <= 8, shrunk)
        self.assertEqual(self.inputs("replay", self.finding(failure, "shrunk.case")), [shrunk])

    def test_seeds_are_run_whole_and_stay_in_the_corpus(self):
        large = b"B" + bytes(range(256)) * 200
        self.write("seeds/deep/large", large)
        self.write("seeds/empty", "")
        self.assertLessEqual({b"", large}, set(self.inputs("fuzz", "--seeds=seeds", "--runs=0")))
        self.assertIn(large, self.inputs("fuzz", "--runs=0"))
        self.tool("export", f"bediv-out/{TARGET}", "raw")
        self.assertIn(large, [path.read_bytes() for path in (self.dir / "raw").iterdir()])
        self.assertIn(large[:93], self.inputs(*FRESH, "--seeds=seeds", "--runs=0",
                                              "--max-choices=100"))
        self.assertIn("seeds/deep/large is too long for the search", self.output)

    def test_bytes_take_words_and_pieces_of_other_seeds(self):
        self.write("seeds/a", "A(left)")
        self.write("seeds/b", "B(right)")
        self.write("words/one", b"\0raw\nword")
        seen = [data for seed in (1, 2)
                for data in self.inputs("fuzz", "--seeds=seeds", "--dict=words", "--runs=10000",
                                        f"--seed={seed}", f"--out=out-{seed}")]
        for wanted in b"\0raw\nword", b"A(right)", b"(left)(left)":
            self.assertTrue(any(wanted in data for data in seen), wanted)

    def test_the_start_of_a_grammar_is_printed_unless_it_is_named(self):
        self.write("g.g4", "grammar g; word: W; text: word+ EOF; W: [a-z]+; S: ' ' -> skip;")
        for command in ["sample"], ["test", "--runs=5"], ["fuzz", "--runs=5"]:
            self.assertIn("g.g4 starts from the rule 'text'",
                          self.run_harness(*command, "--generator=g.g4"))
        self.assertNotIn("starts from",
                         self.run_harness("sample", "--generator=g.g4", "--start=word"))

    def test_another_generator_on_resuming_is_reported(self):
        self.fuzz(TARGET, "--generator=json", runs=100)
        self.assertEqual(self.fuzz(TARGET, runs=100)["runs"], 200)
        self.assertIn('had the generator "json", and this one has "bytes"', self.output)

    def test_saved_cases_still_make_their_inputs(self):
        cases = sorted((ROOT / "tests/samples/targets").glob("*.case"))
        self.assertTrue(cases and all("input-hash" in case.read_text() for case in cases))
        self.write("sums.g4", (ROOT / "tests/samples/targets/sums.g4").read_bytes())
        self.assertEqual(len(self.inputs("replay", *cases)), len(cases))
        self.assertNotIn("warning", self.output)

    def test_a_comparison_passes_the_generator_on(self):
        self.tool("compare", self.harness, "--generator=json", "--damage=0", "--runs=100",
                  "--trials=1", "--strategy=random")
        stats, = self.dir.glob("bediv-compare/trials/*/*/stats.json")
        self.assertEqual(json.loads(stats.read_text())["generator"], "json")


class Properties(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.harness = cls.build("sentences", HARNESSES / "sentences.c")

    def setUp(self):
        super().setUp()
        self.write("g.g4", "grammar g; s: w+ {act();} EOF; w: W; W: [a-z]+; S: ' ' -> skip;")

    def test_bd_grammar(self):
        output = self.run_harness("sample", "sentence", "--seed=1", env={"START": "w"})
        self.assertRegex(output, r"(#\d+ valid\ninput.*\n    [a-z]+\n+){10}")
        self.assertNotIn("starts from", output)
        self.assertIn("g.g4 starts from the rule 's'", self.run_harness("sample", "sentence"))
        self.assertEqual(output.count("actions and predicates are ignored"), 1)
        self.assertIn("bd_grammar: g.g4 has no rule 'x'",
                      self.run_harness("sentence", status=2, env={"START": "x"}))
        self.assertIn("may call bd_grammar",
                      self.run_harness("sentence", "--generator=js", status=2))

    def test_a_seed_runs_with_its_own_comments_and_shrinks_to_a_sentence(self):
        self.write("g.g4", "grammar g; s: W+ EOF; W: [a-z]+; S: (' ' | '<' .*? '>') -> skip;")
        self.write("seed", "hay " * 50 + "<a needle> hay")
        for out, budget in ("roomy", 10000), ("tight", 60):
            failure, = self.fuzz("sentence", "--seeds=seed", "--max-choices", budget, runs=0,
                                 out=out, status=1)["failures"]
            folder = self.dir / out / "failures" / failure["id"]
            self.assertRegex((folder / "input").read_text(), r"^[a-z]?<needle>[a-z]?$")
            self.run_harness("replay", folder / "shrunk.case", status=1)

    def test_files_seed_the_first_grammar_or_bytes(self):
        for name, text in ("sentence", "hay needle hay"), ("blob", "needle"):
            self.fuzz(name, "--seeds", self.write("seed", text), runs=0, out=name, status=1)
        self.assertIn("names no input and draws no one text",
                      self.run_harness("number", "--seeds=seed", status=2))
