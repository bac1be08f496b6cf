import fcntl
import os
import pty
import re
import resource
import signal
import struct
import subprocess
import termios
from pathlib import Path

from support import HarnessTest, wait_until


class BadUse(HarnessTest):
    source = "metric.c"

    def test_each_gets_its_cause_and_status_2(self):
        self.write("file", "")
        for arguments, message in (
                ("fuzz absent", "no property is named 'absent'; this harness has: .*ifs"),
                ("fuz", "'fuz'.*--help"),
                ("sample", "name one of: .*ifs"),
                ("fuzz ifs --tiem 5s", "unknown option '--tiem'; the nearest is --time,"),
                ("fuzz ifs --stop", "the nearest is --stop-on-failure"),
                ("fuzz ifs --time", "--time needs a value"),
                ("fuzz ifs --time --runs 5", "--time needs a value"),
                ("fuzz ifs --time=5x", "--time takes a duration .* not '5x'"),
                ("fuzz ifs --runs -1", "--runs takes a whole number"),
                ("fuzz ifs --memory 2", "--memory takes a size"),
                ("fuzz ifs --max-choices 0", "from 1 to"),
                ("fuzz ifs --epsilon 1.5", "from 0 to 1"),
                ("fuzz ifs --strategy afl", "one of hill, .*random, not 'afl'"),
                ("fuzz ifs --stop-on-failure=1", "takes no value"),
                ("sample ifs --time 1s", "--time does not apply to the command 'sample'"),
                ("fuzz ifs --out file/out", "cannot make the folder file/out: Not a directory"),
                ("fuzz ifs --out file", "a file has that name"),
                ("fuzz ifs --out /proc/sys", "cannot write in /proc/sys"),
                ("fuzz ifs --dict absent", "cannot read absent: No such file"),
                ("replay", "replay needs a case"),
                ("replay absent", "cannot read absent"),
                ("replay file", "not a case file"),
                ("list ifs", "takes no arguments")):
            with self.subTest(arguments):
                self.assertRegex(self.run_harness(*arguments.split(), status=2),
                                 "^bediv: error: .*" + message)
        self.assertEqual(os.listdir(self.dir), ["file"])

    def test_help_names_every_command_and_strategy(self):
        output = self.run_harness("--help")
        for word in ("fuzz", "replay", "sample", "list", "--max-choices N", "zest", "Exit status"):
            self.assertIn(word, output)
        self.assertEqual(self.run_harness("fuzz", "-h"), output)

    def test_the_tool_explains_itself(self):
        self.assertIn("--trials N", self.tool("compare", "--help"))
        self.assertNotIn("--trials N", self.tool("report", "-h"))
        self.assertIn("bediv export [OPTION...] DIR OUT", self.tool("export", "a", status=2))
        self.assertIn("the nearest is hill", self.tool("hil", status=2))


class Campaigns(HarnessTest):
    source = "metric.c"

    def start_campaign(self, **options):
        process = self.start("fuzz", "hit_counts", "--out", "out", **options)
        wait_until(lambda: (self.dir / "out/stats.json").exists() and self.stats()["corpus"])
        return process

    @staticmethod
    def worker_of(process):
        return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())

    def test_the_folder_has_what_the_manual_says(self):
        out = 'a "folder", é'
        stats = self.fuzz("ifs", "--time=1m", out=out)
        self.assertLessEqual(set("""format property strategy generator seed build harness seconds
            cpu_seconds runs valid invalid cut corpus branches_total stability unique_traces
            unique_valid_traces b0 b1 b2 valid_b0 valid_b1 valid_b2 exact failures""".split()),
                             set(stats))
        self.assertEqual(stats["harness"]["path"], str(self.harness))
        self.assertIn(out, stats["harness"]["arguments"])
        self.assertEqual(stats["corpus"], len(self.corpus(out)))
        self.assertGreater(stats["branches_total"], stats["b0"])
        last = self.table("timeline.csv", out)[-1]
        self.assertEqual((last.pop("exact"), last.pop("failures")), ("true", "0"))
        self.assertEqual({name: float(value) for name, value in last.items()},
                         {name: stats[name] for name in last})

    def test_time_ends_a_campaign(self):
        output = self.run_harness("fuzz", "ifs", "--time", "300ms", "--out", "out")
        self.assertRegex(output, r"seed \d+(.|\n)*Done after")
        self.assertNotIn("\033", output)
        self.assertGreaterEqual(self.stats()["seconds"], 0.3)

    def test_signals_end_it_in_order(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            self.setUp()
            process = self.start_campaign(start_new_session=True)
            os.killpg(process.pid, number)
            self.assertIn("Interrupted after", process.communicate()[0])
            self.assertEqual((process.returncode, self.stats()["failures"]), (0, []))
            self.assertTrue(self.table("branches.csv"))

    def test_the_worker_dies_with_the_supervisor(self):
        process = self.start_campaign()
        status = Path(f"/proc/{self.worker_of(process)}/status")
        process.kill()

        def is_gone():
            try:
                return "zombie" in status.read_text()
            except OSError:
                return True
        wait_until(is_gone)
        self.fuzz("hit_counts")

    def test_a_second_campaign_in_one_folder_is_refused(self):
        self.start_campaign()
        self.fuzz("hit_counts", status=2)
        self.assertIn("another campaign is running", self.output)

    def test_another_propertys_folder_is_refused(self):
        before = self.fuzz("ifs")
        self.assertEqual(self.fuzz("noisy", status=2), before)
        self.assertIn("holds a campaign of the property 'ifs'", self.output)

    def test_a_failed_write_is_an_error_and_leaves_no_partial_file(self):
        process = self.start("fuzz", "ifs", "--runs", "100", "--out", "out", preexec_fn=lambda:
                             resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400)))
        self.assertRegex(process.communicate()[0], "cannot write out/census: File too large")
        self.assertEqual(process.returncode, 2)
        self.assertEqual(sorted(os.listdir(self.dir / "out")),
                         [".lock", "corpus", "failures"])

    def test_output_that_cannot_be_written(self):
        with open("/dev/full", "w") as full:
            process = self.start("sample", "ifs", stdout=full, stderr=subprocess.PIPE)
        self.assertIn("cannot write to standard output", process.communicate()[1])
        self.assertEqual(process.returncode, 2)
        self.start("fuzz", "ifs", "--runs=9", "--out=out", preexec_fn=lambda: os.close(1)).wait()
        self.assertEqual(((self.dir / "out/.lock").read_text(), self.stats()["runs"]), ("", 9))

    def test_a_terminal_gets_the_live_panel(self):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        process = self.start("fuzz", "ifs", "--time", "1h", stdout=theirs,
                             env={**os.environ, "TERM": "xterm"})
        os.close(theirs)
        screen = b""
        while screen.count(b"\033[?7h") < 3:
            screen += os.read(ours, 4096)
        process.terminate()
        process.wait()
        os.close(ours)
        panel = re.sub(r"\033\[[0-9?]*[a-zA-Z]", "", screen.decode().split("\033[?7l")[3])
        for words in ("left", "a second", "% valid", "diverse", "B(2)", "structural", "corpus"):
            self.assertIn(words, panel)
        self.assertLessEqual(max(len(line) for line in panel.splitlines()), 80)
