"""JUnit and SARIF files, and the recipes of docs/ci.md, against the published schemas that
`scripts/setup schemas` fetches."""

import json
import os
import re
import shlex
import shutil
from urllib.parse import unquote
from xml.etree import ElementTree

from support import BUILD, CC, FLAGS, HARNESSES, ROOT, TOOL, HarnessTest, execute, must

PAGE = (ROOT / "docs/ci.md").read_text()
SOURCE = (HARNESSES / "outcomes.c").read_text()
PLACE = "my fuzz/100% #1.c"
QUICK = ["--runs", "600", "--seed", "1"]

# Debian's modules are for Debian's Python, which need not be the one that runs the tests.
VALIDATE = """import json, sys, jsonschema, rfc3987
schema, document = json.load(sys.stdin)
validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker())
print(json.dumps([error.message for error in validator.iter_errors(document)]))"""
# For YAML 1.1, the key `on` is a truth value.
LOAD_YAML = """import json, sys, yaml
document = yaml.safe_load(sys.stdin)
print(json.dumps({"on" if key is True else key: value for key, value in document.items()}))"""


def schema(name):
    path = ROOT / "build/schemas" / name
    if not path.is_file():
        raise AssertionError(f"{path} is missing; run scripts/setup schemas")
    return path


def json_errors(rules, document):
    return json.loads(must("/usr/bin/python3", "-c", VALIDATE, stdin=json.dumps([rules, document])))


def sarif_errors(document):
    """This edition calls a suppression's `status` its `state`, so only a log with neither is valid
    in every edition."""
    path = schema("sarif/dist/json-schema/sarif-schema-2.1.0.json")
    return json_errors(json.loads(path.read_bytes()), document)


def junit_errors(path):
    rules = schema("junit/testing/example_scripts/junit-10.xsd")
    result = execute("xmllint", "--noout", "--nonet", "--schema", rules, path)
    return result.stderr.splitlines() if result.returncode else []


def github_errors(text):
    script = """const text = require("fs").readFileSync(0, "utf8");
        console.log(JSON.stringify(require(process.argv[1]).validateWorkflow(text).errors))"""
    return json.loads(must("node", "-e", script, schema("github/action_validator.js"), stdin=text))


def gitlab_errors(text):
    script = "import(process.argv[1]).then(it => process.stdout.write(JSON.stringify(it.schema)))"
    rules = must("node", "-e", script, schema("gitlab/src/schema/schema.js").as_uri())
    return json_errors(json.loads(rules), load_yaml(text))


def load_yaml(text):
    return json.loads(must("/usr/bin/python3", "-c", LOAD_YAML, stdin=text))


def line_of(text):
    return SOURCE[:SOURCE.index(text)].count("\n") + 1


def place_of(result):
    location = result["locations"][0]["physicalLocation"]
    return unquote(location["artifactLocation"]["uri"]), location["region"]["startLine"]


def verdicts(cases):
    return {name: [child.tag for child in case if child.tag != "system-out"]
            for name, case in cases.items()}


class ResultFilesTest(HarnessTest):
    def read_junit(self, path):
        """The test cases, by harness and property."""
        self.assertEqual(junit_errors(path), [])
        suites = ElementTree.parse(path).getroot()
        for suite in suites:
            for count, tag in ("tests", "."), ("failures", "failure"), ("errors", "error"):
                self.assertEqual(int(suite.get(count)), len(suite.findall(f"testcase/{tag}")))
        cases = suites.findall("*/testcase")
        by_name = {f"{case.get('classname')}.{case.get('name')}": case for case in cases}
        self.assertEqual(len(by_name), len(cases), "GitLab shows only one case of each name")
        return by_name

    def read_sarif(self, path):
        """The only run."""
        self.log = json.loads(path.read_bytes().decode())
        self.assertEqual(sarif_errors(self.log), [])
        (run,) = self.log["runs"]
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            self.assertEqual(rule["id"], result["ruleId"])
        return run


class Files(ResultFilesTest):
    """Each test has a repository, with the same source at the same place."""

    def setUp(self):
        super().setUp()
        must("git", "init", "-q", self.dir)
        self.write(PLACE, SOURCE)
        self.harness = self.compile("first", PLACE)

    def compile(self, name, *arguments, folder="."):
        (self.dir / folder).mkdir(exist_ok=True)
        must(CC, *FLAGS, *arguments, "-o", self.dir / name, cwd=self.dir / folder)
        return self.dir / name

    def results(self, *arguments, **options):
        folder = self.dir / "the results"
        shutil.rmtree(folder, ignore_errors=True)
        self.run_harness(*arguments, *QUICK, "--junit", folder / "junit.xml",
                         "--sarif", folder / "bediv.sarif", **options)
        return self.read_junit(folder / "junit.xml"), self.read_sarif(folder / "bediv.sarif")

    def each_command(self, name, *arguments, **options):
        for command in "test", "fuzz":
            shutil.rmtree(self.dir / "bediv-out", ignore_errors=True)
            cases, run = self.results(command, name, *arguments, **options)
            self.assertEqual(list(cases), [f"first.{name}"])
            yield cases[f"first.{name}"], run

    def test_a_pass(self):
        for case, run in self.each_command("holds"):
            self.assertEqual([child.tag for child in case], ["system-out"])
            self.assertRegex(case.findtext("system-out"), r"^\d+ runs, seed 1$")
            self.assertEqual(run["results"], [])
            self.assertTrue(run["invocations"][0]["executionSuccessful"])

    def test_a_finding_has_its_place_in_the_repository(self):
        for name, kind, code in ("fails", "check", "< 9);"), ("crashes", "crash", "abort();"):
            for case, run in self.each_command(name, status=1):
                (result,) = run["results"]
                self.assertEqual((result["ruleId"], result["level"], result["baselineState"]),
                                 (kind, "error", "new"))
                self.assertEqual(place_of(result), (PLACE, line_of(code)))
                self.assertTrue(run["invocations"][0]["executionSuccessful"])
                self.assertEqual(case.find("failure").get("type"), kind)
                for text in case.findtext("failure"), result["message"]["text"]:
                    self.assertIn(result["properties"]["id"], text)
                    self.assertIn(f"{PLACE}:{line_of(code)}", text)

    def test_a_place_does_not_depend_on_where_the_compiler_ran(self):
        for folder, source in ("build", f"../{PLACE}"), ("my fuzz", "100% #1.c"):
            with self.subTest(folder):
                shutil.rmtree(self.dir / "bediv-out", ignore_errors=True)
                self.compile("first", source, folder=folder)
                _, run = self.results("fuzz", "fails", status=1)
                self.assertEqual(place_of(run["results"][0]), (PLACE, line_of("< 9);")))

    def test_a_place_does_not_depend_on_where_the_harness_runs(self):
        self.dir /= "my fuzz"
        _, run = self.results("fuzz", "fails", status=1)
        self.assertEqual(place_of(run["results"][0]), (PLACE, line_of("< 9);")))

    def test_a_crash_outside_the_repository_is_shown_where_that_called(self):
        outside = self.bin / "outside.c"
        outside.write_text("int read_at(volatile int *at) { return *at; }\n")
        self.compile("first", outside, self.write("caller.c", """#include <bediv.h>
            int read_at(volatile int *at);
            BD_PROPERTY(p, c) {
                BD_CHECK(c, read_at(NULL)); }"""))
        _, run = self.results("fuzz", status=1)
        self.assertEqual(place_of(run["results"][0]), ("caller.c", 4))

    def test_a_known_finding(self):
        _, run = self.results("fuzz", "fails", status=1)
        name = run["results"][0]["properties"]["id"]
        known = self.write("known.txt", f"# not yet fixed\n{name}\n")
        for case, run in self.each_command("fails", "--known", known):
            self.assertEqual([child.tag for child in case], ["system-out"])
            self.assertIn(name, case.findtext("system-out"))
            (result,) = run["results"]
            self.assertEqual((result["level"], result["baselineState"]), ("warning", "unchanged"))
            self.assertEqual([item["kind"] for item in result["suppressions"]], ["external"])

    def test_a_property_that_cannot_run(self):
        for case, run in self.each_command("cannot_run", status=2):
            self.assertIn("lo (9) is above hi (0)", case.find("error").get("message"))
            self.assertEqual(run["results"], [])
            (invocation,) = run["invocations"]
            self.assertFalse(invocation["executionSuccessful"])
            (notification,) = invocation["toolExecutionNotifications"]
            self.assertIn("lo (9) is above hi (0)", notification["message"]["text"])

    def test_an_error_has_a_text_as_gitlab_shows_no_attribute(self):
        for case, _ in self.each_command("cannot_run", status=2):
            self.assertIn("lo (9) is above hi (0)", case.findtext("error"))

    def test_hostile_text(self):
        for case, run in self.each_command("hostile", status=1):
            shown = r"""<b a="'">&amp;]]> \x01\x1b[0m \xff\xc0\x80 \xed\xa0\x80 """
            self.assertEqual(case.find("failure").get("message"),
                             shown + r"\xef\xbf\xbf {0} [a](1) \ é")
            # SARIF doubles a brace, and puts a backslash before what would make a link.
            title = run["results"][0]["message"]["text"].splitlines()[0]
            self.assertTrue(title.startswith(re.sub(r"[][\\]", r"\\\g<0>", shown)), title)
            self.assertTrue(title.endswith(r" {{0}} \[a\](1) \\ é"), title)

    def test_several_harnesses(self):
        second = self.compile("second <&>", self.write("second.c", """#include <bediv.h>
            BD_PROPERTY(holds, c) { BD_CHECK(c, bd_int(c, 0, 9) < 10); }
            BD_PROPERTY(other, c) { BD_CHECK(c, bd_int(c, 0, 9) != 3); }"""))
        _, run = self.results("test", "fails", status=1)
        known = self.write("known.txt", run["results"][0]["properties"]["id"])
        cases, run = self.results("fuzz", self.harness, second, "--known", known, harness=TOOL,
                                  status=2)
        self.assertEqual(verdicts(cases), {
            "first.holds": [], "first.fails": [], "first.crashes": ["failure"],
            "first.cannot_run": ["error"], "first.hostile": ["failure"],
            "second <&>.holds": [], "second <&>.other": ["failure"]})
        self.assertIn(r"]]> \x01", cases["first.hostile"].find("failure").get("message"))
        self.assertEqual(
            {result["properties"]["property"]: (result["level"], *place_of(result))
             for result in run["results"]},
            {"fails": ("warning", PLACE, line_of("< 9);")),
             "crashes": ("error", PLACE, line_of("abort();")),
             "hostile": ("error", PLACE, line_of("bd_fail")), "other": ("error", "second.c", 3)})
        self.assertFalse(run["invocations"][0]["executionSuccessful"])

    def test_harnesses_of_one_name_in_two_folders(self):
        for folder, bound in ("a", 10), ("b", 9):
            source = self.write(f"{folder}.c", f"""#include <bediv.h>
                BD_PROPERTY(p, c) {{ BD_CHECK(c, bd_int(c, 0, 9) < {bound}); }}""")
            self.compile(f"{folder}/harness", source, folder=folder)
        cases, _ = self.results("fuzz", "a/harness", "b/harness", harness=TOOL, status=1)
        self.assertEqual(list(verdicts(cases).values()), [[], ["failure"]])

    def test_a_log_has_what_github_requires(self):
        _, run = self.results("test", "fails", status=1)
        with self.subTest("$schema"):
            self.assertIn("2.1.0", self.log.get("$schema", ""))
        for part in "shortDescription", "fullDescription", "help":
            with self.subTest(part):
                for rule in run["tool"]["driver"]["rules"]:
                    self.assertTrue(rule.get(part, {}).get("text"), rule)

    def test_a_finding_with_no_line_has_a_location_or_github_refuses_the_file(self):
        target = self.compile("target", "-s", self.write("target.c", """#include <stdlib.h>
            int LLVMFuzzerTestOneInput(const char *data, size_t size)
            { if (size > 1) abort(); return 0; }"""))
        _, run = self.results("fuzz", harness=target, status=1)
        (result,) = run["results"]
        self.assertIn("locations", list(result))
        self.assertTrue(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])

    def test_the_validators_can_fail(self):
        self.results("test", "fails", status=1)
        for right, wrong in ('"error"', '"grave"'), ("my%20fuzz", "my fuzz"), ('"ruleId"', '"id"'):
            self.assertTrue(sarif_errors(json.loads(json.dumps(self.log).replace(right, wrong))))
        junit = (self.dir / "the results/junit.xml").read_text()
        for right, wrong in (" tests=", " cases="), ("system-out", "out"), ("runs", "\x01"):
            self.assertTrue(junit_errors(self.write("wrong.xml", junit.replace(right, wrong))))


LIBRARY = """int digit(int n)
{
    if (n > 9)
        return 9;
    return n;
}
"""
BROKEN = LIBRARY.replace("n > 9", "n > 90")
PROPERTY = """#include <bediv.h>
int digit(int n);
BD_PROPERTY(%s, c) { BD_CHECK(c, digit(bd_int(c, 0, 99)) < %d); }
"""
BRANCH = "$(false);x"


class Recipe:
    """A project's nights and pull requests. A subclass plays the service, in `run_job`: it clones
    the project, runs the page's commands but for the installation, and keeps the caches."""

    def setUp(self):
        super().setUp()
        self.caches = {}
        self.origin = self.dir / "origin"
        self.work = self.dir / "the checkout"
        # The last of two options counts, so this makes a campaign short and seeded.
        self.write("bin/bediv", f"""#!/bin/sh
            [ "$1" != fuzz ] || set -- "$@" --jobs 1 {shlex.join(QUICK)}
            exec {shlex.quote(str(TOOL))} "$@"\n""").chmod(0o755)
        self.env = {"PATH": f"{self.dir / 'bin'}:{BUILD / 'bin'}:{os.environ['PATH']}",
                    "GIT_CONFIG_GLOBAL": str(self.write("gitconfig", """[user]
                        name = Test
                        email = test@example.org\n"""))}
        self.origin.mkdir()
        self.git("init", "-b", "main")
        self.commit({"src/digit.c": LIBRARY, "src/other.c": "int other(void) { return 1; }\n",
                     "fuzz/one.c": PROPERTY % ("is_digit", 10), "fuzz/known.txt": "",
                     "fuzz/two.c": PROPERTY % ("is_small", 100)})

    def git(self, *arguments):
        return must("git", *arguments, cwd=self.origin, env=self.env).strip()

    def commit(self, files):
        for name, text in files.items():
            self.write(f"origin/{name}", text)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", "Change")

    def propose(self, files):
        """Makes a branch of three commits, and its merge into a target that has since moved on."""
        self.git("checkout", "-B", BRANCH, "main")
        for change in files, {}, {}:
            self.commit(change)
        self.git("checkout", "main")
        self.commit({"src/other.c": (self.origin / "src/other.c").read_text().replace("1", "1+1")})
        self.git("checkout", "-B", "merge")
        self.git("merge", "--no-ff", "-m", "Merge", BRANCH)
        self.git("checkout", "main")

    def clone(self, branch, depth):
        shutil.rmtree(self.work, ignore_errors=True)
        self.git("clone", "-b", branch, *[f"--depth={depth}"] * (depth > 0), self.origin.as_uri(),
                 self.work)
        self.output = ""
        self.uploaded = set()

    def shell(self, script, env={}):
        result = execute("bash", "-e", "-c", script, cwd=self.work, env={**self.env, **env})
        self.output += result.stdout + result.stderr
        return result.returncode

    def save(self, key, path):
        self.caches[key] = self.dir / "caches" / key
        shutil.rmtree(self.caches[key], ignore_errors=True)
        shutil.copytree(self.work / path, self.caches[key])

    def upload(self, patterns):
        for pattern in patterns:
            for folder in self.work.glob(pattern):
                self.uploaded |= {path.name for path in folder.rglob("*")}

    def job(self, nightly, status):
        """Returns the text of the JUnit file."""
        self.assertEqual(self.run_job(nightly), status, self.output)
        self.assertLessEqual({"junit.xml", "report.html"}, self.uploaded, self.output)
        self.cases = self.read_junit(self.work / "results/junit.xml")
        self.assertEqual(list(self.cases), ["one.is_digit", "two.is_small"])
        return (self.work / "results/junit.xml").read_text()

    def test_nights(self):
        self.commit({"src/digit.c": BROKEN})
        (name,) = set(re.findall(r"(check-\w+), seen .*; new", self.job(True, status=1)))
        self.assertIn("shrunk.case", self.uploaded)
        self.assertRegex(self.job(True, status=1), f"{name}, .* known since")
        self.commit({"fuzz/known.txt": name})
        self.assertIn("listed by --known", self.job(True, status=0))
        self.commit({"src/digit.c": LIBRARY, "fuzz/known.txt": ""})
        self.assertNotIn(name, self.job(True, status=0))
        self.commit({"fuzz/two.c": PROPERTY.replace("0, 99", "99, 0") % ("is_small", 100)})
        self.job(True, status=2)

    def test_a_pull_request_is_aimed_at_its_own_lines(self):
        self.propose({"src/digit.c": BROKEN})
        self.job(False, status=1)
        self.assertIn("src/digit.c", self.output)
        self.assertNotIn("other.c", self.output)
        self.assertEqual(self.caches, {})

    def test_a_pull_request_that_changes_no_code(self):
        self.propose({"README": "Digits\n"})
        self.assertEqual(self.run_job(False), 0, self.output)
        self.assertLessEqual({"junit.xml", "report.html"}, self.uploaded)

    def test_a_pull_request_meets_the_findings_of_the_night(self):
        self.commit({"src/digit.c": BROKEN})
        self.job(True, status=1)
        self.propose({"src/digit.c": BROKEN.replace("return n", "return +n")})
        self.assertIn("known since", self.job(False, status=1))
        self.propose({"src/digit.c": LIBRARY})
        self.job(False, status=0)


def recipes(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"```yaml\n(.*?)```", section, re.DOTALL)


class GitHub(Recipe, ResultFilesTest):
    def test_the_schema(self):
        nightly, pull_request = recipes("GitHub Actions")
        for text in nightly, pull_request:
            self.assertEqual(github_errors(text), [])
            self.assertTrue(github_errors(text.replace("runs-on", "run-on")))

    def run_job(self, nightly):
        workflow = load_yaml(recipes("GitHub Actions")[0 if nightly else 1])
        self.assertIn("schedule" if nightly else "pull_request", workflow["on"])
        status = 0
        for step in workflow["jobs"]["fuzz"]["steps"]:
            action, given = step.get("uses", "").split("@")[0], step.get("with", {})
            if status and step.get("if") != "${{ !cancelled() }}":
                continue
            if action == "actions/checkout":
                self.clone("main" if nightly else "merge", given.get("fetch-depth", 1))
            elif action == "actions/cache/restore":
                keys = [key for key in self.caches if key.startswith(given["restore-keys"])]
                if keys:
                    shutil.copytree(self.caches[keys[-1]], self.work / given["path"])
            elif action == "actions/cache/save":
                key = given["key"].replace("${{ github.run_id }}", str(len(self.caches)))
                self.assertNotIn(key, self.caches, "an entry cannot be changed")
                self.save(key, given["path"])
            elif action == "actions/upload-artifact":
                self.upload(given["path"].split())
            elif action == "github/codeql-action/upload-sarif":
                run = self.read_sarif(self.work / given["sarif_file"])
                self.assertEqual(any(item["level"] == "error" for item in run["results"]),
                                 status == 1)
            elif step["name"] != "Install bediv":
                self.assertNotIn("${{", step["run"])
                ended = self.shell(step["run"])
                status = status or ended
        return status


class GitLab(Recipe, ResultFilesTest):
    merged_results = False

    def test_the_schema(self):
        common, nightly, merge_request = recipes("GitLab CI")
        for text in common + nightly, common + merge_request, common + nightly + merge_request:
            self.assertEqual(gitlab_errors(text), [])
        self.assertTrue(gitlab_errors(common + nightly.replace("when: always", "when: ever")))

    def test_a_merged_results_pipeline(self):
        self.merged_results = True
        self.test_a_pull_request_is_aimed_at_its_own_lines()

    def run_job(self, nightly):
        jobs = load_yaml("".join(recipes("GitLab CI")))
        own = jobs["fuzz-nightly" if nightly else "fuzz-change"]
        job = {**jobs[own["extends"]], **own}
        env = {"CI_PROJECT_DIR": str(self.work)}
        if not nightly:
            env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = self.git("merge-base", "main", BRANCH)
            env["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = (
                self.git("rev-parse", "main") if self.merged_results else "")
        self.clone("main" if nightly else "merge" if self.merged_results else BRANCH,
                   int(job["variables"].get("GIT_DEPTH", 1)))
        caches = {cache["key"] + "-protected" * (nightly and not cache.get("unprotect")): cache
                  for cache in job["cache"]}
        for key, cache in caches.items():
            if "pull" in cache.get("policy", "pull-push") and key in self.caches:
                shutil.copytree(self.caches[key], self.work / cache["paths"][0])
        lines = [line for line in job["before_script"] + job["script"] if " install" not in line]
        status = self.shell("\n".join(lines), {**env, "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
        for key, cache in caches.items():
            if "push" in cache.get("policy", "pull-push"):
                if not status or cache.get("when") == "always":
                    self.save(key, cache["paths"][0])
        if not status or job["artifacts"].get("when") == "always":
            self.upload(job["artifacts"]["paths"])
            self.assertTrue((self.work / job["artifacts"]["reports"]["junit"]).is_file(),
                            self.output)
        return status
