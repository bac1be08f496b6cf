import re
import shlex
import shutil

from support import BUILD, CC, FLAGS, ROOT, STRATEGIES, HarnessTest, execute, must, plain_build


def chunk_types(file):
    at = 8
    while at < len(file):
        yield file[at + 4:at + 8]
        at += 12 + int.from_bytes(file[at:at + 4], "big")


class Examples(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        shutil.copytree(ROOT / "examples", cls.bin / "examples", ignore=lambda *_: ["build"])
        flags = shlex.join(FLAGS)
        must("make", "-C", cls.bin / "examples", f"CC={shlex.quote(str(CC))}", f"CFLAGS={flags}")
        cls.built = cls.bin / "examples/build"

    def test_tree(self):
        tree = self.built / "tree"
        self.run_harness("rotation_keeps_order", "--seed", 1, harness=tree)
        self.assertIn("erasing", self.run_harness("--seed", 1, harness=tree, status=1))

    def test_queue_shrinks_to_a_few_steps(self):
        output = self.run_harness("--seed=1", "--strategy=zest", harness=self.built / "queue",
                                  status=1)
        self.assertIn(output.count("\n    push ") + output.count("\n    pop"), range(5, 8))

    def test_xml(self):
        stats = self.fuzz("dependencies_run_first", runs=20000, harness=self.built / "xml")
        self.assertGreater(stats["unique_valid_traces"], 20)

    def test_duktape(self):
        stats = self.fuzz("duktape", "--timeout", "30s", runs=200, harness=self.built / "duktape")
        self.assertEqual(stats["valid"], 200)
        self.assertGreater(stats["b0"], 3000)
        self.assertGreater(stats["stability"], 0.95)

    def test_libpng_accepts_fresh_images_of_every_kind(self):
        png = self.built / "png"
        stats = self.fuzz("png", "--strategy=random", "--damage=0", runs=2000, harness=png)
        self.assertEqual(stats["valid"], 2000)
        output = self.run_harness("sample", "-n", 1000, "--seed", 1, "--damage=0", harness=png)
        self.assertLess(output.count("libpng says"), 10)
        kinds, types = set(), set()
        for dump in re.findall(r"bytes\):\n((?:    \w{4}  .*\n)+)", output):
            file = bytes.fromhex("".join(line[10:59] for line in dump.splitlines()))
            kinds.add(file[24:29])
            types.update(chunk_types(file))
        self.assertEqual(len(kinds), 15 * 2)
        self.assertEqual(len(types), 19)

    def test_the_png_reader_refuses_damaged_files_and_leaks_nothing(self):
        source = self.write("damaged.c", """
            #include "generator.h"
            #include "reader.h"
            #include <string.h>
            BD_PROPERTY(damaged, c) {
                bd_slice file = generate_png(c);
                size_t size = bd_uint64(c, 0, file.size - 1);
                struct reading reading;
                BD_CHECK(c, !read_png(memcpy(bd_alloc(c, size), file.data, size), size, &reading));
                BD_CHECK(c, *reading.message);

                bd_buf *huge = bd_buf_new(c);
                bd_write(huge, file.data, 33);
                bd_puts(huge, "\\x7f\\xff\\xff\\xf0tEXt");
                BD_CHECK(c, !read_png(bd_buf_slice(huge).data, 41, &reading));
            }""")
        folder = ROOT / "examples/png"
        harness = self.build("damaged", "-fsanitize=address", f"-I{folder}", source,
                             folder / "generator.c", folder / "reader.c", "-lpng", "-lz")
        stats = self.fuzz("damaged", "--memory=512M", runs=1000, harness=harness)
        self.assertEqual(stats["valid"], 1000)

    @plain_build
    def test_hill_leads_the_published_strategies_in_diversity_for_equal_runs(self):
        [hill, *others] = (
            self.fuzz("duktape", "--timeout=30s", f"--strategy={strategy}", runs=2500, out=strategy,
                      harness=self.built / "duktape")["b1"] for strategy in STRATEGIES)
        self.assertGreater(hill, 1.1 * max(others))


class Demo(HarnessTest):
    """Each test's folder stands for the build folder that scripts/demo gets."""

    def setUp(self):
        super().setUp()
        (self.dir / "bin").symlink_to(BUILD / "bin")
        (self.dir / "examples").mkdir()
        self.harness = self.dir / "examples/rapidjson"
        self.report = self.dir / "demo/report.html"

    def use_property(self, body):
        source = f"#include <bediv.h>\nBD_PROPERTY(p, c) {{\n{body}\n}}"
        must(CC, *FLAGS, self.write("p.c", source), "-o", self.harness)

    def demo(self, *options, status=0):
        return self.run_harness(self.dir, "--seed", 1, "--runs", 500, *options,
                                harness=ROOT / "scripts/demo", status=status)

    def test_it_neither_builds_nor_installs_duktape(self):
        plan = must("make", "-n", "-C", ROOT, "demo", "BUILD=/b")
        self.assertEqual(re.findall(r"scripts/setup (.*)", plan), ["library demo", "library"])
        self.assertIn(" '/b/examples/rapidjson'\n", plan)

    def test_the_harness_fails_only_on_numbers_that_are_misread(self):
        # The default precision is inexact by design, so this needs no bug in RapidJSON.
        source = (ROOT / "examples/rapidjson.cc").read_text()
        inexact = source.replace("<rapidjson::kParseFullPrecisionFlag>", "<0>")
        harness = self.build("inexact", self.write("inexact.cc", inexact))
        self.fuzz("rapidjson", harness=harness, runs=500, status=1)
        self.assertTrue(self.misread_numbers(self.output))

    def misread_numbers(self, output):
        """Returns those that the output names, once Python has confirmed each of them."""
        claims = re.findall(r"RapidJSON reads (\S+) as (\S+), not ([^,\s]+)", output)
        for text, parsed, nearest in claims:
            self.assertEqual(float(text), float(nearest))
            self.assertNotEqual(float(text), float(parsed))
        return claims

    def test_it_fuzzes_rapidjson(self):
        shutil.copytree(ROOT / "examples", self.dir / "source", ignore=lambda *_: ["build"])
        must("make", "-C", self.dir / "source", f"CC={shlex.quote(str(CC))}",
             f"CFLAGS={shlex.join(FLAGS)}", "OUT=../examples", "../examples/rapidjson")
        output = self.demo()
        stats = self.stats("demo")
        self.assertGreater(stats["valid"], stats["runs"] / 2)
        self.assertGreater(stats["b0"], 200)
        self.assertIn("ParseNumber", self.report.read_text())
        # An update of RapidJSON may leave nothing to find.
        self.assertEqual("found no failure" in output, not stats["failures"])
        self.misread_numbers(output)

    def test_it_ends_on_a_shrunk_finding_that_replays(self):
        self.use_property("int n = bd_int(c, 0, 99);\nBD_CHECK(c, n < 70);\nBD_CHECK(c, n < 30);")
        ending = self.demo().split("This run found 2 failures")[1]
        self.assertRegex(ending, r"shrunk: (.*\n)+ +int [37]0 ")
        self.assertTrue(ending.endswith(f" {self.report}\n"))
        self.assertIn("n &lt; 70", self.report.read_text())
        replay = execute("sh", "-c", re.search(r"replay:\n(.*)", ending)[1])
        self.assertEqual(replay.returncode, 1)
        self.assertIn("BD_CHECK(n < ", replay.stdout + replay.stderr)

    def test_a_second_run_tells_only_of_its_own_findings(self):
        self.use_property("BD_CHECK(c, bd_maybe(c));")
        self.assertIn("This run found a failure", self.demo())
        self.use_property("bd_maybe(c);")
        output = self.demo()
        self.assertIn("This run found no failure", output)
        self.assertNotIn("check-", output + self.report.read_text())

    def test_an_error_of_bediv_fails_it(self):
        self.use_property("bd_int(c, 1, 0);")
        self.assertNotIn("This run found", self.demo(status=2))
