import shlex
import shutil

from support import CC, FLAGS, ROOT, HarnessTest, must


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
