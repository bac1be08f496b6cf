"""Whole programs, which have their own main, through the fork server."""

import json
import os
import re
import shutil
import signal
import unittest

from support import (CC, COMPILER, FLAGS, HARNESSES, ROOT, SANITIZED, TOOL, HarnessTest, execute,
                     files_in, must, wait_until)

OBEYS = {"PROGRAM_OBEYS": "1"}
TRAP = {"PROGRAM_TRAP": "a long secret"}


def processes_of(program):
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            found += [name] * (os.readlink(f"/proc/{name}/exe") == str(program))
        except OSError:
            continue
    return found


class ProgramTest(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.program = cls.build("program", HARNESSES / "program.c", "-O1", "-D_GNU_SOURCE", "-w")
        cls.harness = TOOL

    def campaign(self, *options, command=("@@",), runs=300, out="out", program=None, **settings):
        self.output = self.tool("fuzz", "--runs", runs, "--seed", 1, "--out", out, *options, "--",
                                program or self.program, *command, **settings)
        return self.stats(out)

    def outcome(self, text, *options, status=1, env=None):
        """The findings that one input gives."""
        out = re.sub(r"\W", "", text)
        return self.campaign("--seeds", self.write(f"{out}.seed", text), "--shrink-time=0",
                             *options, runs=0, out=out, status=status,
                             env={**OBEYS, **(env or {})})["failures"]

    def logged(self, *options, env=None, **settings):
        """The runs after the two trials."""
        log = self.write("runs.log", "")
        self.campaign(*options, env={"PROGRAM_LOG": str(log), **(env or {})}, **settings)
        return [line.split() for line in log.read_text().splitlines()[2:]]


class Searching(ProgramTest):
    def test_a_keyword_comes_back_shrunk_with_the_programs_own_command(self):
        for number, command in enumerate((["@@"], [], ["-x", "@@.tar.gz"])):
            with self.subTest(command):
                failure, = self.campaign("--stop-on-failure", command=command, runs=20000, env=TRAP,
                                         out=str(number), status=1)["failures"]
                self.assertEqual(self.finding(failure, "input", str(number)).read_text(),
                                 "a long secret")
                self.assertRegex(failure["place"], r"program\.c:\d+$")
                self.assertNotIn(str(TOOL), failure["replay"])
                self.assertIn(execute("sh", "-c", failure["replay"], env=TRAP).returncode,
                              (128 + signal.SIGABRT, -signal.SIGABRT))
                self.assertEqual(execute("sh", "-c", failure["replay"]).stdout, "13 bytes\n")

    def test_exits_are_valid_unless_they_are_named(self):
        self.assertEqual(self.campaign(runs=3000)["invalid"], 0)
        for number, statuses in enumerate(("4", "1, 3-5", "nonzero")):
            stats = self.campaign("--invalid-status", statuses, runs=3000, out=str(number))
            self.assertGreater(stats["invalid"], 0)
        self.assertIn("none of 10 runs was valid", self.tool(
            "fuzz", "--runs=10", "--invalid-status=0-255", "--", self.program, status=2))

    def test_generators_and_grammars(self):
        runs = self.logged("--generator=json", "--damage=0", runs=40)
        self.assertGreaterEqual(len(runs), 40)
        for run in runs:
            json.loads(bytes.fromhex(run[4][:-1]))
        runs = self.logged("--generator", ROOT / "examples/sql.g4", "--damage=0", runs=40,
                           out="sql")
        self.assertIn(b"select", b" ".join(bytes.fromhex(run[4][:-1]) for run in runs).lower())

    def test_it_repeats_resumes_and_reports(self):
        first = self.campaign(runs=500)
        self.assertEqual(self.campaign(runs=500, out="again")["unique_traces"],
                         first["unique_traces"])
        self.assertEqual((first["stability"], self.corpus()), (1, self.corpus("again")))
        self.assertGreater(first["cpu_seconds"], 500 * 20e-6)
        self.assertEqual(self.campaign("--jobs=2", runs=500)["runs"], 1000)
        self.assertIn("main", {row["function"] for row in self.table("branches.csv")})
        self.assertNotIn("warning", self.tool("report", "out", "--lcov=info"))
        self.assertIn("FNDA:0,write_badly", (self.dir / "info").read_text())
        self.assertIn(f"Wrote {len(self.corpus())} input", self.tool("export", "out", "inputs"))
        self.tool("distill", "out")
        self.assertGreater(len(self.corpus()), 0)

    def test_shards_merge(self):
        for name in "ab":
            self.tool("fuzz", "--runs=200", "--out=all", "--shard", name, "--", self.program, "@@")
        self.tool("merge", "all", "--out=merged")
        self.assertEqual(self.stats("merged")["runs"], 400)

    def test_each_command_has_a_folder_of_its_own(self):
        for folder in self.dir, self.dir / "other":
            folder.mkdir(exist_ok=True)
            shutil.copy(self.program, folder)
        for command in (["./program", "@@"], ["./program", "-a", "@@"], ["./program", "-b", "@@"],
                        [self.dir / "program", "-a", "@@"], ["other/program", "@@"]):
            self.tool("fuzz", "--runs=10", "--", *command)
        self.assertEqual(sorted((path.name[:8], self.stats(path)["runs"])
                                for path in (self.dir / "bediv-out").iterdir()),
                         [("program", 10), *[("program@", 10)] * 2, ("program@", 20)])

    def test_a_finding_is_replayed_shrunk_and_seen_to_be_fixed(self):
        failure, = self.outcome("crash and more")
        case = self.finding(failure, "original.case", "crashandmore")
        command = ["--", self.program, "@@"]
        self.assertRegex(self.tool("replay", case, *command, env=OBEYS, status=1),
                         r"(?s)stack:\n +write_badly .*failed: Segmentation.*program\.c:\d+")
        renamed = shutil.copy(self.program, self.dir / "renamed")
        self.assertRegex(must("gdb", "-q", "-batch", "-ex", "run", "-ex", "bt", "--args", TOOL,
                              "replay", case, "--", renamed, "@@", cwd=self.dir,
                              env={**OBEYS, "TMPDIR": str(self.dir)}), "#0 .*write_badly")
        wait_until(lambda: not list(self.dir.glob("bediv-*")))
        self.assertIn("14 bytes\nvalid", self.tool("replay", case, *command))
        self.tool("shrink", case, *command, env=OBEYS, status=1)
        self.assertEqual(case.with_name("input").read_text(), "crash")
        self.tool("test", "--out=crashandmore", "--runs=0", *command, env=OBEYS, status=1)
        self.assertIn("1 kept failure fixed",
                      self.tool("test", "--out=crashandmore", "--runs=5", *command))

    def test_a_replay_command_works_twice_though_the_program_removes_its_input(self):
        env = {**OBEYS, "PROGRAM_REMOVES": "1"}
        failure, = self.outcome("crash", env=env)
        self.assertIn(failure["replay"], self.finding(failure, "report.txt", "crash").read_text())
        for _ in range(2):
            self.assertNotIn(execute("sh", "-c", failure["replay"], env=env).returncode, (0, 2))
        self.assertEqual(self.finding(failure, "input", "crash").read_text(), "crash")

    def test_other_ways_to_read_an_input(self):
        for number, (reading, command) in enumerate((
                ("pread(0, &byte, 1, 0)", []), ("read(0, &byte, 1), lseek(0, 0, 0)", []),
                ("fstat(0, &s), byte = s.st_size ? *(char *)mmap(0, 1, 1, 1, 0, 0) : 0", []),
                ("stat(v[1], &s), s.st_size == 77 && read(open(v[1], 0), &byte, 1)", ["@@"]))):
            program = self.build(f"reader{number}", "-w", self.write("reader.c", """
                #include <fcntl.h>
                #include <sys/mman.h>
                #include <sys/stat.h>
                #include <unistd.h>
                int main(int c, char **v) { struct stat s; char byte = 0; %s;
                if (byte == '!') __builtin_trap(); }""" % reading))
            self.campaign("--seeds", self.write("seed", "!" * 77), "--shrink-time=0", runs=0,
                          program=program, command=command, out=str(number), status=1)

    @unittest.skipUnless(COMPILER.endswith("clang"), "it is clang's")
    def test_another_build_writes_the_profile_of_the_corpus(self):
        self.campaign(runs=2000)
        counted = self.build("counted", "-fprofile-instr-generate", "-w", "-D_GNU_SOURCE",
                             HARNESSES / "program.c")
        for _ in range(2):
            self.tool("export", "out", "inputs", "--harness", counted)
            shown = must("llvm-profdata", "show", "--function=main", self.dir / "default.profraw")
            self.assertEqual(sum(map(int, re.findall(r"Function count: (\d+)", shown))),
                             len(self.corpus()))

    def test_children_plugins_and_a_bare_exit_are_measured(self):
        must(CC, *FLAGS, "-shared", "-fPIC", HARNESSES / "plugin.c", "-o", self.dir / "plugin.so")
        self.write("seeds/1", "child")
        self.write("seeds/2", "quit")
        self.campaign("--seeds=seeds", "--copy=plugin.so", runs=0,
                      env={**OBEYS, "PROGRAM_PLUGIN": "./plugin.so"})
        reached = {(row["branch"].split(":")[0], row["function"])
                   for row in self.table("branches.csv")}
        self.assertLessEqual({("program", "in_child"), ("plugin.so", "plugin")}, reached)
        self.assertEqual(len(self.corpus()), 2)

    def test_a_library_that_starts_a_thread_keeps_it(self):
        library = self.write("pool.c", """#include <pthread.h>
            #include <semaphore.h>
            static sem_t asked, answered;
            static void *serve(void *unused) { for (;;) { sem_wait(&asked); sem_post(&answered); } }
            __attribute__((constructor)) static void start(void)
            { pthread_t thread; pthread_create(&thread, 0, serve, 0); }
            void ask(void) { sem_post(&asked); sem_wait(&answered); }""")
        must(COMPILER, "-shared", "-fPIC", library, "-o", self.dir / "libpool.so")
        program = self.build("pooled", self.write("main.c", """#include <stdio.h>
            void ask(void);
            int main(void) { ask(); if (getchar() == 'x') puts("x"); }"""), self.dir / "libpool.so")
        self.assertEqual(self.campaign(program=program, command=(), runs=400)["unique_traces"], 2)

    def test_a_script_may_start_the_program(self):
        script = self.write("wrapper",
                            f'#!/bin/sh\nexport PROGRAM_TRAP=boom\n"{self.program}" "$@"\n')
        script.chmod(0o755)
        failure, = self.campaign("--stop-on-failure", program="./wrapper", runs=20000,
                                 status=1)["failures"]
        self.assertIn("program.c", failure["place"])
        self.assertIn("/wrapper", failure["replay"])


class Failures(ProgramTest):
    def test_each_kind_has_its_place(self):
        kinds = [("crash", "crash", "write_badly"), ("caught", "crash", "write_badly"),
                 ("again", "crash", "write_badly"), ("hang", "timeout", "spin"),
                 ("hang, and end on a signal", "timeout", "spin"), ("sleep", "timeout", "obey"),
                 ("swell", "out-of-memory", "obey"), ("exec", "timeout", ""),
                 ("group", "crash", ""), ("bad child", "crash", "write_badly")]
        kinds += [("overrun", "sanitizer", "obey"), ("restart", "crash", "")] * SANITIZED
        for text, kind, function in kinds:
            with self.subTest(text):
                timeout = "--timeout=" + ("300ms" if kind == "timeout" else "30s")
                failure, = self.outcome(text, timeout, "--memory=300M")
                kind = "sanitizer" if text == "bad child" and SANITIZED else kind
                self.assertEqual((failure["kind"], failure["reproducible"]), (kind, True))
                report = self.finding(failure, "report.txt", re.sub(r"\W", "", text)).read_text()
                if function:
                    self.assertRegex(report, fr"(?s)stack:.* {function}  .* main  [^\n]*\ninput")
        self.assertEqual(processes_of(self.program), [])

    def test_what_is_no_failure(self):
        for text in "recover", "quit", "leak", "daemon":
            self.assertEqual(self.outcome(text, status=0), [])
        self.assertEqual(processes_of(self.program), [])

    @unittest.skipUnless(SANITIZED, "it needs AddressSanitizer")
    def test_leaks_count_if_the_user_says_so(self):
        failure, = self.outcome("leak", env={"ASAN_OPTIONS": "detect_leaks=1"})
        self.assertRegex(f"{failure['kind']} {failure['place']}", r"leak .*program\.c:\d+")

    @unittest.skipIf(SANITIZED, "it needs a build without a sanitizer too")
    def test_a_plain_build_does_not_call_a_sanitizers_finding_fixed(self):
        must(CC, "-fsanitize=address", "-w", "-D_GNU_SOURCE", HARNESSES / "program.c", "-o",
             self.dir / "program")
        self.campaign("--seeds", self.write("seed", "overrun"), program="./program", runs=0,
                      env=OBEYS, status=1)
        self.assertIn("lacks the sanitizer", self.tool("test", "--out=out", "--runs=0", "--",
                                                       self.program, "@@", env=OBEYS))

    def test_nothing_outlives_an_interruption_or_a_kill(self):
        for number in signal.SIGINT, signal.SIGKILL:
            scratch = self.dir / f"scratch{number}"
            scratch.mkdir()
            process = self.start("fuzz", "--timeout=1m", "--seeds", self.write("seed", "hang"),
                                 "--", self.program,
                                 env={**os.environ, **OBEYS, "TMPDIR": str(scratch)})
            process.stdout.readline()
            wait_until(lambda: len(processes_of(self.program)) == 2)
            process.send_signal(number)
            process.wait()
            wait_until(lambda: not processes_of(self.program))
            if number == signal.SIGINT:
                self.assertEqual(list(scratch.iterdir()), [])


class Surroundings(ProgramTest):
    def test_each_run_finds_a_clean_folder_and_the_users_stays_as_it_is(self):
        self.write("settings/main.ini", "strict")
        self.write("unnamed", "lax")
        processors = str(len(os.sched_getaffinity(0)))
        for number, (options, command, reads, expected) in enumerate((
                ([], ["@@"], "unnamed", ["0", "none"]),
                (["--copy=unnamed"], [], "unnamed", ["1", "lax"]),
                ([], ["--with=settings/main.ini", "@@"], "settings/main.ini", ["1", "strict"]),
                ([], ["-Isettings", "@@"], "settings/main.ini", ["1", "strict"]),
                ([], [f"-f../{self.dir.name}/unnamed", "@@"], f"../{self.dir.name}/unnamed",
                 ["0", "lax"]))):
            with self.subTest(command):
                runs = self.logged(*options, command=command, runs=70, out=f"out/{number}",
                                   env={"PROGRAM_READS": reads})
                self.assertGreaterEqual(len(runs), 70)
                self.assertEqual({tuple(run[:4]) for run in runs}, {(*expected, processors, "0")})
        self.assertEqual({str(path): contents for path, contents in files_in(self.dir).items()
                          if path.parts[0] not in ("out", "runs.log")},
                         {"settings/main.ini": b"strict", "unnamed": b"lax"})

    def test_alone_it_is_as_a_plain_build(self):
        plain = self.dir / "plain"
        must(COMPILER, *FLAGS, "-O1", "-w", "-D_GNU_SOURCE", HARNESSES / "program.c", "-o", plain)
        for text in "hello", "R", "caught", "again", "recover":
            ours, theirs = (execute(each, stdin=text, env=OBEYS) for each in (self.program, plain))
            self.assertEqual((ours.returncode, ours.stdout), (theirs.returncode, theirs.stdout))
        if not SANITIZED:
            calls = [re.findall(r"^\w+", execute("strace", each, stdin="x").stderr, re.M)
                     for each in (self.program, plain)]
            self.assertEqual(set(calls[0]), set(calls[1]))

    def test_what_would_test_nothing_is_refused(self):
        must(COMPILER, *FLAGS, "-c", "-w", "-D_GNU_SOURCE", HARNESSES / "program.c", cwd=self.dir)
        must(COMPILER, *FLAGS, "program.o", "-o", "plain", cwd=self.dir)
        linked = self.build("linked", self.dir / "program.o")
        self.write("conf/main.ini", "")
        reader = self.build("configured", self.write("configured.c", """#include <stdio.h>
            int main(void) { FILE *file = fopen("conf/main.ini", "r");
            return getchar() && file; }"""))
        for name in range(1001):
            self.write(f"many/{name}", "")
        for arguments, message in (
                (["--", "./plain", "@@"], "is not instrumented.*CC=bediv-cc"),
                (["--", linked, "@@"], "none of its code is instrumented"),
                (["--", self.program, "--usage", "-@@"], "(?s)without opening.*usage: program"),
                (["--", self.program, "program.o"], "without reading its standard input.*put @@"),
                (["--", reader], "reads conf/main.ini, .* --copy conf/main.ini"),
                (["--", "sh", "-c", f"cd /; '{self.program}' @@"], "changes its folder"),
                (["--", "sh", "-c", f"'{self.program}' < @@"], "another standard input"),
                (["--", "sh", "-c", f"cat | '{self.program}'"], "a pipe"),
                (["--", "sh", "-c", f"'{self.program}' @@ | cat"], "a pipe"),
                (["--", "plain"], r"no program plain on the PATH; write \./plain"),
                (["--", "./gone"], r"there is no program \./gone"),
                (["--", "./program.o"], "is not executable"),
                ([self.program], "A whole program goes after --"),
                (["--invalid-status=256", "--", self.program], "from 0 to 255"),
                (["--copy=gone", "--", self.program], "no file or folder gone"),
                (["--", self.program, "-Imany", "@@"], "more than 1000 files.*absolute path")):
            self.assertRegex(self.tool("fuzz", "--runs=1", *arguments, status=2), message)
        self.assertFalse((self.dir / "bediv-out").exists())
        self.tool("fuzz", "--runs=1", "--copy=conf", "--", reader)

    def test_it_runs_with_a_plain_build_of_its_library(self):
        source = self.write("lib.c", """int strcmp(const char *, const char *);
            int is_word(const char *text) { return !strcmp(text, "word"); }""")
        library = self.dir / "libword.so"
        must(CC, *FLAGS, "-shared", "-fPIC", source, "-o", library)
        program = self.build("dynamic", self.write("main.c", """#include <string.h>
            int is_word(const char *);
            int main(int c, char **v) { return !is_word(v[1]) + !strcmp(v[1], "x"); }"""), library)
        must(COMPILER, "-shared", "-fPIC", source, "-o", library)
        must(program, "word")

    def test_a_script_makes_it_a_harness_for_the_tool(self):
        script = self.write("harness", f'#!/bin/sh\nexec "{TOOL}" "$@" -- "{self.program}" @@\n')
        script.chmod(0o755)
        self.assertIn("zest", self.tool("compare", script, "--strategy=hill,zest", "--trials=2",
                                        "--runs=50"))
