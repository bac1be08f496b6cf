"""Shards of one campaign, which exchange cases through their folders."""

import os
import re
import shutil

from support import HARNESSES, ROOT, TARGET, HarnessTest, files_in, wait_until


class Shards(HarnessTest):
    source = "crowd.c"

    def shard(self, name, *arguments, runs=2000, subject="spins", out="out", **options):
        self.output = self.run_harness("fuzz", subject, "--shard", name, "--out", out, "--seed=1",
                                       "--runs", runs, *arguments, **options)
        return self.stats(f"{out}/{name}")

    def test_a_shard_writes_only_its_own_folder(self):
        self.shard("a")
        before = files_in(self.dir / "out/a")
        self.shard("b")
        self.assertEqual(files_in(self.dir / "out/a"), before)
        self.assertEqual(sorted(path.name for path in (self.dir / "out").iterdir()), ["a", "b"])

    def test_the_name_goes_into_the_seed(self):
        self.shard("a", out="one")
        self.shard("a", out="two")
        self.shard("b", out="three")
        self.assertEqual(self.corpus("one/a"), self.corpus("two/a"))
        self.assertFalse(self.corpus("one/a").keys() & self.corpus("three/b").keys())

    def test_cases_are_imported_under_each_strategy_and_are_no_runs(self):
        self.shard("a", "--strategy=random")
        for strategy in "random", "zest", "hill", "bediv-simple", "rlcheck":
            shutil.copytree(self.dir / "out", self.dir / strategy)
            stats = self.shard("b", "--strategy", strategy, runs=0, out=strategy)
            self.assertEqual((stats["runs"], stats["unique_traces"]), (0, 0))
            self.assertLessEqual(self.corpus(f"{strategy}/b").items(), self.corpus("out/a").items())
            self.assertGreater(stats["corpus"], len(self.corpus("out/a")) / 2)

    def test_only_cases_with_new_coverage_are_opened(self):
        self.shard("a", "--strategy=random", runs=20000)
        self.shard("b", "--strategy=random", runs=20000, out="apart")
        shutil.move(self.dir / "apart/b", self.dir / "out/b")
        self.shard("c", runs=0)
        taken = int(self.output.split(" taken from 2 other shards")[0].split()[-1])
        self.assertLess(taken, 0.75 * (len(self.corpus("out/a")) + len(self.corpus("out/b"))))

    def test_a_running_shard_imports_what_arrives_in_any_order(self):
        """The cases are of a generator that its worker has not loaded."""
        self.harness = self.build("target", HARNESSES / "target.c")
        self.write("a.g4", "grammar A; start: 'A';")  # it has a branch that no XML takes
        self.shard("a", "--generator=a.g4", "--damage=0", subject=TARGET, out="far")
        process = self.start("fuzz", "--shard=b", "--out=out", "--generator=xml", "--damage=0")
        wait_until((self.dir / "out/b/digest").exists)
        self.write("out/a/digest", (self.dir / "far/a/digest").read_bytes())
        stamp = self.stats("out/b")["seconds"]
        wait_until(lambda: self.stats("out/b")["seconds"] > stamp + 1)
        shutil.move(self.dir / "far/a/corpus", self.dir / "out/a/corpus")
        theirs = self.corpus("out/a").keys()
        wait_until(lambda: theirs & {path.name for path in (self.dir / "out/b/corpus").iterdir()})
        process.terminate()
        self.assertNotIn("warning", process.communicate()[0])

    def copies(self, *names):
        """Shards with the same cases. Returns the files of those, in the first one's corpus."""
        self.shard(names[0], "--strategy=random", runs=8)
        for name in names[1:]:
            shutil.copytree(self.dir / "out" / names[0], self.dir / "out" / name)
        return self.corpus(f"out/{names[0]}")

    def damage(self, shard, change=lambda text: text[:40]):
        for name, text in self.corpus(f"out/{shard}").items():
            self.write(f"out/{shard}/corpus/{name}", change(text))

    def test_a_damaged_case_is_taken_from_another_shard(self):
        """Of the two orders, one has the damaged shard read first."""
        for bad in "a", "b":
            good = self.copies("a", "b")
            self.damage(bad)
            self.shard("new", runs=0)
            self.assertEqual(self.corpus("out/new"), good)
            shutil.rmtree(self.dir / "out")

    def test_so_is_one_whose_damage_still_parses(self):
        output = ""
        for bad in "a", "b":
            good = self.copies("a", "b")
            self.damage(bad, lambda text: re.sub(r"int \d+", "int 1", text))
            self.shard("new", runs=0)
            # The damaged cases run too, and one may cover all that was new in a good one.
            self.assertLessEqual(len(good.items() - self.corpus("out/new").items()), 1)
            output += self.output
            shutil.rmtree(self.dir / "out")
        self.assertEqual(output.count("has changed since its shard saved it"), len(good))

    def test_a_shards_own_damaged_case_is_taken_from_another(self):
        good = self.copies("a", "b")
        self.damage("a")
        self.shard("a", runs=0)
        self.assertIn(f"; {len(good)} taken from 1 other shard", self.output)
        self.assertEqual([self.output.count(name) for name in good], [1] * len(good))

    def test_a_damaged_case_is_told_of_once_and_taken_when_it_is_mended(self):
        """The second shard cannot guess the key, and so finds no place by itself."""
        self.harness = self.build("large", HARNESSES / "large.c", "-O0")
        small = {"CASE_BYTES": "16"}
        self.shard("a", "--strategy=random", runs=8, subject="keyed",
                   env={**small, "KNOWS_KEY": "1"})
        good = self.corpus("out/a")
        self.damage("a")
        process = self.start("fuzz", "keyed", "--shard=b", "--out=out", "--strategy=random",
                             env={**os.environ, **small})
        wait_until((self.dir / "out/b/digest").exists)
        wait_until(lambda: self.stats("out/b")["seconds"] > 1.5)
        for name, text in good.items():
            self.write("mended", text).replace(self.dir / "out/a/corpus" / name)
        wait_until(lambda: good.keys() <= {path.name for path in self.dir.glob("out/b/corpus/*")})
        process.terminate()
        output = process.communicate()[0]
        self.assertEqual([output.count(name) for name in good], [1] * len(good))

    def test_other_builds_properties_and_damage_are_named_and_ignored(self):
        other = self.build("other", HARNESSES / "crowd.c", "-O1", "-fno-inline")
        self.shard("old", harness=other)
        self.shard("else", subject="planted", runs=10)
        self.write("out/torn/digest", (self.dir / "out/old/digest").read_bytes()[:-9])
        self.write("out/future/digest", "bediv-digest 2\n")
        self.assertEqual(self.shard("new", runs=0)["corpus"], 0)
        for name, cause in (("old", "is of another build"), ("else", "is of another property"),
                            ("torn", "is damaged"), ("future", "is in a newer format")):
            self.assertRegex(self.output, f"out/{name}/digest {cause}.* shard {name} is ignored")

    def test_a_stored_shard_is_known_to_be_of_another_build(self):
        """That shows only once its checksum is found right. unit/digest reads its body."""
        shutil.copytree(ROOT / "tests/samples/shards-1", self.dir / "out")
        self.shard("new", runs=0)
        self.assertIn("out/a/digest is of another build", self.output)

    def test_under_slurm_the_name_is_the_tasks(self):
        ranks = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "1"}
        for env, arguments, folder in (({"SLURM_ARRAY_TASK_ID": "7"}, [], "task-7"),
                                       (ranks, [], "task-1"),
                                       ({"SLURM_ARRAY_TASK_ID": "7", **ranks}, [], "task-7-1"),
                                       (ranks, ["--shard=mine"], "mine"),
                                       (ranks, ["--shard=none"], ".")):
            self.run_harness("fuzz", "spins", "--runs=50", "--seed=1", "--out=out", *arguments,
                             env=env)
            self.assertEqual(self.stats(f"out/{folder}")["runs"], 50)

    def test_a_name_stays_in_its_folder(self):
        for name in "../a", "a/b", "", ".a", "corpus", "a b", "x" * 101:
            self.assertIn("--shard takes a name",
                          self.run_harness("fuzz", "spins", f"--shard={name}", status=2))
