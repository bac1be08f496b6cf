"""Each rule of scripts/check_layers.py, on a small tree that obeys them all until it is edited."""

from support import ROOT, HarnessTest, execute

PAGE = """\
| Folder | Holds |
|---|---|
| `src/high/` | |
| `src/low/` | |

| Another table | |
|---|---|
| `src/new/` | |
"""


class Layers(HarnessTest):
    def setUp(self):
        super().setUp()
        self.write("docs/architecture.md", PAGE)
        self.write_c("src/high/a.c", "high/a.h", "high/inner/b.h", "low/c.h", "bediv.h")
        self.write_c("src/high/inner/b.c", "high/inner/b.h", "low/c.h")
        self.write_c("tools/bediv/x.c", "x.h", "y.h", "high/a.h")
        for name in "src/high/a", "src/high/inner/b", "src/low/c", "tools/bediv/x", "tools/bediv/y":
            self.write_c(f"{name}.h")

    def write_c(self, name, *headers):
        self.write(name, "/* Its job. */\n" + "".join(f'#include "{each}"\n' for each in headers))

    def check(self, *patterns):
        """The complaints must be just these."""
        result = execute(ROOT / "scripts/check_layers.py", self.dir)
        self.assertRegex(result.stderr, r"\A" + "".join(f"{each}\n" for each in patterns) + r"\Z")
        self.assertEqual(result.returncode, 1 if patterns else 0)

    def test_a_good_tree_passes(self):
        self.check()

    def test_an_include_from_above_however_it_is_spelt(self):
        for header in '"high/a.h"', '"../high/a.h"', "<high/a.h>", '"../../tools/bediv/x.h"':
            self.write("src/low/c.c", f"#include <stdio.h>\n#include {header}\n")
            self.check(r"src/low/c.c:2: includes \S+, which is not below src/low/ \[layer-order\]")

    def test_a_folder_that_the_first_table_lacks(self):
        self.write_c("src/new/d.c")
        self.check(r"src/new/d.c:1: src/new/ is not in the table .* \[layer-order\]")

    def test_two_modules_that_include_each_other(self):
        self.write_c("tools/bediv/y.c", "y.h", "x.h")
        self.check(r"tools/bediv/y.c:3: .*: y -> x -> y \[include-cycle\]")

    def test_a_longer_cycle_through_a_subfolder(self):
        self.write_c("src/high/inner/b.h", "high/e.h")
        self.write_c("src/high/e.h", "high/a.h")
        self.check(r"src/high/e.h:2: .*: e -> a -> b -> e \[include-cycle\]")

    def test_a_folder_may_have_20_c_files(self):
        for number in range(1, 20):
            self.write_c(f"src/high/inner/f{number:02}.c")
        self.check()
        self.write_c("src/high/inner/g.c")
        self.check(r"src/high/inner/g.c:1: src/high/inner/ has 21 .* \[folder-size\]")

    def test_a_header_without_an_opening_comment(self):
        names = ["jvm/z.h", "src/low/c.h", "tools/bediv/y.h"]
        for name in names:
            self.write(name, "#pragma once\n/* Too late. */\n")
        self.check(*(rf"{name}:1: .* \[header-comment\]" for name in names))
