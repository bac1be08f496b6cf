"""Builds real harnesses with the bediv-cc under test, and runs them in a scratch folder."""

import csv
import json
import os
import shlex
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from dom import Element

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BEDIV_BUILD"])
FLAGS = shlex.split(os.environ.get("BEDIV_FLAGS", ""))
SANITIZED = any(flag.startswith("-fsanitize") for flag in FLAGS)
COMPILER = os.environ["BEDIV_CC"]
CXX_COMPILER = os.environ.get("BEDIV_CXX", "c++")
CC = BUILD / "bin/bediv-cc"
CXX = BUILD / "bin/bediv-c++"
TOOL = BUILD / "bin/bediv"
TARGET = "LLVMFuzzerTestOneInput"
HARNESSES = ROOT / "tests/harnesses"
STRATEGIES = ["hill", "bediv-structure", "bediv-simple", "zest", "rlcheck", "random"]
DIVERSITY = "unique_traces unique_valid_traces b0 b1 b2 valid_b0 valid_b1 valid_b2 exact".split()
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wvla", "-Werror"]

plain_build = unittest.skipIf(SANITIZED, "this build has its own sanitizers")


def execute(*command, cwd=None, env=None, stdin=None):
    return subprocess.run(
        [str(word) for word in command], cwd=cwd, env={**os.environ, **(env or {})}, input=stdin,
        capture_output=True, encoding="utf-8", errors="replace", timeout=300)


def must(*command, **options):
    result = execute(*command, **options)
    if result.returncode:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("the condition never came true")
        time.sleep(0.01)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


class HarnessTest(unittest.TestCase):
    """Builds `source` once for the class. Each test runs in a folder of its own."""

    source = None
    flags = []

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="bediv test ")
        cls.addClassCleanup(scratch.cleanup)
        cls.bin = Path(scratch.name)
        if cls.source:
            cls.harness = cls.build("harness", HARNESSES / cls.source, *cls.flags)

    @classmethod
    def build(cls, name, *arguments):
        is_cxx = any(str(word).endswith(".cc") for word in arguments)
        must(CXX if is_cxx else CC, *FLAGS, *arguments, "-o", cls.bin / name)
        return cls.bin / name

    def setUp(self):
        self.dir = Path(tempfile.mkdtemp(dir=self.bin))

    def write(self, name, contents):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def run_harness(self, *arguments, status=0, harness=None, env=None):
        """Returns the standard output and then the standard error."""
        result = execute(harness or self.harness, *arguments, cwd=self.dir, env=env)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def tool(self, *arguments, **options):
        return self.run_harness(*arguments, harness=TOOL, **options)

    def browse(self, page, fragment="", script=""):
        """The page's DOM in Chromium, after a script of the test's has run there."""
        copy = self.write("browsed.html", (self.dir / page).read_bytes() +
                          f"<script>{script}</script>".encode())
        result = execute("chromium", "--headless", "--no-sandbox", "--disable-gpu",
                         "--disable-background-networking", "--enable-logging=stderr",
                         f"--user-data-dir={self.dir / 'profile'}", "--dump-dom",
                         copy.as_uri() + fragment)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("CONSOLE", result.stderr)
        return Element.parse(result.stdout)

    def load_a_processor(self, rivals):
        """Returns a preexec_fn that makes a process share it."""
        def pin():
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        for _ in range(rivals):
            rival = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=pin)
            self.addCleanup(rival.wait)
            self.addCleanup(rival.kill)
        return pin

    def start(self, *arguments, **options):
        process = subprocess.Popen(
            [self.harness, *arguments], cwd=self.dir,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def fuzz(self, name, *arguments, runs=2000, seed=1, out="out", **options):
        self.output = self.run_harness("fuzz", name, "--runs", runs, "--seed", seed, "--out", out,
                                       *arguments, **options)
        return self.stats(out)

    def stats(self, out="out"):
        return json.loads((self.dir / out / "stats.json").read_text())

    def table(self, name, out="out"):
        with open(self.dir / out / name, newline="") as file:
            return list(csv.DictReader(file))

    def inputs(self, *arguments, env=None, **options):
        """What the harness target.c gets from a command."""
        log = self.write("inputs.log", "")
        self.output = self.run_harness(*arguments, env={"TARGET_LOG": str(log), **(env or {})},
                                       **options)
        return [bytes.fromhex(line) for line in log.read_text().splitlines()]

    def finding(self, failure, name, out="out"):
        return self.dir / out / "failures" / failure["id"] / name

    def corpus(self, out="out"):
        return {path.name: path.read_text() for path in (self.dir / out / "corpus").iterdir()}
