"""Campaigns and comparisons on a real Slurm, which cluster.py starts."""

import re
import shutil
import time
import unittest

from cluster import Cluster, obstacle
from support import HarnessTest, files_in, wait_until

ODD = "it's a \"folder\" of 100%j $HOME `x` \\ #"


@unittest.skipIf(obstacle(), obstacle())
class OnSlurm(HarnessTest):
    source = "crowd.c"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.cluster = Cluster()
        cls.addClassCleanup(cls.cluster.close)
        cls.cluster.start()

    def setUp(self):
        super().setUp()
        self.harness = shutil.copy(self.harness, self.dir / f"{ODD}.bin")

    def submit(self, *arguments):
        return re.findall(r"as job (\d+)", self.tool(*arguments, env=self.cluster.env))

    def figure(self, task, key):
        exists = (self.dir / ODD / f"task-{task}/stats.json").exists()
        return self.stats(f"{ODD}/task-{task}")[key] if exists else None

    def is_published(self, task):
        digest = self.dir / ODD / f"task-{task}/digest"
        return digest.exists() and digest.stat().st_size > 1000

    def names(self, task):
        return {path.name for path in (self.dir / ODD / f"task-{task}/corpus").glob("*.case")}

    def test_an_array_shares_its_cases_survives_a_requeue_and_is_merged(self):
        array, merge = self.submit("slurm", self.harness, "planted", "--shards=4", "--out", ODD,
                                   "--", "--comment", ODD, "--array=0-3", "--hold")
        self.cluster.run("scontrol", "release", merge)
        # The last comes late, so that the others are sure to have something that it lacks.
        for tasks in (0, 1, 2), (3,):
            self.cluster.run("scontrol", "release", ",".join(f"{array}_{task}" for task in tasks))
            wait_until(lambda: all(self.figure(task, "failures") and self.is_published(task)
                                   for task in tasks))
        self.assertEqual({node for _, node in self.cluster.tasks("-j", array)}, {"n1", "n2"})
        self.assertIn(f"Comment={ODD}", self.cluster.run("scontrol", "show", "job", array))
        wait_until(lambda: self.names(3) & (self.names(0) | self.names(1) | self.names(2)))

        self.cluster.run("scontrol", "requeuehold", f"{array}_1")
        wait_until(lambda: self.cluster.tasks("-j", f"{array}_1") == [["PD"]])
        stopped = self.stats(f"{ODD}/task-1")
        cases = self.names(1)
        self.assertEqual(stopped["stopped_by"], "interruption")
        time.sleep(1.1)  # Slurm drops a task that starts again within the second of its end
        self.cluster.run("scontrol", "release", f"{array}_1")
        self.cluster.run("scontrol", "update", f"JobId={array}_1", "StartTime=now")
        wait_until(lambda: self.figure(1, "runs") > stopped["runs"])
        resumed = self.stats(f"{ODD}/task-1")
        self.assertEqual(resumed["starts"][:-1], stopped["starts"])
        self.assertGreaterEqual(resumed["unique_traces"], stopped["unique_traces"])
        self.assertEqual(resumed["failures"][0]["first_run"], stopped["failures"][0]["first_run"])
        self.assertLessEqual(cases, self.names(1))
        self.assertIn(f"Resuming after {stopped['runs']:,} runs",
                      (self.dir / ODD / "logs/task-1.txt").read_text())

        self.cluster.run("scancel", array)
        wait_until(lambda: not self.cluster.tasks())
        merged = self.stats(ODD)
        self.assertEqual([each["kind"] for each in merged["failures"]], ["check"])
        self.assertEqual(merged["runs"], sum(self.figure(task, "runs") for task in range(4)))
        self.assertTrue((self.dir / ODD / "report.html").exists())

    def test_a_comparison_runs_as_an_array(self):
        arguments = ["compare", self.harness, "--property=spins", "--strategy=random,zest",
                     "--trials=2", "--runs=1000"]
        self.assertEqual(len(self.submit(*arguments, "--out", ODD, "--slurm", "--", "-pall")), 2)
        wait_until(lambda: not self.cluster.tasks())
        self.assertIn("Reusing 4 finished trials", (self.dir / ODD / "compare.txt").read_text())
        self.tool(*arguments, "--out=here")
        cases = [{path: text for path, text in files_in(self.dir / out / "trials").items()
                  if path.suffix == ".case"} for out in (ODD, "here")]
        self.assertEqual(*cases)
        self.assertEqual(self.submit(*arguments, "--out", ODD, "--slurm"), [])

    def test_what_slurm_refuses_is_shown(self):
        output = self.tool("slurm", self.harness, "spins", "--", "--partition=none", status=2,
                           env=self.cluster.env)
        self.assertRegex(output, "(?is)invalid partition.*sbatch did not submit")
