"""Has bediv fuzz its own readers of files and patterns, under ASan and UBSan."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from campaigns import fuzz_into, output_of, print_table

PROPERTIES = Path(__file__).resolve().parents[2] / "tests/properties"
FLAGS = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"
READERS = [("Grammars, damaged", "grammars", "any_text_is_a_grammar_or_is_refused"),
           ("Grammars, and their sentences", "grammars", "a_grammars_sentences_parse"),
           ("Dictionaries", "parsers", "a_dictionary_is_read_or_refused"),
           ("Cases", "parsers", "a_case_file_parses_and_settles_or_is_refused"),
           ("JSON files", "files", "json_comes_back_or_is_refused"),
           ("XML files", "files", "xml_comes_back_or_is_refused"),
           ("The inverter", "files", "what_is_inverted_makes_the_file"),
           ("Regular expressions", "patterns", "patterns")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="bediv's build folder")
    parser.add_argument("--time", default="3m", help="for each reader")
    arguments = parser.parse_args()
    out = arguments.build / "bench/readers"
    out.mkdir(parents=True, exist_ok=True)
    for harness in {harness for _, harness, _ in READERS}:
        output_of("make", "-C", PROPERTIES, harness, f"BUILD={arguments.build}",
                  f"OUT={out / harness}", f"FLAGS={FLAGS}")

    def row(reader: tuple[str, str, str]) -> list[str]:
        title, harness, name = reader
        stats = fuzz_into(out / f"{name}-out", out / harness, name, "hill", 1,
                          f"--time={arguments.time}", "--timeout=30s")
        return [title, f"{stats['runs']:,}", f"{stats['b0']:,.0f}", str(len(stats["failures"]))]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print_table(["Reader", "Runs", "Branches", "Findings"], list(pool.map(row, READERS)))


if __name__ == "__main__":
    main()
