"""A campaign resumes from its folder after a stop, a rebuild, damage or a kill."""

import json
import shutil

import random_kills
from support import DIVERSITY, HARNESSES, ROOT, STRATEGIES, HarnessTest


def diversity(stats):
    return {key: stats[key] for key in DIVERSITY}


class Resuming(HarnessTest):
    source = "metric.c"

    def test_a_session_without_runs_changes_no_figure(self):
        first = self.fuzz("json_with_a_bug", status=1)
        branches = self.table("branches.csv")
        second = self.fuzz("json_with_a_bug", runs=0, status=1)
        for key in ("seconds", "cpu_seconds"):
            self.assertGreater(second.pop(key), first.pop(key))
        self.assertEqual(second.pop("starts")[:-1], first.pop("starts"))
        del first["harness"], second["harness"]
        self.assertEqual(second, first)
        self.assertEqual(self.table("branches.csv"), branches)

    def test_a_trace_counts_once_under_any_strategy(self):
        first = self.fuzz("half_valid", "--strategy", STRATEGIES[-1])
        for sessions, strategy in enumerate(STRATEGIES, 2):
            stats = self.fuzz("half_valid", "--strategy", strategy)
            self.assertEqual(diversity(stats), diversity(first))
            self.assertEqual((stats["runs"], stats["strategy"]), (2000 * sessions, "mixed"))
            self.assertEqual(stats["valid"] + stats["invalid"], stats["runs"])
        runs = [int(row["runs"]) for row in self.table("timeline.csv")]
        self.assertEqual((runs[0], runs), (0, sorted(runs)))

    def test_the_same_command_finds_more(self):
        for strategy in STRATEGIES:
            first, second = (self.fuzz("json_with_a_bug", "--strategy", strategy, out=strategy,
                                       status=1) for _ in range(2))
            self.assertEqual(second["strategy"], strategy)
            self.assertGreater(second["unique_traces"], first["unique_traces"])
            [before], [after] = first["failures"], second["failures"]
            self.assertGreater(after.pop("count"), before.pop("count"))
            self.assertEqual(after, before)

    def test_the_corpus_gives_the_parents(self):
        first = self.fuzz("hit_counts")
        corpus = self.corpus()
        self.write("out/corpus/damaged.case", "bediv-case 1\nproperty hit_counts\nint")
        second = self.fuzz("hit_counts", "--strategy", "bediv-simple", runs=100)
        self.assertRegex(self.output, "damaged.case: line 3.*left in place")
        self.assertEqual(second["value_mutations"], first["value_mutations"] + 100)
        self.assertLessEqual(corpus.items(), self.corpus().items())

    def test_noise_stays_masked(self):
        self.fuzz("noisy", runs=20000)
        self.assertEqual(self.fuzz("noisy", runs=20000)["unique_traces"], 8)

    def test_stats_may_be_laid_out_anew(self):
        stats = self.fuzz("json_with_a_bug", status=1)
        self.write("out/stats.json", "\ufeff" + json.dumps(stats, sort_keys=True, indent="\t"))
        again = self.fuzz("json_with_a_bug", runs=0, status=1)
        self.assertEqual((again["runs"], again["failures"]), (2000, stats["failures"]))

    def test_figures_that_cannot_be_read_are_named_and_kept(self):
        for number, (name, edit, complaint) in enumerate((
                ("census", lambda data: data[:-9], "damaged"),
                ("census", lambda data: data[:200] + b"?" + data[201:], "damaged"),
                ("census", lambda data: data.replace(b"us 2", b"us 3", 1), "in a newer format"),
                ("stats.json", lambda data: data[:100], "damaged"),
                ("stats.json", lambda data: data.replace(b'"runs": ', b'"runs": -'), "damaged"),
                ("stats.json", lambda data: b'{"format": 2}', "in a newer format")), 1):
            self.fuzz("hit_counts")
            corpus = self.corpus()
            edited = edit((self.dir / "out" / name).read_bytes())
            self.write(f"out/{name}", edited)
            self.assertEqual(self.fuzz("hit_counts", runs=10)["runs"], 10)
            self.assertRegex(self.output, f"out/{name} is {complaint}.* in out/earlier/{number};")
            self.assertEqual((self.dir / f"out/earlier/{number}/{name}").read_bytes(), edited)
            self.assertLessEqual(corpus.items(), self.corpus().items())

    def test_a_finding_whose_folder_was_removed_is_forgotten(self):
        self.fuzz("json_with_a_bug", status=1)
        shutil.rmtree(self.dir / "out/failures")
        self.assertEqual(self.fuzz("json_with_a_bug", runs=0)["failures"], [])

    def test_a_stored_folder_of_each_format_is_read(self):
        """Its build is gone, which can be seen only once both files have been read whole."""
        for sample in "campaign-1", "campaign-2":
            shutil.copytree(ROOT / "tests/samples" / sample, self.dir / sample)
            self.fuzz("ifs", runs=0, out=sample)
            self.assertRegex(self.output, "Starting from [1-9] saved case")
            self.assertIn("Counting starts afresh for this build", self.output)

    def test_a_timeline_with_fewer_columns_goes_on_under_its_own_heading(self):
        self.fuzz("ifs")
        heading = (ROOT / "tests/samples/campaign-1/timeline.csv").read_text().split("\n")[0]
        self.write("out/timeline.csv", heading + "\n")
        self.fuzz("ifs")
        last = self.table("timeline.csv")[-1]
        self.assertEqual((list(last), last["runs"]), (heading.split(","), "4000"))


class Rebuilding(HarnessTest):
    def rebuild(self, *edits):
        text = (HARNESSES / "edited.c").read_text()
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        self.harness = self.build("edited", self.write("edited.c", text))

    def campaign(self, **options):
        stats = self.fuzz("edited", "--strategy=random", **{"runs": 200, "status": 1, **options})
        return {each["kind"]: each for each in stats["failures"]}

    def test_a_bug_that_has_moved_keeps_its_id_and_the_counts_do_not_mix(self):
        self.rebuild()
        first = self.campaign()
        old_stats = self.stats()
        self.rebuild(("/* a comment */", "\n\n\n"))
        second = self.campaign(runs=300)
        self.assertIn("Counting starts afresh for this build", self.output)
        self.assertEqual((self.stats()["runs"], self.stats("out/earlier/1")), (300, old_stats))
        self.assertEqual({each["id"] for each in second.values()},
                         {each["id"] for each in first.values()})
        self.assertEqual(len(list((self.dir / "out/failures").iterdir())), 2)
        self.assertIn("edited.c:20\n", self.finding(second["check"], "report.txt").read_text())

    def test_a_fix_is_reported(self):
        self.rebuild()
        first = self.campaign()
        self.rebuild(("n == 3", "n == 33"))
        self.assertEqual(list(self.campaign()), ["check"])
        self.assertIn(first["crash"]["id"] + " is fixed", self.output)
        self.assertTrue(self.finding(first["crash"], "shrunk.case").exists())
        self.rebuild(("n == 3", "n == 33"), ("n < 10", "n < 100"))
        self.assertIn("2 kept failures fixed", self.run_harness("--out=out"))

    def test_a_fix_of_the_shrunk_case_alone_is_not_a_fix(self):
        self.rebuild(("    crash_on(n);", "    crash_on(n == 3 ? 0 : n > 10 ? 3 : n);"),
                     ("n < 10", "n < 100"))
        [first] = self.campaign().values()
        self.assertNotIn("int 11 ", self.finding(first, "original.case").read_text())
        self.rebuild(("    crash_on(n);", "    crash_on(n == 3 ? 0 : n > 11 ? 3 : n);"),
                     ("n < 10", "n < 100"))
        self.assertEqual(self.campaign(runs=0)["crash"]["id"], first["id"])
        self.assertIn("int 12 from", self.finding(first, "shrunk.case").read_text())
        self.assertIn("int 11 ", self.finding(first, "former-1.case").read_text())


class Kills(HarnessTest):
    source = "six_bugs.c"

    def test_nothing_is_lost_and_no_process_is_left(self):
        cases, findings = random_kills.survive(self.harness, 10, 1)
        self.assertGreater(cases, findings)
        self.assertGreater(findings, 0)
