#!/usr/bin/env python3
"""Checks the layout of the C sources, and prints each complaint as FILE:LINE: TEXT [RULE].

layer-order     A folder of src/ includes only from itself and from the folders below it in the
                first table of docs/architecture.md, which must list them all.
include-cycle   No modules of one layer or tool include each other. A module is x.c with x.h.
folder-size     No folder under src/ has too many .c files.
header-comment  Each header opens with a comment.
"""

import argparse
import os
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator, NamedTuple

ORDER_PAGE = Path("docs/architecture.md")
INCLUDE_PATH = [Path("src"), Path("tools/bediv")]
MAX_C_FILES = 20
# The modules directly in these folders may still include each other.
MAY_HAVE_CYCLES = ["src/case", "src/coverage"]


class Include(NamedTuple):
    file: Path
    line: int
    header: Path


def includes_of(file: Path) -> Iterator[Include]:
    """Leaves out the system's headers and bediv.h, which belong to no layer."""
    for line, text in enumerate(file.read_text(encoding="utf-8").split("\n"), 1):
        if match := re.match(r'\s*#\s*include\s*([<"])(.+?)[>"]', text):
            folders = [file.parent, *INCLUDE_PATH] if match[1] == '"' else INCLUDE_PATH
            found = [folder / match[2] for folder in folders if (folder / match[2]).is_file()]
            if found:
                yield Include(file, line, Path(os.path.normpath(found[0])))


def layer_of(file: Path) -> str:
    """Such as src/cli for src/cli/commands/fuzz.c, or jvm for jvm/main.c."""
    return "/".join(file.parent.parts[:2])


def read_order() -> list[str]:
    """The layers, from the top one down."""
    for paragraph in ORDER_PAGE.read_text(encoding="utf-8").split("\n\n"):
        if layers := re.findall(r"^\| `(src/[^/`]+)/` \|", paragraph, re.M):
            return layers
    return []


def check_order(files: list[Path], includes: list[Include]) -> Iterator[str]:
    order = read_order()
    for layer, file in {layer_of(file): file for file in reversed(files)}.items():
        if file.parts[0] == "src" and layer not in order:
            yield f"{file}:1: {layer}/ is not in the table of {ORDER_PAGE} [layer-order]"
    for file, line, header in includes:
        layer = layer_of(file)
        if layer in order and layer_of(header) not in order[order.index(layer):]:
            yield f"{file}:{line}: includes {header}, which is not below {layer}/ [layer-order]"


def check_cycles(includes: list[Include]) -> Iterator[str]:
    """A depth-first search finds each include that leads back to a module on its path."""
    graph: dict[Path, dict[Path, Include]] = defaultdict(dict)
    for include in includes:
        user, used = include.file.with_suffix(""), include.header.with_suffix("")
        is_exempt = user.parent == used.parent and str(user.parent) in MAY_HAVE_CYCLES
        if user != used and layer_of(user) == layer_of(used) and not is_exempt:
            graph[user].setdefault(used, include)

    def visit(path: list[Path]) -> Iterator[str]:
        # Taking a module out of the graph marks it as visited.
        for used, (file, line, _) in graph.pop(path[-1], {}).items():
            if used in path:
                cycle = " -> ".join(each.name for each in [path[-1], *path[path.index(used):]])
                yield f"{file}:{line}: these modules include each other: {cycle} [include-cycle]"
            else:
                yield from visit([*path, used])

    for module in list(graph):
        yield from visit([module])


def check_sizes(files: list[Path]) -> Iterator[str]:
    for folder in {file.parent for file in files if file.parts[0] == "src"}:
        sources = sorted(folder.glob("*.c"))
        if len(sources) > MAX_C_FILES:
            yield (f"{sources[MAX_C_FILES]}:1: {folder}/ has {len(sources)} .c files, and may have "
                   f"{MAX_C_FILES} [folder-size]")


def check_headers(files: list[Path]) -> Iterator[str]:
    for file in files:
        if file.suffix == ".h" and not file.read_bytes().startswith((b"/*", b"//")):
            yield f"{file}:1: a header must open with a comment on its job [header-comment]"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", nargs="?", default=Path(__file__).resolve().parents[1],
                        help="the checkout to check; by default this one")
    os.chdir(parser.parse_args().root)
    files = sorted(file for top in ("src", "tools", "jvm") for file in Path(top).rglob("*.[ch]"))
    includes = [include for file in files for include in includes_of(file)]
    complaints = sorted([*check_order(files, includes), *check_cycles(includes),
                         *check_sizes(files), *check_headers(files)])
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
