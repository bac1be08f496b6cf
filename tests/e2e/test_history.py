import json
import re
import shutil

from support import CC, FLAGS, HARNESSES, ROOT, HarnessTest, files_in, must

SAMPLES = ROOT / "tests/samples"


class Nights(HarnessTest):
    def setUp(self):
        super().setUp()
        self.harness = self.dir / "harness"
        self.nights = 0

    def rebuild(self, *flags):
        self.nights += 1
        must(CC, *FLAGS, HARNESSES / "project.c", f"-DNIGHT={self.nights}", *flags,
             "-o", self.harness)

    def night(self, *arguments, status):
        self.output = self.run_harness("fuzz", "fragile", "shallow", "--runs", 2000, "--seed", 1,
                                       *arguments, status=status)

    def findings(self, folder="bediv-out"):
        return {each["id"]: each
                for each in json.loads(self.tool("report", folder, "--json"))["findings"]}

    def only_finding(self):
        (finding,) = self.findings().values()
        self.assertRegex(self.tool("findings", "bediv-out"),
                         rf"{finding['state']} +{finding['id']}  first seen \d{{4}}-")
        return finding

    def test_five_nights(self):
        self.rebuild("-DFAULT")
        self.night(status=1)
        first = self.only_finding()
        self.assertEqual(first["state"], "new")
        self.write("known.txt", f"# reported upstream\n{first['id']}\n")
        self.assertIn("FAIL, 1 new", self.output)

        self.rebuild("-DFAULT")
        self.night("--known", "known.txt", status=0)
        second = self.only_finding()
        self.assertEqual(second["state"], "known")
        self.assertGreater(second["count"], first["count"])
        self.assertNotEqual(second["last_build"], first["last_build"])
        self.assertIn("ok, 1 known", self.output)
        files = files_in(self.dir / "bediv-out")

        self.rebuild()
        self.night("--known", "known.txt", status=0)
        third = self.only_finding()
        self.assertEqual([third[key] for key in ("state", "last_seen", "last_build", "count")],
                         ["fixed", second["last_seen"], second["last_build"], second["count"]])
        self.assertIn("is fixed, but --known lists it", self.output)

        self.rebuild("-DFAULT")
        self.night(status=1)
        fourth = self.only_finding()
        self.assertEqual([fourth[key] for key in ("state", "returns", "fixed")], ["back", 1, None])
        self.assertIn("back after a fix", self.output)

        self.rebuild("-DFAULT")
        self.night(status=1)
        fifth = self.only_finding()
        self.assertEqual([fifth[key] for key in ("id", "state", "first_seen", "first_build")],
                         [first["id"], "known", first["first_seen"], first["first_build"]])

        histories = [json.loads(path.read_text())
                     for path in self.dir.glob("bediv-out/*/history.json")]
        self.assertEqual(sum(each["runs"] for each in histories), 5 * 2000)
        self.assertEqual([len({build["build"] for build in each["builds"]}) for each in histories],
                         [5, 5])
        builds = json.loads((self.dir / "bediv-out/fragile/history.json").read_text())["builds"]
        self.assertEqual([each["failures"] for each in builds], [1, 1, 0, 1, 1])
        self.assertEqual(builds[-1]["covered"], self.stats("bediv-out/fragile")["b0"])
        last = files_in(self.dir / "bediv-out")
        self.assertEqual({path for path in last if "corpus" not in path.parts},
                         {path for path in files if "corpus" not in path.parts})
        self.assertLess(sum(map(len, last.values())), 1.15 * sum(map(len, files.values())))

    def test_a_known_finding_hides_no_other_from_a_test(self):
        self.rebuild("-DFAULT")
        self.run_harness("fragile", "--seed", 1, status=1)
        (known,) = re.findall(r"new +(\S+)", self.tool("findings"))
        self.write("known.txt", known)
        self.assertRegex(self.run_harness("fragile", "--seed", 1, "--runs", 300, "--known",
                                          "known.txt"), rf"ok +fragile: 300 runs(.|\n)*{known}")
        self.rebuild("-DFAULT", "-DSECOND_FAULT")
        output = self.run_harness("fragile", "--seed", 1, status=1,
                                  env={"BEDIV_OPTIONS": "--known known.txt"})
        self.assertIn("number != 13", output)
        self.rebuild()
        self.run_harness("fragile", "--runs", 0)
        self.assertIn("2 fixed", self.tool("findings"))

    def test_the_known_file_may_be_saved_in_any_way(self):
        self.rebuild("-DFAULT")
        self.night(status=1)
        (name,) = self.findings()
        for text in (f"\ufeff{name}\r\n", f"ID\n\n  {name.upper()}  # see the tracker\r",
                     f'"{name}";my remark\n', f"- {name}:\u00a0slow", f"{name}\u00a0",
                     f"{name}\n".encode("utf-16")):
            self.run_harness("fragile", "--runs", 0, "--known", self.write("known", text))
        for text, message in ((f"{name}\ncrash-12\n", "line 2: 'crash-12' is not"),
                              (f"leak-00000000 {name}", "one ID a line")):
            self.assertIn(message, self.run_harness("fragile", "--known", self.write("known", text),
                                                    status=2))
        self.run_harness("fragile", "--known", self.write("known", f"#{name}"), status=1)
        self.assertIn("--known", self.run_harness("fuzz", "--known", "missing", status=2))

    def test_a_finding_whose_case_no_longer_fits_is_stale(self):
        self.rebuild("-DFAULT")
        self.night(status=1)
        edited = self.write("edited.c", (HARNESSES / "project.c").read_text().replace(
            "bd_int(c, 0, 20)", "bd_int(c, 10, 20)"))
        must(CC, *FLAGS, edited, "-o", self.harness)
        self.night(status=2)
        self.assertEqual(self.only_finding()["state"], "stale")

    def compile(self, name, body, *flags):
        source = self.write(f"{name}.c", "#include <bediv.h>\n#include <stdlib.h>\n" + body)
        must(CC, *FLAGS, source, *flags, "-o", self.dir / name)
        return self.dir / name

    def test_another_bug_of_the_same_case_does_not_take_a_listed_id(self):
        body = "BD_PROPERTY(p, c) { int n = bd_int(c, 0, 9);\n%s\nBD_CHECK(c, 3 != n); }"
        self.compile("harness", body % "BD_CHECK(c, n != 3);")
        self.run_harness("fuzz", "--runs=300", "--seed=1", status=1)
        (name,) = self.findings()
        self.compile("harness", body % "")
        self.run_harness("fuzz", "--runs=300", "--seed=1", "--known", self.write("known", name),
                         status=1)
        self.assertEqual({key == name: each["state"] for key, each in self.findings().items()},
                         {True: "known", False: "new"})

    def test_a_night_in_which_nothing_is_valid_is_no_pass(self):
        self.compile("harness", 'BD_PROPERTY(p, c) { bd_maybe(c); BD_ASSUME(c, !getenv("NO")); }')
        self.run_harness("fuzz", "--runs=100", "--seed=1")
        self.assertIn("none of 100 runs was valid",
                      self.run_harness("fuzz", "--runs=100", "--seed=1", env={"NO": "1"}, status=2))

    def test_a_merge_of_shards_knows_of_a_fix(self):
        for flags, status, state in (["-DFAULT"], 1, "new"), ([], 0, "fixed"):
            self.rebuild(*flags)
            self.night("--shard=one", status=status)
            self.tool("merge", "bediv-out", "--out=bediv-out")
            self.assertEqual(self.only_finding()["state"], state)

    def test_a_namesake_in_another_harness_fixes_nothing(self):
        body = "BD_PROPERTY(parse, c) { BD_CHECK(c, bd_int(c, 0, 9) != %d); }"
        sound = self.compile("sound", body % 10)
        self.run_harness("fuzz", "--runs=300", "--seed=1", harness=self.compile("bad", body % 3),
                         status=1)
        self.assertIn("bediv-out/parse is the folder of none of these properties, so its 1 open",
                      self.tool("fuzz", sound, "--runs=10", "--seed=1"))
        shutil.rmtree(self.dir / "bediv-out/parse@sound")
        self.assertIn("parse@sound", self.run_harness("fuzz", "--runs=10", harness=sound))
        self.assertEqual(self.only_finding()["state"], "new")

    def test_a_rebuilt_library_is_a_new_build(self):
        for night in range(4):
            library = self.compile("libl.so", f"int f(int n) {{ return n > {night} ? n : 0; }}",
                                   "-shared", "-fPIC")
            self.compile("harness", "int f(int); BD_PROPERTY(p, c) { f(bd_int(c, 0, 9)); }",
                         library)
            self.assertNotIn("warning", self.run_harness("fuzz", "--runs=100", "--seed=1"))
        self.assertEqual(len(list((self.dir / "bediv-out/p/earlier").iterdir())), 1)

    def test_a_kept_finding_fails_the_test_without_its_campaign(self):
        self.rebuild("-DFAULT")
        self.night(status=1)
        (name,) = self.findings()
        self.assertIn(f"Wrote bediv-cases/fragile/{name}.case", self.tool("keep", name))
        self.assertIn("already", self.tool("keep", f"bediv-out/fragile/failures/{name}/"))
        self.write(f"other/fragile/{name}.case", "mine")
        self.assertIn(f"{name}-2.case", self.tool("keep", "bediv-out", name, "--cases", "other"))
        self.assertIn("no finding leak-1", self.tool("keep", "leak-1", status=2))
        shutil.rmtree(self.dir / "bediv-out")
        self.assertIn(f"{name}.case fails", self.run_harness("fragile", "--runs", 0, status=1))

    def test_a_test_replays_the_corpus_within_its_budget(self):
        self.rebuild()
        self.run_harness("fuzz", "deep", "--runs", 20000, "--seed", 1)
        cases = len(self.corpus("bediv-out/deep"))
        self.assertIn(f"after {cases} saved,", self.run_harness("deep", "--runs", 0))
        self.assertIn(f"after 5 saved ({cases - 5} more of the corpus",
                      self.run_harness("deep", "--runs", 5))
        self.write("bediv-out/fragile/corpus/a.case", "bediv-case 1\nproperty fragile\nint 7\nend")
        self.run_harness("fragile", "--runs", 0)
        self.rebuild("-DFAULT")
        self.assertIn("corpus/a.case fails", self.run_harness("fragile", "--runs", 0, status=1))

    def test_figures_of_the_first_release_join_the_history_and_stay(self):
        self.rebuild()
        name = json.loads((SAMPLES / "campaign-1/stats.json").read_text())
        source = self.write("old.c", f"#include <bediv.h>\nBD_PROPERTY({name['property']}, c) {{}}")
        shutil.copytree(SAMPLES / "campaign-1", self.dir / "out/earlier/1")
        shutil.copytree(SAMPLES / "campaign-2", self.dir / "out", dirs_exist_ok=True)
        stored = files_in(self.dir / "out/earlier/1")
        total = name["runs"] + self.stats()["runs"]
        for night in range(3):
            must(CC, *FLAGS, source, f"-Wl,--build-id=0x0{night}", "-o", self.harness)
            self.fuzz(name["property"], runs=10)
        history = json.loads((self.dir / "out/history.json").read_text())
        self.assertEqual((history["runs"], len(history["builds"])), (total + 30, 5))
        self.assertEqual(files_in(self.dir / "out/earlier/1"), stored)
        self.assertEqual(sorted(path.name for path in (self.dir / "out/earlier").iterdir()),
                         ["1", "2"])

    def test_a_finding_of_the_first_release_is_known(self):
        self.assertRegex(self.tool("findings", SAMPLES / "finding-1"), r"known +\w+-\w{8}.*\n +\w")

    def test_the_stored_sample_opens(self):
        self.tool("report", SAMPLES / "history-1", "--json", "report.json")
        report = json.loads((self.dir / "report.json").read_text())
        self.assertEqual([(each["state"], each["returns"]) for each in report["findings"]],
                         [("back", 1)])
        self.assertEqual((len(report["history"]["builds"]), report["history"]["runs"]), (3, 600))
        self.assertEqual(report["generator"]["runs"], 200)

    def test_a_damaged_history_is_kept_and_a_newer_one_refused(self):
        self.rebuild()
        self.fuzz("shallow", runs=10)
        self.write("out/history.json", '{"format": 1, "runs')
        self.fuzz("shallow", runs=10)
        self.assertEqual((self.dir / "out/history-1.damaged").read_text(), '{"format": 1, "runs')
        self.assertIn("20 runs", self.tool("findings", "out"))
        self.write("out/history.json", '{"format": 2}')
        self.assertIn("newer format", self.run_harness("fuzz", "shallow", "--out=out", status=2))
