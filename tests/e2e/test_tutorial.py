"""Runs the commands of docs/tutorial.md in order, and compares their output with the page's."""

import re
import shlex
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path

from support import BUILD, FLAGS, ROOT, execute

PAGE = (ROOT / "docs/tutorial.md").read_text()

# `make` installs the build under test as it is, and scripts/setup has done apt's work. A sanitized
# libbediv.a needs its flags in each harness.
PRELUDE = f"""
make() {{ command make -C {shlex.quote(str(ROOT))} -o all BUILD={shlex.quote(str(BUILD))} "$@"; }}
sudo() {{ test "$1 $2" = "apt-get install"; }}
bediv-cc() {{ command bediv-cc {shlex.join(FLAGS)} "$@"; }}
"""

# What the page leaves to the reader at its end.
EXERCISE = """
$ sed -i "s/'-', '+', '0'/&, ' '/" harness.c && bediv-cc harness.c -o harness
$ ./harness test --runs 10000 --seed 1
cause: BD_CHECK_EQ(stb, libc) failed: " 0" != "+0"
"""

# These lines have counts that depend on the compiler.
FIGURES = re.compile(r"  (runs|diverse|all runs|valid runs|risk|mutations|corpus) |.*, seen ")
DURATION = re.compile(r"\b[\d.]+ m?s\b")


@dataclass
class Step:
    command: str
    typed: list = field(default_factory=list)
    shown: list = field(default_factory=list)

    @property
    def status(self):
        """A harness exits with 1 where the page shows a failure."""
        return int(self.command.startswith("./harness")
                   and any(" failed: " in line for line in self.shown))


def steps_in(transcript):
    steps = []
    for line in filter(None, transcript.splitlines()):
        if line.startswith("$ "):
            steps.append(Step(line[2:]))
        elif line.startswith("(gdb) "):
            steps[-1].typed.append(line[6:])
        else:
            steps[-1].shown.append(line)
    return steps


def without_figures(line):
    if FIGURES.match(line):
        line = re.sub(r"(?<!B\()\d[\d,.]*", "N", line)
    return " ".join(DURATION.sub("TIME", line).split())


def pattern_of(shown):
    """Matches the shown lines in their order, where `...` stands for any text."""
    lines = [re.escape(without_figures(line)).replace(re.escape("..."), ".*?")
             for line in shown if line != "..."]
    return re.compile(".*?".join(f"^{line}$" for line in lines), re.M | re.S)


STEPS = steps_in("".join(re.findall(r"```console\n(.*?)```", PAGE, re.S)))


class Tutorial(unittest.TestCase):
    def follow(self, steps, home):
        """Runs the steps in one shell. Step N leaves N.out and N.status in the home folder."""
        source, = re.findall(r"```c\n(.*?)```", PAGE, re.S)
        (home / "harness.c").write_text(source)
        script = PRELUDE
        for number, step in enumerate(steps):
            (home / f"{number}.in").write_text("".join(f"{line}\n" for line in step.typed))
            script += f"{{ {step.command}; }} <~/{number}.in >~/{number}.out 2>&1\n"
            script += f"echo $? >~/{number}.status\n"
            if "cd ~/tutorial" in step.command:
                script += "mv ~/harness.c .\n"
        script += "type -P bediv-cc bediv\n"
        return execute("bash", "-c", script, cwd=home,
                       env={"HOME": str(home), "DEBUGINFOD_URLS": ""})

    def test_each_command_does_what_the_page_shows(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        home = Path(scratch.name)
        steps = STEPS + steps_in(EXERCISE)
        shell = self.follow(steps, home)

        for number, step in enumerate(steps):
            output = (home / f"{number}.out").read_text().replace("(gdb) ", "")
            context = f"\n$ {step.command}\n{output}"
            self.assertEqual(int((home / f"{number}.status").read_text()), step.status, context)
            self.assertRegex("\n".join(map(without_figures, output.splitlines())),
                             pattern_of(step.shown), context)
        self.assertEqual(shell.stdout.split(),
                         [f"{home}/.local/bin/{name}" for name in ("bediv-cc", "bediv")])

        covered = (home / "tutorial/bediv-out/matches_libc/branches.csv").read_text()
        self.assertIn("stbsp_vsprintfcb", covered)
        self.assertNotIn("stbsp__real_to_str", covered)
        report = (home / "tutorial/bediv-out/matches_libc/report.html").read_text()
        self.assertRegex(report, r"(?s)Never covered at all.*stbsp__real_to_str.*May I stop")

    def test_setup_installs_the_packages_that_the_page_names(self):
        packages, = re.findall(r"\$ sudo apt-get install (.*)", PAGE)
        needed = re.findall(r"need (\S+)", (ROOT / "scripts/setup").read_text())
        self.assertLessEqual(set(packages.split()), set(needed))
