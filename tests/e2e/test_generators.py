"""Each generator's output goes to a real parser, after mutation as well as fresh."""

import json
import re
import xml.etree.ElementTree as ElementTree

from support import HARNESSES, HarnessTest, execute, must

# Prints the error of each script, or null. With "run", it runs them too.
NODE = """
const vm = require('vm');
process.on('unhandledRejection', () => {});
const scripts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(scripts.map(text => {
  try {
    const script = new vm.Script(text);
    if (process.argv[1] === 'run') script.runInNewContext({}, {timeout: 5000});
    return null;
  } catch (error) { return error instanceof Error ? error.message : String(error && error.name); }
})));
"""


def depth_of(node):
    return 1 + max(map(depth_of, node), default=-1)


class Generators(HarnessTest):
    source = "generators.c"

    def inputs(self, name, *arguments, runs=1500, strategies=("random", "zest")):
        path = self.dir / (name + ".inputs")
        for strategy in strategies:
            self.fuzz(name, "--strategy", strategy, *arguments, runs=runs, out=name + strategy,
                      env={"INPUTS": str(path)})
        found = set()
        with open(path, "rb") as file:
            while size := file.readline():
                found.add(file.read(int(size)))
        self.assertGreater(len(found), runs / 3)
        return sorted(found)

    def assert_has_all(self, inputs, patterns):
        text = b"\n".join(inputs).decode()
        self.assertEqual([pattern for pattern in patterns if not re.search(pattern, text)], [])

    def node_errors(self, inputs, mode="parse"):
        scripts = [script.decode() for script in inputs]
        errors = json.loads(must("node", "-e", NODE, mode, stdin=json.dumps(scripts)))
        return [(error, script) for error, script in zip(errors, scripts) if error]

    def test_json(self):
        def refuse(constant):
            raise ValueError(constant)
        inputs = self.inputs("json")
        for text in inputs + self.inputs("json_hostile"):
            json.loads(text.decode(), parse_constant=refuse)
        self.assert_has_all(inputs, [re.escape("\\" + letter) for letter in '"\\/bfnrt'] + [
            r"\\ud[89ab]..\\ud[c-f]", r"\\u00[A-F]", "[\U00010000-\U0010ffff]", r"-0[,\]}]",
            r"\d\.\d+E-\d", r"\de\+\d", r"\d{30}", "null", "true", "false", r"\[\]", "{}", "\r\n"])

    def parse_xml(self, name, *arguments):
        inputs = self.inputs(name, *arguments)
        files = [self.write(f"{name}/{i}.xml", text) for i, text in enumerate(inputs[::5])]
        lint = execute("xmllint", "--noout", "--nonet", *files)
        self.assertEqual(lint.returncode, 0, lint.stderr[:2000])
        self.assertNotIn("namespace error", lint.stderr)
        return inputs, [ElementTree.fromstring(text) for text in inputs]

    def test_xml(self):
        inputs, roots = self.parse_xml("xml")
        self.assertEqual(max(map(depth_of, roots)), 5)
        self.assert_has_all(inputs, [
            "<!ENTITY", "&e0;", "<!ATTLIST", r"<!\[CDATA", "<!--", r"<\?pi", r"<\?xml",
            "xmlns:p=", 'xmlns=""', "xml:lang", "&#x", "&lt;"])

    def test_xml_from_hostile_words(self):
        self.parse_xml("xml_hostile")
        _, roots = self.parse_xml("xml_rooted")
        self.assertEqual({root.tag for root in roots}, {"{urn:a&b}root"})
        self.assertEqual(max(map(depth_of, roots)), 2)
        self.assertIn("{urn:a&b}y", {child.tag for root in roots for child in root})

    def test_xml_from_a_dictionary(self):
        _, roots = self.parse_xml("xml", "--dict", self.write("words", 'alpha\n"<beta>"\n'))
        self.assertEqual({root.tag for root in roots}, {"alpha", "beta"})

    def test_xml_of_the_paper(self):
        _, roots = self.parse_xml("xml_paper")
        elements = [element for root in roots for element in root.iter()]
        self.assertEqual(max(map(depth_of, roots)), 5)
        self.assertEqual({len(element) for element in elements}, set(range(5)))
        self.assertEqual({len(element.attrib) for element in elements}, {0, 1, 2})

    def test_javascript_always_parses(self):
        inputs = self.inputs("js", runs=8000)
        self.assertEqual(self.node_errors(inputs)[:1], [])
        self.assert_has_all(inputs, ["=>", "class extends", r"yield\*", "await ", r"continue v\d",
                                     "break;", r"\(\?<v\d+>", "2147483648", r"\.replace\(", "`"])

    def test_es5_always_compiles_in_duktape(self):
        harness = self.build("es5", HARNESSES / "es5.c", "-lduktape")
        self.fuzz("always_compiles", "--strategy", "random", runs=5000, harness=harness)
        text = b"".join(self.inputs("js_es5", runs=500)).decode()
        self.assertNotRegex(text, r"=>|\blet v|\bconst v|\bclass |Symbol|Proxy|Promise|\*\* ")

    def test_javascript_knows_its_scopes_and_mostly_runs_to_its_end(self):
        for name in ("js", "js_es5"):
            inputs = self.inputs(name, runs=400, strategies=["random"])
            errors = self.node_errors(inputs, "run")
            self.assertLess(len(errors), len(inputs) / 4)
            self.assertNotIn("ReferenceError", {error for error, _ in errors})

    def test_javascript_of_the_paper_is_wrong_only_where_syntax_cannot_know(self):
        inputs = self.inputs("js_paper", strategies=["random"])
        errors = self.node_errors(inputs)
        self.assertTrue(0.1 < len(errors) / len(inputs) < 0.9)
        known = "Illegal (break|continue|return)|Invalid left-hand|Duplicate param|already been"
        self.assertEqual([each for each in errors if not re.search(known, each[0])][:1], [])
