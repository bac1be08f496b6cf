"""The expected results of the shrinking challenges in challenges.c, and a way to run one.

A benchmark imports this too, so it has types and needs no support.py.
"""

import re
import subprocess
import tempfile
from pathlib import Path

# The listed minimum, or one as small, as a pattern; and the fewest mean runs that the challenge
# lists for Hypothesis or jqwik.
CHALLENGES = {
    "reverse": (r"\[0,1\]", 18),
    "bound5": (r"(\[\])*(\[-1\](\[\])*\[-32768\]|\[-32768\](\[\])*\[-1\])(\[\])*", 137),
    "calculator": (r"0/\(0\+0\)", 341),
    "large_union_list": (r"\[0,1,-1,2,-2\]", 341),
    "length_list": (r"\[900\]", 85),
    "coupling": (r"\[1,0\]", 140),
    "deletion": (r"\[0,0\] 0", 133),
    "distinct": (r"\[0,1,(-1|2)\]", 24),
    "nested_lists": (r"\[0(,0){10}\]", 21),
    "difference_zero": ("10,10", 386),
    "difference_small": ("10,6", 297),
    "difference_one": ("10,9", 514),
}


def shrink(harness: Path, name: str, seed: int) -> tuple[str, int]:
    """Finds a random failing case. Returns its shrunk input, and the runs that shrinking took."""
    with tempfile.TemporaryDirectory() as out:
        output = subprocess.run(
            [str(harness), name, "--strategy=random", "--time=60s", f"--seed={seed}",
             f"--out={out}"], capture_output=True, text=True, check=False).stdout
    found = re.search(r"shrunk: in ([\d,]+) run.*input .*?\n    (.*?)\n", output, re.S)
    if not found:
        raise RuntimeError(output)
    return found[2], int(found[1].replace(",", ""))
