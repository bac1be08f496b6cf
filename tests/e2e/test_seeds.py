"""Files become the choices that make them, or else bytes, and none is changed or lost unsaid."""

import json
import re
import shutil
from xml.parsers import expat

from support import HARNESSES, STRATEGIES, TARGET, HarnessTest, execute

JSON_FILES = [
    b'{"lantern": [1, {"lit": true}], "n": 2}', b"\xef\xbb\xbf [ ]\r\n", b'"\\ud83d \\/ \xc3\xa9"',
    b'{\n\t"a" : -0.50E+3 ,\n\t"" : { } , "a":null\n}\n', b"[" * 900 + b"]" * 900,
    '{"lantern": ["é", 1]}'.encode("utf-16"), b"[" + b"12," * 4000 + b"0]"]
XML_FILES = [
    b"<lantern/>", b"<a\n  b = 'x\"&lt;&#x41;' >t<![CDATA[<]]]]><!-- c --><?p d?></a\n>\n<!--e-->",
    b'<?xml version="1.0"?>\n<!DOCTYPE p:r [<!ENTITY e "<i>]></i>"><!ENTITY v "v"><!-- \' -->]>\n'
    b'<p:r xmlns:p="urn:p" xmlns="urn:d">'
    b'<q:s xmlns:q="urn:q" q:t="&v;" t="2"><q:u/>&e;</q:s>]</p:r>',
    "<?xml version='1.0' encoding='ISO-8859-1'?><é lantern='ü'>ß<b/></é>".encode("latin-1"),
    "<?xml version='1.0' encoding='UTF-16'?><日本 lantern=''>語<b/></日本>".encode("utf-16"),
    b"<a>" * 200 + b"</a>" * 200, b'<!DOCTYPE a SYSTEM "a.dtd"><a>&nbsp;</a>']


def parse_xml(text):
    expat.ParserCreate(namespace_separator="\x01").Parse(text, True)


class Logging(HarnessTest):
    def logged(self, *arguments, env=None, **options):
        log = self.write("inputs.log", "")
        self.output = self.run_harness(*arguments, env={"INPUTS": str(log), **(env or {})},
                                       **options)
        return self.read_log()

    def read_log(self):
        inputs = []
        with open(self.dir / "inputs.log", "rb") as file:
            while size := file.readline():
                inputs.append(file.read(int(size)))
        return inputs

    def seeds(self, *files):
        shutil.rmtree(self.dir / "seeds", ignore_errors=True)
        shutil.rmtree(self.dir / "bediv-out", ignore_errors=True)
        for number, text in enumerate(files):
            self.write(f"seeds/{number}", text)
        return "--seeds=seeds"

    def assert_seeds(self, structure, as_bytes, rest="; 0 rejected by the subject"):
        self.assertIn(f"Seeds: {structure} as structure, {as_bytes} as bytes{rest}\n", self.output)


class Seeded(Logging):
    source = "seeded.c"


class Documents(Seeded):
    def test_any_document_comes_back_whatever_the_options(self):
        for name, files in ("json", JSON_FILES), ("xml", XML_FILES):
            self.assertLessEqual(set(files),
                                 set(self.logged("test", name, self.seeds(*files), "--runs=0")))
            self.assert_seeds(len(files), 0)

    def test_depth_is_not_that_of_the_stack(self):
        for name, opening, closing in ("json", b"[", b"]"), ("xml", b"<a>", b"</a>"):
            text = opening * 10**5 + closing * 10**5
            self.assertIn(text,
                          self.logged("fuzz", name, self.seeds(text), "--runs=0", "--timeout=1m"))
            self.assertIn(text, self.logged("fuzz", name, "--runs=0", "--timeout=1m"))

    def test_descendants_are_well_formed_under_each_strategy_that_mutates(self):
        for name, files, parse in [("json", JSON_FILES[:6:5], json.loads),
                                   ("xml", XML_FILES[:5], parse_xml)]:
            for strategy in STRATEGIES[:4]:
                with self.subTest((name, strategy)):
                    inputs = set(self.logged("fuzz", name, self.seeds(*files), "--runs=6000",
                                             "--seed=1", "--strategy", strategy)) - set(files)
                    for text in inputs:
                        parse(text)
                    self.assertGreater(sum(b"lantern" in text for text in inputs), 5)

    def test_a_mutant_gains_no_doubtful_name(self):
        """Its two prefixes are one namespace, and expat allows no 、 in a name."""
        text = "<a xmlns:p='u' xmlns:q='u' p:x='、' q:y='q:x'>、<b>p:y</b><?i 、?></a>"
        for each in set(self.logged("fuzz", "xml", self.seeds(text), "--runs=30000", "--seed=1")):
            parse_xml(each)
        files = ["<a xmlns:p='u' xmlns:q='v' p:x='' q:x=''/>".encode(), "<、 ǅ=''/>".encode()]
        self.assertEqual(set(self.logged("test", "xml", self.seeds(*files), "--runs=0")),
                         set(files))

    def test_a_namespace_is_not_spliced_away_from_its_entity(self):
        """expat takes an entity of a DTD that it has not read to be empty."""
        unseen = b"<!DOCTYPE a SYSTEM 'a.dtd'><a xmlns:p='&n;' p:b=''/>"
        self.assertIn(unseen, self.logged("test", "xml", self.seeds(unseen), "--runs=0"))
        self.logged("fuzz", "xml", self.seeds(unseen.replace(b"><", b"[<!ENTITY n 'u'>]><")),
                    "--runs=0")
        saved, = self.dir.glob("bediv-out/xml/corpus/*.case")
        self.write("spliced.case", "".join(line.replace("<!ENTITY n 'u'>", "")
                                           for line in saved.read_text().splitlines(True)
                                           if not line.startswith("input-hash")))
        spliced = self.logged("replay", "spliced.case")[0]
        self.assertIn(b"'a.dtd'[]>", spliced)
        parse_xml(spliced)

    def test_fresh_cases_keep_to_the_options(self):
        for text in self.logged("fuzz", "xml", "--runs=2000", "--seed=1"):
            self.assertIn(b"<only", text)

    def test_a_malformed_document_is_named_with_its_place(self):
        for name, text, cause in [
                ("json", b'{"a": 1,\n "b" 2}', "line 2, column 5: expected ':'"),
                ("json", b"[1,]", "line 1, column 4: expected a value"),
                ("json", b"[1 2]", "column 3: expected ','"),
                ("json", b"[,1]", "expected a value"),
                ("json", b"", "where the file ends"),
                ("xml", b"<a>\n<b></a>", "line 2, column 6: expected 'b'"),
                ("xml", b"<a b='' b=''/>", "has this attribute already"),
                ("xml", b"<a>&e;</a>", "expected a declared entity"),
                ("xml", b"<?xml version='1.0' encoding='x-none'?><a/>", "again as x-none")]:
            with self.subTest(text):
                self.assertEqual(self.logged("test", name, self.seeds(text), "--runs=0", status=2),
                                 [])
                self.assertRegex(self.output, "seeds/0 does not parse: .*" + re.escape(cause))

    def test_a_failing_document_shrinks_as_structure(self):
        for name, text, smallest in [
                ("json", '{"a": [1, 2, {"b": "a needle"}], "c": null}', b'"needle"'),
                ("xml", "<a b='c'>\n <d>e</d>\n <f><g>a needle</g></f>\n</a>", b"<a>needle</a>")]:
            failure, = self.fuzz(name, self.seeds(text), runs=0, out=name, status=1,
                                 env={"TRAP": "needle"})["failures"]
            self.assertEqual(self.finding(failure, "input", name).read_bytes(), smallest)


class Targets(Logging):
    source = "target.c"

    def test_a_ready_generator_parses_its_files(self):
        for generator, files, parse in [("json", JSON_FILES[:1], json.loads),
                                        ("xml", XML_FILES[:3], parse_xml)]:
            inputs = self.inputs("fuzz", "--generator", generator, self.seeds(*files), "--damage=0",
                                 "--runs=1500", "--seed=1")
            self.assert_seeds(len(files), 0)
            self.assertLessEqual(set(files), set(inputs))
            for text in inputs:
                parse(text)

    def test_other_files_are_bytes_and_each_start_says_so(self):
        seeds = self.seeds("[1]", "[1", "Refused")
        self.fuzz(TARGET, "--generator=json", seeds, runs=1)
        self.assert_seeds(1, 2, "; 1 rejected by the subject")
        self.assertRegex(self.output, r"seeds/1 does not parse: line 1, column 3.* taken as bytes")
        self.output = self.run_harness("--generator=json", "-runs=5", "seeds")
        self.assert_seeds(1, 2, "; 1 rejected by the subject")
        self.fuzz(TARGET, "--generator=json", self.seeds("{} {}"), runs=1)
        self.assertIn("column 4: expected the end of the file", self.output)
        self.assertIn(b"[1", self.inputs("test", "--generator=js", self.seeds("[1"), "--runs=0"))
        self.assert_seeds(0, 1)
        self.assertNotIn("warning: seeds", self.output)

    def test_a_folder_with_no_seeds_is_named(self):
        self.write("seeds/.hidden/a", "a")
        self.assertIn("seeds has no files", self.run_harness("test", "--seeds=seeds", "--runs=1"))
        self.assertNotIn("has no files", self.run_harness("-runs=1", "seeds"))

    def test_a_file_past_the_budget_is_cut_only_for_a_search_of_bytes(self):
        text = b"[" + b"1," * 200 + b"1]"
        for command in ["test"], ["fuzz", "--generator=json"]:
            self.assertEqual(self.inputs(*command, self.seeds(text), "--max-choices=100",
                                         "--runs=0"), [text])
            self.assert_seeds(0, 1)

    def test_bytes_are_searched_from_generated_inputs_unless_there_is_no_damage(self):
        trap = {"TARGET_TRAP": "#pragma\tonce"}
        self.fuzz(TARGET, "--generator=json", "--damage=0", runs=30000, out="plain", env=trap)
        failure, = self.fuzz(TARGET, "--generator=json", "--stop-on-failure", runs=30000, status=1,
                             env=trap)["failures"]
        self.assertEqual(self.finding(failure, "input").read_text(), "#pragma\tonce")


class Texts(Seeded):
    def test_a_file_is_the_one_text_that_a_property_draws(self):
        for name, text in [("string", b"open the gate"), ("pattern", b"a@b"),
                           ("option_and_bytes", b"7\0\xff")]:
            self.assertIn(text, self.logged("test", name, self.seeds(text), "--runs=0",
                                            env={"ONLY_SIMPLEST": "1"}))
        self.assert_seeds(0, 1)
        output = self.run_harness("test", "string", self.seeds("the gate"), "--runs=0",
                                  env={"TRAP": "gate"}, status=1)
        self.assertIn("string names no input, so each seed is taken for the text", output)
        self.logged("test", "packet", self.seeds("PKT1z"), "--runs=0")
        self.assert_seeds(1, 0)

    def test_none_is_cut_or_padded(self):
        for name, text, cause in [
                ("string", b"z" * 21, "column 21: the text that the property draws cannot go on"),
                ("string", b"zz\tz", "column 3"),
                ("string", b"z", "does not start with the 2 characters"),
                ("option_and_bytes", b"z" * 21, "makes 20 of its 21 bytes"),
                ("image", b"IMGzzzzz", "makes 7 of its 8 bytes"),
                ("image", b"z", "makes 0 of its 1 bytes"),
                ("packet", b"PKT2z", "makes 3 of its 5 bytes"),
                ("fields", b"z,z", "names no input and draws no one text"),
                ("unfed_script", b"z = 1", "bd_js has no parser")]:
            with self.subTest((name, text)):
                self.logged("fuzz", name, self.seeds(text), "--runs=0", status=2)
                self.assert_seeds(0, 0, ", 1 unusable; 0 rejected by the subject")
                self.assertRegex(self.output, f"error: seeds/0 .*{cause}.*bd_feed")
                self.assertEqual(self.corpus(f"bediv-out/{name}"), {})

    def test_line_ends_are_the_generators_and_the_start_says_so(self):
        files = [b"1,end", b"\xef\xbb\xbf2,end\r\n"]
        self.assertEqual(set(self.logged("test", "list", self.seeds(*files), "--runs=0")),
                         {b"1,end\n", b"2,end\n"})
        self.assertEqual(len(re.findall(r"seeds/\d has other line ends", self.output)), 2)
        self.assertIn(b"a line",
                      self.logged("test", "string", self.seeds("a line\r\n"), "--runs=0"))
        self.assertEqual(set(self.logged("test", "fed_list", self.seeds(*files), "--runs=0")),
                         {b"1,end\n", b"2,end\n", *files})
        self.assert_seeds(2, 0)
        self.assertNotIn("warning", self.output)


class Feeding(Seeded):
    def test_what_the_generator_cannot_make_is_fed_and_edited(self):
        odd = b"1,2,lantern,end\n"
        for strategy in "hill", "bediv-simple", "zest":
            inputs = self.logged("fuzz", "fed_list", self.seeds("5,end\n", odd, "reject"),
                                 "--runs=3000",
                                 "--seed=1", "--strategy", strategy)
            self.assert_seeds(1, 2, "; 1 rejected by the subject")
            self.assertRegex(self.output,
                             'seeds/1 cannot be generated: line 1, column 5: the generator '
                             'makes 4 of its 16 bytes.* has "lantern.* taken as bytes')
            self.assertIn(odd, inputs)
            self.assertGreater(len({text for text in inputs if b"lantern" in text}), 5, strategy)

    def test_javascript_is_fed_without_a_warning(self):
        self.assertIn(b"let a = 1;",
                      self.logged("test", "script", self.seeds("let a = 1;"), "--runs=0"))
        self.assert_seeds(0, 1)
        self.assertNotIn("warning", self.output)

    def test_damage_has_its_share_under_every_strategy(self):
        def damaged(*arguments):
            shutil.rmtree(self.dir / "bediv-out", ignore_errors=True)
            inputs = self.logged("fuzz", "fed_list", "--runs=2000", "--seed=1", *arguments)
            return sum(not re.fullmatch(rb"(\d+,)+end\n", text) for text in inputs) / len(inputs)
        self.assertAlmostEqual(damaged("--strategy=random", "--damage=0.5"), 0.45, delta=0.06)
        for strategy in STRATEGIES:
            self.assertGreater(damaged("--strategy", strategy), 0.005, strategy)
            self.assertEqual(damaged("--strategy", strategy, "--damage=0"), 0, strategy)
        self.fuzz("beyond_the_generator", "--damage=0", env={"UNDAMAGED": "1"})

    def test_the_search_of_bytes_starts_from_generated_inputs_and_keeps_other_draws(self):
        failure, = self.fuzz("beyond_the_generator", "--stop-on-failure", runs=200000,
                             status=1)["failures"]
        self.assertEqual(self.finding(failure, "input").read_bytes(), b"7,#pragma once\0")
        self.assertIn("bd_feed has given other bytes",
                      self.finding(failure, "report.txt").read_text())
        self.run_harness("replay", self.finding(failure, "shrunk.case"), "--damage=0", status=1)

    def test_a_damaged_case_replays_whatever_the_option(self):
        undamaged = {"UNDAMAGED": "1"}
        failure, = self.fuzz("beyond_the_generator", "--strategy=random", "--stop-on-failure",
                             status=1,
                             env=undamaged)["failures"]
        self.run_harness("replay", self.finding(failure, "shrunk.case"), "--damage=0", status=1,
                         env=undamaged)

    def test_a_fed_case_outlives_edits_to_its_generator(self):
        trap = {"TRAP": "needle"}
        failure, = self.fuzz("fed_list", self.seeds("a needle"), runs=0, status=1,
                             env=trap)["failures"]
        edited = self.build("edited", HARNESSES / "seeded.c", "-DEDITED")
        self.assertIn(b"needle",
                      self.logged("replay", self.finding(failure, "shrunk.case"), harness=edited,
                                  status=1, env=trap))

    def test_a_generator_with_state_gets_no_file_by_chance(self):
        """Its 33rd run comes after the probes."""
        self.assertEqual(self.logged("test", "counter", self.seeds("32:0"), "--runs=0"), [b"32:0"])
        self.assert_seeds(0, 1)

    def test_a_property_that_cannot_be_left_early_is_still_fed(self):
        self.assertEqual(self.logged("test", "guarded", self.seeds("1,end\n"), "--runs=0"),
                         [b"1,end\n"])
        self.assertRegex(self.output, r"search for its choices \(Aborted.* by BD_DEFER")

    def test_a_crash_during_the_search_for_choices_loses_no_seed(self):
        inputs = self.logged("test", "fragile", self.seeds("n=123457", "n=12345678", "n=5"),
                             "--runs=0")
        self.assertEqual(set(inputs), {b"n=123457", b"n=12345678", b"n=5"})
        self.assertIn("seeds/0 cannot be generated: a case failed during the search", self.output)


class Inversion(Logging):
    source = "inverted.c"

    def test_generators_of_many_styles_get_their_own_inputs_back(self):
        for name in self.run_harness("list").split():
            with self.subTest(name):
                inputs = self.logged("sample", name, "-n", 25, "--seed=1", "--damage=0")
                inputs = {text for text in inputs if len(text) < 2000}
                result = execute(self.harness, "test", name, self.seeds(*inputs), "--runs=0",
                                 cwd=self.dir, env={"INPUTS": str(self.write("inputs.log", ""))})
                count = int(re.search(r"Seeds: (\d+) as structure", result.stdout)[1])
                self.assertGreaterEqual(count, 0.8 * len(inputs), result.stderr)
                self.assertGreaterEqual(len(inputs & set(self.read_log())), count)

    def test_a_file_has_its_own_words_and_is_mutated_as_structure(self):
        text = b"[server]\n  port = 8080\n  motto = 'lantern' # why not\n[empty]\n"
        inputs = set(self.logged("fuzz", "settings", self.seeds(text), "--runs=20000", "--seed=1"))
        self.assert_seeds(1, 0)
        self.assertGreater(sum(b"motto" in each and b"8080" not in each for each in inputs), 0)

    def test_a_place_in_a_binary_file_is_an_offset(self):
        record = b"\x01\0\0\0\n\x02\0ab"
        self.logged("test", "records", self.seeds(b"REC1" + record + b"\x09" + record), "--runs=0",
                    status=2)
        self.assertIn("cannot be generated: offset 13: ", self.output)
