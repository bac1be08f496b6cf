#!/usr/bin/env python3
"""Writes src/generators/grammar/unicode_tables.inc from the Unicode Character Database, as Debian's
package unicode-data has it. unicode.c describes the tables.

The names are those that ANTLR takes in \\p{...}. It has them from ICU, which adds a few properties
to Unicode's own; those are derived here.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import Iterable, Iterator

END = 0x110000
OUTPUT = Path(__file__).resolve().parents[1] / "src/generators/grammar/unicode_tables.inc"
WIDTH = 94
BINARY = ["PropList", "DerivedCoreProperties", "DerivedNormalizationProps", "emoji/emoji-data",
          "extracted/DerivedBinaryProperties"]
ENUMERATED = {
    "gc": "extracted/DerivedGeneralCategory", "sc": "Scripts", "blk": "Blocks",
    "bc": "extracted/DerivedBidiClass", "ccc": "extracted/DerivedCombiningClass",
    "dt": "extracted/DerivedDecompositionType", "ea": "extracted/DerivedEastAsianWidth",
    "jg": "extracted/DerivedJoiningGroup", "jt": "extracted/DerivedJoiningType",
    "lb": "extracted/DerivedLineBreak", "nt": "extracted/DerivedNumericType",
    "gcb": "auxiliary/GraphemeBreakProperty", "sb": "auxiliary/SentenceBreakProperty",
    "wb": "auxiliary/WordBreakProperty", "hst": "HangulSyllableType",
    "inpc": "IndicPositionalCategory", "insc": "IndicSyllabicCategory",
    "vo": "VerticalOrientation"}
FORMS = ["nfc", "nfd", "nfkc", "nfkd"]
NOTICE = """\
/* Written by scripts/unicode_tables.py, so do not edit it. unicode.c describes the tables.
 *
 * They are a modified form of the data files of the Unicode Character Database {version}, which are
 * {copyright} They are used under the Unicode, Inc. License Agreement for Data Files
 * and Software, whose notice is in LICENSE-UNICODE. */
"""

# A set of characters is an integer, with a bit for each.
EVERYTHING = (1 << END) - 1


def loose(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower())


def span(text: str) -> int:
    lo, _, hi = text.partition("..")
    return (2 << int(hi or lo, 16)) - (1 << int(lo, 16))


def set_of(characters: Iterable[int]) -> int:
    bits = bytearray(END // 8)
    for character in characters:
        bits[character // 8] |= 1 << character % 8
    return int.from_bytes(bits, "little")


def runs_of(characters: int) -> list[tuple[int, int]]:
    return [run.span() for run in re.finditer("1+", f"{characters:b}"[::-1])]


def members(characters: int) -> Iterator[int]:
    for start, end in runs_of(characters):
        yield from range(start, end)


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.property_names = {loose(row[0]): [loose(name) for name in row]
                               for row in self.rows("PropertyAliases")}
        self.value_names: dict[tuple[str, str], list[str]] = {}
        for name, *values in ([loose(field) for field in row]
                              for row in self.rows("PropertyValueAliases")):
            self.value_names.update({(name, value): values for value in values})
        self.characters = {int(row[0], 16): row for row in self.rows("UnicodeData")}

    def text(self, file: str) -> str:
        return (self.folder / f"{file}.txt").read_text(encoding="utf-8")

    def rows(self, file: str, prefix: str = "") -> Iterator[list[str]]:
        for line in self.text(file).split("\n"):
            if line.startswith(prefix) and (data := line[len(prefix):].partition("#")[0].strip()):
                yield [field.strip() for field in data.split(";")]

    def values(self, name: str, rows: Iterable[list[str]]) -> dict[str, int]:
        """The characters of each value, by its first name. A later row overrules an earlier one."""
        sets = {names[0]: 0 for (owner, _), names in self.value_names.items() if owner == name}
        seen = 0
        for row in reversed(list(rows)):
            characters = span(row[0])
            sets[self.value_names[name, loose(row[-1])][0]] |= characters & ~seen
            seen |= characters
        return sets

    def with_defaults(self, file: str) -> list[list[str]]:
        return [*self.rows(file, "# @missing:"), *self.rows(file)]

    def decomposition(self, character: int) -> list[int]:
        """The canonical one, by one step."""
        parts = self.characters[character][5] if character in self.characters else ""
        return [] if "<" in parts else [int(part, 16) for part in parts.split()]

    def class_at(self, character: int, end: int) -> str:
        """The combining class at one end of a character's full decomposition."""
        while parts := self.decomposition(character):
            character = parts[end]
        return self.characters[character][3] if character in self.characters else "0"


def read_enumerated(data: Database) -> dict[str, dict[str, int]]:
    found = {name: data.values(name, data.with_defaults(file)) for name, file in ENUMERATED.items()}
    for form in FORMS:
        found[form + "qc"] = data.values(form + "qc", (
            row for row in data.with_defaults("DerivedNormalizationProps")
            if loose(row[1]) == form + "qc"))
    found["bpt"] = data.values("bpt", [["0..10FFFF", "n"], *data.rows("BidiBrackets")])
    for name, end, long in ("lccc", 0, "lead"), ("tccc", -1, "trail"):
        data.property_names[name] = [name, long + "canonicalcombiningclass"]
        data.value_names.update({(name, value): names for (owner, value), names
                                 in data.value_names.items() if owner == "ccc"})
        found[name] = data.values(name, [["0..10FFFF", "0"], *(
            [f"{each:x}", value] for each in data.characters
            if (value := data.class_at(each, end)) != "0")])
    categories = found["gc"]
    for category in [name for name in categories if len(name) == 2 and name != "lc"]:
        categories[category[0]] |= categories[category]
    categories["lc"] = categories["lu"] | categories["ll"] | categories["lt"]
    return found


def read_binary(data: Database) -> dict[str, int]:
    short = {name: names[0] for names in data.property_names.values() for name in names}
    found: dict[str, int] = defaultdict(int)
    for file in BINARY:
        for row in data.rows(file):
            if len(row) == 2:
                found[short[loose(row[1])]] |= span(row[0])
    return found


def derive_classes(binary: dict[str, int], gc: dict[str, int]) -> dict[str, int]:
    """Those of POSIX, as Unicode's Technical Standard 18 defines them."""
    graph = EVERYTHING & ~(binary["wspace"] | gc["cc"] | gc["cs"] | gc["cn"])
    return {"alnum": binary["alpha"] | gc["nd"], "blank": gc["zs"] | span("9"), "graph": graph,
            "print": graph | gc["zs"], "xdigit": gc["nd"] | binary["hex"], "ascii": span("0..7F"),
            "any": EVERYTHING}


def derive_emoji(data: Database, binary: dict[str, int]) -> dict[str, int]:
    """A property of strings has only those that are one character."""
    basic = sum(span(row[0]) for row in data.rows("emoji/emoji-sequences")
                if row[1] == "Basic_Emoji" and " " not in row[0])
    keys = binary["ri"] | set_of(map(ord, "#*0123456789©®™〰〽"))
    return {"basicemoji rgiemoji": basic, "emojirk": keys, "emojinrk": binary["emoji"] & ~keys,
            "ep": binary["extpict"],
            "emojipresentation=emojidefault": binary["emoji"] & binary["epres"],
            "emojipresentation=textdefault": binary["emoji"] & ~binary["epres"],
            "emojipresentation=text": EVERYTHING & ~binary["emoji"]}


def derive_normalisation(data: Database, binary: dict[str, int],
                         enumerated: dict[str, dict[str, int]]) -> dict[str, int]:
    """A character is inert if a normal form changes neither it nor, because of it, a neighbour."""
    starters, hangul = enumerated["ccc"]["0"], enumerated["hst"]
    excluded = set(members(binary["compex"]))
    pairs = {each: parts for each in data.characters if len(parts := data.decomposition(each)) > 1}
    combining = (set_of(parts[0] for each, parts in pairs.items() if each not in excluded) |
                 span("1100..1112") | hangul["lv"] |
                 enumerated["nfdqc"]["n"] & ~enumerated["tccc"]["0"] & ~enumerated["tccc"]["1"])
    found = {form + "inert": starters & enumerated[form + "qc"]["y"] &
             ~(combining if form.endswith("c") else 0) for form in FORMS}
    found["segstart segmentstarter"] = (starters & ~enumerated["nfcqc"]["m"] &
                                        ~set_of(parts[1] for parts in pairs.values()))
    return found


def derive_case(data: Database) -> dict[str, int]:
    """The characters on either side of a case mapping."""
    mappings = [[row[0], *row[12:15]] for row in data.characters.values() if any(row[12:15])]
    mappings += [row[:4] for row in data.rows("SpecialCasing") if not row[4]]
    return {"sensitive casesensitive":
            set_of(int(each, 16) for row in mappings for each in " ".join(row).split())}


def named_sets(data: Database) -> Iterator[tuple[list[str], int]]:
    """Where two sets have one name, the first is meant."""
    enumerated, binary = read_enumerated(data), read_binary(data)
    for name, values in enumerated.items():
        prefixes = [name + "=", *{"gc": [""], "sc": [""], "blk": ["in"]}.get(name, [])]
        for value, characters in values.items():
            yield ([prefix + alias for prefix in prefixes
                    for alias in data.value_names[name, value]], characters)
    for name, characters in binary.items():
        yield data.property_names[name], characters
    for names, characters in {**derive_classes(binary, enumerated["gc"]), **derive_case(data),
                              **derive_emoji(data, binary),
                              **derive_normalisation(data, binary, enumerated)}.items():
        yield names.split(), characters
    yield ["emojikeycapsequence", *(f"rgiemoji{kind}sequence"
                                    for kind in ("flag", "modifier", "tag", "zwj"))], 0


def encode(number: int) -> str:
    digits = chr(ord("A") + number % 26)
    number //= 26
    while number:
        digits = chr(ord("a") + number % 26) + digits
        number //= 26
    return digits


def encode_set(characters: int) -> str:
    bounds = [bound for run in runs_of(characters) for bound in run]
    return "".join(encode(bound - before) for before, bound in zip([0, *bounds], bounds))


def case_runs(data: Database) -> Iterator[list[int]]:
    """Only of letters beyond ASCII that are each other's upper and lower case."""
    other = {each: int(row[13] or row[12], 16) for each, row in data.characters.items()
             if each > 0x7f and (row[12] or row[13])}
    run: list[int] = []
    for each in (each for each in other if other.get(other[each]) == each):
        shift = other[each] - each
        if run and run[1] == each - 1 and run[2] == shift:
            run[1] = each
        else:
            run = [each, each, shift]
            yield run


def c_string(name: str, lines: Iterable[str]) -> str:
    pieces = (line[at:at + WIDTH] + ("\\n" if at + WIDTH >= len(line) else "")
              for line in lines for at in range(0, len(line), WIDTH))
    return f"\nstatic const char {name}[] =" + "".join(f'\n  "{each}"' for each in pieces) + ";\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/unicode"))
    data = Database(parser.parse_args().folder)
    sets = list(named_sets(data))
    owners = {name.partition("=")[0] for names, _ in sets for name in names if "=" in name}
    runs = [f"{{{lo:#x}, {hi:#x}, {shift}}}," for lo, hi, shift in list(case_runs(data))]
    heading = data.text("Blocks").split("\n")
    OUTPUT.write_text(
        NOTICE.format(version=heading[0][len("# Blocks-"):-len(".txt")], copyright=heading[2][2:]) +
        c_string("property_names", (f" {' '.join(names[1:])} :{name}" for name, names
                                    in data.property_names.items() if name in owners)) +
        c_string("named_sets", (f" {' '.join(dict.fromkeys(names))} :{encode_set(characters)}"
                                for names, characters in sets)) +
        "\nstatic const struct case_run case_runs[] = {\n" +
        "".join(f"  {' '.join(runs[at:at + 4])}\n" for at in range(0, len(runs), 4)) + "};\n",
        encoding="utf-8")


if __name__ == "__main__":
    main()
