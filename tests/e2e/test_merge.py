import json
import shutil

from support import DIVERSITY, HARNESSES, ROOT, HarnessTest, execute, files_in, wait_until

COUNTS = [*DIVERSITY, "runs", "valid", "invalid", "corpus", "cpu_seconds"]


def counts(stats):
    """A finding's command names its own folder, so that is left out."""
    failures = [{**failure, "replay": None} for failure in stats["failures"]]
    return {**{key: stats[key] for key in COUNTS}, "failures": failures}


class Sharded(HarnessTest):
    source = "crowd.c"

    def shard(self, name, subject="planted", runs=3000, status=1, out="out", **options):
        self.run_harness("fuzz", subject, "--shard", name, "--out", out, "--seed=1", "--runs", runs,
                         "--strategy=random", status=status, **options)
        return self.stats(f"{out}/{name}")

    def merge(self, *folders, out="merged"):
        self.output = self.tool("merge", *folders, "--out", out)
        return self.stats(out)


class Merging(Sharded):
    def test_two_copies_have_the_counts_of_one(self):
        one = self.shard("a")
        shutil.copytree(self.dir / "out/a", self.dir / "out/copy")
        self.assertEqual(counts(self.merge("out", "out/a")), counts(one))
        self.assertEqual(self.table("branches.csv", "merged"), self.table("branches.csv", "out/a"))

    def test_a_repeat_has_the_same_traces_and_more_runs(self):
        one = self.shard("a", out="one")
        self.shard("a", out="two")
        merged = self.merge("one", "two")
        self.assertEqual(merged["runs"], 2 * one["runs"])
        self.assertEqual(self.table("branches.csv", "merged"), self.table("branches.csv", "one/a"))

    def test_copies_that_went_on_apart_count_their_common_past_once(self):
        self.shard("a")
        shutil.copytree(self.dir / "out/a", self.dir / "out/b")
        self.shard("a", runs=500)
        self.shard("b", runs=700)
        self.assertEqual(self.merge("out")["runs"], 4200)

    def test_shards_have_one_finding_one_corpus_and_the_union_of_their_traces(self):
        shards = [self.shard(name) for name in "abc"]
        merged = self.merge("out")
        [failure] = merged["failures"]
        self.assertEqual(failure["count"], sum(each["failures"][0]["count"] for each in shards))
        self.assertEqual(self.corpus("merged"),
                         {**self.corpus("out/a"), **self.corpus("out/b"), **self.corpus("out/c")})
        traces = [each["unique_traces"] for each in shards]
        self.assertLess(max(traces), merged["unique_traces"])
        self.assertLess(merged["unique_traces"], sum(traces))
        self.assertEqual((merged["runs"], merged["merged"], merged["exact"]), (9000, 3, False))
        self.assertEqual(merged["b0"], len(self.table("branches.csv", "merged")))
        shutil.rmtree(self.dir / "out")
        command = self.finding(failure, "report.txt", "merged").read_text().splitlines()[-1]
        self.assertEqual(execute("sh", "-c", command).returncode, 1)

    def test_merging_again_changes_nothing(self):
        for name in "ab":
            self.shard(name)
        for out in "merged", "out":
            first = self.merge("out", out=out)
            files = files_in(self.dir / out)
            for again in ["out"], [out], ["out/b", "out/a", out], ["out/a"]:
                self.merge(*again, out=out)
                self.assertEqual(files_in(self.dir / out), files)
        self.assertEqual(counts(self.merge("merged", "out", out="third")), counts(first))

    def test_a_merge_keeps_what_it_has_and_can_be_resumed(self):
        self.shard("a", out="one")
        self.shard("b", out="two")
        self.merge("one")
        merged = self.merge("two")
        self.assertEqual(merged["runs"], 6000)
        resumed = self.fuzz("planted", out="merged", runs=0, status=1)
        for key in *DIVERSITY, "runs", "failures":
            self.assertEqual(resumed[key], merged[key])
        self.fuzz("planted", out="merged", runs=1000, status=1)
        self.assertEqual(self.merge("one", "two")["runs"], 7000)

    def test_unlisted_findings_and_cases_with_one_name_are_kept(self):
        for name in "ab":
            self.shard(name)
            self.write(f"out/{name}/corpus/mine.case", f"# {name}")
        self.write("out/b/failures/crash-0000abcd/original.case", "saved just before a kill")
        self.merge("out")
        self.assertLessEqual({"# a", "# b"}, set(self.corpus("merged").values()))
        self.assertTrue((self.dir / "merged/failures/crash-0000abcd/original.case").exists())

    def test_another_build_is_refused_by_name(self):
        other = self.build("other", HARNESSES / "crowd.c", "-O1", "-fno-inline")
        self.shard("a-stray", harness=other)
        for name in "bc":
            self.shard(name)
        for command in ["merge", "out", "--out=merged"], ["report", "out"]:
            self.assertRegex(self.tool(*command, status=2), r"different builds.*:\n.*/a-stray\n$")
        self.assertFalse((self.dir / "merged").exists())

    def test_the_merge_of_an_older_build_gives_way(self):
        other = self.build("other", HARNESSES / "crowd.c", "-O1", "-fno-inline")
        self.shard("a", harness=other)
        old = self.merge("out", out="out")
        new = self.shard("a", runs=1000)
        self.assertEqual(self.merge("out", out="out")["build"], new["build"])
        self.assertEqual(self.stats("out/earlier/1"), old)

    def test_bad_folders_are_refused_with_the_cause(self):
        self.shard("a")
        self.shard("b", "spins", status=0, out="else")
        for arguments, cause in ((["out"], "merge needs --out"),
                                 (["nowhere", "--out=m"], "no folder"),
                                 (["out/a/corpus", "--out=m"], "holds no campaign"),
                                 (["out", "else", "--out=m"], "of the property 'spins'")):
            self.assertIn(cause, self.tool("merge", *arguments, status=2))
        self.assertIn("holds shards", self.tool("export", "out", "inputs", status=2))
        stats = self.stats("out/a")
        self.write("out/a/census", "bediv-census 1\n")
        self.assertIn("a/census is damaged", self.tool("merge", "out", "--out=m", status=2))
        self.write("out/a/stats.json", json.dumps({**stats, "starts": [{"id": "1"}]}))
        self.assertIn("a/stats.json is damaged", self.tool("merge", "out", "--out=m", status=2))

    def test_a_running_campaign_is_no_target(self):
        self.shard("a", "spins", status=0)
        self.start("fuzz", "spins", "--out=busy")
        wait_until((self.dir / "busy/stats.json").exists)
        self.assertIn("another campaign is running",
                      self.tool("merge", "out", "--out=busy", status=2))

    def test_stored_folders_of_each_format_merge(self):
        merged = self.merge(ROOT / "tests/samples/shards-1")
        self.assertEqual((merged["runs"], merged["unique_traces"], merged["merged"]), (400, 8, 2))
        self.assertEqual(self.merge(ROOT / "tests/samples/campaign-1", out="plain")["runs"], 2000)

    def test_a_row_of_the_timeline_follows_the_heading_that_is_there(self):
        shutil.copytree(ROOT / "tests/samples/campaign-1", self.dir / "old")
        self.write("old/timeline.csv", "seconds,retired,runs,failures\r\n0.001,7,10,0\r\n")
        self.merge("old")
        self.assertEqual(self.table("timeline.csv", "merged")[-1],
                         {"seconds": "0.005", "retired": "", "runs": "2000", "failures": "0"})

    def test_a_report_on_shards_is_of_their_union_and_writes_only_its_page(self):
        for name in "ab":
            self.shard(name)
        merged = self.merge("out")
        files = files_in(self.dir / "out")
        self.tool("report", "out", "--out=page.html")
        self.assertEqual(files_in(self.dir / "out"), files)
        page = (self.dir / "page.html").read_text()
        for text in ("6,000 runs", "2 campaigns together", f"<b>{merged['b1']:.3g}</b>", "crowd.c",
                     "total != 77", 'id="shards"'):
            self.assertIn(text, page)
        self.assertEqual(page.count("card finding"), 1)


class Distilling(Sharded):
    def test_what_stays_has_all_the_coverage_and_nothing_is_lost(self):
        for name in "abc":
            self.shard(name, "spins", status=0, out=name)
        merged = self.merge("a", "b", "c")
        before = self.corpus("merged")
        output = self.tool("distill", "merged")
        kept = self.corpus("merged")
        spare = {path.name: path.read_text() for path in (self.dir / "merged/spare").iterdir()}
        self.assertEqual({**kept, **spare}, before)
        self.assertLess(len(kept), len(before) / 2)
        self.assertEqual(self.stats("merged")["corpus"], len(kept))
        self.assertIn(f"which cover {merged['b0']} branches", output)
        self.merge("a", "b", "c")
        self.assertEqual(self.corpus("merged"), kept)
        # A shard that starts from the kept cases finds no news in any of the others.
        shutil.copytree(self.dir / "merged/corpus", self.dir / "judge/z/corpus")
        for name in "abc":
            shutil.move(self.dir / name / name, self.dir / "judge" / f"of-{name}")
        self.assertEqual(self.shard("z", "spins", runs=0, status=0, out="judge")["corpus"],
                         len(kept))

    def test_cases_that_fail_or_do_not_load_stay(self):
        [failure] = self.shard("a")["failures"]
        shutil.copy(self.finding(failure, "shrunk.case", "out/a"), self.dir / "out/a/corpus")
        self.write("out/a/corpus/torn.case", "bediv-case 1\n")
        self.assertIn("2 of those kept do not load, or fail", self.tool("distill", "out/a"))
        self.assertLessEqual({"shrunk.case", "torn.case"}, self.corpus("out/a").keys())
