"""Where the report's blockers name the one construct that a generator leaves out."""

import argparse
import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from campaigns import fuzz_into, output_of, print_table

TOP = 5
Blocker = dict[str, Any]


@dataclass(frozen=True)
class Construct:
    """A blocker names it if `text` is found in its condition's or its target's line, or if
    `function` is found in the name of its target's function or of a function behind it."""

    format: str
    name: str
    text: str
    function: str


# These come from the parsers' sources, and not from any report. expat's scanPi and scanDecl are not
# among the functions, as an XML declaration and a comment enter them too.
CONSTRUCTS = [
    Construct("json", "objects", r"== '\{'|\bparse_object\(", r"^parse_object$"),
    Construct("json", "arrays", r"== '\['|\bparse_array\(", r"^parse_array$"),
    Construct("json", "numbers", r"== '-'|\bparse_number\(", r"^parse_number$"),
    Construct("json", "unicode-escapes", r"case 'u'|\butf16_literal_to_utf8\(",
              r"^(utf16_literal_to_utf8|parse_hex4)$"),
    Construct("xml", "cdata", r"CDATA_SECT|[cC]dataSection", r"[cC]dataSection"),
    Construct("xml", "comments", r"XML_(TOK|ROLE)_COMMENT|(scan|report)Comment",
              r"(scan|report)Comment$"),
    Construct("xml", "instructions", r"XML_(TOK|ROLE)_PI\b|scanPi\b|reportProcessingInstruction",
              r"^reportProcessingInstruction$"),
    Construct("xml", "character-references", r"XML_TOK_CHAR_REF|[cC]harRef", r"[cC]harRef"),
    Construct("xml", "doctype", r"DOCTYPE|XML_TOK_DECL_OPEN|\bdoctype0\b",
              r"^(doctype\d|internalSubset)$"),
    Construct("yaml", "anchors", r"(fetch|scan)_anchor", r"_(fetch|scan)_anchor$"),
    Construct("yaml", "tags", r"(fetch|scan)_tag\(", r"_(fetch|scan)_tag$"),
    Construct("yaml", "directives", r"(fetch|scan)_directive", r"_(fetch|scan)_directive$"),
    Construct("yaml", "block-scalars", r"_block_scalar", r"_block_scalar"),
    Construct("yaml", "quoted-scalars", r"_flow_scalar", r"_flow_scalar$"),
    Construct("yaml", "flow-collections", r"_flow_(collection|mapping|sequence)",
              r"_flow_(collection|mapping|sequence)"),
    Construct("yaml", "block-sequences", r"_block_(entry|sequence)|indentless_sequence",
              r"_block_(entry|sequence)|indentless_sequence"),
]


def source_line(place: dict[str, Any]) -> str:
    if not place.get("file") or not place.get("line"):
        return ""
    lines = Path(place["file"]).read_text(encoding="utf-8", errors="replace").split("\n")
    return lines[int(place["line"]) - 1]


def names(blocker: Blocker, construct: Construct) -> bool:
    target = blocker["target"]
    return (any(re.search(construct.text, source_line(place)) for place in (blocker, target))
            or any(re.search(construct.function, function or "")
                   for function in (target["function"], *blocker["functions"])))


def find_blockers(build: Path, bediv: Path, construct: Construct, seed: int,
                  seconds: float) -> list[Blocker]:
    with tempfile.TemporaryDirectory() as folder:
        out, report = Path(folder) / "campaign", Path(folder) / "report.json"
        stats = fuzz_into(out, build / "blockers" / construct.format, "parses", "hill", seed,
                          f"--time={seconds:g}s", env={"LEFT_OUT": construct.name})
        if stats["failures"]:
            raise RuntimeError(f"Without {construct.name}: {stats['failures'][0]['cause']}")
        output_of(bediv, "report", out, "--json", report)
        blockers: list[Blocker] = json.loads(report.read_text(encoding="utf-8"))["blockers"]
        return blockers


def best_rank(blockers: list[Blocker], construct: Construct) -> Optional[int]:
    return next((rank for rank, blocker in enumerate(blockers, 1) if names(blocker, construct)),
                None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that project/Makefile built in")
    parser.add_argument("bediv", type=Path, help="the tool that writes the reports")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="formats or constructs",
                        choices=sorted({name for each in CONSTRUCTS
                                        for name in (each.format, each.name)}))
    parser.add_argument("--time", type=float, default=5, help="the seconds of each campaign")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help=f"print each top {TOP} too")
    options = parser.parse_args()

    ranks = {}
    for construct in CONSTRUCTS:
        if options.only and not {construct.format, construct.name} & set(options.only):
            continue
        blockers = find_blockers(options.build.resolve(), options.bediv.resolve(), construct,
                                 options.seed, options.time)
        ranks[construct] = best_rank(blockers, construct)
        for rank, blocker in enumerate(blockers[:TOP] if options.show else [], 1):
            print(f"{construct.name} {rank}: {blocker['function']}:{blocker['line']}:",
                  source_line(blocker).strip(), "->", source_line(blocker["target"]).strip(),
                  *blocker["functions"])
    named = sum(rank is not None and rank <= TOP for rank in ranks.values())
    print_table(["Left out", "Best rank"],
                [*([f"{construct.format.upper()}: {construct.name}", str(rank or "–")]
                   for construct, rank in ranks.items()),
                 [f"In the top {TOP}", f"{named} of {len(ranks)}"]])


if __name__ == "__main__":
    main()
