import json
import re
import shutil
import subprocess

from support import HARNESSES, ROOT, HarnessTest

SAMPLES = ROOT / "tests/samples"
INPUT = ('1 0 7 2 -9223372036854775808 42 18446744073709551615 green 0x1.999999999999ap-4 nan '
         '\\x00"\\\\xff aé not in any dictionary')


class Cases(HarnessTest):
    source = "kinds.c"

    def replay(self, text, status=0):
        return self.run_harness("replay", self.write("edited.case", text), status=status)

    def test_each_format_opens_however_it_was_saved(self):
        for version in (1, 2):
            text = (SAMPLES / f"kinds-{version}.case").read_text()
            for variant in (text, "\ufeff" + text.replace("\n", "\r\n"), text.rstrip(),
                            text.replace("\n", "\r"), text.replace("\n  ", "\n"),
                            "# why\n\n" + text.replace("\n", " \t\n  "),
                            re.sub("int 42(.*)", r"int\t42\1 # the answer", text),
                            ("\ufeff" + text).encode("utf-16-le"),
                            ("\ufeff" + text).encode("utf-16-be")):
                self.assertRegex(self.replay(variant), f"\n    {re.escape(INPUT)}\nvalid\n$")

    def test_update_makes_format_2_of_format_1(self):
        case = self.write("old.case", (SAMPLES / "kinds-1.case").read_text())
        self.run_harness("replay", case, "--update")
        updated = case.read_text()
        self.assertTrue(updated.startswith((SAMPLES / "kinds-2.case").read_text()), updated)
        self.assertIn("\n# bediv-case 1\n", updated)
        self.run_harness("replay", case, "--update")
        self.assertEqual(case.read_text(), updated)

    def test_what_no_longer_fits_becomes_the_simplest(self):
        text = (SAMPLES / "kinds-1.case").read_text()
        output = self.replay(text.replace("choose 7", "choose 10"), status=2)
        self.assertIn("\n    1 0 0 2 -9223372036854775808 42 ", output)
        self.assertIn("edited.case is stale", output)

    def test_a_changed_input_gets_a_warning(self):
        text = (SAMPLES / "kinds-2.case").read_text()
        self.assertIn("now make another input", self.replay(text.replace("int 42", "int 41")))

    def test_bad_files_are_refused_with_their_line(self):
        for text, message in (("bediv-case 3\n", "its format is 3.*upgrade"),
                              ("bediv-case 2\nproperty kinds\n}\nend", "line 3: .* closes nothing"),
                              ("bediv-case 2\nproperty kinds\n{\nend", "line 4: .* has no '}'"),
                              ("bediv-case 2\nproperty kinds\nint 1 from 0\nend",
                               "line 3: .*bounds"),
                              ("bediv-case 1\nproperty kinds\nint 1\n", "cut short"),
                              ("bediv-case 1\nproperty kinds\nint 1.5\nend", "line 3: '1.5'"),
                              ("bediv-case 1\nproperty kinds\nfloat 1\nend", "line 3: unknown"),
                              ("bediv-case 1\nproperty kinds\nend\nint 1", "line 4: text after"),
                              ("bediv-case 1\nproperty other\nend",
                               "no property is named 'other'")):
            self.assertRegex(self.replay(text, status=2), "edited.case: .*" + message)

    def test_broken_utf16_is_refused_with_its_cause(self):
        for data, cause in ((b"\xff\xfeb\0e", "a character is cut short at byte 4"),
                            (b"\xfe\xff\0b\xdc\0\0e", "a lone surrogate at byte 4")):
            self.assertIn("edited.case is not valid UTF-16: " + cause, self.replay(data, status=2))
            self.write("bad.dict", data)
            self.assertIn("bad.dict is not valid UTF-16: " + cause,
                          self.run_harness("fuzz", "--dict", "bad.dict", status=2))

    def words(self, *files):
        paths = [self.write(f"{i}.dict", text) for i, text in enumerate(files)]
        output = self.run_harness("sample", "-n", 300, "--seed", 1,
                                  *(f"--dict={path}" for path in paths))
        return set(re.findall(r"(W\S*)\n(?:\n#|$)", output))

    def test_dictionaries_in_each_form(self):
        self.assertEqual(self.words('q="W"in"side"'), {'W"in"side'})
        self.assertEqual(
            self.words('\ufeffWbare\r\n# note\r\n\r\n"Wquoted"\r\n',
                       'kw="W\\x41\\"\\\\"\nkw@3 = "Wlevel" # note\n  Wlast  '),
            {"Wbare", "Wquoted", 'WA"\\', "Wlevel", "Wlast"})
        self.assertEqual(self.words('Wé\r\n"W😀"\r\n'.encode("utf-16")), {"Wé", "W😀"})

    def test_a_word_in_a_folder_keeps_its_bytes(self):
        self.write("words/only", "\ufeffW".encode("utf-16-le"))
        self.assertIn(r"\xff\xfeW", self.run_harness("sample", "-n", 1, "--dict=words",
                                                     "--seed=1"))

    def test_a_malformed_dictionary_is_refused_with_its_line(self):
        for text, message in (('ok\nkw="open', "line 2: the closing quote is missing"),
                              ('"a\\q"', r"line 1: unknown escape \\q"),
                              ('"a\\x4"', "line 1: .* two hexadecimal digits"),
                              ('"a" b', "line 1: text after the closing quote"),
                              ('kw "a"', "line 1: a stray quote"),
                              ("a\0b", "line 1: a NUL byte"),
                              ("w" * 5000, "line 1: a word is longer than 4096")):
            self.write("bad.dict", text)
            self.assertRegex(self.run_harness("fuzz", "--dict", "bad.dict", status=2),
                             "dictionary bad.dict: " + message)

    def test_an_empty_dictionary_gets_a_warning(self):
        self.write("empty.dict", "# nothing\n")
        self.assertRegex(self.run_harness("sample", "--dict", "empty.dict"), "warning.* no words")


class FindingsInStats(HarnessTest):
    source = "failures.c"

    def test_a_finding_has_its_cause_and_its_place(self):
        [failure] = self.fuzz("names_its_number", runs=20, status=1)["failures"]
        self.assertEqual(failure["cause"], "n is 100")
        self.assertRegex(failure["place"], r"failures.c:\d+$")

    def test_its_command_runs_from_any_folder_with_the_files_that_the_property_needs(self):
        self.write("fixture", "")
        self.fuzz("needs_a_file", runs=5, status=1)
        self.tool("merge", "out", "--out=merged")
        shutil.move(self.dir / "out", self.dir / "moved")
        self.fuzz("needs_a_file", runs=0, out="moved", status=1)
        for out in ("merged", "moved"):
            [failure] = self.stats(out)["failures"]
            replay = subprocess.run(failure["replay"], shell=True, cwd="/", capture_output=True)
            self.assertEqual(replay.returncode, 1, replay)

    def test_a_cause_of_several_lines_is_taken_whole_from_a_report(self):
        self.write("fixture", "")
        [failure] = self.fuzz("needs_a_file", runs=5, status=1)["failures"]
        stats = self.stats()
        for key in ("cause", "place", "replay"):
            del stats["failures"][0][key]
        self.write("out/stats.json", json.dumps(stats))
        self.tool("merge", "out", "--out=merged")
        [merged] = self.stats("merged")["failures"]
        self.assertEqual((merged["cause"], merged["place"]),
                         ("they differ:\nplace: Oslo\ngot: Bergen", failure["place"]))

    def test_shrink_brings_the_cause_up_to_date(self):
        [failure] = self.fuzz("names_its_number", "--shrink-time=0", runs=20, status=1)["failures"]
        self.assertNotEqual(failure["cause"], "n is 100")
        self.run_harness("shrink", self.finding(failure, "original.case"), status=1)
        self.assertEqual(self.stats()["failures"][0]["cause"], "n is 100")

    def test_a_finding_that_has_them_only_in_its_report_keeps_them(self):
        sample = shutil.copytree(SAMPLES / "finding-1", self.dir / "out")
        [stored] = self.stats()["failures"]
        self.assertNotIn("cause", stored)
        self.tool("report", sample, "--out=page.html")
        self.assertIn("n is 100", (self.dir / "page.html").read_text())
        self.tool("merge", sample, "--out=merged")
        [merged] = self.stats("merged")["failures"]
        self.assertLessEqual({**stored, "cause": "n is 100", "place": "failures.c:43"}.items(),
                             merged.items())
        [resumed] = self.fuzz("names_its_number", runs=0, status=1)["failures"]
        self.assertEqual((resumed["id"], resumed["cause"]), (stored["id"], "n is 100"))


class ReadyGenerators(HarnessTest):
    def test_saved_cases_still_make_their_inputs(self):
        """Each sample holds the hash of its input, and replay warns if that has changed."""
        harness = self.build("generators", HARNESSES / "generators.c")
        cases = sorted((SAMPLES / "generators").glob("*.case"))
        self.assertTrue(cases and all("input-hash" in case.read_text() for case in cases))
        output = self.run_harness("replay", *cases, harness=harness)
        self.assertNotIn("warning", output)
        self.assertEqual(output.count("\nvalid\n"), len(cases))
