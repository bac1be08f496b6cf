import json
import random
import shutil
import signal
import subprocess
import xml.dom.minidom

from support import ROOT, STRATEGIES, TOOL, HarnessTest, must, wait_until


class Folders(HarnessTest):
    def campaign(self, name, strategy, seed, **figures):
        stats = {"format": 1, "property": "p", "strategy": strategy, "seed": seed, "build": "1",
                 "seconds": 10, "runs": 1000, "unique_valid_traces": 100, "b0": 9, "b1": 8, "b2": 7,
                 "branches_total": 20, "failures": [], **figures}
        self.write(f"campaigns/{name}/stats.json", json.dumps(stats))

    def arms(self, subject, **samples):
        for strategy, values in samples.items():
            for seed, value in enumerate(values):
                self.campaign(f"{subject}-{strategy}-{seed}", strategy, seed, property=subject,
                              b1=value)

    def compare(self, *arguments, **options):
        return self.tool("compare", "campaigns", "--out", "out", *arguments, **options)

    def rows(self, name, **wanted):
        return [row for row in self.table(name) if wanted.items() <= row.items()]

    def test_the_statistics_agree_with_scipy(self):
        rng = random.Random(1)
        sizes = [(2, 2), (2, 6), (3, 3), (5, 5), (4, 9), (8, 7), (35, 40)]
        pairs = [[[rng.randrange(spread) + shift * spread // 3 for _ in range(size)]
                  for size, shift in zip(pair, (1, 0))]
                 for pair in sizes for spread in (3, 10, 10**6)]
        pairs += [[rng.sample(range(10**6), 30) for _ in "ab"], [[4] * 5, [4] * 5],
                  [[6, 7, 8, 9, 10], [1, 2, 3, 4, 5]], [[1], [2]]]
        for number, (first, second) in enumerate(pairs):
            self.arms(f"s{number}", zest=first, random=second)
        self.compare()
        reference = json.loads(must("/usr/bin/python3", ROOT / "tests/e2e/scipy_reference.py",
                                    stdin=json.dumps(pairs)))
        for number, ((first, second), (u, p)) in enumerate(zip(pairs, reference)):
            (row,) = self.rows("tests.csv", subject=f"s{number}", strategy="zest", measure="b1")
            self.assertEqual(float(row["u"]), u)
            self.assertAlmostEqual(float(row["p"]) / p, 1, places=9, msg=(first, second))
            self.assertAlmostEqual(float(row["a12"]), u / len(first) / len(second))

    def test_medians_have_intervals_by_rank(self):
        self.arms("p", random=range(5), zest=range(20))
        self.compare()
        self.assertEqual([(row["median"], row["low"], row["high"], row["confidence"][:6])
                          for row in self.rows("medians.csv", measure="b1")],
                         [("2", "0", "4", "0.9375"), ("9.5", "5", "14", "0.9586")])

    def test_too_few_trials_are_named(self):
        self.arms("p", random=range(4), zest=range(5, 10))
        self.assertIn("too few trials", self.compare())
        self.arms("p", random=range(5))
        output = self.compare()
        self.assertNotIn("too few", output)
        self.assertRegex(output, r"zest +7 +5-9 +3.50x +1.00 +\*0.008")
        self.assertRegex(self.compare("--baseline", "zest"), r"random +2 +0-4 +0.29x +0.00")

    def test_failures_have_a_mean_time_and_a_reliability(self):
        for seed, times in enumerate(([2], [], [5], [])):
            self.campaign(seed, "zest", seed, failures=[
                {"id": "crash-1", "first_seconds": time, "first_run": 10 * time} for time in times])
        self.campaign("other", "random", 1)
        self.compare()
        self.assertEqual([list(row.values())[1:] for row in self.table("failures.csv")],
                         [["random", "crash-1", "1", "0", "0", "", ""],
                          ["zest", "crash-1", "4", "2", "0.5", "3.5", "35"]])

    def test_curves_follow_the_timeline(self):
        self.campaign("a", "zest", 1)
        self.write("campaigns/a/timeline.csv", "seconds,runs,b0\r\n2.5,10,4\r\n5,20,5\r\n7.5,3")
        self.compare()
        curve = {row["seconds"]: row["median"] for row in self.rows("curves.csv", measure="b0")}
        self.assertEqual([curve[time] for time in ("1.25", "2.5", "7.5", "10")],
                         ["2", "4", "7", "9"])

    def test_unfair_folders_are_refused_or_named(self):
        self.campaign("a", "zest", 1)
        for changes, message, status in (({"strategy": "mixed"}, "b ran under mixed", 2),
                                         ({"build": "2", "branches_total": 21}, "different", 2),
                                         ({"build": "2"}, "several builds", 0),
                                         ({"seconds": 30, "runs": 9000}, "unequal effort", 0),
                                         ({"strategy": "zest"}, "same seed", 0)):
            self.campaign("b", **{"strategy": "random", "seed": 1, **changes})
            self.assertIn(message, self.compare(status=status))
        self.assertIn("no harness is named", self.compare("--time", "1s", status=2))
        self.assertIn("no trial has", self.compare("--baseline", "rlcheck", status=2))

    def test_names_stay_text(self):
        name = "=</script><img src=x onerror=alert(1)>,\"\x1b[2J"
        for strategy in ("zest", name):
            self.campaign(len(strategy), strategy, 1, property=name)
        self.assertNotIn("\x1b", self.compare())
        shown = name.replace("\x1b", "\\x1b")
        self.assertEqual({row["subject"] for row in self.table("trials.csv")}, {"'" + shown})
        page = self.browse("out/compare.html")
        self.assertEqual(page.all("img"), [])
        self.assertIn(shown, [row[0] for row in page.rows])
        for picture in ("inputs.svg", "diversity.svg"):
            self.assertTrue(xml.dom.minidom.parse(str(self.dir / "out" / picture)).hasChildNodes())


class Trials(HarnessTest):
    source = "places.c"

    def compare(self, *arguments, harness=None, **options):
        return self.tool("compare", harness or self.harness, "--out", "out", *arguments, **options)

    def test_it_runs_each_strategy_and_answers_the_three_questions(self):
        output = self.compare("--property", "markup,places", "--runs", 500, "--trials", 2)
        self.assertIn("[{0} of {0}]".format(4 * len(STRATEGIES)), output)
        trials = self.table("trials.csv")
        self.assertEqual({(row["subject"], row["strategy"], row["seed"]) for row in trials},
                         {(f"harness:{name}", strategy, seed) for name in ("markup", "places")
                          for strategy in STRATEGIES for seed in "12"})
        alone = self.fuzz("places", "--strategy", "zest", runs=500, seed=2, out="alone")
        (same,) = (row for row in trials if row["folder"].endswith("zest-2") and
                   row["subject"].endswith("places"))
        self.assertEqual(float(same["b1"]), alone["b1"])
        self.assertAlmostEqual(float(same["mean_input_bytes"]), alone["input_bytes"] / 500)
        page = self.browse("out/compare.html")
        self.assertEqual([heading.text for heading in page.all("h2")],
                         ["Diverse valid inputs", "Behavioural diversity", "Failures", "Context"])
        self.assertEqual((len(page.all("svg")), page.all("img")), (16, []))
        self.assertIn(["random", "2 of 2"], [row[::3] for row in page.rows])
        self.assertIn("</td><img", page.text)

    def test_trials_of_the_same_build_and_options_are_reused(self):
        options = ["--property=places", "--strategy=zest", "--runs=100", "--dict=words"]
        self.write("words", "one\n")
        self.compare(*options, "--trials=2")
        self.assertRegex(self.compare(*reversed(options), "--trials=3"),
                         "Running 1 trial,.*\nReusing 2 ")
        self.write("words", "two\n")
        self.assertNotIn("Reusing", self.compare(*options, "--trials=1"))
        other = self.dir / "harness"
        shutil.copy(self.build("other", ROOT / "tests/harnesses/places.c", "-O1"), other)
        self.assertNotIn("Reusing", self.compare(*options, "--trials=1", harness=other))

    def test_an_interrupted_comparison_goes_on(self):
        options = ["--property=places", "--strategy=zest", "--time=1s", "--trials=3", "--jobs=1"]
        for ending in (signal.SIGINT, signal.SIGKILL):
            shutil.rmtree(self.dir / "out", ignore_errors=True)
            with subprocess.Popen([TOOL, "compare", self.harness, "--out=out", *options],
                                  cwd=self.dir, stdout=subprocess.DEVNULL,
                                  stderr=subprocess.DEVNULL) as process:
                wait_until(lambda: list(self.dir.glob("out/trials/*/zest-2/stats.json")))
                process.send_signal(ending)
            self.assertIn("did not finish, so it is left out",
                          self.tool("compare", "out", "--out", "partial"))
            self.assertIn("Reusing 1 ", self.compare(*options))
            self.assertEqual([float(row["seconds"]) >= 1 for row in self.table("trials.csv")],
                             [True] * 3)
            self.assertTrue((self.dir / "out/unfinished/1/stats.json").exists())

    def test_no_valid_case_is_a_result_and_an_error_is_not(self):
        options = ["--runs=100", "--trials=1", "--strategy=random,zest"]
        self.compare("--property=never_valid", *options)
        self.assertEqual([row["diverse_valid"] for row in self.table("trials.csv")], ["0", "0"])
        self.assertRegex(self.compare("--property=misused", *options, status=2),
                         r"did not finish(.|\n)*bd_int: lo \(1\) is above hi")

    def test_bad_calls_run_nothing(self):
        for arguments, message in ((["--strategy=zets"], "one of"), (["--time=soon"], "duration"),
                                   (["--property=nope"], "none of the properties"),
                                   (["--trails=3"], "the nearest is --trials"),
                                   (["--dict=missing"], "cannot read"),
                                   (["--lcov=x"], "does not apply"), (["missing"], "cannot find")):
            self.assertIn(message, self.compare(*arguments, status=2))
        self.assertIn("bediv harness", self.compare(harness="/bin/true", status=2))
        self.assertFalse((self.dir / "out").exists())
