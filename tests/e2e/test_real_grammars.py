"""What grammars from the wild need beyond the plain notation."""

import ast
import re
import shutil
import unicodedata

from support import ROOT, HarnessTest

BLOCKS = r"""grammar g; tokens { INDENT, DEDENT }
    text : line+ EOF ;
    line : call END | 'if' call ':' %s INDENT line+ DEDENT ;
    call : NAME ('(' call (',' call)* ')')? ;
    NAME : 'v' [0-9]* ; NOTE : '#' ~[\r\n]* -> skip ; JOIN : '\\\n' -> skip ; %s"""
LINE_ENDS = (
    BLOCKS % ("END", r"END : {first()}? ' '+ | '\r'? '\n' [ \t]* {end();} ; S : [ \t]+ -> skip ;"),
    BLOCKS % ("END", r"END : '\r'? '\n' ; S : [ \t]+ -> channel(HIDDEN) ;"),
    BLOCKS % ("END", r"END : '\r'? '\n' ; S : ' ' -> skip ;"),
    BLOCKS % ("", r"END : '\r'? '\n' [ \t]* ; S : [ \t]+ -> skip ;"),
    (BLOCKS % ("END", r"S : [ \t\r\n]+ -> skip ;")).replace("END", "LINE_BREAK"))


class RealGrammars(HarnessTest):
    source = "target.c"

    def run_on(self, text, *options, name="g.g4"):
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        return self.inputs("fuzz", "--generator", self.write(name, text), "--damage=0", "--seed=1",
                           "--out=out", *options)

    def fresh(self, text, runs=300, name="g.g4"):
        """Fresh sentences, none of which may be invalid."""
        seen = self.run_on(text, "--strategy=random", "--runs", runs, name=name)
        self.assertEqual(self.stats()["valid"], runs, text)
        return [data.decode() for data in seen]

    def split(self, parser, lexer):
        self.write("L.g4", "lexer grammar L;" + lexer)
        return self.fresh("parser grammar g; options { tokenVocab = L; }" + parser)

    def remade(self, text, seed, *options, name="g.g4"):
        """What runs for a seed: the text that its choices make, and perhaps its own bytes."""
        self.write("seeds/seed", seed)
        seen = self.run_on(text, "--seeds=seeds", "--runs=0", *options, name=name)
        self.assertNotRegex(self.output, "does not parse|past --max-choices")
        return seen

    def all_match(self, pattern, sentences):
        self.assertEqual([text for text in sentences if not re.fullmatch(pattern, text, re.S)], [])

    # ---- Loading ----

    def test_what_antlr_only_warns_of_loads(self):
        for rules, warning in (
                ("s : 'a' LOST? ;", "no rule makes, such as LOST"),
                ("s : 'a' | 'b' F ; fragment F : 'f' ;", "no rule makes, such as F"),
                ("s : 'a' | t ; t : 'b' t ;", "the rule 't' never ends"),
                ("s : A B? ; A : 'a' ; B : 'b' B ;", "the rule 'B' never ends"),
                ("s : A | t ; t : ~A ; A : 'a' | ~[\\u0000-\\u{10FFFF}] ;", "'t' never ends")):
            self.assertEqual(set(self.fresh("grammar g;" + rules, 50)), {"a"})
            self.assertIn(warning, self.output)

    def test_rare_notation_loads(self):
        for rules in ("s : Ä ; Ä : 'a' -> PushMode(1) ; mode M; B : 'b' ;",
                      "s : A ; A : 'a' -> " + "pushMode(0), " * 5 + "popMode ;",
                      "s : {p}?<fail={a > b}> t[a // b] ; t[int n] : 'a' ; /* open"):
            self.assertEqual(set(self.fresh("grammar g;" + rules, 5)), {"a"})
        self.assertEqual(set(self.fresh(b"grammar g; s : '\xe9' ;", 5)), {"é"})
        self.write("Both.g4", "grammar Both; t : A A ; A : 'a' ;")
        seen = self.fresh("parser grammar g; options { tokenVocab = BothLexer; } s : A A A ;", 5)
        self.assertEqual(set(seen), {"aaa"})

    def test_unicode_properties_have_their_own_characters(self):
        for name, holds in (
                ("p{Lt}", lambda c: unicodedata.category(c) == "Lt"),
                ("p{General_Category=enclosing-mark}", lambda c: unicodedata.category(c) == "Me"),
                ("p{Script=Ogham}", lambda c: unicodedata.name(c).startswith("OGHAM")),
                ("p{runr}", lambda c: unicodedata.name(c).startswith("RUNIC")),
                ("p{InBox_Drawing}", lambda c: "\u2500" <= c <= "\u257f"),
                ("p{ea=F}", lambda c: unicodedata.east_asian_width(c) == "F"),
                ("p{Canonical_Combining_Class=Nukta}", lambda c: unicodedata.combining(c) == 7),
                ("p{Pattern_White_Space}", lambda c: c.isspace() or c in "\u200e\u200f"),
                ("P{Alnum}", lambda c: not c.isalpha())):
            seen = set(self.fresh("grammar g; s : C ; C : [\\%s] ;" % name, 100))
            self.assertGreater(len(seen), 3, name)
            self.assertEqual([c for c in seen if not holds(c)], [], name)
        self.remade(r"grammar g; s : W ; W : [\p{L}]+ ;", "ქართული𐌰ᏣᎳᎩ")
        self.write("g.g4", r"grammar g; s : C ; C : [\p{Script=Elvish}] ;")
        self.assertIn("g.g4:1: Unicode has no property or value 'Script=Elvish'",
                      self.run_harness("sample", "--generator=g.g4", status=2))

    def test_case_is_ignored_beyond_ascii(self):
        self.remade("grammar g; options { caseInsensitive = true; } s : 'да' W ; W : [α-ρ]+ ;",
                    "ДаΑβ")

    def test_a_class_may_be_thousands_of_alternatives(self):
        letters = " | ".join(f"'\\u{code:04X}'" for code in range(0x4e00, 0x9000, 3))
        seen = self.fresh("grammar g; s : (WORD | KEY | LETTER '!')+ ; WORD : LETTER LETTER+ ;"
                          f"KEY : '%' WORD ; LETTER : {letters} ; S : ' ' -> skip ;")
        self.assertEqual({ord(c) % 3 for c in "".join(seen) if c not in " %!"}, {0x4e00 % 3})

    def test_the_start_is_the_rule_with_the_signs_of_one(self):
        for rules in ("odd : '!' item item ; all : '<' item* EOF ; item : 'i' (';' | EOF) ;",
                      "all : '<' item EOF ; item : 'i' ; twice : '!' all? item item item ;",
                      "odd : '!' item ; program : '<' item ; item : 'i' | '{' program '}' ;",
                      "odd : '!' item ; all : ('<' item)+ ; item : 'i' | 'j' | '(' item ')' ;",
                      "odd : '!' item ; all : '<' item end ; end : ';' EOF ; item : 'i' | 'j' ;"):
            self.all_match("<.*", self.fresh("grammar g;" + rules, 20))

    # ---- Fresh sentences ----

    def test_few_sentences_are_empty_or_blank(self):
        for name, text in (("g.g4", "grammar g; s : a? b* EOF ; a : 'a' | ; b : 'b'? ;"),
                           ("g.g4", r"grammar g; s : ('x'? '\n')* ;"),
                           ("g.json", '{"<s>": [[], ["<t>", "<s>"]], "<t>": [[], ["t"]]}')):
            seen = self.fresh(text, 1000, name)
            self.assertIn(sum(not each.strip() for each in seen), range(1, 60), text)

    def test_nothing_is_chosen_that_cannot_follow_eof(self):
        seen = self.fresh("grammar g; s : t+ ; t : '(' t ')' | 'x' (';' | EOF) ;")
        self.assertTrue(any(text.endswith("x") for text in seen))

    def test_a_mode_rules_out_tokens_far_ahead(self):
        seen = self.split("s : (t END)+ ; t : u X X | u Y DOWN | UP C C X | X ; u : UP C* DOWN? ;",
                          "UP : '^' -> mode(M) ; X : 'x' ; END : ';' ;"
                          "mode M; C : 'c' ; DOWN : '_' -> mode(DEFAULT_MODE) ; Y : 'x' ;")
        self.all_match(r"((\^c*_xx|\^c*x_|x);)+", seen)
        self.assertTrue({"^_xx;", "^x_;", "x;"} <= set(seen))

    def test_a_closing_bracket_leads_back_to_the_mode_of_its_opening_one(self):
        for item in ("group? (LOW | HIGH) ; group : OPEN item* CLOSE ;",
                     "OPEN item* CLOSE LOW | OPEN item* CLOSE HIGH | LOW | HIGH ;"):
            seen = self.split(f"s : item+ ; item : {item}",
                              "OPEN : '(' -> pushMode(IN) ; LOW : 'a' ; mode IN; HIGH : 'A' ;"
                              "MORE : '(' -> type(OPEN), pushMode(IN) ; CLOSE : ')' -> popMode ;")
            self.assertTrue(any(")A)a" in text for text in seen))

    def test_a_tokens_text_leads_to_the_mode_that_the_next_needs(self):
        self.all_match("(a1|b2)+", self.split(
            "s : (KEY ONE | KEY TWO)+ ;",
            "KEY : 'a' -> pushMode(A) ; OTHER : 'b' -> type(KEY), pushMode(B) ;"
            "mode A; ONE : '1' -> popMode ; mode B; TWO : '2' -> popMode ;"))

    def test_a_blank_that_the_rules_allow_parts_tokens_that_would_fuse(self):
        for rules, pattern in (
                ("s : ('-' g '-' ';' | '--' '!')+ ;", "(- +-;|--!)+"),
                ("s : (N g '.' g N ';' | REAL '!')+ ; N : [0-9]+ ; REAL : N '.' N ;",
                 r"(\d+( +\. *|\. +)\d+;|\d+\.\d+!)+"),
                ("s : (W g (W | N) ';')+ ; W : [a-z]+ ; N : [0-9a-f]+ ;", r"([a-z]+ *\w+;)+"),
                (r"s : ('x' g NOTE? (NL | 'y'))+ ; NOTE : '#' ~[\n]* ; NL : '\n' ;",
                 r"(x *(#[^\n]*\n|\n|y))+")):
            self.all_match(pattern, self.fresh(f"grammar g; {rules} g : B* ; B : ' ' ;"))

    def test_a_recursive_and_ambiguous_token_takes_little_work(self):
        for rules in ("T : '<' X+ '>' ; fragment X : . | '(' X+ ')' | '{' X* '}' | '<' X X '>' ;",
                      "T : E ; fragment E : F F? | F '+' E ;"
                      "fragment F : 'f' | '(' E ')' | '(' E E ')' '!'? | '(' E ']' ;"):
            seen = self.fresh(f"grammar g; s : T ',' ; {rules}")
            self.assertGreater(len(set(seen)), 30)

    def test_the_grammars_time_is_not_the_subjects(self):
        """The two words fuse, so each sentence is parsed, and the palindrome makes that slow."""
        doubling = "".join(f"r{i} : r{i + 1} r{i + 1} ;" for i in range(11))
        self.write("g.g4", f"grammar g; s : p r0 W W ; {doubling} r11 : '.' ;"
                           "p : '.' p '.' | '.' ; W : [a-z]+ ;")
        output = self.run_harness("sample", "--generator=g.g4", "--damage=0", "--timeout=20ms",
                                  "--seed=1", "-n", 3)
        self.assertEqual(re.findall(r"(?m)^#\d+ (\w+)", output), ["invalid"] * 3)

    # ---- The off-side rule ----

    def test_blocks_are_indented(self):
        for grammar in LINE_ENDS:
            seen = self.fresh(grammar, 100)
            for text in seen:
                self.assertEqual(len([node for node in ast.walk(ast.parse(text))
                                      if isinstance(node, ast.If)]), text.count(":"))
            self.assertTrue(any("\n        v" in text for text in seen))
            self.assertNotIn("left out", self.output)

    def test_indented_seeds_keep_their_blocks(self):
        seed = ("# top\n\nif v1:\r\n  if v2 (v3,\n v4,\n      v5\n):  # why\n\n\t  v6\n"
                "     # aside\n  v7 \\\n(v8)\nif v9:\n if v0:\n   v")
        for grammar in LINE_ENDS:
            remade, = set(self.remade(grammar, seed)) - {seed.encode()}
            self.assertEqual(ast.dump(ast.parse(remade)), ast.dump(ast.parse(seed)))

    def test_wrong_indentation_is_named(self):
        for seed, message in (("if v:\n    v\n  v\n", "line 3, column 3: no outer block is"),
                              ("v\n  v\n", "line 2, column 3: the grammar does not allow INDENT"),
                              ("if v:\nv\n", 'line 2, column 1: the grammar does not allow "v"')):
            self.write("seeds/seed", seed)
            self.run_on(LINE_ENDS[1], "--seeds=seeds", "--runs=0")
            self.assertIn(message, self.output)

    # ---- Seeds and stored cases ----

    def test_a_byte_that_is_not_utf8_is_read_as_latin1(self):
        grammar = r"""grammar g; s : TEXT+ ; TEXT : '"' ~'"'* '"' ; C : '/*' .*? '*/' -> skip ;"""
        seed = b'/* \xff\x85\xe2\x82 */"na\xefve \x93"/*\xc3*/'
        self.assertEqual(set(self.remade(grammar, seed)), {seed, '"naïve \ufffd"'.encode()})

    def test_an_empty_token_does_not_come_for_ever(self):
        self.write("seeds/seed", "aa?")
        self.run_on("grammar g; s : A+ ; A : 'a'* -> mode(DEFAULT_MODE) ;", "--seeds=seeds",
                    "--runs=0")
        self.assertIn('line 1, column 3: no token matches "?"', self.output)

    def test_a_long_recursive_list_is_structure(self):
        seed = b"7 ," * 20000 + b"7"
        for rules in "s : N ',' s | N ;", "s : s ',' N | N ;", "s : s ',' s | N ;":
            seen = self.remade(f"grammar g; {rules} N : [0-9] ; S : ' ' -> skip ;", seed,
                               "--max-choices=200000")
            self.assertIn(seed.replace(b" ", b""), seen)

    def test_stored_cases_of_each_version_make_their_inputs(self):
        shutil.copytree(ROOT / "tests/samples/grammars", self.dir, dirs_exist_ok=True)
        cases = sorted(self.dir.glob("*.case"))
        seen = self.inputs("replay", *cases)
        self.assertEqual(len(seen), 5)
        self.assertNotIn("warning", self.output)
        with open(self.dir / "starts.g4", "a") as grammar:
            grammar.write("// edited\n")
        self.assertEqual(self.inputs("replay", *cases), seen)
        self.assertNotIn("warning", self.output)
