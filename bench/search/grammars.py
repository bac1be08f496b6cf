"""How many of a grammar's fresh sentences are valid, and how long lists and sums take to parse."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator, Optional

from campaigns import best_of_turns, print_table

JUDGE = Path(__file__).with_name("GrammarJudge.java")
SECONDS_TO_JUDGE = 300
TOKENS = "N : [0-9]+ ; S : ' ' -> skip ;"

# A grammar's rules, and the piece of which its text is made. The text ends in one more "1".
SPELLINGS = {
    "`x*`": ("s : N* ;", "1 "),
    "`x*` with separators": ("s : N (',' N)* ;", "1,"),
    "Right recursion": ("s : N s | ;", "1 "),
    "Right recursion with separators": ("s : N ',' s | N ;", "1,"),
    "Right recursion through two rules": ("s : N t ; t : ',' s | ;", "1,"),
    "Right recursion with an optional end": ("s : N ',' s t | N t ; t : ',' | ;", "1,"),
    "Left recursion": ("s : s N | ;", "1 "),
    "Left recursion with separators": ("s : s ',' N | N ;", "1,"),
    "Recursion on both sides": ("s : s s | N ;", "1 "),
    "A list of lists": ("s : t s | ; t : N t | N ;", "1 "),
    "An ambiguous sum": ("s : s '+' s | s '*' s | '(' s ')' | N ;", "1+2*"),
    "The same through three rules": ("s : t | u | N ; t : s '+' s ; u : s '*' s ;", "1+2*"),
    "Sums with signs, side by side": ("s : t s | ; t : t '-' t | '-' t | N ;", "1-"),
    "A right-associative chain": ("s : t '=' s | t ; t : t '+' N | N ;", "1=2+"),
}


def read(path: Path) -> str:
    return re.sub(r"(?sm)^\s*/\*.*?\*/|^\s*//.*?$", "", path.read_text(errors="replace"))


def find_grammars(folder: Path) -> Iterator[Path]:
    """The combined and parser grammars that no other in their folder imports."""
    for path in sorted(folder.rglob("*.g4")):
        is_imported = any(re.search(rf"(?m)^\s*import\b[\w\s,]*\b{re.escape(path.stem)}\b",
                                    read(other)) for other in path.parent.glob("*.g4"))
        if not is_imported and not re.search(r"\blexer\s+grammar\s+\w+\s*;", read(path)):
            yield path


def files_of(grammar: Path) -> list[Path]:
    vocabulary = re.search(r"\btokenVocab\s*=\s*'?(\w+)", read(grammar))
    return [grammar.with_name(vocabulary[1] + ".g4"), grammar] if vocabulary else [grammar]


def has_code(grammar: Path) -> bool:
    """Whether it has a predicate, an action or a base class."""
    text = re.sub(r"'(\\.|[^'\\\n])*'|\[(\\.|[^]\\\n])*\]|//.*|/\*(?s:.*?)\*/", "",
                  "".join(map(read, files_of(grammar))))
    return "superClass" in text or "{" in re.sub(r"(options|tokens|channels|header)\s*\{", "", text)


def judge(antlr: str, grammar: Path, start: str, sentences: list[str]) -> Optional[list[str]]:
    """ANTLR's verdicts, unless it refuses the grammar or takes too long."""
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "sentences")
        listing.write_text("".join(each + "\n" for each in sentences))
        try:
            verdicts = subprocess.run(
                ["java", "-Xss64m", "-cp", antlr, JUDGE, folder, listing, start,
                 *files_of(grammar)], capture_output=True, text=True, timeout=SECONDS_TO_JUDGE,
                check=False).stdout.splitlines()
        except subprocess.TimeoutExpired:
            return None
    return verdicts if len(verdicts) == len(sentences) else None


def measure_grammar(arguments: argparse.Namespace, grammar: Path) -> list[str]:
    name = f"`{grammar.relative_to(arguments.folder)}`"
    code = "yes" if has_code(grammar) else ""
    result = subprocess.run([arguments.probe, "sample", grammar, str(arguments.count)],
                            capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        print(result.stderr, file=sys.stderr, end="")
        return [name, code, "refused", "–", "–", "–", "–"]
    start, *lines = result.stdout.split("\n")[:-1]
    valid = [line for line in lines if not line.startswith("!")]
    verdicts = judge(arguments.antlr, grammar, start, valid) if arguments.antlr else None
    for line, verdict in zip(valid, verdicts or []):
        if arguments.verbose and verdict != "ok":
            print(f"{name}: {verdict[:200]}\n    {bytes.fromhex(line)!r}", file=sys.stderr)
    empty = sum(not bytes.fromhex(line).strip() for line in valid)
    return [name, code, f"`{start}`", f"{len(valid) / len(lines):.1%}",
            "–" if verdicts is None else f"{verdicts.count('ok') / len(lines):.1%}",
            f"{empty / len(lines):.1%}", f"{sum(map(len, valid)) / 2 / max(len(valid), 1):,.0f}"]


def as_json(rules: str) -> str:
    """Of rules with no loops. A number has its digits in a list, and may end in a space."""
    form = {f"<{name.strip()}>": [[word.strip("'") if "'" in word else f"<{word}>"
                                   for word in alternative.split()]
                                  for alternative in body.split("|")]
            for name, _, body in (rule.partition(":") for rule in rules.split(";")[:-1])}
    return json.dumps({"<start>": [["<s>"]], **form, "<N>": [["<digits>"], ["<digits>", " "]],
                       "<digits>": [["<digit>"], ["<digit>", "<digits>"]],
                       "<digit>": [[digit] for digit in "0123456789"]})


def time_parse(probe: Path, grammar: Path, piece: str, size: int) -> float:
    text = piece * (size // len(piece)) + "1"
    seed = grammar.with_name("seed")
    seed.write_text(text)
    seconds, _, made = subprocess.run([probe, "parse", grammar, seed], stdout=subprocess.PIPE,
                                      text=True, check=True).stdout.partition("\n")
    if made != text:
        raise RuntimeError(f"the choices make another text under {grammar.read_text()}")
    return float(seconds)


def measure_spelling(probe: Path, grammar: Path, piece: str, size: int) -> list[str]:
    best = best_of_turns(min, lambda: {"small": time_parse(probe, grammar, piece, size // 10),
                                       "large": time_parse(probe, grammar, piece, size)})
    return [f"{best['large']:.2f} s", f"{best['large'] / best['small']:.1f}"]


def print_parse_times(probe: Path, size: int) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        antlr, plain = Path(folder, "g.g4"), Path(folder, "g.json")
        for name, (rules, piece) in SPELLINGS.items():
            antlr.write_text(f"grammar g; {rules} {TOKENS}")
            plain.write_text(as_json(rules))
            rows.append([name, *measure_spelling(probe, antlr, piece, size),
                         *(["–", "–"] if "`x*`" in name
                           else measure_spelling(probe, plain, piece, size))])
    print_table([f"{size:,} bytes", "ANTLR form", "Times a tenth", "JSON form", "Times a tenth"],
                rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", type=Path, help="the program built from grammar_probe.c")
    parser.add_argument("folder", type=Path, help="of ANTLR grammars, at any depth")
    parser.add_argument("--antlr", metavar="CLASSPATH", help="of ANTLR 4, to judge the sentences")
    parser.add_argument("--count", type=int, default=200, help="of sentences for each grammar")
    parser.add_argument("--size", type=int, default=10**6, help="of a list; 0 parses none")
    parser.add_argument("--verbose", action="store_true", help="show what ANTLR refuses")
    arguments = parser.parse_args()
    print_table(["Grammar", "Has code", "Start", "Valid", "Valid to ANTLR", "Empty or blank",
                 "Mean bytes"],
                (measure_grammar(arguments, each) for each in find_grammars(arguments.folder)))
    if arguments.size:
        print_parse_times(arguments.probe, arguments.size)


if __name__ == "__main__":
    main()
