"""A saved case outlives edits to its generator, and none is ever skipped in silence."""

import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

from support import HARNESSES, HarnessTest, files_in

GRAMMAR = "grammar list; list: '(' item (',' item)* ')'; item: 'x' | 'y' | list;"
ORDER = ("bediv-case 2\nproperty orders\n"
         'repeat true {\nstring "a"\nint %d\n}\nrepeat true {\nstring "a"\nint 700\n}\n'
         "repeat false\nend\n")
HARMLESS_EDITS = (["NEW_FIRST"], ["NEW_IN_LOOP"], ["NO_NAME"], ["MOST=5000"],
                  ["NEW_FIRST", "NO_NAME"])


class SavedCases(HarnessTest):
    def edit(self, *macros):
        name = "-".join(("orders", *macros))
        if not (self.bin / name).exists():
            self.build(name, HARNESSES / "orders.c", *(f"-D{macro}" for macro in macros))
        self.harness = self.dir / "orders"
        shutil.copy(self.bin / name, self.harness)

    def find(self, name, *macros):
        """Returns the finding's shrunk case."""
        self.edit(*macros)
        [failure] = self.fuzz(name, "--stop-on-failure", runs=50000, status=1)["failures"]
        return self.finding(failure, "shrunk.case")

    def commit(self, name, *macros):
        case = self.write(f"bediv-cases/{name}/bug.case", self.find(name, *macros).read_text())
        shutil.rmtree(self.dir / "out")
        return case

    def saved_only(self, name, *arguments, **options):
        shutil.rmtree(self.dir / "bediv-out", ignore_errors=True)
        return self.run_harness("test", name, "--runs=0", *arguments, **options)

    def junit_errors(self):
        return "".join("".join(error.itertext()) + error.get("message", "")
                       for error in ElementTree.parse(self.dir / "junit.xml").iter("error"))


class Edits(SavedCases):
    def test_a_committed_case_still_fails(self):
        for base in ([], ["NO_INPUT"]):
            case = self.commit("orders", *base)
            for macros in HARMLESS_EDITS:
                with self.subTest(base + macros):
                    self.edit(*base, *macros)
                    self.assertIn("a saved case fails", self.saved_only("orders", status=1))
                    self.assertIn("failed: BD_CHECK", self.run_harness("replay", case, status=1))
            case.unlink()

    def test_a_kept_failure_keeps_its_id_and_is_fixed_only_by_a_fix(self):
        finding = self.find("orders").parent.name
        for macros in HARMLESS_EDITS:
            with self.subTest(macros):
                self.edit(*macros)
                [failure] = self.fuzz("orders", runs=0, status=1)["failures"]
                self.assertEqual(failure["id"], finding)
        self.edit("NEW_IN_LOOP", "FIXED")
        self.fuzz("orders", runs=0)
        self.assertIn(finding + " is fixed", self.output)

    def test_a_case_that_cannot_be_made_any_more_is_stale(self):
        for base in ([], ["NO_INPUT"]):
            with self.subTest(base):
                case = self.commit("orders", *base)
                self.edit(*base, "MOST=500")
                output = self.saved_only("orders", "--junit=junit.xml", status=2)
                self.assertNotRegex(output, "(?m)^ok|fixed")
                self.assertIn("bug.case is stale", self.junit_errors())
                self.run_harness("replay", case, status=2)
                subprocess.run(re.search("as it runs now: (.*)", output)[1], shell=True,
                               cwd=self.dir, check=True, capture_output=True)
                self.assertIn("\n#   int 700 from 0 to 999\n", case.read_text())
                self.saved_only("orders")
                case.unlink()

    def test_a_kept_failure_that_is_now_rejected_is_named(self):
        finding = self.find("orders").parent.name
        self.edit("REJECTS")
        self.assertRegex(self.run_harness("test", "orders", "--runs=0", "--out=out"),
                         finding + ".* now rejected as invalid")

    def test_like_draws_may_be_swapped_in_every_round(self):
        self.commit("intervals")
        self.edit("SWAPPED")
        self.assertIn("a saved case fails", self.saved_only("intervals", status=1))

    def test_no_folder_of_cases_is_passed_over(self):
        self.commit("orders")
        (self.dir / "bediv-cases").rename(self.dir / "first")
        (self.dir / "second").mkdir()
        self.assertIn("one folder",
                      self.saved_only("orders", "--cases=first", "--cases=second", status=2))
        (self.dir / "bediv-cases").symlink_to("absent")
        self.assertIn("leads nowhere", self.saved_only("orders", status=2))

    def test_the_report_does_not_hide_a_stale_finding(self):
        finding = self.find("orders").parent.name
        self.tool("report", "out")
        self.assertNotIn(">stale<", (self.dir / "out/report.html").read_text())
        self.edit("MOST=500")
        self.fuzz("orders", runs=100, status=2)
        self.tool("report", "out")
        self.assertRegex((self.dir / "out/report.html").read_text(), f">{finding}<.*>stale<")

    def test_a_stale_kept_failure_is_never_fixed_and_stays_as_it_was(self):
        folder = self.find("orders").parent
        before = files_in(folder)
        self.edit("MOST=500")
        for command in ("test", "fuzz"):
            output = self.run_harness(command, "orders", "--runs=100", "--out=out", status=2)
            self.assertIn(folder.name + " is stale", output)
            self.assertNotIn("fixed", output)
        self.assertEqual([path.name for path, text in files_in(folder).items()
                          if before.get(path) != text], ["history.json"])

    def test_draws_may_be_swapped_shifted_or_put_in_a_loop(self):
        self.commit("range")
        for macro in ("SWAPPED", "SHIFTED", "WRAPPED"):
            self.edit(macro)
            self.assertIn("bediv-cases/range/bug.case fails", self.saved_only("range", status=1))

    def test_the_input_does_not_vouch_for_later_draws(self):
        self.commit("chunks")
        self.edit("MOST=599")
        self.assertIn("bug.case is stale", self.saved_only("chunks", status=2))

    def test_update_saves_no_guess(self):
        case = self.commit("orders", "NO_INPUT")
        before = case.read_text()
        self.edit("NO_INPUT", "NEW_IN_LOOP", "FIXED")
        self.assertIn("stays as it is", self.run_harness("replay", case, "--update"))
        self.assertEqual(case.read_text(), before)

    def test_a_second_bug_at_one_check_does_not_retire_the_first(self):
        self.find("range")
        self.find("range", "BAD_START=3")
        self.edit()
        self.fuzz("range", runs=0, status=1)

    def test_a_corpus_says_how_much_of_it_is_left(self):
        self.edit("FIXED")
        count = self.fuzz("orders")["corpus"]
        self.assertGreater(count, 3)
        self.tool("export", "out", "before")
        self.edit("FIXED", "NEW_FIRST", "NO_NAME")
        self.tool("export", "out", "after")
        self.assertEqual(files_in(self.dir / "after"), files_in(self.dir / "before"))
        self.fuzz("orders", runs=0)
        self.assertIn(f"{count} of {count} saved cases still make their inputs", self.output)
        self.edit("FIXED", "MOST=9")
        self.fuzz("orders", runs=0)
        left, total = re.search(r"(\d+) of (\d+) saved cases", self.output).groups()
        self.assertLess(int(left), int(total) / 2)

    def test_a_sentence_is_parsed_again(self):
        self.write("list.g4", GRAMMAR)
        case = self.commit("sentences")
        self.write("list.g4", "grammar list; list: '[' ']' | '(' (item ',')* item ')';"
                              "item: 'z' | list | letter; letter: 'y' | 'x';")
        self.assertIn("\n    (y,x)\n", self.saved_only("sentences", status=1))
        self.write("list.g4", GRAMMAR.replace("'y'", "'z'"))
        self.assertIn("bug.case is stale", self.saved_only("sentences", status=2))
        self.write("list.g4", GRAMMAR)
        self.edit("FIXED")
        case.write_text(case.read_text().replace("(y,x)", "(y;x)"))
        self.saved_only("sentences", status=2)
        case.write_text(re.sub("input-hash.*\n", "", case.read_text()).replace("(y;x)", "((y),x)"))
        self.assertIn("\n    ((y),x)\n", self.run_harness("replay", case))

    def test_a_sentence_needs_no_choices(self):
        self.edit()
        self.write("list.g4", GRAMMAR)
        self.write("bediv-cases/sentences/mine.case", "bediv-case 2\nproperty sentences\n"
                   'generator "list.g4"\nsentence "((y,x))"\nend')
        self.assertIn("mine.case fails", self.saved_only("sentences", status=1))

    def test_any_rearrangement_of_a_cases_lines_is_run_or_refused(self):
        self.write("list.g4", GRAMMAR)
        self.edit("FIXED")
        self.fuzz("orders")
        self.fuzz("sentences", out="other")
        texts = sorted({**self.corpus(), **self.corpus("other")}.values())
        others = "".join(texts).splitlines()
        rng = random.Random(1)
        for number in range(600):
            lines = rng.choice(texts).splitlines()
            for _ in range(rng.randint(1, 3)):
                at = rng.randint(2, len(lines) - 1)
                end = rng.randint(at, len(lines) - 1)
                part = lines[at:end]
                lines[at:end] = rng.choice([["{", *part, "}"], [rng.choice(others), *part],
                                            part * 2, part[1:], ["repeat true {", *part, "}"]])
            self.write(f"cases/{number}.case", "\n".join(lines))
        output = self.run_harness("replay", *(self.dir / "cases").iterdir(), status=2)
        run = len(re.findall("(?m)^(?:valid|invalid)", output))
        refused = len(re.findall(r"error: .*\.case: ", output))
        self.assertEqual(run + refused, 600)
        self.assertGreater(min(run, refused), 100)


class NothingIsSkipped(SavedCases):
    def setUp(self):
        super().setUp()
        self.edit()

    def test_a_missing_folder(self):
        output = self.saved_only("orders", "--cases=caess", "--junit=junit.xml", status=2)
        self.assertIn("no folder caess", output)
        self.assertIn("no folder caess", self.junit_errors())

    def test_a_case_that_does_not_load(self):
        conflict = ORDER.replace("int %d", "<<<<<<< ours\nint 1\n=======\nint 2\n>>>>>>> theirs")
        for text in (conflict, (ORDER % 1)[:-4], "", ORDER.replace("case 2", "case 9") % 1):
            self.write("bediv-cases/orders/merged.case", text)
            self.saved_only("orders", "--junit=junit.xml", status=2)
            self.assertIn("merged.case", self.junit_errors())
        (self.dir / "bediv-cases/orders/merged.case").unlink()
        (self.dir / "bediv-cases/orders/link.case").symlink_to("gone")
        self.assertIn("link.case", self.saved_only("orders", status=2))

    def test_a_case_runs_wherever_it_was_put(self):
        self.write("elsewhere/bug.case", ORDER % 300)
        self.write("bediv-cases/orders/.gitkeep", "")
        (self.dir / "bediv-cases/orders/circle").symlink_to("..")
        self.assertNotIn("warning", self.saved_only("orders"))
        for path in ("orders/2024/bug.case", "orders/BUG.CASE", "orders/bug.txt",
                     "orders/.bug.case", "bug.case"):
            with self.subTest(path):
                case = self.write("bediv-cases/" + path, "\ufeff# why\n" + ORDER % 300)
                self.saved_only("orders", status=1)
                case.unlink()
        (self.dir / "bediv-cases/orders/shared").symlink_to("../../elsewhere")
        self.saved_only("orders", status=1)

    def test_a_folder_that_no_property_owns_is_named(self):
        self.write("bediv-cases/old_name/bug.case", ORDER % 300)
        self.assertIn("bediv-cases/old_name is not run", self.saved_only("orders", "--junit=j.xml"))
        self.assertIn("old_name", ElementTree.parse(self.dir / "j.xml").findtext(".//system-err"))

    def test_rejected_seeds_are_named(self):
        self.write("seeds/good", "fine")
        self.write("seeds/bad", "!no")
        self.fuzz("magic", "--seeds=seeds", runs=0)
        self.assertRegex(self.output, "1 of 2 seeds .* rejected as invalid: seeds/bad\n")

    def test_a_hidden_file_is_a_seed(self):
        self.write("seeds/.profile", "#" * 16)
        self.fuzz("magic", "--seeds=seeds", runs=0, status=1)
