"""bd_regex and bd_utf8. Python's re is the reference for what a pattern matches."""

import itertools
import random
import re
import string

from support import BUILD, COMPILER, FLAGS, HARNESSES, ROOT, STRATEGIES, HarnessTest, must

EVERYDAY = [
    r"", r"a|", r"[a-z]+@[a-z]+\.(com|org)", r"^\d{4}-\d\d-\d\d$", r"\w+\s\W\S\D", r"[]a][^]a]",
    r"[-a][a-][\w.-]", r"[\]\\\n\t\x41-\x43\b]", r"(?:ab)+?c??d*?e{1,2}?", r"(?P<x>a|b){,3}",
    r'"([^"\\]|\\.)*"', r"\bfoo\b.\B", r"\Aa*\Z", r"(\w+(,|$))+", r".*(^|/)x", r"é+[α-ω]{2}[^é]",
    r"\u20ac\U0001F600\xe9\0", r'{"a": \d+}', r"\.\*\+\?\(\)\[\{\|\^\$\/\-\ ", r"[^\s,]+[^\W\d]",
    r"\a\f\v\r", r"a{0}b(c|d){0,0}", r"[\ud7ff-\ue000]", r"(25[0-5]|1?\d?\d)(\.\d{1,3}){3}",
    r"\S{200}", r"(\w{1,9} ){1000}"]

REFUSED = {
    r"ab(c": '2 ("(c"), this group is never closed', r"a)": "1 (\")\"), this closes no group",
    r"x[a": "1 (\"[a\"), this bracket is never closed", r"[]": "never closed",
    r"*a": "nothing to repeat", r"a|+": "nothing to repeat", r"^*": "nothing to repeat",
    r"a**": "second quantifier", r"a{2}{3}": "second quantifier", r"a*+": "possessive",
    r"a{3,2}": "bounds run backwards", r"a{2": "a bound is {m}", r"a{1, 2}": "a bound is {m}",
    r"a{99999999999999999999}": "at most 10,000,000", r"a{0,10000001}": "at most 10,000,000",
    r"(a)\1": '3 ("\\1"), back-references', r"(?P<a>x)(?P=a)": "back-references",
    r"a(?=b)": "lookahead", r"(?<!a)b": "lookbehind", r"(?i)a": "flags", r"(?>a)": "kind of group",
    r"(?<a)": "a named group", r"\p{L}": "Unicode properties", r"\012": "octal", r"\<a": "disagree",
    r"\q": "escape is not supported", "a\\": "ends in a backslash", r"\x4": "a code is written",
    r"\x{41": "a code is written", r"\ud800": "no character", r"\x{110000}": "no character",
    r"[z-a]": "range runs backwards", r"[a-\d]": "cannot end a range", r"[[:x:]]": "no such class",
    r"[:alpha:]": "second pair", r"[[.a.]]": "not supported", r"[^\s\S]": "leave no character",
    r"ab^c": '2 ("^c"), no text was found', r"a$b": "anchor", r"a\bb": "anchor",
    "a\udcff": '1 ("\\xff"), the pattern is not valid UTF-8',
    "(" * 101 + ")" * 101: "100 deep", "a" * 50001: "50,000 bytes",
    r"x(((ab){999}){999}){999}": '1 ("(((ab){999})..."), the pattern passes the limits',
    r"(a{600000}){2}": "passes the limits", r"(){9999999}": "passes the limits",
    r"(.*){5000}.{900000}": "too slow", r"\bcafé\b": "next to what is not ASCII"}


def random_pattern(rng, depth=0):
    def piece():
        if rng.random() < 0.1:
            return rng.choice(["^", "$", r"\b", r"\B"])
        if depth < 2 and rng.random() < 0.4:
            atom = f"({random_pattern(rng, depth + 1)})"
        else:
            atom = rng.choice(["a", "b", " ", "[ab]", "[^a]", ".", r"\w", r"\s"])
        low = rng.randrange(4)
        return atom + rng.choice(["", "", "", "*", "+", "?", "*?", f"{{{low}}}", f"{{{low},}}",
                                  f"{{{low},{low + rng.randrange(4)}}}", f"{{0,{low + 1}}}"])
    return "|".join("".join(piece() for _ in range(rng.randrange(depth == 0, 4 - (depth > 0))))
                    for _ in range(rng.choice([1, 1, 2])))


def matches(pattern, text):
    """Before Python 3.14, \\B did not hold in an empty text."""
    return bool(re.fullmatch(pattern if text else pattern.replace(r"\B", "(?!)"), text))


class Language(HarnessTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        must(COMPILER, *FLAGS, "-D_GNU_SOURCE", f"-I{ROOT / 'src'}", f"-I{ROOT / 'include'}",
             HARNESSES / "regex_driver.c", BUILD / "tools/libbediv_parts.a", "-lm", "-o",
             cls.bin / "driver")

    def ask(self, questions):
        """For each pattern with its texts: a refusal, or their longest prefixes and new texts."""
        lines = [" ".join("x" + word.encode(errors="surrogateescape").hex() for word in question)
                 for question in questions]
        answers = must(self.bin / "driver", stdin="\n".join(lines) + "\n").splitlines()
        self.assertEqual(len(answers), len(lines))
        return [answer if answer.startswith("refused") else (
            [int(word) for word in answer.split("|")[0].split()],
            [bytes.fromhex(word[1:]).decode() for word in answer.split("|")[1].split()])
            for answer in answers]

    def test_everyday_patterns_make_texts_that_match(self):
        patterns = EVERYDAY * 20
        for pattern, answer in zip(patterns, self.ask([pattern] for pattern in patterns)):
            self.assertIsInstance(answer, tuple, pattern)
            for text, flags in itertools.product(answer[1], (re.UNICODE, re.ASCII)):
                self.assertTrue(re.fullmatch(pattern, text, flags), (pattern, text))
                self.assertEqual("\0" in text, r"\0" in pattern)

    def test_random_patterns_match_what_python_matches(self):
        rng = random.Random(1)
        questions = [[random_pattern(rng)] + [
            "".join(rng.choices("aab ", k=rng.randrange(8))) for _ in range(12)]
            for _ in range(1500)]
        matched = wrongly_refused = 0
        for (pattern, *texts), answer in zip(questions, self.ask(questions)):
            expected = [max((size for size in range(len(text) + 1)
                             if matches(pattern, text[:size])), default=-1) for text in texts]
            if isinstance(answer, str):
                self.assertIn("anchor", answer, pattern)
                wrongly_refused += max(expected) >= 0
                continue
            self.assertEqual(answer[0], expected, (pattern, texts))
            matched += sum(size > 2 for size in expected)
            for text in answer[1]:
                # Python backtracks, and may never end on a long text.
                self.assertTrue(len(text) > 7 or matches(pattern, text), (pattern, text))
        self.assertGreater(matched, 2000)
        self.assertEqual(wrongly_refused, 0)

    def test_each_class_has_its_members(self):
        letters, digits, marks = string.ascii_letters, string.digits, string.punctuation
        all_ascii = "".join(map(chr, range(1, 128)))
        classes = {"alnum": letters + digits, "alpha": letters, "ascii": all_ascii, "blank": " \t",
                   "cntrl": all_ascii[:31] + "\x7f", "digit": digits, "punct": marks,
                   "graph": letters + digits + marks, "print": letters + digits + marks + " ",
                   "lower": letters[:26], "upper": letters[26:], "space": string.whitespace,
                   "word": letters + digits + "_", "xdigit": string.hexdigits}
        answers = self.ask([f"[[:{name}:]]", *all_ascii, "é"] for name in classes)
        for members, (sizes, _) in zip(classes.values(), answers):
            self.assertEqual(sizes, [1 if each in members else -1 for each in all_ascii + "é"])

    def test_a_refusal_names_the_place_and_the_cause(self):
        for cause, answer in zip(REFUSED.values(), self.ask([pattern] for pattern in REFUSED)):
            self.assertIn(cause, answer)

    def test_patterns_that_would_backtrack_for_ever_match_long_texts(self):
        long = "a" * 200000
        answers = self.ask([["(a*)*b", long, long + "b"], ["(a|aa)+", long + "b"],
                            [".*a.{100000}", long, long[:100000]],
                            ["[ab]{0,70000}a{0,70000}", long], [r"(\w+ ?){1,4000}", long],
                            ["é{2}", "éé\udcc3", "é\udcc3"]])
        self.assertEqual([sizes for sizes, _ in answers],
                         [[-1, 200001], [200000], [200000, -1], [140000], [200000], [4, -1]])


class Draws(HarnessTest):
    source = "texts.c"

    def shrunk(self, seed=1, *options, runs=200000, **env):
        out = f"out{len(list(self.dir.iterdir()))}"
        stats = self.fuzz("avoids", "--stop-on-failure", "--shrink-time=60s", *options, runs=runs,
                          seed=seed, out=out, status=1,
                          env={name: str(value) for name, value in env.items()})
        return self.finding(stats["failures"][0], "input", out).read_bytes().decode()

    def test_every_strategy_gets_texts_that_match(self):
        for strategy in STRATEGIES:
            stats = self.fuzz("matches_in_libc", "--strategy", strategy, runs=500, out=strategy)
            self.assertEqual(stats["valid"], 500)
            self.assertEqual(self.shrunk(1, "--strategy", strategy, PATTERN=r"\w+", BAD="7"), "7")

    def test_a_match_shrinks_to_the_minimum(self):
        for pattern, bad, minimum in [
                (r"[a-z]+@[a-z]+\.(info|com|org)", "z.*@", "z@a.com"),
                (r"\d{4}-\d\d-\d\d", "-[3-9].-.[5-9]", "0000-30-05"),
                (r"(DELETE|PATCH|POST|GET) (/\w+)+", "^[^G].*/.*/.*_", "POST /a/_"),
                (r"(\w+=\d+;){2,9}", "=[0-9]*8;.*q", "a=8;q=0;"),
                (r'"([^"\\]|\\[nt"])*"', r'\\t.*[[:upper:]]', r'"\tA"'),
                (r"(\w+(,|$))+", ",.*,", "a,a,"), (r".{3,}", "[^ -~]", "aa\t"),
                (r"[α-ω]+", "ψ|ω", "ψ")]:
            for seed in range(1, 4):
                self.assertEqual(self.shrunk(seed, PATTERN=pattern, BAD=bad), minimum)

    def test_utf8_shrinks_to_the_minimum(self):
        for seed in range(1, 4):
            self.assertEqual(self.shrunk(seed, MIN=3, MAX=20, BAD="^.[0-9]"), "a0a")
            self.assertEqual(self.shrunk(seed, MAX=20, BAD="\ufeff"), "\ufeff")
            self.assertEqual(self.shrunk(seed, MAX=20, BAD="[\udcf0-\udcf4]"), "\U00010000")
            self.assertEqual(self.shrunk(seed, MAX=20, BAD="[\udce3-\udcef]"), "\u3000")

    def test_stated_bounds_beyond_the_budget_are_reached(self):
        for env in ({"PATTERN": "[a-z]{0,20000}"}, {"PATTERN": "(abcde){1,4000}x*"},
                    {"PATTERN": "é{10000}"}):
            text = self.shrunk(1, "--strategy=random", "--shrink-time=0", SIZE=20000, **env)
            self.assertTrue(re.fullmatch(env["PATTERN"], text))
        text = self.shrunk(1, "--strategy=random", "--shrink-time=0", MAX=30000, SIZE=30000)
        self.assertGreater(len(text), 10000)

    def test_repeats_with_no_bound_stay_within_the_budget(self):
        stats = self.fuzz("avoids", "--strategy=random", runs=3000,
                          env={"PATTERN": r"(((\w+ )*\.)+\n)*", "SIZE": "99999"})
        self.assertEqual(stats["valid"], 3000)

    def test_a_case_past_its_budget_is_invalid(self):
        stats = self.fuzz("runs_away", "--strategy=random", runs=100, status=2)
        self.assertEqual(stats["over_budget"], 100)
        output = self.run_harness("sample", "avoids", "-n", 1,
                                  env={"MIN": "9" * 15, "MAX": "9" * 15})
        self.assertRegex(output, "(?s)#1 invalid.*bd_utf8 has the bound")

    def test_patterns_that_are_built_as_it_runs_take_bounded_memory(self):
        self.assertEqual(self.fuzz("builds_patterns", runs=10000)["valid"], 10000)
        self.fuzz("builds_patterns", runs=300, out="large", env={"SIZE": "300000"})

    def test_hill_changes_one_part_and_keeps_the_rest(self):
        for seed in range(1, 4):
            self.fuzz("climbs", "--stop-on-failure", runs=100000, seed=seed, out=str(seed),
                      status=1)

    def test_a_report_lists_the_draws(self):
        self.assertRegex(self.run_harness("lists_draws", "--seed=1", status=1),
                         r'token "2000-00" .*bd_regex.*\n +token "aa" .*bd_utf8')

    def test_misuse_names_the_call(self):
        self.assertRegex(self.run_harness("avoids", status=2, env={"PATTERN": "a(?=b)"}),
                         r'bd_regex: in "a\(\?=b\)", at offset 1 .*lookahead.*texts.c:\d+')
        self.assertIn("bd_utf8: min (2) is above max (0)",
                      self.run_harness("avoids", status=2, env={"MIN": "2"}))
        self.assertIn("the pattern is NULL", self.run_harness("has_no_pattern", status=2))

    def test_a_sanitizer_sees_a_read_past_the_end(self):
        harness = self.build("asan", HARNESSES / "texts.c", "-fsanitize=address")
        for env in ({"PATTERN": "ab"}, {"MAX": "3"}):
            self.assertIn("heap-buffer-overflow", self.run_harness(
                "reads_past_the_nul", "--seed=1", harness=harness, env=env, status=1))
