import os
import re
import shutil
import signal

from support import DIVERSITY, HARNESSES, ROOT, HarnessTest, must, wait_until

SOURCE = (HARNESSES / "places.c").read_text().split("\n")


def line_of(text):
    return next(number for number, line in enumerate(SOURCE, 1) if text in line)


class Reports(HarnessTest):
    source = "places.c"
    flags = ["-O0"]

    def names_in(self, page, card):
        return [link.text for row in page.one(id=card).all("tr") for link in row.all("a")]

    def test_it_leads_with_rare_and_uncovered_places(self):
        self.fuzz("places", "--strategy", "random", runs=5000)
        self.tool("report", "out")
        page = self.browse("out/report.html")
        self.assertEqual(page.all("h2")[0].text, "What is poorly tested")
        self.assertIn("seldom", self.names_in(page, "rare"))
        self.assertNotIn("unreachable", self.names_in(page, "rare"))
        self.assertIn("unreachable", self.names_in(page, "unentered"))
        self.assertRegex(self.names_in(page, "gaps")[0], "places")
        rows = {row[0]: row[2:] for row in page.one(id="outline").rows}
        self.assertEqual([rows[name][-1] for name in ("common", "seldom", "unreachable")],
                         ["200", "3", "0"])
        self.assertEqual(len(page.all("svg")), 7)
        self.assertFalse(page.all("link") or [each for each in page.all()
                                              if "src" in each.attributes])

    def test_the_viewer_colours_lines_and_the_table_filters(self):
        self.fuzz("places", "--strategy", "random", runs=5000)
        self.tool("report", "out", "--out", "pages/page.html")
        file = re.search(r'#source-(\d+)-0">places\.c', (self.dir / "pages/page.html").read_text())
        page = self.browse("pages/page.html", f"#source-{file[1]}-1", """
            const filter = document.getElementById("filter");
            filter.value = "SELD";
            filter.dispatchEvent(new Event("input"));
            document.querySelectorAll("#outline th")[6].click();
            document.getElementById("next").click();""")
        viewer = page.one("dialog", id="viewer")
        self.assertIn("open", viewer.attributes)
        lines = viewer.one("section").all("div")
        self.assertEqual([line.one("code").text for line in lines], SOURCE)
        for function, colour in (("common", "heat1"), ("seldom", "rare"), ("unreachable", "never")):
            start = line_of(f"void {function}(") - 1
            self.assertIn(colour, " ".join(line.attributes.get("class", "")
                                           for line in lines[start:start + 3]))
        self.assertRegex(viewer.one("div", "chosen").attributes["class"], "weak|gap")
        rows = page.one(id="outline").all("tbody")[0].all("tr")[1:]
        self.assertEqual([row.one("a").text for row in rows if "hidden" not in row.attributes],
                         ["seldom"])
        traces = [int(row.all("td")[-1].text) for row in rows]
        self.assertEqual(traces, sorted(traces, reverse=True))

    def test_markup_from_the_subject_stays_text(self):
        self.fuzz("markup", status=1)
        self.tool("report", "out")
        page = self.browse("out/report.html")
        self.assertEqual(page.one("head").one("title").text, "markup - bediv")
        finding = page.one("div", "finding")
        self.assertEqual(finding.all("pre")[0].text,
                         "\n</script></pre><script>document.title = 'input'</script>&amp;\\x1b")
        self.assertIn("</td><img src=x", finding.all("p")[0].text)
        self.assertIn("Shrunk input", finding.text)
        self.assertEqual((len(page.all("script")), page.all("img")), (2, []))

    def test_lcov_reads_the_tracefile(self):
        self.fuzz("places", "--strategy", "random", runs=5000)
        self.tool("report", "out", "--lcov", "traces.info")
        text = (self.dir / "traces.info").read_text()
        for record in (f"SF:{HARNESSES / 'places.c'}", "FNDA:200,common", "FNDA:3,seldom",
                       "FNDA:0,unreachable"):
            self.assertIn(record + "\n", text)
        self.assertEqual(len(re.findall(r"BRDA:.*,[1-9]\d*\n", text)), self.stats()["b0"])
        self.assertRegex(must("genhtml", "--branch-coverage", "traces.info", "-o", "html",
                              cwd=self.dir), r"branches\.+: \d")

    def test_a_running_campaign(self):
        process = self.start("fuzz", "places", "--out", "out", "--strategy", "random")

        def shows_rare_function():
            self.tool("report", "out")
            return re.search(r'id="rare".*seldom.*id="gaps"',
                             (self.dir / "out/report.html").read_text(), re.S)
        wait_until((self.dir / "out/stats.json").exists)
        wait_until(shows_rare_function)
        self.assertIn("still running", (self.dir / "out/report.html").read_text())
        self.assertIn("still running", self.tool("compare", "out", status=2))
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 0)

    def test_without_its_harness_it_shows_what_was_covered(self):
        shutil.copy(self.harness, self.dir / "copy")
        self.fuzz("places", "--strategy", "random", runs=5000, harness=self.dir / "copy")
        os.rename(self.dir / "copy", self.dir / "moved")
        self.assertIn("copy is not there any more", self.tool("report", "out"))
        text = (self.dir / "out/report.html").read_text()
        self.assertTrue(">seldom</a>" in text and ">unreachable</a>" not in text)
        self.assertIn("built again", self.tool("report", "out", "--harness", "/bin/sh"))
        self.assertNotIn("warning", self.tool("report", "out", "--harness", "moved"))
        self.assertIn(">unreachable</a>", (self.dir / "out/report.html").read_text())

    def test_format_1_opens(self):
        self.tool("report", ROOT / "tests/samples/campaign-1", "--out", "page.html")
        self.assertIn("metric.c", (self.dir / "page.html").read_text())

    def test_bad_folders_are_refused(self):
        self.assertIn("has no stats.json", self.tool("report", ".", status=2))
        self.fuzz("places")
        good = (self.dir / "out/stats.json").read_text()
        for text, message in ((good[:90], "stats.json is damaged (line 6 "),
                              ("[" * 100000, "line 1"),
                              (good.replace('"format": 1', '"format": 2'), "newer format"),
                              (good.replace('"b1"', '"c1"'), "'b1' is missing"),
                              (good.replace('"failures": []', '"failures": [{"id": "../x"}]'),
                               "no proper id")):
            self.write("out/stats.json", text)
            self.assertIn(message, self.tool("report", "out", status=2))
        self.write("out/stats.json", good)
        self.write("out/census", "bediv-census 1\n")
        self.assertIn("census is damaged", self.tool("report", "out"))
        self.write("out/branches.csv", "branch,traces\na,-1\n")
        self.assertIn("branches.csv: line 2", self.tool("report", "out", status=2))


class Exports(HarnessTest):
    source = "places.c"

    def test_each_case_gives_its_input(self):
        self.fuzz("places", "--strategy", "zest")
        self.write("out/corpus/broken.case", "no case")
        self.assertIn("broken.case", self.tool("export", "out", "in puts"))
        expected = {name[:-5]: re.search(r"int (\d+)", text)[1].encode() + b"\0\xff"
                    for name, text in self.corpus().items() if name != "broken.case"}
        self.assertGreater(len(expected), 3)
        self.assertEqual({path.name: path.read_bytes()
                          for path in (self.dir / "in puts").iterdir()}, expected)

    def test_what_cannot_be_exported_is_named(self):
        self.fuzz("long_tail")
        self.assertIn("never calls bd_input", self.tool("export", "out", "inputs", status=2))
        self.assertIn("--harness", self.tool("export", "out", "inputs", "--harness=no", status=2))


class Risk(HarnessTest):
    source = "places.c"
    flags = ["-O0"]

    def test_it_predicts_the_discoveries_that_follow(self):
        predicted = found = 0
        for seed in range(1, 6):
            first, second = (self.fuzz("long_tail", "--strategy", "random", runs=runs, seed=seed,
                                       out=f"{seed}-{runs}") for runs in (2000, 4000))
            predicted += first["risk"] * 2000
            found += second["discoveries"] - first["discoveries"]
            self.assertTrue(0 < first["unseen_branches"] <= first["branches_total"] - first["b0"])
        self.assertLess(max(predicted / found, found / predicted), 2)

    def test_it_survives_a_resumption(self):
        first = self.fuzz("long_tail", runs=3000)
        second = self.fuzz("long_tail", runs=1)
        self.assertAlmostEqual(second["risk"] / first["risk"], 1, delta=0.1)
        self.assertIn(second["discoveries"] - first["discoveries"], (0, 1))

    def test_a_campaign_stops_on_risk_or_on_a_plateau(self):
        stats = self.fuzz("long_tail", "--until-risk", "1e-4", runs=10**12, out="risk")
        self.assertEqual(stats["stopped_by"], "risk")
        self.assertIn("the risk fell below 0.0001", self.output)
        self.assertGreater(stats["runs"], 10000)
        stats = self.fuzz("places", "--until-plateau", "300ms", runs=10**12, out="plateau")
        self.assertEqual(stats["stopped_by"], "plateau")
        self.assertGreater(stats["seconds"], 0.3)
        self.assertEqual(self.fuzz("places", "--until-risk", "1e-9")["stopped_by"], "runs")
        self.assertIn("between 0 and 1", self.run_harness("fuzz", "--until-risk", "0", status=2))


class SavedCases(HarnessTest):
    """Only a seed of 198 rounds reaches `seldom`."""

    source = "places.c"
    flags = ["-O0"]

    def seeded(self, **options):
        seed = self.write("seed.case", "bediv-case 1\nproperty places\nint 198\nend\n")
        return self.fuzz("places", "--strategy=random", "--seeds", seed, **{"runs": 0, **options})

    def hits(self, out="out"):
        self.tool("report", out, "--lcov=info")
        return {name: int(count) for count, name
                in re.findall(r"FNDA:(\d+),(\w+)", (self.dir / "info").read_text())}

    def test_they_cover_branches_but_are_no_runs(self):
        stats = self.seeded()
        self.assertEqual((stats["b0"], stats["unique_traces"]), (0, 0))
        self.assertRegex(self.output, f"saved +{stats['saved_only_branches']} +more branches")
        self.assertEqual([row["traces"] for row in self.table("branches.csv")],
                         ["0"] * stats["saved_only_branches"])
        hits = self.hits()
        self.assertEqual([hits[name] for name in ("common", "seldom", "unreachable")], [1, 1, 0])
        file = re.search(r'#source-(\d+)-0">places', (self.dir / "out/report.html").read_text())
        page = self.browse("out/report.html", f"#source-{file[1]}-1")
        self.assertIn("seldom", page.one(id="saved").text)
        self.assertNotIn("seldom", page.one(id="unentered").text)
        self.assertIn("unreachable", page.one(id="unentered").text)
        self.assertEqual(page.all("a", "tile")[0].one("b").text, str(stats["saved_only_branches"]))
        lines = page.one(id="viewer").one("section").all("div")[line_of("void seldom(") - 1:][:3]
        self.assertIn("saved", [line.attributes.get("class") for line in lines])

    def test_the_hill_numbers_are_those_of_the_runs_alone(self):
        plain = self.fuzz("places", "--strategy=random", runs=5, seed=2, out="plain")
        stats = self.seeded(runs=5, seed=2)
        self.assertEqual(plain["saved_only_branches"], 0)
        self.assertGreater(stats["saved_only_branches"], 0)
        self.assertEqual([stats[key] for key in DIVERSITY], [plain[key] for key in DIVERSITY])
        self.assertEqual(self.tool("hill", "out/branches.csv"),
                         self.tool("hill", "plain/branches.csv"))

    def test_resuming_keeps_them_until_a_run_gets_there(self):
        first = self.seeded()
        shutil.rmtree(self.dir / "out/corpus")
        again = self.fuzz("places", runs=0)
        self.assertEqual(again["saved_only_branches"], first["saved_only_branches"])
        last = self.fuzz("places", "--strategy=random", runs=5000)
        self.assertEqual((last["saved_only_branches"], self.hits()["seldom"]), (0, 3))

    def test_merging_keeps_those_that_no_campaign_has_run(self):
        alone = self.seeded()
        runs = self.fuzz("places", "--strategy=random", runs=5, seed=2, out="runs")
        self.tool("merge", "out", "--out=copy")
        self.assertEqual(self.table("branches.csv", "copy"), self.table("branches.csv"))
        self.assertIn("only by saved cases", self.tool("merge", "out", "runs", "--out=both"))
        both = self.stats("both")
        self.assertEqual(both["b0"], runs["b0"])
        self.assertIn(both["saved_only_branches"], range(1, alone["saved_only_branches"]))
        self.assertEqual(self.hits("both")["seldom"], 1)

    def test_they_are_shown_after_the_harness_is_gone(self):
        self.harness = shutil.copy(self.harness, self.dir / "harness")
        self.seeded()
        os.remove(self.harness)
        self.assertEqual(self.hits()["seldom"], 1)

    def test_a_stored_census_keeps_them(self):
        stored = self.stats(ROOT / "tests/samples/campaign-2")["saved_only_branches"]
        self.tool("merge", ROOT / "tests/samples/campaign-2", "--out=out")
        self.assertGreater(stored, 0)
        self.assertEqual([row["traces"] for row in self.table("branches.csv")].count("0"), stored)
