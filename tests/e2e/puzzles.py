"""The puzzles of tests/harnesses/puzzles.c, which the benchmarks run too."""

import struct
from pathlib import Path

RUNS = 200000


def seeds() -> dict[str, bytes]:
    """Small valid inputs, for the puzzles whose contents must grow."""
    record = netstring = b"hello"
    for tag in b"UTSR":
        record = struct.pack(">BH", tag, len(record)) + record + b"\xe0\xf1"
        netstring = b"%d:%s," % (len(netstring), netstring)
    return {"nested_lengths": record, "decimal_lengths": netstring,
            "offsets": struct.pack("<III", 16, 22, 28) + b"nameTAB0..TAB1..TAB2.."}


def options_of(name: str, folder: Path) -> list[str]:
    """Writes any seed into the folder."""
    options = [f"--runs={RUNS}", "--stop-on-failure"]
    if name not in seeds():
        return options
    (folder / name).write_bytes(seeds()[name])
    return [*options, f"--seeds={folder / name}"]
