"""Runs a harness that logs its inputs (logged_inputs.h), and reads what became of its seeds."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Mapping, NamedTuple, Optional


class Run(NamedTuple):
    inputs: list[bytes]
    structures: int
    seconds: float


def read_log(log: Path) -> list[bytes]:
    data = log.read_bytes()
    inputs = []
    at = 0
    while at < len(data):
        start = data.index(b"\n", at) + 1
        at = start + int(data[at:start])
        inputs.append(data[start:at])
    return inputs


def run_logged(*command: object, env: Optional[Mapping[str, str]] = None) -> Run:
    """Runs it in an empty folder. A seed that cannot be used is a result, and no error."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "inputs")
        log.touch()
        start = time.perf_counter()
        result = subprocess.run([str(word) for word in command], cwd=folder, check=False,
                                env={**os.environ, "INPUTS": str(log), **(env or {})},
                                capture_output=True, text=True, errors="replace")
        seconds = time.perf_counter() - start
        if result.returncode and "unusable" not in result.stdout:
            raise RuntimeError(result.stdout + result.stderr)
        count = re.search(r"Seeds: ([\d,]+) as structure", result.stdout)
        return Run(read_log(log), int(count[1].replace(",", "")) if count else 0, seconds)
