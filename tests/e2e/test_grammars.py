import json
import re
import shutil
import xml.dom.minidom

from support import ROOT, TARGET, HarnessTest

LISTS = """grammar lists;
options { caseInsensitive = false; }
value : 'nil' | NUMBER | WORD | '(' value* ')' ;
NUMBER : [0-9]+ ;
WORD : [a-z]+ ;
SPACE : [ \\t\\r\\n]+ -> skip ;
COMMENT : ';' ~[\\n]* -> channel(HIDDEN) ;
"""


def tokens(data):
    return re.findall(rb"[0-9]+|[a-z]+|\S", re.sub(rb";.*", b"", data))


class Grammars(HarnessTest):
    source = "target.c"

    def sentences(self, text, *options, name="g.g4", runs=400, **others):
        for other, contents in others.items():
            self.write(other + ".g4", contents)
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        seen = self.inputs("fuzz", "--generator", self.write(name, text), "--damage=0", "--seed=1",
                           "--out=out", "--runs", runs, *options)
        self.assertEqual(self.stats()["over_budget"], 0)
        return [data.decode() for data in seen]

    def refuses(self, text, message, *options, name="g.g4"):
        self.write(name, text)
        self.assertRegex(self.run_harness("fuzz", "--generator", name, *options, status=2), message)

    def all_match(self, pattern, sentences):
        self.assertEqual([text for text in sentences if not re.fullmatch(pattern, text, re.S)], [])

    def test_json_as_people_write_it(self):
        seen = self.sentences(r"""\ufeff/** Docs. */ grammar J;
            doc : v=value EOF ;
            value : STRING # Text | NUMBER # Number | 'true' # True
                  | '[' (items+=value (',' items+=value)*)? ']' # List
                  | '{' (pair (',' pair)*?)? '}' # Map ;
            pair : STRING ':' value ; // the end
            STRING : '"' ('\\' (["\\/bfnrt] | 'u' HEX HEX HEX HEX) | ~["\\\u0000-\u001F])* '"' ;
            NUMBER : '-'? ('0' | '1'..'9' [0-9]*) ('.' [0-9]+)? ([Ee] [+\-]? [0-9]+)? ;
            fragment HEX : [0-9a-fA-F] ;
            WS : [ \t\n\r]+ -> skip ;
            """.replace("\\ufeff", "\ufeff").replace("\n", "\r\n"), runs=2000)
        kinds = {type(json.loads(text, parse_float=len, parse_int=len)) for text in seen}
        self.assertEqual(kinds, {str, int, bool, list, dict})
        self.assertNotIn("warning", self.output)

    def test_a_split_grammar_with_modes_and_an_import(self):
        seen = self.sentences(
            """parser grammar P; options { tokenVocab = L; } import Parts;
               doc : '<' A attribute? '>' (TEXT | doc)* '</' A '>' ;""",
            Parts="parser grammar Parts; attribute : KEY '=' VALUE ; doc : TEXT ;",
            L=r"""lexer grammar L; channels { NOTES }
                  END : '</' -> pushMode(TAG) ; OPEN : '<' -> pushMode(TAG) ; TEXT : [x-z ]+ ;
                  mode TAG;
                  CLOSE : '>' -> popMode ; A : 'a' ; KEY : [a-k]+ ; IS : '=' ;
                  QUOTE : '"' -> more, mode(IN) ; S : ' ' -> channel(NOTES) ;
                  mode IN;
                  VALUE : '"' -> mode(TAG) ; PART : [0-9] -> more ;""")
        roots = [xml.dom.minidom.parseString(text).documentElement for text in seen]
        self.assertTrue(any(root.attributes.length and root.childNodes for root in roots))

    def test_tokens_never_fuse_or_turn_into_others(self):
        self.all_match(r"(if +(?!if )[fi]+ +[01]+ *- +- */ +/ *;\s*)+", self.sentences(
            r"""grammar g; s : ('if' ID N '-' '-' '/' '/' ';')+ ; DOWN : '--' ; ID : [fi]+ ;
                N : [01]+ ; C : '//' ~[\n]* -> skip ; S : ' ' -> skip ; TAG : ID N ;"""))

    def test_a_grammar_that_spells_out_its_blanks(self):
        seen = self.sentences("grammar g; s : (B? ID B? ',' B?)+ ID B? ID ; ID : [a-z]+ ;"
                              "B : (' ' | '#' ~[\\n]*)+ ;", "--strategy=random")
        self.all_match("( *[a-z]+ *, *)+[a-z]+ +[a-z]+", seen)
        self.assertEqual(self.stats()["valid"], 400)

    def test_the_last_token_does_not_fuse_with_the_end(self):
        seen = self.sentences("grammar g; s : A | B ; END : 'a' EOF ; A : 'a' ; B : 'b' ;")
        self.assertEqual(set(seen), {"b"})

    def test_a_token_is_never_empty(self):
        self.all_match("a+b", self.sentences("grammar g; s : A 'b' ; A : 'a'* ;"))

    def test_the_text_does_not_end_before_an_empty_part_of_its_last_token(self):
        for rules in ("X : 'x' -> more ; A : 'a'? -> mode(DEFAULT_MODE) ;",
                      "X : 'x' -> skip, mode(M) ; mode M; A : 'a'? -> pushMode(M) ;"):
            self.all_match("x*a", self.sentences("grammar g; s : A ; " + rules))

    def test_a_part_of_a_token_does_not_take_in_the_next(self):
        seen = self.sentences("grammar g; s : A+ ; A : 'a' ; B : 'b' 'aa'? -> more ;")
        self.assertIn("ba", seen)
        self.all_match("((baa|b(?!aa))*a)+", seen)

    def test_unicode_negation_and_case(self):
        seen = self.sentences(r"""grammar g; s : A B C D ; A : '\u00e9' '\u{1F600}' ;
            B : [\u03b1-\u03c9\p{Lu}] ; C : '<' ~('a' | 'c'..'z' | [>]) '>' ;
            D options { caseInsensitive = true; } : '#go' ;""")
        self.all_match("é😀.<[^ac-z>]>#[gG][oO]", seen)
        self.assertTrue(all(text[2].isupper() or "α" <= text[2] <= "ω" for text in seen))

    def test_left_recursion_ends_within_any_budget(self):
        grammar = "grammar g; e : e '*' e | <assoc=right> e '+' e e e | '(' e ')' | 'x' ;"
        for budget in 200, 10000:
            seen = self.sentences(grammar, f"--max-choices={budget}", runs=2000)
            self.all_match(r"[x*+()]+", seen)
            self.assertTrue(any("*" in text and "+" in text for text in seen))

    def test_code_is_ignored_with_one_warning(self):
        self.all_match("ab", self.sentences(
            """grammar g; @header { import x; /* } */ }
               s[int n] returns [int m] locals [int k] @init { f("}"); }
                 : {ok()}? 'a' { g('{'); } t[1];
               catch [E e] { } finally { } t[int n] : 'b' ;"""))
        self.assertEqual(self.output.count("warning"), 1)
        self.assertIn("g.g4:1: the grammar's actions and predicates are ignored", self.output)

    def test_a_token_that_the_lexer_never_gives_is_warned_of(self):
        self.sentences("grammar g; s : ID IF ; ID : [a-z]+ ; IF : 'if' ; S : ' ' -> skip ;")
        self.assertIn("the lexer skips the token IF, or reads it as another", self.output)

    def test_the_start_is_found_or_named(self):
        grammar = "grammar g; part : 'p' ; whole : '<' part '>' EOF ; other : 'o' ;"
        self.assertEqual(set(self.sentences(grammar)), {"<p>"})
        self.assertEqual(set(self.sentences(grammar, "--start=other")), {"o"})
        self.refuses(grammar, "no rule 'hole' to start from; the nearest is 'whole'",
                     "--start=hole")

    def test_the_json_form(self):
        grammar = json.dumps({"<digit>": [["0"], ["1"]],
                              "<start>": [["é<", "<list>", ">"]],
                              "<list>": [[], ["<digit>", ",", "<list>"]]}, indent=1)
        seen = self.sentences(grammar, name="g.json")
        self.all_match("é<([01],)*>", seen)
        self.assertIn("é<1,0,>", seen)
        self.refuses(grammar.replace('   "<digit>",', '"<digti>",'),
                     r"g.json:\d\d: the rule '<digti>' is not defined", name="g.json")

    def test_faults_have_their_file_and_line(self):
        for text, message in (
                ("grammar g;\ns : 'a'\n  itme ;\nitem : 'b' ;", "3: .*'itme' is not def.*'item'"),
                ("grammar g;\ns : 'a' t ;\nt : 'b' t ;", "3: the rule 't' never ends"),
                ("grammar g;\ns : 'a ;\n", "2: "),
                ("grammar g;\ns : A ;\nA : [az-b] ;", "3: a range in this set runs backwards"),
                ("grammar g;\ns : 'a' ;\ns : 'b' ;", "3: .*defined on line 2 already"),
                ("grammar g;\ns : A ;\nA : 'a' -> mode(M) ;", "3: the mode 'M' is not defined"),
                ("grammar g; import gone;\ns : 'a' ;", "1: it needs the grammar gone"),
                ("", "1: ")):
            self.refuses(text, "g.g4:" + message)

    def test_utf16_gives_the_same_sentences_as_utf8(self):
        main, part = "grammar g; import part;\r\ns : 'é' t ;", "grammar part; t : '😀' | 'b' ;"
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            seen = self.sentences(main.encode(encoding), part=part.encode(encoding), runs=50)
            self.assertEqual(set(seen), {"é😀", "éb"})
            seen = self.sentences('{"<s>": [["é"]]}'.encode(encoding), name="g.json", runs=5)
            self.assertEqual(set(seen), {"é"})
        self.write("part.g4", part.encode("utf-16")[:-1])
        self.refuses(main, "g.g4:1: .*part.g4 is not valid UTF-16: a character is cut short")
        self.refuses(main.encode("utf-16")[:-1], "g.g4 is not valid UTF-16: a character is cut")

    def test_deep_nesting_is_refused(self):
        deep = 100000
        self.refuses(f"grammar g; s : {'(' * deep}'a'{')' * deep} ;", "nested more than 100 deep")
        self.refuses(f"grammar g; s : A ; A : {'~' * deep}'a' ;", "nested more than 100 deep")
        self.refuses('{"<s>": ' + "[" * deep, "g.json:1: ", name="g.json")
        self.refuses("grammar g;" + "".join(f"r{i} : r{i + 1} ;" for i in range(deep)) +
                     f"r{deep} : 'a' ;", "deep")

    def test_seeds_that_parse_make_the_same_tokens(self):
        good = b"( define 12 ; why\n (nil nils)\r\n ((0) ()) )"
        self.write("seeds/good", good)
        self.write("seeds/wrong", "(a\n b))")
        self.write("seeds/stray", "(a ?)")
        self.write("seeds/short", "((a)")
        seen = [text.encode() for text in self.sentences(LISTS, "--seeds=seeds", runs=0)]
        self.assertIn(tokens(good), [tokens(data) for data in seen if data != good])
        self.assertIn(b"(a ?)", seen)
        self.assertEqual(sorted(re.findall(r"seeds/(\w+) does not parse: (line.*?):", self.output)),
                         [("short", "line 1, column 5"), ("stray", "line 1, column 4"),
                          ("wrong", "line 2, column 4")])

    def test_a_seed_also_runs_as_its_own_bytes(self):
        self.write("g.g4", LISTS)
        self.write("seeds/noted", "(a ; boom\n b)")
        for command in "fuzz", "test":
            self.run_harness(command, "--generator=g.g4", "--seeds=seeds", "--runs=0", "--out",
                             command, status=1, env={"TARGET_TRAP": "; boom"})
            found, = (self.dir / command).glob("**/failures/*/input")
            self.assertEqual(found.read_text(), "; boom")

    def test_a_small_budget_gives_short_sentences_or_a_warning(self):
        path = len(str(self.dir.resolve() / "g.g4") + "\0damage=0")
        seen = self.sentences(LISTS, "--max-choices", path + 60, runs=2000)
        self.assertGreater(max(len(tokens(text.encode())) for text in seen), 5)
        self.assertNotIn("warning", self.output)
        self.sentences(LISTS, "--max-choices", path + 20)
        self.assertRegex(self.output, f"none but the grammar's shortest.*path and options {path},")

    def test_saved_cases_are_replayed_whole_under_a_smaller_budget(self):
        self.write("seeds/long", "(" + "ab " * 200 + ")")
        self.sentences(LISTS, "--seeds=seeds", runs=0)
        budget = f"--max-choices={len(str(self.dir.resolve())) + 22}"
        case, = (self.dir / "out/corpus").glob("*.case")
        self.assertEqual(len(tokens(self.inputs("replay", case, budget)[0])), 202)
        self.assertIn("0 of 1 saved cases still make their inputs (1 are past --max-choices)",
                      self.run_harness("fuzz", "--generator=g.g4", "--out=out", "--runs=9", budget))
        self.sentences(LISTS, "--seeds=seeds", budget, runs=0)
        self.assertRegex(self.output, r"long takes [\d,]+ choices, which is past --max-choices")

    def test_a_seed_keeps_its_byte_order_mark_only_if_the_grammar_has_one(self):
        self.write("seeds/marked", "\ufeff12".encode())
        for mark, expected in ("", "12"), (r"'\uFEFF'", "\ufeff12"):
            seen = self.sentences(f"grammar g; s : {mark} N ; N : [0-9]+ ;", "--seeds=seeds",
                                  runs=0)
            self.assertIn(expected, seen)
            self.assertNotIn("does not parse", self.output)

    def test_its_own_sentences_parse_back(self):
        sql = (ROOT / "examples/sql.g4").read_text()
        made = set(self.sentences(sql, runs=200))
        for number, text in enumerate(made):
            self.write(f"seeds/{number}", text)
        self.assertEqual(set(self.sentences(sql, "--seeds=seeds", runs=0)), made)
        self.assertNotIn("warning", self.output)

    def test_ambiguity_takes_bounded_time(self):
        self.write("seeds/small", "a" * 61)
        self.write("seeds/large", "a" * 50001)
        self.sentences("grammar g; s : 'a' s 'a' | 'a' ;", "--seeds=seeds", runs=0)
        self.assertEqual(re.findall(r"seeds/(\w+) does not parse.*too ambiguous", self.output),
                         ["large"])

    def test_a_finding_shrinks_by_rules_and_outlives_a_move(self):
        self.write("here/g.g4", LISTS)
        failure, = self.fuzz(TARGET, "--generator=here/g.g4", "--damage=0", "--stop-on-failure",
                             runs=100000, status=1, env={"TARGET_TRAP": "(nil("})["failures"]
        self.assertEqual(self.finding(failure, "input").read_text(), "(nil())")
        case = self.finding(failure, "shrunk.case")
        (self.dir / "here").rename(self.dir / "there")
        self.assertIn("name it with --generator", self.run_harness("replay", case, status=2))
        self.assertEqual(self.inputs("replay", case, "--generator=there/g.g4"), [b"(nil())"])
