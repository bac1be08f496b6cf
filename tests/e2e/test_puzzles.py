"""What `hill` learns from comparisons, lengths and checksums, and what the shrinker does."""

import platform
import re
import struct
import unittest

import puzzles
from support import HarnessTest, execute, must


def quoted(data):
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def checksum(data):
    value = 0x811c9dc5
    for byte in data:
        value = (value ^ byte) * 0x01000193 % 2 ** 32
    return value


@unittest.skipUnless(platform.machine() == "x86_64", "some need the sites of x86-64")
class Puzzles(HarnessTest):
    source = "puzzles.c"
    flags = ["-O2"]

    def falls(self, name, seed):
        result = execute(self.harness, "fuzz", name, *puzzles.options_of(name, self.dir),
                         f"--seed={seed}", "--shrink-time=0", f"--out={name}-{seed}", cwd=self.dir)
        return result.returncode == 1

    def test_each_falls_with_one_of_two_seeds(self):
        for name in must(self.harness, "list").split():
            with self.subTest(name):
                self.assertTrue(self.falls(name, 1) or self.falls(name, 2))

    def shrink(self, name, data):
        case = self.write(f"{name}.case",
                          f"bediv-case 1\nproperty {name}\nbytes {quoted(data)}\nend\n")
        report = self.run_harness("shrink", case, status=1)
        return int(re.findall(r"input \((\d+) bytes\)", report)[-1])

    def test_the_shrinker_keeps_lengths_right(self):
        record = netstring = b"x" * 450
        for tag in b"UTSR":
            record = struct.pack(">BH", tag, len(record)) + record + b"\xe0\xf1"
            netstring = b"%d:%s," % (len(netstring), netstring)
        self.assertEqual(self.shrink("nested_lengths", record), 300 + 4 * 5)
        self.assertLessEqual(self.shrink("decimal_lengths", netstring), 300 + 4 * 5)

    def test_the_shrinker_keeps_checksums_right(self):
        body = bytes([6, 11, 13, 9]) + bytes(range(100, 200))
        body = struct.pack("<I", checksum(body)) + body
        body += struct.pack(">I", checksum(body))
        self.assertEqual(self.shrink("checksums_in_bytes", body), 12)
