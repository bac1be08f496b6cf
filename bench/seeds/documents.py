"""Real JSON and XML files as the choices of bd_json and bd_xml. Python's json and expat judge."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Callable, Iterator
from xml.parsers import expat

from campaigns import best_of_turns, print_table
from input_logs import run_logged

PACKAGES = {
    "json": "cmake-data iso-codes node-acorn node-ajv node-caniuse-lite "
            "node-mdn-browser-compat-data node-mime-types node-typescript python3-botocore "
            "python3-jsonschema json-schema-test-suite qemu-system-data".split(),
    "xml": "adwaita-icon-theme ant docbook-xsl docbook5-xml fontconfig-config "
           "gsettings-desktop-schemas iso-codes libvirt0 shared-mime-info unicode-cldr-core "
           "w3c-sgml-lib xkb-data".split()}
SUFFIXES = {"json": {".json", ".map"},
            "xml": {".xml", ".xsl", ".xsd", ".rng", ".svg", ".conf", ".pom", ".xhtml", ".sch"}}
FILES_PER_PACKAGE = 60
SEEDS_PER_CAMPAIGN = 20
RUNS_PER_CAMPAIGN = 20_000
LARGEST_PARENT = 20_000
FETCH = Path(__file__).parents[1] / "lib/fetch-source"


def refuse(word: str) -> None:
    raise ValueError(word)


def is_json(text: bytes) -> bool:
    try:
        json.loads(text, parse_constant=refuse, parse_int=str)
    except ValueError:
        return False
    return True


def is_xml(text: bytes) -> bool:
    try:
        expat.ParserCreate(namespace_separator="\x01").Parse(text, True)
    except (expat.ExpatError, ValueError, LookupError):
        return False
    return True


JUDGES: dict[str, Callable[[bytes], bool]] = {"json": is_json, "xml": is_xml}


def real_files(kind: str, packages: Path) -> Iterator[Path]:
    """A seeded sample of each package's well-formed files, whatever their sizes."""
    for package in PACKAGES[kind]:
        if not (packages / package).exists():
            subprocess.run([FETCH, "--binary", package, packages / package], check=True,
                           stdout=subprocess.DEVNULL)
        files = [path for path in sorted((packages / package).rglob("*"))
                 if path.suffix in SUFFIXES[kind] and path.is_file() and not path.is_symlink()
                 and JUDGES[kind](path.read_bytes())]
        yield from random.Random(1).sample(files, min(len(files), FILES_PER_PACKAGE))


def comes_back(harness: Path, kind: str, path: Path) -> bool:
    run = run_logged(harness, "test", kind, "--seeds", path, "--runs=0", env={"ONLY_PARSE": "1"})
    return run.structures == 1 and run.inputs[:1] == [path.read_bytes()]


def descendants(harness: Path, kind: str, files: list[Path]) -> Iterator[bytes]:
    small = [path for path in files if path.stat().st_size <= LARGEST_PARENT]
    for first in range(0, len(small), SEEDS_PER_CAMPAIGN):
        seeds = small[first:first + SEEDS_PER_CAMPAIGN]
        run = run_logged(harness, "fuzz", kind, f"--runs={RUNS_PER_CAMPAIGN}", "--seed=1",
                         *(f"--seeds={path}" for path in seeds))
        yield from set(run.inputs) - {path.read_bytes() for path in seeds}


def files_row(harness: Path, kind: str, packages: Path) -> list[str]:
    files = list(real_files(kind, packages))
    lost = [path for path in files if not comes_back(harness, kind, path)]
    for path in lost:
        print(f"Not structure: {path.relative_to(packages)}, of {path.stat().st_size:,} bytes")
    verdicts = [JUDGES[kind](text) for text in descendants(harness, kind, files)]
    return [kind.upper(), f"{len(files)}", f"{1 - len(lost) / len(files):.1%}",
            f"{len(verdicts):,}", f"{sum(verdicts) / len(verdicts):.2%}"]


def repeated(before: str, item: str, after: str) -> Callable[[int], str]:
    return lambda size: before + item * (size // len(item)) + after


def nested(opening: str, closing: str) -> Callable[[int], str]:
    return lambda size: (opening * (size // len(opening + closing)) +
                         closing * (size // len(opening + closing)))


SHAPES = [
    ("json", "records", repeated("[", '\n  {"id": 1234, "name": "a name", "tags": [true]},', "0]")),
    ("json", "one list of digits", repeated("[", "7,", "0]")),
    ("json", "lists in lists", nested("[", "]")),
    ("xml", "records", repeated("<a>", '\n  <item id="1234"><name>a name</name></item>', "</a>")),
    ("xml", "one tag's attributes",
     lambda size: "<a" + "".join(f' a{n:06}=""' for n in range(size // 11)) + "/>"),
    ("xml", "elements in elements", nested("<a>", "</a>"))]


def seconds_for(harness: Path, kind: str, text: str) -> float:
    """Of a whole command, which parses the file, makes it again and saves its case."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(text, file=file, flush=True)
        run = run_logged(harness, "fuzz", kind, "--seeds", file.name, "--runs=0",
                         env={"ONLY_PARSE": "1"})
    if run.structures != 1:
        raise RuntimeError(f"{text[:20]} is not structure")
    return run.seconds


def size_row(harness: Path, kind: str, title: str, text_of: Callable[[int], str]) -> list[str]:
    seconds = best_of_turns(min, lambda: {str(size): seconds_for(harness, kind, text_of(size))
                                          for size in (10**5, 10**6)})
    small, large = seconds.values()
    return [f"{kind.upper()}, {title}", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", type=Path, help="documents.c, built")
    parser.add_argument("packages", type=Path, help="a folder for the unpacked packages")
    arguments = parser.parse_args()
    harness = arguments.harness.resolve()
    print_table(["", "Files", "Structure, with the same bytes", "Descendants", "Well-formed"],
                [files_row(harness, kind, arguments.packages.resolve()) for kind in JUDGES])
    print_table(["Seconds", "100 kB", "1 MB", "Ratio"],
                [size_row(harness, *shape) for shape in SHAPES])


if __name__ == "__main__":
    main()
