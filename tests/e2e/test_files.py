"""bediv among a user's files: whose folder is whose, links and pipes, syncing, and odd paths."""

import json
import os
import re
import shutil
import signal
import stat
import subprocess
import unittest

from support import (CC, FLAGS, HARNESSES, ROOT, TARGET, TOOL, HarnessTest, execute, files_in, must,
                     wait_until)


class OutFolders(HarnessTest):
    source = "places.c"

    def test_each_command_refuses_other_files_and_touches_nothing(self):
        self.fuzz("places", runs=10, out="good")
        commands = ((self.harness, "fuzz", "places", "--runs=1"), (TOOL, "merge", "good"),
                    (TOOL, "compare", "good"), (TOOL, "slurm", self.harness, "places", "--print"),
                    (TOOL, "compare", self.harness, "--slurm", "--print"))
        for number, name in enumerate(("thesis.tex", "stats.json", "census", "trials.csv", ".env",
                                       ".plan.7.draft", "logs/app.log", "failures/list.txt")):
            folder = self.dir / f"mine[{number}]"
            self.write(folder / name, '{"runs": 3}')
            before = files_in(folder), list(folder.iterdir())
            for program, *arguments in commands:
                output = self.run_harness(*arguments, "--out", folder, harness=program, status=2)
                self.assertIn(f"such as {name.split('/')[0]}.", output)
                self.assertEqual((files_in(folder), list(folder.iterdir())), before)

    def test_prepared_folders_and_what_bediv_leaves_are_taken(self):
        for number, names in enumerate((
                [], ["lost+found/"], ["corpus/README"], [".census.41.draft"],
                [".lock", "corpus/", "notes"], ["logs/", "notes"], ["logs/task-0.txt", "notes"],
                ["a/digest", "notes"], ["failures/", "notes"])):
            folder = self.dir / str(number)
            folder.mkdir()
            for name in names:
                (folder / name).mkdir() if name.endswith("/") else self.write(folder / name, "")
            self.assertEqual(self.fuzz("places", runs=10, out=folder)["runs"], 10)

    def test_a_stored_campaign_opens_with_notes_in_it(self):
        for sample in "campaign-1", "shards-1":
            shutil.copytree(ROOT / "tests/samples" / sample, self.dir / sample)
            notes = self.write(f"{sample}/notes.md", "mine")
            self.tool("merge", sample, "--out", sample)
            self.assertEqual(notes.read_text(), "mine")

    def test_a_test_shares_a_folder_but_does_not_give_it_away(self):
        self.write("out/notes", "mine")
        self.run_harness("markup", "--seed=1", "--out=out", "--junit=out/r.xml", status=1)
        table = self.write("out/timeline.csv", "year,event\n")
        self.assertIn("timeline.csv", self.run_harness("fuzz", "markup", "--out=out", status=2))
        table.unlink()
        self.assertTrue(self.fuzz("markup", runs=0, status=1)["failures"])

    def test_a_junit_file_or_the_commands_own_log_is_not_in_the_way(self):
        (self.dir / "out").mkdir()
        self.run_harness("places", "--out=out", "--junit=out/r.xml")
        must("sh", "-c", '"$0" fuzz places --runs=7 --out=out >out/log', self.harness, cwd=self.dir)
        self.assertEqual(self.stats()["runs"], 7)

    def test_only_its_own_drafts_are_removed(self):
        self.fuzz("places", runs=10)
        ours = [self.write(f"out/{name}", "x")
                for name in (".stats.json.12.draft", "corpus/.00ff.case.345.draft")]
        theirs = [self.write(f"out/{name}", "x") for name in (
            ".draft", ".memo.draft", ".memo.2024.draft", ".census.draft", "corpus/.a.case.b.draft")]
        self.fuzz("places", runs=10)
        self.assertEqual([path for path in ours + theirs if path.exists()], theirs)

    def test_distill_says_to_wait_for_a_running_campaign(self):
        self.start("fuzz", "places", "--out=out")
        wait_until((self.dir / "out/stats.json").exists)
        output = self.tool("distill", "out", status=2)
        self.assertIn("wait for its end", output)
        self.assertNotIn("--out", output)


class SpecialFiles(HarnessTest):
    source = "places.c"

    def test_a_chain_of_links_stays_and_its_target_keeps_its_mode(self):
        target = self.write("far/r.xml", "old")
        target.chmod(0o640)
        (self.dir / "far/near").symlink_to("r.xml")
        (self.dir / "link").symlink_to("far/near")
        with open(target) as reader:
            self.run_harness("places", "--junit=link")
            self.assertEqual(reader.read(), "old")
        self.assertIn("<testsuite ", target.read_text())
        self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o640)
        self.assertTrue((self.dir / "link").is_symlink() and (self.dir / "far/near").is_symlink())

    def test_a_campaigns_files_may_be_dangling_links_even_when_they_are_set_aside(self):
        names = "stats.json", "timeline.csv", "branches.csv", "census"
        for folder in "out", "site":
            (self.dir / folder).mkdir()
        for name in names:
            (self.dir / "out" / name).symlink_to(f"../site/{name}")
        self.fuzz("places", runs=10)
        self.write("site/census", "damaged")
        self.fuzz("places", runs=20)
        self.assertEqual([self.stats(out)["runs"] for out in ("out/earlier/1", "site")], [10, 20])
        self.assertEqual(self.table("timeline.csv", "site")[-1]["runs"], "20")
        self.assertTrue(all((self.dir / "out" / name).is_symlink() for name in names))

    def test_a_loop_of_links_is_an_error(self):
        (self.dir / "loop").symlink_to("loop")
        self.assertIn("cannot write loop", self.run_harness("places", "--junit=loop", status=2))

    def test_a_named_pipe_gets_the_output(self):
        self.fuzz("places", runs=10)
        os.mkfifo(self.dir / "pipe")
        self.harness = TOOL
        writer = self.start("report", "out", "--lcov=pipe")
        self.assertIn("end_of_record", must("cat", self.dir / "pipe"))
        self.assertEqual(writer.wait(), 0)
        self.assertTrue((self.dir / "pipe").is_fifo())

    def test_standard_output_in_a_file_keeps_what_comes_before_and_after(self):
        (self.dir / "stdout").symlink_to("/proc/self/fd/1")
        must("sh", "-c", '{ echo first; "$0" places --junit=stdout; echo last; } >log',
             self.harness, cwd=self.dir)
        self.assertRegex((self.dir / "log").read_text(),
                         r"(?s)^first\nok .*\n<\?xml .*</testsuites>\nlast\n$")

    def test_a_page_on_standard_output_is_only_the_page(self):
        self.fuzz("places", runs=10)
        (self.dir / "stdout").symlink_to("/proc/self/fd/1")
        page = must(TOOL, "report", "out", "--out=stdout", "--lcov=info", cwd=self.dir)
        self.assertRegex(page, r"(?s)^<!DOCTYPE.*</html>\n$")


class Targets(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.passing = cls.build("passing", HARNESSES / "first_byte.c")
        cls.failing = cls.build("failing", HARNESSES / "first_byte.c", "-DBAD='!'")
        (cls.bin / "bad").write_text("!")
        cls.seeded = ["--runs=5", "--seed=1", "--seeds", cls.bin / "bad"]

    def install(self, harness, path):
        path = self.dir / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return shutil.copy(harness, path)


@unittest.skipUnless(shutil.which("strace") and not execute("strace", "true").returncode,
                     "strace cannot run here")
class Syncing(Targets):
    def calls(self, *arguments):
        execute("strace", "-o", "calls", "-y", "-s", 9999, "-e", "trace=fsync,write,/^rename",
                self.failing, *arguments, cwd=self.dir, env={"ASAN_OPTIONS": "detect_leaks=0"})
        return (self.dir / "calls").read_text()

    def test_a_finding_is_on_the_disk_before_it_is_announced(self):
        before = self.calls("fuzz", *self.seeded, "--out=new/out").split("crash-", 1)[1]
        before = re.split(r"write\(1<.*crash-", before)[0]
        for name in "original.case", "input", "report.txt":
            self.assertRegex(before, rf"fsync\(.*/\.{name}\.\d+\.draft>.*\nrename.*/{name}\".*\n"
                                     r"fsync\(.*/crash-\w+>")

    def test_so_are_its_folders_and_nothing_else(self):
        synced = re.findall(r"fsync\(\d+<(.*)>", self.calls("fuzz", *self.seeded, "--out=new/out"))
        self.assertEqual({os.path.relpath(path, self.dir) for path in synced
                          if "/crash-" not in path}, {".", "new", "new/out", "new/out/failures"})

    def test_so_is_an_artifact(self):
        self.install(self.bin / "bad", "corpus/bad")
        self.assertRegex(self.calls("corpus", "-runs=1"),
                         r"fsync\(.*/\.crash-.*\nrename.*\nfsync.*\nwrite\(2.*Test unit written")


class DefaultFolders(Targets):
    def folder_of(self, harness, *arguments, cwd="."):
        output = execute(harness, "fuzz", *self.seeded, *arguments, cwd=self.dir / cwd)
        self.assertIn("Results are in", output.stdout, output.stderr)
        return output.stdout.split("Results are in bediv-out/")[1].strip()

    def test_each_harness_keeps_a_folder_of_its_own(self):
        programs = [f"{name}/fuzz" for name in "abc"]
        folders = [TARGET, f"{TARGET}@fuzz", f"{TARGET}@fuzz-2"]
        for harness in self.passing, self.failing:
            for program in programs:
                self.install(harness, f"project/{program}")
            self.assertEqual([self.folder_of(each, cwd="project") for each in programs], folders)
        shutil.copytree(self.dir / "project", self.dir / "copied")
        shutil.move(self.dir / "project", self.dir / "moved")
        for project in "copied", "moved":
            (self.dir / project / "link").symlink_to("c/fuzz")
            self.assertEqual([self.folder_of(each, cwd=project)
                              for each in ("./link", "a/../b/fuzz", "a/fuzz")], folders[::-1])
        shutil.rmtree(self.dir / "moved/bediv-out" / TARGET)
        self.assertEqual(self.folder_of("b/fuzz", cwd="moved"), folders[1])

    def test_a_harness_that_is_gone_does_not_hand_its_folder_to_a_namesake(self):
        self.folder_of(self.install(self.failing, "a/fuzz"))
        shutil.rmtree(self.dir / "a")
        self.assertEqual(self.folder_of(self.install(self.passing, "b/fuzz")), f"{TARGET}@fuzz")
        self.assertEqual(self.folder_of(self.install(self.failing, "renamed")), TARGET)

    def test_a_hard_link_is_the_same_harness_and_a_folder_put_aside_is_left_alone(self):
        self.folder_of(self.failing)
        own = self.folder_of(self.install(self.passing, "one"))
        os.link(self.dir / "one", self.dir / "two")
        self.assertEqual([self.folder_of(name) for name in ("./two", "./two", "./one")], [own] * 3)
        shutil.move(self.dir / "bediv-out" / own, self.dir / "bediv-out" / f"{own}.old")
        self.assertEqual(self.folder_of("./one"), own)

    def test_a_rebuild_during_a_campaign_does_not_change_its_owner(self):
        self.harness = self.install(self.passing, "fuzz")
        process = self.start("fuzz")
        wait_until((self.dir / "bediv-out" / TARGET / "stats.json").exists)
        self.install(self.passing, "fuzz")
        process.terminate()
        process.communicate()
        self.assertEqual(self.stats(f"bediv-out/{TARGET}")["harness"]["path"], str(self.harness))

    def test_a_tests_finding_names_its_owner_in_either_form_of_the_command(self):
        self.dir /= "it's \udcff\n"
        first, second = self.install(self.failing, "x \x01"), self.install(self.passing, "y")
        self.run_harness("test", harness=second)
        self.assertFalse((self.dir / "bediv-out").exists())
        self.run_harness("test", *self.seeded, harness=first, status=1)
        [report] = self.dir.glob("bediv-out/*/failures/*/report.txt")
        old = "    '/old/x \\x01' replay /old/bediv-out/P/failures/ID/shrunk.case\n"
        for text in report.read_text(), report.read_text().split("    cd ")[0] + old:
            report.write_text(text)
            self.assertNotIn("fixed", self.run_harness("test", harness=second))
            self.assertIn("a saved case fails", self.run_harness("test", harness=first, status=1))

    def test_harnesses_and_their_shards_that_start_together_are_told_apart(self):
        programs = [self.install(self.passing, name) for name in "pqr"]
        for shards in ["none"], ["s", "t"]:
            shutil.rmtree(self.dir / "bediv-out", ignore_errors=True)
            processes = [subprocess.Popen([program, "fuzz", "--runs=50", "--shard", shard],
                                          cwd=self.dir, stdout=subprocess.DEVNULL)
                         for shard in shards for program in programs]
            self.assertEqual({process.wait() for process in processes}, {0})
            owners = [[json.loads(path.read_text())["harness"]["path"]
                       for path in folder.rglob("stats.json")]
                      for folder in (self.dir / "bediv-out").iterdir()]
            self.assertEqual(sorted(owners), [[str(each)] * len(shards) for each in programs])
            self.assertEqual(list(self.dir.rglob(".harness")), [])

    def test_slurm_chooses_alike_and_an_explicit_folder_is_shared(self):
        self.folder_of(self.failing)
        self.assertIn(f"{TARGET}@passing", self.tool("slurm", self.passing, "--print"))
        self.assertEqual(self.folder_of(self.passing, f"--out=bediv-out/{TARGET}"), TARGET)


class OddPaths(Targets):
    LATIN = os.fsdecode(b"na\xefve \x81%s")

    def test_a_replay_command_can_be_pasted_into_any_shell(self):
        home = self.dir
        for name in self.LATIN, "-\x1b[2J\t\\n!'\"$x", "two\nlines\n\n", "\u202e":
            self.dir = home / name
            self.harness = self.install(self.failing, name)
            stats = self.fuzz(TARGET, *self.seeded, out=f"o{name}", status=1)
            self.assertEqual(stats["harness"]["path"], str(self.harness))
            [failure] = stats["failures"]
            line = self.finding(failure, "report.txt", f"o{name}").read_text().split("\n")[-2]
            self.assertEqual(line.strip(), failure["replay"])
            for shell in "sh", "bash":
                replay = execute(shell, "-c", f"{line}; exit $?", cwd="/")
                self.assertEqual(replay.returncode, 128 + signal.SIGABRT, line)

    def test_the_tool_finds_the_harness_and_its_sources(self):
        name = self.LATIN
        self.dir /= name
        source = self.install(HARNESSES / "first_byte.c", f"{name}.c")
        self.harness = self.dir / f"{name}.bin"
        must(CC, *FLAGS, source, "-o", self.harness)
        self.write(f"{name}.g4", "grammar G; s: 'a' | 'b' s;")
        self.write(f"{name}.dict", "word")
        self.write(f"{name}.seeds/{name}", "bba")
        options = [f"--generator={name}.g4", f"--dict={name}.dict", f"--seeds={name}.seeds"]
        self.fuzz(TARGET, *options, runs=50, out=name)
        self.assertNotIn("warning", self.output)
        stats = self.fuzz(TARGET, *options, runs=50, out=name)
        self.assertEqual(stats["generator"], str(self.dir / f"{name}.g4"))
        self.assertNotIn("warning", self.output)
        script = must(TOOL, "slurm", self.harness, "--print", "--runs=9", f"--out={name}.shards",
                      *options, cwd=self.dir)
        must("sh", stdin=script, env={"SLURM_ARRAY_TASK_ID": "0"})
        self.tool("merge", name, f"{name}.shards", "--out=all")
        self.assertEqual(self.stats("all")["runs"], 109)
        self.assertNotIn("warning", self.tool("distill", "all") + self.tool("export", "all", "raw"))
        self.tool("compare", self.harness, "--strategy=random", "--trials=1", "--runs=9",
                  f"--out={name}.study", *options)
        for _ in range(2):  # the second time, the places come from branches.csv
            self.tool("report", "all", "--lcov=info")
            self.assertIn(b"SF:" + bytes(source) + b"\n", (self.dir / "info").read_bytes())
            self.assertIn("volatile int sink", (self.dir / "all/report.html").read_text())
            self.harness.unlink(missing_ok=True)
