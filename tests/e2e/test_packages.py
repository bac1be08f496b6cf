"""The packages, CMake's FetchContent, the manual page and the shell's completion."""

import re
import shlex
import shutil
import unittest

from support import (BUILD, COMPILER, FLAGS, HARNESSES, ROOT, SANITIZED, TARGET, TOOL, HarnessTest,
                     execute, must)


@unittest.skipIf(SANITIZED, "nobody ships a sanitized build")
class Packages(HarnessTest):
    def runs_a_campaign(self, harness):
        stats = self.fuzz(TARGET, harness=harness, out=f"{harness.name}-out")
        self.assertGreater(stats["b0"], 5)

    def test_the_deb_and_the_tarball(self):
        must("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        deb, = self.dir.glob("*.deb")
        tarball, = self.dir.glob("*.tar.gz")
        self.assertIn("libc6 (", must("dpkg-deb", "--field", deb, "Depends"))
        must("dpkg-deb", "--extract", deb, self.dir / "deb")
        must("tar", "-xf", tarball, "--one-top-level=tar", "--strip-components=1", cwd=self.dir)
        for prefix in self.dir / "deb/usr", self.dir / "tar":
            harness = self.dir / f"from-{prefix.name}"
            must(prefix / "bin/bediv-cc", HARNESSES / "target.c", "-o", harness)
            self.runs_a_campaign(harness)
            for name in "man/man1/bediv-cc.1", "bash-completion/completions/bediv":
                self.assertTrue((prefix / "share" / name).exists(), name)

    def test_fetch_content_from_a_git_url(self):
        origin = self.dir / "origin"
        for name in "cmake", "include", "src", "tools":
            shutil.copytree(ROOT / name, origin / name)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        for command in ("init -q -b main", "add .",
                        "-c user.name=test -c user.email=test@example.org commit -qm all"):
            must("git", *command.split(), cwd=origin)
        self.write("user/CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.18)
            project(user C)
            include(FetchContent)
            FetchContent_Declare(bediv GIT_REPOSITORY "file://{origin}" GIT_TAG main)
            FetchContent_MakeAvailable(bediv)
            add_executable(target "{HARNESSES / 'target.c'}")
            bediv_instrument(target)""")
        must("cmake", "-S", "user", "-B", "b", f"-DCMAKE_C_COMPILER={COMPILER}",
             f"-DCMAKE_C_FLAGS={shlex.join(FLAGS)}", cwd=self.dir)
        must("cmake", "--build", "b", "--target", "target", "--parallel", 2, cwd=self.dir)
        self.runs_a_campaign(self.dir / "b/target")


class Help(HarnessTest):
    source = "target.c"

    def test_the_manual_page_has_each_command_and_option(self):
        page = execute("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=900n",
                       ROOT / "share/bediv.1")
        self.assertEqual(page.stderr, "")
        helps = [must(self.harness, "--help"), must(TOOL, "--help")]
        commands = re.findall(r"^  ([a-z]+) ", helps[1], re.M)
        helps += [must(TOOL, name, "--help") for name in commands]
        named = set(re.findall(r"^  ([-a-z]+) ", "".join(helps), re.M))
        self.assertLessEqual({"--seeds", "--lcov", "fuzz"}, named)
        self.assertEqual(named - set(re.findall(r"[-a-z]+", page.stdout)), set())

    def complete(self, *words):
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _bediv;'
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return must("bash", "-c", script, "bash", ROOT / "share/completion.bash", *words,
                    cwd=self.dir).strip().splitlines()

    def test_completion(self):
        self.write("j $(x).g4", "")
        self.assertEqual(self.complete(TOOL, "co"), ["compare"])
        self.assertEqual(self.complete(TOOL, "report", "--l"), ["--lcov"])
        self.assertEqual(self.complete(TOOL, "compare", "--baseline", "=", "z"), ["zest"])
        self.assertEqual(self.complete(TOOL, "report", "bed"), [])
        self.assertEqual(self.complete(TOOL, "fuzz", "--inv"), ["--invalid-status"])
        self.assertEqual(self.complete(TOOL, "fuzz", "--", "./program", "--inv"), [])
        self.assertEqual(self.complete(self.harness, "s"), ["shrink", "sample"])
        self.assertEqual(self.complete(self.harness, "fuzz", "--generator", "j"),
                         ["js", "json", r"j\ \$\(x\).g4"])
