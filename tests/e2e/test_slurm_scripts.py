"""The scripts for Slurm, which a shell can run without it."""

import shutil

from support import TOOL, HarnessTest, execute

ODD = "it's a \"folder\" $HOME `x` \\ \n#"


class Scripts(HarnessTest):
    source = "crowd.c"

    def script(self, *arguments):
        result = execute(TOOL, *arguments, cwd=self.dir)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def run_task(self, script, task, **env):
        result = execute("sh", stdin=script, cwd=self.bin,
                         env={"SLURM_ARRAY_TASK_ID": str(task), **env})
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_a_printed_campaign_runs_from_anywhere_with_any_paths(self):
        harness = shutil.copy(self.harness, self.dir / f"{ODD}.bin")
        words = self.write(f"{ODD}.dict", "word")
        before = list(self.dir.iterdir())
        script = self.script("slurm", harness, "spins", "--print", "--shards=7", "--jobs=2",
                             "--out", ODD, "--time=1h", "--runs=100", "--seed=5",
                             "--strategy=zest", "--dict",
                             words.name, "--", "-p", "long", "--comment=a \"b\" #")
        self.assertEqual(list(self.dir.iterdir()), before)
        for line in ("--array=0-6", "--cpus-per-task=2", "--time=72",
                     '-p long "--comment=a \\"b\\" #"'):
            self.assertIn(f"\n#SBATCH {line}\n", script)
        self.run_task(script, 3, SLURM_CPUS_PER_TASK="2")
        stats = self.stats(f"{ODD}/task-3")
        self.assertEqual([stats[key] for key in ("runs", "seed", "strategy", "jobs")],
                         [100, 5, "zest", 2])
        self.assertIn("as the shard task-3", (self.dir / ODD / "logs/task-3.txt").read_text())

    def test_a_printed_comparison_runs_and_a_requeued_trial_starts_again(self):
        arguments = ["compare", self.harness, "--property=spins", "--strategy=random", "--trials=2",
                     "--runs=100", "--out", ODD]
        script = self.script(*arguments, "--slurm", "--print")
        for task in 0, 1, 1:
            self.run_task(script, task)
        self.assertIn("Reusing 2 finished trials", self.tool(*arguments))
        self.assertEqual([self.stats(path)["runs"] for path in self.dir.glob("*/trials/*/*")],
                         [100, 100])
        self.assertEqual(len(list(self.dir.glob("*/unfinished/*/random-2/stats.json"))), 1)

    def test_mistakes_show_before_anything_is_submitted(self):
        for arguments, cause in (([], "name one of its properties: "),
                                 (["spins", "--time=soon"], "--time takes"),
                                 (["spins", "--strategy=hil"], "--strategy takes"),
                                 (["spins", "--dict=absent"], "absent"),
                                 (["spins", "--seeds=absent"], "no file or folder absent"),
                                 (["spins", "--shards=1001"], "from 1 to 1000"),
                                 (["spins", "--trials=3"], "does not apply"),
                                 (["spins", "--", "--comment=a\nb"], "line break"),
                                 (["--", "spins"], "is no option")):
            self.assertIn(cause, self.tool("slurm", "--print", self.harness, *arguments, status=2))
        self.assertIn("sbatch is not on the PATH",
                      self.tool("slurm", self.harness, "spins", status=2, env={"PATH": ""}))
        self.assertIn("--print goes with --slurm",
                      self.tool("compare", self.harness, "--print", status=2))
