"""A campaign keeps its symbolizers running, and neither the subject nor the host sees them."""

import os
import shlex
import shutil
import unittest

from support import HarnessTest

SOURCE = """#include <bediv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

static int count_sockets(void)
{
    int count = 0;
    struct stat status;
    for (int fd = 3; fd < 256; fd++)
        count += fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode);
    return count;
}

BD_PROPERTY(three_bugs, c)
{
    BD_CHECK(c, count_sockets() == 0);
    int which = bd_int(c, 0, 9);
    if (which == 1)
        abort();
    if (which == 2)
        abort();
    if (which == 3)
        abort();
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return bd_main(argc, argv);
    return bd_test("three_bugs") == 1 && wait(NULL) < 0 && count_sockets() == 0 ? 0 : 9;
}
"""


class Symbolizers(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.bin / "bugs.c").write_text(SOURCE)
        cls.harness = cls.build("harness", "-O0", cls.bin / "bugs.c")

    def wrap(self, program, before=""):
        """Puts a script on the PATH that notes each start of the program."""
        self.write(f"bin/{program}", f"""#!/bin/sh
            echo "$*" >> {shlex.quote(str(self.dir / "starts"))}
            {before or "exec"} {shutil.which(program)} "$@"\n""").chmod(0o755)

    def find_all(self):
        """Returns how often a symbolizer was started on the harness."""
        stats = self.fuzz("three_bugs", "--strategy=random", runs=200, status=1,
                          env={"PATH": str(self.dir / "bin")})
        lines = [number for number, line in enumerate(SOURCE.splitlines(), 1) if "abort" in line]
        self.assertEqual(sorted(os.path.basename(each["place"]) for each in stats["failures"]),
                         [f"bugs.c:{line}" for line in lines])
        return (self.dir / "starts").read_text().count(str(self.harness))

    def test_addr2line_starts_once(self):
        self.wrap("addr2line")
        self.assertEqual(self.find_all(), 1)

    @unittest.skipUnless(shutil.which("llvm-symbolizer"), "needs llvm-symbolizer")
    def test_so_does_llvms(self):
        self.wrap("llvm-symbolizer")
        self.assertEqual(self.find_all(), 1)

    def test_one_that_fails_gives_way_to_the_other(self):
        self.write("bin/llvm-symbolizer", "#!/bin/sh\necho 0x1; echo wrong\n").chmod(0o755)
        self.wrap("addr2line")
        self.assertEqual(self.find_all(), 1)

    def test_one_that_has_ended_is_started_again(self):
        self.wrap("addr2line", before=f"{shutil.which('sed')} -u /0xffffffffffffffff/q |")
        self.assertGreaterEqual(self.find_all(), 3)

    def test_none_is_left_to_the_host(self):
        self.assertIn("bugs.c:", self.run_harness())
