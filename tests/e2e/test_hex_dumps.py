"""A binary input is shown as a hex dump, and a text as itself."""

import re

from support import HarnessTest

SOURCE = """
#include <bediv.h>
#include <stdio.h>
BD_PROPERTY(shows, c) {
    static char data[1 << 17];
    FILE *file = fopen("given", "rb");
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    bd_input(c, data, size);
    bd_fail(c, "as ever");
}"""

BINARY = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<b>&\x1b\xff~"
DUMP = ["0000  89 50 4e 47 0d 0a 1a 0a  00 00 00 0d 49 48 44 52  |.PNG........IHDR|\n",
        "0010  3c 62 3e 26 1b ff 7e                              |<b>&..~|\n"]


def dumped(output):
    return bytes.fromhex("".join(re.findall(r"^    [0-9a-f]+  (.{49}) \|", output, re.M)))


class HexDumps(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.bin / "shows.c").write_text(SOURCE)
        cls.harness = cls.build("harness", cls.bin / "shows.c")

    def sample(self, data):
        self.write("given", data)
        return self.run_harness("sample", "-n", 1, status=1)

    def find(self, data):
        self.write("given", data)
        [failure] = self.fuzz("shows", runs=1, status=1)["failures"]
        self.assertEqual(self.finding(failure, "input").read_bytes(), data)
        self.assertEqual(failure["cause"], "as ever")
        return (self.finding(failure, "report.txt").read_text(),
                self.run_harness("replay", self.finding(failure, "original.case"), status=1))

    def test_every_command_shows_the_same_dump(self):
        for shown in (*self.find(BINARY), self.sample(BINARY), self.run_harness(status=1)):
            self.assertIn("input (23 bytes):\n    " + "    ".join(DUMP), shown)
        self.tool("report", "out")
        self.assertEqual(self.browse("out/report.html").one("pre", "hexdump").text, "".join(DUMP))

    def test_a_report_has_the_start_of_a_long_input_and_replay_all_of_it(self):
        data = bytes(range(256)) * 300
        report, replay = self.find(data)
        self.assertEqual(dumped(report), data[:8192])
        self.assertIn("|\n    ... and 68,608 more\n", report)
        self.assertEqual(dumped(replay), data)
        self.assertRegex(replay, "(?s)\n    00000  00 .*\n    12bf0  f0 ")

    def test_text_may_have_a_few_odd_bytes(self):
        for data, shown in [(b"", "bytes):\n"), ("żółć 日本語".encode(), "    żółć 日本語\n"),
                            (b"a\r\n\t\x1b[m", "    a\\x0d\n    \t\\x1b[m\n"),
                            (b"123456789\0", "    123456789\\x00\n"),
                            (b"caf\xe9 au lait", "    caf\\xe9 au lait\n")]:
            self.assertTrue(self.sample(data).endswith(shown), data)
        for data in (b"12345678\0", b"\xff", b"\xde\xad\xbe\xef"):
            self.assertEqual(dumped(self.sample(data)), data)
