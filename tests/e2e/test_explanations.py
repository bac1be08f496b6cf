import json
import shlex
import shutil

from support import HARNESSES, TOOL, HarnessTest, must

SOURCE = (HARNESSES / "explained.c").read_text().split("\n")


def line_of(text):
    return next(number for number, line in enumerate(SOURCE, 1) if text in line)


class Explanations(HarnessTest):
    source = "explained.c"

    def report(self, out="out"):
        return json.loads(must(TOOL, "report", self.dir / out, "--json"))

    def page(self, *arguments, out="out"):
        self.tool("report", self.dir / out)
        return self.browse(f"{out}/report.html", *arguments)

    def test_the_first_blocker_is_the_construct_that_is_left_out(self):
        """A second condition leads to read_map too, and must not take the second place."""
        for level in ("-O0", "-O2"):
            self.fuzz("no_maps", runs=5000, out=level,
                      harness=self.build("leveled", HARNESSES / "explained.c", level))
            first, second = self.report(level)["blockers"][:2]
            self.assertEqual((first["line"], first["functions"], first["operands"]["against"]),
                             (line_of("*at == '{'"), ["read_map"], ["123 '{'"]))
            self.assertGreater(first["lines"], second["lines"])
            self.assertIn('"</b>"', [second["operands"]["value"], *second["operands"]["against"]])
        cards = self.page(out=level).all("div", "blocker")
        self.assertRegex(cards[0].text, r"if \(\*at == '{'\).*against 123 '{'.*read_map")
        self.assertIn('"</b>"', cards[1].text)
        self.assertEqual(cards[1].all("b"), [])

    def test_the_call_of_an_inlined_condition_is_not_called_unreached(self):
        self.fuzz("inlined", "--strategy", "random", runs=1000)
        targets = {each["line"]: each["target"]["line"] for each in self.report()["blockers"]}
        self.assertEqual(targets[line_of("digit == '-'")], line_of("a sign"))
        self.assertNotIn("always runs", "".join(SOURCE[line - 1] for line in targets.values()))

    def test_it_says_what_the_generator_makes_and_wastes(self):
        stats = self.fuzz("picky", "--strategy", "random", runs=8000)
        generator = self.report()["generator"]
        rejections = {each["condition"]: each["runs"] for each in generator["rejections"]}
        self.assertEqual(sum(rejections.values()), stats["invalid"])
        self.assertAlmostEqual(rejections["shape != 2"] / 8000, 0.25, delta=0.03)
        self.assertEqual([sum(each[key] for each in generator["sizes"])
                          for key in ("valid", "invalid")], [stats["valid"], stats["invalid"]])
        self.assertEqual([(each["place"], each["alternative"])
                          for each in generator["never_valid"]],
                         [(f"{HARNESSES / 'explained.c'}:{line_of('the draw')}", 2)])
        (event,) = generator["events"]
        self.assertAlmostEqual(sum(each["runs"] for each in event["values"]), 8000, delta=10)
        page = self.page()
        self.assertIn("bd_choose(c, 4)", page.one(id="never-valid").text)
        self.assertIn("size < 500", page.one(id="rejections").text)
        self.assertIn("<u>odd", page.one("div", "event").text)
        valid = page.all("div", "samples")[0]
        self.assertRegex(valid.text, "<i>shape [013]")
        self.assertNotIn("shape 2", valid.text)
        self.assertEqual(page.all("u") + valid.all("i"), [])

    def test_a_sound_generator_has_no_alternative_named(self):
        self.fuzz("no_maps", runs=5000)
        generator = self.report()["generator"]
        self.assertEqual((generator["never_valid"], generator["rejections"],
                          generator["size_unit"]), ([], [], "bytes"))

    def test_a_rare_lines_input_can_be_replayed(self):
        self.fuzz("needle", runs=20000)
        inputs = [each["input"] for each in self.report()["rare_lines"]]
        self.assertIn(f"\n    {inputs[0]['text']}\n", must(*shlex.split(inputs[0]["replay"])))

    def test_a_rare_line_links_to_its_smallest_input(self):
        for name, text in (("long", "<abba"), ("short", "<a"), ("middle", "<ab")):
            self.write(f"out/corpus/{name}.case",
                       f'bediv-case 1\nproperty needle\nstring "{text}"\nend')
        self.fuzz("needle", runs=20000)
        (rare,) = [each for each in self.report()["rare_lines"] if each["function"] == "seldom"][:1]
        self.assertEqual(rare["input"]["text"], "<a")
        click = """document.querySelector("%s a[href^='#input-']").click();"""
        script = ("[...document.querySelectorAll('#rare tr')].find(row => "
                  "row.textContent.startsWith('seldom')).id = 'row';" + click % "#row")
        for arguments in (("", script), (f"#source-0-{rare['line']}", click % ".chosen")):
            dialog = self.page(*arguments).one("dialog", id="input")
            self.assertIn("open", dialog.attributes)
            self.assertEqual(dialog.all("pre")[0].text.strip(), "<a")


class SeveralProperties(HarnessTest):
    source = "explained.c"

    def setUp(self):
        super().setUp()
        self.other = shutil.copy(self.build("other", HARNESSES / "explained.c", "-O0"), self.dir)
        self.fuzz("no_maps", runs=5000, out="out/no_maps")
        self.fuzz("maps", runs=5000, out="out/<maps>", harness=self.other)

    def lines(self, report):
        return {line["line"]: line for file in report["files"] for line in file["lines"]
                if (file["file"] or "").endswith("explained.c")}

    def test_a_line_is_covered_if_any_reaches_it(self):
        whole, *parts = [json.loads(must(TOOL, "report", self.dir / out, "--json"))
                         for out in ("out", "out/no_maps", "out/<maps>")]
        covered = [{number for number, line in self.lines(each).items() if line["covered"]}
                   for each in (whole, *parts)]
        self.assertEqual(covered[0], covered[1] | covered[2])
        self.assertTrue(covered[1] - covered[2] and covered[2] - covered[1])
        self.assertEqual([each["blockers"] for each in whole["properties"]],
                         [each["blockers"] for each in reversed(parts)])
        self.assertEqual(["read_map" in str(each["blockers"]) for each in (whole, parts[0])],
                         [False, True])
        self.tool("report", "out", "--lcov", "all.info")
        hit = {int(line[3:].split(",")[0]) for line in (self.dir / "all.info").read_text().split()
               if line.startswith("DA:") and not line.endswith(",0")}
        self.assertLessEqual(covered[0], hit)

    def test_each_keeps_its_own_view(self):
        self.tool("report", "out")
        number = line_of("sink++")
        show = f"""
            location.hash = [...document.querySelectorAll('#outline a')]
                .find(link => link.textContent.endsWith('explained.c'))
                .hash.replace(/0$/, {number});
            follow();"""
        colours = []
        for fragment in ("", "#view-1", "#view-2"):
            page = self.browse("out/report.html", fragment, show)
            colours.append(page.one("div", "chosen").attributes["class"].split()[0])
            if fragment:
                self.assertEqual(page.one(id="view").one("h1").text,
                                 {"#view-1": "<maps>", "#view-2": "no_maps"}[fragment])
            else:
                self.assertEqual([row[0] for row in page.one(id="properties").rows],
                                 ["<maps>", "no_maps"])
        self.assertEqual([colour == "never" for colour in colours], [False, False, True])

    def test_a_page_is_no_wider_than_a_phone(self):
        self.tool("report", "out")
        script = """
            document.documentElement.style.width = "400px";
            document.title = document.body.scrollWidth;"""
        for fragment in ("", "#view-2"):
            page = self.browse("out/report.html", fragment, script)
            self.assertEqual(page.one("head").one("title").text, "400")

    def test_one_that_cannot_be_read_or_is_of_a_lost_build_is_named(self):
        (self.dir / "other").unlink()
        self.assertIn("<maps>: The branches that were never", self.tool("report", "out"))
        self.assertIn("is left out of the sum", (self.dir / "out/report.html").read_text())
        self.write("out/<maps>/stats.json", "{")
        self.assertIn("is damaged", self.tool("report", "out", status=2))
        self.assertIn("could not be read", (self.dir / "out/report.html").read_text())
