import json
import os
import re
import signal
from xml.etree import ElementTree

from support import CC, FLAGS, HARNESSES, TARGET, HarnessTest, must, wait_until

NAMES = ["deep", "shallow", "fragile"]


class OneBudget(HarnessTest):
    source = "project.c"

    def project(self, *arguments, out="out", **options):
        self.output = self.run_harness("fuzz", "--seed", 1, "--out", out, *arguments, **options)
        return {path.parent.name: json.loads(path.read_text())
                for path in (self.dir / out).glob("*/stats.json")}

    def row(self, name):
        return re.findall(rf"^  {name} .*", self.output, re.M)[-1]

    def test_the_deep_one_gets_most_and_none_starves(self):
        stats = self.project("--runs", 60000)
        runs = {name: each["runs"] for name, each in stats.items()}
        self.assertEqual(sum(runs.values()), 60000)
        self.assertGreater(runs["deep"], 0.7 * 60000)
        self.assertGreater(min(runs.values()), 0.2 * 60000 / 3)
        self.assertEqual({(len(each["starts"]), each["stopped_by"]) for each in stats.values()},
                         {(1, "runs")})
        self.assertEqual(self.output.count("Done after"), 1)
        self.assertRegex(self.row("deep"), f"{runs['deep']:,} .* ok$")
        again = self.project("--runs", 60000, out="again")
        for name in NAMES:
            self.assertEqual((again[name]["runs"], again[name]["b1"]),
                             (runs[name], stats[name]["b1"]))

    def test_time_is_shared_and_a_pause_is_not_counted(self):
        stats = self.project("--time", "1500ms", "--jobs", 2)
        total = float(re.search(r"Done after ([\d.]+) s", self.output)[1])
        self.assertLess(sum(each["seconds"] for each in stats.values()), 1.5 * total)
        self.assertEqual({(each["jobs"], each["stopped_by"], each["runs"] > 0)
                          for each in stats.values()}, {(2, "time", True)})
        self.assertNotIn("--turns", str(stats["deep"]["harness"]))

    def test_a_budget_that_is_too_short_still_runs_each(self):
        for number, budget in enumerate((["--time", "1ms"], ["--runs", 1])):
            stats = self.project(*budget, out=f"out{number}")
            self.assertEqual([stats[name]["runs"] > 0 for name in NAMES], [True] * 3)

    def test_some_may_be_named_and_each_resumes_by_itself(self):
        self.assertEqual(set(self.project("shallow", "fragile", "shallow", "--runs", 100)),
                         {"shallow", "fragile"})
        before = self.stats("out/shallow")["runs"]
        self.assertEqual(self.project("shallow", "--runs", 7)["shallow"]["runs"], before + 7)
        self.assertRegex(self.run_harness("--out", "out", "--runs", 9),
                         r"ok +shallow: 9 runs, 9 valid, after \d saved")

    def test_those_that_cannot_run_stop_no_other(self):
        harness = self.build("mixed", HARNESSES / "project.c", "-DUNTESTABLE", "-DFAULT")
        self.write("out/deep/corpus/.keep", "")
        self.write("out/deep/stats.json", "my own file")
        self.output = self.run_harness("fuzz", "--runs", 3000, "--seed", 1, "--out", "out",
                                       "--junit", "j.xml", harness=harness, status=2)
        self.assertEqual([self.row(name).split("  ")[-1]
                          for name in (*NAMES, "untestable", "misused")],
                         ["ERROR", "ok", "FAIL, 1 new", "ERROR", "ERROR"])
        errors = {case.get("name"): case.find("error").get("message")
                  for case in ElementTree.parse(self.dir / "j.xml").iter("testcase")
                  if case.find("error") is not None}
        self.assertIn("holds other files", errors["deep"])
        self.assertIn("nothing was tested", errors["untestable"])
        self.assertIn("is above hi", errors["misused"])
        self.assertEqual((self.dir / "out/deep/stats.json").read_text(), "my own file")

    def test_stop_on_failure_stops_all(self):
        harness = self.build("faulty", HARNESSES / "project.c", "-DFAULT")
        self.project("fragile", "deep", "--stop-on-failure", harness=harness, status=1)
        self.assertRegex(self.row("deep"), "not run$")

    def test_each_may_stop_by_its_own_risk(self):
        stats = self.project("shallow", "fragile", "--until-risk", 0.001)
        self.assertEqual({each["stopped_by"] for each in stats.values()}, {"risk"})

    def test_a_folder_of_other_files_or_of_one_property_is_refused(self):
        self.write("mine/notes.txt", "mine")
        self.project("--runs", 10, out="mine", status=2)
        self.assertIn("holds other files", self.output)
        self.fuzz("deep", runs=10, out="one")
        for command in ("fuzz", "test"):
            self.assertIn("one property's folder",
                          self.run_harness(command, "--runs", 10, "--out", "one", status=2))

    def start_project(self):
        process = self.start("fuzz", "--out", "out", start_new_session=True)
        wait_until(lambda: all((self.dir / "out" / name / "stats.json").exists() for name in NAMES))
        return process

    def test_an_interruption_ends_each_in_order(self):
        for send in (os.killpg, os.kill):
            self.setUp()
            process = self.start_project()
            send(process.pid, signal.SIGINT)
            self.assertIn("Interrupted after", process.communicate()[0])
            self.assertEqual((process.returncode,
                              {self.stats(f"out/{name}")["stopped_by"] for name in NAMES}),
                             (0, {"interruption"}))

    def test_all_die_with_it(self):
        process = self.start_project()
        process.kill()
        process.wait()

        def group_is_gone():
            return not re.search(rf"^ *{process.pid} [^Z]", must("ps", "-eo", "pgid=,stat="), re.M)
        wait_until(group_is_gone)
        self.project("--runs", 100)

    def test_shards_have_a_folder_in_each_propertys(self):
        for shard in "ab":
            self.project("--runs", 3000, "--shard", shard)
        self.assertEqual(sum(self.stats(f"out/{name}/{shard}")["runs"]
                             for name in NAMES for shard in "ab"), 6000)
        report = json.loads(self.tool("report", "out", "--json"))
        self.assertEqual(sum(each["stats"]["runs"] for each in report["properties"]), 6000)
        self.tool("merge", "out", "--out", "out")
        self.assertEqual(sum(self.stats(f"out/{name}")["runs"] for name in NAMES), 6000)


class SeveralHarnesses(HarnessTest):
    source = "project.c"

    def target(self, name, condition):
        source = self.write(f"{name}.c", f"""
            #include <stdint.h>
            #include <stdlib.h>
            int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
            {{ if ({condition}) abort(); return 0; }}""")
        must(CC, *FLAGS, source, "-o", self.dir / name)
        return f"./{name}"

    def test_namesakes_keep_their_own_folders_in_any_order(self):
        harnesses = [self.target("sound", "size > 1000000"),
                     self.target("faulty", "size && *data == '['"), self.harness,
                     self.build("twin", HARNESSES / "project.c", "-DFAULT")]
        for order in (harnesses, harnesses[::-1]):
            output = self.tool("fuzz", *order, "--runs", 8000, "--seed", 1, "--generator", "json",
                               status=1)
            self.assertEqual(
                sorted(path.parts[-3] for path in self.dir.glob("bediv-out/*/failures/*")),
                [TARGET, "fragile@twin"])
        self.assertEqual(output.count("FAIL, 1 known"), 2)
        self.assertEqual(self.stats(f"bediv-out/{TARGET}@sound")["generator"], "json")
        self.run_harness("fragile", "--runs", 0)
        self.assertIn("a saved case fails",
                      self.run_harness("fragile", "--runs", 0, harness=harnesses[3], status=1))

    def test_shards_merge_whatever_the_order_of_their_harnesses(self):
        harnesses = [self.target("one", "size > 1000000"),
                     self.target("two", "size > 1000000 && *data")]
        for shard, order in (("a", harnesses), ("b", harnesses[::-1])):
            self.tool("fuzz", *order, "--runs", 200, "--seed", 1, "--shard", shard, "--out", shard)
        self.tool("merge", "a", "b", "--out", "all")
        self.assertEqual([self.stats(f"all/{name}")["runs"] for name in (TARGET, f"{TARGET}@two")],
                         [200, 200])

    def test_what_is_no_harness_is_an_error_of_its_own(self):
        output = self.tool("fuzz", "./missing", "/bin/true", self.harness, "--runs", 300, status=2)
        self.assertIn("there is no harness ./missing", output)
        self.assertIn("/bin/true is not a working bediv harness", output)
        self.assertEqual(len(re.findall(" ok$", output, re.M)), 3)
        self.assertIn("--generator is for",
                      self.tool("fuzz", self.harness, "--generator", "json", status=2))

    def test_a_setup_that_hangs_leaves_the_others_their_time(self):
        output = self.tool("fuzz", self.harness, self.target("sound", "size > 1000000"),
                           "--time", "1s", env={"SETUP_HANGS": "1"}, status=2)
        self.assertRegex(output, rf"{TARGET} .* ok\n")
        self.assertIn("so nothing was tested", output)

    def test_each_property_of_a_test_program_runs_in_its_own_place(self):
        source = self.write("tests.c", """
            #include <bediv.h>
            static int fixture;
            BD_PROPERTY(first, c) { BD_CHECK_EQ(c, fixture, 1); }
            BD_PROPERTY(second, c) { BD_CHECK_EQ(c, fixture, 2); }
            int main(void)
            {
                fixture = 1;
                int status = bd_test("first");
                fixture = 2;
                return status | bd_test("second");
            }""")
        program = self.build("tests", source)
        for output in (self.run_harness("--bediv", "fuzz", "--runs", 100, harness=program),
                       self.tool("fuzz", program, "--runs", 100)):
            self.assertEqual(len(re.findall(" ok$", output, re.M)), 2, output)
